#include "signal/sample_files.h"

#include <jiban/signal/input_motion.h>
#include <jiban/signal/measures.h>

#include <cmath>

namespace jiban {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;
using Function = std::function<double(double)>;
using Values = std::vector<double>;

/// A tone that fades in and out between 0 and 10 s, and so leaves the ground at rest.
Function burst(const double frequency, const double amplitude = 1, const double offset = 0) {
  return [=](const double t) {
    return offset + amplitude * std::exp(-(t - 5) * (t - 5)) * std::cos(2 * M_PI * frequency * t + 1);
  };
}

class Motion : public testing::Test {
protected:
  Motion() {
    settings.kind = MotionKind::outcrop;
    settings.unit = "m/s2";
  }

  void set(const int component, const Function &function, const double step = 0.01,
           const std::size_t n = 1001) {
    settings.records[component].file =
        folder.write(std::to_string(component) + ".txt", as_columns(sampled(function, step, n), step));
  }

  InputMotion motion() {
    warnings.clear();
    return {settings, warnings};
  }

  Values sample(const int component = 0, const double step = 0.01, const std::size_t n = 1001) {
    Values values;
    for (const auto &vector : motion().sample(step, n - 1))
      values.push_back(vector[component]);
    return values;
  }

  auto building() {
    return [this] { motion(); };
  }

  ScratchFolder folder;
  MotionSettings settings;
  Warnings warnings;
};

auto follows(const Function &function, const double tolerance, const double step = 0.01,
             const std::size_t n = 1001) {
  return Pointwise(DoubleNear(tolerance), sampled(function, step, n));
}

TEST_F(Motion, WithoutRecordsTheGroundRests) {
  settings = {};
  EXPECT_EQ(motion().duration(), 0);
  EXPECT_EQ(motion().share_above(1), 0);
  EXPECT_THAT(sample(0, 0.1, 3), ElementsAre(0, 0, 0));
}

TEST_F(Motion, AllUnitsGiveOneResult) {
  for (const auto &[unit, size] : {std::pair{"G", 9.80665}, {"m/s2", 1}, {"Gal", 0.01}, {"CM/S2", 0.01}}) {
    settings.unit = unit;
    set(0, burst(2, 1 / size));
    EXPECT_THAT(sample(), follows(burst(2), 1e-14)) << unit;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Motion, MessagesNameTheParameter) {
  set(1, burst(2));
  settings.unit = "";
  EXPECT_THAT(building(), is_refused("Input motion/North", "Input motion/Unit"));
  settings.unit = "m/s";
  EXPECT_THAT(building(), is_refused("Input motion/Unit", "'m/s'"));
  settings.unit = "g";
  for (const std::array<double, 2> band : {std::array{5., 1.}, {-1., 1.}, {60., 70.}}) {
    settings.band_pass = band;
    EXPECT_THAT(building(), is_refused("Input motion/Band pass"));
  }
  settings.band_pass.reset();
  settings.records[1].file = folder.write("gal.csv", "t,a (gal)\n0,1\n0.1,2\n");
  EXPECT_THAT(building(), is_refused("gal", "Input motion/Unit is g"));
  settings.kind.reset();
  EXPECT_THAT(building(), is_refused("Input motion/Kind"));
}

TEST_F(Motion, OnlyTheIncidentWaveIsDoubled) {
  set(2, burst(2));
  settings.scale = -0.5;
  for (const auto kind : {MotionKind::outcrop, MotionKind::incident, MotionKind::within}) {
    settings.kind = kind;
    EXPECT_EQ(motion().kind(), kind);
    EXPECT_THAT(sample(2), follows(burst(2, kind == MotionKind::incident ? -1 : -0.5), 1e-14));
  }
}

TEST_F(Motion, AzimuthTurnsClockwise) {
  set(0, burst(2));
  set(1, burst(3));
  settings.azimuth = 90;
  EXPECT_THAT(sample(0), follows(burst(3), 1e-14));
  EXPECT_THAT(sample(1), follows(burst(2, -1), 1e-14));
}

TEST_F(Motion, ComponentsDifferInStepAndLength) {
  const auto one = [](double) { return 1.; };
  set(0, one, 0.02, 6);
  set(1, burst(2));
  EXPECT_DOUBLE_EQ(motion().duration(), 10);
  EXPECT_THAT(sample(0), follows([](const double t) { return t < 0.105 ? 1 : 0; }, 1e-12));
}

TEST_F(Motion, FinerStepsFollowTheBandLimitedSignal) {
  for (const double frequency : {1., 20., 44.})
    for (const double step : {0.005, 0.0037, 0.01 / M_PI}) {
      set(0, burst(frequency));
      EXPECT_THAT(sample(0, step, 2000), follows(burst(frequency), 3e-5, step, 2000));
    }
}

TEST_F(Motion, CoincidingTimesGiveTheSamplesThemselves) {
  set(0, [](const double t) { return std::sin(1e5 * t * t); });
  const Values coarse = sample();
  const Values fine = sample(0, 0.004, 2501);
  for (std::size_t i = 0; i <= 500; ++i)
    ASSERT_EQ(fine[5 * i], coarse[2 * i]);
}

TEST_F(Motion, CoarserStepsDoNotAlias) {
  for (const double step : {0.013, 0.02, 0.05}) {
    const double nyquist = 0.5 / step;
    set(0, [&](const double t) { return burst(0.7 * nyquist)(t) + burst(1.15 * nyquist)(t); });
    EXPECT_THAT(sample(0, step), follows(burst(0.7 * nyquist), 3e-5, step));
  }
  EXPECT_THAT(sample(0, 1e9, 2), ElementsAre(DoubleNear(0, 1e-9), 0));
}

TEST_F(Motion, EndsOffZeroDoNotRing) {
  const auto wave = [](const double t) { return 1 + std::cos(2 * M_PI * t + 1); };
  set(0, wave);
  EXPECT_THAT(sample(0, 0.001, 10001), follows(wave, 5e-4, 0.001, 10001));
  EXPECT_THAT(sample(0, 0.025, 401), follows(wave, 2e-3, 0.025, 401));
}

TEST_F(Motion, ShareAboveCountsHorizontalEnergy) {
  set(0, burst(2));
  set(1, burst(12, 2), 0.005, 2001);
  set(2, burst(30));
  EXPECT_NEAR(motion().share_above(0), 1, 1e-12);
  EXPECT_NEAR(motion().share_above(7), 0.8, 1e-6);
  EXPECT_NEAR(motion().share_above(20), 0, 1e-9);
}

TEST_F(Motion, AnImplausiblePeakIsQuestioned) {
  set(0, burst(2, 300));
  settings.unit = "g";
  motion();
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("Input motion/East"), HasSubstr("Input motion/Unit"))));
}

