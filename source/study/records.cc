#include "study/records.h"

#include "base/text_names.h"
#include "column/deconvolution.h"
#include "signal/suite_table.h"
#include "signal/target_spectrum.h"
#include "study/site_column.h"
#include "tables/file_stems.h"

#include <iomanip>

namespace jiban {

namespace {

/// Beyond this factor, a scaled record no longer looks like an earthquake of that strength.
constexpr double largest_usual_scale = 5;

constexpr double tolerable_misfit = 0.05, most_deconvolved_steps = 1e6;

const RecordName *first_file(const MotionSettings &motion) {
  const auto found = std::find_if(motion.records.begin(), motion.records.end(),
                                  [](const RecordName &name) { return !name.file.empty(); });
  return found == motion.records.end() ? nullptr : &*found;
}

std::pair<InputMotion, double> read_scaled(const MotionSettings &record, const TargetSpectrum *target,
                                           const double north, Warnings &warnings) {
  InputMotion motion(record, warnings, north);
  if (target == nullptr || record.scale == 0)
    return {std::move(motion), record.scale};
  const double fit = target->scale_for(motion) * std::abs(record.scale);
  motion.multiply(fit);
  if (fit > largest_usual_scale || fit < 1 / largest_usual_scale)
    warnings.push_back(concat(
        "The record is scaled by ", std::setprecision(3), fit,
        " to fit the target spectrum. Check the units of both, or choose a record that is nearer to it."));
  return {std::move(motion), fit * record.scale};
}

void deconvolve_to_base(const SiteSettings &settings, Site &site, InputMotion &motion) {
  const MapFrame &frame = site.frame;
  MapPoint place{};
  for (unsigned int axis = 0; axis < 2; ++axis)
    if (frame.size[axis] > 0)
      place[axis] = settings.station ? (*settings.station)[axis] - frame.origin[axis] : frame.size[axis] / 2;
  const bool is_inside =
      place[0] >= 0 && place[0] <= frame.size[0] && place[1] >= 0 && place[1] <= frame.size[1];
  const Column column = is_inside ? column_under(site, place[0], place[1]) : Column();
  if (column.cells.empty())
    throw InputError(
        "Input motion/Station: there is no ground of the model at that place. Give one inside it.");

  // The wave that returns from the surface reaches the base after the record has ended.
  const double n_steps = std::ceil((motion.duration() + 0.5 / site.lowest_frequency) / site.time_step);
  if (n_steps > most_deconvolved_steps)
    throw InputError(concat("Input motion/Kind: a deconvolution is limited to ", most_deconvolved_steps,
                            " steps. Shorten the record, or raise Discretization/Time step."));
  const auto [base, misfit] =
      deconvolve(column, motion.sample(site.time_step, static_cast<std::size_t>(n_steps)), site.time_step,
                 settings.strain_ratio, settings.soil_method == SoilMethod::nonlinear);
  motion.replace(base, site.time_step);
  if (!(misfit < tolerable_misfit))
    site.excitation.warnings.push_back(concat(
        "The deconvolved motion gives the record back at the surface only within ", std::lround(100 * misfit),
        " %. The soil may be too weak or too damped to carry it, or it holds much above the highest "
        "frequency."));
}

} // namespace

std::string about(const SuiteRecord &record) {
  return "Record " + excerpt(record.name) + ": ";
}

RecordSurvey survey_records(const SiteSettings &settings, const double time_step, Faults &faults) {
  RecordSurvey survey;
  if (!settings.target_spectrum.empty())
    faults.attempt([&] {
      survey.target = std::make_shared<TargetSpectrum>(settings.target_spectrum, settings.target_periods);
    });
  else if (settings.target_periods)
    faults.add("Input motion/Target periods is set, but Target spectrum is not. Name its table, or remove "
               "the periods.");

  const auto take = [&](const MotionSettings &record) {
    Warnings later;
    const ShakingPeaks own =
        horizontal_peaks(read_scaled(record, survey.target.get(), 0, later).first, time_step);
    survey.peaks = {std::max(survey.peaks.acceleration, own.acceleration),
                    std::max(survey.peaks.velocity, own.velocity)};
  };
  const RecordName *const single = first_file(settings.motion);
  if (settings.suite.empty()) {
    if (faults.attempt([&] { take(settings.motion); }) && single != nullptr &&
        settings.variation.profiles > 0) {
      const std::string name = single->file.stem();
      survey.suite = {{name, FileStems().add(name, single->file), settings.motion.records}};
    }
    return survey;
  }

  if (single != nullptr)
    faults.add("Input motion/Suite takes the place of East, North and Up. Remove those, or the suite.");
  if (!settings.motion.kind)
    faults.add("Input motion/Kind is required with a suite. Set it to outcrop, incident, within or surface.");
  faults.attempt([&] { survey.suite = read_suite(settings.suite, faults, survey.warnings); });
  for (const SuiteRecord &record : survey.suite) {
    MotionSettings own = settings.motion.for_record(record);
    own.kind = own.kind.value_or(MotionKind::outcrop);
    faults.attempt([&] { take(own); }, about(record));
  }
  return survey;
}

InputMotion read_input_motion(const SiteSettings &settings, const MotionSettings &record, Site &site) {
  auto [motion, scale] = read_scaled(record, site.target.get(), site.north, site.excitation.warnings);
  site.excitation.scale = scale;
  if (motion.kind() == MotionKind::surface && motion.duration() > 0)
    deconvolve_to_base(settings, site, motion);
  return std::move(motion);
}

} // namespace jiban
