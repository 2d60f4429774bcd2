#pragma once

#include <jiban/operators/discretization.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace jiban {

/// The plan of a mesh of layered ground: rows of boxes, graded as an octree, so that each layer's cells
/// are as large as it allows. It is small whatever the size of the mesh, and every rank has it.
///
/// Logical coordinates count cells of the finest level. Positions are metres from the south-west corner
/// of the surface.
class LayeredGrid {
public:
  struct Slab {
    double thickness;
    double cell_size;              ///< The largest extent of a cell along each axis.
    double cell_height = HUGE_VAL; ///< A further limit on the vertical one.

    double row_height() const { return std::min(cell_size, cell_height); }
  };

  struct Row {
    unsigned int layer;
    unsigned int level; ///< The cells are 2^level logical units wide and high.
    unsigned int start; ///< The logical height of the row's underside.
    double bottom, top;
  };

  /// `layers` run from the surface down. An axis of size zero gets a single cell: nothing varies along
  /// it. Throws InputError if 32 bits could not number the unknowns.
  LayeredGrid(const std::array<double, 2> &size, const std::vector<Slab> &layers);

  /// The same with octrees of a given depth.
  LayeredGrid(const std::array<double, 2> &size, const std::vector<Slab> &layers, unsigned int root_level);

  /// From the base up.
  const std::vector<Row> &rows() const { return row_list; }

  /// The index of the row that holds a logical height.
  unsigned int row_at(double height) const;

  /// The logical extent along each axis, a multiple of 2^root_level().
  const std::array<unsigned int, 3> &counts() const { return logical_size; }

  /// The level of the octrees' roots.
  unsigned int root_level() const { return n_levels; }

  /// Whether the size along a horizontal axis was given as zero.
  bool is_uniform_along(const unsigned int axis) const { return uniform[axis]; }

  /// The extent of the mesh along a horizontal axis, which is never zero.
  double width(const unsigned int axis) const { return widths[axis]; }

  std::array<double, 3> position(const std::array<double, 3> &logical) const;

  /// The inverse of position().
  std::array<double, 3> logical(const std::array<double, 3> &position) const;

  /// The largest extent of a layer's cells along the axes on which the motion varies.
  double cell_size(unsigned int layer) const;

  /// Of the boxes of a row.
  double least_extent(unsigned int row) const;

  /// Into how many tetrahedra each box of a row is cut.
  unsigned int tetrahedra_per_box(unsigned int row) const;

  double n_cells(unsigned int row, Element element) const;
  double n_cells(Element element) const;

  /// About how many nodes the mesh has.
  double estimate_nodes(const Discretization &discretization) const;

private:
  double n_roots() const;

  std::array<bool, 2> uniform{};
  std::array<double, 2> widths{};
  unsigned int n_levels = 0;
  std::array<unsigned int, 3> logical_size{};
  std::vector<Row> row_list;
};

} // namespace jiban
