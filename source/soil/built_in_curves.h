#pragma once

#include <jiban/soil/iwan.h>

namespace jiban {

/// By BuiltInCurve::Family.
inline constexpr std::array<const char *, 4> built_in_names = {"Darendeli", "Menq", "Vucetic-Dobry",
                                                               "Seed-Idriss sand"};

inline constexpr double usual_k0 = 0.5;

/// Whatever the letter case, the punctuation, and a year after the name.
std::optional<BuiltInCurve::Family> built_in_family(const std::string &name);

struct SoilCurves {
  ModulusCurve modulus;
  DampingCurve damping;
  double least_damping;
};

/// Those of a layer that names a built-in curve, at its effective stress and before any strength.
SoilCurves built_in_curves(const Layer &layer);

/// The curves through the rows of a table.
ModulusCurve modulus_curve(const std::vector<CurvePoint> &points);
DampingCurve damping_curve(const std::vector<CurvePoint> &points);

} // namespace jiban
