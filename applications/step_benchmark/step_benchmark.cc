// Times whole steps of any site's case during its strong shaking, with the solver's techniques on and off.
// scripts/benchmark runs all parts, and doc/performance.md has the results.

#include "parts.h"

#include <jiban/base/machine.h>

int main(int argc, char **argv) {
  using namespace jiban;

  enum class Part { techniques, time_steps, sizes, cores } part = Part::techniques;
  Window window;
  bool with_amg = false;
  std::vector<double> time_steps = {0.001, 0.002, 0.005, 0.01, 0.02};
  std::optional<std::array<double, 2>> larger_size;

  Parameters parameters;
  SiteSettings settings(parameters);
  parameters.add_choice("Benchmark/Part", part, "techniques",
                        {{"techniques", Part::techniques},
                         {"time steps", Part::time_steps},
                         {"sizes", Part::sizes},
                         {"cores", Part::cores}},
                        "What to compare. It sets the solver and the predictor itself.");
  parameters.add_number("Benchmark/Start", window.start, {0, 1e6},
                        "The time in the record at which the ground is at rest.");
  parameters.add_number("Benchmark/Lead", window.lead, {0.12, 1e6},
                        "The seconds of shaking before the timed steps.");
  parameters.add_count("Benchmark/Steps", window.n_steps, {1, 1e6}, "How many are timed.");
  parameters.add_choice("Benchmark/With amg", with_amg, "false", {{"false", false}, {"true", true}},
                        "Whether the techniques include that baseline, which takes long.");
  parameters.add_list("Benchmark/Time steps", time_steps, {1e-6, 1}, "For that part, in s.");
  parameters.add_pair("Benchmark/Larger size", larger_size, {0, 1e7},
                      "For the part 'sizes': another Ground/Size.");

  const Program program{"step_benchmark", "Times the steps of a case of ground_amplification."};
  return run_program(argc, argv, program, parameters, [&](const Invocation &invocation) {
    if (settings.device.device != Device::cpu || !settings.sources.empty() ||
        settings.hexahedral_coarse_levels)
      throw InputError("The benchmark does not cover Solver/Device, Solver/Coarse levels or Source/Table. "
                       "Leave them out.");
    if (settings.integrator == Integrator::explicit_steps)
      throw InputError("The benchmark is of implicit steps. Leave out Discretization/Integrator.");
    settings.integrator = Integrator::implicit_steps;
    // Unless the case asks for more, the figures are those of one core.
    if (part == Part::cores || !to_number(parameters.value("Solver/Threads")))
      set_thread_count(1);
    const Trial trial{invocation, settings, parameters, window};
    if (invocation.check)
      read_site(settings, parameters, invocation.communicator);
    else if (part == Part::techniques)
      compare_techniques(trial, with_amg);
    else if (part == Part::time_steps)
      compare_time_steps(trial, time_steps);
    else if (part == Part::sizes)
      compare_sizes(trial, larger_size);
    else
      compare_cores(trial);
  });
}
