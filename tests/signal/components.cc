// Directions, start times and sensors that the files of a motion state.

#include "signal/sample_files.h"

#include <jiban/base/text.h>
#include <jiban/signal/input_motion.h>

#include <cmath>
#include <cstring>

namespace jiban {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double degree = M_PI / 180;

/// Three different pulses between 2 and 4 s, along a direction.
double along(const double azimuth, const double inclination, const double t) {
  const auto pulse = [&](const double frequency) {
    return std::exp(-30 * (t - 3) * (t - 3)) * std::sin(frequency * (t - 3));
  };
  return std::sin(inclination * degree) *
             (std::sin(azimuth * degree) * pulse(9) + std::cos(azimuth * degree) * 2 * pulse(14)) +
         std::cos(inclination * degree) * pulse(23);
}

class StatedMotion : public testing::Test {
protected:
  StatedMotion() {
    settings.kind = MotionKind::outcrop;
    settings.unit = "m/s2";
  }

  static std::vector<double> recorded(const double azimuth, const double inclination, const double start) {
    return sampled([&](const double t) { return along(azimuth, inclination, start + t); }, 0.01,
                   std::lround((6 - start) / 0.01) + 1);
  }

  void set(const int component, const std::string &content) {
    settings.records[component].file = folder.write(concat("record", component), content);
  }

  /// The start is split between the reference time, which lies just before a new year, and B.
  void set_sac(const int component, const float azimuth, const float inclination, const double start = 0,
               const float depth = -12345) {
    const std::vector<double> values = recorded(azimuth, inclination, start);
    std::string bytes(632 + 4 * values.size(), '\0');
    const auto put = [&](const std::size_t word, const auto value) {
      std::memcpy(&bytes[4 * word], &value, 4);
    };
    const bool next_year = start >= 1;
    for (const auto &[word, value] : {std::pair{0, 0.01F},
                                      {5, static_cast<float>(std::fmod(start, 1))},
                                      {34, depth},
                                      {57, azimuth},
                                      {58, inclination}})
      put(word, value);
    std::size_t word = 70;
    for (const int part :
         next_year ? std::array{2021, 1, 0, 0, 0, 0, 6} : std::array{2020, 366, 23, 59, 59, 0, 6})
      put(word++, part);
    for (const auto &[at, value] :
         {std::pair{79, static_cast<int>(values.size())}, {85, 1}, {86, 8}, {105, 1}})
      put(at, value);
    for (std::size_t i = 0; i < values.size(); ++i)
      put(158 + i, static_cast<float>(values[i]));
    set(component, bytes);
  }

  void set_column(const int component, const std::string &heading, const double azimuth,
                  const double inclination = 90, const double start = 0) {
    std::string text = "time," + heading + "\n";
    double time = start;
    for (const double value : recorded(azimuth, inclination, start)) {
      text += printed("%.3f,%.9e\n", time, value);
      time += 0.01;
    }
    set(component, text);
  }

  /// The model's axes must move as the ground does along these azimuths; NAN stands for no motion.
  void expect_motion(const double x, const double y, const double z_inclination,
                     const double true_north = 0) {
    warnings.clear();
    const InputMotion motion(settings, warnings, true_north);
    EXPECT_NEAR(motion.duration(), 6, 0.006);
    const auto samples = motion.sample(0.004, 1500);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double t = 0.004 * static_cast<double>(i);
      const std::array expected{along(x, 90, t), along(y, 90, t), along(0, z_inclination, t)};
      for (std::size_t d = 0; d < 3; ++d)
        ASSERT_NEAR(samples[i][d], std::isnan(expected[d]) ? 0 : expected[d], 5e-5)
            << "axis " << d << " at " << t;
    }
  }

  auto building() {
    return [this] { const InputMotion motion(settings, warnings); };
  }

  ScratchFolder folder;
  MotionSettings settings;
  Warnings warnings;
};

TEST_F(StatedMotion, ARotatedFlippedAndShiftedSetGivesThePlainMotion) {
  for (const auto &[east, north] :
       {std::pair{90.F, 0.F}, {270, 360}, {270, 180}, {120, 30}, {228, 318}, {113, 27}}) {
    SCOPED_TRACE(concat(east, ' ', north));
    set_sac(0, east, 90, 1.25);
    set_sac(1, north, 90, 0);
    set_sac(2, 0, 180, 0.503);
    expect_motion(90, 0, 0);
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(StatedMotion, HeadingsAndTimesOfColumnsAreObeyed) {
  set_column(0, "west", 270, 90, 1);
  set_column(1, "acc_NS", 0);
  set_column(2, "down", 0, 180, 0.5);
  expect_motion(90, 0, 0);
}

TEST_F(StatedMotion, ARecordThatActsOffItsAxisIsNoted) {
  set_column(0, "north", 0);
  expect_motion(NAN, 0, NAN);
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("Input motion/East"), HasSubstr("points to 0 degrees"))));
  set_column(1, "east", 90);
  expect_motion(90, 0, NAN);
  EXPECT_EQ(warnings.size(), 2);
}

