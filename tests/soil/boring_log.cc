#include "support/scratch_folder.h"

#include <jiban/soil/iwan.h>

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace jiban {
namespace {

constexpr double one_atmosphere = 101'325;

Layer soil_of(const BuiltInCurve &curve, const double mean_stress) {
  Layer layer{"soil", 1, 200, 400, 1800, 0, {}};
  layer.built_in = curve;
  layer.k0 = 1;
  layer.damping_follows_curve = true;
  return layer.at({mean_stress});
}

// His equations are in per cent. Masing's damping comes from integrating the backbone here, which his
// polynomial fits.
TEST(BuiltInCurves, FollowDarendelisEquations) {
  for (const auto &[index, ocr, pressure] : {std::array{0., 1., 1.}, {30., 2., 0.25}, {100., 4., 16.}}) {
    const Layer layer = soil_of({BuiltInCurve::darendeli, index, ocr}, pressure * one_atmosphere);
    const double reference = (0.0352 + 0.0010 * index * std::pow(ocr, 0.3246)) * std::pow(pressure, 0.3483),
                 least = (0.8005 + 0.0129 * index * std::pow(ocr, -0.1069)) * std::pow(pressure, -0.2889);
    EXPECT_NEAR(100 * layer.damping, least, 1e-9);
    const ModulusCurve backbone = [&](const double strain) {
      return 1 / (1 + std::pow(100 * strain / reference, 0.919));
    };
    for (int tenths = -60; tenths <= -20; ++tenths) {
      const double strain = std::pow(10, tenths / 10.), x = 100 * strain;
      const double plain = 100 / M_PI *
                           (4 * (x - reference * std::log((x + reference) / reference)) /
                                (x * x / (x + reference)) -
                            2),
                   masing = 1.0222 * plain - 0.00676 * plain * plain + 6.15e-5 * std::pow(plain, 3);
      EXPECT_NEAR(modulus_curve(layer)(strain), backbone(strain), 1e-9);
      EXPECT_NEAR(100 * damping_curve(layer)(strain),
                  least + 0.6198 * std::pow(backbone(strain), 0.1) * masing, 0.01);
      EXPECT_NEAR(masing / 100, masing_damping(backbone, strain), 0.01);
    }
  }
}

TEST(BuiltInCurves, GiveThePublishedValues) {
  const Layer gravel = soil_of({BuiltInCurve::menq, 0, 1, 1, 1e-3}, one_atmosphere);
  EXPECT_NEAR(modulus_curve(gravel)(0.0012), 0.5, 1e-9);
  EXPECT_NEAR(gravel.damping, 0.0055, 1e-9);
  EXPECT_NEAR(modulus_curve(soil_of({BuiltInCurve::seed_idriss_sand}, 1e5))(1e-3), 0.29, 1e-6);
  const Layer clay = soil_of({BuiltInCurve::vucetic_dobry, 40}, 1e5);
  EXPECT_NEAR(modulus_curve(clay)(1e-3), (0.53 + 0.67) / 2, 1e-6);
  EXPECT_NEAR(damping_curve(clay)(1e-3), (0.088 + 0.062) / 2, 1e-6);
}

TEST(Strength, IsReachedAndNeverPassedOnAnyBackbone) {
  std::mt19937 generator(7);
  std::uniform_real_distribution<double> unit(0, 1);
  for (unsigned int trial = 0; trial < 24; ++trial) {
    Layer layer{"soil", 1, 100 + 300 * unit(generator), 900, 1800, 0, {}};
    if (trial % 4 == 1)
      layer.backbone = RambergOsgood{0.2, 1e-3};
    if (trial % 4 == 2)
      layer.curve = {{1e-5, 1, {}}, {1e-3, 0.5, {}}, {1e-2, 0.1, {}}};
    if (trial % 4 == 3)
      layer.built_in = BuiltInCurve{};
    const double strength = 5e3 * std::pow(40, unit(generator));
    layer.strength = Strength{strength, 0};
    const IwanSoil law(layer.shear_modulus(), layer, true, {});
    std::vector<float> state(law.state_size() * points_per_block);
    TensorBlock strain{}, deficit{};
    double largest = 0;
    for (int step = 0; step < 400; ++step) {
      strain[5].fill(std::pow(10, step / 80. - 5) * std::sin(step / 3.));
      law.stress_deficit(strain, state.data(), deficit);
      law.commit(strain, state.data());
      largest = std::max(largest, std::abs(layer.shear_modulus() * strain[5][0] - deficit[5][0]));
    }
    EXPECT_NEAR(largest / strength, 1, 2e-3) << trial;
  }
}

TEST(BoringLog, IsReadAsEngineersTypeIt) {
  const ScratchFolder folder;
  Warnings warnings;
  const Profile profile = read_profile(
      folder.write(
          "log.csv",
          "Layer;Thickness;Vs;Unit weight (kN/m3);Curve;PI (%);Su (kPa);c' (kPa);phi\n"
          "a;2;150;17,5;vucetic & dobry (1991);30;25;;\nb;3;200;19;DARENDELI;;;5;30\nrock;;700;22\n"),
      warnings);
  EXPECT_EQ(profile.layers[0].built_in->family, BuiltInCurve::vucetic_dobry);
  EXPECT_DOUBLE_EQ(profile.layers[0].built_in->plasticity_index, 30);
  EXPECT_DOUBLE_EQ(profile.layers[0].shear_strength().value(), 25e3);
  EXPECT_NEAR(profile.layers[1].at({6e4}).shear_strength().value(), 5e3 + 6e4 / std::sqrt(3), 1e-6);
}

TEST(BoringLog, RefusesWhatIsDoubtful) {
  for (const auto &[heading, cells, words] : {std::array{"strength", "25", "looks like kPa"},
                                              {"friction_angle", "0.6", "radians"},
                                              {"strength,friction_angle", "25000,30", "both"},
                                              {"strenght", "25000", "is unknown"},
                                              {"cohesion", "0", "no strength at all"},
                                              {"plasticity_index", "0.3", "per cent"},
                                              {"vs_bottom", "380", "no solid"}}) {
    const ScratchFolder folder;
    Warnings warnings;
    const std::string text = std::string("thickness,vs,vp,density,curve,") + heading +
                             "\n2,150,400,1800,Darendeli," + cells + "\n,700,1500,2200\n";
    EXPECT_THAT([&] { read_profile(folder.write("log.csv", text), warnings); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  }
}

} // namespace
} // namespace jiban
