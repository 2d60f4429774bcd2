#include "operators/short_messages.h"
#include "solvers/lockstep.h"
#include "support/meshes.h"

#include <jiban/base/machine.h>
#include <jiban/solvers/solver.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

const Weights of_a_step{4e4, 200, 1};

/// Soft ground with a slab in it that is a thousand times stiffer.
class StiffSlab : public testing::Test {
protected:
  std::unique_ptr<dealii::Triangulation<3>> mesh =
      make_mesh(LayeredGrid({12, 12}, {{4, 1}, {1, 1}, {4, 1}}), Element::tetrahedron, MPI_COMM_WORLD);
  const Material soft{1800, 2e7, 1e7};
  const Model model{make_elastic_law({soft, {2400, 1e10, 1e10}, soft}), {}, [](auto, auto) {
                      return Impedance{3e5, 1e5};
                    }};
  const Body body{*mesh, {}, model};
  const Vector<double> exact = noisy_vector(body.space(), 1),
                       load = product(body.fine_operator(), of_a_step, exact);

  std::unique_ptr<Solver<double>> prepared(const SolverSettings &settings) const {
    auto solver = make_solver(body, settings);
    solver->set_weights(of_a_step);
    return solver;
  }

  unsigned int iterations(Solver<double> &solver) const {
    Vector<double> found(exact);
    const unsigned int count = solver.solve(found, load, 1e-11);
    EXPECT_LT(relative_difference(found, exact), 1e-6) << solver.description();
    return count;
  }
};

TEST_F(StiffSlab, TheSelectiveCycleFindsItAndMatchesAnExactCoarseSolve) {
  const auto automatic = prepared({});
  // Two planes of 13 x 13 vertices bound the slab.
  EXPECT_NE(automatic->levels()[1].smoother.find("exact on 1014 unknowns"), std::string::npos)
      << automatic->levels()[1].smoother;
  EXPECT_LT(iterations(*automatic),
            1.3 * iterations(*prepared({Method::multigrid, {}, CoarseSolver::direct})));
  EXPECT_EQ(prepared({{}, {}, {}, {}, false})->levels()[1].smoother.find("exact"), std::string::npos);
}

TEST_F(StiffSlab, ShortFormatsLeaveTheSolution) {
  const unsigned int usual = iterations(*prepared({}));
  EXPECT_LT(iterations(*prepared({{}, {}, {}, {}, {}, true})), 1.1 * usual);
  EXPECT_GT(iterations(*prepared({{}, {}, {}, {}, {}, {}, true})), 0);
}

TEST_F(StiffSlab, ShortMessagesRoundOnlyWhereRanksMeet) {
  const auto matrix = body.make_level(0);
  shorten_messages(*matrix);
  const double difference = relative_difference(product(*matrix, of_a_step, exact), load);
  EXPECT_LT(difference, 5e-4);
  EXPECT_EQ(difference > 2e-6, dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD) > 1);
}

TEST_F(StiffSlab, TheStoredCoarseLevelIsTheLinearElementForAnyWeights) {
  const Body linear(*mesh, {Element::tetrahedron, 1}, model);
  const auto stored = body.make_level(1);
  const Vector<double> u = noisy_vector(linear.space(), 2);
  for (const Weights &weights : {of_a_step, Weights{-4e4, -200, -1}, Weights{1, 0, 0}, Weights{0, 1, 0}})
    EXPECT_LT(relative_difference(product(*stored, weights, u), product(linear.fine_operator(), weights, u)),
              1e-5);
}

TEST_F(StiffSlab, SystemsSolvedTogetherEachConverge) {
  std::vector<Vector<double>> loads, found(4, exact);
  loads.reserve(4);
  for (const double size : {1., 1e-20, 0., 1e20}) {
    loads.push_back(noisy_vector(body.space(), loads.size()));
    loads.back() *= size;
  }
  Lockstep().solve(*prepared({}), {&found[0], &found[1], &found[2], &found[3]},
                   {&loads[0], &loads[1], &loads[2], &loads[3]}, 1e-2);
  EXPECT_EQ(found[2].l2_norm(), 0);
  for (const unsigned int k : {0, 1, 3})
    EXPECT_LT(relative_difference(product(body.fine_operator(), of_a_step, found[k]), loads[k]), 0.05) << k;
}

TEST_F(StiffSlab, ThreadsChangeOnlyTheRounding) {
  const unsigned int usual = iterations(*prepared({}));
  set_thread_count(3);
  const Vector<double> threaded = product(body.fine_operator(), of_a_step, exact);
  EXPECT_LT(relative_difference(threaded, load), 1e-14);
  EXPECT_EQ(relative_difference(threaded, product(body.fine_operator(), of_a_step, exact)), 0);
  EXPECT_NEAR(iterations(*prepared({})), usual, 0.1 * usual);
  set_thread_count(1);
}

} // namespace
} // namespace jiban
