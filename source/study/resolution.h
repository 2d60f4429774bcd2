#pragma once

#include <jiban/study/site.h>

namespace jiban {

constexpr double steps_per_period = 20;

/// The default resolution of an element: the nodes per shear wavelength, rounded, at which the wave of
/// discretization_comparison has an error of 1 %. Discontinuous hexahedra need as many as continuous ones.
double nodes_per_wavelength(const Discretization &discretization);

/// The highest frequency that a layer's cells resolve, after a peak shear strain. Infinite without
/// cells.
double resolved_frequency(const Ground &ground, unsigned int layer, double strain = 0);

/// Warns where the cells or the step are too coarse for the highest frequency or for the motion.
void warn_of_resolution(const SiteSettings &settings, const Site &site, const InputMotion &motion, Warnings &warnings);

/// Doubts about layers that the given peak strains have softened.
Warnings softening_warnings(const SiteSettings &settings, const Site &site,
                            const std::vector<double> &peak_strains);

} // namespace jiban
