#pragma once

#include "study/softening.h"

#include <jiban/study/site.h>

namespace jiban {

/// What is known of a study's records before its ground is.
struct RecordSurvey {
  std::vector<SuiteRecord> suite; ///< A variation of a single record counts as a suite of one.
  std::shared_ptr<const TargetSpectrum> target;
  ShakingPeaks peaks; ///< The largest of any record.
  Warnings warnings;
};

/// Reads the suite, the target and all records, and notes their faults.
RecordSurvey survey_records(const SiteSettings &settings, double time_step, Faults &faults);

/// How a fault or a warning about one record of a suite begins.
std::string about(const SuiteRecord &record);

/// A record as it drives a site: scaled to the target, and deconvolved if it is from the surface. The site's
/// excitation gets its scale and its warnings. Throws InputError.
InputMotion read_input_motion(const SiteSettings &settings, const MotionSettings &record, Site &site);

} // namespace jiban
