#include "integrators/step_engine.h"
#include "parallel/vector_operations.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/dynamics/archive.h>

namespace jiban {

namespace {

constexpr unsigned int most_cuts = 4;

TimeStepper::Acceleration part_way(const FrameMotion &from, TimeStepper::Acceleration to,
                                   const double share) {
  for (unsigned int c = 0; c < 3; ++c)
    to[c] = (1 - share) * from[c].acceleration + share * to[c];
  return to;
}

} // namespace

TimeStepper::TimeStepper(const Operator<double> &matrix, Solver<double> &solver,
                         const Vector<double> &nodal_masses, const SteppingSettings &settings,
                         const Acceleration &initial_frame_acceleration)
    : TimeStepper(make_engine(matrix, solver, nodal_masses, settings), settings, initial_frame_acceleration) {
}

TimeStepper::TimeStepper(std::shared_ptr<StepEngine> engine, const SteppingSettings &settings,
                         const Acceleration &initial_frame_acceleration)
    : engine(std::move(engine)), settings(settings) {
  assert(settings.spectral_radius >= 0 && settings.spectral_radius <= 1);
  start(0, initial_frame_acceleration);
}

void TimeStepper::add(Part &part, const std::string &name) {
  if (!name.empty() && std::count(names.begin(), names.end(), name) > 0)
    throw InputError("Two parts of a time loop are named '" + name + "'. Rename one.");
  engine->parts.push_back(&part);
  names.push_back(name);
  part.start(engine->committed);
  if (part.tangent() != nullptr)
    prepared_size = 0;
}

void TimeStepper::start(const double time, const Acceleration &frame_acceleration) {
  engine->committed.time = time;
  for (unsigned int c = 0; c < 3; ++c)
    engine->committed.frame[c] = {0, 0, frame_acceleration[c], frame_acceleration[c]};
  engine->counts = {};
  engine->start();
  for (Part *part : engine->parts)
    part->start(engine->committed);
}

void TimeStepper::prepare(const double step_size) {
  assert(step_size > 0);
  prepare_piece(step_size / engine->count_pieces(step_size));
}

void TimeStepper::prepare_piece(const double step_size) {
  if (step_size == prepared_size)
    return;
  prepared_size = step_size;
  engine->prepare(engine->scheme(step_size));
}

void TimeStepper::advance(const double step_size, const Acceleration &frame_acceleration) {
  const unsigned int n = engine->count_pieces(step_size);
  for (unsigned int left = n; left > 0; --left)
    advance_in_pieces(step_size / n, part_way(engine->committed.frame, frame_acceleration, 1. / left),
                      most_cuts);
}

Step TimeStepper::next_step(const double step_size, const Acceleration &frame_acceleration) const {
  Step step{engine->committed.time + step_size, engine->scheme(step_size), {}};
  for (unsigned int c = 0; c < 3; ++c)
    step.frame[c] = step.scheme.advance_to(engine->committed.frame[c], frame_acceleration[c]);
  return step;
}

std::array<double, 2> StepEngine::largest_rates() {
  return {largest_entry(committed.acceleration), largest_entry(committed.velocity)};
}

void StepEngine::throw_not_finite() const {
  throw RunError(
      concat("In the step from ", committed.time,
             " s the forces became infinite or not a number (NaN). Check the sizes and the units of "
             "the input motion and the sources, and any law or part of your own."));
}

void TimeStepper::give_up(const double step_size) const {
  if (!engine->stayed_finite())
    engine->throw_not_finite();
  throw RunError(concat("The step from ", engine->committed.time, " s found no equilibrium within ",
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
  ++engine->counts.cuts;
  advance_in_pieces(step_size / 2, part_way(engine->committed.frame, frame_acceleration, 0.5), cuts_left - 1);
  advance_in_pieces(step_size / 2, frame_acceleration, cuts_left - 1);
}

void TimeStepper::rehearse(double step_size, const Acceleration &frame_acceleration) {
  step_size /= engine->count_pieces(step_size);
  const SteppingStatistics before = engine->counts;
  for (unsigned int cuts = 0; !try_step(next_step(step_size, frame_acceleration)); ++cuts, step_size /= 2)
    if (cuts == most_cuts)
      give_up(step_size);
  engine->counts = before;
}

bool TimeStepper::try_step(const Step &step) {
  prepare_piece(step.scheme.step_size());
  engine->trial.time = step.end_time;
  engine->trial.frame = step.frame;
  return engine->try_step(step);
}

void TimeStepper::commit() {
  assert(engine->trial.time > engine->committed.time);
  engine->committed.time = engine->trial.time;
  engine->committed.frame = engine->trial.frame;
  engine->commit();
}

std::string TimeStepper::description() const {
  return engine->description();
}

const State &TimeStepper::state() const {
  return engine->committed;
}

const State &TimeStepper::trial_state() const {
  return engine->trial;
}

const SteppingStatistics &TimeStepper::statistics() const {
  return engine->counts;
}

void TimeStepper::watch(const NodeSelection &selection) {
  engine->watch(selection);
}

const State &TimeStepper::whole_state() {
  engine->complete_state();
  return engine->committed;
}

std::array<double, 2> TimeStepper::largest_rates() const {
  return engine->largest_rates();
}

void TimeStepper::serialize(Archive &archive) {
  Archive own = archive.section("time loop");
  own.values("clock", engine->committed.time, engine->committed.frame, engine->counts.equilibrium_iterations,
             engine->counts.solver_iterations, engine->counts.cuts);
  engine->serialize(own);
  // Format 1 has no names, and knows every part by its place.
  bool has_names = own.has("named parts") &&
                   std::any_of(names.begin(), names.end(), [](const auto &name) { return !name.empty(); });
  if (has_names)
    own.values("named parts", has_names);
  for (std::size_t k = 0; k < engine->parts.size(); ++k) {
    Archive of_part =
        own.section(has_names && !names[k].empty() ? section_of_part(names[k]) : concat("part ", k));
    engine->parts[k]->serialize(of_part);
  }
}

} // namespace jiban
