#include "mesh/lattice.h"

#include "mesh/cell_counts.h"
#include "mesh/tent_mesher.h"

namespace jiban {

namespace {

/// Larger roots round the numbers of cells up. They may add this share.
constexpr double tolerated_rounding = 0.15;

/// The width of the finest cells that promises the fewest in all.
double cheapest_width(const Stratigraphy &strata) {
  std::vector<double> sizes, thicknesses;
  for (std::size_t l = 0; l < strata.extents.size(); ++l)
    if (strata.extents[l].greatest_thickness > 0) {
      sizes.push_back(strata.layers[l].cell_size);
      // The rounding of rows, and the cells that grow under a layer, count as one and a half more rows of it.
      thicknesses.push_back(strata.extents[l].mean_thickness *
                            (1 + 3 * sizes.back() / strata.extents[l].greatest_thickness));
    }
  double best = 0, fewest = HUGE_VAL;
  for (const double finest : finest_sizes(sizes)) {
    double cells = 0;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      const double width = finest * std::exp2(std::floor(std::log2(sizes[k] / finest) + 1e-9));
      cells += thicknesses[k] / (width * width * std::min(sizes[k], TentMesher::tallest_tent * width));
    }
    if (cells < worthwhile_saving * fewest) {
      best = finest;
      fewest = cells;
    }
  }
  return best;
}

} // namespace

Lattice::Lattice(const Stratigraphy &strata) {
  const Relief &relief = strata.relief;
  finest = relief.can_be_graded() ? cheapest_width(strata) : strata.finest_cell_size();
  double coarsest = 0;
  for (std::size_t l = 0; l < strata.layers.size(); ++l)
    if (strata.extents[l].greatest_thickness > 0)
      coarsest = std::max(coarsest, strata.layers[l].cell_size);

  const auto count = [&](const unsigned int axis, const int side) {
    return side * pieces(relief.size[axis], side * finest);
  };
  for (int side = 2; relief.can_be_graded() && side * finest <= 1.2 * coarsest && side < 1 << 17; side *= 2)
    if (count(0, side) * count(1, side) <= (1 + tolerated_rounding) * count(0, 1) * count(1, 1))
      root = side;
  for (unsigned int axis = 0; axis < 2; ++axis) {
    extent[axis] = relief.size[axis] > 0 ? relief.size[axis] : finest;
    counts[axis] = static_cast<int>(count(axis, root));
  }
}

} // namespace jiban
