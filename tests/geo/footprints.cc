#include "geo/footprint_files.h"
#include "geo/raster.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <atomic>
#include <random>
#include <thread>

namespace jiban {
namespace {

TEST_F(Footprints, EveryFeatureIsAccountedFor) {
  struct Case {
    std::string wkt, height_and_storeys;
    Status status;
    double area;
    std::string reason;
  };
  const std::vector<Case> cases = {
      {box(0, 0, 20, 10), "12 m;", Status::ok, 200, ""},
      {box(0, 0, 20, 10), "12;", Status::dropped, 200, "duplicate of '0'"},
      {box(30, 0, 10, 10), "12,5;", Status::repaired, 60, "overlap with '3': 40.00 m2"},
      {box(36, 0, 10, 10), ";9", Status::ok, 100, ""},
      {box(2, 2, 4, 4), "3;", Status::dropped, 16, "covered by '0'"},
      {box(0.1, 0, 20, 10), "11;", Status::dropped, 200, "covered by '0'"},
      {box(45.99, 0, 10.01, 10), "5;0", Status::ok, 100, ""},
      {"POLYGON ((0 20,10 30,10 20,0 30,0 20))", "9;", Status::repaired, 50, "self-intersection"},
      {"POLYGON (" + ring(20, 20, 20, 20) + "," + ring(25, 25, 10, 10) + ")", "9;", Status::ok, 300, ""},
      {box(26, 26, 5, 5), "4;", Status::ok, 25, ""},
      {"MULTIPOLYGON ((" + ring(0, 50, 5, 5) + "),(" + ring(10, 50, 5, 5) + "))", "9;", Status::ok, 50, ""},
      {"MULTIPOLYGON ((" + ring(0, 60, 5, 5) + "),(" + ring(3, 60, 5, 5) + "))", "9;", Status::repaired, 40,
       "invalid"},
      {"POLYGON Z ((50 50 3,50 60 3,60 50 4))", "40 ft;", Status::ok, 50, ""},
      {"", "9;", Status::dropped, 0, "no geometry"},
      {"POLYGON EMPTY", "9;", Status::dropped, 0, "no geometry"},
      {"POLYGON ((1", "9;", Status::dropped, 0, "not valid WKT"},
      {"POINT (1 1)", "9;", Status::dropped, 0, "POINT"},
      {"POLYGON ((70 0,80 0,70 0))", "9;", Status::dropped, 0, "area"},
      {box(70, 0, 0.5, 0.5), "9;", Status::dropped, 0.25, "area"},
      {box(70, 10, 5, 5), ";", Status::dropped, 25, "no height"},
      {box(70, 10, 5, 5), "0;", Status::dropped, 25, "height '0'"},
      {box(70, 10, 5, 5), "-3;", Status::dropped, 25, "height '-3'"},
      {box(70, 10, 5, 5), "9999;", Status::dropped, 25, "height '9999'"},
      {box(70, 10, 5, 5), "tall;2", Status::repaired, 25, "'tall'"},
      {box(70, 20, 5, 5), "6;40", Status::repaired, 25, "do not fit"},
      {box(98, 0, 5, 5), "9;", Status::dropped, 25, "partly outside"},
      {box(-20, 0, 5, 5), "9;", Status::dropped, 25, "outside the model"}};
  std::string rows;
  for (std::size_t i = 0; i < cases.size(); ++i)
    rows += concat(i, ";", cases[i].wkt, ";", cases[i].height_and_storeys, "\n");
  const auto found = FootprintFile(table(rows), {}).read({{}, {}, {100, 100}}, warnings);
  ASSERT_EQ(found.size(), cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(found[i].id, concat(i));
    EXPECT_EQ(found[i].status, cases[i].status) << i;
    EXPECT_NEAR(found[i].area, cases[i].area, 1e-9) << i;
    EXPECT_THAT(found[i].reason, HasSubstr(cases[i].reason)) << i;
    EXPECT_EQ(found[i].reason.empty(), cases[i].status == Status::ok) << i;
  }
  EXPECT_EQ(found[2].height, 12.5);
  EXPECT_THAT(found[2].centroid, ElementsAre(33, 5));
  EXPECT_EQ(found[12].height, 40 * 0.3048);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("repaired 5 of 27"), HasSubstr("dropped 15 of 27")));
}

TEST_F(Footprints, RandomOverlapsKeepTheVolumeOfTheSkyline) {
  std::mt19937 random(7);
  std::array<std::array<int, 40>, 40> skyline{};
  std::string rows;
  for (int b = 0; b < 150; ++b) {
    const auto draw = [&](int n) { return static_cast<int>(random() % n); };
    const int x = draw(32), y = draw(32), width = 1 + draw(8), depth = 1 + draw(8), height = 3 + draw(20);
    rows += concat(b, ";", box(2 * x, 2 * y, 2 * width, 2 * depth), ";", height, ";\n");
    for (int i = x; i < x + width; ++i)
      for (int j = y; j < y + depth; ++j)
        skyline[i][j] = std::max(skyline[i][j], height);
  }
  double volume = 0;
  for (const auto &row : skyline)
    for (const int height : row)
      volume += 4 * height;
  for (const Footprint &footprint : read(table(rows)))
    if (footprint.status != Status::dropped)
      volume -= footprint.area * footprint.height.value_or(0);
  EXPECT_NEAR(volume, 0, 1e-6);
}

