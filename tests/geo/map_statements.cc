// What maps state about their north, datum, units and vertical axis.

#include "geo/footprint_files.h"
#include "geo/raster.h"

namespace jiban {
namespace {

TEST(TrueNorth, FollowsTheMeridian) {
  const auto north = [](const char *code, const MapPoint &site) {
    const Projection projection(code);
    const MapPoint centre = Projection::longitude_latitude().transform({site}, projection)[0];
    return MapFrame{projection, {centre[0] - 500, centre[1] - 300}, {1000, 600}}.true_north();
  };
  // The meridians of a cone converge by its constant times the longitude, and those of UTM by the sine of the
  // latitude. Albers' constant is the mean sine of its parallels, 29.5 and 45.5 degrees, on a sphere.
  EXPECT_NEAR(north("EPSG:5070", {-122, 47}), 26 * 0.60284, 0.01);
  EXPECT_NEAR(north("EPSG:32632", {11, 30}), -1, 1e-3);
  EXPECT_NEAR(north("EPSG:32732", {11, -30}), 1, 1e-3);
  EXPECT_EQ(MapFrame{}.true_north(), 0);
}

TEST(DatumShift, IsNeverLeftOutWhereItPlacesData) {
  const Projection degrees = Projection::longitude_latitude();
  const std::string bessel = "+proj=tmerc +lat_0=36 +lon_0=139.8333333333 +k=0.9999 +ellps=bessel";
  for (const std::string &text : {std::string("EPSG:3828"), bessel})
    EXPECT_THAT(refusal([&] {
                  degrees.transform({{121.5, 25}}, Projection(text));
                }),
                HasSubstr("No datum shift"))
        << text;
  const MapPoint known = degrees.transform({{139.77, 35.68}}, Projection("EPSG:30169"))[0];
  const MapPoint given =
      degrees.transform({{139.77, 35.68}}, Projection(bessel + " +towgs84=-146.414,507.337,680.507"))[0];
  EXPECT_LT(std::hypot(known[0] - given[0], known[1] - given[1]), 10);
  EXPECT_NEAR(degrees.transform({{9, 60}}, Projection("+proj=utm +zone=32 +ellps=GRS80"))[0][0], 500'000,
              1e-3);

  // Maps that are all on such a datum need no shift.
  const Projection old_grid("EPSG:3828"), old_degrees("EPSG:3821");
  EXPECT_EQ(choose_projection({}, old_grid, {300'000, 2'765'000}).definition(), "EPSG:3828");
  EXPECT_NEAR((MapFrame{old_grid, {250'000, 2'765'000}, {}}.true_north()), 0, 1e-6);
  const Projection zone(choose_projection({}, old_degrees, {123, 25}).definition());
  EXPECT_NEAR(old_degrees.transform({{123, 25}}, zone)[0][0], 500'000, 1e-3);
}

TEST_F(Footprints, AnUnknownDatumShiftIsReported) {
  const FootprintFile file(table("a;" + box(121.5, 25, 1e-4, 1e-4) + ";9;\n"),
                           Projection::longitude_latitude());
  file.read(file.extent(Projection("EPSG:3826")), warnings);
  EXPECT_THAT(warnings, IsEmpty());
  file.read(file.extent(Projection("EPSG:3828")), warnings);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no datum shift")));
}

class StatedRasters : public testing::Test {
protected:
  /// Two by two pixels of 10 units that hold one value, with these elements in the dataset and in the band.
  Raster uniform(const std::string &value, const std::string &system, const std::string &band = {}) {
    folder.write("v.asc", concat("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n", value, ' ',
                                 value, '\n', value, ' ', value));
    return {folder.write(
                "v.vrt",
                concat("<VRTDataset rasterXSize='2' rasterYSize='2'><SRS>", system,
                       "</SRS><GeoTransform>0,10,0,20,0,-10</GeoTransform><VRTRasterBand dataType='Float64'>",
                       band,
                       "<SimpleSource><SourceFilename relativeToVRT='1'>v.asc</SourceFilename></SimpleSource>"
                       "</VRTRasterBand></VRTDataset>")),
            {}};
  }

  double value_of(const Raster &raster, Raster::Values wanted = Raster::Values::elevations) {
    const MapFrame frame = raster.extent(choose_projection({}, raster.projection(), raster.centre()));
    return raster.read(frame, 5, warnings, wanted).at(0, 0);
  }

  static std::string unit(const std::string &text) { return "<UnitType>" + text + "</UnitType>"; }

  ScratchFolder folder;
  Warnings warnings;
};

TEST_F(StatedRasters, TheUnitComesBeforeTheLimitOfHoles) {
  for (const auto &[stored, name, metres] : {std::tuple{"1200000", "mm", 1200.0},
                                             {"120000", "Centimetres", 1200.0},
                                             {"1.2", "km", 1200.0},
                                             {"100", "feet above sea level", 30.48},
                                             {"12", "in m a.s.l.", 12.0}})
    EXPECT_NEAR(value_of(uniform(stored, "", unit(name))), metres, 1e-9) << name;
  EXPECT_THAT(warnings, IsEmpty());
  for (const char *const hole : {"-99999", "-999999", "-3.4e38"})
    EXPECT_THAT(refusal([&] { value_of(uniform(hole, "", unit("mm"))); }), HasSubstr("no rectangle")) << hole;
  EXPECT_THAT(refusal([&] { uniform("300", "", unit("m/s")); }), HasSubstr("not a length"));
}

TEST_F(StatedRasters, ADownwardAxisGivesNegativeElevationsAndPositiveLengths) {
  for (const auto &[system, band, metres] :
       {std::tuple{"EPSG:6677+5715", "", 20.0},
        {"EPSG:6677+6358", "", 20 * 1200 / 3937.0},
        {"", "<Metadata><MDI key='positive'>down</MDI></Metadata>", 20.0}}) {
    EXPECT_NEAR(value_of(uniform("20", system, band)), -metres, 1e-9) << system;
    EXPECT_NEAR(value_of(uniform("20", system, band), Raster::Values::lengths), metres, 1e-9) << system;
  }
  EXPECT_NEAR(value_of(uniform("20", "EPSG:6677+8228"), Raster::Values::lengths), 6.096, 1e-9);
  EXPECT_THAT(refusal([&] { value_of(uniform("-20", ""), Raster::Values::lengths); }),
              HasSubstr("are positive"));
}

TEST_F(StatedRasters, ALocalSystemInFeetIsConverted) {
  const Raster raster = uniform("10", R"(LOCAL_CS["site grid",UNIT["foot",0.3048]])", unit("ft"));
  EXPECT_NEAR(raster.extent({}).size[0], 6.096, 1e-9);
  EXPECT_NEAR(value_of(raster), 3.048, 1e-9);
}

TEST_F(StatedRasters, ArcInfoStatesTheUnitOfElevations) {
  const auto grid = folder.write(
      "dem.asc", "ncols 2\nnrows 2\nxllcorner 560000\nyllcorner 4180000\ncellsize 20\n100 100\n100 100\n");
  for (const auto &[word, metres] :
       {std::pair{"FEET", 30.48}, {"meters", 100.0}, {"NO", 100.0}, {"100", 1.0}}) {
    folder.write("dem.prj", concat("Projection UTM\r\nZone 10\r\nDatum NAD83\r\nZunits   ", word,
                                   "\r\nUnits METERS\r\nParameters\r\n"));
    EXPECT_NEAR(value_of(Raster(grid, {})), metres, 1e-9) << word;
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(StatedRasters, CornersMayBeInDegreesAndMinutes) {
  const auto centre = [&](const std::string &header) {
    return Raster(folder.write("a.asc", header + "\n1 2\n3 4\n"), Projection::longitude_latitude()).centre();
  };
  const std::string arc = "ncols 2\nnrows 2\n";
  for (const std::string &header :
       {arc + "xllcorner 9°30'W\nyllcorner 46°45'N\ncellsize 0.001",
        arc + "XLLCORNER -9d30'\nYLLCORNER 46° 45' 0.0\"\ncellsize 1e-3",
        arc + "xllcenter 9.4995W\nyllcenter N46.7505\ncellsize 0:00:03.6",
        std::string("north: 46:45:07.2N\nsouth: 46:45N\neast: 9:29:52.8W\nwest: 9:30W\nrows: 2\ncols: 2")})
    EXPECT_THAT(centre(header), testing::Pointwise(testing::DoubleNear(1e-9), MapPoint{-9.499, 46.751}))
        << header;
  for (const std::string corner : {"9°75'E", "9x30", "left", "9..5"})
    EXPECT_THAT(refusal([&] { centre(concat(arc, "xllcorner ", corner, "\nyllcorner 46\ncellsize 0.001")); }),
                HasSubstr("neither a number nor an angle"))
        << corner;
}

} // namespace
} // namespace jiban
