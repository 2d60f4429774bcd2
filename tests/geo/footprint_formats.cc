// Footprints as inventories, OpenStreetMap and CityGML have them.

#include "geo/footprint_files.h"

namespace jiban {
namespace {

// Ten metres in degrees at 60 N.
constexpr double ten_east = 10 / 55'800.0, ten_north = 10 / 111'412.0;

class Formats : public Footprints {
protected:
  std::vector<Footprint> read_text(const std::string &name, const std::string &text) {
    FootprintSettings settings;
    settings.file = folder.write(name, text);
    settings.keeps_heightless = true;
    return read(settings);
  }

  /// The corners of the k-th square of a row, each as `format` writes its longitude and latitude.
  template <typename Format>
  static std::string corners(int k, const Format &format, double width = 1) {
    std::string text;
    for (const auto &[i, j] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}})
      text += format(concat(std::setprecision(12), 9 + (2 * k + i * width) * ten_east),
                     concat(std::setprecision(12), 60 + j * ten_north));
    text.pop_back();
    return text;
  }

  static std::string json_ring(int k) {
    return '[' +
           corners(k, [](const std::string &x, const std::string &y) { return '[' + x + ',' + y + "],"; }) +
           ']';
  }
};

TEST_F(Formats, AnInventoryHoldsGeoJsonOrPoints) {
  const auto found = read_text(
      "r2d.csv",
      "id,Latitude,Longitude,NumberOfStories,PlanArea (ft2),StructureType,Footprint\n"
      R"(a,60,9,2,,W1,"{""type"":""Feature"",""geometry"":{""type"":""Polygon"",""coordinates"":[)" +
          json_ring(0) + "]}}\"\n" + R"(b,60,9,2,,W1,"{""type"":""Polygon"",""coordinates"":[)" +
          json_ring(1) + "]}\"\n" + "c,60,9,2,,W1,\"" + json_ring(2) + "\"\n" +
          "d,60.001,9,2,1076.39,W1,\n"
          "e,60.001,9.0001,2,1076.39,W1,\n"
          "f,60.001,9,2,1076.39,W1,\n"
          "g,60.002,9,2,,W1,\n"
          "h,60.003,9,2,-5,W1,\n"
          R"(i,60,9,2,,W1,"{""type"":""Poly")");
  for (std::size_t k = 0; k < 5; ++k) {
    EXPECT_NEAR(found[k].area, 100, 0.2) << k;
    EXPECT_EQ(found[k].status, k < 3 ? Status::ok : Status::repaired) << k;
    EXPECT_EQ(found[k].storeys, 2U);
    EXPECT_EQ(found[k].type, "W1");
  }
  EXPECT_THAT(found[3].reason, HasSubstr("assumed"));
  EXPECT_NEAR(found[3].centroid[1] - found[0].centroid[1], 111.4 - 5, 0.1);
  for (const auto &[k, reason] :
       {std::pair{5, "duplicate of 'd'"}, {6, "POINT"}, {7, "area '-5'"}, {8, "not valid GeoJSON"}}) {
    EXPECT_EQ(found[k].status, Status::dropped);
    EXPECT_THAT(found[k].reason, HasSubstr(reason));
  }
}

TEST_F(Formats, PointsNeedAnArea) {
  for (const std::string text :
       {"lon,lat,floors,area\n9,60,2,100\n", "x,y,floors,area\n20,30,2,100\n70,30,2,50\n"})
    EXPECT_NEAR(read_text("points.csv", text)[0].area, 100, 1e-4) << text;
  EXPECT_THAT(warnings, Contains(HasSubstr("taken as m2")));
  EXPECT_NEAR(read_text("p.geojson", R"({"type":"Feature","properties":{"height":5,"PlanArea":"100 m2"},)"
                                     R"("geometry":{"type":"Point","coordinates":[9,60]}})")[0]
                  .area,
              100, 1e-4);
  FootprintSettings settings = table("9;60;2;1000\n", "lon;lat;floors;PlanArea\n");
  settings.length_unit = 0.3048;
  EXPECT_NEAR(read(settings)[0].area, 92.903, 1e-3);
  translate_vectors(settings.file, folder.path() / "city.xlsx", "");
  settings.file.replace_extension("xlsx");
  EXPECT_NEAR(read(settings)[0].area, 92.903, 1e-3);
  EXPECT_THAT(refusal([&] { read_text("p.csv", "lon,lat,floors,area\n9,north,2,100\n"); }),
              HasSubstr("latitude 'north'"));
  EXPECT_THAT(refusal([&] { read_text("p.csv", "lon,lat,floors\n9,60,2\n"); }), HasSubstr("footprint_area"));
  EXPECT_THAT(refusal([&] { read_text("p.csv", "lon,lat,floors,area\n35,139,2,100\n"); }),
              HasSubstr("latitude first"));
  EXPECT_THAT(refusal([&] { read_text("p.csv", "x,y,floors,area\n9,60,2,100\n9.001,60,2,100\n"); }),
              HasSubstr("look like degrees"));
}

TEST_F(Formats, LinesOfGeoJsonAreReadUnderAnyName) {
  std::string lines;
  for (int k = 0; k < 3; ++k)
    lines +=
        R"({"type": "Feature", "properties": {"height": 6.5}, "geometry": {"type": "Polygon", "coordinates": [)" +
        json_ring(k) + "]}}\n";
  EXPECT_EQ(read_text("tile.csv", lines).size(), 3U);
  FootprintSettings settings;
  settings.file = folder.path() / "tile.csv.gz";
  ASSERT_EQ(CPLCopyFile(("/vsigzip/" + settings.file.string()).c_str(), (folder.path() / "tile.csv").c_str()),
            0);
  const auto found = read(settings);
  ASSERT_EQ(found.size(), 3U);
  EXPECT_NEAR(found[2].area, 100, 0.2);
  EXPECT_EQ(found[2].height, 6.5);
}

TEST_F(Formats, OpenStreetMapsOwnFormatGivesItsBuildings) {
  std::string text = R"(<?xml version="1.0"?><osm version="0.6">)";
  int node = 0;
  for (int k = 0; k < 3; ++k)
    text += corners(k, [&](const std::string &x, const std::string &y) {
      return concat("<node id='", ++node, "' lon='", x, "' lat='", y, "'/> ");
    });
  int way = 0;
  for (const char *const tags : {"<tag k='building' v='yes'/><tag k='building:levels' v='5'/>",
                                 "<tag k='building' v='house'/>", "<tag k='landuse' v='grass'/>"}) {
    text += concat("<way id='", 70 + way, "'>");
    for (const int corner : {1, 2, 3, 4, 1})
      text += concat("<nd ref='", 5 * way + corner, "'/>");
    text += concat(tags, "</way>");
    ++way;
  }
  const auto found = read_text("map.osm", text + "</osm>");
  ASSERT_EQ(found.size(), 3U);
  EXPECT_EQ(found[0].id, "70");
  EXPECT_EQ(found[0].storeys, 5U);
  EXPECT_EQ(found[1].status, Status::ok);
  EXPECT_THAT(found[2].reason, HasSubstr("not marked as a building"));
}

TEST_F(Formats, CityGmlGivesFootprintsAtEachLevelOfDetail) {
  const auto face = [](int k, const char *z, double width = 1) {
    return "<gml:surfaceMember><gml:Polygon><gml:exterior><gml:LinearRing><gml:posList>" +
           corners(
               k, [&](const std::string &x, const std::string &y) { return concat(y, ' ', x, ' ', z, ' '); },
               width) +
           "</gml:posList></gml:LinearRing></gml:exterior></gml:Polygon></gml:surfaceMember>";
  };
  const auto in = [](const std::string &name, const std::string &content) {
    return concat('<', name, '>', content, "</", name, '>');
  };
  const auto solid = [&](const char *name, const std::string &faces) {
    return in(name, in("gml:Solid", in("gml:exterior", in("gml:CompositeSurface", faces))));
  };
  const auto surface = [&](const char *name, const std::string &faces) {
    return in("b:boundedBy", in(name, in("b:lod2MultiSurface", in("gml:MultiSurface", faces))));
  };
  const std::string nine = "<b:measuredHeight uom='urn:adv:uom:m'>9</b:measuredHeight>";
  const std::string links = solid("b:lod2Solid", "<gml:surfaceMember xlink:href='#g'/>");
  const auto part = [&](const std::string &content) {
    return in("b:consistsOfBuildingPart", in("b:BuildingPart", content));
  };
  const std::vector<std::string> buildings = {
      nine + "<b:storeysAboveGround>9999</b:storeysAboveGround>" +
          solid("b:lod1Solid", face(0, "3") + face(0, "12") + face(0, "5", 0)),
      nine + in("b:lod0FootPrint", in("gml:MultiSurface", face(1, "0"))) + links,
      nine + links + surface("b:RoofSurface", face(2, "12", 1.2)) + surface("b:GroundSurface", face(2, "3")),
      "<b:measuredHeight uom='m'>-9999</b:measuredHeight>" +
          solid("b:lod1Solid", face(3, "3") + face(3, "12")),
      "<b:measuredHeight uom='ft'>29.5276</b:measuredHeight>" +
          in("b:lod0RoofEdge", in("gml:MultiSurface", face(4, "0"))),
      part("<b:measuredHeight>4</b:measuredHeight>" + surface("b:GroundSurface", face(5, "3", 0.5))) +
          part(nine + surface("b:GroundSurface", face(5, "3")))};
  for (const bool has_envelope : {true, false}) {
    std::string text =
        "<?xml version='1.0'?><c:CityModel xmlns:c='http://www.opengis.net/citygml/2.0' "
        "xmlns:gml='http://www.opengis.net/gml' "
        "xmlns:b='http://www.opengis.net/citygml/building/2.0' xmlns:xlink='http://www.w3.org/1999/xlink'>";
    const std::string system = " srsName='http://www.opengis.net/def/crs/EPSG/0/4937' srsDimension='3'";
    if (has_envelope)
      text += "<gml:boundedBy><gml:Envelope" + system +
              "><gml:lowerCorner>60 9 0</gml:lowerCorner><gml:upperCorner>61 10 "
              "12</gml:upperCorner></gml:Envelope></gml:boundedBy>";
    for (std::size_t k = 0; k < buildings.size(); ++k)
      text +=
          in("c:cityObjectMember", concat("<b:Building gml:id='b", k, "'>", buildings[k], "</b:Building>"));
    if (!has_envelope)
      text.insert(text.find("<gml:Solid>") + 10, system);
    const auto found = read_text("city.gml", text + "</c:CityModel>");
    ASSERT_EQ(found.size(), buildings.size());
    for (std::size_t k = 0; k < found.size(); ++k) {
      EXPECT_EQ(found[k].id, concat('b', k));
      EXPECT_EQ(found[k].reason, "") << k;
      EXPECT_NEAR(found[k].area, 100, 0.2) << k;
      EXPECT_NEAR(found[k].height.value_or(0), 9, 1e-4) << k;
    }
  }
}

TEST_F(Formats, ALocalSystemInFeetIsConverted) {
  FootprintSettings settings = table("a;" + box(0, 0, 40, 40) + ";30\n");
  folder.write("city.prj", R"(LOCAL_CS["site grid",UNIT["foot",0.3048]])");
  const std::filesystem::path source = settings.file;
  for (const char *const name : {"city.csv", "copy.shp", "copy.gpkg"}) {
    settings.file = folder.path() / name;
    if (settings.file != source)
      translate_vectors(source, settings.file,
                        "-nlt POLYGON -a_srs " + (folder.path() / "city.prj").string());
    const Footprint found = read(settings)[0];
    EXPECT_NEAR(found.area, 12.192 * 12.192, 1e-9) << name;
    EXPECT_NEAR(found.height.value_or(0), 9.144, 1e-9) << name;
  }
}

} // namespace
} // namespace jiban
