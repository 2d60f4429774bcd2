#pragma once

#include "device/multiplier.h"
#include "gpu/assembly.h"

#include <chrono>

namespace jiban::gpu {

/// The device under test, and the yardsticks for its speed.
class Bench {
public:
  virtual ~Bench() = default;

  virtual std::unique_ptr<device::Stepper> make_stepper(const device::Model &model) const = 0;
  virtual std::unique_ptr<device::Multiplier> make_multiplier(const device::Model &model) const = 0;

  /// The size of the timed block, unless the user names one.
  virtual double default_dofs() const = 0;

  /// The bytes per second that a large copy reads and writes.
  virtual double bandwidth() const = 0;

  /// Who does the sparse product.
  virtual std::string sparse_name() const = 0;

  /// The product with the assembled matrix in double precision, timed as Multiplier does.
  virtual device::Multiplier::Result sparse_product(const Assembly &assembly, const Values &vector,
                                                    unsigned int repeats) const = 0;
};

std::unique_ptr<Bench> make_host_bench();

/// Throws InputError without a usable GPU.
std::unique_ptr<Bench> make_gpu_bench();

template <typename Work>
double seconds_for(const Work &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A form of the operator, and the relative error that its product with random numbers may have.
struct Form {
  const char *name;
  device::Precision precision;
  double tolerance;
};

constexpr std::array<Form, 4> forms = {{{"double", device::Precision::fp64, 1e-13},
                                        {"float", device::Precision::fp32, 1e-6},
                                        {"float, FP21 source", device::Precision::fp21, 2e-4},
                                        {"FP16, FP21 source", device::Precision::fp16, 4e-3}}};

/// Prints comparisons, and counts those that fail.
class Verdicts {
public:
  void compare(const std::string &what, double error, double tolerance);

  unsigned int n_failed = 0;
};

/// Against the plain solver, on small blocks.
void run_checks(const Bench &bench, Verdicts &verdicts);

/// They also compare what they compute.
void time_operator(const Bench &bench, double dofs, Verdicts &verdicts);
void time_steps(const Bench &bench, double dofs, Verdicts &verdicts);

} // namespace jiban::gpu
