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

  /// Sets the committed vectors to those of a body at rest in its frame, and forgets all steps.
  virtual void start() = 0;

  /// That of the parts.
  Scheme scheme(const double step_size) const { return generalized_alpha(step_size, spectral_radius); }

  /// Into how many steps of its own it divides one.
  virtual unsigned int count_pieces(double /*step_size*/) { return 1; }

  virtual std::string description() const = 0;

  /// Comes before the first step of each size.
  virtual void prepare(const Scheme &scheme) = 0;

  using FrameHistory = std::function<TimeStepper::Acceleration(double time)>;

  /// Tells the frame's acceleration at any time, for an engine that looks ahead.
  virtual void foresee(const FrameHistory & /*history*/) {}

  /// Tells whether it found the equilibrium.
  virtual bool try_step(const Step &step) = 0;

  /// Makes the last step that of the committed vectors and of the parts.
  virtual void commit() = 0;

  /// These three are TimeStepper's.
  virtual void watch(const NodeSelection & /*selection*/) {}
  virtual void complete_state() {}
  virtual std::array<double, 2> largest_rates();

  /// False if the last step failed because a force was not finite.
  virtual bool stayed_finite() const = 0;

  [[noreturn]] void throw_not_finite() const;

  /// Covers the vectors of the committed state too.
  virtual void serialize(Archive &archive) = 0;

  std::vector<Part *> parts;
  State committed, trial;
  SteppingStatistics counts;
  double spectral_radius = 1;
};

/// Where a checkpoint has the part of this name.
inline std::string section_of_part(const std::string &name) {
  return "part: " + name;
}

/// Solves with an operator and its solver, which must outlive it.
std::shared_ptr<StepEngine> make_engine(const Operator<double> &matrix, Solver<double> &solver,
                                        const Vector<double> &nodal_masses, const SteppingSettings &settings);

} // namespace jiban
