#include "base/text_names.h"
#include "city/demands.h"
#include "study/duration.h"
#include "study/local_observer.h"
#include "study/memory.h"
#include "tables/units.h"

#include <jiban/city/building_output.h>
#include <jiban/parallel/collective.h>
#include <jiban/study/city.h>

#include <boost/algorithm/string/join.hpp>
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
  for (const auto &[name, set, list] :
       {std::tuple{"Damping", &BuildingTypes::set_damping, settings.damping},
        {"Type codes", &BuildingTypes::set_codes, settings.type_codes},
        {"Code level", &BuildingTypes::set_code_levels, settings.code_levels}})
    try {
      (types.*set)(list);
    } catch (const InputError &error) {
      throw InputError(concat("Buildings/", name, ": ", error.what()));
    }
  return types;
}

/// The attributes that a value of Buildings/Overrides lists.
std::vector<std::string> read_overrides(const std::string &value) {
  std::vector<std::string> known = BuildingTypes::override_names(), chosen;
  if (normalize_name(value) == "all")
    return known;
  if (value.empty() || normalize_name(value) == "none")
    return {};
  for (const std::string &word : split(value, ',')) {
    const auto found = std::find_if(known.begin(), known.end(), [&](const std::string &name) {
      return normalize_name(name) == normalize_name(word);
    });
    if (found == known.end())
      throw InputError(concat(excerpt(word), " is not one of ", boost::join(known, ", "),
                              ". List some of them, or write all or none."));
    chosen.push_back(*found);
  }
  return chosen;
}

/// Attributes that are listed must exist. Without a list, the user may not know that they have no effect.
void check_overrides(const CitySettings &settings, const FootprintFile &file, Warnings &warnings) {
  const bool is_open = settings.overrides.empty();
  std::vector<std::string> names;
  for (const std::string &name :
       is_open ? BuildingTypes::override_names() : settings.footprints.number_fields)
    if (file.has_number_field(name) == is_open)
      names.push_back(name);
  if (names.empty() || normalize_name(settings.overrides) == "all")
    return;
  const std::string start = settings.footprints.file.string() + ": the ", list = boost::join(names, ", ");
  if (!is_open)
    throw InputError(concat(start, "file has no field for ", list, ". Correct Buildings/Overrides."));
  warnings.push_back(concat(start, "field(s) ", list,
                            " are ignored. If they are meant to replace the values of the "
                            "types, set Buildings/Overrides = ",
                            list, "; otherwise set it to none."));
}

void read_default_height(const std::string &value, FootprintSettings &footprints) {
  const std::string word = normalize_name(value);
  footprints.keeps_heightless = word != "none";
  footprints.default_height = to_number(value);
  if (const double height = footprints.default_height.value_or(0);
      !word.empty() && word != "none" && word != "median" && !(height >= 1 && height <= 1000))
    throw InputError(excerpt(value) + " is not a height of 1 to 1000 m. Give one, or write median or none.");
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

class BuildingObserver : public LocalObserver {
public:
  BuildingObserver(const Buildings &buildings, const Run &run)
      : buildings(buildings), run(run), output(buildings, run.folder(), run.invocation.communicator),
        demands(buildings, run.site.time_step, run.invocation.communicator) {}

  std::vector<std::string> file_names() const override {
    std::vector<std::string> names = demands.file_names();
    for (const std::string &name : BuildingOutput::file_names(run.n_snapshots()))
      names.push_back(name);
    return names;
  }

  void record(const std::size_t step, const State &) override {
    demands.record();
    if (run.site.excitation.has_snapshot_at(step))
      output.write_snapshot(step * run.site.time_step);
  }

  void serialize(Archive &archive) override {
    output.serialize(archive);
    demands.serialize(archive);
  }

  void finish(Summary &summary) override {
    demands.write(run.folder());
    summary.sections.push_back(summarize_buildings(buildings, output.write_tables(demands.at_bases())));
  }

private:
  const Buildings &buildings;
  const Run &run;
  BuildingOutput output;
  Demands demands;
};

} // namespace

