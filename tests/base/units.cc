#include "tables/units.h"

#include "base/refusal.h"
#include "support/scratch_folder.h"
#include "tables/names.h"
#include "tables/table.h"

#include <gmock/gmock.h>

namespace jiban {
namespace {

using testing::HasSubstr;

TEST(Units, SpellingsOfAUnitGiveOneFactor) {
  using D = Dimension;
  const std::vector<std::tuple<D, double, std::vector<std::string>>> cases{
      {D::length, 1, {"m", "Metres", "meter"}},
      {D::length, 0.3048, {"ft", "FEET", "ft.", "'", "international foot"}},
      {D::length, 0.30480060960122, {"US survey foot", "ftUS", "us-ft", "Foot_US"}},
      {D::length, 0.0254, {"in", "inches"}},
      {D::time, 1e-3, {"ms", "msec"}},
      {D::speed, 1, {"m/s", "m/sec", "m s-1", "m·s⁻¹", "mps", "m_s", "metres per second"}},
      {D::speed, 0.3048, {"ft/s", "fps", "feet/sec"}},
      {D::acceleration, 1, {"m/s2", "M/SEC/SEC", "m/s^2", "m/s**2", "m s-2", "m/s²", "mps2", "mss"}},
      {D::acceleration, 9.80665, {"g", "G", "g's"}},
      {D::acceleration, 0.01, {"gal", "Gals", "cm/sec2"}},
      {D::acceleration, 1e-9, {"nm/s2", "nm/s/s"}},
      {D::density, 1000, {"g/cm3", "g/cc", "t/m³", "Mg/m3", "g cm^-3", "gr/cm3", "tf/m3"}},
      {D::density, 101.971621297793, {"kN/m3"}},
      {D::unit_weight, 157.087463846246, {"pcf", "lb/ft3", "lbs/ft^3"}},
      {D::stress, 1000, {"kPa", "kN/m2"}},
      {D::moment, 1, {"N m", "Nm", "N-m", "N*m", "N.m", "N·m"}},
      {D::moment, 1e-7, {"dyne cm", "dyn-cm", "dyne*cm"}},
      {D::angle, 1, {"deg", "degrees", "°", "°E", "decimal degrees"}},
      {D::fraction, 0.01, {"%", "％", "per cent", "percent", "pct"}},
      {D::fraction, 1, {"-", "ratio", "decimal"}}};
  for (const auto &[dimension, factor, spellings] : cases)
    for (const std::string &spelling : spellings)
      EXPECT_NEAR(unit_factor(spelling, dimension).value_or(0), factor, 1e-12 * factor) << spelling;
}

TEST(Units, AnotherDimensionIsNoMatch) {
  EXPECT_FALSE(unit_factor("m/s", Dimension::time));
  EXPECT_FALSE(unit_factor("cm/s", Dimension::acceleration));
  EXPECT_FALSE(unit_factor("%", Dimension::number));
  EXPECT_EQ(dimension_of("cm/s"), Dimension::speed);
  EXPECT_FALSE(dimension_of("silt"));
  EXPECT_FALSE(dimension_of(""));
}

constexpr Quantity test_speed{"vs", Dimension::speed, "shear wave velocity|beta"};

TEST(Names, AHeadingMayStateItsUnitInManyWays) {
  for (const char *heading :
       {"Vs (ft/s)", "V_s [fps]", "vs_ft_s", "VS, ft/s", "Shear-wave velocity in ft/s", "vs (in ft/s)",
        "Shear wave velocity (Vs) [ft/s]", "Shear wave velocity, Vs (ft/s)", "Vs（ft/s）"})
    EXPECT_EQ(unit_factor(match_heading(heading, test_speed).value_or(HeadingMatch()).unit, Dimension::speed),
              0.3048)
        << heading;
  for (const char *heading : {"vs30", "vs_min", "vs bottom", "vp"})
    EXPECT_FALSE(match_heading(heading, test_speed)) << heading;
}

TEST(Names, OneSlipIsRecognised) {
  for (const char *heading : {"dpeth", "dept", "deptth (m)", "Debth"})
    EXPECT_TRUE(resembles(heading, names::depth)) << heading;
  EXPECT_FALSE(resembles("death toll", names::depth));
  EXPECT_FALSE(resembles("z", names::east));
}

class Fields : public testing::Test {
protected:
  double first_speed(const std::string &content) const {
    const Table table = Table::of(folder.write("t.csv", content), {names::name, names::depth, test_speed}, 9);
    table.require({{names::depth, names::elevation}, {test_speed}});
    return table.number(0, table.field(test_speed));
  }

  ScratchFolder folder;
};

TEST_F(Fields, StatedUnitsAreConverted) {
  for (const char *content :
       {"depth,vs\n1,304.8\n", "Depth_m,Vs (ft/s)\n1,1000\n", "depth,beta\nm,km/s\n1,0.3048\n",
        "depth,vs\n1,1000 ft/s\n", "depth,vs (ft/s),vs (m/s)\n1,1001,304.8\n", "depth,beta,vs\n1,7,304.8\n"})
    EXPECT_DOUBLE_EQ(first_speed(content), 304.8) << content;
}

TEST_F(Fields, RefusalsNameTheCause) {
  for (const auto &bad : std::vector<std::pair<std::string, std::string>>{
           {"name\na\n", "the columns 'depth' (or 'elevation'), 'vs' are missing"},
           {"depth,vs (kPa)\n1,2\n", "the unit 'kPa' is not one of vs"},
           {"depth,vs (m/s)\n1,2 ft/s\n", "contradicts the header"},
           {"depth,vs (km/s)\n1,1e308\n", "too large"},
           {"depth,vs (m/s),vs (ft/s)\n1,200,200\n", "appears twice"}})
    EXPECT_THAT(refusal([&] { first_speed(bad.first); }), HasSubstr(bad.second));
}

} // namespace
} // namespace jiban
