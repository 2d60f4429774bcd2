#include "support/laws.h"
#include "support/meshes.h"

#include <jiban/solvers/linear_problem.h>

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_generator.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

/// A box whose cells grow about tenfold away from one corner.
std::unique_ptr<dealii::Triangulation<3>> graded_tetrahedra(const unsigned int n) {
  auto mesh = make_mesh(LayeredGrid({1, 0.75}, {{0.25, 1. / n}, {0.5, 1. / n}}), Element::tetrahedron,
                        MPI_COMM_WORLD);
  std::vector<bool> moved(mesh->n_vertices());
  for (const auto &cell : mesh->active_cell_iterators())
    for (const unsigned int v : cell->vertex_indices())
      if (!moved[cell->vertex_index(v)]) {
        moved[cell->vertex_index(v)] = true;
        cell->vertex(v) *= 0.15 + cell->vertex(v).norm();
      }
  return mesh;
}

TEST(Octree, CarriesGradedTetrahedraInFewIterations) {
  Constraints on_rollers{{boundary::base}, {}};
  on_rollers.rollers[boundary::side] = {true, true, false};
  for (const Model &model : {Model{make_law(Poisson()), {{boundary::side}, {}}},
                             Model{make_elastic_law({{1, 1, 1}, {1, 20, 10}}), on_rollers}})
    for (const unsigned int n : {8, 16}) {
      const auto mesh = graded_tetrahedra(n);
      const auto solve = [&](const CoarseSolver coarse) {
        LinearProblem problem(*mesh, {}, model, {Method::multigrid, Cycle::automatic, coarse});
        Vector<double> u(problem.space().partitioner());
        EXPECT_LE(problem.solve({0, 0, 1}, u,
                                integrate_load(problem.space(), [](const auto &p) { return p; }), 1e-8),
                  14);
        EXPECT_EQ(problem.solver().levels().back().smoother.find("V-cycle") != std::string::npos,
                  coarse == CoarseSolver::geometric);
        return u;
      };
      EXPECT_LT(relative_difference(solve(CoarseSolver::geometric), solve(CoarseSolver::amg)), 1e-6);
    }
}

TEST(Octree, IsTheDefaultButGivesWayInASlenderTower) {
  for (const bool is_slender : {false, true}) {
    const auto mesh =
        make_mesh(is_slender ? LayeredGrid({2, 2}, {{150, 1}}) : LayeredGrid({16, 16}, {{24, 1}}),
                  Element::tetrahedron, MPI_COMM_WORLD);
    LinearProblem problem(*mesh, {}, {make_elastic_law({{1, 1, 1}}), {{boundary::base}, {}}});
    Vector<double> u(problem.space().partitioner());
    EXPECT_LE(
        problem.solve({0, 0, 1}, u, integrate_load(problem.space(), [](const auto &) { return 1.; }), 1e-5),
        20);
    EXPECT_NE(problem.solver().levels().back().smoother.find(is_slender ? "ML" : "V-cycle"),
              std::string::npos);
  }
}

TEST(Multigrid, ServesHexahedraThatAreRefinedSixteenTimes) {
  dealii::parallel::distributed::Triangulation<3> mesh(MPI_COMM_WORLD);
  dealii::GridGenerator::subdivided_hyper_cube(mesh, 2);
  for (unsigned int level = 0; level < 16; ++level) {
    for (const auto &cell : mesh.active_cell_iterators())
      if (cell->is_locally_owned() && cell->vertex(0).norm() == 0)
        cell->set_refine_flag();
    mesh.execute_coarsening_and_refinement();
  }
  LinearProblem problem(mesh, {Element::hexahedron, 2}, {make_law(Poisson()), {{0}, {}}},
                        {Method::multigrid, Cycle::automatic, CoarseSolver::cg});
  const auto exact = [](const dealii::Point<3> &p) { return p[0] * p[0] - p[1] * p[1] + p[2]; };
  Vector<double> u(problem.space().partitioner()), load(u);
  problem.set_boundary_values(u, exact);
  EXPECT_LE(problem.solve({0, 0, 1}, u, load), 8);
  EXPECT_LT(l2_distance(problem.space(), u, exact), 1e-8);
}

} // namespace
} // namespace jiban
