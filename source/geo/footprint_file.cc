#include "geo/feature_places.h"
#include "geo/feature_values.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace jiban {
namespace {

void summarize(const std::string &file, const std::vector<Footprint> &footprints, Warnings &warnings) {
  for (const Footprint::Status status : {Footprint::Status::repaired, Footprint::Status::dropped}) {
    const auto matches = [status](const Footprint &footprint) { return footprint.status == status; };
    const auto first = std::find_if(footprints.begin(), footprints.end(), matches);
    if (first != footprints.end())
      warnings.push_back(concat(file, ": ", status == Footprint::Status::dropped ? "dropped " : "repaired ",
                                std::count_if(first, footprints.end(), matches), " of ", footprints.size(),
                                " footprints, such as ", excerpt(first->id), " (", first->reason, ")."));
  }
  std::unordered_set<std::string_view> ids;
  const Footprint *repeat = nullptr;
  for (const Footprint &footprint : footprints)
    if (!ids.insert(footprint.id).second && repeat == nullptr)
      repeat = &footprint;
  if (repeat != nullptr)
    warnings.push_back(concat(file, ": the id repeats an earlier one in ", footprints.size() - ids.size(),
                              " of ", footprints.size(), " footprints, such as ", excerpt(repeat->id),
                              ". Each keeps its own row, in the order of the file."));
}

} // namespace

struct FootprintFile::Data {
  FootprintSettings settings;
  geo::Features features;
  Projection projection;
  MapPoint centre{};
  double length_unit = 1;
  bool marks_buildings = false;      ///< Whether some features say that they are buildings.
  std::vector<std::size_t> district; ///< The features that are buildings with a shape, and are not strays.

  std::string why_no_building(const geo::Feature &feature) const {
    return settings.screening ? geo::why_no_building(feature, marks_buildings) : "";
  }
};

FootprintFile::FootprintFile(const FootprintSettings &settings, const Projection &assumed) {
  const geo::QuietGdal quiet;
  const std::string file = settings.file.string();
  auto data = std::make_shared<Data>();
  data->settings = settings;
  data->features = geo::read_features(settings);
  geo::Features &features = data->features;
  if (features.local_unit != 1)
    geo::scale_features(features.all, geo::local_scale(features.local_unit, assumed));
  MapPoint middle{};
  std::tie(data->projection, middle) = geo::find_projection(settings.file, features, assumed);

  // No one gives heights in the kilometres or millimetres of a map, so only feet carry over.
  const double unit = features.local_unit != 1 ? features.local_unit : geo::map_unit(data->projection);
  data->length_unit = geo::choose_length_unit(settings, features.all,
                                              std::abs(unit - 0.3048) < 1e-3 ? unit : 1, features.warnings);
  if (geo::square_points(features.all, data->projection, middle, data->length_unit) && !settings.length_unit)
    features.warnings.push_back(concat(file, ": the areas of the points state no unit, so they are taken as ",
                                       data->length_unit == 1 ? "m2" : "ft2",
                                       ". Set Buildings/Length unit to confirm or change that."));
  data->marks_buildings =
      std::any_of(features.all.begin(), features.all.end(),
                  [](const geo::Feature &feature) { return !feature[geo::Role::use].text.empty(); });

  std::vector<std::size_t> shaped;
  std::vector<geo::Box> boxes;
  for (std::size_t f = 0; f < features.all.size(); ++f)
    if (!features.all[f].shape.empty() && data->why_no_building(features.all[f]).empty()) {
      shaped.push_back(f);
      boxes.push_back(geo::box_of(features.all[f].shape));
    }
  if (const geo::Feature &first = features.all[0]; boxes.empty())
    geo::refuse(file, "no feature is a building on the ground. The first, ", excerpt(first.id),
                ", is dropped: ",
                first.shape.empty() ? first.fault
                                    : data->why_no_building(first) + ". Buildings/Screening = false keeps it",
                ".");
  std::tie(data->district, data->centre) = geo::find_district(boxes, data->projection);
  for (std::size_t &index : data->district)
    index = shaped[index];
  data_ = std::move(data);
}

bool FootprintFile::has_number_field(const std::string &name) const {
  const std::vector<std::string> &fields = data_->features.fields;
  return std::any_of(fields.begin(), fields.end(), [&](const std::string &field) {
    return geo::match_field(field, geo::number_quantity(name)).has_value();
  });
}

const Projection &FootprintFile::projection() const {
  return data_->projection;
}

MapPoint FootprintFile::centre() const {
  return data_->centre;
}

MapFrame FootprintFile::extent(const Projection &model) const {
  const geo::QuietGdal quiet;
  geo::check_model_projection(data_->settings.file, projection(), model);
  std::vector<geo::Shape> shapes;
  for (const std::size_t index : data_->district)
    shapes.push_back(data_->features.all[index].shape);
  geo::transform_shapes(shapes, projection(), model, geo::DatumShift::optional);
  geo::Box box;
  for (const geo::Shape &shape : shapes)
    box.add(shape);
  if (box.low[0] > box.high[0])
    geo::refuse(data_->settings.file, "the footprints have no place in ", model.name(),
                ". Check Ground/Projection and the projection of the file.");
  return {model, box.low, box.size()};
}

std::vector<Footprint> FootprintFile::read(const MapFrame &frame, Warnings &warnings) const {
  const geo::QuietGdal quiet;
  geo::check_model_projection(data_->settings.file, projection(), frame.projection);
  const std::vector<geo::Feature> &features = data_->features.all;
  std::vector<geo::Shape> shapes(features.size());
  for (std::size_t f = 0; f < features.size(); ++f)
    shapes[f] = features[f].shape;
  geo::transform_shapes(shapes, projection(), frame.projection, geo::DatumShift::optional);

  std::vector<Footprint> footprints(features.size());
  for (std::size_t f = 0; f < features.size(); ++f) {
    geo::shift(shapes[f], {-frame.origin[0], -frame.origin[1]});
    geo::check_shape(footprints[f], features[f], std::move(shapes[f]), frame.size);
    if (const std::string reason = data_->why_no_building(features[f]); !reason.empty())
      geo::mark(footprints[f], Footprint::Status::dropped, reason);
    geo::read_values(footprints[f], features[f], data_->settings, data_->length_unit);
  }
  geo::remove_overlaps(footprints, features);
  if (!geo::knows_datum_shift(projection(), frame.projection))
    warnings.push_back(
        concat(data_->settings.file.string(), ": no datum shift is known from ", projection().name(), " to ",
               frame.projection.name(),
               ", so the model's coordinates can be a kilometre off. Leave Ground/Projection empty, or "
               "write it as a PROJ string with the shift in +towgs84."));
  else if (!geo::knows_datum_shift(frame.projection, Projection::longitude_latitude()))
    warnings.push_back(concat(
        "No datum shift is known from ", frame.projection.name(),
        " to WGS 84, so the longitudes and latitudes in buildings.geojson are on the former's datum."));
  warnings.insert(warnings.end(), data_->features.warnings.begin(), data_->features.warnings.end());
  summarize(data_->settings.file.string(), footprints, warnings);
  return footprints;
}

} // namespace jiban
