// Sources that need the model: in degrees, at elevations, and in CMTSOLUTION and SRF files.

#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>
#include <jiban/signal/source.h>

#include <gmock/gmock.h>

namespace jiban {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;
using Moment = std::array<double, 6>;

class PlacedSources : public testing::Test {
protected:
  PlacedSources() {
    ground.project = [](SourceGround::Places places) {
      for (auto &[x, y] : places) {
        x *= 1000;
        y *= 2000;
      }
      return places;
    };
    ground.surface = [](const PointSource &source) { return source.east / 10; };
    ground.material = [](const PointSource &source) { return Material{2000, 1e10, 1e7 * source.depth}; };
  }

  std::vector<PointSource> read(const std::string &content) {
    return read_sources(folder.write("sources", content), warnings, ground);
  }

  std::string refusal_of(const std::string &content) {
    return refusal([&] { read(content); });
  }

  /// The moment of a fault of 1e15 N m in a table.
  Moment fault(const double strike, const double dip, const double rake) {
    return read(concat("east,north,depth,onset,duration,strike,dip,rake,moment\n0,0,900,0,1,", strike, ',',
                       dip, ',', rake, ",1e15"))[0]
        .moment;
  }

  static std::string cmt(const double shift = 0, const double half_duration = 1.5, const int second = 0) {
    return concat(" PDEW2020  2  3  4  5 ", second,
                  ".50  35.1000  139.2000  10.0 4.0 4.0 A PLACE\nevent name:  202002030405A\ntime shift: ",
                  shift, "\nhalf duration: ", half_duration,
                  "\nlatitude:  35.0\nlongitude: 139.0\ndepth:  2.5\nMrr: 1.0e+21\nMtt: 2.0D+21\nMpp: "
                  "-3.0e+21\nMrt: 4.0e+21\nMrp: 5.0e+21\nMtp: 6.0e+21\n");
  }

  /// One square kilometre that slips by 0.1 m, in rock of the rigidity 1e10 Pa.
  static std::string srf_point(const std::string &material = " 2.0e5 2.5",
                               const std::string &slips = "10 5 0 0 0 0") {
    return "139 35 1.0 30 60 1.0e10 0.5 0.1" + material + "\n110 " + slips + "\n0 25 75\n0 0\n";
  }

  SourceGround ground;
  ScratchFolder folder;
  Warnings warnings;
};

TEST_F(PlacedSources, DegreesAreProjectedAndElevationsKept) {
  for (const char *place : {"longitude,latitude,elevation", "Lon (°E),Lat (deg),z [m]"}) {
    const auto sources = read(concat(place, ",onset,duration,fx\n1,2,-1000,0,1,5\n3,2,-1000,0,1,5\n"));
    ASSERT_EQ(sources.size(), 2);
    EXPECT_THAT((std::array{sources[1].east, sources[1].north}), ElementsAre(3000, 4000));
    EXPECT_THAT((std::array{sources[0].depth, sources[1].depth}), ElementsAre(1100, 1300));
    EXPECT_EQ(sources[1].elevation, -1000);
    EXPECT_THAT(warnings, IsEmpty());
  }
  EXPECT_THAT(refusal_of("x,y,z,onset,duration,fx\n0,0,1000,0,1,5"),
              HasSubstr("above the ground surface at 0 m"));
  EXPECT_EQ(read("x,y,z,depth,onset,duration,fx\n0,0,1000,200,0,1,5")[0].depth, 200);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("column 'z': the column is ignored")));
}

TEST_F(PlacedSources, StrikesAndCompassAxesCountFromTrueNorth) {
  const Moment on_grid = fault(50, 60, 110), plain = fault(30, 60, 110);
  ground.true_north = 20;
  EXPECT_THAT(fault(30, 60, 110), Pointwise(DoubleNear(1), on_grid));
  EXPECT_THAT(read("2.0\nPOINTS 1\n" + srf_point())[0].moment, Pointwise(DoubleNear(10), on_grid));
  const auto [xx, yy, zz, xy, yz, xz] = plain;
  const std::string place = "east,north,depth,onset,duration,";
  EXPECT_THAT(read(concat(place, "mpp,mtt,mrr,mtp,mrt,mrp\n0,0,900,0,1,", xx, ',', yy, ',', zz, ',', -xy, ',',
                          -yz, ',', xz))[0]
                  .moment,
              Pointwise(DoubleNear(1e10), on_grid));
  EXPECT_EQ(read(place + "mxy\n0,0,900,0,1,5")[0].moment, (Moment{0, 0, 0, 5}));
}

