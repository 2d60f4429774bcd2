#pragma once

#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>
#include <jiban/geo/footprints.h>

#include <gdal_priv.h>
#include <gdal_utils.h>
#include <gmock/gmock.h>

#include <iomanip>

namespace jiban {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Status = Footprint::Status;

inline std::string ring(double x, double y, double width, double depth) {
  return concat(std::setprecision(15), "(", x, " ", y, ",", x + width, " ", y, ",", x + width, " ", y + depth,
                ",", x, " ", y + depth, ",", x, " ", y, ")");
}

inline std::string box(double x, double y, double width, double depth) {
  return "POLYGON (" + ring(x, y, width, depth) + ")";
}

/// As ogr2ogr does with these options.
inline void translate_vectors(const std::filesystem::path &from, const std::filesystem::path &to,
                              const std::string &words) {
  GDALAllRegister();
  const GDALDatasetUniquePtr source(GDALDataset::Open(from.c_str(), GDAL_OF_VECTOR));
  GDALDatasetH handle = source.get();
  GDALVectorTranslateOptions *const options =
      GDALVectorTranslateOptionsNew(CPLStringList(CSLTokenizeString(words.c_str())).List(), nullptr);
  GDALClose(GDALVectorTranslate(to.c_str(), nullptr, 1, &handle, options, nullptr));
  GDALVectorTranslateOptionsFree(options);
}

class Footprints : public testing::Test {
protected:
  FootprintSettings table(const std::string &rows,
                          const std::string &header = "ID;WKT;Height;storeys\n") const {
    FootprintSettings settings;
    settings.file = folder.write("city.csv", header + rows);
    return settings;
  }

  /// A GeoJSON file of equal triangles in a row, whose features have these members beside the geometry.
  FootprintSettings json(const std::vector<std::string> &members) const {
    std::string text = R"({"type":"FeatureCollection","features":[)";
    for (std::size_t i = 0; i < members.size(); ++i)
      text +=
          concat(i == 0 ? "" : ",", R"({"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[)",
                 10 * i, ",0],[", 10 * i + 8, ",0],[", 10 * i, ",8],[", 10 * i, ",0]]]},", members[i], "}");
    FootprintSettings settings;
    settings.file = folder.write("city.geojson", text + "]}");
    return settings;
  }

  std::vector<Footprint> read(const FootprintSettings &settings, const Projection &assumed = {}) {
    const FootprintFile file(settings, assumed);
    return file.read(file.extent(choose_projection({}, file.projection(), file.centre())), warnings);
  }

  ScratchFolder folder;
  Warnings warnings;
};

} // namespace jiban
