#include "geo/raster.h"
#include "io/concatenate.h"
#include "io/vtk_file.h"
#include "signal/running_measures.h"

#include <jiban/mesh/ground_mesh.h>
#include <jiban/output/surface_maps.h>
#include <jiban/parallel/collective.h>

#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/fe/fe.h>

namespace jiban {

namespace {

using Triangle = std::array<unsigned int, 3>;

/// The triangles between the nodes on a face of a cell.
std::vector<Triangle> face_triangles(const Space &space, const unsigned int face) {
  const auto [element, p] = space.discretization();
  std::vector<unsigned int> on_face;
  for (unsigned int i = 0; i < space.nodes_per_cell(); ++i)
    if (space.lies_on_face(i, face))
      on_face.push_back(i);

  std::vector<Triangle> result;
  if (element != Element::tetrahedron) {
    for (unsigned int k = 0; k < p * p; ++k) {
      const unsigned int *corner = &on_face[k % p + k / p * (p + 1)];
      result.insert(result.end(),
                    {{corner[0], corner[1], corner[p + 2]}, {corner[0], corner[p + 2], corner[p + 1]}});
    }
    return result;
  }
  result.push_back({on_face.end()[-3], on_face.end()[-2], on_face.end()[-1]});
  const auto &units = space.scalar_element().get_unit_support_points();
  const auto between = [&](const unsigned int v, const unsigned int w) -> unsigned int {
    return std::find(units.begin(), units.end(), (units[on_face[v % 3]] + units[on_face[w % 3]]) / 2) -
           units.begin();
  };
  for (unsigned int v = 0; p == 2 && v < 3; ++v)
    result.push_back({on_face[v], between(v, v + 1), between(v, v + 2)});
  return result;
}

/// False in the absorbing layers.
bool overlaps(const MapFrame &frame, const Space &space, const Space::Cell &cell, const Triangle &triangle) {
  for (unsigned int axis = 0; axis < 2; ++axis) {
    const double slack = 1e-6 * frame.size[axis];
    const auto [low, high] =
        std::minmax({space.position(cell, triangle[0])[axis], space.position(cell, triangle[1])[axis],
                     space.position(cell, triangle[2])[axis]});
    if (high - low > slack && (high < slack || low > frame.size[axis] - slack))
      return false;
  }
  return true;
}

/// Half the distance between the nodes where the mesh is fine.
double pixel_size(const std::vector<MapPoint> &points, const std::vector<Triangle> &triangles) {
  std::vector<double> squares;
  for (const auto &[a, b, c] : triangles)
    if (const double area = std::abs((points[b][0] - points[a][0]) * (points[c][1] - points[a][1]) -
                                     (points[b][1] - points[a][1]) * (points[c][0] - points[a][0]));
        area > 0)
      squares.push_back(area);
  if (squares.empty())
    return 1;
  std::nth_element(squares.begin(), squares.begin() + squares.size() / 4, squares.end());
  return std::sqrt(squares[squares.size() / 4]) / 2;
}

} // namespace

std::vector<std::string> SurfaceMaps::file_names(const std::vector<double> &periods,
                                                 const bool with_displacement) {
  std::vector<std::string> names = {"surface.vtu"};
  for (const std::string &name : RunningMeasures::names(periods))
    names.push_back("maps/" + name + ".tif");
  if (with_displacement)
    names.insert(names.end(), {"maps/permanent_displacement.tif", "maps/settlement.tif"});
  return names;
}

SurfaceMaps::SurfaceMaps(const Space &space, MapFrame frame, const double time_step,
                         const std::vector<double> &periods)
    : space(space), frame(std::move(frame)),
      measures(std::make_unique<RunningMeasures>(triangulate(), time_step, periods)) {}

SurfaceMaps::~SurfaceMaps() = default;

std::size_t SurfaceMaps::triangulate() {
  std::map<unsigned int, std::vector<Triangle>> patterns;
  std::map<dealii::types::global_dof_index, unsigned int> point_of_dof;
  std::set<std::pair<unsigned int, Archive::Key>> places;
  for (unsigned int index = 0; index < space.cells().size(); ++index) {
    const Space::Cell &cell = space.cells()[index];
    for (const unsigned int f : cell->face_indices()) {
      if (!cell->face(f)->at_boundary() || cell->face(f)->boundary_id() != boundary::surface)
        continue;
      if (patterns.count(f) == 0)
        patterns[f] = face_triangles(space, f);
      const auto dofs = space.first_dofs(cell);
      for (const Triangle &triangle : patterns[f])
        if (overlaps(frame, space, cell, triangle))
          for (const unsigned int i : triangle) {
            const auto [place, is_new] = point_of_dof.try_emplace(dofs[i], nodes.size());
            if (is_new) {
              const dealii::Point<3> p = space.position(cell, i);
              positions.insert(positions.end(), {p[0], p[1], p[2]});
              nodes.push_back(space.nodes(index)[i]);
            }
            triangles.push_back(place->second);
            places.emplace(place->second, Archive::key(cell->id(), i));
          }
    }
  }
  for (const auto &[point, key] : places)
    keys.push_back({key, point});
  return nodes.size();
}

void SurfaceMaps::record(const State &state) {
  const auto total = [&](const Vector<double> &field, double Kinematics::*part) {
    std::vector<double> values(3 * nodes.size());
    field.update_ghost_values();
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = space.value(field, nodes[k / 3], k % 3) + state.frame[k % 3].*part;
    field.zero_out_ghost_values();
    return values;
  };
  const auto acceleration = total(state.acceleration, &Kinematics::acceleration),
             velocity = total(state.velocity, &Kinematics::velocity);
  measures->add(acceleration.data(), velocity.data());
}

void SurfaceMaps::serialize(Archive &archive) {
  archive.values("map samples", measures->sample_count());
  archive.records("maps", keys, [&](const unsigned int point, ArchiveRecord &record) {
    measures->visit_state(point, [&](auto *first, const std::size_t count, const std::size_t stride) {
      record.strided(first, count, stride);
    });
  });
}

std::vector<SurfaceMaps::Written> SurfaceMaps::write(const ResultsFolder &folder,
                                                     const Vector<double> *const displacement) const {
  MPI_Comm communicator = space.communicator();
  const unsigned int n_own = nodes.size();
  unsigned int end = 0;
  MPI_Scan(&n_own, &end, 1, MPI_UNSIGNED, MPI_SUM, communicator);
  std::vector<unsigned int> corners = triangles;
  for (unsigned int &point : corners)
    point += end - n_own;
  corners = concatenate(corners, communicator);
  vtk::Grid grid{concatenate(positions, communicator), {}, {}, {}};
  auto maps = measures->maps();
  if (displacement != nullptr) {
    maps.push_back({"permanent_displacement", "m", "Permanent horizontal displacement", {}});
    maps.push_back({"settlement", "m", "Settlement", {}});
    displacement->update_ghost_values();
    for (const unsigned int node : nodes) {
      maps.end()[-2].values.push_back(
          std::hypot(space.value(*displacement, node, 0), space.value(*displacement, node, 1)));
      maps.back().values.push_back(-space.value(*displacement, node, 2));
    }
    displacement->zero_out_ghost_values();
  }
  for (auto &map : maps)
    map.values = concatenate(map.values, communicator);

  std::vector<Written> written;
  on_first_rank(communicator, [&] {
    std::vector<Triangle> all(corners.size() / 3);
    for (std::size_t k = 0; k < corners.size(); ++k)
      all[k / 3][k % 3] = corners[k];
    // The highest surface is drawn last, and so hides the walls of a cavity.
    std::stable_sort(all.begin(), all.end(), [&](const Triangle &a, const Triangle &b) {
      return grid.points[3 * a[0] + 2] < grid.points[3 * b[0] + 2];
    });
    for (const Triangle &triangle : all) {
      grid.connectivity.insert(grid.connectivity.end(), triangle.begin(), triangle.end());
      grid.close_cell(vtk::triangle);
    }
    std::vector<MapPoint> places;
    for (std::size_t k = 0; k < grid.points.size(); k += 3) {
      places.push_back({grid.points[k], grid.points[k + 1]});
      grid.points[k] += frame.origin[0];
      grid.points[k + 1] += frame.origin[1];
    }

    std::string fields;
    const double pixel = pixel_size(places, all);
    for (const auto &[name, unit, description, values] : maps) {
      fields += vtk::field(name, 1, values);
      Written &map =
          written.emplace_back(Written{name, unit, description, "maps/" + name + ".tif", -HUGE_VAL});
      for (const double value : values)
        map.largest = std::fmax(map.largest, value);
      const std::string image = encode_geotiff(frame, pixel, places, all, values, description, unit);
      folder.write(map.file, [&](std::ostream &out) { out << image; });
    }
    folder.write("surface.vtu", [&](std::ostream &out) { vtk::write_grid(out, grid.encode(), fields); });
  });
  return written;
}

} // namespace jiban
