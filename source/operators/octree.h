#pragma once

#include "parallel/all_to_all.h"

#include <deal.II/distributed/tria.h>

namespace jiban {

/// A distributed mesh of cubes in one cube, which finds the box of any point on any rank. All ranks make all
/// calls.
class Octree {
public:
  using Box = dealii::Triangulation<3>::active_cell_iterator;

  /// Splits boxes until none holds more than `most` of the points of all ranks. It covers these bounds.
  Octree(const dealii::BoundingBox<3> &bounds, const std::vector<dealii::Point<3>> &points, unsigned int most,
         MPI_Comm communicator);

  /// Calls `visit(box, item)` on the rank that owns the box at `item.position`.
  template <typename Item, typename Visit>
  void deliver(const std::vector<Item> &items, const Visit &visit) const {
    std::vector<std::vector<Item>> by_rank(end_keys.size());
    const auto take = [&](const Item &item, const std::uint64_t key) {
      visit(std::prev(std::partition_point(boxes.begin(), boxes.end(),
                                           [&](const auto &box) { return box.first <= key; }))
                ->second,
            item);
    };
    for (const Item &item : items)
      if (const std::uint64_t key = key_of(item.position);
          !boxes.empty() && key >= boxes[0].first && key < end_keys[rank])
        take(item, key);
      else
        by_rank[std::upper_bound(end_keys.begin(), end_keys.end(), key) - end_keys.begin()].push_back(item);
    for (const Item &item : all_to_all(std::move(by_rank), mesh.get_communicator()))
      take(item, key_of(item.position));
  }

  dealii::parallel::distributed::Triangulation<3> mesh;

private:
  std::uint64_t key_of(const dealii::Point<3> &point) const;
  void index_boxes();

  dealii::Point<3> corner;
  double edge;
  unsigned int rank;
  std::vector<std::pair<std::uint64_t, Box>> boxes; ///< This rank's, by the keys of their first corners.
  std::vector<std::uint64_t> end_keys;              ///< By rank: the first key beyond its boxes.
};

} // namespace jiban
