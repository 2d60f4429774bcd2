#include "soil/built_in_curves.h"
#include "soil/layer_table.h"

namespace jiban::soil {
namespace {

/// No soil is weaker, and in kPa few are stronger.
constexpr double least_strength = 500;

std::optional<double> value_within(const Cell &cell, const double lowest, const double highest) {
  const std::optional<double> value = cell.value();
  if (value && !(*value >= lowest && *value <= highest))
    cell.refuse(*value, " is not between ", lowest, " and ", highest, ". Check the value and its unit.");
  return value;
}

std::optional<double> stress_in(const Cell &cell) {
  const std::optional<double> value = value_within(cell, 0, 1e10);
  if (value > 0. && *value < least_strength && !cell.states_unit())
    cell.refuse(*value, " Pa looks like kPa. Add (kPa) or (Pa) to the column's name.");
  return value;
}

} // namespace

bool read_built_in_curve(const LayerTable &table, const std::size_t row, Layer &layer) {
  const auto family = built_in_family(table(row, names::curve).text());
  if (!family)
    return false;
  BuiltInCurve curve{*family};
  // The index counts in per cent, whether or not the heading says so.
  if (const Cell index = table(row, names::plasticity_index); index.is_filled()) {
    curve.plasticity_index =
        index.number() * (index.text().back() == '%' || index.field->factor == 0.01 ? 100 : 1);
    if (const double value = curve.plasticity_index; value < 0 || value > 500 || (value > 0 && value < 1))
      index.refuse(value, " is not a plasticity index. Give 0, or from 1 to 500 per cent.");
  }
  curve.ocr = value_within(table(row, names::ocr), 0.5, 100).value_or(curve.ocr);
  curve.uniformity = value_within(table(row, names::uniformity), 1, 1000).value_or(curve.uniformity);
  if (const Cell size = table(row, names::grain_size); *family == BuiltInCurve::menq && size.is_filled()) {
    if (!size.states_unit())
      size.refuse("the unit is missing. Add (mm) to the column's name.");
    curve.grain_size = value_within(size, 1e-5, 0.5).value();
  }
  layer.built_in = curve;
  return true;
}

void read_strength(const LayerTable &table, const std::size_t row, Layer &layer) {
  layer.k0 = value_within(table(row, names::k0), 0.1, 5);
  const Cell undrained = table(row, names::strength), cohesion = table(row, names::cohesion),
             friction = table(row, names::friction_angle);
  const double angle = value_within(friction, 0, 60).value_or(0), adhesion = stress_in(cohesion).value_or(0),
               total = stress_in(undrained).value_or(0);
  if (angle > 0 && angle < 1 && !friction.states_unit())
    friction.refuse(angle, " looks like radians or a tangent. Give degrees.");
  if (total > 0 && angle + adhesion > 0)
    undrained.refuse(
        "the layer has both a strength and a cohesion or friction_angle. Empty one or the other.");
  if (total + angle + adhesion > 0)
    layer.strength = Strength{total + adhesion, angle * M_PI / 180};
  else
    for (const Cell &cell : {undrained, cohesion, friction})
      if (cell.is_filled())
        cell.refuse("the soil has no strength at all. Give a positive one, or leave the cell empty.");
}

} // namespace jiban::soil
