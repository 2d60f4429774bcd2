#include "geo/features.h"

#include "geo/feature_values.h"
#include "tables/spreadsheet.h"

#include <cpl_json.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cstring>
#include <fstream>

namespace jiban::geo {
namespace {

constexpr const char *cut_to_district = "Cut it to the district, for example with ogr2ogr -spat.";

void check_feature_count(const std::filesystem::path &file, std::size_t count) {
  if (count > max_features)
    refuse(file, "the file has more than the limit of ", max_features, " features. ", cut_to_district);
}

/// A layer of polygons, or else of points or plain rows, with a preference for one named after buildings.
OGRLayer &choose_layer(const std::filesystem::path &file, GDALDataset &dataset, Warnings &warnings) {
  std::vector<OGRLayer *> layers, others;
  for (OGRLayer *layer : dataset.GetLayers())
    if (const auto type = wkbFlatten(layer->GetGeomType()); type == wkbNone || type == wkbPoint)
      others.push_back(layer);
    else if (type != wkbMultiPoint && !OGR_GT_IsCurve(type) && !OGR_GT_IsSubClassOf(type, wkbMultiCurve))
      layers.push_back(layer);
  if (layers.empty())
    layers = others;
  if (layers.empty())
    refuse(file, "the file holds no polygons. Give the outlines of the buildings.");
  std::stable_partition(layers.begin(), layers.end(), [](OGRLayer *layer) {
    return normalize_name(layer->GetName()).find("building") != std::string::npos;
  });
  // OpenStreetMap's own formats have all their areas in the first.
  if (layers.size() > 1 && !EQUAL(dataset.GetDriverName(), "OSM"))
    warnings.push_back(concat(file.string(), ": of ", layers.size(), " layers, only ",
                              excerpt(layers[0]->GetName()), " is read."));
  return *layers[0];
}

std::string text_of(const OGRFeature &feature, int field) {
  if (field < 0 || field >= feature.GetFieldCount() || !feature.IsFieldSetAndNotNull(field))
    return {};
  // GDAL would pad an id with the field's decimals.
  if (const OGRFieldDefn &kind = *feature.GetFieldDefnRef(field);
      kind.GetType() == OFTReal && kind.GetSubType() != OFSTFloat32)
    return CPLSPrintf("%.15g", feature.GetFieldAsDouble(field));
  return trim(feature.GetFieldAsString(field));
}

/// The member "id" of a GeoJSON feature. GDAL's own number hides whether there is one, and alters repeats.
std::string json_id(const OGRFeatureUniquePtr &feature) {
  const char *const text = feature ? feature->GetNativeData() : nullptr;
  CPLJSONDocument document;
  if (text == nullptr || std::strstr(text, "\"id\"") == nullptr || !document.LoadMemory(std::string(text)))
    return {};
  return document.GetRoot().GetString("id");
}

/// Reads the layer's features in their order. Each gets an id if the file has one for it.
void read_rows(const std::filesystem::path &file, OGRLayer &layer, const bool is_json, FieldRoles &roles,
               Features &features) {
  OGRFeatureDefn &kinds = *layer.GetLayerDefn();
  std::vector<std::tuple<std::string, int, int>> sources; // A name, its field, and the field of its unit.
  for (int f = 0; f < kinds.GetFieldCount(); ++f) {
    const std::string name = kinds.GetFieldDefn(f)->GetNameRef();
    if (const FieldRoles::Field &field = roles.add(name); !field.roles.empty() || field.holds_tags)
      sources.emplace_back(name, f, kinds.GetFieldIndex((name + "_uom").c_str()));
  }

  // The format's own id serves as a field, and else where no field gives one.
  const int gml_id = kinds.GetFieldIndex("gml_id");
  const std::string key = is_json ? "id" : layer.GetFIDColumn();
  const bool has_key = !key.empty() && kinds.GetFieldIndex(key.c_str()) < 0 &&
                       (!is_json || !json_id(OGRFeatureUniquePtr(layer.GetNextFeature())).empty());
  const bool key_is_id = !is_json && !key.empty() && !roles.has(Role::id);
  if (has_key)
    roles.add(key);

  layer.ResetReading();
  for (CPLErrorReset(); const OGRFeatureUniquePtr source{layer.GetNextFeature()}; CPLErrorReset()) {
    // The rest of a shapefile that is cut off would come as features without geometry.
    if (CPLGetLastErrorType() == CE_Failure && std::strstr(CPLGetLastErrorMsg(), "fread") != nullptr)
      break;
    Feature &feature = features.add(file);
    set_shape(feature, source->GetGeometryRef());
    if (feature.shape.empty())
      feature.fault += gdal_reason();
    for (const auto &[name, field, unit_field] : sources)
      roles.assign(feature, name, text_of(*source, field), unit_of_measure(text_of(*source, unit_field)));
    if (feature.shape.empty() && !feature.point)
      set_shape_from_values(feature, features);
    feature.id = feature[Role::id].text;
    if (feature.id.empty())
      feature.id = is_json ? json_id(source) : text_of(*source, gml_id);
    if (feature.id.empty() && key_is_id)
      feature.id = std::to_string(source->GetFID());
  }
  if (CPLGetLastErrorType() == CE_Failure)
    refuse(file, "cannot read past feature ", features.all.size(), gdal_reason(),
           ". Check that the file is complete.");
}

Features read_layer(const FootprintSettings &settings, FieldRoles &roles) {
  const std::array<const char *, 4> options = {"@NATIVE_DATA=YES", "@DATE_AS_STRING=YES", "@HEADERS=FORCE",
                                               nullptr};
  check_file_size(settings.file, cut_to_district);
  const auto dataset = open_dataset(settings.file, GDAL_OF_VECTOR, options.data());
  Features features;
  OGRLayer &layer = choose_layer(settings.file, *dataset, features.warnings);
  features.stated = stated_projection(layer.GetSpatialRef());
  features.local_unit = local_unit(settings.file, layer.GetSpatialRef());
  features.degrees_by_default = STARTS_WITH(dataset->GetDriverName(), "GeoJSON");
  check_feature_count(settings.file, std::max<GIntBig>(layer.GetFeatureCount(FALSE), 0));
  // GDAL would otherwise hold back the points and lines of OpenStreetMap until they are read, and give up.
  if (EQUAL(dataset->GetDriverName(), "OSM"))
    dataset->ExecuteSQL(concat("SET interest_layers = ", layer.GetName()).c_str(), nullptr, nullptr);
  read_citygml(settings.file, *dataset, layer, roles, features);
  if (features.all.empty())
    read_rows(settings.file, layer, features.degrees_by_default, roles, features);
  return features;
}

bool is_table(const std::filesystem::path &file) {
  if (!is_one_of(file.extension().string(), {".csv", ".tsv", ".txt"}) && !table::is_spreadsheet(file))
    return false;
  const std::filesystem::path holder = enclosing_file(file);
  std::array<char, 64> start{};
  if (holder == file)
    std::ifstream(file).read(start.data(), start.size());
  // GDAL reads the members of archives, and JSON under any name.
  return holder.empty() || (holder == file && !starts_as_json({start.data(), start.size()}));
}

} // namespace

Feature &Features::add(const std::filesystem::path &file) {
  check_feature_count(file, all.size() + 1);
  return all.emplace_back();
}

std::string unit_of_measure(const std::string &uom) {
  return uom.substr(uom.find_last_of(":#/") + 1);
}

Features read_features(const FootprintSettings &settings) {
  const QuietGdal quiet;
  FieldRoles roles(settings);
  Features features =
      is_table(settings.file) ? read_feature_table(settings, roles) : read_layer(settings, roles);
  if (!features.all.empty())
    roles.check();
  features.fields = roles.fields();
  // Among real ids, a bare number could repeat one.
  const bool has_ids = std::any_of(features.all.begin(), features.all.end(),
                                   [](const Feature &feature) { return !feature.id.empty(); });
  for (std::size_t f = 0; f < features.all.size(); ++f)
    if (std::string &id = features.all[f].id; id.empty())
      id = (has_ids ? "feature " : "") + std::to_string(f + 1);
  return features;
}

} // namespace jiban::geo
