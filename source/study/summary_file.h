#pragma once

#include <jiban/study/summary.h>

namespace jiban {

/// "elastic", or the kind of its backbone.
const char *soil_kind(const Layer &layer);

/// The text of `summary.json`. `warnings` are those beyond the site's.
std::string summary_json(const std::string &program, const Site &site, const Summary &summary, double memory,
                         const Warnings &warnings);

} // namespace jiban
