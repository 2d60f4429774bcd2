// Tables, records and lists.

#include "base/text_names.h"
#include "fuzz/targets.h"
#include "soil/curve_table.h"
#include "tables/table.h"

#include <jiban/city/building_types.h>
#include <jiban/signal/input_motion.h>
#include <jiban/signal/source.h>
#include <jiban/soil/iwan.h>
#include <jiban/tables/receiver.h>

#include <set>

namespace jiban::fuzz {
namespace {

/// Whether the action ends without an InputError.
template <typename Action>
bool passes(const Action &action) {
  try {
    action();
    return true;
  } catch (const InputError &) {
    return false;
  }
}

void check_cells(const Table &table) {
  for (std::size_t row = 0; row < table.n_rows(); ++row)
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      require(is_utf8(table.text(row, column)), "cells are UTF-8");
      passes([&] { require(std::isfinite(table.optional_number(row, column).value_or(0)), "finite cells"); });
    }
}

void check_soil(const Layer &layer) {
  const ModulusCurve curve = modulus_curve(layer);
  double last = 1;
  for (const double strain : {1e-13, 1e-8, 1e-6, 1e-4, 1e-3, 1e-2, 0.1, 2.}) {
    require(curve(strain) > 0 && curve(strain) <= last + 1e-9, "the modulus is positive and never rises");
    last = curve(strain);
  }
  const IwanSoil soil(1, curve);
  for (const IwanSoil::Element &element : soil.elements())
    require(element.modulus >= 0 && element.modulus < 1.001 && element.yield_strain > 0 &&
                element.yield_strain < 1,
            "Iwan's springs are sound");
}

void check_receivers(const std::vector<Receiver> &receivers) {
  std::set<std::string> stems;
  for (const Receiver &receiver : receivers) {
    require(all_finite(std::array{receiver.east, receiver.north, receiver.depth}) && receiver.depth >= 0,
            "a receiver lies at a finite place in the ground");
    std::string stem;
    require(passes([&] { stem = receiver.file_stem(); }), "a receiver has a file name");
    require(is_utf8(stem) && !stem.empty() && stem.size() <= 200 && stem[0] != '.' &&
                stem.find_first_of("/\\\"<>\n") == std::string::npos,
            "a file name is plain, and stays in its folder");
    require(stems.insert(fold_case(stem)).second, "file names differ");
  }
  require(!receivers.empty(), "there are receivers");
}

} // namespace

void read_table(const std::string &bytes) {
  const std::filesystem::path file = as_file("table.csv", bytes);
  const bool is_named = passes([&] {
    check_cells(Table::of(file, {{"name"}, {"size", Dimension::length}, {"mass"}}, 100));
  });
  const bool is_numeric = passes([&] {
    const Table table(file);
    require(table.n_rows() > 0, "a table of numbers has a row");
    check_cells(table);
  });
  if (!is_named && !is_numeric)
    throw InputError("This is neither kind of table.");
}

void read_layers(const std::string &bytes) {
  // A path that starts at the root or climbs has a slash that follows no letter.
  for (std::size_t at = 0; at < bytes.size(); ++at)
    skip_if((bytes[at] == '/' || bytes[at] == '\\') &&
            (at == 0 || bytes[at - 1] < 'a' || bytes[at - 1] > 'z'));
  skip_if(bytes.find_first_of("~$") != std::string::npos);
  static const std::array named = {as_file("curve.csv", "strain,G/G0\n1e-5,0.99\n1e-3,0.5\n1e-2,0.1\n"),
                                   as_file("bottom.asc", "")};
  Warnings warnings;
  const Profile profile = read_profile(as_file("layers.csv", bytes), warnings, bytes.size() % 2 == 0);
  require(!profile.layers.empty() && profile.half_space.shear_modulus() > 0, "layers lie on a half-space");
  for (const Layer &layer : profile.layers) {
    require(all_finite(std::array{layer.thickness, layer.bottom.value_or(0), layer.lame_lambda()}) &&
                layer.shear_modulus() > 0 && layer.vp > layer.vs && layer.damping >= 0 && layer.damping < 0.5,
            "a layer is a solid");
    const int undersides = (layer.thickness > 0) + layer.bottom.has_value() + layer.depth.has_value() +
                           !layer.bottom_raster.empty() + !layer.depth_raster.empty() +
                           !layer.thickness_raster.empty();
    require(undersides == (profile.has_geometry() ? 1 : 0), "a layer has one underside");
    if (layer.backbone)
      check_soil(layer);
  }
}

