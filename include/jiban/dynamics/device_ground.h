#pragma once

#include <jiban/dynamics/ground.h>

namespace jiban {

enum class Device {
  cpu,
  gpu,        ///< One for each rank.
  gpu_on_host ///< The GPU's code on the processor, for tests.
};

struct DeviceSettings {
  Device device = Device::cpu;
  Switch fp16_arithmetic = {}; ///< In the cells of the preconditioner.
};

/// Throws InputError, which names the parameter, if the device cannot do what the settings ask, or if this
/// machine lacks its GPUs. All ranks call it.
void check_device(const DeviceSettings &settings, const Discretization &discretization,
                  const SolverSettings &solver, const SteppingSettings &stepping, MPI_Comm communicator);

/// The ground on tetrahedra, with its vectors, its soil and its solver resident on a GPU. It takes the place
/// of a Solver and of GroundParts. The sides, and parts that are added to its time loop, stay on the
/// processor. Whole vectors cross the bus for a part that is no Attachment.
class DeviceGround {
public:
  /// The device must not be `cpu`, and the laws must be the ground's own. The body must outlive this object.
  /// Explicit steps ignore the solver.
  DeviceGround(const DeviceSettings &settings, const Ground &ground, const Body &body, const SoilLaws &laws,
               const SolverSettings &solver, const SteppingSettings &stepping, bool is_explicit = false);
  ~DeviceGround();

  /// Its trial_state() has no vectors to read. Call this once; the time loop must not outlive this object.
  std::unique_ptr<TimeStepper> make_stepper();

  /// The device and the solver, once the time loop is prepared.
  std::string description() const;

  /// As GroundParts::peak_strains().
  std::vector<double> peak_strains() const;

  /// What all ranks have copied between host and device so far. All ranks call it.
  std::size_t bytes_crossed() const;

private:
  class Engine;

  SteppingSettings stepping;
  std::vector<bool> yields; ///< By layer.
  std::shared_ptr<Engine> engine;
  std::unique_ptr<Part> sides;
};

} // namespace jiban
