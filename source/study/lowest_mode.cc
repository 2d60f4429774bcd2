#include "study/lowest_mode.h"

#include "dynamics/ground_weight.h"

namespace jiban {

namespace {

constexpr unsigned int columns_per_axis = 16, slices_per_row = 8;

/// Stodola's inverse iteration: the inertia of a shape deflects the column into a better one. Rows are from
/// the base up.
double first_mode(const std::vector<MeshPlan::Row> &rows, const std::vector<Layer> &layers) {
  std::vector<double> masses, flexibilities;
  for (const auto &[layer, bottom, top] : rows) {
    const double height = (top - bottom) / slices_per_row;
    masses.insert(masses.end(), slices_per_row, layers[layer].density * height);
    flexibilities.insert(flexibilities.end(), slices_per_row, height / layers[layer].shear_modulus());
  }
  std::vector<double> shape(masses.size(), 1), shears(masses.size());
  double top = 0;
  for (unsigned int iteration = 0; iteration < 12; ++iteration) {
    double above = 0;
    for (std::size_t k = masses.size(); k-- > 0;) {
      shears[k] = above + masses[k] * shape[k] / 2;
      above += masses[k] * shape[k];
    }
    top = 0;
    for (std::size_t k = 0; k < masses.size(); ++k) {
      shape[k] = top + flexibilities[k] * shears[k] / 2;
      top += flexibilities[k] * shears[k];
    }
    for (double &value : shape)
      value /= top;
  }
  return 1 / (2 * M_PI * std::sqrt(top));
}

} // namespace

double lowest_mode(const Ground &ground) {
  const MeshPlan &plan = *ground.plan;
  const std::vector<Layer> &layers = ground.profile.layers;
  double lowest = HUGE_VAL;
  for (const auto &[x, y] : lattice_places(plan, columns_per_axis)) {
    std::vector<MeshPlan::Row> rows = plan.rows_at(x, y);
    const auto is_margin = [&](const MeshPlan::Row &row) {
      return ground.base_margin > 0 && layers[row.layer].row == layers.back().row;
    };
    rows.erase(std::remove_if(rows.begin(), rows.end(), is_margin), rows.end());
    if (!rows.empty())
      lowest = std::min(lowest, first_mode(rows, layers));
  }
  // A mesh file may hold a body so slender that all columns miss it.
  return lowest < HUGE_VAL ? lowest : layers[0].vs / (4 * std::max(plan.widths[0], plan.widths[1]));
}

} // namespace jiban
