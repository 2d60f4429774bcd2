#include "algorithms/spectrum.h"
#include "device/plan.h"
#include "gpu/bench.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace jiban::test {

namespace {

using gpu::Values;

void expect_assembled_products(const device::Model &model, const Weights &weights, const double scale = 1) {
  Values vector = gpu::random_values(model.masses.size());
  for (double &value : vector)
    value *= scale;
  const Values expected = gpu::Assembly(model, weights).whole() * vector;
  const auto multiplier = device::make_host_multiplier(model);
  for (const gpu::Form &form : gpu::forms) {
    const double error =
        gpu::relative_error(multiplier->multiply(weights, form.precision, vector, 1).product, expected);
    EXPECT_LT(error, form.tolerance) << form.name;
    // The short formats must really be in use.
    if (form.precision != device::Precision::fp64) {
      EXPECT_GT(error, form.tolerance / 50) << form.name;
    }
  }
}

TEST(DeviceOperator, EqualsAssembledMassDampingAndStiffness) {
  for (const bool quadratic : {true, false})
    for (const bool fixed_base : {true, false}) {
      gpu::Block block;
      block.boxes = {5, 3, 6};
      block.quadratic = quadratic;
      block.fixed_base = fixed_base;
      const device::Model model = gpu::make_model(block);
      for (const Weights &weights : {Weights{1, 0, 0}, Weights{0, 0, 1}, Weights{-2e5, -400, -1}})
        expect_assembled_products(model, weights);
    }
}

TEST(DeviceOperator, DampsWithDashpotsAloneOrWithRayleigh) {
  for (const bool rayleigh : {false, true}) {
    gpu::Block block;
    block.rayleigh = rayleigh;
    const device::Model model = gpu::make_model(block);
    const Values vector = gpu::random_values(model.masses.size());
    const auto result =
        device::make_host_multiplier(model)->multiply({0, 1, 0}, device::Precision::fp64, vector, 0);
    EXPECT_LT(gpu::relative_error(result.product, gpu::Assembly(model, {0, 1, 0}).whole() * vector), 1e-13);
  }
}

TEST(DeviceOperator, ScalesEachCellIntoTheRangeOfFp16) {
  for (const double length : {1e-2, 1e3})
    for (const double scale : {1e-20, 1e10}) {
      device::Model model = gpu::make_model({});
      model.fine.dashpots.clear();
      for (auto &cell : model.vertices)
        for (auto &vertex : cell)
          vertex = {length * vertex[0], length * vertex[1], length * vertex[2]};
      expect_assembled_products(model, gpu::make_scheme(gpu::time_step).weights(), scale);
    }
}

TEST(DeviceOperator, GivesATranslationItsInertiaEvenInFp16) {
  gpu::Block block;
  block.rayleigh = false;
  const device::Model model = gpu::make_model(block);
  const Values ones(model.masses.size(), 1);
  const auto result =
      device::make_host_multiplier(model)->multiply({1, 0, 1}, device::Precision::fp16, ones, 0);
  EXPECT_LT(gpu::relative_error(result.product, model.masses), 1e-6);
}

TEST(DeviceOperator, TakesCellsInAnyOrder) {
  gpu::Block block;
  block.boxes = {8, 8, 6};
  device::Model model = gpu::make_model(block);
  model.linear.reset();
  std::mt19937 generator(2);
  for (std::size_t cell = 1; cell < model.vertices.size(); ++cell) {
    const std::size_t other = generator() % cell;
    std::swap(model.vertices[cell], model.vertices[other]);
    std::swap(model.material_ids[cell], model.material_ids[other]);
    unsigned int *const nodes = model.fine.cell_nodes.data();
    std::swap_ranges(nodes + 10 * cell, nodes + 10 * cell + 10, nodes + 10 * other);
  }
  // Scattered cells share few nodes, so those fill a chunk first.
  ASSERT_LT(device::CellPlan(model).chunks[0].n_cells, device::cells_per_chunk);
  expect_assembled_products(model, {2e5, 400, 1});
}

TEST(DeviceOperator, RefusesInconsistentModels) {
  const auto expect_refusal = [](const std::function<void(device::Model &)> &spoil, const char *words) {
    device::Model model = gpu::make_model({});
    spoil(model);
    EXPECT_THAT([&] { device::make_host_stepper(model); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  };
  expect_refusal([](device::Model &m) { m.fine.cell_nodes[5] = m.fine.n_nodes; },
                 "nodes of cells must exist");
  expect_refusal([](device::Model &m) { m.fine.cell_nodes.pop_back(); }, "list its nodes");
  expect_refusal([](device::Model &m) { m.fine.dashpots[0].node = m.fine.n_nodes; }, "must be owned");
  expect_refusal([](device::Model &m) { ++m.fine.n_nodes; }, "both exchanges");
  expect_refusal([](device::Model &m) { m.material_ids[0] = 3; }, "one of the soils");
  expect_refusal([](device::Model &m) { m.masses.pop_back(); }, "three masses");
}

TEST(DeviceSpectrum, FindsTheEndsOfAKnownMatrix) {
  // CG on the second difference with a load at one end makes that matrix itself. Its pivots are
  // (k + 2) / (k + 1).
  constexpr int n = 20;
  std::vector<CgStep> steps(n);
  for (int k = 0; k < n; ++k)
    steps[k] = {(k + 1.) / (k + 2), k * k / ((k + 1.) * (k + 1))};
  const Spectrum spectrum = lanczos_spectrum(steps);
  const double cosine = std::cos(std::acos(-1.) / (n + 1));
  EXPECT_NEAR(spectrum.lowest, 2 - 2 * cosine, 1e-10);
  EXPECT_NEAR(spectrum.highest, 2 + 2 * cosine, 1e-10);
}

TEST(DeviceGpu, IsRefusedForMoreRanksThanAnyMachineHas) {
  const auto refusal = testing::ThrowsMessage<InputError>(testing::HasSubstr("GPU"));
  EXPECT_THAT([] { device::require_gpu(0, 1000); }, refusal);
  EXPECT_THAT([] { device::make_gpu_stepper(gpu::make_model({}), 0, 1000); }, refusal);
}

} // namespace

} // namespace jiban::test
