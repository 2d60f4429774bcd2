#pragma once

#include <jiban/soil/iwan.h>

namespace jiban {

/// Sets of elements, each of which follows the backbone by itself. Moduli are in units of G0. A backbone with
/// few corners takes fewer elements than allowed.
std::vector<std::vector<IwanSoil::Element>> fit_iwan_elements(const ModulusCurve &curve,
                                                              const IwanResolution &resolution,
                                                              std::optional<double> strength = {});

/// One entry for each of the ReductionRanges. Stresses are in units of G0.
std::vector<IwanSoil::Reduction> fit_reductions(const ModulusCurve &curve, const DampingCurve &loop_damping);

} // namespace jiban
