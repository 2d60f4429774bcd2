#pragma once

#include <jiban/study/summary.h>

namespace jiban {

/// Writes the statistics of a suite's finished records, its `summary.json` and its report, and prints the
/// closing table. Then it throws a RunError if any record has a failure. All ranks call it.
void report_suite(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                  const std::vector<SuiteRecord> &records, const std::vector<std::string> &failures,
                  ResultsFolder &folder);

} // namespace jiban