void read_curve(const std::string &bytes) {
  Warnings warnings;
  Layer layer;
  layer.curve = read_curve_table(as_file("own_curve.csv", bytes), warnings);
  for (std::size_t i = 1; i < layer.curve.size(); ++i)
    require(layer.curve[i].strain > layer.curve[i - 1].strain, "strains ascend");
  check_soil(layer);
}

void read_receiver_list(const std::string &bytes) {
  check_receivers(parse_receivers(bytes));
}

void read_receiver_table(const std::string &bytes) {
  check_receivers(read_receivers(as_file("receivers.csv", bytes)));
}

void read_motion(const std::string &bytes) {
  MotionSettings settings;
  settings.records[0].file = as_file("record", bytes);
  std::vector<Channel> channels;
  if (!passes([&] { channels = read_record(settings.records[0].file, {"", "the unit"}); })) {
    settings.unit = "gal";
    channels = read_record(settings.records[0].file, {settings.unit, "the unit"});
  }
  require(!channels.empty(), "a record has a channel");
  for (const Channel &channel : channels)
    require(channel.step > 0 && channel.step < 1 && channel.acceleration.size() >= 2 &&
                all_finite(channel.acceleration),
            "a channel has a step and finite samples");

  settings.records[0].channel = channels.size() > 1 ? "1" : "";
  if (channels.size() > 1 && channels[1].direction.azimuth)
    settings.records[1] = {settings.records[0].file, "2"};
  if (channels[0].vertical)
    std::swap(settings.records[0], settings.records[2]);
  settings.kind = MotionKind::incident;
  settings.azimuth = channels[0].direction.azimuth ? 0 : 30;
  settings.correct_baseline = bytes.size() % 2 == 0;
  if (bytes.size() % 3 == 0)
    settings.band_pass = {0.1, 25};
  Warnings warnings;
  const InputMotion motion(settings, warnings, 20);
  for (const double step : {1e-4, 0.007, 0.5})
    for (const std::array<double, 3> &sample : motion.sample(step, 10))
      require(all_finite(sample), "resampled motion is finite");
}

void read_source_table(const std::string &bytes) {
  Warnings warnings;
  SourceGround ground;
  ground.project = [](SourceGround::Places places) { return places; };
  ground.surface = [](const PointSource &) { return 100.; };
  ground.material = [](const PointSource &) { return Material{2500, 3e10, 2e10}; };
  ground.true_north = 20;
  ground.impulse_duration = 0.2;
  const std::vector<PointSource> sources = read_sources(as_file("sources.csv", bytes), warnings, ground);
  require(!sources.empty(), "a source remains");
  for (const PointSource &s : sources) {
    require(all_finite(s.force) && all_finite(s.moment) && s.depth >= 0 && s.onset >= 0 && s.duration > 0 &&
                all_finite(std::array{s.east, s.north, s.depth, s.onset, s.duration}),
            "a source is finite");
    for (const char *shape : {"cosine", "triangle", "boxcar", "gaussian", "brune", "ricker", "pulse"})
      for (const double time : {0., 0.3, s.onset, s.onset + s.duration / 3, 1e4})
        require(std::isfinite(TimeFunction(shape)(time, s)), "a shape is finite");
  }
}

void read_time_function(const std::string &bytes) {
  const TimeFunction function(bytes);
  for (const double time : {0., 0.5, 0.7, 30.})
    require(std::isfinite(function(time, 0.5, 0.8)), "a time function is finite");
}

void read_building_types(const std::string &bytes) {
  Warnings warnings;
  const BuildingTypes types(as_file("types.csv", bytes), warnings);
  std::vector<BuildingTypes::Description> buildings = {{100, 1, {}, "", {}}, {100, {}, 200, "?", {}}};
  for (const BuildingType &type : types.types())
    buildings.push_back({100, 20, {}, type.name, {}});
  for (const BuildingTypes::Description &building : buildings)
    passes([&] {
      std::string note;
      const BuildingDesign d = types.design(building, note);
      require(d.storeys > 0 && d.floor_mass > 0 && d.period > 0 && d.strength > 0 &&
                  all_finite(std::array{d.height, d.floor_mass, d.period, d.damping, d.hardening}),
              "a design is finite");
    });
}

} // namespace jiban::fuzz
