#pragma once

#include <jiban/io/results_folder.h>
#include <jiban/operators/space.h>

namespace jiban {

/// Some values for each of some cells, gathered on rank 0.
struct CellFields {
  using Named = std::vector<std::pair<std::string, std::vector<float>>>;

  /// All ranks give their own. `origin` is the map position of the mesh's origin.
  CellFields(const Space &space, const std::vector<unsigned int> &cells,
             const std::vector<std::int32_t> &layers, Named values, const std::array<double, 2> &origin);

  /// As a file for ParaView.
  void write_grid(std::ostream &out) const;

  /// As a table of the corners of the polygons in which a plane through a cell's centre cuts the cells.
  /// `along` is the horizontal axis that lies in the plane.
  void write_section(std::ostream &out, std::size_t through, unsigned int along) const;

  unsigned int n_corners;
  std::vector<double> corners; ///< Three numbers for each, in VTK's order.
  std::vector<std::int32_t> layers;
  Named values;
};

} // namespace jiban
