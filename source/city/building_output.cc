#include "io/time_series.h"
#include "io/vtk_file.h"

#include <jiban/city/building_output.h>
#include <jiban/parallel/collective.h>

#include <iomanip>

namespace jiban {

namespace {

/// Walls are drawn in at most this many bands, which shows the first two modes.
constexpr unsigned int most_bands = 4;

/// A snapshot has these numbers for a building, and then east and north at the bottom and the top of each
/// band.
enum Number : unsigned int {
  drift,
  rise,
  tilt_east,
  tilt_north,
  first_floor,
  n_numbers = first_floor + 2 * (most_bands + 1)
};

unsigned int n_bands(const BuildingDesign &design) {
  return std::min(design.storeys, most_bands);
}

unsigned int floor_at(const BuildingDesign &design, const unsigned int level) {
  return level * design.storeys / n_bands(design);
}

/// "p_slight" for the first of damage_probabilities(), and so on.
std::string probability_name(const std::size_t k) {
  return std::string("p_") + to_string(Damage(k + 1));
}

/// The corners of all rings, in the model's projection.
void write_outlines(std::ostream &out, const District &district) {
  out << "row,ring,east,north\n" << std::fixed << std::setprecision(2);
  for (std::size_t b = 0; b < district.footprints.size(); ++b) {
    unsigned int number = 0;
    const auto write = [&](const Ring &ring) {
      for (const auto &[x, y] : ring)
        out << b << ',' << number << ',' << district.frame.origin[0] + x << ','
            << district.frame.origin[1] + y << '\n';
      ++number;
    };
    for (const Polygon &polygon : district.footprints[b].shape) {
      write(polygon.outer);
      std::for_each(polygon.holes.begin(), polygon.holes.end(), write);
    }
  }
}

const TimeSeries building_series("buildings", ".vtu");

} // namespace

/// The walls and roofs of all buildings.
class BuildingOutput::Shells {
public:
  Shells(const District &district, const std::vector<double> &elevations) : district(district) {
    for (unsigned int b = 0; b < district.footprints.size(); ++b)
      if (district.designs[b]) {
        add_building(b, elevations[b]);
        building_of_cell.resize(grid.types.size(), b);
      }
  }

  void write(std::ostream &out, const std::vector<double> &numbers) const {
    std::vector<float> displacements, drifts;
    for (const auto &[b, level, offset] : corners) {
      const double *own = &numbers[std::size_t(n_numbers) * b];
      for (const double value : {own[first_floor + 2 * level], own[first_floor + 2 * level + 1],
                                 own[rise] - own[tilt_east] * offset[0] - own[tilt_north] * offset[1]})
        displacements.push_back(value);
    }
    std::vector<std::int32_t> damages;
    std::array<std::vector<float>, 4> probabilities;
    for (const std::int32_t b : building_of_cell) {
      const BuildingDesign &design = district.designs[b].value();
      const double peak = numbers[std::size_t(n_numbers) * b + drift];
      drifts.push_back(peak);
      damages.push_back(static_cast<std::int32_t>(damage_state(design, peak)));
      const std::array<double, 4> reached = damage_probabilities(design, peak);
      for (std::size_t k = 0; k < reached.size(); ++k)
        probabilities[k].push_back(reached[k]);
    }
    std::string fields =
        vtk::field("row", building_of_cell) + vtk::field("damage", damages) + vtk::field("drift", 1, drifts);
    for (std::size_t k = 0; k < probabilities.size(); ++k)
      fields += vtk::field(probability_name(k), 1, probabilities[k]);
    vtk::write_grid(out, grid.encode(), vtk::field("displacement", 3, displacements), fields);
  }

private:
  struct Corner {
    unsigned int building, level;
    MapPoint offset; ///< From the centroid.
  };

  void add_building(const unsigned int b, const double elevation) {
    const Footprint &footprint = district.footprints[b];
    const BuildingDesign &design = district.designs[b].value();
    std::map<std::pair<MapPoint, unsigned int>, std::int32_t> numbers;
    const auto connect = [&](const MapPoint &p, const unsigned int level) {
      const auto [known, is_new] = numbers.try_emplace({p, level}, corners.size());
      if (is_new) {
        corners.push_back({b, level, {p[0] - footprint.centroid[0], p[1] - footprint.centroid[1]}});
        grid.points.insert(grid.points.end(),
                           {district.frame.origin[0] + p[0], district.frame.origin[1] + p[1],
                            elevation + design.height * floor_at(design, level) / design.storeys});
      }
      grid.connectivity.push_back(known->second);
    };
    const auto add_walls = [&](const Ring &ring) {
      for (std::size_t k = 0; k < ring.size(); ++k)
        for (unsigned int band = 0; band < n_bands(design); ++band) {
          for (unsigned int v = 0; v < 4; ++v)
            connect(ring[(k + (v == 1 || v == 2 ? 1 : 0)) % ring.size()], band + v / 2);
          grid.close_cell(vtk::quadrilateral);
        }
    };
    for (const Polygon &polygon : footprint.shape) {
      add_walls(polygon.outer);
      std::for_each(polygon.holes.begin(), polygon.holes.end(), add_walls);
    }
    for (const auto &triangle : triangulate(footprint)) {
      for (const MapPoint &p : triangle)
        connect(p, n_bands(design));
      grid.close_cell(vtk::triangle);
    }
  }

