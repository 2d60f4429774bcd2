#include "algorithms/step_system.h"
#include "integrators/step_engine.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/integrators/archive.h>

namespace jiban {

namespace {

constexpr unsigned int most_cuts = 4;

} // namespace

TimeStepper::TimeStepper(const Operator<double> &matrix, Solver<double> &solver,
                         const Vector<double> &nodal_masses, const SteppingSettings &settings,
                         const Acceleration &initial_frame_acceleration)
    : TimeStepper(make_engine(matrix, solver, nodal_masses, settings), settings, initial_frame_acceleration) {
}

TimeStepper::TimeStepper(std::shared_ptr<StepEngine> engine, const SteppingSettings &settings,
                         const Acceleration &initial_frame_acceleration)
    : engine(std::move(engine)), settings(settings) {
  for (State *state : {&committed, &trial})
    for (Vector<double> *vector : vectors_of(*state))
      vector->reinit(this->engine->partitioner());
  start(0, initial_frame_acceleration);
}

void TimeStepper::add(Part &part, const std::string &name) {
  if (!name.empty() && std::count(names.begin(), names.end(), name) > 0)
    throw InputError("Two parts of a time loop are named '" + name + "'. Rename one.");
  parts.push_back(&part);
  names.push_back(name);
  part.start(committed);
}

void TimeStepper::start(const double time, const Acceleration &frame_acceleration) {
  committed.time = time;
  for (unsigned int c = 0; c < 3; ++c)
    committed.frame[c] = {0, 0, frame_acceleration[c], frame_acceleration[c]};
  counts = {};
  engine->start(committed);
  for (Part *part : parts)
    part->start(committed);
}

void TimeStepper::prepare(const double step_size) {
  if (step_size == prepared_size)
    return;
  prepared_size = step_size;
  engine->prepare(generalized_alpha(step_size, settings.spectral_radius));
}

void TimeStepper::advance(const double step_size, const Acceleration &frame_acceleration) {
  advance_in_pieces(step_size, frame_acceleration, most_cuts);
}

Step TimeStepper::next_step(const double step_size, const Acceleration &frame_acceleration) const {
  Step step{committed.time + step_size, generalized_alpha(step_size, settings.spectral_radius), {}};
  for (unsigned int c = 0; c < 3; ++c)
    step.frame[c] = step.scheme.advance_to(committed.frame[c], frame_acceleration[c]);
  return step;
}

void TimeStepper::give_up(const double step_size) const {
  if (!engine->stayed_finite())
    throw RunError(
        concat("In the step from ", committed.time,
               " s the forces became infinite or not a number (NaN). Check the sizes and the units of "
               "the input motion and the sources, and any law or part of your own."));
  throw RunError(concat("The step from ", committed.time, " s found no equilibrium within ",
                        settings.iteration_limit, " iterations, even when cut to ", step_size,
                        " s. Raise Solver/Iteration limit or Solver/Tolerance, or shorten "
                        "Discretization/Time step."));
}

void TimeStepper::advance_in_pieces(const double step_size, const Acceleration &frame_acceleration,
                                    const unsigned int cuts_left) {
  if (try_step(next_step(step_size, frame_acceleration))) {
    commit();
    return;
  }
  if (cuts_left == 0)
    give_up(step_size);
  ++counts.cuts;
  Acceleration halfway;
  for (unsigned int c = 0; c < 3; ++c)
    halfway[c] = (committed.frame[c].acceleration + frame_acceleration[c]) / 2;
  advance_in_pieces(step_size / 2, halfway, cuts_left - 1);
  advance_in_pieces(step_size / 2, frame_acceleration, cuts_left - 1);
}

void TimeStepper::rehearse(double step_size, const Acceleration &frame_acceleration) {
  const SteppingStatistics before = counts;
  for (unsigned int cuts = 0; !try_step(next_step(step_size, frame_acceleration)); ++cuts, step_size /= 2)
    if (cuts == most_cuts)
      give_up(step_size);
  counts = before;
}

bool TimeStepper::try_step(const Step &step) {
  prepare(step.scheme.step_size());
  trial.time = step.end_time;
  trial.frame = step.frame;
  return engine->try_step(step, parts, committed, trial, counts);
}

void TimeStepper::commit() {
  engine->commit(committed, trial);
  committed.time = trial.time;
  committed.frame = trial.frame;
  for (unsigned int k = 0; k < 4; ++k)
    vectors_of(committed)[k]->swap(*vectors_of(trial)[k]);
  for (Part *part : parts)
    part->commit(committed);
}

void TimeStepper::serialize(Archive &archive) {
  Archive own = archive.section("time loop");
  own.values("clock", committed.time, committed.frame, counts.equilibrium_iterations,
             counts.solver_iterations, counts.cuts);
  engine->serialize(own, committed);
  // Format 1 has no names, and knows every part by its place.
  bool has_names = own.has("named parts") &&
                   std::any_of(names.begin(), names.end(), [](const auto &name) { return !name.empty(); });
  if (has_names)
    own.values("named parts", has_names);
  for (std::size_t k = 0; k < parts.size(); ++k) {
    Archive of_part =
        own.section(has_names && !names[k].empty() ? section_of_part(names[k]) : concat("part ", k));
    parts[k]->serialize(of_part);
  }
}

} // namespace jiban
