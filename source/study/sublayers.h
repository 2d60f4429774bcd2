#pragma once

#include <jiban/dynamics/ground.h>

namespace jiban {

/// Divides the layers whose soil varies with depth into uniform sublayers. Those gather the places where the
/// soil is alike, so their number follows the rows of cells in a column, and not the cells.
void divide_into_sublayers(Ground &ground);

/// Notes each strength that is below the shear stress at rest in level ground. The ground is not yet divided.
void check_strengths(const Ground &ground, const std::filesystem::path &table, Faults &faults);

/// A row of the layer table, as users know it.
struct ListedLayer {
  unsigned int first, end; ///< Its sublayers.
  MeshPlan::LayerCells cells;

  unsigned int typical() const { return (first + end) / 2; }

  /// Of values by sublayer.
  double largest(const std::vector<double> &values) const {
    return *std::max_element(values.begin() + first, values.begin() + end);
  }
};

std::vector<ListedLayer> listed_layers(const Ground &ground);

} // namespace jiban
