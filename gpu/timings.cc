#include "gpu/bench.h"

#include <cstdio>

namespace jiban::gpu {

namespace {

/// One core would take hours over the largest block.
constexpr double most_dofs_on_cpu = 5e5;

struct TimedRun {
  Outcome outcome;
  double seconds_per_dof;
};

/// The time includes the solver's set-up and one download.
TimedRun timed_run(device::Stepper &stepper, const std::size_t n) {
  const Shaking shaking{20, false, {}};
  Outcome outcome;
  const double seconds = seconds_for([&] { outcome = shake(stepper, n, shaking); }) / shaking.n_steps;
  const IterationCounts counts = stepper.counts();
  std::printf(
      "  %s\n    %zu DoF, %.0f bytes each; a step takes %.3g s, %.1f corrections and %.1f CG iterations\n",
      stepper.description().c_str(), n, double(stepper.device_bytes()) / n, seconds,
      double(counts.equilibrium_iterations) / shaking.n_steps,
      double(counts.solver_iterations) / shaking.n_steps);
  return {std::move(outcome), seconds / n};
}

} // namespace

void time_operator(const Bench &bench, const double dofs, Verdicts &verdicts) {
  constexpr unsigned int repeats = 20;
  const device::Model model = make_model(Block::of_size(dofs));
  const Weights weights = make_scheme(time_step).weights();
  const Values vector = random_values(model.masses.size());
  const double bandwidth = bench.bandwidth();
  std::printf("\nThe operator at %zu DoF; a copy moves %.0f GB/s\n", vector.size(), bandwidth / 1e9);

  const auto sparse = bench.sparse_product(Assembly(model, weights), vector, repeats);
  std::printf("  %-22s %10s %10s %10s %14s %14s\n", "", "ms", "GDoF/s", "bytes/DoF", "of bandwidth",
              "times sparse");
  const auto print = [&](const std::string &name, const device::Multiplier::Result &result) {
    std::printf("  %-22s %10.3f %10.3f %10.1f %12.0f %% %14.1f\n", name.c_str(), 1e3 * result.seconds,
                vector.size() / result.seconds / 1e9, double(result.bytes) / vector.size(),
                100 * result.bytes / result.seconds / bandwidth, sparse.seconds / result.seconds);
  };
  print(bench.sparse_name(), sparse);

  const auto multiplier = bench.make_multiplier(model);
  std::array<double, forms.size()> errors;
  for (std::size_t k = 0; k < forms.size(); ++k) {
    const auto result = multiplier->multiply(weights, forms[k].precision, vector, repeats);
    print(forms[k].name, result);
    errors[k] = relative_error(result.product, sparse.product);
  }
  for (std::size_t k = 0; k < forms.size(); ++k)
    verdicts.compare(forms[k].name + (" against " + bench.sparse_name()), errors[k], forms[k].tolerance);
}

void time_steps(const Bench &bench, const double dofs, Verdicts &verdicts) {
  std::printf("\nSteps on one core of the CPU\n");
  device::Model model = make_model(Block::of_size(std::min(dofs, most_dofs_on_cpu)));
  const TimedRun cpu = timed_run(*device::make_host_stepper(model), model.masses.size());
  const auto on_device = [&] {
    TimedRun run = timed_run(*bench.make_stepper(model), model.masses.size());
    std::printf("    %.1f times that core's speed per DoF\n", cpu.seconds_per_dof / run.seconds_per_dof);
    return std::move(run.outcome);
  };

  std::printf("Steps on the device\n");
  verdicts.compare("against the CPU", on_device().error(cpu.outcome), 1e-4);
  Outcome in_float = cpu.outcome;
  if (dofs > most_dofs_on_cpu) {
    model = make_model(Block::of_size(dofs));
    in_float = on_device();
  }
  model.options.fp16_arithmetic = true;
  verdicts.compare("FP16 against float", on_device().error(in_float), 1e-4);
}

} // namespace jiban::gpu
