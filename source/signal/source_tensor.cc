#include "signal/source_tensor.h"

#include <cmath>

namespace jiban {
namespace {

using FaultVector = std::array<double, 3>;

constexpr double radians_per_degree = M_PI / 180;

/// The normal that points into the hanging wall.
FaultVector fault_normal(const double strike, const double dip) {
  return {std::cos(strike) * std::sin(dip), -std::sin(strike) * std::sin(dip), std::cos(dip)};
}

/// factor (a b + b a).
MomentTensor symmetric_product(const FaultVector &a, const FaultVector &b, const double factor) {
  const auto m = [&](int i, int j) { return factor * (a[i] * b[j] + a[j] * b[i]); };
  return {m(0, 0), m(1, 1), m(2, 2), m(0, 1), m(1, 2), m(0, 2)};
}

} // namespace

double scalar_moment(const MomentTensor &m) {
  return std::hypot(std::hypot(m[0], m[1], m[2]) / std::sqrt(2.), std::hypot(m[3], m[4], m[5]));
}

MomentTensor double_couple(const std::array<double, 3> &angles, const double moment) {
  const double strike = angles[0] * radians_per_degree, dip = angles[1] * radians_per_degree,
               rake = angles[2] * radians_per_degree;
  const double sin = std::sin(strike), cos = std::cos(strike);
  const FaultVector along{sin, cos, 0}, up_dip{-cos * std::cos(dip), sin * std::cos(dip), std::sin(dip)};
  const auto slip = [&](int i) { return std::cos(rake) * along[i] + std::sin(rake) * up_dip[i]; };
  return symmetric_product({slip(0), slip(1), slip(2)}, fault_normal(strike, dip), moment);
}

MomentTensor opening_crack(const double strike, const double dip, const double volume, const double lambda,
                           const double mu) {
  const FaultVector normal = fault_normal(strike * radians_per_degree, dip * radians_per_degree);
  MomentTensor m = symmetric_product(normal, normal, mu * volume);
  for (std::size_t i = 0; i < 3; ++i)
    m[i] += lambda * volume;
  return m;
}

MomentTensor from_spherical(const std::array<double, 6> &m) {
  const auto [rr, tt, pp, rt, rp, tp] = m;
  return {pp, tt, rr, -tp, -rt, rp};
}

MomentTensor from_north_east_down(const std::array<double, 6> &m) {
  const auto [nn, ee, dd, ne, nd, ed] = m;
  return {ee, nn, dd, ne, -nd, -ed};
}

MomentTensor turned(const MomentTensor &m, const double angle) {
  const double c = std::cos(angle * radians_per_degree), s = std::sin(angle * radians_per_degree);
  const auto [xx, yy, zz, xy, yz, xz] = m;
  return {c * c * xx + 2 * c * s * xy + s * s * yy,
          s * s * xx - 2 * c * s * xy + c * c * yy,
          zz,
          c * s * (yy - xx) + (c * c - s * s) * xy,
          c * yz - s * xz,
          c * xz + s * yz};
}

} // namespace jiban