TEST_F(PlacedSources, Cmtsolution) {
  const auto sources = read(cmt() + "\n" + cmt(4, 0.5) + cmt(0, 1.5, 10));
  ASSERT_EQ(sources.size(), 3);
  EXPECT_THAT((std::array{sources[0].east, sources[0].north, sources[0].depth}),
              ElementsAre(139e3, 70e3, 2500));
  EXPECT_THAT(sources[0].moment, Pointwise(DoubleNear(1), Moment{-3e14, 2e14, 1e14, -6e14, -4e14, 5e14}));
  // The centroids keep their distance in time, and the first source starts at zero.
  EXPECT_THAT((std::array{sources[0].onset, sources[1].onset, sources[2].onset}), ElementsAre(0, 5, 10));
  EXPECT_THAT((std::array{sources[0].duration, sources[1].duration}), ElementsAre(3, 1));
  EXPECT_EQ(read(cmt(4))[0].onset, 2.5);
  EXPECT_THAT(warnings, IsEmpty());

  EXPECT_THAT(refusal_of(cmt(0, 0)), HasSubstr("half duration"));
  ground.impulse_duration = 0.2;
  EXPECT_EQ(read(cmt(0, 0))[0].duration, 0.2);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("0.2 s")));
  EXPECT_THAT(refusal_of(cmt().substr(0, cmt().find("Mrp"))), HasSubstr("lacks 'mrp', 'mtp'"));
}

TEST_F(PlacedSources, CmtsolutionInMetres) {
  std::string text = cmt();
  text.replace(text.find("latitude"), text.find("depth") - text.find("latitude"),
               "latorUTM: 67000\nlongorUTM: 55000\n");
  EXPECT_EQ(read(text)[0].east, 55000);
  EXPECT_EQ(read(text)[0].north, 67000);
}

TEST_F(PlacedSources, SrfOfBothVersions) {
  const std::string plane = "PLANE 1\n139 35 2 1 2.0 1.0\n30 60 0.5 0 0.5\n";
  for (const std::string &content :
       {"2.0\n# A comment\n" + plane + "POINTS 2\n" + srf_point() + srf_point(" 2e5 2.5", "0 5 0 0 0 0"),
        "2.0\nPOINTS 0\nPOINTS 1\n" + srf_point(" -1 -1"), "1.0\n" + plane + "POINTS 1\n" + srf_point("")}) {
    const auto sources = read(content);
    ASSERT_EQ(sources.size(), 1);
    const PointSource &source = sources[0];
    EXPECT_THAT((std::array{source.east, source.north, source.depth, source.onset}),
                ElementsAre(139e3, 70e3, 1000, 0.5));
    EXPECT_THAT(source.moment, Pointwise(DoubleNear(10), fault(30, 60, 110)));
    // The file's rates, and not the common shape.
    for (const auto &[time, slip] :
         {std::pair{0.4, 0.}, {0.55, 1. / 32}, {0.6, 1. / 8}, {0.7, 5. / 8}, {0.8, 1.}, {9., 1.}})
      EXPECT_NEAR(TimeFunction("ricker")(time, source), slip, 1e-12) << time;
  }
}

TEST_F(PlacedSources, SrfSlipAcrossTheRakeAndOpening) {
  EXPECT_THAT(read("2.0\nPOINTS 1\n" + srf_point(" 2e5 2.5", "0 0 10 5 0 0"))[0].moment,
              Pointwise(DoubleNear(10), fault(30, 60, 200)));
  EXPECT_THAT(read("1.0\nPOINTS 1\n139 35 1.0 0 90 1e10 0 0.1\n0 0 0 0 0 10 2\n0 100\n")[0].moment,
              Pointwise(DoubleNear(10), Moment{3e15, 1e15, 1e15}));
}

TEST_F(PlacedSources, BadFilesAreNamed) {
  for (const auto &[content, cause] : std::vector<std::pair<std::string, std::string>>{
           {"2.0\nPOINTS 2\n" + srf_point(), "ends before its last point"},
           {"2.0\nPOINTS 1\n" + srf_point() + srf_point(), "line 7: '139' stands where"},
           {"3.0\nPOINTS 1\n" + srf_point(), "version '3.0'"},
           {"2.0\nPOINTS 99999999\n", "from 0 to 1000000"},
           {"2.0\nPOINTS 1\n" + srf_point(" 2000 2500"), "cm/s and g/cm3"},
           {"2.0\nPOINTS 1\n" + srf_point(" 2e5 2.5", "10 0 0 5 0 0"), "add up to nothing"},
           {"<?xml version='1.0'?>\n<quakeml/>", "QuakeML"},
           {"PDE 2020\nC2020 B: 0\nCENTROID:  1.0 0.1 35.0\n", "NDK"}})
    EXPECT_THAT(refusal_of(content), HasSubstr(cause));
}

} // namespace
} // namespace jiban
