#include "base/refusal.h"

#include <jiban/city/district.h>

#include <gmock/gmock.h>

namespace jiban {
namespace {

Footprint plot(std::optional<double> height, std::optional<unsigned int> storeys = {}) {
  Footprint footprint;
  footprint.area = 100;
  footprint.height = height;
  footprint.storeys = storeys;
  return footprint;
}

TEST(District, AMissingHeightIsTheMedianOfTheOthersAndMarkedAsAssumed) {
  Warnings warnings;
  const BuildingTypes types("", warnings);
  std::vector<Footprint> plots = {plot(4), plot({}), plot({}, 3), plot(80), plot(500)};
  plots.back().status = Footprint::Status::dropped;
  const District district({}, plots, types, warnings);
  EXPECT_NEAR(district.designs[1].value().height, 9.9, 1e-12);
  EXPECT_EQ(district.footprints[1].status, Footprint::Status::repaired);
  EXPECT_THAT(district.footprints[1].reason, testing::HasSubstr("9.9 m is assumed"));
  EXPECT_EQ(district.count(Footprint::Status::ok), 3);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("Buildings/Default height")));

  EXPECT_EQ(District({}, plots, types, warnings, 7).designs[1].value().height, 7);
  EXPECT_EQ(District({}, {plot({})}, types, warnings, 7).designs[0].value().storeys, 2);
  EXPECT_THAT(refusal([&] { District({}, {plot({})}, types, warnings); }),
              testing::HasSubstr("Buildings/Default height"));
}

} // namespace
} // namespace jiban
