#include "soil/built_in_curves.h"

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

/// A table as cubics of log(G/G0) over log(strain). Slopes stay between -1 and 0, so that the modulus never
/// rises and the stress never falls.
class TabulatedCurve {
public:
  explicit TabulatedCurve(const std::vector<CurvePoint> &points) {
    double stress = 0;
    for (const CurvePoint &point : points) {
      stress = std::max(stress, point.strain * point.modulus_ratio);
      x.push_back(std::log(point.strain));
      y.push_back(std::min(std::log(stress / point.strain), y.empty() ? 0 : y.back()));
    }
    const std::size_t last = x.size() - 1;
    slopes.assign(x.size(), std::expm1(y[0]));
    if (last == 0)
      return;

    low_exponent = std::clamp(exponent(0), 0.3, 1.);
    slopes[0] *= low_exponent;
    slopes[last] = limit(exponent(last - 1) * std::expm1(y[last]), last - 1);
    for (std::size_t i = 1; i < last; ++i) {
      // Fritsch and Butland's harmonic mean of the chords, which does not overshoot.
      const double left = chord(i - 1), right = chord(i);
      const double share = (1 + (x[i + 1] - x[i]) / (x[i + 1] - x[i - 1])) / 3;
      const double mean = left * right > 0 ? 1 / (share / left + (1 - share) / right) : 0;
      slopes[i] = limit(limit(mean, i - 1), i);
    }
  }

  double operator()(const double strain) const {
    const double at = std::log(std::abs(strain));
    if (at <= x.front())
      return 1 / (1 + std::expm1(-y.front()) * std::exp(low_exponent * (at - x.front())));
    // The hyperbola with the table's last stress and tangent: it tends to a finite strength.
    if (!(at < x.back()))
      return std::exp(y.back()) / (1 - slopes.back() * std::expm1(at - x.back()));

    const std::size_t i = std::upper_bound(x.begin(), x.end(), at) - x.begin() - 1;
    const double t = (at - x[i]) / (x[i + 1] - x[i]);
    const double left = limit(slopes[i], i) - chord(i), right = limit(slopes[i + 1], i) - chord(i);
    return std::exp(y[i] + (at - x[i]) * (chord(i) + (1 - t) * ((1 - t) * left - t * right)));
  }

private:
  double chord(const std::size_t i) const {
    return std::clamp((y[i + 1] - y[i]) / (x[i + 1] - x[i]), -1., 0.);
  }

  /// The nearest end slope with which both modulus and stress are monotonic in an interval.
  double limit(const double slope, const std::size_t i) const {
    return std::min(std::max({slope, 3 * chord(i), -1.}), std::min(0., 2 + 3 * chord(i)));
  }

  /// The exponent a of the curve 1 / (1 + (strain / reference)^a) through both ends of an interval.
  double exponent(const std::size_t i) const {
    return y[i] < -1e-9 ? std::log(std::expm1(-y[i + 1]) / std::expm1(-y[i])) / (x[i + 1] - x[i]) : 1;
  }

  std::vector<double> x, y, slopes;
  double low_exponent = 1;
};

/// From a strain of 0.1 %, or from half the strength if that comes first, the backbone goes on with the same
/// tangent as a hyperbola that tends to the strength (after Yee, Stewart and Tokimatsu 2013). Stresses are in
/// units of G0.
ModulusCurve limited(const ModulusCurve &curve, const double strength) {
  const auto stress = [&](const double strain) { return strain * curve(strain); };
  double start = 1e-3;
  for (double low = 0; stress(start) > strength / 2 && start - low > 1e-9 * start;)
    (stress((low + start) / 2) > strength / 2 ? start : low) = (low + start) / 2;
  const double reached = stress(start), tangent = (reached - stress(0.9999 * start)) / (1e-4 * start);
  return [=](const double strain) {
    const double rise = tangent * (std::abs(strain) - start);
    return std::abs(strain) <= start
               ? curve(strain)
               : (reached + rise / (1 + rise / (strength - reached))) / std::abs(strain);
  };
}

} // namespace

ModulusCurve modulus_curve(const RambergOsgood &backbone) {
  const double exponent = 2 * M_PI * backbone.hmax / (2 - M_PI * backbone.hmax);
  return [exponent, reference = backbone.reference_strain](const double strain) {
    // With s = 2 stress / (G0 reference) the backbone is s (1 + s^exponent) = x. That is convex, so
    // Newton's method descends to the root from either term's own root.
    const double x = 2 * std::abs(strain) / reference;
    double s = std::min(x, std::pow(x, 1 / (1 + exponent)));
    for (double change = s; change > 1e-14 * s; s -= change) {
      const double power = std::pow(s, exponent);
      change = (s * (1 + power) - x) / (1 + (1 + exponent) * power);
    }
    return 1 / (1 + std::pow(s, exponent));
  };
}

ModulusCurve modulus_curve(const std::vector<CurvePoint> &points) {
  return TabulatedCurve(points);
}

ModulusCurve modulus_curve(const Layer &layer) {
  if (!layer.yields())
    return [](double) { return 1.; };
  const double strength = layer.shear_strength().value_or(0) / layer.shear_modulus();
  const ModulusCurve curve = layer.backbone         ? modulus_curve(*layer.backbone)
                             : layer.built_in       ? built_in_curves(layer).modulus
                             : !layer.curve.empty() ? modulus_curve(layer.curve)
                                                    : nullptr;
  if (!curve)
    return [strength](const double strain) { return 1 / (1 + std::abs(strain) / strength); };
  return layer.strength ? limited(curve, strength) : curve;
}

DampingCurve damping_curve(const Layer &layer) {
  return layer.built_in ? built_in_curves(layer).damping : damping_curve(layer.curve);
}

DampingCurve loop_damping(const Layer &layer) {
  const DampingCurve total = damping_curve(layer);
  if (!total)
    return {};
  // From a strain of 1 %, a slope's soil asks for ever more, so that by 3 % it has Masing's loops. Reduced
  // ones would pull it back uphill.
  const double rise = layer.slides ? 25 : 0;
  return [total, rise, least = layer.damping](const double strain) {
    return total(strain) - least + rise * std::max(strain - 0.01, 0.);
  };
}

DampingCurve damping_curve(const std::vector<CurvePoint> &points) {
  std::vector<double> x, y;
  for (const CurvePoint &point : points)
    if (point.damping) {
      x.push_back(std::log(point.strain));
      y.push_back(*point.damping);
    }
  if (x.empty())
    return {};
  return [x, y](const double strain) {
    const double at = std::log(std::abs(strain));
    const std::size_t i = std::upper_bound(x.begin(), x.end(), at) - x.begin();
    if (i == 0 || i == x.size())
      return i == 0 ? y.front() : y.back();
    return y[i - 1] + (y[i] - y[i - 1]) * (at - x[i - 1]) / (x[i] - x[i - 1]);
  };
}

double masing_damping(const ModulusCurve &curve, const double strain) {
  // The loop is eight times the area between backbone and secant. The midpoint rule runs over the fourth
  // root of the strain, which crowds its points where a soft soil bends.
  constexpr int n_points = 400;
  const double secant = curve(strain);
  double sum = 0;
  for (int i = 0; i < n_points; ++i) {
    const double root = (i + 0.5) / n_points, part = std::pow(root, 4);
    sum += (curve(part * strain) / secant - 1) * part * 4 * part / root;
  }
  return 4 / M_PI * sum / n_points;
}

} // namespace jiban
