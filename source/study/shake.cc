#include "study/shake.h"

#include "integrators/step_engine.h"
#include "parallel/roll_call.h"
#include "program/stop_signals.h"
#include "study/cost.h"

#include <boost/format.hpp>

namespace jiban {

namespace {

/// Lines that tell how far the time loop is and how long it will still take.
class Progress {
public:
  Progress(std::ostream &log, const Site &site, const std::size_t first_step,
           const SteppingStatistics &statistics)
      : log(log), n_steps(site.excitation.least_steps), first_step(first_step), last_step(first_step),
        time_step(site.time_step), last_iterations(statistics.equilibrium_iterations) {}

  void update(const std::size_t step, const bool is_last, const SteppingStatistics &statistics) {
    // Lines thin out as a run goes on, so that the log of a long one stays readable.
    const double elapsed = since_start.elapsed();
    if (!is_last && since_line.elapsed() < std::clamp(elapsed / 5, 2., 60.))
      return;
    since_line.lap();
    const double iterations =
        double(statistics.equilibrium_iterations - last_iterations) / (step - last_step);
    log << boost::format("  %3d %%  t = %-8.4g s  %s%s") %
               (is_last ? 100 : std::min<std::size_t>(100 * step / n_steps, 99)) % (step * time_step) %
               (statistics.equilibrium_iterations > 0
                    ? (boost::format("%5.1f equilibrium iterations a step  ") % iterations).str()
                    : "") %
               (is_last ? "done"
                : step >= n_steps
                    ? "until the motion has died away"
                    : duration_text(elapsed * (n_steps - step) / (step - first_step)) + " remaining")
        << std::endl;
    last_step = step;
    last_iterations = statistics.equilibrium_iterations;
  }

private:
  std::ostream &log;
  std::size_t n_steps, first_step, last_step;
  double time_step;
  unsigned long last_iterations;
  Stopwatch since_start, since_line;
};

/// Advances to the end of a nominal step, which a checkpoint after a failure may have done in part.
void finish_step(TimeStepper &stepper, const Site &site, const long step) {
  const double rest = step * site.time_step - stepper.state().time;
  stepper.advance(rest < 0.97 * site.time_step ? rest : site.time_step,
                  site.excitation.motion[site.excitation.lead_steps + step]);
}

} // namespace

// A record mostly starts at rest, which would prove nothing, so the step goes to its strongest sample.
void rehearse(const Site &site, TimeStepper &stepper) {
  const auto is_weaker = [](const TimeStepper::Acceleration &a, const TimeStepper::Acceleration &b) {
    return std::hypot(a[0], a[1], a[2]) < std::hypot(b[0], b[1], b[2]);
  };
  stepper.rehearse(site.time_step, *std::max_element(site.excitation.motion.begin(),
                                                     site.excitation.motion.end(), is_weaker));
}

// A step that has to be cut is cut inside advance(), so the output keeps one row per nominal step.
void shake(const Run &run, TimeStepper &stepper, Checkpoints &checkpoints,
           const std::vector<Observer *> &observers, const Decay &decay, Summary &summary) {
  const Invocation &invocation = run.invocation;
  const Site &site = run.site;
  const StopSignals signals;
  const RollCall roll_call(invocation.communicator);
  summary.steps = checkpoints.first_step();
  summary.resumed_at = summary.steps * site.time_step;
  summary.late_warnings = checkpoints.warnings();
  StepEngine::of(stepper).foresee([&site](const double time) {
    return site.excitation.motion[std::min<std::size_t>(
        site.excitation.lead_steps + std::lround(time / site.time_step), site.excitation.motion.size() - 1)];
  });

  // Any error counts, bad input too. All ranks go on after one that they all have.
  const auto succeeds = [&](const auto &work) {
    try {
      work();
      return true;
    } catch (const std::exception &error) {
      summary.failure = summary.failure.empty() ? error_text(error) : summary.failure;
      if (!roll_call.all_answer())
        roll_call.abort(concat(invocation.program, ": error: ", summary.failure), 1);
      return false;
    }
  };
  const auto record = [&](const std::size_t step) {
    for (Observer *observer : observers)
      observer->record(step, observer->reads_all_nodes(step) ? stepper.whole_state() : stepper.state());
  };
  Stopwatch clock;
  const auto advances_to = [&](const long step) {
    summary.output_seconds += clock.lap();
    const bool has_advanced = succeeds([&] { finish_step(stepper, site, step); });
    summary.stepping_seconds += clock.lap();
    return has_advanced;
  };

  const bool stands = summary.failure.empty();
  bool is_sound = stands, can_write = true, stops = false;
  if (summary.steps == 0) {
    for (long step = 1 - static_cast<long>(site.excitation.lead_steps); step <= 0 && is_sound; ++step)
      is_sound = advances_to(step);
    can_write = succeeds([&] { record(0); });
  }
  Progress progress(invocation.log, site, summary.steps, stepper.statistics());
  while (is_sound && can_write && !stops && !decay.ends_run(summary.steps)) {
    const std::size_t step = summary.steps + 1;
    is_sound = advances_to(step);
    can_write = !is_sound || succeeds([&] {
      summary.steps = step;
      record(step);
      stops = checkpoints.after_step(step, decay.ends_run(step), StopSignals::has_note());
      progress.update(step, decay.ends_run(step), stepper.statistics());
    });
  }
  // An explicit step that fails has spoilt the state.
  if (stands && !is_sound && can_write && site.integrator == Integrator::implicit_steps)
    succeeds([&] { checkpoints.write(summary.steps); });
  summary.output_seconds += clock.lap();
  summary.statistics = stepper.statistics();

  if (stops && summary.failure.empty())
    throw RunError(concat("A signal stopped the run at ", summary.steps * site.time_step,
                          " s, where it wrote a checkpoint. Go on with --resume."));
}

} // namespace jiban