TEST_F(Footprints, DegreesAreNotMetresAndStraysDoNotWidenTheModel) {
  // At 60 N a degree of longitude has 55,800 m and one of latitude 111,412 m.
  const std::string rows = "a;" + box(10, 60, 20 / 55'800.0, 10 / 111'412.0) + ";9;\nb;" +
                           box(10.001, 60, 1e-4, 1e-4) + ";9;\nb;" + box(0, 0, 1e-4, 1e-4) + ";9;\n";
  const auto found = read(table(rows), Projection("EPSG:4326"));
  EXPECT_NEAR(found[0].area, 200, 0.2);
  EXPECT_EQ(found[1].status, Status::ok);
  EXPECT_THAT(found[2].reason, HasSubstr("outside"));
  EXPECT_THAT(warnings, Contains(HasSubstr("the id repeats")));
  EXPECT_THAT(refusal([&] { read(table(rows)); }), HasSubstr("Ground/Input projection = EPSG:4326"));
  EXPECT_NEAR(read(table("a;" + box(555'776.3, 6'651'832.7, 20, 10) + ";9;\n"), Projection("32632"))[0].area,
              200, 1e-6);
}

TEST_F(Footprints, FormatsAgree) {
  FootprintSettings settings =
      table("w7;" + box(500'000, 6e6, 20, 10) + ";9.5;3;wood;0,4\n", "Key;WKT;H;STOREYS;Type;Period\n");
  folder.write("city.prj", "EPSG:32632");
  settings.id_field = "key";
  settings.height_field = "h";
  settings.number_fields = {"period", "strength"};
  const std::filesystem::path source = settings.file;
  for (const std::string extension : {"csv", "shp", "gpkg", "geojson", "fgb", "gml"}) {
    settings.file.replace_extension(extension);
    if (extension != "csv")
      translate_vectors(source, settings.file,
                        concat("-a_srs EPSG:32632 -nlt POLYGON", extension == "gml" ? " -f GML" : ""));
    EXPECT_EQ(FootprintFile(settings, {}).projection().definition(), "EPSG:32632") << extension;
    EXPECT_THAT(read(settings),
                ElementsAre(testing::FieldsAre("w7", Status::ok, "", testing::SizeIs(1), 200, MapPoint{10, 5},
                                               9.5, 3U, "wood", ElementsAre(testing::Pair("period", 0.4)))))
        << extension;
  }
  std::filesystem::resize_file(settings.file.replace_extension("shp"), 150);
  EXPECT_THAT(refusal([&] { read(settings); }), HasSubstr("complete"));
}

TEST_F(Footprints, IdsComeFromTheFieldTheFeatureOrItsNumber) {
  const auto ids = [&](const std::string &first, const std::string &second, bool named = false) {
    FootprintSettings settings =
        json({first + R"("properties":{"height":5})", second + R"("properties":{"height":"7 m"})"});
    if (named)
      settings.id_field = "ID";
    const auto found = read(settings);
    EXPECT_EQ(found[1].height, 7);
    return found[0].id + "," + found[1].id;
  };
  EXPECT_EQ(ids("", ""), "1,2");
  EXPECT_EQ(ids(R"("id":40,)", R"("id":40,)", true), "40,40");
  EXPECT_EQ(ids(R"("id":"way/1",)", R"("id":-5,)"), "way/1,-5");
  EXPECT_EQ(ids(R"("id":2,)", ""), "2,feature 2");
  EXPECT_EQ(read(json({R"("id":1,"properties":{"height":5,"Id":12345678901})"}))[0].id, "12345678901");
}

TEST_F(Footprints, BadFilesAreRefusedSilently) {
  const auto message = [&](const FootprintSettings &settings) { return refusal([&] { read(settings); }); };
  testing::internal::CaptureStderr();
  FootprintSettings settings = json({R"("properties":{"decks":5})"});
  EXPECT_THAT(message(settings), AllOf(HasSubstr("'decks'"), HasSubstr("Buildings/Height field")));
  settings.storeys_field = "floors";
  EXPECT_THAT(message(settings), AllOf(HasSubstr("'floors' is missing"), HasSubstr("Storeys field")));
  folder.write("city.geojson", read_file(settings.file).substr(0, 100));
  EXPECT_THAT(message(settings), HasSubstr("cannot read"));
  EXPECT_THAT(message(json({})), HasSubstr("no polygons"));
  EXPECT_THAT(message(table("a;POINT (1 1);5;\n")), HasSubstr("no polygons"));
  EXPECT_THAT(message(table("a;" + box(35, 139, 1e-4, 1e-4) + ";5;\n")), HasSubstr("latitude first"));
  EXPECT_THAT(message(table(box(0, 0, 9, 9) + ";30\n", "wkt;height (kg)\n")), HasSubstr("unit 'kg'"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(Footprints, NoFileMakesGdalCallAServer) {
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  auto *const generic = reinterpret_cast<sockaddr *>(&address);
  ASSERT_TRUE(bind(server, generic, size) == 0 && listen(server, 8) == 0 &&
              getsockname(server, generic, &size) == 0);
  std::atomic<int> calls = 0;
  std::thread answer([&] {
    for (int client = 0; (client = accept(server, nullptr, nullptr)) >= 0; close(client))
      ++calls;
  });
  const std::string url = concat("http://127.0.0.1:", ntohs(address.sin_port), "/a");
  for (const std::string &source :
       {url, "/vsicurl/" + url, "/vsicurl_streaming/" + url, "/vsicurl?url=" + url}) {
    FootprintSettings settings;
    settings.file =
        folder.write("v.vrt", concat("<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>", source,
                                     "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"));
    EXPECT_THROW(read(settings), InputError);
    const auto mosaic = folder.write(
        "r.vrt",
        concat("<VRTDataset rasterXSize='2' rasterYSize='2'><GeoTransform>0,1,0,2,0,-1</GeoTransform>"
               "<VRTRasterBand><SimpleSource><SourceFilename>",
               source, "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"));
    EXPECT_THROW(Raster(mosaic, {}).extent({}), InputError);
    EXPECT_THROW(Raster(source, {}), InputError);
    EXPECT_THROW(Projection{source}, InputError);
  }
  shutdown(server, SHUT_RDWR);
  answer.join();
  close(server);
  EXPECT_EQ(calls, 0);
}

TEST_F(Footprints, RealCitiesReadAsTheyAre) {
  const std::filesystem::path city = JIBAN_SHARED "/data/city";
  if (!std::filesystem::exists(city))
    GTEST_SKIP();
  for (const auto &[name, count, code, tallest] :
       {std::tuple{"tokyo_otemachi_plateau.geojson", 3489U, "", 235.2},
        {"lorient_buildings.shp", 1701U, "EPSG:2154", 49.2}}) {
    FootprintSettings settings;
    settings.file = city / name;
    EXPECT_THAT(FootprintFile(settings, {}).projection().definition(), HasSubstr(code));
    const auto found = read(settings);
    EXPECT_EQ(found.size(), count);
    double height = 0, kept = 0;
    for (const Footprint &footprint : found)
      if (footprint.status != Status::dropped) {
        ++kept;
        height = std::max(height, footprint.height.value_or(0));
        double area = 0;
        for (const AreaPoint &point : integration_points(footprint, 15))
          area += point.weight;
        EXPECT_NEAR(area / footprint.area, 1, 1e-8) << footprint.id;
      }
    EXPECT_NEAR(height, tallest, 0.05);
    EXPECT_GT(kept, 0.98 * count);
  }
}

TEST_F(Footprints, OutlinesBeyondTheLimitsAreDropped) {
  // A circle whose corners are visited with this stride: a star, unless that is 1.
  const auto circle = [](int n, int stride) {
    std::string text;
    for (int i = 0; i <= n; ++i) {
      const double angle = 2 * M_PI * (i * stride % n) / n;
      text +=
          concat(std::setprecision(10), i == 0 ? "" : ",", 50 * std::cos(angle), " ", 50 * std::sin(angle));
    }
    return "a;POLYGON ((" + text + "));9\n";
  };
  const auto first = [&](const std::string &row) {
    return read(table(row + "b;" + box(-99, -99, 198, 198) + ";3"))[0];
  };
  EXPECT_EQ(first(circle(2001, 1)).status, Status::ok);
  EXPECT_EQ(first(circle(101, 3)).status, Status::repaired);
  EXPECT_THAT(first(circle(2001, 1000)).reason, HasSubstr("crosses itself more than the limit"));

  std::string corners = "[0,9]";
  for (int i = 0; i < 20'000; ++i)
    corners += concat(",[", i, ",0]");
  FootprintSettings settings;
  settings.file = folder.write("long.geojson", R"({"type":"Feature","properties":{"height":9},"geometry":)"
                                               R"({"type":"Polygon","coordinates":[[)" +
                                                   corners + ",[0,9]]]}}");
  EXPECT_THAT(refusal([&] { read(settings); }), HasSubstr("limit of 20000 corners"));
}

TEST_F(Footprints, OversizedFilesAndBrokenProjectionFilesAreRefused) {
  const FootprintSettings large = json({R"("properties":{"height":9})"});
  std::filesystem::resize_file(large.file, (2UL << 30U) + 1);
  EXPECT_THAT(refusal([&] { read(large); }), HasSubstr("limit of 2 GiB"));
  std::filesystem::create_symlink("city.prj", folder.path() / "city.prj");
  EXPECT_THAT(refusal([&] { read(table("a;" + box(0, 0, 9, 9) + ";9")); }),
              HasSubstr("city.prj: cannot open"));
}

} // namespace
} // namespace jiban
