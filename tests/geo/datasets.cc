// Archives, side files, and the files that a dataset consists of.

#include "geo/dataset_files.h"
#include "geo/footprint_files.h"
#include "geo/raster.h"

#include <set>

namespace jiban {
namespace {

class Datasets : public Footprints {
protected:
  Datasets() {
    folder.write("dem.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n7 7\n7 7\n");
    folder.write("dem.prj", "Projection UTM\nZone 10\nDatum NAD83\nZunits FEET\nUnits METERS\nParameters\n");
    folder.write("README.txt", "Made up.");
    translate_vectors(table("a;" + box(500'000, 6e6, 20, 10) + ";9;\n").file, at("b.shp"),
                      "-a_srs EPSG:32632 -nlt POLYGON");
  }

  std::filesystem::path at(const std::string &name) const { return folder.path() / name; }

  /// An archive whose members are the files of the folder with the same last names.
  std::filesystem::path zip(const std::string &name, const std::vector<std::string> &members) const {
    for (const std::string &member : members)
      EXPECT_EQ(CPLCopyFile(concat("/vsizip/", at(name).string(), '/', member).c_str(),
                            at(CPLGetFilename(member.c_str())).c_str()),
                0);
    return at(name);
  }

  std::filesystem::path mosaic(const std::string &name, const std::string &source) const {
    return folder.write(
        name, "<VRTDataset rasterXSize='2' rasterYSize='2'><GeoTransform>0,10,0,20,0,-10</GeoTransform>"
              "<VRTRasterBand dataType='Float32'><SimpleSource><SourceFilename>" +
                  source + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
  }

  double elevation(const std::filesystem::path &file) {
    return Raster(file, {}).read({{}, {5, 5}, {10, 10}}, 5, warnings).at(0, 0);
  }

  double area(const std::filesystem::path &file) {
    FootprintSettings settings;
    settings.file = file;
    return read(settings).at(0).area;
  }

  std::set<std::filesystem::path> listing() const {
    return {std::filesystem::directory_iterator(folder.path()), {}};
  }

  static std::vector<std::string> names_in(const std::filesystem::path &file) {
    std::vector<std::string> names;
    for (const std::filesystem::path &part : dataset_files(file))
      names.push_back(part.filename().string());
    return names;
  }
};

TEST_F(Datasets, ArchivesMayHaveFoldersAndSideFiles) {
  EXPECT_NEAR(elevation(zip("a.zip", {"dem.asc", "dem.prj", "README.txt"})), 7 * 0.3048, 1e-12);
  EXPECT_EQ(elevation(zip("B.ZIP", {"README.txt", "x/y z/dem.asc", "__MACOSX/x/dem.asc"})), 7);
  const auto both =
      zip("c.zip", {"city/b.shp", "city/b.shx", "city/b.dbf", "city/b.prj", "README.txt", "dem.asc"});
  EXPECT_NEAR(area(both), 200, 1e-6);
  EXPECT_EQ(elevation(both), 7);
  EXPECT_NEAR(area(zip("d.zip", {"tables/city.csv", "README.txt"})), 200, 1e-6);

  const auto two = zip("e.zip", {"old/dem.asc", "new/dem.asc", "new/dem.prj"});
  EXPECT_THAT(refusal([&] { elevation(two); }),
              AllOf(HasSubstr("'old/dem.asc'"), HasSubstr("e.zip/new/dem.asc")));
  EXPECT_EQ(elevation(two / "old/dem.asc"), 7);
  EXPECT_THAT(refusal([&] { elevation(two / "none.asc"); }), HasSubstr("cannot read"));
  EXPECT_THAT(refusal([&] { elevation(zip("f.zip", {"README.txt"})); }), HasSubstr("cannot read"));
}

TEST_F(Datasets, ReadingWritesNothing) {
  translate_vectors(at("b.shp"), at("b.gml"), "-f GML -dsco XSISCHEMA=OFF");
  CPLSetConfigOption("OGR_SQLITE_JOURNAL", "WAL");
  translate_vectors(at("b.shp"), at("b.gpkg"), "");
  CPLSetConfigOption("OGR_SQLITE_JOURNAL", nullptr);
  folder.write("b.vrt", "<OGRVRTDataSource><OGRVRTLayer name='b'><SrcDataSource "
                        "relativeToVRT='1'>b.gml</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>");
  const auto before = listing();
  const auto changed = std::filesystem::last_write_time(folder.path()) - std::chrono::hours(1);
  std::filesystem::last_write_time(folder.path(), changed);
  for (const char *const name : {"b.gml", "b.vrt", "b.gpkg"}) {
    EXPECT_NEAR(area(at(name)), 200, 1e-6) << name;
    EXPECT_THAT(names_in(at(name)), Contains(name));
  }
  EXPECT_EQ(listing(), before);
  EXPECT_TRUE(std::filesystem::last_write_time(folder.path()) == changed);
}

TEST_F(Datasets, NetCdfAndFitsGetOnlyTheNamesOfFiles) {
  for (const auto &[driver, name, part] :
       {std::tuple{"netCDF", "dem.nc", "Band1"}, {"FITS", "dem.fits", "1"}}) {
    GDALDriver *const writer = GetGDALDriverManager()->GetDriverByName(driver);
    if (writer == nullptr)
      GTEST_SKIP() << "GDAL has no driver " << driver;
    const GDALDatasetUniquePtr source(GDALDataset::Open(mosaic("plain.vrt", at("dem.asc")).c_str()));
    GDALClose(writer->CreateCopy(at(name).c_str(), source.get(), FALSE, nullptr, nullptr, nullptr));
    const auto through = [&, driver = driver, part = part](const std::string &text) {
      return elevation(mosaic("v.vrt", concat(driver, ":\"", text, "\":", part)));
    };
    const std::string file = at(name).string();
    EXPECT_EQ(through(file), 7) << driver;
    EXPECT_THAT(names_in(at("v.vrt")), Contains(name));
    // The libraries would read these URLs and filters of a local file, by the code that reads remote ones.
    for (const std::string &text :
         {"file://" + file, "file://" + file + "#mode=bytes", "file:" + file, file + "[0]"})
      EXPECT_THAT(refusal([&] { through(text); }), HasSubstr("only local files are read")) << text;
  }
}

TEST_F(Datasets, AllFilesOfADatasetAreFound) {
  EXPECT_THAT(names_in(at("dem.asc")), ElementsAre("dem.asc", "dem.prj"));
  EXPECT_THAT(names_in(at("b.shp")), ElementsAre("b.dbf", "b.prj", "b.shp", "b.shx"));
  EXPECT_THAT(names_in(mosaic("outer.vrt", mosaic("inner.vrt", at("dem.asc")))),
              ElementsAre("dem.asc", "dem.prj", "inner.vrt", "outer.vrt"));
  const auto archive = zip("a.zip", {"x/dem.asc", "x/dem.prj"});
  EXPECT_THAT(names_in(archive), ElementsAre("a.zip"));
  EXPECT_THAT(names_in(archive / "x/dem.asc"), ElementsAre("a.zip"));
  EXPECT_THAT(names_in(mosaic("z.vrt", "/vsizip/" + archive.string() + "/x/dem.asc")),
              ElementsAre("a.zip", "z.vrt"));
  EXPECT_THAT(names_in(mosaic("self.vrt", at("./self.vrt"))), ElementsAre("self.vrt"));

  const auto layer = [](const std::string &name, const std::string &source) {
    return concat("<OGRVRTLayer name='", name, "'><SrcDataSource relativeToVRT='1'>", source,
                  "</SrcDataSource></OGRVRTLayer>");
  };
  folder.write("city.prj", "EPSG:32632");
  EXPECT_THAT(names_in(folder.write("u.vrt", "<OGRVRTDataSource><OGRVRTUnionLayer name='u'>" +
                                                 layer("city", "CSV:city.csv") + layer("b", "b.shp") +
                                                 "</OGRVRTUnionLayer></OGRVRTDataSource>")),
              ElementsAre("b.dbf", "b.prj", "b.shp", "b.shx", "city.csv", "city.prj", "u.vrt"));
  EXPECT_THAT(names_in(at("README.txt")), IsEmpty());
  EXPECT_THAT(names_in(at("missing.tif")), IsEmpty());
}

} // namespace
} // namespace jiban