CitySettings::CitySettings(Parameters &parameters) {
  parameters.add_path(
      "Buildings/Footprints", footprints.file,
      "A vector file that GDAL reads, with a polygon, or a point and an area, for each building. Required.");
  const auto add_field = [&](const std::string &name, std::optional<std::string> &field,
                             const std::string &meaning) {
    parameters.add(
        "Buildings/" + name + " field", "",
        "The attribute with " + meaning +
            ", or a list of which the first with a value counts. One must exist, "
            "unless the last is none. If empty, '" +
            normalize_name(name) + "' and the other usual names.",
        [&field](const std::string &value) { field = value.empty() ? std::nullopt : std::optional(value); });
  };
  add_field("Id", footprints.id_field, "the building's id");
  add_field("Height", footprints.height_field, "the height");
  add_field("Storeys", footprints.storeys_field, "the number of storeys");
  add_field("Type", footprints.type_field, "a name from the table of types");
  parameters.add(
      "Buildings/Length unit", "",
      "The unit of heights, and squared of areas, where the file states none: m or ft, for example. If "
      "empty, feet on a map in feet, and else metres.",
      [this](const std::string &value) {
        footprints.length_unit = unit_factor(value, Dimension::length);
        if (!value.empty() && !footprints.length_unit)
          throw InputError(
              concat(excerpt(value), " is not a length. Give ", usual_units(Dimension::length), "."));
      });
  parameters.add(
      "Buildings/Default height", "",
      "The height in m of buildings with neither height nor storeys, or none to drop them. If empty, the "
      "median of the others.",
      [this](const std::string &value) { read_default_height(value, footprints); });
  parameters.add_choice(
      "Buildings/Screening", footprints.screening, "true", {{"true", true}, {"false", false}},
      "Whether to drop what is underground or no building, to doubt heights against storeys, and to "
      "take the largest of a list or range. If false, the attributes are taken as they stand.");
  parameters.add(
      "Buildings/Overrides", "",
      "The attributes that replace a type's values for one building: any of period, damping, strength, "
      "hardening and floor_mass, or all that the file has, or none. If empty, none.",
      [this](const std::string &value) {
        overrides = value;
        footprints.number_fields = read_overrides(value);
      });
  parameters.add(
      "Buildings/Type codes", type_codes,
      "Values of the type field that stand for types, as in 'Hazus; 601: wood', or none. Hazus means its "
      "classes, such as W1 and C1M.",
      [this](const std::string &value) { type_codes = value; });
  parameters.add_path(
      "Buildings/Types", types,
      "A table of building types. If empty, the built-in one, which is parameter_files/building_types.csv.");
  parameters.add("Buildings/Damping", "",
                 "Damping ratios in place of those in the table of types: one for all, or a list such as "
                 "'0.05; steel frame: 0.03; tower: 0.02'.",
                 [this](const std::string &value) { damping = value; });
  parameters.add("Buildings/Code level", "",
                 "The seismic design level of Hazus, which is pre, low, moderate or high: for all, by type, "
                 "and from a year of construction on, as in 'low; wood: moderate; 1981: high'. If empty, "
                 "high, and low for masonry.",
                 [this](const std::string &value) { code_levels = value; });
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
    if (site_settings.tilt.value_or(std::array<double, 2>{}) != std::array<double, 2>{})
      throw InputError(
          "Ground/Tilt: buildings cannot stand on an infinite slope. Give the slope as Ground/Terrain.");
    types = read_building_types(settings, warnings);
    FootprintSettings reading = settings.footprints;
    if (types->needs_years())
      reading.number_fields.emplace_back("year");
    file.emplace(reading, site_settings.assumed_projection());
    if (types->needs_years() && !file->has_number_field("year"))
      throw InputError(reading.file.string() +
                       ": the file has no field for the year of construction, which Buildings/Code level "
                       "needs. Name it year, or give levels by type.");
    check_overrides(settings, *file, warnings);
  });

  City city{read_site(site_settings, parameters, communicator,
                      AreaOfInterest{file->projection(), file->centre(),
                                     [&](const Projection &model) {
                                       return widened(file->extent(model), settings.margin);
                                     }}),
            {}};
  Site &site = city.site;
  collectively(communicator, [&] {
    // Footprints alone do without a datum shift. This refuses to put them on other maps without one.
    if (!site_settings.terrain.empty() || !site_settings.mesh_file.empty() || !site.ground.profile.is_flat())
      file->projection().transform({file->centre()}, site.frame.projection);
    std::vector<Footprint> footprints = file->read(site.frame, warnings);
    if (!site_settings.mesh_file.empty())
      drop_beyond_outline(*site.ground.plan, footprints, warnings);
    city.district =
        District(site.frame, std::move(footprints), *types, warnings, settings.footprints.default_height);
    if (const auto &all = city.district.footprints; city.district.count(Status::dropped) == all.size())
      throw InputError(concat(settings.footprints.file.string(), ": no footprint gives a building",
                              all.empty() ? "" : "; the first is dropped for this reason: " + all[0].reason,
                              ". Check the fields in the section Buildings, and Ground/Origin and Size."));
  });
  site.warnings.insert(site.warnings.end(), warnings.begin(), warnings.end());
  site.input_files.emplace_back("Buildings/Footprints", settings.footprints.file);
  site.input_files.emplace_back("Buildings/Types", settings.types);

  site.memory_estimate += city.district.memory_estimate(dealii::Utilities::MPI::n_mpi_processes(communicator),
                                                        site.excitation.steps_per_snapshot > 0);
  refuse_if_beyond_memory(site.memory_estimate, estimate_unknowns(site.ground), communicator);

  std::size_t n_built = 0, n_unresolved = 0;
  double longest_period = 0;
  for (const auto &design : city.district.designs)
    if (design) {
      ++n_built;
      longest_period = std::max(longest_period, design->period);
      n_unresolved += design->period * site.highest_frequency < 1 ? 1 : 0;
    }
  // After a short pulse, a tall building may reach its peak up to half its period later.
  site.response_delay = longest_period / 2;
  wait_for_response(site.response_delay, site);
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

std::unique_ptr<Observer> observe_buildings(const Buildings &buildings, const Run &run) {
  return std::make_unique<BuildingObserver>(buildings, run);
}

} // namespace jiban
