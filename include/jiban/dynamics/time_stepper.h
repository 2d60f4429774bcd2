#pragma once

#include <jiban/dynamics/part.h>
#include <jiban/solvers/solver.h>

namespace jiban {

struct SteppingSettings {
  double spectral_radius = 0.8;
  double tolerance = 1e-7; ///< Of the out-of-balance force, over that of a zero increment.
  unsigned int iteration_limit = 200;
  Predictor predictor = Predictor::automatic;

  /// Whether the next three steps are iterated along with the present one, so that they start closer.
  Switch time_parallel = {};

  double longest_explicit_step = HUGE_VAL; ///< Longer ones are divided.
};

struct SteppingStatistics {
  unsigned long equilibrium_iterations = 0;
  unsigned long solver_iterations = 0;
  unsigned long cuts = 0;
};

class Body;
class StepEngine;

/// The time loop: M a + C v + K u equals the forces of the parts, in a frame that
/// accelerates.
class TimeStepper {
public:
  using Acceleration = std::array<double, 3>;

  /// Implicit steps of generalized_alpha(). The body starts at rest. `nodal_masses` turns the frame's
  /// acceleration into forces. The operator and the solver for it must outlive the stepper.
  TimeStepper(const Operator<double> &matrix, Solver<double> &solver, const Vector<double> &nodal_masses,
              const SteppingSettings &settings, const Acceleration &initial_frame_acceleration = {});

  /// Explicit steps with a diagonal mass, and local ones in the cells that need them, for an elastic body on
  /// continuous elements. Any step size is stable. A step that has succeeded cannot be taken back, so start()
  /// must follow rehearse(), and trial_state() has no vectors. The body must outlive the stepper.
  TimeStepper(const Body &body, const SteppingSettings &settings,
              const Acceleration &initial_frame_acceleration = {});

  /// The part must outlive the stepper. A checkpoint knows it by its name, or else by its place in the order.
  void add(Part &part, const std::string &name = {});

  /// Puts the body and all parts at rest at a time, in a frame with this acceleration.
  void start(double time, const Acceleration &frame_acceleration);

  /// Sets the solver up for a step size now, rather than in the first step of that size.
  void prepare(double step_size);

  /// Takes a step, at whose end the frame has the given acceleration. A step that finds no equilibrium is
  /// halved, up to four times. Throws RunError, on all ranks, if that does not help.
  void advance(double step_size, const Acceleration &frame_acceleration = {});

  /// Throws what advance() would if not even the first piece of the step found equilibrium, and keeps
  /// nothing.
  void rehearse(double step_size, const Acceleration &frame_acceleration);

  /// Seeks the equilibrium at the end of a step, and tells whether it found it. state() stays as it is.
  bool try_step(const Step &step);

  /// The result of the last try_step().
  const State &trial_state() const;

  /// Accepts the last try_step(), which must have succeeded.
  void commit();

  /// Stores the committed state and that of the parts, or takes them from a checkpoint of a time loop to
  /// which the same parts were added. The predictor learns anew.
  void serialize(Archive &archive);

  /// How the steps are solved, after prepare().
  std::string description() const;

  const State &state() const;
  const SteppingStatistics &statistics() const;

  /// From now on, the vectors of state() need be right only at these nodes, which spares a GPU the copies.
  void watch(const NodeSelection &selection);

  /// The state at all nodes, whatever is watched.
  const State &whole_state();

  /// The largest absolute entries of acceleration and velocity on this rank.
  std::array<double, 2> largest_rates() const;

private:
  friend class StepEngine;

  TimeStepper(std::shared_ptr<StepEngine> engine, const SteppingSettings &settings,
              const Acceleration &initial_frame_acceleration);

  void prepare_piece(double step_size);
  Step next_step(double step_size, const Acceleration &frame_acceleration) const;
  [[noreturn]] void give_up(double step_size) const;
  void advance_in_pieces(double step_size, const Acceleration &frame_acceleration, unsigned int cuts_left);

  std::shared_ptr<StepEngine> engine;
  SteppingSettings settings;
  std::vector<std::string> names; ///< Of the parts.
  double prepared_size = 0;
};

} // namespace jiban
