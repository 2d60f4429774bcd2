#pragma once

#include <array>

namespace jiban {

/// A symmetric tensor: xx, yy, zz, xy, yz, xz, with x east, y north and z up.
using MomentTensor = std::array<double, 6>;

double scalar_moment(const MomentTensor &m);

/// Slip on a fault. Strike, dip and rake are in degrees, after Aki and Richards.
MomentTensor double_couple(const std::array<double, 3> &angles, double moment);

/// A fault that opens by a volume in a solid with Lamé's constants.
MomentTensor opening_crack(double strike, double dip, double volume, double lambda, double mu);

/// From rr, tt, pp, rt, rp, tp, where r is up, t south and p east.
MomentTensor from_spherical(const std::array<double, 6> &m);

/// From nn, ee, dd, ne, nd, ed, where n is north, e east and d down.
MomentTensor from_north_east_down(const std::array<double, 6> &m);

/// The source turned clockwise about the vertical by an angle in degrees.
MomentTensor turned(const MomentTensor &m, double angle);

} // namespace jiban
