#include "city/models/storey_stiffness.h"

#include <jiban/city/shear_building.h>

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

// Rayleigh damping holds at the first frequency and at this multiple of it, which is near the third.
constexpr double second_frequency = 4;

} // namespace

ShearBuilding::ShearBuilding(const BuildingDesign &design, const std::array<double, 3> &gyration,
                             const BaseVector &initial_acceleration)
    : storey_peaks(4 * design.storeys + 2), design_(design), gyration_(gyration),
      storey_height_(design.height / design.storeys) {
  if (!(design.storeys > 0 && design.height > 0 && design.period > 0 && design.strength > 0 &&
        design.hardening >= 0 && design.hardening <= 1 && design.overstrength >= 1))
    throw InputError("A building needs positive storeys, height, period and strength, a hardening from 0 to "
                     "1, and an overstrength of at least 1.");

  const double omega = circular_frequency(design.period);
  beta_ = 2 * design.damping / ((1 + second_frequency) * omega);
  alpha_ = beta_ * second_frequency * omega * omega;
  stiffness_ = storey_stiffnesses(design.storeys, design.period);

  // Strength tapers as stiffness does, so all storeys yield at the same deformation.
  const double reach = design.strength * weight_per_mass * design.storeys / stiffness_[0];
  const double plateau = design.hardening > 0 ? 1 + (design.overstrength - 1) / design.hardening
                                              : std::numeric_limits<double>::infinity();
  elements_ = {{{1 - design.hardening, reach}, {design.hardening, reach * plateau}}};

  state_.resize(at_floor(2, 0));
  std::copy(initial_acceleration.begin(), initial_acceleration.end(), &state_[at_base_acceleration]);
  for (unsigned int d = 0; d < 2; ++d) {
    directions_[d].rows.resize(design.storeys);
    directions_[d].branches.resize(design.storeys);
    // Undeformed storeys pass no force, so the floors do not yet follow the base.
    for (unsigned int i = 0; i < design.storeys; ++i)
      std::fill_n(&state_[at_floor(d, i) + 2], 2,
                  -initial_acceleration[d] - (i + 1) * storey_height_ * initial_acceleration[3 + d]);
  }
}

BaseVector ShearBuilding::try_step(const Scheme &scheme, const BaseMotion &base_at_end) {
  if (scheme.step_size() != scheme_.step_size() || scheme.weights().mass != scheme_.weights().mass) {
    scheme_ = scheme;
    for (Direction &direction : directions_)
      direction.factorised = direction.loaded = false;
  }
  for (unsigned int c = 0; c < 5; ++c) {
    base_displacement_[c] = base_at_end[c].displacement;
    base_acceleration_[c] = base_at_end[c].acceleration;
  }

  const BaseVector &a = base_acceleration_;
  for (unsigned int d = 0; d < 2; ++d) {
    const std::array<double, 2> inertia = equilibrate(d, scheme, a[d], a[3 + d]);
    force_[d] = -design_.floor_mass * inertia[0];
    force_[3 + d] =
        -design_.floor_mass * inertia[1] - mass() * (gyration_[d] * a[3 + d] + gyration_[2] * a[4 - d]);
  }
  force_[2] = -mass() * a[2];
  return force_;
}

void ShearBuilding::commit() {
  for (unsigned int d = 0; d < 2; ++d) {
    double increment_below = 0, displacement_below = 0;
    // A peak that is not a number stays so.
    const auto note = [&](const unsigned int index, const double value) {
      double &peak = storey_peaks[d * (2 * design_.storeys + 1) + index];
      peak = std::max(peak, std::abs(value));
    };
    note(0, base_acceleration_[d]);
    for (unsigned int i = 0; i < design_.storeys; ++i) {
      const double increment = directions_[d].rows[i].increment;
      const Kinematics end = scheme_.advance(motion(d, i), increment);
      double *values = &state_[at_floor(d, i)];
      values[0] = end.displacement;
      values[1] = end.velocity;
      values[2] = end.acceleration;
      values[3] = end.lagged;
      for (unsigned int e = 0; e < 2; ++e)
        values[at_deformations + e] = std::clamp(values[at_deformations + e] + (increment - increment_below),
                                                 -elements_[e].reach, elements_[e].reach);

      const double drift = std::abs(end.displacement - displacement_below) / storey_height_;
      note(1 + i,
           base_acceleration_[d] + (i + 1) * storey_height_ * base_acceleration_[3 + d] + end.acceleration);
      note(1 + design_.storeys + i, drift);
      if (drift > state_[at_peak_drift]) {
        state_[at_peak_drift] = drift;
        state_[at_worst_storey] = i + 1;
      }
      increment_below = increment;
      displacement_below = end.displacement;
    }
    directions_[d].loaded = false;
  }

  std::copy(base_displacement_.begin(), base_displacement_.end(), &state_[at_base_displacement]);
  std::copy(base_acceleration_.begin(), base_acceleration_.end(), &state_[at_base_acceleration]);
  const auto raise = [this](const std::size_t peak, const double east, const double north) {
    state_[peak] = std::max(state_[peak], std::sqrt(east * east + north * north));
  };
  const std::array<double, 2> roof = roof_acceleration();
  raise(at_peak_roof_acceleration, roof[0], roof[1]);
  raise(at_peak_base_shear, force_[0], force_[1]);
}

