#pragma once

#include <jiban/dynamics/time_stepper.h>

namespace jiban {

/// Finds the equilibrium of single steps for a TimeStepper. All ranks make all calls.
class StepEngine {
public:
  virtual ~StepEngine() = default;

  /// The time loop around an engine, and the engine of a time loop.
  static std::unique_ptr<TimeStepper> make_stepper(std::shared_ptr<StepEngine> engine,
                                                   const SteppingSettings &settings) {
    return std::unique_ptr<TimeStepper>(new TimeStepper(std::move(engine), settings, {}));
  }

  static StepEngine &of(const TimeStepper &stepper) { return *stepper.engine; }

  virtual Partitioner partitioner() const = 0;

  /// Sets the vectors to those of a body at rest in the state's frame, and forgets all steps.
  virtual void start(State &state) = 0;

  /// Comes before the first step of each size.
  virtual void prepare(const Scheme &scheme) = 0;

  using FrameHistory = std::function<TimeStepper::Acceleration(double time)>;

  /// Tells the frame's acceleration at any time, for an engine that looks ahead.
  virtual void foresee(const FrameHistory & /*history*/) {}

  /// Tells whether it found the equilibrium. It sets the vectors of `end` now, or at the latest in commit().
  virtual bool try_step(const Step &step, const std::vector<Part *> &parts, const State &start, State &end,
                        SteppingStatistics &counts) = 0;

  /// Accepts the last step. It may spoil the vectors of the state at its start.
  virtual void commit(State &start, State &end) = 0;

  /// False if the last step failed because a force was not finite.
  virtual bool stayed_finite() const = 0;

  /// Covers the vectors of the committed state too.
  virtual void serialize(Archive &archive, State &committed) = 0;
};

/// Where a checkpoint has the part of this name.
inline std::string section_of_part(const std::string &name) {
  return "part: " + name;
}

/// Solves with an operator and its solver, which must outlive it.
std::shared_ptr<StepEngine> make_engine(const Operator<double> &matrix, Solver<double> &solver,
                                        const Vector<double> &nodal_masses, const SteppingSettings &settings);

} // namespace jiban
