#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/soil/iwan.h>

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace jiban {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Cases = std::vector<std::pair<std::string, std::string>>;

constexpr double modulus_g0 = 4e7;

class CurveTables : public testing::Test {
protected:
  Layer read(const std::string &content) {
    warnings.clear();
    folder.write("soils/c.csv", content);
    const auto file =
        folder.write("p.csv", "name,thickness,vs,vp,density,damping,curve\n"
                              "a,5,140,650,1650,0,soils\\c.csv\nb,5,140,650,1650,0,soils/c.csv\n"
                              "rock,,900,2000,2300,,-\n");
    return read_profile(file, warnings).layers[0];
  }

  const std::string header = "strain,modulus_ratio,damping\n";
  ScratchFolder folder;
  Warnings warnings;
};

TEST_F(CurveTables, EveryFormGivesTheSamePoints) {
  for (const std::string &content : std::vector<std::string>{
           header + "1e-5,0.96,\n1e-3,0.25,0.15\n", header + "0.001,0.25,0.15\n0,1,0\n0.00001,0.96,-\n",
           "# strain and G/G0\nShear strain (%),G/Gmax,Damping [%]\n0.001,0.96,\n0.1,0.25,15\n",
           "\uFEFFSand;;\r\nG/G0 (%);\u03b3 %;h\r\n96;0,001;\r\n;;\r\n25;0,1;0,15\r\n",
           "strain_pct\tModulus ratio (G/G0)\tD\n0.0010\t0.96\t-\n0.1\t0.25\t0.15\n",
           "strain (%),G/Gmax,strain,damping (%)\n0.001,0.96,0.1,15\n0.1,0.25\n",
           "Damping (%),Strain (%),G/Gmax,Strain (-)\n15,0.1,0.96,1e-5\n,,0.25,1e-3\n",
           "strain  G/G0  damping\n%  -  %\n0.001  0.96  -\n0.1  0.25  15\n"}) {
    SCOPED_TRACE(content);
    const Layer layer = read(content);
    EXPECT_THAT(layer.curve, ElementsAre(FieldsAre(DoubleEq(1e-5), 0.96, std::nullopt),
                                         FieldsAre(DoubleEq(1e-3), 0.25, 0.15)));
    EXPECT_TRUE(layer.yields() && !layer.backbone);
    EXPECT_EQ(layer.curve_file, folder.path() / "soils/c.csv");
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(CurveTables, BadOnesAreRefusedWithAHint) {
  for (const auto &bad :
       Cases{{"1e-4,1,0\n0.1,0.3,0\n1,0.06,0", "line 4, column 'strain': 1 looks like per cent"},
             {"1e-4,1,0\n10,0.01,0", "add (%)"},
             {"1e-5,96,0\n1e-3,25,0", "column 'modulus_ratio': 96 is above"},
             {"1e-5,1,1\n1e-3,0.3,15", "column 'damping': 1 is above"},
             {"-5,1,0\n-3,0.3,0", "logarithm"},
             {"0,1,0\n1e-3,0.3,0", "fewer than two"},
             {"0,0.9,0\n1e-3,0.3,0", "must be 1"},
             {"1e-5,0.01,0\n1e-3,0.2,0", "starts at 0.01"},
             {"1e-5,0.6,0\n1e-3,0.9,0", "falls from 1"},
             {"1e-3,0.6,0\n1e-3,0.5,0", "appears twice"},
             {"1e-5,1,0\n1e-3,,0", "the cell is empty"}})
    EXPECT_THAT(refusal([&] { read(header + bad.first); }), HasSubstr(bad.second));
  for (const auto &bad : Cases{{"", "'strain' and 'modulus_ratio' are missing"},
                               {"strain,stress", "'modulus_ratio' is missing"},
                               {"strain,gamma", "mean the same"},
                               {"strain (1e-6),G/G0", "the unit '1e-6'"},
                               {"strain,G/G0 (%)", "starts at 0.01"}})
    EXPECT_THAT(refusal([&] { read(bad.first + "\n1e-5,1\n1e-3,0.3\n"); }), HasSubstr(bad.second));
}

TEST_F(CurveTables, DampingMayHaveStrainsOfItsOwn) {
  const std::vector<CurvePoint> points =
      read("strain,G/G0,strain,damping\n1e-5,0.96,1e-4,0.05\n1e-3,0.25,1e-3,0.15\n,,1e-2,0.2\n").curve;
  const ModulusCurve alone = modulus_curve(read("strain,G/G0\n1e-5,0.96\n1e-3,0.25\n"));
  EXPECT_THAT(points, ElementsAre(FieldsAre(1e-5, 0.96, std::nullopt), FieldsAre(1e-4, alone(1e-4), 0.05),
                                  FieldsAre(1e-3, 0.25, 0.15), FieldsAre(1e-2, alone(1e-2), 0.2)));
}

TEST_F(CurveTables, DampingIsNotLostToASlip) {
  for (const auto &bad :
       Cases{{"strain,G/G0,dmaping", "Name it 'damping'"}, {"strain,G/G0,D (%)", "remove the %"}})
    EXPECT_THAT(refusal([&] { read(bad.first + "\n1e-5,1,0.01\n1e-3,0.3,0.15\n"); }), HasSubstr(bad.second));
}

TEST_F(CurveTables, ALayerWithoutDampingTakesTheCurvesSmallest) {
  const auto file =
      folder.write("q.csv", "thickness,vs,vp,density,curve\n5,140,650,1650,c.csv\n,900,2000,2300\n");
  folder.write("c.csv", header + "1e-3,0.3,0.15\n1e-5,1,0.012\n");
  EXPECT_EQ(read_profile(file, warnings).layers[0].damping, 0.012);
  folder.write("c.csv", header + "1e-3,0.3,\n1e-5,1\n");
  EXPECT_THAT(refusal([&] { read_profile(file, warnings); }), HasSubstr("the layer has no damping"));
}

TEST_F(CurveTables, RockNeedsNoDampingInALogThatLeavesItToTheCurves) {
  const auto read_log = [&](const std::string &vs) {
    return read_profile(folder.write("q.csv", "thickness,vs,vp,density,curve\n5,140,650,1650,c.csv\n9," + vs +
                                                  ",2000,2200,\n,900,2000,2300\n"),
                        warnings);
  };
  folder.write("c.csv", header + "1e-3,0.3,0.15\n1e-5,1,0.012\n");
  EXPECT_EQ(read_log("800").layers[1].damping, 0);
  EXPECT_THAT(refusal([&] { read_log("400"); }), HasSubstr("the layer has no damping"));
}

TEST_F(CurveTables, DoubtsWarnOnce) {
  for (const auto &[content, warning] :
       Cases{{header + "1e-4,0.7,\n3e-3,0.11\n1e-2,0.03\n0.1,0", "line 4: the stress"},
             {header + "1e-6,1.01,\n1e-3,0.3", "held at 1"},
             {header + "1e-6,1,0\n1e-3,0.3,0", "take almost no energy"},
             {header + "1e-4,1,\n0.01,0.74\n0.1,0.29", "strain (%) if it is in per cent"},
             {"strain (%),G/G0\n1e-5,0.96\n1e-3,0.29", "lost half"},
             {"strain (-),G/G0,test\n1e-5,0.96,1\n1,0.01,2", "'test' is unknown"}}) {
    read(content);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(warning)));
  }
}

/// Ratios at every half decade from a strain of 1e-6.
Layer tabulated(const std::vector<double> &ratios) {
  Layer layer;
  for (const double ratio : ratios)
    layer.curve.push_back({1e-6 * std::pow(10, static_cast<double>(layer.curve.size()) / 2), ratio, {}});
  return layer;
}

/// The largest relative error of the modulus and absolute error of the damping, from 0.0001 to 3 % strain.
void expect_met(const Layer &layer, const ModulusCurve &target, const double modulus, const double damping) {
  const IwanSoil law(modulus_g0, modulus_curve(layer));
  double worst_modulus = 0, worst_damping = 0;
  for (int k = 0; k <= 45; ++k) {
    const CyclicResponse loop = cycle(law, modulus_g0, 1e-6 * std::pow(3e4, k / 45.));
    worst_modulus = std::max(worst_modulus, std::abs(loop.modulus_ratio / target(loop.strain) - 1));
    worst_damping = std::max(worst_damping, std::abs(loop.damping - masing_damping(target, loop.strain)));
  }
  std::cout << "modulus within " << worst_modulus << ", damping within " << worst_damping << '\n';
  EXPECT_LT(worst_modulus, modulus);
  EXPECT_LT(worst_damping, damping);
}

TEST(TabulatedSoil, MeetsVuceticAndDobrysCurves) {
  // Plasticity indices 0, 15, 30, 50 and 100 of Vucetic and Dobry (1991), as pyStrata lists them.
  for (const std::vector<double> &ratios : {std::vector{1., 1., 0.96, 0.88, 0.7, 0.47, 0.26, 0.11, 0.03},
                                            {1, 1, 0.99, 0.94, 0.81, 0.64, 0.41, 0.22, 0.1},
                                            {1, 1, 1, 0.98, 0.9, 0.75, 0.53, 0.35, 0.17},
                                            {1, 1, 1, 1, 0.95, 0.84, 0.67, 0.47, 0.25},
                                            {1, 1, 1, 1, 0.98, 0.92, 0.81, 0.63, 0.37}}) {
    const Layer layer = tabulated(ratios);
    expect_met(layer, modulus_curve(layer), 0.02, 0.01);
    const IwanSoil law(modulus_g0, modulus_curve(layer));
    for (const CurvePoint &point : layer.curve)
      EXPECT_NEAR(cycle(law, modulus_g0, point.strain).modulus_ratio, point.modulus_ratio, 0.011);
  }
}

TEST(TabulatedSoil, RecoversAModifiedHyperbolaBetweenAndBeyondItsRows) {
  for (const double exponent : {0.7, 0.919, 1.})
    for (const double reference : {1e-4, 3.5e-4, 2e-3}) {
      const ModulusCurve exact = [=](double strain) {
        return 1 / (1 + std::pow(strain / reference, exponent));
      };
      Layer layer = tabulated(std::vector(10, 1.));
      for (CurvePoint &point : layer.curve)
        point.modulus_ratio = exact(point.strain);
      expect_met(layer, exact, 0.02, 0.013);
      EXPECT_NEAR(modulus_curve(layer)(1e-7), exact(1e-7), 1e-9);
      EXPECT_NEAR(modulus_curve(layer)(0.06) / exact(0.06), 1, 0.06);
    }
}

TEST(TabulatedSoil, ASlightlyStiffeningStretchDoesNotSpoilTheRest) {
  const Layer layer = tabulated({1, 0.97, 0.97, 0.97, 0.8, 0.5, 0.26, 0.15, 0.06});
  const IwanSoil law(modulus_g0, modulus_curve(layer));
  for (const CurvePoint &point : layer.curve)
    EXPECT_NEAR(cycle(law, modulus_g0, point.strain).modulus_ratio, point.modulus_ratio,
                point.strain < 2e-5 ? 0.031 : 0.015);
}

TEST(TabulatedSoil, RandomTablesNeverStiffenOrLoseStress) {
  std::mt19937 random(11);
  std::uniform_real_distribution<double> uniform;
  for (int trial = 0; trial < 200; ++trial) {
    Layer layer;
    double strain = 1e-7, ratio = 1;
    for (int i = 0; i <= trial % 12; ++i) {
      strain *= 1.01 + 6 * uniform(random);
      ratio *= std::min(1., 0.2 + 1.2 * uniform(random));
      layer.curve.push_back({strain, ratio, {}});
    }
    const ModulusCurve curve = modulus_curve(layer);
    EXPECT_EQ(curve(0), 1);
    double strength = 0;
    for (const CurvePoint &point : layer.curve) {
      strength = std::max(strength, point.strain * point.modulus_ratio);
      ASSERT_NEAR(curve(point.strain) * point.strain / strength, 1, 1e-12);
    }
    for (int k = 0; k < 300; ++k) {
      const double at = 1e-9 * std::pow(1.07, k), change = curve(1.07 * at) / curve(at);
      ASSERT_TRUE(change < 1 + 1e-12 && 1.07 * change > 1 - 1e-12) << trial << " at " << at;
    }
    const CyclicResponse loop = cycle(IwanSoil(modulus_g0, curve), modulus_g0, 1e-3);
    EXPECT_TRUE(loop.modulus_ratio > 0.95 * curve(1e-3) && loop.modulus_ratio <= 1 && loop.damping >= 0)
        << trial;
  }
}

TEST(MasingDamping, MatchesClosedForms) {
  const ModulusCurve ramberg_osgood = modulus_curve(RambergOsgood{0.22, 1e-3});
  for (const double x : {0.01, 1., 30., 1000.}) {
    EXPECT_NEAR(masing_damping(ramberg_osgood, x * 1e-3), 0.22 * (1 - ramberg_osgood(x * 1e-3)), 1e-5);
    EXPECT_NEAR(masing_damping([](double strain) { return 1 / (1 + strain); }, x),
                4 / M_PI * (1 + 1 / x) * (1 - std::log1p(x) / x) - 2 / M_PI, 1e-5);
  }
}

TEST(Cycle, MatchesElasticAndPerfectlyPlasticSoil) {
  EXPECT_THAT(cycle(IwanSoil(modulus_g0, modulus_curve(Layer{})), modulus_g0, 0.01), FieldsAre(0.01, 1, 0));
  const CyclicResponse loop =
      cycle(IwanSoil(modulus_g0, modulus_curve(tabulated({1, 1, 1, 1, 1, 0}))), modulus_g0, 4e-4);
  EXPECT_NEAR(loop.modulus_ratio, 0.25, 1e-4);
  EXPECT_NEAR(loop.damping, 2 / M_PI * 0.75, 1e-3);
}

} // namespace
} // namespace jiban
