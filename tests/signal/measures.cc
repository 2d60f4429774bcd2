#include "signal/sample_files.h"
#include "tables/table.h"

#include <jiban/signal/input_motion.h>
#include <jiban/signal/measures.h>

#include <cmath>
#include <random>

namespace jiban {
namespace {

using Values = std::vector<double>;

Values tone(const double amplitude, const double frequency) {
  return sampled([=](const double t) { return amplitude * std::sin(2 * M_PI * frequency * t); }, 0.001,
                 10001);
}

TEST(Measures, PeaksAndAriasOfASine) {
  EXPECT_NEAR(peak(tone(-3, 1)), 3, 1e-12);
  EXPECT_NEAR(peak_velocity(tone(3, 1), 0.001), 3 / M_PI, 1e-5);
  EXPECT_NEAR(arias_intensity(tone(3, 1), 0.001), M_PI / (2 * 9.80665) * 9 * 5, 1e-9);
}

TEST(Measures, SpectrumOfASuddenConstantAcceleration) {
  for (const double damping : {0., 0.05, 0.2})
    for (const double psa : response_spectrum(Values(60001, 1.), 0.001, {0.1, 1, 100}, damping))
      EXPECT_NEAR(psa, 1 + std::exp(-M_PI * damping / std::sqrt(1 - damping * damping)), 2e-4);
}

TEST(Measures, SpectrumAtResonanceAndForARigidOscillator) {
  const Values psa = response_spectrum(tone(1, 5), 0.001, {0.2, 1e-4});
  EXPECT_NEAR(psa[0], 10, 2e-3);
  EXPECT_NEAR(psa[1], 1, 1e-3);
}

TEST(Measures, RotD50OfMotionAlongALine) {
  const double along = response_spectrum(tone(1, 2), 0.001, {0.7})[0];
  EXPECT_NEAR(rotd50(tone(0.6, 2), tone(0.8, 2), 0.001, {0.7})[0] / along, std::sqrt(0.5), 1e-4);
}

TEST(Measures, SiValueOfASuddenConstantAcceleration) {
  // The peak velocity is proportional to the period, whose mean is 1.3 s.
  const double exact = 1.3 / (2 * M_PI) * std::exp(-0.2 * std::acos(0.2) / std::sqrt(0.96));
  EXPECT_NEAR(spectrum_intensity(Values(2001, 1.), {}, 0.001) / exact, 1, 1e-4);
  EXPECT_NEAR(spectrum_intensity(Values(2001, 0.6), Values(2001, -0.8), 0.001) / exact, 1, 1e-4);
}

TEST(Measures, JmaIntensityOfCircularMotion) {
  // 100 gal at 1 Hz, where the filter's gain is 0.99637.
  const auto component = [](const double phase, const double offset) {
    return sampled(
        [=](const double t) {
          return offset + std::exp(-std::pow(t / 20 - 3, 2)) * std::sin(2 * M_PI * t + phase);
        },
        0.01, 12001);
  };
  EXPECT_NEAR(jma_intensity(component(0, 0), {}, component(M_PI / 2, 9.8), 0.01),
              2 * std::log10(99.637) + 0.94, 2e-4);
  EXPECT_EQ(jma_intensity({0, 0}, {}, {}, 0.01), -HUGE_VAL);
}

TEST(Measures, FourierAmplitudeOfAShortGaussian) {
  const double width = 0.03;
  const Values pulse =
      sampled([&](const double t) { return std::exp(-std::pow((t - 0.5) / width, 2) / 2); }, 0.005, 201);
  for (const double frequency : {0., 0.01, 0.1, 1., 5., 10.}) {
    const double exact = width * std::sqrt(2 * M_PI) * std::exp(-2 * std::pow(M_PI * width * frequency, 2));
    EXPECT_NEAR(fourier_amplitude(pulse, 0.005, {frequency})[0] / exact, 1, 2e-3) << frequency;
  }
  EXPECT_THAT(fourier_amplitude({2}, 0.01, {1, 50, 51}),
              testing::Pointwise(testing::DoubleNear(1e-12), {0.02, 0.02, 0.}));
  EXPECT_EQ(fourier_amplitude({}, 0.01, {1}), Values{0});
}

TEST(Measures, FourierRatioKeepsTheResonanceOfALayer) {
  // Waves cross 30 m of soil in 15 steps, and are partly reflected by the rock.
  const double contrast = 200. * 1800 / (800 * 2200);
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  Values outcrop(100'000), surface(outcrop.size());
  for (std::size_t i = 30; i < outcrop.size(); ++i) {
    outcrop[i] = i < 99'000 ? normal(random) : 0;
    surface[i] = (2 * outcrop[i - 15] - (1 - contrast) * surface[i - 30]) / (1 + contrast);
  }
  const Values frequencies = {200. / 120, 200. / 60};
  const Values top = fourier_amplitude(surface, 0.01, frequencies),
               base = fourier_amplitude(outcrop, 0.01, frequencies);
  std::cout << "peak ratio " << top[0] / base[0] << '\n';
  EXPECT_NEAR(top[0] / base[0] * contrast, 1, 0.015);
  EXPECT_NEAR(top[1] / base[1], 1, 0.01);
}

class RealRecords : public testing::Test {
protected:
  void SetUp() override {
    if (!std::filesystem::is_directory(folder))
      GTEST_SKIP() << folder << " is absent";
  }

  const std::filesystem::path folder = JIBAN_SHARED "/data/motions";
};

TEST_F(RealRecords, HaveTheirKnownSizesAndPeaks) {
  const Table table = Table::of(folder / "expected.csv", {{"file"}, {"channel"}, {"samples"}, {"pga"}}, 100);
  ASSERT_GT(table.n_rows(), 0);
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const auto text = [&](const char *name) {
      return std::string(table.text(row, table.field({name}).column));
    };
    SCOPED_TRACE(text("file"));
    const Channel channel =
        read_channel(folder / text("file"), text("channel"), {text("file_unit") == "g" ? "g" : "", ""});
    EXPECT_EQ(channel.name, text("channel"));
    EXPECT_EQ(channel.acceleration.size(), std::stoul(text("samples")));
    EXPECT_EQ(channel.step, std::stod(text("time_step")));
    EXPECT_NEAR(peak(channel.acceleration) / std::stod(text("pga")), 1, 1e-6);
  }
}

TEST_F(RealRecords, MatchPeersSpectra) {
  const Table table(folder / "RSN8883_peer_psa_g.csv");
  const Values first = read_channel(folder / "RSN8883_14383980_13849360.AT2", "", {}).acceleration;
  const Values second = read_channel(folder / "RSN8883_14383980_13849090.AT2", "", {}).acceleration;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const Values period = {table.number(row, 0)};
    const auto published = [&](const char *name) {
      return table.number(row, table.field({name}).column) * 9.80665;
    };
    SCOPED_TRACE(period[0]);
    EXPECT_NEAR(response_spectrum(first, 0.005, period)[0] / published("psa5_360_g"), 1, 1e-4);
    EXPECT_NEAR(response_spectrum(second, 0.005, period)[0] / published("psa5_090_g"), 1, 1e-4);
    EXPECT_NEAR(rotd50(first, second, 0.005, period)[0] / published("rotd50_5pct_g"), 1, 1e-4);
  }
}

TEST_F(RealRecords, MatchJmasWorkedExample) {
  const auto channels = read_record(folder / "AA06EA01.csv", {});
  ASSERT_EQ(channels.size(), 3);
  EXPECT_NEAR(
      jma_intensity(channels[0].acceleration, channels[1].acceleration, channels[2].acceleration, 0.01),
      2 * std::log10(127.85) + 0.94, 1e-3);
}

TEST_F(RealRecords, ProcessedOnesRaiseNoWarningUntilAnOffsetIsAdded) {
  const ScratchFolder scratch;
  const auto warnings_of = [](const RecordName &record, const std::string &unit) {
    MotionSettings settings;
    settings.kind = MotionKind::outcrop;
    settings.unit = unit;
    settings.records[2] = record;
    settings.directions = RecordDirections::as_given;
    Warnings warnings;
    const InputMotion motion(settings, warnings);
    return warnings;
  };
  std::vector<std::pair<RecordName, std::string>> records = {{{folder / "ChiChi.txt", ""}, "g"}};
  for (const char *channel : {"east", "north", "up"})
    records.push_back({{JIBAN_SHARED "/cases/basin/pulse.csv", channel}, "m/s2"});
  for (const auto &entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".AT2")
      records.push_back({{entry.path(), ""}, ""});

  for (const auto &[record, unit] : records) {
    SCOPED_TRACE(record.file);
    EXPECT_THAT(warnings_of(record, unit), testing::IsEmpty());
    Channel channel = read_channel(record.file, record.channel, {unit, ""});
    for (double &value : channel.acceleration)
      value += 0.001 * standard_gravity;
    EXPECT_THAT(
        warnings_of({scratch.write("offset", as_columns(channel.acceleration, channel.step)), ""}, "m/s2"),
        testing::ElementsAre(testing::HasSubstr("Input motion/Baseline correction")));
  }
}

} // namespace
} // namespace jiban
