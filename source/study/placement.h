#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// The receivers that Output/Receivers names, in the site's projection. Throws InputError for one outside the
/// ground.
std::vector<Receiver> read_site_receivers(const std::string &setting, const Site &site);

/// The same for Source/Table. Adds to the warnings of the site's excitation.
std::vector<PointSource> read_site_sources(const SiteSettings &settings, Site &site);

} // namespace jiban