TEST_F(Motion, AVerticalRecordOnAHorizontalAxisIsRefused) {
  settings.records[0].file =
      folder.write("up.txt", "time UD\n" + as_columns(sampled(burst(2), 0.01, 1001), 0.01));
  EXPECT_THAT(building(), is_refused("Input motion/East", "vertical"));
}

TEST_F(Motion, AnOffsetIsReportedAndCorrected) {
  for (const double offset : {1e-3 * standard_gravity, 1e-4 * standard_gravity}) {
    set(0, burst(2, 1, offset));
    settings.correct_baseline = false;
    motion();
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("Input motion/Baseline correction")));
    settings.correct_baseline = true;
    EXPECT_THAT(sample(), follows(burst(2), 1e-9));
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Motion, APermanentDisplacementIsNoDriftButCanBeRemoved) {
  set(0, [](const double t) { return (5 - t) * std::exp(-4 * (t - 5) * (t - 5)); });
  EXPECT_NEAR(integrate(integrate(sample(), 0.01), 0.01).back(), std::sqrt(M_PI) / 16, 1e-4);
  EXPECT_THAT(warnings, IsEmpty());
  settings.correct_baseline = true;
  EXPECT_NEAR(integrate(integrate(sample(), 0.01), 0.01).back(), 0, 1e-12);
}

TEST_F(Motion, BandPassKeepsItsBandInPhase) {
  set(0, [](const double t) { return burst(3)(t) + burst(45)(t) + 0.1; });
  settings.band_pass = {0.5, 10};
  EXPECT_THAT(sample(), follows(burst(3), 3e-3));

  set(0, burst(20, 1, 0));
  settings.band_pass = {0, 20};
  EXPECT_THAT(sample(), follows(burst(20, std::sqrt(0.5)), 0.02));
}

TEST_F(Motion, AnyFiniteAzimuthGivesFiniteMotion) {
  set(0, burst(2));
  settings.azimuth = 1.7e308;
  EXPECT_THAT(sample(), testing::Each(DoubleNear(0, 1.01)));
}

} // namespace
} // namespace jiban
