// What the attributes of footprints mean.

#include "geo/footprint_files.h"

namespace jiban {
namespace {

class Attributes : public Footprints {
protected:
  FootprintSettings with(const std::vector<std::string> &properties) const {
    std::vector<std::string> members;
    members.reserve(properties.size());
    for (const std::string &text : properties)
      members.push_back(R"("properties":{)" + text + "}");
    FootprintSettings settings = json(members);
    settings.keeps_heightless = true;
    return settings;
  }

  /// The footprint with these properties, beside a plain building.
  Footprint one(const std::string &properties, bool screening = true) {
    FootprintSettings settings = with({properties, R"("height":5,"building":"yes")"});
    settings.screening = screening;
    return FootprintFile(settings, {}).read({{}, {}, {50, 50}}, warnings)[0];
  }
};

TEST_F(Attributes, TheUsualNamesServe) {
  for (const std::string name : {"building:levels", "building_l", "levels", "num_floors", "NumberOfStories",
                                 "storeysAboveGround", "STORIES", "NoOfStories", "no_floors"})
    EXPECT_EQ(one('"' + name + R"(":"5")").storeys, 5U) << name;
  for (const std::string name : {"measuredHeight", "building:height", "BLDG_HEIGHT", "bldg_hgt",
                                 "height_mean", "height_m", "Height (m)"})
    EXPECT_EQ(one('"' + name + R"(":9)").height, 9) << name;
  for (const std::string name : {"height_ft", "HeightFt", "height [feet]"})
    EXPECT_EQ(one('"' + name + R"(":100)").height, 30.48) << name;
  EXPECT_EQ(one(R"("est_height":7,"height":9)").height, 9);
  EXPECT_EQ(one(R"("est_height":7,"height":null)").height, 7);
  EXPECT_EQ(one(R"("type":"Building","StructureType":"W1","height":5)").type, "W1");
  EXPECT_EQ(one(R"("type":"wood","StructureType":"S1","height":5)").type, "wood");
  EXPECT_EQ(one(R"("osm_id":71,"height":5)").id, "71");
  EXPECT_EQ(one(R"("tags":{"building":"yes","building:levels":4})").storeys, 4U);
  const Footprint tagged =
      one(R"("other_tags":"\"name\"=>\"a, b=c\",\"note\"=>\"\",\"building:levels\"=>\"4\"")");
  EXPECT_EQ(tagged.storeys, 4U);
  EXPECT_THAT(one(R"("measuredHeight":9,"storeysAboveGround":9999)").reason, IsEmpty());
}

TEST_F(Attributes, NamedFieldsReplaceTheUsualOnes) {
  FootprintSettings settings = with({R"("a":7,"levels":3,"top_ft":100)", R"("b":8,"levels":3)"});
  settings.height_field = "A, b";
  settings.storeys_field = "storeys, none";
  const auto found = read(settings);
  EXPECT_EQ(found[0].height, 7);
  EXPECT_EQ(found[1].height, 8);
  EXPECT_FALSE(found[0].storeys);
  settings.height_field = "top_ft";
  EXPECT_EQ(read(settings)[0].height, 30.48);
  settings.height_field = "c";
  settings.type_field = "d";
  EXPECT_THAT(refusal([&] { read(settings); }),
              AllOf(HasSubstr("'c' is missing"), HasSubstr("'d' is missing")));
}

TEST_F(Attributes, HeightsAndStoreysHaveManySpellings) {
  for (const auto &[text, metres] : std::vector<std::pair<std::string, double>>{{"12m", 12},
                                                                                {"12,5 m", 12.5},
                                                                                {"1200 cm", 12},
                                                                                {"40'", 12.192},
                                                                                {R"(40'6\")", 12.3444},
                                                                                {"40 ft 6 in", 12.3444},
                                                                                {"9;12", 12},
                                                                                {"30-40 ft", 12.192},
                                                                                {"~12", 12},
                                                                                {"1.2e1", 12}})
    EXPECT_NEAR(one(R"("height":")" + text + '"').height.value_or(0), metres, 1e-9) << text;
  for (const std::string text :
       {"3;4", "4; 3", "2-4", "2 – 4", "3, 4", "3/4", "2 to 4", "4+", "4 floors", "3.6"})
    EXPECT_EQ(one(R"("levels":")" + text + '"').storeys, 4U) << text;
  for (const std::string text : {"many", "-4", "3;x", "4 m"})
    EXPECT_THAT(one(R"("height":9,"levels":")" + text + '"').reason, HasSubstr("ignored")) << text;
  EXPECT_FALSE(one(R"("levels":"3;4")", false).storeys);
}

TEST_F(Attributes, AHeightThatContradictsTheStoreysIsDoubted) {
  const Footprint house = one(R"("height":103,"storeys":2)");
  EXPECT_FALSE(house.height);
  EXPECT_EQ(house.storeys, 2U);
  EXPECT_THAT(house.reason, HasSubstr("roof's elevation"));
  const Footprint church = one(R"("height":24,"storeys":1)");
  EXPECT_EQ(church.height, 24);
  EXPECT_EQ(church.status, Status::repaired);
  for (const char *const fine : {R"("height":15,"storeys":1)", R"("height":310,"storeys":72)"})
    EXPECT_EQ(one(fine).status, Status::ok) << fine;
  EXPECT_EQ(one(R"("height":103,"storeys":2)", false).height, 103);
}

TEST_F(Attributes, WhatIsNotOnTheGroundIsDroppedOrNoted) {
  for (const auto &[properties, status, reason] : std::vector<std::tuple<std::string, Status, std::string>>{
           {R"("height":9,"is_underground":true)", Status::dropped, "underground"},
           {R"("height":9,"location":"Underground")", Status::dropped, "underground"},
           {R"("building":"yes","layer":"-1")", Status::dropped, "underground"},
           {R"("building":"yes","building:levels":0,"building:levels:underground":2)", Status::dropped,
            "underground"},
           {R"("building":"roof")", Status::dropped, "roof"},
           {R"("landuse":"grass")", Status::dropped, "not marked as a building"},
           {R"("height":9,"layer":-1)", Status::repaired, "may mean underground"},
           {R"("height":30,"min_height":"20 m")", Status::repaired, "raised"},
           {R"("levels":8,"building:min_level":6)", Status::repaired, "raised"},
           {R"("height":9,"is_underground":false,"min_height":0,"layer":1,"location":"1")", Status::ok, ""},
           {R"("building":"yes")", Status::ok, ""}}) {
    const Footprint found = one(properties);
    EXPECT_EQ(found.status, status) << properties;
    EXPECT_THAT(found.reason, HasSubstr(reason)) << properties;
    EXPECT_EQ(one(properties, false).status, Status::ok) << properties;
  }
  EXPECT_THAT(refusal([&] { read(with({R"("height":9,"is_underground":true)"})); }),
              HasSubstr("underground"));
}

TEST_F(Attributes, AFileWithoutHeightsNeedsADefault) {
  FootprintSettings settings = with({R"("building":"house")"});
  EXPECT_THAT(refusal([&] { read(settings); }), HasSubstr("Buildings/Default height"));
  settings.default_height = 7;
  EXPECT_EQ(read(settings)[0].status, Status::ok);
}

TEST_F(Attributes, HeightsAreInTheUnitThatTheFileOrTheUserStates) {
  const Projection feet("EPSG:2263");
  const auto rows = [](const std::string &values) {
    std::string text;
    for (int k = 0; k < 3; ++k)
      text += concat(k, ";", box(990'000 + 80 * k, 200'000, 40, 50), ";", values, "\n");
    return text;
  };
  FootprintSettings settings = table(rows("30;3"));
  EXPECT_NEAR(read(settings, feet)[0].height.value_or(0), 9.144, 1e-4);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("feet")));
  EXPECT_THAT(refusal([&] { read(settings); }), HasSubstr("seem to be in feet"));
  settings.length_unit = 0.3048;
  EXPECT_NEAR(read(settings)[0].height.value_or(0), 9.144, 1e-9);

  settings = table(rows("9;3"));
  EXPECT_THAT(refusal([&] { read(settings, feet); }), HasSubstr("seem to be in metres"));
  settings.length_unit = 1;
  EXPECT_EQ(read(settings, feet)[0].height, 9);
  EXPECT_EQ(read(table(rows("9 m;3")), feet)[0].height, 9);
  EXPECT_EQ(read(table(rows("9"), "id;wkt;height (m)\n"), feet)[0].height, 9);

  settings = table(rows("30"), "id;wkt;height (ft)\n");
  settings.length_unit = 1;
  EXPECT_THAT(refusal([&] { read(settings); }), AllOf(HasSubstr("'ft'"), HasSubstr("Buildings/Length unit")));
}

TEST_F(Attributes, NumbersAreReadOnlyOnRequestAndInTheirUnits) {
  FootprintSettings settings = table(box(0, 0, 9, 9) + ";9;3;5;0.9;4 %\n",
                                     "wkt;height;period;strength (%);floor_mass [t/m2];damping\n");
  EXPECT_THAT(read(settings)[0].numbers, IsEmpty());
  EXPECT_TRUE(FootprintFile(settings, {}).has_number_field("strength"));
  EXPECT_FALSE(FootprintFile(settings, {}).has_number_field("hardening"));
  settings.number_fields = {"strength", "floor_mass", "damping"};
  using testing::Pair;
  EXPECT_THAT(read(settings)[0].numbers,
              ElementsAre(Pair("damping", 0.04), Pair("floor_mass", 900), Pair("strength", 0.05)));

  const std::vector<std::string> numbers = settings.number_fields;
  for (FootprintSettings ambiguous : {table(box(0, 0, 9, 9) + ";9;1,200\n", "wkt;height;floor_mass\n"),
                                      with({R"("height":9,"floor_mass":"1,200")"})}) {
    ambiguous.number_fields = numbers;
    EXPECT_THAT(refusal([&] { read(ambiguous); }), HasSubstr("ambiguous"));
  }
}

} // namespace
} // namespace jiban
