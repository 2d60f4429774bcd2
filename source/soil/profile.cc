#include "soil/built_in_curves.h"
#include "soil/curve_table.h"
#include "soil/layer_table.h"

#include <algorithm>
#include <map>

namespace jiban {
namespace {

// Every soil, rock and concrete lies within these bounds, and their values in other usual units lie outside.
constexpr double min_speed = 10;
constexpr double max_speed = 20'000;
constexpr double min_density = 200;
constexpr double max_density = 10'000;

// Smaller values underflow in the backbone.
constexpr double min_reference_strain = 1e-9;

// Vp/Vs where the table gives none. It is a Poisson ratio of 1/3, which neither locks nor shortens steps.
constexpr double assumed_speed_ratio = 2;

/// The values of a fraction that are accepted, and those that are usual.
struct FractionRange {
  double usual_low, usual_high, limit;
};

constexpr FractionRange damping_range{1e-3, 0.25, 0.5}, hmax_range{0.01, 0.6, 0.6},
    strain_range{3e-5, 0.015, 0.1};

using soil::Cell, soil::LayerTable;

/// The first cell that is filled; if none is, the first whose column exists.
Cell either(const std::vector<Cell> &cells) {
  const auto filled = std::find_if(cells.begin(), cells.end(), [](const Cell &c) { return c.is_filled(); });
  return filled != cells.end()
             ? *filled
             : *std::find_if(cells.begin(), cells.end(), [](const Cell &c) { return c.field; });
}

double positive_in(const Cell &cell) {
  const double value = cell.number();
  if (value <= 0)
    cell.refuse(value, " is not positive. Give ", usual_units(cell.field->dimension), ".");
  return value;
}

double checked_speed(const Cell &cell, const double value) {
  if (value < min_speed && cell.field->dimension == Dimension::speed && !cell.states_unit())
    cell.refuse(value, " is below ", min_speed,
                " m/s and looks like km/s. If it is, add (km/s) to the column's name.");
  if (!(value >= min_speed && value <= max_speed))
    cell.refuse("this gives a wave speed of ", value, " m/s, ",
                value < min_speed ? "slower than any soil" : "faster than any rock",
                ". Check the value, and state its unit in the column's name.");
  return value;
}

double density_in(const Cell &cell) {
  const bool is_weight = cell.field->dimension == Dimension::unit_weight;
  const double typed = positive_in(cell);
  const double value = is_weight ? typed * *unit_factor("N/m3", Dimension::density) : typed;
  if (value >= min_density && value <= max_density)
    return value;
  if (cell.states_unit())
    cell.refuse("this gives a density of ", value, " kg/m3, which is not between ", min_density, " and ",
                max_density, ". Check the unit.");
  const char *const unit = typed < 5             ? "g/cm3"
                           : typed < 50          ? "kN/m3"
                           : typed < 200         ? "pcf"
                           : typed < max_density ? "kg/m3"
                                                 : "N/m3";
  cell.refuse(typed, " is no likely value in ", is_weight ? "N/m3" : "kg/m3", ". If it is in ", unit,
              ", add (", unit, ") to the column's name.");
}

double poisson_ratio_in(const Cell &cell) {
  const double value = cell.number();
  if (value <= -1 || value >= 0.5)
    cell.refuse(value, " is not above -1 and below 0.5. For saturated soil, give vp instead.");
  return value;
}

double fraction_in(const Cell &cell, const FractionRange &range) {
  const double value = cell.number();
  if (value < 0)
    cell.refuse(value, " is negative. Give a fraction from 0 to below ", range.limit, ".");
  if (value >= range.limit && cell.states_unit())
    cell.refuse(100 * value, " % is not below ", 100 * range.limit, " %. Check the unit.");
  if (value >= range.limit)
    cell.refuse(value, " is not below ", range.limit, ". Give a fraction, not per cent: ", value / 100,
                " for ", value, " %. Or add (%) to the column's name.");
  if (value > range.usual_high && !cell.states_unit())
    cell.warn(value, " is read as a fraction, and ", 100 * value,
              " % is unusually large. Add (%) to the column's name if it is in per cent, "
              "and (-) if it is not.");
  // A spreadsheet shows 2 % for a cell that holds 0.02.
  if (value > 0 && value < range.usual_low && cell.field->factor == 0.01)
    cell.warn(100 * value,
              " % is unusually small. Remove the % from the column's name if it holds fractions.");
  return value;
}

/// The damping ratio 1 / (2 Q).
std::optional<double> from_quality(const Cell &cell) {
  const std::optional<double> quality = cell.value();
  if (quality && *quality <= 1)
    cell.refuse(*quality,
                " is not above 1. Give Q itself, not its inverse; for no damping, give a damping of 0.");
  return quality ? std::optional(0.5 / *quality) : std::nullopt;
}

void read_speeds(const LayerTable &table, const std::size_t row, Layer &layer) {
  const Cell vs = table(row, names::vs), vp = table(row, names::vp),
             poisson = table(row, names::poisson_ratio), young = table(row, names::youngs_modulus);
  const Cell shear = either({vs, table(row, names::shear_modulus), poisson.field ? young : vs});
  const double stiffness =
      positive_in(shear) / (shear.field == young.field ? 2 + 2 * poisson_ratio_in(poisson) : 1);
  layer.vs = checked_speed(shear, shear.field == vs.field ? stiffness : std::sqrt(stiffness / layer.density));

  if (vp.is_filled()) {
    layer.vp = checked_speed(vp, positive_in(vp));
    if (3 * layer.vp * layer.vp <= 4 * layer.vs * layer.vs)
      vp.refuse("no solid has vp ", layer.vp, " with vs ", layer.vs, "; vp must exceed ",
                layer.vs * std::sqrt(4. / 3), ". Check whether the columns vs and vp are swapped.");
    const double own = layer.lame_lambda() / (2 * (layer.lame_lambda() + layer.shear_modulus()));
    if (std::abs(poisson.value().value_or(own) - own) > 0.02)
      poisson.warn("this is ignored, as vp and vs give a Poisson ratio of ", own, ".");
  } else if (poisson.is_filled()) {
    const double ratio = poisson_ratio_in(poisson);
    layer.vp = checked_speed(poisson, layer.vs * std::sqrt((2 - 2 * ratio) / (1 - 2 * ratio)));
  } else {
    layer.vp = assumed_speed_ratio * layer.vs;
    layer.vp_is_assumed = true;
  }

  if (const Cell lower = table(row, names::vs_bottom); lower.is_filled() && row < table.n_layers()) {
    const double speed = checked_speed(lower, positive_in(lower));
    layer.bottom_speeds = {speed, vp.is_filled() ? layer.vp : layer.vp * speed / layer.vs};
    if (3 * std::pow((*layer.bottom_speeds)[1], 2) <= 4 * speed * speed)
      lower.refuse("no solid has vp ", layer.vp, " with vs ", speed,
                   ". Raise vp, or give a poisson_ratio instead.");
  }
}

Layer read_solid(const LayerTable &table, const std::size_t row) {
  Layer layer;
  layer.name = table(row, names::layer_name).text();
  if (layer.name.empty())
    layer.name = row < table.n_layers() ? concat("layer ", row + 1) : "half-space";
  const Cell weight = table(row, names::unit_weight);
  layer.density = density_in(either({table(row, names::density), weight}));
  // Tables often take gravity as 10 m/s2.
  if (weight.is_filled() && weight.states_unit() && std::abs(density_in(weight) / layer.density - 1) > 0.05)
    weight.refuse("this contradicts the density of ", layer.density, " kg/m3. Give only one of them.");
  read_speeds(table, row, layer);
  if (layer.lame_lambda() < -1e-9 * layer.shear_modulus())
    table.warnings.push_back(concat(table.where(row), ": vp ", layer.vp, " and vs ", layer.vs, " give ",
                                    excerpt(layer.name),
                                    " a negative Poisson ratio, which is unusual for ground."));
  return layer;
}

/// The shear-wave velocity from which building codes class ground as rock, in m/s.
constexpr double least_vs_of_rock = 760;

/// Where the row states no damping, that of the layer's curve serves. The half-space has none, and neither
/// has elastic rock in a log that leaves all damping to the curves.
void read_damping(const LayerTable &table, const std::size_t row, Layer &layer) {
  const Cell damping = table(row, names::damping), qs = table(row, names::qs),
             curve = table(row, names::curve);
  const std::optional<double> from_qs = from_quality(qs);
  std::optional<double> ratio = damping.is_filled() ? fraction_in(damping, damping_range) : from_qs;
  if (ratio && from_qs && std::abs(*from_qs - *ratio) > 0.05 * *ratio + 5e-4)
    qs.refuse("this means a damping of ", *from_qs, ", which contradicts ", *ratio,
              ". Give only one of them.");
  layer.damping_follows_curve = !ratio && layer.built_in;
  if (layer.damping_follows_curve)
    ratio = built_in_curves(layer).least_damping;
  if (!ratio)
    for (const CurvePoint &point : layer.curve)
      if (point.damping)
        ratio = std::min(*point.damping, ratio.value_or(1));
  const bool is_plain_rock =
      curve.field && !damping.field && !qs.field && !layer.yields() && layer.vs >= least_vs_of_rock;
  if (!ratio && row < table.n_layers() && !is_plain_rock)
    (damping.field ? damping
     : qs.field    ? qs
                   : curve)
        .refuse(damping.field || qs.field ? "the cell is empty" : "the layer has no damping",
                ". Give a damping ratio, which may be 0, or qs, or a curve that has a damping.");
  layer.damping = ratio.value_or(0);
  if (layer.damping >= damping_range.limit)
    curve.refuse("the curve's least damping is not below ", damping_range.limit, ". Check its unit.");
  if (const auto own = from_quality(table(row, names::qp)); own && std::abs(*own - layer.damping) > 1e-12)
    layer.damping_p = own;
}

bool has_backbone(const LayerTable &table, const std::size_t row) {
  return table(row, names::hmax).value().value_or(0) != 0 ||
         table(row, names::reference_strain).value().value_or(0) != 0;
}

RambergOsgood read_backbone(const Cell &hmax, const Cell &reference) {
  const bool has_hmax = hmax.value().value_or(0) != 0;
  const double strain = reference.value().value_or(0);
  if (!has_hmax || strain == 0)
    (has_hmax ? hmax : reference)
        .refuse("nonlinear soil also needs a positive ", has_hmax ? "reference_strain" : "hmax",
                ". Give both, or leave both empty for an elastic layer.");
  if (strain > 0 && strain < min_reference_strain)
    reference.refuse(strain, " is below the limit of ", min_reference_strain,
                     ". Give the strain at which half the modulus is left, such as 0.001.");
  return {fraction_in(hmax, hmax_range), fraction_in(reference, strain_range)};
}

/// By file, so that a shared one warns only once.
using CurveTables = std::map<std::filesystem::path, std::vector<CurvePoint>>;

void read_curve(const LayerTable &table, const std::size_t row, CurveTables &known, Layer &layer) {
  const Cell curve = table(row, names::curve);
  if (has_backbone(table, row))
    curve.refuse("the layer has both a curve and hmax or reference_strain. Empty one or the other.");
  std::error_code ignored;
  const bool is_file =
      curve.names_file() || std::filesystem::exists(table.file().parent_path() / curve.text(), ignored);
  if (!is_file && soil::read_built_in_curve(table, row, layer))
    return;
  if (!is_file)
    curve.refuse("the curve ", excerpt(curve.text()), " is unknown, and there is no file of that name. Give ",
                 built_in_names[0], ", ", built_in_names[1], ", ", built_in_names[2], ", ", built_in_names[3],
                 " or the path of a table.");
  layer.curve_file = curve.existing_file();
  if (known.count(layer.curve_file) == 0)
    known.emplace(layer.curve_file, read_curve_table(layer.curve_file, table.warnings));
  layer.curve = known[layer.curve_file];
}

} // namespace

bool Profile::has_geometry() const {
  return std::any_of(layers.begin(), layers.end(), [](const Layer &layer) {
    return layer.thickness > 0 || layer.bottom || layer.depth || !layer.bottom_raster.empty() ||
           !layer.depth_raster.empty() || !layer.thickness_raster.empty();
  });
}

bool Profile::is_flat() const {
  return std::all_of(layers.begin(), layers.end(), [](const Layer &layer) { return layer.thickness > 0; });
}

Profile read_profile(const std::filesystem::path &file, Warnings &warnings, bool has_terrain,
                     const std::vector<std::string> &headings, Faults *const faults,
                     const bool has_water_table) {
  const LayerTable table(file, has_terrain, headings, warnings);
  Profile profile;
  CurveTables curves;
  Faults own;
  Faults &noted = faults != nullptr ? *faults : own;
  for (std::size_t row = 0; row < table.n_layers(); ++row) {
    Layer &layer = profile.layers.emplace_back(read_solid(table, row));
    noted.attempt([&] { soil::read_strength(table, row, layer); });
    if (table(row, names::curve).is_filled()) {
      if (!noted.attempt([&] { read_curve(table, row, curves, layer); }))
        continue;
    } else if (has_backbone(table, row)) {
      layer.backbone = read_backbone(table(row, names::hmax), table(row, names::reference_strain));
    }
    read_damping(table, row, layer);
  }
  own.refuse();

  const std::size_t last = table.n_layers();
  profile.half_space = read_solid(table, last);
  read_damping(table, last, profile.half_space);
  for (const Quantity &unused : {names::strength, names::cohesion, names::friction_angle, names::vs_bottom})
    if (const Cell cell = table(last, unused); cell.is_filled())
      cell.warn("the half-space is uniform and elastic, so this is ignored.");
  if (has_backbone(table, last) || table(last, names::curve).is_filled())
    warnings.push_back(table.where(last) +
                       ": the half-space is elastic, so its hmax, reference_strain and curve are ignored.");
  soil::read_undersides(table, has_terrain, profile.layers);

  const auto lacks_vp = [](const Layer &layer) { return layer.vp_is_assumed; };
  const auto first = std::find_if(profile.layers.begin(), profile.layers.end(), lacks_vp);
  if (!has_water_table && (first != profile.layers.end() || lacks_vp(profile.half_space)))
    warnings.push_back(concat(table.where(first - profile.layers.begin()),
                              ": vp is assumed to be twice vs in each row without vp or poisson_ratio. A "
                              "column that is shaken sideways does not depend on it."));
  return profile;
}

} // namespace jiban
