#include "mesh/cell_counts.h"

#include <jiban/mesh/layered_grid.h>

#include <algorithm>
#include <cmath>

namespace jiban {

namespace {

using Slabs = std::vector<LayeredGrid::Slab>;

constexpr unsigned int most_levels = 8;

/// Every rank holds all roots. The more there are, the more cells are a fair price for larger octrees.
double fair_growth(const double n_roots) {
  return n_roots > 262144 ? 2.1 : n_roots > 32768 ? 1.15 : 1;
}

double smallest_cell(const Slabs &layers) {
  double size = layers.front().cell_size;
  for (const auto &layer : layers)
    size = std::min(size, layer.cell_size);
  return size;
}

void refuse_if_too_large(const std::array<double, 2> &size, const Slabs &layers) {
  double unknowns = 0, rows = 0;
  for (const LayeredGrid::Slab &layer : layers) {
    const double own_rows = pieces(layer.thickness, layer.row_height());
    rows += own_rows;
    unknowns += 3 * own_rows * pieces(size[0], layer.cell_size) * pieces(size[1], layer.cell_size);
  }
  refuse_if_beyond_numbering(unknowns,
                             std::max(rows, pieces(std::max(size[0], size[1]), smallest_cell(layers))));
}

/// Lowers the levels of rows, given from the top, until neighbours differ by one at most and each row
/// starts at a multiple of its height. Returns the logical height of them all.
unsigned int fit_into_octree(std::vector<unsigned int> &levels) {
  for (std::size_t r = levels.size() - 1; r > 0; --r)
    levels[r - 1] = std::min(levels[r - 1], levels[r] + 1);
  unsigned int height = 0;
  for (std::size_t r = 0; r < levels.size(); ++r) {
    if (r > 0)
      levels[r] = std::min(levels[r], levels[r - 1] + 1);
    while (height % (1U << levels[r]) != 0)
      --levels[r];
    height += 1U << levels[r];
  }
  return height;
}

} // namespace

LayeredGrid::LayeredGrid(const std::array<double, 2> &size, const Slabs &layers) {
  refuse_if_too_large(size, layers);
  *this = LayeredGrid(size, layers, 0);
  if (uniform[0] || uniform[1])
    return;
  // Deeper octrees allow larger cells in fast layers, but round up the numbers of cells.
  std::vector<double> sizes;
  for (const Slab &layer : layers)
    sizes.push_back(layer.cell_size);
  for (const double finest : finest_sizes(sizes)) {
    Slabs refined = layers;
    for (Slab &layer : refined)
      layer.cell_size = layer.cell_size == smallest_cell(layers) ? finest : layer.cell_size;
    LayeredGrid best(size, refined, 0);
    for (unsigned int level = 1; level <= most_levels; ++level)
      if (LayeredGrid deeper(size, refined, level);
          deeper.n_cells(Element::tetrahedron) <=
          best.n_cells(Element::tetrahedron) * fair_growth(best.n_roots()))
        best = std::move(deeper);
    if (finest == smallest_cell(layers) ||
        best.n_cells(Element::tetrahedron) < worthwhile_saving * n_cells(Element::tetrahedron))
      *this = std::move(best);
  }
}

LayeredGrid::LayeredGrid(const std::array<double, 2> &size, const Slabs &layers,
                         const unsigned int root_level)
    : n_levels(root_level) {
  const unsigned int root = 1U << root_level;
  double finest = 0;
  for (unsigned int axis = 0; axis < 2; ++axis) {
    uniform[axis] = size[axis] == 0;
    widths[axis] = uniform[axis] ? smallest_cell(layers) : size[axis];
    logical_size[axis] = root * static_cast<unsigned int>(pieces(widths[axis], root * smallest_cell(layers)));
    finest = std::max(finest, widths[axis] / logical_size[axis]);
  }

  std::vector<unsigned int> n_rows, levels;
  for (const auto &layer : layers) {
    unsigned int level = 0;
    while (level < root_level && pieces(finest * (2U << level), layer.cell_size) == 1)
      ++level;
    n_rows.push_back(static_cast<unsigned int>(pieces(layer.thickness, layer.row_height())));
    levels.insert(levels.end(), n_rows.back(), level);
  }
  // The lowest layer takes more rows until the last octree is full.
  for (const unsigned int lowest = levels.back(); (logical_size[2] = fit_into_octree(levels)) % root != 0;) {
    levels.push_back(lowest);
    ++n_rows.back();
  }

  double surface = 0;
  unsigned int start = logical_size[2];
  for (unsigned int layer = 0; layer < layers.size(); ++layer) {
    const auto elevation = [&](const double r) {
      return surface - layers[layer].thickness * (r / n_rows[layer]);
    };
    for (unsigned int r = 0; r < n_rows[layer]; ++r) {
      const unsigned int level = levels[row_list.size()];
      start -= 1U << level;
      row_list.push_back({layer, level, start, elevation(r + 1), elevation(r)});
    }
    surface = row_list.back().bottom;
  }
  std::reverse(row_list.begin(), row_list.end());
}

unsigned int LayeredGrid::row_at(const double height) const {
  const auto above = std::partition_point(row_list.begin() + 1, row_list.end(),
                                          [&](const Row &row) { return row.start <= height; });
  return above - row_list.begin() - 1;
}

std::array<double, 3> LayeredGrid::position(const std::array<double, 3> &logical) const {
  const Row &row = row_list[row_at(logical[2])];
  const double up = (logical[2] - row.start) / (1U << row.level);
  return {widths[0] * (logical[0] / logical_size[0]), widths[1] * (logical[1] / logical_size[1]),
          (1 - up) * row.bottom + up * row.top};
}

std::array<double, 3> LayeredGrid::logical(const std::array<double, 3> &position) const {
  const Row &row = *std::partition_point(row_list.begin(), row_list.end() - 1,
                                         [&](const Row &r) { return r.top < position[2]; });
  return {position[0] / widths[0] * logical_size[0], position[1] / widths[1] * logical_size[1],
          row.start + (position[2] - row.bottom) / (row.top - row.bottom) * (1U << row.level)};
}

double LayeredGrid::cell_size(const unsigned int layer) const {
  double size = 0;
  for (const Row &row : row_list)
    if (row.layer == layer) {
      size = std::max(size, row.top - row.bottom);
      for (unsigned int axis = 0; axis < 2; ++axis)
        if (!uniform[axis])
          size = std::max(size, widths[axis] / (logical_size[axis] >> row.level));
    }
  return size;
}

double LayeredGrid::least_extent(const unsigned int row) const {
  const Row &own = row_list[row];
  return std::min({own.top - own.bottom, widths[0] / (logical_size[0] >> own.level),
                   widths[1] / (logical_size[1] >> own.level)});
}

unsigned int LayeredGrid::tetrahedra_per_box(const unsigned int row) const {
  const auto is_finer = [&](const unsigned int r) {
    return r < row_list.size() && row_list[r].level < row_list[row].level ? 1 : 0;
  };
  constexpr std::array<unsigned int, 3> by_finer_neighbours = {6, 30, 40};
  return by_finer_neighbours[is_finer(row - 1) + is_finer(row + 1)];
}

double LayeredGrid::n_cells(const unsigned int row, const Element element) const {
  const unsigned int level = row_list[row].level;
  return (element == Element::tetrahedron ? tetrahedra_per_box(row) : 1.) * (logical_size[0] >> level) *
         (logical_size[1] >> level);
}

double LayeredGrid::n_cells(const Element element) const {
  double count = 0;
  for (unsigned int r = 0; r < row_list.size(); ++r)
    count += n_cells(r, element);
  return count;
}

double LayeredGrid::estimate_nodes(const Discretization &discretization) const {
  const auto [element, degree] = discretization;
  if (element == Element::discontinuous_hexahedron)
    return n_cells(element) * std::pow(degree + 1, 3);
  double count = 0;
  for (unsigned int r = 0; r < row_list.size(); ++r)
    count += (degree * (element == Element::tetrahedron ? tetrahedra_per_box(r) / 6. : 1) +
              (r + 1 == row_list.size() ? 1 : 0)) *
             (degree * (logical_size[0] >> row_list[r].level) + 1) *
             (degree * (logical_size[1] >> row_list[r].level) + 1);
  return count;
}

double LayeredGrid::n_roots() const {
  return 1. * (logical_size[0] >> n_levels) * (logical_size[1] >> n_levels) * (logical_size[2] >> n_levels);
}

} // namespace jiban
