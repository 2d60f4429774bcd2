#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>
#include <jiban/tables/receiver.h>

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace jiban {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(Receivers, ListsAreToldFromFiles) {
  for (const char *text : {"top: 0, 0, 0", "St.Mary: 1.5, 2, 3.5e0;", "0, 0, 0", "top: 0 0 0"})
    EXPECT_TRUE(is_receiver_list(text)) << text;
  for (const char *text : {"", "receivers", "a/b.csv", "run 12:30/east, west.csv "})
    EXPECT_FALSE(is_receiver_list(text)) << text;
}

TEST(Receivers, ListAndTablesAgree) {
  const ScratchFolder folder;
  const auto expected =
      ElementsAre(FieldsAre("top", 500000.125, -2, 0, false), FieldsAre("Deep well", 3, 4, 12.5, false));
  EXPECT_THAT(parse_receivers(" top:500000.125,-2,0 ; Deep well : 3, 4, 12.5;"), expected);
  for (const char *content :
       {"name,east,north,depth\ntop,500000.125,-2,0\nDeep well,3,4,12.5\n",
        "Array\r\nDepth [m];North;East;Name;Latitude\r\n0;-2;500.000,125;top;35\r\n12,5;4;3;Deep "
        "well;35\r\n"})
    EXPECT_THAT(read_receivers(folder.write("r.csv", content)), expected);
}

TEST(Receivers, TablesMayUseOtherNamesAndUnits) {
  const ScratchFolder folder;
  for (const char *content : {"Station,Easting (km),Northing (km),Depth (ft)\n#1 school,0.5,2,10\n",
                              "id,name,x,y,depth_cm\n7,#1 school,500,2000,304.8\n"})
    EXPECT_THAT(read_receivers(folder.write("r.csv", content)),
                ElementsAre(FieldsAre("#1 school", 500, 2000, testing::DoubleEq(3.048), false)));
}

TEST(Receivers, TablesMayGiveDegrees) {
  const ScratchFolder folder;
  for (const char *content : {"name,longitude,latitude,depth\na,-139.75,35.5,2\n",
                              "Sites\nLat [deg];LON (°);Name;Depth\n35,5;-139,75;a;2\n"})
    EXPECT_THAT(read_receivers(folder.write("r.csv", content)),
                ElementsAre(FieldsAre("a", -139.75, 35.5, 2, true)));
}

TEST(Receivers, BadListsAreRefused) {
  for (const auto &bad : Cases{{" ; ", "the list is empty"},
                               {"0, 0, 0", "no ':' follows the name. Write 'name: east"},
                               {"a: 0, 0", "not three numbers"},
                               {"a: 0, 0, 0 b: 1, 1, 1", "not three numbers"},
                               {"a: 0, 0, 0; b: 0, x, 0", "entry 2 ('b: 0, x, 0'): 'x' is not"},
                               {"a: 1,000, 5", "may group thousands"},
                               {"a: 0, 0, -1", "depth -1 is negative"},
                               {": 0, 0, 0", "name is empty"},
                               {"\xff: 0, 0, 0", "not UTF-8"},
                               {std::string(70, '/') + ": 0, 0, 0", "limit of 200 bytes"},
                               {"Zürich: 0, 0, 0; ZÜRICH: 1, 1, 1", "repeats 'Zürich'"}})
    EXPECT_THAT(refusal([&] { parse_receivers(bad.first); }), HasSubstr(bad.second));
}

TEST(Receivers, BadTablesAreRefused) {
  const ScratchFolder folder;
  for (const auto &bad : Cases{{"name,east,north,depth\n", "no rows"},
                               {"name,east,north\na,0,0", "'depth' is missing"},
                               {"name,longitude,latitude,depth\na,35,139,0", "swapped"},
                               {"name,lon,lat,depth\na,500000,4000000,0", "line 2: longitude 500000"},
                               {"name,lon (m),lat,depth\na,2,1,0", "unit 'm'"},
                               {"station,z\na,0", "columns 'east', 'north', 'depth' are missing"},
                               {"name,lon,north,depth\na,139,35,0", "'latitude' is missing"},
                               {"name,east (deg),north,depth\na,0,0,0", "unit 'deg'"},
                               {"name,east,north,depth\na,0,0,-3", "line 2, column 'depth'"},
                               {"name,east,north,depth\na,0,0,0\nA,0,0,0", "line 3, column 'name'"}})
    EXPECT_THAT(refusal([&] { read_receivers(folder.write("r.csv", bad.first)); }), HasSubstr(bad.second));
}

TEST(Receivers, AtMostTenThousand) {
  const ScratchFolder folder;
  std::string list;
  std::string table = "name,east,north,depth\n";
  for (int i = 0; i < 10'000; ++i) {
    list += concat(i, ":0,0,0;");
    table += concat(i, ",0,0,0\n");
  }
  EXPECT_EQ(parse_receivers(list).size(), 10'000U);
  EXPECT_EQ(read_receivers(folder.write("r.csv", table)).size(), 10'000U);
  EXPECT_THAT(refusal([&] { parse_receivers(list + "a:0,0,0"); }), HasSubstr("limit of 10000"));
  EXPECT_THAT(refusal([&] { read_receivers(folder.write("r.csv", table + "a,0,0,0")); }),
              HasSubstr("limit of 10000"));
}

TEST(Receivers, StemsKeepLettersAndEncodeTheRest) {
  EXPECT_EQ(Receiver{"東京 No.1"}.file_stem(), "東京 No.1");
  EXPECT_EQ(Receiver{"../a\\5%\t"}.file_stem(), "%2E.%2Fa%5C5%25%09");
  EXPECT_THROW(Receiver{}.file_stem(), InputError);
}

TEST(Receivers, RandomNamesGiveDistinctStemsInOneFolder) {
  std::mt19937 random(4);
  const std::string keys = "./%2EF5 ";
  std::map<std::string, std::string> names;
  for (int trial = 0; trial < 5000; ++trial) {
    Receiver receiver;
    for (auto n = 1 + random() % 4; n > 0; --n)
      receiver.name += keys[random() % keys.size()];
    const std::string stem = receiver.file_stem();
    EXPECT_EQ(names.emplace(stem, receiver.name).first->second, receiver.name);
    EXPECT_EQ(stem.find('/'), std::string::npos);
    EXPECT_NE(stem.front(), '.');
  }
}

} // namespace
} // namespace jiban
