#include "gpu/bench.h"
#include "gpu/plain_stepper.h"

#include <cstdio>

namespace jiban::gpu {

namespace {

void check_products(const Bench &bench, const Block &block, const std::string &name, Verdicts &verdicts) {
  const device::Model model = make_model(block);
  const Weights weights = make_scheme(time_step).weights();
  const Values vector = random_values(model.masses.size());
  Assembly assembly(model, weights);
  const Values expected = assembly.whole() * vector;

  const auto multiplier = bench.make_multiplier(model);
  for (const Form &form : forms)
    verdicts.compare(
        name + ": " + form.name,
        relative_error(multiplier->multiply(weights, form.precision, vector, 0).product, expected),
        form.tolerance);
  assembly.nodes_per_slab = 64;
  verdicts.compare(name + ": " + bench.sparse_name(),
                   relative_error(bench.sparse_product(assembly, vector, 1).product, expected), 1e-13);
}

void check_steps(const Bench &bench, const Block &block, const std::string &name, Verdicts &verdicts) {
  device::Model model = make_model(block);
  model.tolerance = 1e-8;
  const Shaking shaking{12, true, {{0, 2, 3e4}, {0, 2, 1e4}, {0, 40, -5e4}}, {}, 1};
  PlainStepper plain(model);
  const Outcome expected = shake(plain, model.masses.size(), shaking);

  using device::Preconditioner;
  const std::vector<std::pair<std::string, device::Options>> variants = {
      {": block Jacobi, float", {Preconditioner::block_jacobi, false, false}},
      {": two levels, FP21", {Preconditioner::two_level, true, false}},
      {": two levels, FP21, FP16", {Preconditioner::two_level, true, true}}};
  for (const auto &[variant, options] : variants) {
    model.options = options;
    model.predictor = options.fp21_vectors ? Predictor::data_driven : Predictor::adams_bashforth;
    verdicts.compare(name + variant,
                     shake(*bench.make_stepper(model), model.masses.size(), shaking).error(expected), 2e-5);
  }
}

} // namespace

void Verdicts::compare(const std::string &what, const double error, const double tolerance) {
  const bool passed = error <= tolerance;
  n_failed += !passed;
  std::printf("  %-50s error %8.1e, allowed %.0e  %s\n", what.c_str(), error, tolerance,
              passed ? "ok" : "FAILED");
}

void run_checks(const Bench &bench, Verdicts &verdicts) {
  std::printf("Products against the assembled matrix\n");
  Block block;
  block.boxes = {7, 5, 6};
  check_products(bench, block, "ten nodes", verdicts);
  block.quadratic = false;
  block.fixed_base = true;
  check_products(bench, block, "four nodes", verdicts);

  std::printf("\nSteps of a layered nonlinear block against the plain solver\n");
  check_steps(bench, Block{}, "dashpots", verdicts);
  block = {};
  block.fixed_base = true;
  check_steps(bench, block, "fixed base", verdicts);
}

} // namespace jiban::gpu
