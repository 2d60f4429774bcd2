#include "city/models/storey_stiffness.h"

#include <jiban/city/shear_building.h>
#include <jiban/signal/measures.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace jiban {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr std::array<double, 3> gyration{30, 12, 5};
constexpr double floor_mass = 2e5, storey_height = 3.5;

ShearBuilding build(unsigned int storeys, double period, double damping, double strength = never,
                    double hardening = 0, double overstrength = never, const BaseVector &start = {}) {
  return {{"",
           storeys,
           storey_height * storeys,
           floor_mass,
           period,
           damping,
           strength,
           hardening,
           {},
           overstrength},
          gyration,
          start};
}

BaseMotion accelerate(const Scheme &scheme, BaseMotion base, const BaseVector &acceleration) {
  for (unsigned int c = 0; c < 5; ++c)
    base[c] = scheme.advance_to(base[c], acceleration[c]);
  return base;
}

BaseVector noise(std::mt19937 &random, double size) {
  std::normal_distribution<double> normal(0, size);
  return {normal(random), normal(random), normal(random), normal(random) / 50, normal(random) / 50};
}

double quake(double t) {
  return std::exp(-t / 3) * t * (3 * std::sin(7 * t) + 2 * std::sin(17.3 * t) + std::sin(2.9 * t));
}

/// The period and the damping ratio of the second half of a free vibration.
std::array<double, 2> free_vibration(const std::vector<double> &series, double step) {
  std::vector<double> times, slopes;
  for (std::size_t i = series.size() / 2; i < series.size(); ++i)
    if (series[i - 1] < 0 && series[i] >= 0) {
      slopes.push_back(series[i] - series[i - 1]);
      times.push_back(step * (i - series[i] / slopes.back()));
    }
  const double cycles = times.size() - 1.;
  return {(times.back() - times.front()) / cycles,
          std::log(slopes.front() / slopes.back()) / (cycles * circular_frequency(1))};
}

TEST(ShearBuilding, VibratesWithTheDesignsPeriodAndDamping) {
  for (const unsigned int storeys : {1, 2, 3, 7, 20, 60}) {
    const double period = 0.1 + 0.1 * storeys;
    ShearBuilding building = build(storeys, period, 0.03);
    const Scheme scheme = generalized_alpha(period / 200, 1);
    std::array<std::vector<double>, 2> roof;
    BaseMotion base;
    for (int step = 1; step <= 6000; ++step) {
      base = accelerate(scheme, base, {step < 100 ? 1. : 0, step < 60 ? -1. : 0});
      building.try_step(scheme, base);
      building.commit();
      for (unsigned int d = 0; d < 2; ++d)
        roof[d].push_back(building.floor_displacement(storeys)[d] - base[d].displacement);
    }
    for (const std::vector<double> &series : roof) {
      const std::array<double, 2> found = free_vibration(series, scheme.step_size());
      EXPECT_NEAR(found[0] / period, 1, 1e-3) << storeys;
      EXPECT_NEAR(found[1], 0.03, 1e-4) << storeys;
    }
  }
}

TEST(ShearBuilding, OneStoreyGivesTheResponseSpectrum) {
  const Scheme scheme = generalized_alpha(0.002, 0.8);
  std::vector<double> record;
  for (int step = 0; step <= 8000; ++step)
    record.push_back(quake(step * scheme.step_size() + 1));
  for (const double period : {0.15, 0.36, 0.9, 3.}) {
    ShearBuilding building = build(1, period, 0.05, never, 0, never, {0, record[0]});
    BaseMotion base;
    for (std::size_t step = 1; step < record.size(); ++step) {
      base[1].acceleration = record[step];
      building.try_step(scheme, base);
      building.commit();
    }
    EXPECT_NEAR(building.peak_drift() * storey_height * std::pow(circular_frequency(period), 2) /
                    response_spectrum(record, scheme.step_size(), {period})[0],
                1, 2e-3);
    EXPECT_LT(building.residual_drift(), 1e-13);
  }
}

