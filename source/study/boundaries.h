#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// How much half-space must lie under the lowest underside, in m, for the waves that uneven ground scatters
/// to meet the dashpots nearly at right angles. The profile has the relief's layers but the last, which is
/// its half-space.
/// `columns` are its interfaces at some places.
double needed_base_margin(const Relief &relief, const std::vector<std::vector<double>> &columns,
                          const Profile &profile);

/// Warns where the chosen sides or base do not suit the ground or the excitation.
void warn_of_boundaries(const SiteSettings &settings, const Site &site, Warnings &warnings);

/// What `automatic` means for a site that was read without any.
Absorbing needed_absorbing_layers(const SiteSettings &settings, const Site &site);

} // namespace jiban
