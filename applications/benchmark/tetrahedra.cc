#include "benchmarks.h"
#include "ceilings.h"
#include "operators/several_vectors.h"
#include "plain_matrix_free.h"

#include <jiban/mesh/ground_mesh.h>

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>

#include <boost/format.hpp>

namespace jiban {

namespace {

/// Moves each vertex by up to 0.15 of a box, as a function of its place so that the ranks agree.
void distort(dealii::Triangulation<3> &mesh) {
  std::vector<bool> moved(mesh.n_vertices());
  for (const auto &cell : mesh.active_cell_iterators())
    for (const unsigned int v : cell->vertex_indices())
      if (!moved[cell->vertex_index(v)]) {
        moved[cell->vertex_index(v)] = true;
        const dealii::Point<3> p = cell->vertex(v);
        for (unsigned int c = 0; c < 3; ++c)
          cell->vertex(v)[c] +=
              0.15 * std::sin(12.9 * p[c] + 78.2 * p[(c + 1) % 3] + 37.7 * p[(c + 2) % 3] + c);
      }
}

} // namespace

void benchmark_tetrahedra(const Invocation &invocation, const unsigned int boxes_per_edge) {
  const double edge = boxes_per_edge;
  const auto mesh =
      make_mesh(LayeredGrid({edge, edge}, {{edge, 1}}), Element::tetrahedron, invocation.communicator);
  distort(*mesh);
  const Body body(*mesh, {}, {make_elastic_law({race_material})});
  const Space &space = body.space();
  dealii::TrilinosWrappers::SparseMatrix matrix;
  body.fine_operator().assemble(race_weights, matrix);

  invocation.log << "Elasticity on " << mesh->n_global_active_cells() << " distorted ten-node tetrahedra, "
                 << space.dof_handler().n_dofs() << " unknowns, " << Wide<float>::size() << " lanes\n";
  Race race;
  // The matrix holds a value and a column index for each entry.
  race.add<double>("Trilinos sparse matrix", space, space.partitioner(),
                   12. * matrix.trilinos_matrix().NumMyNonzeros(),
                   [&](auto &dst, const auto &src) { matrix.vmult(dst, src); });
  race.add("element by element", body);
  const auto single = body.make_level(0);
  std::vector<Vector<float>> others(6, Vector<float>(space.partitioner()));
  for (Vector<float> &other : others)
    other = 1;
  race.add<float>(
      "the same for each of four vectors", space, space.partitioner(), single->memory_consumption(),
      [&](auto &dst, const auto &src) {
        const Vectors<float> results = {&dst, &others[0], &others[1], &others[2]};
        for (Vector<float> *result : results)
          std::fill(result->begin(), result->end(), 0);
        add_products(*single, race_weights, results, {&src, &others[3], &others[4], &others[5]});
      },
      4);
  add_plain_matrix_free<-1, Wide<double>>(race, "MatrixFree at full width", space,
                                          dealii::QGaussSimplex<3>(3));
  add_plain_matrix_free<-1, Wide<float>>(race, "MatrixFree at full width", space,
                                         dealii::QGaussSimplex<3>(3));
  const std::vector<double> speeds = race.run(invocation);
  if (dealii::Utilities::MPI::n_mpi_processes(invocation.communicator) > 1)
    return;

  // Beside the operator's data, a product reads one vector, and zeroes, reads and writes the other.
  const double unknowns = space.dof_handler().n_dofs(), peak = measure_float_operations(),
               bandwidth = measure_bandwidth();
  const double operations = count_cell_operations() * double(mesh->n_global_active_cells()) / unknowns;
  invocation.log
      << boost::format(
             "This core does %.0f GFLOP/s in float, and reads %.1f GB/s. A cell takes %d operations.\n") %
             (1e-9 * peak) % (1e-9 * bandwidth) % count_cell_operations();
  for (const auto &[n_vectors, speed] : {std::pair{1, speeds[2]}, {4, speeds[3]}})
    invocation.log << boost::format(
                          "  %d float vector(s) reach %.0f %% of the one, and %.0f %% of the other\n") %
                          n_vectors % (100 * speed * operations / peak) %
                          (100 * speed *
                           (single->memory_consumption() / unknowns / n_vectors + 4 * sizeof(float)) /
                           bandwidth);
}

} // namespace jiban
