#include "signal/components.h"
#include "signal/corrections.h"
#include "signal/formats.h"
#include "signal/fourier.h"
#include "signal/resample.h"

#include <jiban/base/text.h>
#include <jiban/signal/input_motion.h>
#include <jiban/signal/measures.h>

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace jiban {
namespace {

constexpr std::size_t up = 2;

/// About the strongest shaking that has been recorded.
constexpr double plausible_peak = 4 * standard_gravity;

/// A mean that is reported even where the record is too short for it to dominate the displacement.
constexpr double noticeable_offset = 5e-4 * standard_gravity;

void check(const MotionSettings &settings) {
  const bool has_record = std::any_of(settings.records.begin(), settings.records.end(),
                                      [](const RecordName &record) { return !record.file.empty(); });
  if (has_record && !settings.kind)
    throw InputError(
        "Input motion/Kind is required with a record. Set it to outcrop (recorded on rock at the "
        "surface), incident (the upgoing wave alone), within (recorded at the model's base) or surface "
        "(recorded on the soil).");
  if (!(std::abs(settings.scale) <= 1e12))
    throw InputError(concat("Input motion/Scale is ", settings.scale, ". Give a factor of at most 1e12."));
  if (!std::isfinite(settings.azimuth))
    throw InputError(concat("Input motion/Azimuth is ", settings.azimuth, ". Give an angle in degrees."));
  if (settings.band_pass) {
    const auto [low, high] = *settings.band_pass;
    if (!(0 <= low && low < high && std::isfinite(high)))
      throw InputError(concat("Input motion/Band pass is ", low, ", ", high,
                              ". Give two corner frequencies in Hz, the lower one first, such as 0.1, 25."));
  }
}

void apply_corrections(Channel &channel, const MotionSettings &settings, const std::filesystem::path &file) {
  if (settings.band_pass) {
    const auto [low, high] = *settings.band_pass;
    if (low >= 0.5 / channel.step)
      throw InputError(concat(file.string(), " holds nothing above ", 0.5 / channel.step,
                              " Hz, but Input motion/Band pass begins at ", low, " Hz. Lower that corner."));
    band_pass(channel.acceleration, channel.step, low, high);
  }
  // Last, because the part of the filtered record before time zero is lost, which leaves a drift of its own.
  if (settings.correct_baseline)
    correct_baseline(channel.acceleration);
}

void question_peak(const Channel &channel, const std::string &source, Warnings &warnings) {
  const double largest = peak(channel.acceleration);
  if (largest > plausible_peak)
    warnings.push_back(concat(source, " peaks at ", std::setprecision(4), largest / standard_gravity,
                              " g, beyond the strongest recorded earthquakes. Check Input motion/Unit and "
                              "Input motion/Scale."));
}

void question_drift(const Channel &channel, const std::string &source, Warnings &warnings) {
  const auto displacement = [&](const std::vector<double> &acceleration) {
    return integrate(integrate(acceleration, channel.step), channel.step);
  };
  std::vector<double> corrected = channel.acceleration;
  correct_baseline(corrected);
  const double drift = peak(displacement(channel.acceleration));
  const double rest = peak(displacement(corrected));
  const double offset = integrate(channel.acceleration, 1).back() / (channel.acceleration.size() - 1.);
  // A true permanent displacement keeps a third to a half of its size under the correction; a drift does not.
  if (drift > 4 * rest || std::abs(offset) > noticeable_offset)
    warnings.push_back(concat(source, " drifts: with a mean of ", std::setprecision(3),
                              offset / standard_gravity, " g its displacement reaches ", drift,
                              " m, against ", rest,
                              " m once corrected. Input motion/Baseline correction removes the drift."));
}

/// Not an error, since a record from a rock surface is often made to drive a rigid base, and the reverse.
void question_sensor(const Channel &channel, const MotionKind kind, const std::string &source,
                     Warnings &warnings) {
  if (channel.sensor == Sensor::surface && kind == MotionKind::within)
    warnings.push_back(
        source +
        " is from a sensor at the surface, but Input motion/Kind = within applies it at the "
        "base, so that the site amplifies it twice. Give the borehole record, or set Kind = outcrop.");
  if (channel.sensor == Sensor::borehole && kind != MotionKind::within)
    warnings.push_back(
        source + " is from a sensor in a borehole, so it holds the wave that returns from the surface, but "
                 "Input motion/Kind is not within. Set Kind = within, with the base at the sensor's depth.");
}

} // namespace

InputMotion::InputMotion(const MotionSettings &settings, Warnings &warnings, const double true_north)
    : motion_kind(settings.kind.value_or(MotionKind::outcrop)), components(3) {
  check(settings);
  const GivenUnit unit{settings.unit, "Input motion/Unit"};
  check_given_unit(unit);

  for (std::size_t c = 0; c < components.size(); ++c) {
    const RecordName &record = settings.records[c];
    if (record.file.empty())
      continue;
    Channel &channel = components[c];
    try {
      channel = read_channel(record.file, record.channel, unit);
      apply_corrections(channel, settings, record.file);
    } catch (const InputError &error) {
      throw InputError(concat(record_parameters[c], ": ", error.what()));
    }
    for (double &value : channel.acceleration)
      value *= settings.scale;

    const std::string source = record_label(settings, c);
    question_peak(channel, source, warnings);
    if (!settings.correct_baseline)
      question_drift(channel, source, warnings);
    question_sensor(channel, motion_kind, source, warnings);

    if (motion_kind == MotionKind::incident)
      for (double &value : channel.acceleration)
        value *= 2;
  }
  effects = component_effects(settings, components, true_north, warnings);
  delays = component_delays(settings, components);
}

MotionKind InputMotion::kind() const {
  return motion_kind;
}

double InputMotion::duration() const {
  double longest = 0;
  for (std::size_t c = 0; c < components.size(); ++c)
    longest = std::max(longest, delays[c] + components[c].duration());
  return longest;
}

std::vector<std::array<double, 3>> InputMotion::sample(const double step, const std::size_t n_steps) const {
  std::vector<std::array<double, 3>> result(n_steps + 1, {0, 0, 0});
  for (std::size_t c = 0; c < components.size(); ++c) {
    if (components[c].acceleration.empty())
      continue;
    const auto values =
        resample(components[c].acceleration, components[c].step, step, result.size(), delays[c]);
    for (std::size_t i = 0; i < result.size(); ++i)
      for (std::size_t d = 0; d < 3; ++d)
        result[i][d] += effects[c][d] * values[i];
  }
  return result;
}

void InputMotion::multiply(const double factor) {
  for (Channel &channel : components)
    for (double &value : channel.acceleration)
      value *= factor;
}

void InputMotion::replace(const std::vector<std::array<double, 3>> &samples, const double step) {
  components.assign(3, {});
  delays.assign(3, 0);
  effects = {};
  for (std::size_t c = 0; c < components.size(); ++c) {
    effects[c][c] = 1;
    components[c].step = step;
    for (const std::array<double, 3> &sample : samples)
      components[c].acceleration.push_back(sample[c]);
  }
}

double InputMotion::share_above(const double frequency) const {
  double above = 0;
  double total = 0;
  for (std::size_t c = 0; c < up; ++c)
    if (!components[c].acceleration.empty()) {
      above += energy_above(components[c].acceleration, components[c].step, frequency);
      total += energy_above(components[c].acceleration, components[c].step, 0);
    }
  return total > 0 ? above / total : 0;
}

} // namespace jiban
