#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>
#include <jiban/signal/source.h>

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <random>

namespace jiban {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::EndsWith;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;
using Cases = std::vector<std::pair<std::string, std::string>>;
using Tensor = std::array<double, 6>;

const double pi = std::acos(-1.);

class Sources : public testing::Test {
protected:
  std::vector<PointSource> read(const std::string &content) {
    return read_sources(folder.write("s.csv", content), warnings);
  }

  const std::string place = "east,north,depth,onset,duration,";
  const std::string fault = place + "strike,dip,rake,moment\n";
  ScratchFolder folder;
  Warnings warnings;
};

TEST_F(Sources, RowsMixKindsInEveryForm) {
  for (const std::string &content : std::vector<std::string>{
           place + "fz,mxx,mxy,mxz,strike,dip,rake,moment\n1,2,0,0.5,2,-7\n3,400,5000,0,1,,4,5,6\n"
                   "0,0,900,0,0,,,,,0,90,0,0\n0,0,900,1,3,,,,,0,90,0,1e15",
           "\uFEFFMoment (N-m);Rake [\u00b0];Dip (deg);Strike;Mzx (Nm);Myx;Mxx;Fz (N);East (m);North;Depth;"
           "Onset (s);Duration\r\n;;;;;;;-7;1;2;0;0,5;2\r\n;;;;6;5;4;;3;400;5000;0;1\r\n;;;\r\n"
           "1E+15;0;90;0;;;;;0;0;900;1;3\r\n"}) {
    const std::array<double, 3> none{};
    EXPECT_THAT(read(content),
                ElementsAre(FieldsAre(1, 2, 0, 0.5, 2, ElementsAre(0, 0, -7), Tensor{}, EndsWith("line 2"),
                                      std::nullopt, testing::IsFalse()),
                            FieldsAre(3, 400, 5000, 0, 1, none, Tensor{4, 0, 0, 5, 0, 6}, EndsWith("line 3"),
                                      std::nullopt, testing::IsFalse()),
                            FieldsAre(0, 0, 900, 1, 3, none, Pointwise(DoubleNear(1), Tensor{0, 0, 0, 1e15}),
                                      EndsWith("s.csv, line 5"), std::nullopt, testing::IsFalse())));
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Sources, StatedUnitsAndOtherHeadingsGiveOneSource) {
  for (const std::string &content : std::vector<std::string>{
           "x (km),y [ft],Depth_km,start time (ms),rise time,mxy (dyne-cm)\n1,10000,2.5,500,2,1.2589254e22",
           std::string("easting,northing,depth,t0,trise,strike (rad),dip (rad),rake,M0 (kN m)\n") +
               "1000,3048,2.5 km,0.5,2,0,1.5707963,0,1.2589254e12",
           place + "strike,dip,rake,Mw\n1000,3048,2500,0.5,2,0,90,0,4",
           place + "Mtp\n1000,3048,2500,0.5,2,-1.2589254e15",
           place + "Men\n1000,3048,2500,0.5,2,1.2589254e15"}) {
    EXPECT_THAT(read(content),
                ElementsAre(FieldsAre(1000, DoubleNear(3048, 1e-9), 2500, 0.5, 2, ElementsAre(0, 0, 0),
                                      Pointwise(DoubleNear(1e8), Tensor{0, 0, 0, 1.2589254e15}), testing::_,
                                      std::nullopt, testing::IsFalse())))
        << content;
    EXPECT_THAT(warnings, IsEmpty());
  }
  EXPECT_EQ(read(place + "fx (kN)\n0,0,0,0,1,5")[0].force[0], 5000);
  EXPECT_EQ(read(place + "mrr,mtt,mpp,mrt,mrp,mtp\n0,0,900,0,1,1,2,3,4,5,6")[0].moment,
            (Tensor{3, 2, 1, -6, -4, 5}));
  EXPECT_EQ(read(place + "mnn,mee,mdd,mne,mnd,med\n0,0,900,0,1,1,2,3,4,5,6")[0].moment,
            (Tensor{2, 1, 3, 4, -5, -6}));
}

TEST_F(Sources, NumberedNamesAreNoComments) {
  EXPECT_EQ(
      read("name," + place + "fx\n#1 north end,0,0,0,0,1,5\n# A remark\n#B-2,900,0,0,0,1,5\nlast,0,0,0,0,1,5")
          .size(),
      3);
}

TEST_F(Sources, FaultsFollowAkiAndRichards) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 50; ++trial) {
    const double strike = random() % 360, dip = random() % 91, rake = random() % 360 - 180.;
    const double f = strike * pi / 180, d = dip * pi / 180, l = rake * pi / 180;
    using std::cos, std::sin;
    // The usual closed form, in north, east and down.
    const double nn = -sin(d) * cos(l) * sin(2 * f) - sin(2 * d) * sin(l) * sin(f) * sin(f);
    const double ne = sin(d) * cos(l) * cos(2 * f) + sin(2 * d) * sin(l) * sin(2 * f) / 2;
    const double nd = -cos(d) * cos(l) * cos(f) - cos(2 * d) * sin(l) * sin(f);
    const double ee = sin(d) * cos(l) * sin(2 * f) - sin(2 * d) * sin(l) * cos(f) * cos(f);
    const double ed = -cos(d) * cos(l) * sin(f) + cos(2 * d) * sin(l) * cos(f);
    const double dd = sin(2 * d) * sin(l);
    Tensor moment = read(concat(fault, "0,0,900,0,1,", strike, ",", dip, ",", rake, ",1e12"))[0].moment;
    for (double &component : moment)
      component /= 1e12;
    EXPECT_THAT(moment, Pointwise(DoubleNear(1e-14), Tensor{ee, nn, dd, ne, -nd, -ed}));
  }
}

