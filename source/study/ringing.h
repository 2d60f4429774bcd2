#pragma once

#include <jiban/study/site.h>

/// Each reversal of the strain in yielding soil sends out a jump in acceleration, after which the mesh rings at its
/// highest modes. Unless something damps those, they raise the peak acceleration.
namespace jiban {

/// The spectral radius with which the time steps damp what the soil's own damping does not.
double default_spectral_radius(const Site &site);

/// A warning if soil has yielded, and a given time step or spectral radius has let it ring; otherwise nothing.
Warnings ringing_warnings(const SiteSettings &settings, const Site &site, const std::vector<double> &peak_strains);

} // namespace jiban
