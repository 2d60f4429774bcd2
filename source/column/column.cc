#include "column/column.h"

#include <algorithm>
#include <cmath>

namespace jiban {

std::size_t Column::cell_at(const double depth) const {
  return std::partition_point(cells.begin(), cells.end() - 1,
                              [&](const Cell &cell) { return cell.bottom < depth; }) -
         cells.begin();
}

Column Column::with_cells_per_wavelength(const double count) const {
  Column result = *this;
  result.cells.clear();
  for (auto first = cells.begin(), end = first; first != cells.end(); first = end) {
    const auto needed = [&](const Cell &cell) {
      return count * highest_frequency * cell.height() / soils[cell.soil].layer.vs;
    };
    double sum = needed(*end++);
    while (end != cells.end() && soils[end->soil].layer.row == soils[first->soil].layer.row &&
           sum + needed(*end) <= 1)
      sum += needed(*end++);
    const double pieces = std::ceil(sum - 1e-9), top = first->top, height = end[-1].bottom - top;
    for (unsigned int k = 0; k < std::max(pieces, 1.); ++k)
      result.cells.push_back(
          {first[(end - first) / 2].soil, top + height * k / pieces, top + height * (k + 1) / pieces});
  }
  return result;
}

} // namespace jiban