TEST_F(StatedMotion, AzimuthTurnsNamedDirectionsAndMustAgreeWithMeasuredOnes) {
  settings.azimuth = 30;
  set_column(0, "EW", 120);
  set_column(1, "NS", 30);
  expect_motion(90, 0, NAN);
  set_sac(0, 300, 90);
  set_sac(1, 30, 90);
  expect_motion(90, 0, NAN);
  settings.azimuth = 50;
  EXPECT_THAT(building(),
              is_refused("Input motion/North (record1) states the azimuth 30", "Input motion/Azimuth = 50"));
}

TEST_F(StatedMotion, AzimuthsCountFromTrueNorth) {
  // True north is 20 degrees clockwise from y, so y points to the true azimuth -20.
  set_sac(0, 270, 90);
  set_sac(1, 0, 90);
  expect_motion(70, -20, NAN, 20);
  settings.azimuth = 30;
  set_column(0, "a", 120);
  set_column(1, "b", 30);
  expect_motion(70, -20, NAN, 20);
}

TEST_F(StatedMotion, StatementsCanBeSetAside) {
  set_sac(0, 228, 90);
  set_sac(2, 0, 180);
  settings.directions = RecordDirections::as_given;
  expect_motion(228, NAN, 180);
  EXPECT_THAT(warnings, IsEmpty());

  set_sac(0, 90, 90, 1);
  settings.stated_start_times = false;
  EXPECT_NEAR(InputMotion(settings, warnings).sample(0.01, 300)[210][0], along(90, 90, 3.1), 1e-6);
}

TEST_F(StatedMotion, OnlyAMirroredObliquePeerPairIsADesignMotion) {
  const auto set_pair = [&](const std::array<int, 2> azimuths) {
    for (const int c : {0, 1}) {
      std::string text =
          concat("PEER\nQuake, 1/2/2003, Hill, ", azimuths[c], "\nACCELERATION\nNPTS= 601, DT= .01\n");
      for (const double value : recorded(azimuths[c], 90, 0))
        text += printed("%.9e\n", value);
      set(c, text);
    }
  };
  for (const std::array<int, 2> azimuths : {std::array{270, 360}, {318, 228}, {25, 295}}) {
    set_pair(azimuths);
    expect_motion(90, 0, NAN);
  }
  set_pair({228, 318});
  expect_motion(228, 318, NAN);
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("228 and 318"), HasSubstr("Directions = stated"))));
  settings.directions = RecordDirections::stated;
  expect_motion(90, 0, NAN);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(StatedMotion, OneRecordOnBothAxesShakesTheDiagonal) {
  set_sac(0, 90, 90);
  settings.records[1] = settings.records[0];
  expect_motion(90, 90, NAN);
}

TEST_F(StatedMotion, ContradictionsNameBothSides) {
  set_sac(0, 0, 0);
  set_sac(1, 30, 54.7F);
  set_sac(2, 90, 90);
  EXPECT_THAT(building(), is_refused("East (record0) is a vertical", "North (record1) is tilted by 54.7",
                                     "Up (record2) is a horizontal"));
  settings.records[2] = {};
  set_sac(0, 210, 90);
  set_sac(1, 30, 90);
  EXPECT_THAT(building(),
              is_refused("East (record0) points to 210", "North (record1) to 30", "no right angle"));
  set_column(0, "acc", 90);
  EXPECT_THAT(building(), is_refused("no right angle", "Input motion/Azimuth"));
  set(1, "time,acc\n100,1.5\n100.01,2\n");
  EXPECT_THAT(building(), is_refused("North (record1) starts 100 s after Input motion/East", "Start times"));
}

TEST_F(StatedMotion, TheSensorMustSuitTheKind) {
  for (const auto &[depth, fitting, other, word] :
       {std::tuple{1.F, MotionKind::outcrop, MotionKind::within, "surface"},
        {100.F, MotionKind::within, MotionKind::incident, "borehole"}}) {
    set_sac(0, 90, 90, 0, depth);
    settings.kind = fitting;
    expect_motion(90, NAN, NAN);
    EXPECT_THAT(warnings, IsEmpty());
    settings.kind = other;
    building()();
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr(word), HasSubstr("Input motion/Kind"))));
  }
}

} // namespace
} // namespace jiban
