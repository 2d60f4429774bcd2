#include "operators/octree.h"

#include "base/morton.h"

#include <deal.II/base/bounding_box.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/tria_accessor.h>
#include <deal.II/grid/tria_iterator.h>

namespace jiban {

namespace {

/// That of p4est.
constexpr int deepest_level = 18;

struct Located {
  dealii::Point<3> position;
};

} // namespace

Octree::Octree(const dealii::BoundingBox<3> &bounds, const std::vector<dealii::Point<3>> &points,
               const unsigned int most, MPI_Comm communicator)
    : mesh(communicator), corner(bounds.get_boundary_points().first),
      edge(std::max({bounds.side_length(0), bounds.side_length(1), bounds.side_length(2)})),
      rank(dealii::Utilities::MPI::this_mpi_process(communicator)) {
  dealii::GridGenerator::hyper_rectangle(mesh, corner, corner + dealii::Point<3>(edge, edge, edge));
  // Only the points of a box that is split can lie in one that must be split again.
  std::vector<Located> crowded(points.size());
  std::transform(points.begin(), points.end(), crowded.begin(),
                 [](const auto &point) { return Located{point}; });
  for (int level = 0; level <= deepest_level; ++level) {
    index_boxes();
    std::vector<std::vector<Located>> contents(mesh.n_active_cells());
    deliver(crowded,
            [&](const Box &box, const Located &item) { contents[box->active_cell_index()].push_back(item); });
    crowded.clear();
    for (const auto &[key, box] : boxes)
      if (const std::vector<Located> &own = contents[box->active_cell_index()];
          own.size() > most && box->level() < deepest_level) {
        box->set_refine_flag();
        crowded.insert(crowded.end(), own.begin(), own.end());
      }
    if (dealii::Utilities::MPI::max(crowded.size(), communicator) == 0)
      break;
    mesh.execute_coarsening_and_refinement();
  }
}

std::uint64_t Octree::key_of(const dealii::Point<3> &point) const {
  constexpr double size = 1 << deepest_level;
  std::array<int, 3> place{};
  for (unsigned int axis = 0; axis < 3; ++axis)
    place[axis] = static_cast<int>(std::clamp((point[axis] - corner[axis]) / edge * size, 0., size - 1));
  return morton_key(place);
}

// Each rank has one stretch of the curve.
void Octree::index_boxes() {
  boxes.clear();
  std::uint64_t end = 0;
  for (const Box &box : mesh.active_cell_iterators())
    if (box->is_locally_owned()) {
      const std::uint64_t length = std::uint64_t(1) << 3 * (deepest_level - box->level());
      boxes.emplace_back(key_of(box->center()) / length * length, box);
      end = std::max(end, boxes.back().first + length);
    }
  std::sort(boxes.begin(), boxes.end(), [](const auto &a, const auto &b) { return a.first < b.first; });
  end_keys.resize(dealii::Utilities::MPI::n_mpi_processes(mesh.get_communicator()));
  MPI_Allgather(&end, 1, MPI_UINT64_T, end_keys.data(), 1, MPI_UINT64_T, mesh.get_communicator());
  std::partial_sum(end_keys.begin(), end_keys.end(), end_keys.begin(),
                   [](const auto a, const auto b) { return std::max(a, b); });
}

} // namespace jiban