  const District &district;
  vtk::Grid grid;
  std::vector<Corner> corners; ///< By point.
  std::vector<std::int32_t> building_of_cell;
};

std::vector<std::string> BuildingOutput::file_names(const std::size_t n_snapshots) {
  std::vector<std::string> names = building_series.file_names(n_snapshots);
  names.insert(names.end(), {"buildings.csv", "buildings.geojson", "outlines.csv"});
  return names;
}

BuildingOutput::BuildingOutput(const Buildings &buildings, const ResultsFolder &folder, MPI_Comm communicator)
    : buildings(buildings), folder(folder), communicator(communicator),
      series(std::make_unique<TimeSeries>(building_series)) {}

BuildingOutput::~BuildingOutput() = default;

void BuildingOutput::write_snapshot(const double time) {
  const auto numbers =
      buildings.gather(n_numbers, [](const ShearBuilding &model, const BaseMotion &base, double *own) {
        own[drift] = model.peak_drift();
        for (unsigned int k = 0; k < 3; ++k)
          own[rise + k] = base[2 + k].displacement;
        for (unsigned int level = 0; level <= n_bands(model.design()); ++level)
          std::copy_n(model.floor_displacement(floor_at(model.design(), level)).begin(), 2,
                      own + first_floor + 2 * level);
      });
  const std::size_t snapshot = series->add(time);
  on_first_rank(communicator, [&] {
    if (!shells)
      shells = std::make_unique<Shells>(buildings.district(), buildings.elevations());
    folder.write(series->file(snapshot), [&](std::ostream &out) { shells->write(out, numbers); });
    series->write_list(folder);
  });
}

void BuildingOutput::serialize(Archive &archive) {
  series->serialize(archive, communicator);
}

std::array<std::size_t, 5> BuildingOutput::write_tables(const std::vector<double> &at_bases) const {
  std::vector<std::string> names = {
      "id",           "status",     "reason", "period", "drift", "roof_acceleration", "residual_drift",
      "worst_storey", "base_shear", "mass",   "damage", "type",  "storeys",           "height",
      "area",         "east",       "north"};
  const std::size_t after_place = names.size();
  for (std::size_t k = 0; k < 4; ++k)
    names.push_back(probability_name(k));
  names.insert(names.end(), {"pga", "pgv", "psa", "code_level"});
  constexpr unsigned int n_results = 7;
  const auto results =
      buildings.gather(n_results, [](const ShearBuilding &model, const BaseMotion &, double *own) {
        for (const double value :
             {model.design().period, model.peak_drift(), model.peak_roof_acceleration(),
              model.residual_drift(), double(model.worst_storey()), model.peak_base_shear(), model.mass()})
          *own++ = value;
      });

  std::array<std::size_t, 5> counts{};
  on_first_rank(communicator, [&] {
    const District &district = buildings.district();
    std::vector<std::vector<Attribute>> rows;
    for (std::size_t b = 0; b < district.footprints.size(); ++b) {
      const Footprint &footprint = district.footprints[b];
      constexpr std::array statuses = {"ok", "repaired", "dropped"};
      auto &row = rows.emplace_back(std::vector<Attribute>{
          footprint.id, std::string(statuses[static_cast<unsigned int>(footprint.status)]),
          footprint.reason});
      row.reserve(names.size());
      const auto &design = district.designs[b];
      const double *own = &results[n_results * b];
      if (design) {
        const Damage damage = damage_state(*design, own[1]);
        ++counts[static_cast<unsigned int>(damage)];
        row.insert(row.end(), own, own + n_results);
        row.insert(row.end(),
                   {std::string(to_string(damage)), design->type, double(design->storeys), design->height});
      }
      row.resize(after_place - 3);
      if (!footprint.shape.empty())
        row.insert(row.end(), {footprint.area, district.frame.origin[0] + footprint.centroid[0],
                               district.frame.origin[1] + footprint.centroid[1]});
      if (design) {
        for (const double probability : damage_probabilities(*design, own[1]))
          row.emplace_back(probability);
        row.insert(row.end(), &at_bases[3 * b], &at_bases[3 * b] + 3);
        row.emplace_back(std::string(to_string(design->code_level)));
      }
      row.resize(names.size());
    }
    folder.write("buildings.csv", [&](std::ostream &out) { out << encode_csv(names, rows); });
    folder.write("outlines.csv", [&](std::ostream &out) { write_outlines(out, district); });
    folder.write("buildings.geojson", [&](std::ostream &out) {
      out << encode_geojson(district.frame, district.footprints, names, rows);
    });
  });
  return counts;
}

} // namespace jiban
