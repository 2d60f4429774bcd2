#pragma once

#include "mesh/box_cutting.h"
#include "mesh/stratigraphy.h"

namespace jiban {

/// A LayeredGrid whose rows are stretched between uneven interfaces, and the boxes that the layers allow in
/// it.
///
/// Each layer that occurs has a slab of rows. Where it thins out, its rows keep a least height and take in
/// the layers below. Away from slow layers, the boxes span the rows of several slabs.
class Drape {
public:
  /// The stratigraphy must outlive it. Throws InputError if the grid would be far too large.
  explicit Drape(const Stratigraphy &strata);

  /// The ground on a vertical line of the grid.
  struct Line {
    std::vector<double> interfaces;
    std::vector<double> bounds; ///< Of the slabs.
  };

  Line line_at(int i, int j) const;

  /// At a logical height.
  double elevation(const Line &line, int k) const;

  /// Whether a box is too large for its ground, or too flat for the surfaces that it lies between.
  bool is_split(const Box &box) const;

  /// A vertical edge of a box.
  struct Edge {
    std::vector<double> interfaces;
    double bottom, top;

    /// How much of it a layer fills.
    double length_in(const unsigned int layer) const {
      return std::max(0., std::min(interfaces[layer], top) - std::max(interfaces[layer + 1], bottom));
    }
  };

  using Edges = std::array<Edge, 4>;

  Edges edges_of(const Box &box) const;

  /// The layer that fills most of them.
  unsigned int layer_of(const Edges &edges) const;

  /// Along x and y.
  std::array<double, 2> widths_of(const Box &box) const;

  const LayeredGrid &grid() const { return boxes; }

  /// The grid that would serve if each layer were everywhere.
  const LayeredGrid &level_grid() const { return level_boxes; }

  unsigned int layer_of(const LayeredGrid::Row &row) const { return present[row.layer]; }

private:
  bool suits_its_layers(const Box &box) const;
  bool follows_the_surfaces(const Box &box) const;

  const Stratigraphy &strata;
  std::vector<unsigned int> present; ///< The layer of each slab.
  std::vector<LayeredGrid::Slab> slabs;
  LayeredGrid level_boxes, boxes;
};

} // namespace jiban
