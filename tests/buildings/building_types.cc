#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/city/building_types.h>

#include <gmock/gmock.h>

#include <cmath>
#include <tuple>

namespace jiban {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Cases = std::vector<std::pair<std::string, std::string>>;

auto fields(const BuildingType &t) {
  return std::tie(t.name, t.default_from, t.storey_height, t.floor_mass, t.period_factor, t.period_exponent,
                  t.damping, t.yield_drift, t.strength, t.hardening, t.overstrength, t.drift_limits,
                  t.dispersions);
}

class Types : public testing::Test {
protected:
  BuildingTypes read(const std::string &content) { return {folder.write("t.csv", content), warnings}; }
  BuildingDesign design(const BuildingTypes::Description &description) {
    return built_in.design(description, note);
  }

  const std::string header = "name,default_from,storey_height,floor_mass,period_factor,period_exponent,"
                             "damping,slight,moderate,extensive,complete,yield_drift,strength\n";
  const std::string limits = ",0.004,0.01,0.03,0.08";
  const std::string good = "rc,0,3,900,0.02,1,0.03" + limits + ",0.002,0.4\n";
  ScratchFolder folder;
  Warnings warnings;
  const BuildingTypes built_in{"", warnings};
  std::string note;
};

TEST_F(Types, TheBuiltInTableIsTheShippedFile) {
  const BuildingTypes shipped(JIBAN_PARAMETER_FILES "/building_types.csv", warnings);
  ASSERT_EQ(shipped.types().size(), built_in.types().size());
  for (std::size_t i = 0; i < shipped.types().size(); ++i)
    EXPECT_EQ(fields(shipped.types()[i]), fields(built_in.types()[i]));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Types, TypicalBuildingsMatchHazus) {
  // Hazus gives the height in feet, and the spectral acceleration at yield, of which the first mode's share
  // of the mass, 0.75 to 1, is the base shear.
  for (const auto &[type, storeys, feet, period, yield] : {std::tuple{"wood", 1U, 14, 0.35, 0.4},
                                                           {"masonry", 1, 15, 0.35, 0.2},
                                                           {"concrete frame low", 2, 20, 0.4, 0.25},
                                                           {"concrete frame mid", 5, 50, 0.75, 0.208},
                                                           {"concrete frame high", 12, 120, 1.45, 0.098},
                                                           {"concrete wall", 2, 20, 0.35, 0.4},
                                                           {"steel frame", 5, 60, 1.08, 0.156}}) {
    const BuildingDesign typical = design({100, 0.3048 * feet, storeys, type, {}});
    EXPECT_NEAR(typical.period / period, 1, 0.04) << type;
    EXPECT_NEAR(typical.strength / yield, 0.89, 0.14) << type;
  }
}

TEST_F(Types, ShedsAndTowersAreSensible) {
  for (int metres = 3; metres <= 300; ++metres) {
    const BuildingDesign found = design({100, metres, {}, "", {}});
    SCOPED_TRACE(metres);
    EXPECT_EQ(found.type, metres < 12   ? "concrete frame low"
                          : metres < 25 ? "concrete frame mid"
                          : metres < 60 ? "concrete frame high"
                                        : "tower");
    EXPECT_NEAR(found.height / found.storeys, 3.5, 1.1);
    EXPECT_NEAR(found.period / found.height, 0.055, 0.026);
    EXPECT_NEAR(found.strength * found.period, 0.19, 0.11);
    EXPECT_EQ(note, "");
  }
}

TEST_F(Types, GapsAreFilledAndNoted) {
  EXPECT_EQ(design({100, {}, 20, "", {}}).height, 80);
  EXPECT_EQ(design({100, 9, 0, " Steel_Frame", {}}).type, "steel frame");
  EXPECT_EQ(design({100, 20, 1, "", {}}).storeys, 1);
  EXPECT_TRUE(std::isinf(design({100, 9, {}, "elastic", {}}).strength));
  EXPECT_EQ(note, "");
  EXPECT_EQ(design({100, 6, 9, "igloo", {}}).storeys, 2);
  EXPECT_EQ(note,
            "The type 'igloo' is unknown, so it is 'concrete frame low'. 9 storeys do not fit into 6 m, "
            "so it has 2.");
}

TEST_F(Types, OverridesReplaceTheTypesValues) {
  const BuildingDesign found =
      design({100,
              9,
              {},
              "",
              {{"period", 2}, {"damping", 0}, {"strength", 0.3}, {"hardening", 0}, {"floor_mass", 1.5}}});
  EXPECT_EQ(std::tie(found.period, found.damping, found.strength, found.hardening, found.floor_mass),
            std::tuple(2, 0, 0.3, 0, 150));
  EXPECT_THAT(note, HasSubstr("not in tonnes"));
  for (const std::string &name : BuildingTypes::override_names())
    EXPECT_LE(name.size(), 10);
}

TEST_F(Types, SenselessBuildingsAreRefused) {
  for (const auto &bad : std::vector<std::pair<BuildingTypes::Description, std::string>>{
           {{100, {}, 0, "", {}}, "neither a height nor storeys"},
           {{100, -3, {}, "", {}}, "height -3"},
           {{100, std::nan(""), {}, "", {}}, "height nan"},
           {{100, {}, 201, "", {}}, "the limit is 200"},
           {{0, 9, {}, "", {}}, "area 0"},
           {{100, 9, {}, "", {{"damping", 5}}}, "not per cent"},
           {{100, 9, {}, "", {{"period", 0}}}, "period 0"},
           {{100, 9, {}, "", {{"floor_mass", 0}}}, "floor_mass 0"},
           {{100, 9, {}, "", {{"colour", 1}}}, "'colour' is unknown"}})
    EXPECT_THAT(refusal([&] { design(bad.first); }), HasSubstr(bad.second));
}

TEST_F(Types, DamageBeginsAtEachLimit) {
  const BuildingDesign frame = design({100, 6, {}, "", {}});
  std::vector<std::string> states;
  for (const double drift : {0.0049, 0.005, 0.029, 0.03, 0.5})
    states.emplace_back(to_string(damage_state(frame, drift)));
  EXPECT_THAT(states, ElementsAre("none", "slight", "moderate", "extensive", "complete"));
}

TEST_F(Types, FragilitiesAreLognormal) {
  const BuildingDesign frame = design({100, 6, {}, "", {}});
  // One dispersion above and below a median, and the tail at two.
  EXPECT_NEAR(damage_probabilities(frame, 0.01)[1], 0.5, 1e-12);
  EXPECT_NEAR(damage_probabilities(frame, 0.005 * std::exp(0.4))[0], 0.841345, 1e-6);
  EXPECT_NEAR(damage_probabilities(frame, 0.03 * std::exp(-0.4))[2], 0.158655, 1e-6);
  EXPECT_NEAR(damage_probabilities(frame, 0.08 * std::exp(-0.8))[3], 0.022750, 1e-6);
  EXPECT_THAT(damage_distribution(frame, 0), ElementsAre(1, 0, 0, 0, 0));
  EXPECT_NEAR(damage_distribution(frame, 0.01)[1], 0.958440 - 0.5, 1e-6);
}

TEST_F(Types, DispersionsAreOptionalAndCrossingCurvesGiveNoNegativeShare) {
  EXPECT_EQ(read(header + good).types().at(0).dispersions, usual_dispersions);
  const std::string more = "dispersion,dispersion_moderate," + header;
  const BuildingDesign found = read(more + "0.1,1.5," + good).design({100, 6, {}, "", {}}, note);
  EXPECT_THAT(found.dispersions, ElementsAre(0.1, 1.5, 0.1, 0.1));
  for (const double drift : {1e-4, 0.003, 0.02, 0.05, 1.0})
    EXPECT_THAT(damage_distribution(found, drift), testing::Each(testing::Ge(0))) << drift;
  EXPECT_THAT(damage_probabilities(read(more + "0,," + good).design({100, 6, {}, "", {}}, note), 0.01),
              ElementsAre(1, 1, 0, 0));
  EXPECT_THAT(refusal([&] { read(more + "40,," + good); }), HasSubstr("natural logarithm"));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Types, DampingFollowsHazusUnlessItIsSet) {
  BuildingTypes types = built_in;
  const auto ratios = [&] {
    std::vector<double> found;
    for (const char *const type : {"wood", "masonry", "", "concrete wall", "steel frame", "tower"})
      found.push_back(types.design({100, 6, {}, type, {}}, note).damping);
    return found;
  };
  types.set_damping("");
  EXPECT_THAT(ratios(), ElementsAre(0.125, 0.1, 0.07, 0.07, 0.06, 0.06));
  types.set_damping("Steel_Frame: 0.03; 0.05; tower:0.02;");
  EXPECT_THAT(ratios(), ElementsAre(0.05, 0.05, 0.05, 0.05, 0.03, 0.02));
  for (const auto &bad :
       Cases{{"5", "not per cent"}, {"igloo: 0.1", "'igloo' is unknown"}, {"wood", "not a number"}})
    EXPECT_THAT(refusal([&] { types.set_damping(bad.first); }), HasSubstr(bad.second));
}

TEST_F(Types, HazusClassesAndCodesNameTypes) {
  for (const auto &[code, type] : Cases{{"W1", "wood"},
                                        {"urml", "masonry"},
                                        {"URM-M", "masonry"},
                                        {"C1L", "concrete frame low"},
                                        {"C1", "concrete frame mid"},
                                        {"STR.C1.H.HC", "concrete frame high"},
                                        {"C2 M", "concrete wall"},
                                        {"S1", "steel frame"},
                                        {"S1H", "tower"}}) {
    EXPECT_EQ(design({100, 15, {}, code, {}}).type, type) << code;
    EXPECT_EQ(note, "") << code;
  }
  for (const auto &[code, type] :
       Cases{{"RM1L", "concrete wall"}, {"C3L", "masonry"}, {"S2M", "steel frame"}}) {
    EXPECT_EQ(design({100, 15, {}, code, {}}).type, type) << code;
    EXPECT_THAT(note, HasSubstr("nearest type")) << code;
  }
  design({100, 15, {}, "W12", {}});
  EXPECT_THAT(note, HasSubstr("unknown"));
  EXPECT_EQ(read(header + good).design({100, 6, {}, "W1", {}}, note).type, "rc");

  BuildingTypes types = built_in;
  types.set_codes("601: Wood; hazus; W2: tower");
  for (const auto &[code, type] : Cases{{"601", "wood"}, {"w2", "tower"}, {"URML", "masonry"}})
    EXPECT_EQ(types.design({100, 6, {}, code, {}}, note).type, type);
  types.set_codes("none");
  EXPECT_EQ(types.design({100, 6, {}, "W1", {}}, note).type, "concrete frame low");
  EXPECT_THAT(refusal([&] { types.set_codes("601: igloo"); }), HasSubstr("'igloo' is unknown"));
  EXPECT_THAT(refusal([&] { types.set_codes("wood"); }), HasSubstr("no code"));
}

TEST_F(Types, CodeLevelsComeFromClassYearAndTypeInThatOrder) {
  BuildingTypes types = built_in;
  types.set_code_levels("Low; wood: moderate-code; 1950: PC; 1981: high");
  const auto level = [&](const char *type, const std::optional<double> year) {
    return std::string(to_string(types.design({100, 6, {}, type, {}, year}, note).code_level));
  };
  EXPECT_THAT((std::array{level("", {}), level("wood", {}), level("wood", 1949), level("wood", 1950),
                          level("", 1981), level("", 9999), level("C1.L.MC", 1990)}),
              ElementsAre("low", "moderate", "moderate", "pre", "high", "low", "moderate"));

  // Hazus' C1L of low code yields at 0.062 g, against 0.25.
  const BuildingDesign high = design({100, 6, {}, "C1L", {}}), low = design({100, 6, {}, "C1.L.LC", {}});
  EXPECT_NEAR(low.strength / high.strength, 0.248, 1e-9);
  EXPECT_THAT(low.drift_limits, testing::Pointwise(testing::DoubleNear(1e-9), {0.005, 0.008, 0.02, 0.05}));
  EXPECT_THAT(refusal([&] { types.set_code_levels("1981: new"); }), HasSubstr("'new' is not"));
}

TEST_F(Types, StatedUnitsAreConvertedAndMisspeltColumnsRefused) {
  const BuildingTypes types =
      read("type,default_from,story height (ft),floor_mass (t/m2),period_factor,period_exponent,damping (%),"
           "slight (%),moderate,extensive,complete,beta\nrc,0,10,0.9,0.02,1,3,0.4,1%,0.03,0.08,0.6\n");
  const BuildingType &type = types.types().at(0);
  EXPECT_THAT(
      (std::array{type.storey_height, type.floor_mass, type.damping, type.drift_limits[0],
                  type.drift_limits[1], type.dispersions[3]}),
      testing::Pointwise(testing::DoubleNear(1e-12), std::array{3.048, 900., 0.03, 0.004, 0.01, 0.6}));
  std::string slip = header;
  slip.replace(slip.find("yield"), 5, "yeild");
  EXPECT_THAT(refusal([&] { read(slip + good); }), HasSubstr("Did you mean 'yield_drift'"));
  EXPECT_THAT(refusal([&] { read("name,damping\na,0.05"); }),
              testing::AllOf(HasSubstr("floor_mass"), HasSubstr("complete")));
}

TEST_F(Types, ASpreadsheetsTableIsRead) {
  const BuildingTypes types =
      read("\uFEFFOur town;;\r\nStrength;Name;Default from (m);Storey height [m];Floor mass (kg/m²);"
           "Period factor;Period exponent;Damping;Slight;Moderate;Extensive;Complete;Yield drift;Remark\r\n"
           "0,4;rc;0;3;900;0,02;1;0,03;0,004;0,01;0,03;0,08;0,002;new\r\n;;;\r\n");
  EXPECT_EQ(fields(types.types().at(0)), fields(read(header + good).types().at(0)));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("'Remark' is unknown")));

  // The lower of the two strengths holds.
  EXPECT_EQ(types.design({100, 6, {}, "", {}}, note).strength, 0.4);
  EXPECT_LT(types.design({100, 90, {}, "", {}}, note).strength, 0.2);
}

TEST_F(Types, BadTablesAreRefused) {
  for (const auto &bad : Cases{{"", "default_from of 0"},
                               {"a,5,3,900,0.02,1,0.03" + limits, "default_from of 0"},
                               {good + "RC,,3,900,0.02,1,0.03" + limits, "line 3: the name 'RC'"},
                               {good + "b,0,3,900,0.02,1,0.03" + limits, "already the default from 0"},
                               {"a,0,3,900,0.02,1,3" + limits, "column 'damping': 3 is not between"},
                               {"a,0,3,,0.02,1,0.03" + limits, "column 'floor_mass'"},
                               {"a,0,3,900,0.02,1,0.03,0.4,1,3,8", "not per cent"},
                               {"a,0,3,900,0.02,1,0.03,0.01,0.004,0.03,0.08", "do not rise"}})
    EXPECT_THAT(refusal([&] { read(header + bad.first); }), HasSubstr(bad.second));
  EXPECT_THAT(refusal([&] { read("name,damping\na,0.05"); }), HasSubstr("storey_height"));
}

} // namespace
} // namespace jiban
