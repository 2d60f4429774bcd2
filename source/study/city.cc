#include <jiban/mesh/collective.h>
#include <jiban/study/city.h>

#include <nlohmann/json.hpp>

#include <iomanip>

namespace jiban {

namespace {

using Status = Footprint::Status;

/// In whole metres, with a margin all round.
MapFrame widened(MapFrame frame, const double margin) {
  for (unsigned int axis = 0; axis < 2; ++axis) {
    const double end = std::ceil(frame.origin[axis] + frame.size[axis] + margin);
    frame.origin[axis] = std::floor(frame.origin[axis] - margin);
    frame.size[axis] = end - frame.origin[axis];
  }
  return frame;
}

/// A mesh file's outline need not be the rectangle that the footprints were read for.
void drop_beyond_outline(const MeshPlan &plan, std::vector<Footprint> &footprints, Warnings &warnings) {
  std::size_t count = 0;
  for (Footprint &footprint : footprints)
    for (const Polygon &polygon : footprint.shape)
      if (footprint.status != Status::dropped &&
          std::any_of(polygon.outer.begin(), polygon.outer.end(),
                      [&](const MapPoint &p) { return plan.rows_at(p[0], p[1]).empty(); })) {
        footprint.status = Status::dropped;
        footprint.reason = "outside the outline of the mesh";
        ++count;
      }
  if (count > 0)
    warnings.push_back(concat(count, " footprint(s) reach beyond the outline of the mesh, and are dropped."));
}

BuildingTypes read_building_types(const CitySettings &settings, Warnings &warnings) {
  BuildingTypes types(settings.types, warnings);
  try {
    types.set_damping(settings.damping);
  } catch (const InputError &error) {
    throw InputError(concat("Buildings/Damping: ", error.what()));
  }
  return types;
}

/// The expected number of buildings in each state, on rank 0.
std::array<double, 5> expected_damage(const Buildings &buildings) {
  std::array<double, 5> expected{};
  const std::vector<double> shares =
      buildings.gather(expected.size(), [](const ShearBuilding &model, const BaseMotion &, double *own) {
        const std::array<double, 5> distribution = damage_distribution(model.design(), model.peak_drift());
        std::copy(distribution.begin(), distribution.end(), own);
      });
  for (std::size_t k = 0; k < shares.size(); ++k)
    expected[k % expected.size()] += shares[k];
  return expected;
}

} // namespace

CitySettings::CitySettings(Parameters &parameters) {
  footprints.number_fields = BuildingTypes::override_names();
  parameters.add_path("Buildings/Footprints", footprints.file,
                      "A vector file that GDAL reads, with a polygon for each building. Required.");
  const auto add_field = [&](const std::string &name, std::optional<std::string> &field,
                             const std::string &meaning) {
    parameters.add(
        "Buildings/" + name + " field", "",
        "The attribute with " + meaning + ", which must exist. If empty, '" + normalize_name(name) +
            "' where the file has it.",
        [&field](const std::string &value) { field = value.empty() ? std::nullopt : std::optional(value); });
  };
  add_field("Id", footprints.id_field, "the building's id");
  add_field("Height", footprints.height_field, "the height in m");
  add_field("Storeys", footprints.storeys_field, "the number of storeys");
  add_field("Type", footprints.type_field, "a name from the table of types");
  parameters.add_path(
      "Buildings/Types", types,
      "A table of building types. If empty, the built-in one, which is parameter_files/building_types.csv.");
  parameters.add("Buildings/Damping", "",
                 "Damping ratios in place of those in the table of types: one for all, or a list such as "
                 "'0.05; steel frame: 0.03; tower: 0.02'.",
                 [this](const std::string &value) { damping = value; });
  parameters.add_choice("Buildings/Coupling", coupling, "two way",
                        {{"two way", Coupling::two_way}, {"one way", Coupling::one_way}},
                        "Whether the buildings push back on the ground (two way), or only follow it.");
  parameters.add_number(
      "Buildings/Margin", margin, {0, 1e5},
      "How far the ground reaches beyond the footprints, in m, where Ground/Size or Origin leave that open.");
}

City read_city(const SiteSettings &site_settings, const CitySettings &settings, Parameters &parameters,
               MPI_Comm communicator) {
  Warnings warnings;
  std::optional<BuildingTypes> types;
  std::optional<FootprintFile> file;
  collectively(communicator, [&] {
    if (settings.footprints.file.empty())
      throw InputError("Buildings/Footprints is not set. Name a vector file of the buildings there.");
    if (site_settings.size && ((*site_settings.size)[0] == 0 || (*site_settings.size)[1] == 0))
      throw InputError(
          "Ground/Size: buildings cannot stand on a column or a section. Give both sizes, or none.");
    types = read_building_types(settings, warnings);
    file.emplace(settings.footprints, site_settings.assumed_projection());
  });

  City city{read_site(site_settings, parameters, communicator,
                      AreaOfInterest{file->projection(), file->centre(),
                                     [&](const Projection &model) {
                                       return widened(file->extent(model), settings.margin);
                                     }}),
            {}};
  Site &site = city.site;
  collectively(communicator, [&] {
    std::vector<Footprint> footprints = file->read(site.frame, warnings);
    if (!site_settings.mesh_file.empty())
      drop_beyond_outline(*site.ground.plan, footprints, warnings);
    city.district = District(site.frame, std::move(footprints), *types, warnings);
    if (const auto &all = city.district.footprints; city.district.count(Status::dropped) == all.size())
      throw InputError(concat(settings.footprints.file.string(), ": no footprint gives a building",
                              all.empty() ? "" : "; the first is dropped for this reason: " + all[0].reason,
                              ". Check the fields in the section Buildings, and Ground/Origin and Size."));
  });
  site.warnings.insert(site.warnings.end(), warnings.begin(), warnings.end());
  site.input_files.emplace_back("Buildings/Footprints", settings.footprints.file);
  site.input_files.emplace_back("Buildings/Types", settings.types);

  std::size_t n_built = 0, n_unresolved = 0;
  for (const auto &design : city.district.designs)
    if (design) {
      ++n_built;
      n_unresolved += design->period * site.highest_frequency < 1 ? 1 : 0;
    }
  if (n_unresolved > 0)
    site.warnings.push_back(
        concat(n_unresolved, " of ", n_built, " buildings have a first mode above the highest frequency of ",
               site.highest_frequency,
               " Hz, so their response is not resolved. Raise Discretization/Highest frequency."));
  return city;
}

void print_district(std::ostream &log, const District &district) {
  double lowest = HUGE_VAL, highest = 0;
  for (const auto &design : district.designs)
    if (design) {
      lowest = std::min(lowest, design->height);
      highest = std::max(highest, design->height);
    }
  log << concat("Buildings ", district.footprints.size(), " footprints, of which ",
                district.count(Status::repaired), " repaired and ", district.count(Status::dropped),
                " dropped; ", std::setprecision(4), lowest, " to ", highest, " m high\n");
}

Summary::Section summarize_buildings(const Buildings &buildings,
                                     const std::array<std::size_t, 5> &damage_counts) {
  const District &district = buildings.district();
  const double seconds = buildings.seconds();
  nlohmann::ordered_json json = {{"count", district.footprints.size()},
                                 {"ok", district.count(Status::ok)},
                                 {"repaired", district.count(Status::repaired)},
                                 {"dropped", district.count(Status::dropped)},
                                 {"coupling", buildings.responds() ? "two way" : "one way"},
                                 {"seconds", seconds}};
  const std::array<double, 5> expected = expected_damage(buildings);
  std::ostringstream text;
  text << "Damage    expected: " << std::fixed << std::setprecision(1);
  for (unsigned int state = 0; state < expected.size(); ++state) {
    const char *const name = to_string(Damage(state));
    json["expected_damage"][name] = expected[state];
    json["damage"][name] = damage_counts[state];
    text << (state == 0 ? "" : ", ") << expected[state] << ' ' << name;
  }
  text << " (a district statistic); the buildings took " << seconds << " s\n";
  return {"buildings", json.dump(), text.str()};
}

} // namespace jiban
