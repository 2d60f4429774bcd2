#include "support/meshes.h"

#include <jiban/dynamics/ground.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

TEST(GeneralizedAlpha, IsOfSecondOrderInDisplacementAndAcceleration) {
  for (const double radius : {1., 0.8, 0.}) {
    const auto error = [&](const unsigned int n_steps) {
      const Scheme scheme = generalized_alpha(1. / n_steps, radius);
      Kinematics motion{1, 0, -1, -1};
      for (unsigned int step = 0; step < n_steps; ++step) {
        const Kinematics still = scheme.advance(motion, 0);
        motion =
            scheme.advance(motion, -(still.acceleration + still.displacement) / (scheme.weights().mass + 1));
      }
      return std::abs(motion.displacement - std::cos(1)) + std::abs(motion.acceleration + std::cos(1));
    };
    EXPECT_NEAR(std::log2(error(100) / error(200)), 2, 0.05) << "radius " << radius;
  }
}

TEST(GeneralizedAlpha, APrescribedAccelerationGivesTheSameStep) {
  const Scheme scheme = generalized_alpha(0.1, 0.6);
  const Kinematics start{1, 2, 3, 2.5}, end = scheme.advance(start, 0.3);
  const Kinematics again = scheme.advance_to(start, end.acceleration);
  EXPECT_NEAR(again.displacement, end.displacement, 1e-13);
  EXPECT_NEAR(again.velocity, end.velocity, 1e-13);
}

/// A graded block on a rigid base, which is shaken for 20 steps and then left to ring.
class ShakenBlock {
public:
  ShakenBlock(const std::optional<RambergOsgood> &backbone, const SteppingSettings &settings)
      : ground{{{{"soil", 2, 100, 300, 1600, 0, backbone}, {"rock", 6, 300, 600, 2000, 0, std::nullopt}}, {}},
               plan_mesh(graded_grid(), {}),
               Sides::free,
               true},
        mesh(ground.plan->make_mesh(MPI_COMM_WORLD)),
        body(*mesh, ground.plan->discretization, ground.elastic_model()), solver(make_solver(body)),
        soil(body.make_material_points(yielding_materials(ground.soil_laws())), ground.soil_laws()),
        stepper(body.fine_operator(), *solver, body.nodal_masses(), settings) {
    stepper.add(soil);
  }

  void advance(const unsigned int n_steps) {
    for (unsigned int k = 0; k < n_steps; ++k) {
      const double pulse = ++step < 20 ? 5 * std::sin(M_PI * step / 10) : 0;
      stepper.advance(0.005, {pulse, -0.5 * pulse, 0.3 * pulse});
    }
  }

  double energy() const {
    const State &state = stepper.state();
    Vector<double> momentum(state.velocity), force(state.velocity);
    body.fine_operator().vmult({1, 0, 0}, momentum, state.velocity);
    body.fine_operator().vmult({0, 0, 1}, force, state.displacement);
    return (momentum * state.velocity + force * state.displacement) / 2;
  }

  Ground ground;
  std::unique_ptr<dealii::Triangulation<3>> mesh;
  Body body;
  std::unique_ptr<Solver<double>> solver;
  InelasticSoil soil;
  TimeStepper stepper;
  unsigned int step = 0;
};

const RambergOsgood clay{0.22, 0.0005};

TEST(TimeStepper, ConservesEnergyWithoutDamping) {
  ShakenBlock block(std::nullopt, {1, 1e-11});
  block.advance(20);
  const double energy = block.energy();
  ASSERT_GT(energy, 1);
  block.advance(100);
  EXPECT_NEAR(block.energy() / energy, 1, 1e-8);
}

TEST(TimeStepper, NumericalDissipationSparesTheResolvedMotion) {
  ShakenBlock block(std::nullopt, {});
  block.advance(30);
  const double energy = block.energy();
  block.advance(100);
  EXPECT_LT(block.energy(), energy);
  EXPECT_GT(block.energy(), 0.97 * energy);
}

TEST(TimeStepper, ThePredictorAndTheDefaultToleranceLeaveTheAnswer) {
  ShakenBlock usual(clay, {}), tight(clay, {0.8, 1e-11, 200, Predictor::none});
  usual.advance(40);
  tight.advance(40);
  EXPECT_GT(tight.soil.peak_strains(MPI_COMM_WORLD)[0], clay.reference_strain);
  EXPECT_LT(relative_difference(usual.stepper.state().acceleration, tight.stepper.state().acceleration),
            1e-3);
  EXPECT_LT(relative_difference(usual.stepper.state().velocity, tight.stepper.state().velocity), 1e-4);
}

TEST(TimeStepper, AStepThatIsNotCommittedLeavesNoTrace) {
  ShakenBlock plain(clay, {0.8, 1e-10}), teased(clay, {0.8, 1e-10});
  plain.advance(15);
  teased.advance(10);
  EXPECT_TRUE(teased.stepper.try_step({0.055, generalized_alpha(0.005, 0.8), {{{0, 0, 300, 300}, {}, {}}}}));
  teased.advance(5);
  EXPECT_LT(relative_difference(teased.stepper.state().velocity, plain.stepper.state().velocity), 1e-6);
}

/// Refuses steps above a size.
class Fussy : public Part {
public:
  explicit Fussy(const double longest) : longest(longest) {}
  bool begin_step(const Step &step, Vector<double> &) override { return step.scheme.step_size() <= longest; }

private:
  double longest;
};

TEST(TimeStepper, CutsAStepAndFailsIfThatDoesNotHelp) {
  ShakenBlock block(clay, {});
  Fussy quarters(0.0013), never(0);
  block.stepper.add(quarters);
  block.advance(2);
  EXPECT_EQ(block.stepper.statistics().cuts, 6);
  EXPECT_NEAR(block.stepper.state().time, 0.01, 1e-15);

  block.stepper.add(never);
  EXPECT_THROW(block.advance(1), RunError);
  EXPECT_NEAR(block.stepper.state().time, 0.01, 1e-15);
}

} // namespace
} // namespace jiban