// The floors' total motion is rebuilt from their displacements alone, and the storeys' forces by clamping.
// Steps run from far below the period to far above, where plain Newton iterations cycle.
TEST(ShearBuilding, EveryFloorAndTheBaseAreInBalanceAtAnyStep) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const unsigned int n = 1 + random() % 40;
    const double period = 0.05 * (1 + random() % 20), hardening = 0.1 * (random() % 3);
    const double damping = trial % 2 == 0 ? 0 : 0.05;
    ShearBuilding building = build(n, period, damping, 0.1, hardening);
    const std::vector<double> k = storey_stiffnesses(n, period);
    const double reach = 0.1 * weight_per_mass * n / k[0];
    std::vector<Kinematics> floors(n + 1);
    std::vector<double> drift(n + 1), elastic(n + 1);
    BaseMotion base;
    for (int step = 0; step < 40; ++step) {
      const Scheme scheme = generalized_alpha(0.002 * (1 << random() % 7), 0.5);
      base = accelerate(scheme, base, noise(random, 2));
      const BaseVector force = building.try_step(scheme, base);
      building.commit();

      double shear = 0,
             moment = gyration[0] * n * base[3].acceleration + gyration[2] * n * base[4].acceleration;
      const double tolerance = 1e-6 * n;
      for (unsigned int i = n; i > 0; --i) {
        const double u = building.floor_displacement(i)[0];
        floors[i] = scheme.advance(floors[i], u - floors[i].displacement);
        shear += floors[i].acceleration;
        moment += floors[i].acceleration * i * storey_height;
        const double now = u - building.floor_displacement(i - 1)[0] - storey_height * base[3].displacement;
        elastic[i] = std::clamp(elastic[i] + now - drift[i], -reach, reach);
        drift[i] = now;
        if (damping == 0) {
          ASSERT_NEAR(k[i - 1] * ((1 - hardening) * elastic[i] + hardening * now), -shear, tolerance);
        }
      }
      ASSERT_NEAR(force[0] / floor_mass, -shear, tolerance);
      ASSERT_NEAR(force[3] / floor_mass, -moment, tolerance * n * storey_height);
      ASSERT_DOUBLE_EQ(force[2], -building.mass() * base[2].acceleration);
      ASSERT_NEAR(building.roof_acceleration()[0], floors[n].acceleration, tolerance);
    }
  }
}

TEST(ShearBuilding, SteadyRigidMotionMeetsNoForce) {
  ShearBuilding building = build(5, 0.5, 0.2);
  const Scheme scheme = generalized_alpha(0.01, 1);
  BaseMotion base;
  base.fill({1, 2, 0, 0});
  EXPECT_EQ(building.try_step(scheme, base), BaseVector{});
  building.commit();
  EXPECT_EQ(building.peak_drift(), 0);
}

TEST(ShearBuilding, CondensedStiffnessIsTheDerivative) {
  for (const unsigned int storeys : {1, 4, 50}) {
    ShearBuilding building = build(storeys, 0.1 * storeys, 0.05);
    const Scheme scheme = generalized_alpha(0.02, 0.7);
    const std::array<BaseVector, 5> matrix = building.condensed_stiffness(scheme.weights());
    for (unsigned int c = 0; c < 5; ++c) {
      BaseMotion base;
      base[c] = scheme.advance({}, 1e-3);
      const BaseVector force = building.try_step(scheme, base);
      for (unsigned int r = 0; r < 5; ++r) {
        const double scale = std::sqrt(matrix[r][r] * matrix[c][c]);
        EXPECT_NEAR(matrix[r][c], -force[r] / 1e-3, 1e-10 * scale);
        EXPECT_LE(std::abs(matrix[r][c]), scale * (1 + 1e-12));
      }
    }
  }
}

TEST(ShearBuilding, SpringsLengthenThePeriodAsTheSwayRockingFormulaSays) {
  const double period = 0.4, k = floor_mass * std::pow(circular_frequency(period), 2);
  const double sway = 2 * k, rocking = 1.25 * k * storey_height * storey_height;
  ShearBuilding building(build(1, period, 0).design(), {}, {});
  const Scheme scheme = generalized_alpha(0.002, 0.8);
  const std::array<BaseVector, 5> m = building.condensed_stiffness(scheme.weights());
  const double a = m[0][0] + sway, b = m[0][3], c = m[3][3] + rocking;
  BaseMotion base;
  std::vector<double> roof;
  for (int step = 0; step < 4000; ++step) {
    const auto moved = [&](double shift, double tilt) {
      return BaseMotion{scheme.advance(base[0], shift), {}, {}, scheme.advance(base[3], tilt), {}};
    };
    const BaseVector force = building.try_step(scheme, moved(0, 0));
    const double f = force[0] - sway * base[0].displacement + (step < 100 ? 1e5 : 0);
    const double g = force[3] - rocking * base[3].displacement;
    base = moved((c * f - b * g) / (a * c - b * b), (a * g - b * f) / (a * c - b * b));
    building.try_step(scheme, base);
    building.commit();
    roof.push_back(building.floor_displacement(1)[0]);
  }
  EXPECT_NEAR(free_vibration(roof, scheme.step_size())[0] / period, std::sqrt(1 + 1 / 2. + 1 / 1.25), 1e-3);
}