TEST_F(Sources, BadTablesAreRefusedWithAHint) {
  for (const auto &bad :
       Cases{{fault, "no row has a force or a moment"},
             {fault + "0,0,900,0,1,10,80,0,6",
              "line 2, column 'moment': 6 looks like a magnitude. Give N m: 1.26e+18"},
             {fault + "0,0,900,0,1,10,80,0,1e25", "dyne cm"},
             {place + "mxx,myy\n0,0,900,0,1,1e308,1e308", "dyne cm"},
             {fault + "0,0,900,0,1,10,80,0,-1e15", "is negative"},
             {fault + "0,0,900,0,1,10,100,0,1e15", "column 'dip': 100 is not from 0 to 90"},
             {fault + "0,0,900,0,1,400,80,0,1e15", "column 'strike'"},
             {fault + "0,0,900,0,1,10,80,,1e15", "has no rake"},
             {fault + "0,0,900,0,1,10,80,0", "no force and no moment"},
             {fault + "0,0,-900,0,1,10,80,0,1e15", "not an elevation"},
             {fault + "0,0,900,-1,1,10,80,0,1e15", "column 'onset'"},
             {fault + "0,0,900,0,0,10,80,0,1e15", "column 'duration'"},
             {place + "fx,dip\n0,0,0,0,1,5,45", "has no 'moment'"},
             {place + "fx\n0,0,0,0,1,1e30", "beyond the limit"},
             {place + "mxy,myx\n0,0,0,0,1,5,6", "symmetric"},
             {place + "mxy,moment\n0,0,0,0,1,5,5", "also has a moment tensor"},
             {place + "mxx,mrr\n0,0,0,0,1,5,5", "two sets of axes"},
             {place + "strike,dip,rake,Mw\n0,0,0,0,1,0,90,0,1e15", "no moment magnitude"},
             {place + "mxy (kN)\n0,0,0,0,1,5", "the unit 'kN'"},
             {fault + "0,0,900,0,1,10,,,1e15", "no dip and no rake"},
             {"lon,fx\n0,5", "'latitude', 'depth' (or 'elevation'), 'onset', 'duration' are missing"},
             {"lon,lat,depth,onset,duration,fx\n139,35,0,0,1,5", "Ground/Projection"},
             {"lon,lat,depth,onset,duration,fx\n35,139,0,0,1,5", "swapped"}})
    EXPECT_THAT(refusal([&] { read(bad.first); }), HasSubstr(bad.second));
}

TEST_F(Sources, DoubtfulUnitsGiveWarnings) {
  for (const auto &[content, warning] :
       Cases{{fault + "0,0,900,0,1,3.14,1.57,0,1e15", "radians"},
             {fault + "0,0,900,0,1,10,80,0,1e23", "dyne cm"},
             {fault + "0,0,12,0,1,10,80,0,1e18", "not km"},
             {place + "mxy\n0,0,2.5,0,3,1e12", "not km"},
             {fault + "135.1,34.6,900,0,1,10,80,0,1e18\n135.2,34.7,900,0,1,10,80,0,0.1", "degrees"},
             {place + "fx,fzz\n0,0,0,0,1,5,6", "column 'fzz': the column is unknown"}}) {
    warnings.clear();
    read(content);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(warning)));
  }
}

