#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// Warns of settings that others leave without effect.
void warn_of_idle_settings(const SiteSettings &settings, const Site &site, Warnings &warnings);

} // namespace jiban
