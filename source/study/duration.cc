#include "study/duration.h"

#include "signal/resample.h"

namespace jiban {

namespace {

constexpr double most_steps = 1e7;

/// The motion mostly dies away within this many periods of the lowest mode.
constexpr double usual_run_out = 5;

/// Trying the time function takes no more values than this.
constexpr double most_trials = 1e7;

/// An end cuts a record short if more than this share of its squared acceleration comes later.
constexpr double negligible_tail = 0.01;

/// A hundred periods take a mode with 0.6 % of damping down to 2 % of its peak.
double default_run_out(const Site &site) {
  return std::min(100 / site.lowest_frequency, std::max(120., 10 / site.lowest_frequency));
}

/// The time that Rayleigh waves in the fastest layer need from the sources to the far corners of the model.
/// Slower waves follow in their wake.
double travel_time(const Site &site) {
  double farthest = 0;
  const auto reach = [&](const double coordinate, const unsigned int axis) {
    return std::abs(coordinate - site.frame.origin[axis] - site.frame.size[axis] / 2) +
           site.frame.size[axis] / 2;
  };
  for (const PointSource &source : site.excitation.sources)
    farthest = std::max(farthest, std::hypot(reach(source.east, 0), reach(source.north, 1), source.depth));
  return farthest / (0.9 * fastest_shear_speed(site.ground));
}

/// A receiver that no shear wave of the sources can reach before the last step, or null.
const Receiver *unreached_receiver(const Site &site) {
  const std::vector<PointSource> &sources = site.excitation.sources;
  const double end = site.excitation.n_steps() * site.time_step, speed = fastest_shear_speed(site.ground);
  for (const Receiver &receiver : site.receivers) {
    const auto arrives = [&](const PointSource &source) {
      return source.onset + std::hypot(source.east - receiver.east, source.north - receiver.north) / speed <
             end;
    };
    if (!sources.empty() && std::none_of(sources.begin(), sources.end(), arrives))
      return &receiver;
  }
  return nullptr;
}

double share_of_record_after(const InputMotion &motion, const double time) {
  constexpr std::size_t n_samples = 20'000;
  const double step = motion.duration() / n_samples;
  double all = 0, late = 0, now = 0;
  for (const auto &[x, y, z] : motion.sample(step, n_samples)) {
    all += x * x + y * y + z * z;
    late += now > time ? x * x + y * y + z * z : 0;
    now += step;
  }
  return all > 0 ? late / all : 0;
}

void warn_of_early_end(const SiteSettings &settings, const InputMotion &motion, Site &site) {
  const double end = settings.end_time.value_or(site.excitation.n_steps() * site.time_step);
  std::string cause;
  if (const double share = end < motion.duration() ? share_of_record_after(motion, end) : 0;
      share > negligible_tail)
    cause = concat("the record: ", std::lround(100 * share), " % of its squared acceleration comes later");
  else if (site.excitation.source_steps > site.excitation.n_steps())
    cause = concat("the sources, of which the last ends at ", site.excitation.source_steps * site.time_step,
                   " s");
  else if (const Receiver *receiver = unreached_receiver(site))
    cause = concat("the waves, which have not reached the receiver '", receiver->name, "' by then");
  site.excitation.end_cuts_input = !cause.empty();
  if (site.excitation.end_cuts_input)
    site.excitation.warnings.push_back(concat(
        settings.end_time ? "Discretization/End time of " : "Discretization/Run-out time, with its end at ",
        end, settings.end_time ? " s" : " s,", " cuts short ", cause, ". Raise it, or leave it empty."));
}

/// S and P waves each need their own time to cross the margin.
void advance_for_margin(const InputMotion &motion, const std::size_t n_steps, Site &site) {
  const Layer &rock = site.ground.profile.half_space;
  const double margin = site.excitation.motion_kind ? site.ground.base_margin : 0, dt = site.time_step;
  const double lead = std::ceil(margin / rock.vs / dt - 1e-6);
  if (lead > most_steps)
    throw InputError("Ground/Base margin: a wave would need over ten million steps to cross it. Lower it.");
  site.excitation.lead_steps = static_cast<std::size_t>(lead);
  site.excitation.motion = site.excitation.record = motion.sample(dt, n_steps + site.excitation.lead_steps);
  for (unsigned int c = 0; c < 3 && site.excitation.lead_steps > 0; ++c) {
    std::vector<double> series;
    series.reserve(site.excitation.record.size());
    for (const TimeStepper::Acceleration &sample : site.excitation.record)
      series.push_back(sample[c]);
    const double delay = std::max(lead * dt - margin / (c == 2 ? rock.vp : rock.vs), 0.);
    series = resample(series, dt, dt, series.size(), delay);
    for (std::size_t k = 0; k < series.size(); ++k)
      site.excitation.motion[k][c] = series[k];
  }
  site.excitation.record.resize(n_steps + 1);
}

void try_time_function(const TimeFunction &history, const Site &site) {
  std::set<std::array<double, 2>> timings;
  for (const PointSource &source : site.excitation.sources)
    timings.insert({source.onset, source.duration});
  const auto stride =
      static_cast<std::size_t>(1 + 1. * timings.size() * site.excitation.n_steps() / most_trials);
  for (const auto &[onset, duration] : timings)
    for (std::size_t before_end = 0; before_end < site.excitation.n_steps(); before_end += stride)
      history((site.excitation.n_steps() - before_end) * site.time_step, onset, duration);
}

} // namespace

double fastest_shear_speed(const Ground &ground) {
  double fastest = 0;
  for (std::size_t l = 0; l < ground.profile.layers.size(); ++l)
    if (ground.plan->layers[l].count > 0)
      fastest = std::max(fastest, ground.profile.layers[l].vs);
  return fastest;
}

double count_likely_steps(const Site &site) {
  return std::min<double>(site.excitation.n_steps(),
                          site.excitation.least_steps +
                              usual_run_out / (site.lowest_frequency * site.time_step));
}

void wait_for_response(const double time, Site &site) {
  Excitation &excitation = site.excitation;
  excitation.least_steps = static_cast<std::size_t>(
      std::min<double>(excitation.n_steps(), excitation.least_steps + time / site.time_step));
}

void plan_steps(const SiteSettings &settings, const InputMotion &motion, Site &site) {
  if (!site.excitation.motion_kind && site.excitation.sources.empty()) {
    const char *text =
        "There is no record and no source, so nothing moves. Set Input motion/East, North or Up.";
    if (!settings.end_time)
      throw InputError(text);
    site.excitation.warnings.emplace_back(text);
  }
  const auto steps_until = [&](const double time) {
    return std::max(1., std::ceil(time / site.time_step - 1e-6));
  };
  double source_end = 0;
  for (const PointSource &source : site.excitation.sources)
    source_end = std::max(source_end, source.onset + source.duration);
  const double input_end = std::max(motion.duration(), source_end);

  const double least = steps_until(settings.end_time.value_or(input_end));
  if (least > most_steps)
    throw InputError(concat("The run would take ", least, " steps, and the limit is ", most_steps,
                            ". Raise Discretization/Time step or lower Discretization/End time."));
  const double latest = input_end + settings.run_out_time.value_or(default_run_out(site));
  site.excitation.least_steps = static_cast<std::size_t>(least);
  site.excitation.source_steps =
      site.excitation.sources.empty() ? 0 : static_cast<std::size_t>(std::min(steps_until(source_end), 1e15));
  advance_for_margin(
      motion, static_cast<std::size_t>(settings.end_time ? least : std::min(steps_until(latest), most_steps)),
      site);
  wait_for_response(travel_time(site) + site.response_delay, site);
  warn_of_early_end(settings, motion, site);
  try_time_function(settings.time_function, site);
}

} // namespace jiban