TEST(TimeFunctions, StepsHaveTheRateOfTheirName) {
  // The onset is 2 and the duration 0.72, which gives the Gaussian the sigma 0.06 of the LOH.1 problem.
  const double duration = 0.72, omega = 2 * pi / duration;
  const std::vector<std::pair<std::string, std::function<double(double)>>> rates{
      {"boxcar", [&](double t) { return t < duration ? 1 / duration : 0; }},
      {" Ramp ", [&](double t) { return t < duration ? 1 / duration : 0; }},
      {"triangle", [&](double t) { return std::max(0., 0.36 - std::abs(t - 0.36)) / (0.36 * 0.36); }},
      {"", [&](double t) { return t < duration ? (1 - std::cos(omega * t)) / duration : 0; }},
      {"gaussian",
       [](double t) { return std::exp(-std::pow((t - 0.36) / 0.06, 2) / 2) / (0.06 * std::sqrt(2 * pi)); }},
      {"brune", [&](double t) { return omega * omega * t * std::exp(-omega * t); }}};
  for (const auto &[name, rate] : rates) {
    const TimeFunction function(name);
    EXPECT_EQ(function(1.999, 2, duration), 0);
    double integral = 0;
    for (int step = 0; step < 6000; ++step) {
      ASSERT_NEAR(function(2 + step * 1e-3, 2, duration), integral, 1e-5) << name << " at step " << step;
      integral += 1e-3 * rate((step + 0.5) * 1e-3);
    }
    EXPECT_EQ(function(100, 2, duration), 1);
  }
}

TEST(TimeFunctions, PulsesPeakInTheMiddleAndEndAtZero) {
  for (const char *const name : {"ricker", "pulse"}) {
    const TimeFunction function(name);
    EXPECT_DOUBLE_EQ(function(3, 1, 4), 1);
    for (const double time : {1., 5., 5.5, 1e300})
      EXPECT_NEAR(function(time, 1, 4), 0, 1e-7);
  }
  const auto amplitude = [ricker = TimeFunction("ricker")](double frequency) {
    std::complex<double> sum;
    for (int step = 0; step < 200; ++step)
      sum += ricker(step * 0.01, 0, 1.5) * std::polar(1., 2 * pi * frequency * step * 0.01);
    return std::abs(sum);
  };
  EXPECT_LT(amplitude(0), 1e-6);
  EXPECT_GT(amplitude(2), std::max(amplitude(1.99), amplitude(2.01)));
}

TEST(TimeFunctions, FormulasKnowTheirVariables) {
  const TimeFunction lamb("s <= 1 ? 51480 * (s * (1 - s))^7 : 0"), gaussian("gaussian");
  const TimeFunction typed("(1 + erf((t - duration / 2) / (0.06 * sqrt(2)))) / 2");
  double impulse = 0;
  for (int step = 0; step < 500; ++step) {
    impulse += 0.01 * lamb(step * 0.01, 0, 1 / 0.42);
    EXPECT_NEAR(typed(step * 0.01, 1, 0.72), gaussian(step * 0.01, 1, 0.72), 1e-14);
  }
  // 51480 is the reciprocal of the beta function B(8, 8).
  EXPECT_NEAR(impulse, 1 / 0.42, 1e-10);
  EXPECT_DOUBLE_EQ(TimeFunction("(s == 1) * (t != 0) * pi * log(exp(-t^2))")(3, 1, 2), -4 * pi);
}

TEST(TimeFunctions, BadFormulasAreRefused) {
  for (const auto &bad : Cases{{"triangel", "Source/Time function: 'triangel' is neither"},
                               {"sin(t", "cosine, triangle"},
                               {"t \u00d7 2", "is neither"},
                               {"0,5*t", "decimal points"},
                               {"s = 1", "single '='"},
                               {"1/t", "not finite at t = 0"},
                               {"sqrt(1 - s)", "not finite"},
                               {"\xff", "UTF-8"},
                               {std::string(2001, '('), "limit of 2000"}})
    EXPECT_THAT(refusal([&] { const TimeFunction function(bad.first); }), HasSubstr(bad.second));
  const TimeFunction late("sqrt(100 - t)");
  EXPECT_THAT(refusal([&] { late(101, 0, 1); }), HasSubstr("not finite at t = 101"));
}

} // namespace
} // namespace jiban