std::array<BaseVector, 5> ShearBuilding::condensed_stiffness(const Weights &weights) const {
  Direction elastic{std::vector<Row>(design_.storeys), std::vector<Branch>(design_.storeys)};
  factorise(weights, elastic);

  // The floors' inertia when the base accelerates by 1: in translation, and then in tilt.
  std::array<std::array<double, 2>, 2> inertia{};
  for (unsigned int tilt = 0; tilt < 2; ++tilt) {
    solve(elastic.rows, 1 - tilt, tilt);
    for (unsigned int i = 0; i < design_.storeys; ++i) {
      const double height = (i + 1) * storey_height_;
      const double acceleration = (tilt ? height : 1) + weights.mass * elastic.rows[i].increment;
      inertia[tilt][0] += design_.floor_mass * acceleration;
      inertia[tilt][1] += design_.floor_mass * acceleration * height;
    }
  }

  std::array<BaseVector, 5> matrix{};
  for (unsigned int d = 0; d < 2; ++d) {
    matrix[d][d] = weights.mass * inertia[0][0];
    matrix[d][3 + d] = matrix[3 + d][d] = weights.mass * inertia[0][1];
    matrix[3 + d][3 + d] = weights.mass * (inertia[1][1] + mass() * gyration_[d]);
    matrix[3 + d][4 - d] = weights.mass * mass() * gyration_[2];
  }
  matrix[2][2] = weights.mass * mass();
  return matrix;
}

double ShearBuilding::residual_drift() const {
  const auto &[weak, strong] = elements_;
  double largest = 0;
  for (unsigned int d = 0; d < 2; ++d)
    for (unsigned int i = 0; i < design_.storeys; ++i) {
      double recovery = weak.share * deformation(d, i, 0) + strong.share * deformation(d, i, 1);
      // After much hardening the weak element yields backwards before the shear is gone.
      const double left = deformation(d, i, 0) - recovery;
      if (std::abs(left) > weak.reach && strong.share > 0)
        recovery = deformation(d, i, 1) + std::copysign(weak.reach, left) * weak.share / strong.share;
      const double now = motion(d, i).displacement - (i > 0 ? motion(d, i - 1).displacement : 0);
      largest = std::max(largest, std::abs(now - recovery));
    }
  return largest / storey_height_;
}

std::array<double, 2> ShearBuilding::floor_displacement(const unsigned int floor) const {
  const double *base = &state_[at_base_displacement];
  std::array<double, 2> total{};
  for (unsigned int d = 0; d < 2; ++d)
    total[d] =
        base[d] + floor * storey_height_ * base[3 + d] + (floor > 0 ? motion(d, floor - 1).displacement : 0);
  return total;
}

std::array<double, 2> ShearBuilding::roof_acceleration() const {
  const double *base = &state_[at_base_acceleration];
  std::array<double, 2> total{};
  for (unsigned int d = 0; d < 2; ++d)
    total[d] = base[d] + design_.height * base[3 + d] + motion(d, design_.storeys - 1).acceleration;
  return total;
}

void ShearBuilding::restore(const std::vector<double> &state) {
  if (state.size() != state_.size())
    throw InputError("The saved state is of a building with another number of storeys. Use the footprints "
                     "and types that it was saved with.");
  state_ = state;
  for (Direction &direction : directions_)
    direction.loaded = false;
}

} // namespace jiban
