#include "operators/lumping.h"

#include "kernels/tetrahedron.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_values.h>

namespace jiban {

namespace {

/// The share of a ten-node cell's mass at each corner. The sums of the rows would be negative there. A
/// smaller share makes waves less slow, and the stable step shorter.
constexpr double corner_share = 1. / 72;

kernels::CellShape shape_of(const Space::Cell &cell) {
  std::array<kernels::Vector3<double>, 4> vertices;
  for (unsigned int v = 0; v < 4; ++v)
    cell->vertex(v).unroll(vertices[v].begin(), vertices[v].end());
  return kernels::CellShape(vertices);
}

/// The highest eigenvalue of a lattice of such cells over the square of the P-wave speed, fitted to a Bloch
/// analysis.
double squared_wave_number(const Space::Cell &cell, const Discretization &discretization) {
  const double p = discretization.degree;
  if (discretization.element == Element::tetrahedron) {
    double sum = 0;
    for (const auto &gradient : kernels::all_gradients(shape_of(cell).gradients))
      sum += gradient[0] * gradient[0] + gradient[1] * gradient[1] + gradient[2] * gradient[2];
    return (p == 2 ? 8.5 : 1.3) * sum;
  }
  std::array<double, 3> squares{};
  for (unsigned int axis = 0; axis < 3; ++axis)
    for (unsigned int v = 0; v < 8; ++v)
      squares[axis] =
          std::max(squares[axis], 1 / cell->vertex(v).distance_square(cell->vertex(v ^ 1U << axis)));
  std::sort(squares.begin(), squares.end());
  return (0.44 * std::pow(p * (p + 1), 2) + 4) * (squares[2] + 0.2 * (squares[0] + squares[1]));
}

} // namespace

std::vector<double> node_volumes(const Space &space) {
  std::vector<double> volumes;
  const auto [element, degree] = space.discretization();
  if (element == Element::tetrahedron) {
    for (const Space::Cell &cell : space.cells()) {
      const double volume = shape_of(cell).volume;
      volumes.insert(volumes.end(), 4, volume * (degree == 1 ? 0.25 : corner_share));
      volumes.insert(volumes.end(), space.nodes_per_cell() - 4, volume * (1 - 4 * corner_share) / 6);
    }
  } else {
    dealii::FEValues<3> values(space.mapping(), space.scalar_element(), dealii::QGaussLobatto<3>(degree + 1),
                               dealii::update_JxW_values);
    for (const Space::Cell &cell : space.cells()) {
      values.reinit(dealii::Triangulation<3>::cell_iterator(cell));
      volumes.insert(volumes.end(), values.get_JxW_values().begin(), values.get_JxW_values().end());
    }
  }
  return volumes;
}

Lumping::Lumping(const Body &body)
    : blocks(
          body.space(),
          body.equation().impedance ? body.equation().impedance : [](auto, auto) { return Impedance{}; }),
      dashpots(body.space().partitioner()), space(body.space()),
      materials(*body.equation().law->elastic_materials()), within(space, body.equation()),
      volumes(node_volumes(space)) {
  masses = lump([](unsigned int, const Material &) { return 1; });
  mass_damping = lump([](unsigned int, const Material &solid) { return solid.alpha; });
  for (const auto &[node, matrix] : blocks.blocks())
    for (unsigned int k = 0; k < 9; ++k)
      dashpots.local_element(3 * node + k / 3) += std::abs(matrix[k]);
  for (Vector<double> *diagonal : {&masses, &mass_damping, &dashpots})
    body.fine_operator().clear_held_entries(*diagonal);
}

Vector<double> Lumping::lump(const std::function<double(unsigned int, const Material &)> &factor) const {
  Vector<double> sums(space.partitioner());
  const double *volume = volumes.data();
  for (unsigned int cell = 0; cell < space.cells().size(); ++cell) {
    const std::vector<unsigned int> of_nodes = within.of(space.cells()[cell]);
    double density = 0;
    for (unsigned int i = 0; i < space.nodes_per_cell(); ++i) {
      if (i == 0 || !of_nodes.empty()) {
        const Material &solid =
            materials.at(of_nodes.empty() ? space.cells()[cell]->material_id() : of_nodes[i]);
        density = solid.density * factor(cell, solid);
      }
      space.for_each_share(space.nodes(cell)[i],
                           [&, mass = density * *volume++](const unsigned int node, const double weight) {
                             for (unsigned int c = 0; c < 3; ++c)
                               sums.local_element(3 * node + c) += weight * mass;
                           });
    }
  }
  sums.compress(dealii::VectorOperation::add);
  return sums;
}

// A node has the mean of its cells, weighted by their masses, so a sliver counts for less than on its own. A
// cell has the most of its nodes.
std::vector<double> Lumping::cell_eigenvalues(const Weights &weights) const {
  Vector<double> means = lump([&](const unsigned int cell, const Material &solid) {
    return (weights.stiffness + weights.damping * solid.beta) * (solid.lambda + 2 * solid.mu) /
           solid.density * squared_wave_number(space.cells()[cell], space.discretization());
  });
  for (unsigned int entry = 0; entry < means.locally_owned_size(); ++entry)
    means.local_element(entry) /= masses.local_element(entry) > 0 ? masses.local_element(entry) : HUGE_VAL;
  means.update_ghost_values();
  std::vector<double> result(space.cells().size());
  for (unsigned int cell = 0; cell < result.size(); ++cell)
    for (const unsigned int listed : space.nodes(cell))
      space.for_each_share(listed, [&](const unsigned int node, double) {
        for (unsigned int c = 0; c < 3; ++c)
          result[cell] = std::max(result[cell], means.local_element(3 * node + c));
      });
  return result;
}

} // namespace jiban
