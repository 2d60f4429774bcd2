#include "gpu/plain_stepper.h"
#include "kernels/device_ranks.h"

#include <gmock/gmock.h>

namespace jiban::test {

namespace {

using device::Preconditioner;
using gpu::Outcome;

/// The soil's history is kept in single precision, and its errors are largest in the acceleration.
constexpr double step_tolerance = 2e-5;

const gpu::Shaking &with_loads() {
  static const gpu::Shaking shaking{9, true, {{0, 2, 3e4}, {0, 2, 1e4}, {0, 40, -5e4}}};
  return shaking;
}

device::Model tight_model(const gpu::Block &block) {
  device::Model model = gpu::make_model(block);
  model.tolerance = 1e-8;
  return model;
}

Step step_to(const double acceleration, const double size = gpu::time_step) {
  Step step{size, gpu::make_scheme(size), {}};
  for (unsigned int c = 0; c < 3; ++c)
    step.frame[c].acceleration = (c + 1) * acceleration;
  return step;
}

Outcome plain_outcome(const device::Model &model, const gpu::Shaking &shaking = with_loads()) {
  gpu::PlainStepper stepper(model);
  return gpu::shake(stepper, model.masses.size(), shaking);
}

Outcome host_outcome(const device::Model &model, IterationCounts *counts = nullptr,
                     const gpu::Shaking &shaking = with_loads()) {
  const auto stepper = device::make_host_stepper(model);
  Outcome outcome = gpu::shake(*stepper, model.masses.size(), shaking);
  if (counts != nullptr)
    *counts = stepper->counts();
  return outcome;
}

TEST(DeviceSteps, FollowThePlainSolverWithEachKindOfSoilAndDamping) {
  gpu::Block elastic;
  elastic.yields = elastic.rayleigh = elastic.relaxes = false;
  const Outcome undamped = plain_outcome(tight_model(elastic));
  EXPECT_LT(host_outcome(tight_model(elastic)).error(undamped), step_tolerance);

  for (bool gpu::Block::*const feature : {&gpu::Block::yields, &gpu::Block::rayleigh, &gpu::Block::relaxes}) {
    gpu::Block block = elastic;
    block.*feature = true;
    const device::Model model = tight_model(block);
    const Outcome expected = plain_outcome(model);
    EXPECT_LT(host_outcome(model).error(expected), step_tolerance);
    // The feature matters far more than the tolerance.
    EXPECT_GT(gpu::relative_error(undamped.motion[1], expected.motion[1]), 100 * step_tolerance);
  }
}

TEST(DeviceSteps, FollowThePlainSolverOnEachKindOfMesh) {
  gpu::Block linear, clamped, column;
  linear.quadratic = false;
  clamped.fixed_base = true;
  clamped.tied_sides = false;
  column.boxes = {1, 1, 6}; // Tied nodes meet in its cells.
  for (const gpu::Block &block : {linear, clamped, column}) {
    device::Model model = tight_model(block);
    gpu::Shaking shaking = with_loads();
    shaking.initial_acceleration = {1, 0, -2};
    model.options.preconditioner = Preconditioner::two_level;
    EXPECT_LT(host_outcome(model, nullptr, shaking).error(plain_outcome(model, shaking)), step_tolerance);
  }
}

TEST(DeviceSteps, AllOptionsGiveTheSameAnswer) {
  gpu::Block block;
  block.boxes = {2, 2, 3};
  device::Model model = tight_model(block);
  const Outcome expected = plain_outcome(model);
  ASSERT_GT(expected.peak_strains[0], 1e-3) << "The soft soil must lose half of its stiffness.";
  for (const auto preconditioner : {Preconditioner::block_jacobi, Preconditioner::two_level})
    for (const bool fp21 : {false, true})
      for (const bool fp16 : {false, true}) {
        model.options = {preconditioner, fp21, fp16};
        EXPECT_LT(host_outcome(model).error(expected), step_tolerance) << int(preconditioner) << fp21 << fp16;
      }
  model.options = {};
  for (const Predictor predictor : {Predictor::none, Predictor::data_driven}) {
    model.predictor = predictor;
    EXPECT_LT(host_outcome(model).error(expected), step_tolerance);
  }
}

TEST(DeviceSteps, TheForecastSavesIterations) {
  gpu::Block block;
  block.boxes = {4, 3, 6};
  block.yields = false;
  device::Model model = gpu::make_model(block);
  IterationCounts plain, forecast;
  host_outcome(model, &plain, {60, false, {}});
  model.predictor = Predictor::data_driven;
  host_outcome(model, &forecast, {60, false, {}});
  EXPECT_LT(forecast.solver_iterations, 0.9 * plain.solver_iterations);
}

TEST(DeviceSteps, AStiffAttachmentConvergesThroughItsTangent) {
  const device::Model model = tight_model({});
  gpu::Shaking shaking = with_loads();
  shaking.spring = 10;
  const Outcome expected = plain_outcome(model, shaking);
  IterationCounts with, without;
  EXPECT_LT(host_outcome(model, &with, shaking).error(expected), step_tolerance);
  EXPECT_GT(host_outcome(model, &without).error(expected), 100 * step_tolerance);
  EXPECT_LT(with.equilibrium_iterations, 1.2 * without.equilibrium_iterations);
}

TEST(DeviceSteps, TwoLevelsServeLongSteps) {
  gpu::Block block;
  block.boxes = {4, 4, 6};
  block.yields = false;
  device::Model model = gpu::make_model(block);
  const auto solve = [&](const Preconditioner preconditioner, const double step_size) {
    model.options.preconditioner = preconditioner;
    const auto stepper = device::make_host_stepper(model);
    stepper->prepare(gpu::make_scheme(step_size), {});
    EXPECT_TRUE(stepper->try_step(step_to(1, step_size)));
    return std::pair(stepper->counts().solver_iterations, stepper->description());
  };
  const auto [iterations, description] = solve(Preconditioner::automatic, 0.05);
  EXPECT_THAT(description, testing::HasSubstr("2 levels"));
  EXPECT_LT(2 * iterations, solve(Preconditioner::block_jacobi, 0.05).first);
  EXPECT_THAT(solve(Preconditioner::automatic, 1e-4).second, testing::HasSubstr("block Jacobi"));
}

TEST(DeviceSteps, DoNotDependOnTheRanks) {
  device::Model model = tight_model({});
  const Outcome expected = plain_outcome(model);
  for (const device::Options &options : {device::Options{Preconditioner::two_level, true, false},
                                         {Preconditioner::block_jacobi, false, false}}) {
    model.options = options;
    IterationCounts alone;
    host_outcome(model, &alone);

    // Rank 1 has no cell, and rank 3 only rock.
    std::vector<unsigned int> rank_of_cell(model.vertices.size());
    for (std::size_t cell = 0; cell < rank_of_cell.size(); ++cell)
      rank_of_cell[cell] = model.material_ids[cell] == 2 && cell < 18 ? 3
                           : 2 * cell < rank_of_cell.size()           ? 2
                                                                      : 0;
    ThreadRanks ranks(model, rank_of_cell, 4);
    EXPECT_LT(ranks.shake(with_loads()).error(expected), step_tolerance);
    // A flaw in the preconditioner's exchanges would only slow it down.
    EXPECT_NEAR(ranks.counts.solver_iterations, alone.solver_iterations, 0.1 * alone.solver_iterations);
  }
}

TEST(DeviceSteps, LeaveUnusedNodesAtRest) {
  device::Model model = tight_model({});
  gpu::Shaking shaking = with_loads();
  shaking.initial_acceleration = {1, 2, 3};
  model.options.preconditioner = Preconditioner::two_level;
  Outcome expected = host_outcome(model, nullptr, shaking);
  for (device::Level *level : {&model.fine, &model.linear.value()})
    level->n_nodes = ++level->n_owned_nodes;
  model.masses.resize(model.masses.size() + 3);
  for (gpu::Values &vector : expected.motion)
    vector.resize(model.masses.size());
  EXPECT_LT(host_outcome(model, nullptr, shaking).error(expected), step_tolerance);
}

TEST(DeviceSteps, RecoverFromAFailedStep) {
  device::Model model = tight_model({});
  const Outcome expected = host_outcome(model);
  const auto stepper = device::make_host_stepper(model);
  stepper->prepare(gpu::make_scheme(gpu::time_step), {});
  EXPECT_FALSE(stepper->try_step(step_to(std::nan(""))));
  EXPECT_LT(gpu::shake(*stepper, model.masses.size(), with_loads()).error(expected), step_tolerance);

  model.iteration_limit = 1;
  EXPECT_THROW(host_outcome(model), RunError);
}

TEST(DeviceSteps, StartAnewWithoutATraceOfTheLastShaking) {
  const device::Model model = tight_model({});
  const auto stepper = device::make_host_stepper(model);
  const Outcome first = gpu::shake(*stepper, model.masses.size(), with_loads());
  EXPECT_EQ(gpu::shake(*stepper, model.masses.size(), with_loads()).error(first), 0);
}

TEST(DeviceSteps, RefuseMisuse) {
  const device::Model model = gpu::make_model({});
  const auto stepper = device::make_host_stepper(model);
  EXPECT_THROW(stepper->try_step(step_to(1)), InputError);
  EXPECT_THROW(stepper->attach({{{1, {{0, 3 * model.fine.n_nodes, 1}}}, {}}}), InputError);
}

} // namespace

} // namespace jiban::test