// The reference steps explicitly, and follows the shear itself between the bounds of kinematic hardening.
TEST(ShearBuilding, YieldsAsAFineExplicitIntegrationDoes) {
  for (const unsigned int n : {1, 5}) {
    const double period = 0.6, hardening = 0.1, strength = 0.15, omega = circular_frequency(period);
    const double alpha = 0.03 * 1.6 * omega, beta = 0.03 * 0.4 / omega, dt = 2e-5;
    const std::vector<double> k = storey_stiffnesses(n, period);
    const double reach = strength * weight_per_mass * n / k[0];
    std::vector<double> u(n + 1), v(n + 1), spring(n + 2), shear(n + 2);
    double peak = 0, dissipated = 0, residual = 0;
    unsigned int worst = 0;
    for (int step = 0; step < 1'000'000; ++step) {
      for (unsigned int i = 1; i <= n; ++i)
        v[i] += dt * (shear[i + 1] - shear[i] - alpha * v[i] - quake(step * dt));
      for (unsigned int i = 1; i <= n; ++i) {
        u[i] += dt * v[i];
        const double drift = u[i] - u[i - 1], rate = v[i] - v[i - 1], band = (1 - hardening) * reach;
        spring[i] = std::clamp(spring[i] + dt * rate, hardening * drift - band, hardening * drift + band);
        shear[i] = k[i - 1] * (spring[i] + beta * rate);
        dissipated += dt * (shear[i] * rate + alpha * v[i] * v[i]);
        worst = std::abs(drift) > peak ? i : worst;
        peak = std::max(peak, std::abs(drift));
      }
    }
    for (unsigned int i = 1; i <= n; ++i)
      residual = std::max(residual, std::abs(u[i] - u[i - 1] - spring[i]));

    ShearBuilding building = build(n, period, 0.03, strength, hardening);
    BaseMotion base;
    double time = 0, work = 0, last_force = 0;
    for (int step = 0; time < 20; ++step) {
      const Scheme scheme = generalized_alpha(step % 7 < 3 ? 0.001 : 0.002, 1);
      time += scheme.step_size();
      const BaseMotion end = accelerate(scheme, base, {quake(time)});
      const double force = building.try_step(scheme, end)[0];
      building.commit();
      work -= (force + last_force) / 2 * (end[0].displacement - base[0].displacement) / floor_mass;
      last_force = force;
      base = end;
    }
    EXPECT_GT(peak / reach, 4);
    EXPECT_NEAR(building.peak_drift() * storey_height / peak, 1, 2e-3);
    EXPECT_EQ(building.worst_storey(), worst);
    EXPECT_NEAR(building.residual_drift() * storey_height, residual, 2e-3 * peak);
    EXPECT_NEAR((work - n * base[0].velocity * base[0].velocity / 2) / dissipated, 1, 2e-3);
  }
}

TEST(ShearBuilding, HardensUpToItsOverstrengthAndUnloadsToItsResidualDrift) {
  // Steps far longer than the period, with full dissipation, are static.
  const Scheme scheme = generalized_alpha(100, 0);
  ShearBuilding building = build(1, 0.5, 0, 0.2, 0.1, 3);
  const double yield_drift = 0.2 * weight_per_mass / std::pow(circular_frequency(0.5), 2) / storey_height;
  const auto push = [&](double load) {
    building.try_step(scheme, {{{0, 0, load * 0.2 * weight_per_mass, 0}}});
    building.commit();
  };
  push(2.5);
  EXPECT_NEAR(building.peak_drift() / yield_drift, 1 + 1.5 / 0.1, 1e-3);
  EXPECT_NEAR(building.residual_drift() / yield_drift, 16 - 2 - 0.5 / 0.1, 1e-3);
  push(4);
  EXPECT_NEAR(building.peak_base_shear() / (building.mass() * weight_per_mass), 3 * 0.2, 1e-6);
}

TEST(ShearBuilding, TriesLeaveNoTraceAndTheStateIsComplete) {
  std::mt19937 random(2);
  ShearBuilding plain = build(9, 0.8, 0.05, 0.05, 0.1, 1.5), tried = plain;
  const Scheme scheme = generalized_alpha(0.02, 0.8);
  BaseMotion base;
  for (int step = 0; step < 300; ++step) {
    for (const Scheme &other : {generalized_alpha(0.01, 0.8), generalized_alpha(0.02, 0.3), scheme})
      tried.try_step(other, accelerate(other, base, noise(random, 300)));
    EXPECT_TRUE(std::isnan(tried.try_step(scheme, accelerate(scheme, base, {std::nan("")}))[0]));
    ShearBuilding resumed(plain.design(), gyration, {});
    resumed.restore(plain.state());
    base = accelerate(scheme, base, noise(random, 5));
    for (ShearBuilding *building : {&plain, &tried, &resumed}) {
      building->try_step(scheme, base);
      building->commit();
    }
    ASSERT_EQ(tried.state(), plain.state());
    ASSERT_EQ(resumed.state(), plain.state());
  }
  EXPECT_GT(plain.residual_drift(), 1e-4);
  EXPECT_THROW(plain.restore({}), InputError);
}

} // namespace
} // namespace jiban
