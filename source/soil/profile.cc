#include "base/text_names.h"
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

/// Turns the rows of a layer table into checked materials.
class MaterialReader {
public:
  MaterialReader(const soil::LayerTable &table, Warnings &warnings) : table_(table), warnings_(warnings) {}

  Layer layer(const std::size_t row) {
    Layer layer = solid(row, concat("layer ", row + 1));
    if (table_.is_filled(row, table_.curve))
      read_curve(row, layer);
    else
      layer.backbone = backbone(row);

    std::optional<double> damping = stated_damping(row);
    if (!damping)
      for (const CurvePoint &point : layer.curve)
        if (point.damping)
          damping = std::min(*point.damping, damping.value_or(1));
    if (!damping)
      table_.refuse(row,
                    table_.damping ? *table_.damping
                    : table_.qs    ? *table_.qs
                                   : table_.curve.value(),
                    table_.damping || table_.qs ? "the cell is empty" : "the layer has no damping",
                    ". Give a damping ratio, which may be 0, or qs, or a curve that has a damping.");
    if (*damping >= damping_range.limit)
      table_.refuse(row, table_.curve.value(), "the curve's least damping is not below ", damping_range.limit,
                    ". Check its unit.");
    set_damping(row, *damping, layer);
    return layer;
  }

  Layer half_space() {
    const std::size_t row = table_.n_layers();
    Layer layer = solid(row, "half-space");
    set_damping(row, stated_damping(row).value_or(0), layer);
    if (has_backbone(row) || table_.is_filled(row, table_.curve))
      warnings_.push_back(
          table_.where(row) +
          ": the half-space is elastic, so its hmax, reference_strain and curve are ignored.");
    return layer;
  }

private:
  using Field = soil::Field;

  /// The first of these columns whose cell is filled; if none is, the first that exists.
  Field either(const std::size_t row, const std::vector<soil::OptionalField> &fields) const {
    soil::OptionalField first;
    for (const soil::OptionalField &field : fields) {
      if (field && table_.is_filled(row, field))
        return *field;
      first = first ? first : field;
    }
    return first.value();
  }

  double positive(const std::size_t row, const Field &field) const {
    const double value = table_.number(row, field);
    if (value <= 0)
      table_.refuse(row, field, value, " is not positive. Give ", usual_units(field.dimension), ".");
    return value;
  }

  double checked_speed(const std::size_t row, const Field &field, const double value) const {
    if (value < min_speed && field.dimension == Dimension::speed && !table_.states_unit(row, field))
      table_.refuse(row, field, value, " is below ", min_speed,
                    " m/s and looks like km/s. If it is, add (km/s) to the column's name.");
    if (!(value >= min_speed && value <= max_speed))
      table_.refuse(row, field, "this gives a wave speed of ", value, " m/s, ",
                    value < min_speed ? "slower than any soil" : "faster than any rock",
                    ". Check the value, and state its unit in the column's name.");
    return value;
  }

  double density(const std::size_t row, const Field &field) const {
    const double typed = positive(row, field);
    const double value =
        field.dimension == Dimension::density ? typed : typed * *unit_factor("N/m3", Dimension::density);
    if (value >= min_density && value <= max_density)
      return value;
    if (table_.states_unit(row, field))
      table_.refuse(row, field, "this gives a density of ", value, " kg/m3, which is not between ",
                    min_density, " and ", max_density, ". Check the unit.");
    const char *const unit = typed < 5             ? "g/cm3"
                             : typed < 50          ? "kN/m3"
                             : typed < 200         ? "pcf"
                             : typed < max_density ? "kg/m3"
                                                   : "N/m3";
    table_.refuse(row, field, typed, " is no likely value in ",
                  field.dimension == Dimension::density ? "kg/m3" : "N/m3", ". If it is in ", unit, ", add (",
                  unit, ") to the column's name.");
  }

  double poisson_ratio(const std::size_t row) const {
    const Field field = table_.poisson_ratio.value();
    const double value = table_.number(row, field);
    if (value <= -1 || value >= 0.5)
      table_.refuse(row, field, value,
                    " is not above -1 and below 0.5. For saturated soil, give vp instead.");
    return value;
  }

  void read_speeds(const std::size_t row, Layer &layer) {
    const Field shear = either(
        row, {table_.vs, table_.shear_modulus, table_.poisson_ratio ? table_.youngs_modulus : std::nullopt});
    const double stiffness =
        positive(row, shear) / (shear == table_.youngs_modulus ? 2 + 2 * poisson_ratio(row) : 1);
    layer.vs =
        checked_speed(row, shear, shear == table_.vs ? stiffness : std::sqrt(stiffness / layer.density));

    if (table_.vp && table_.is_filled(row, table_.vp)) {
      layer.vp = checked_speed(row, *table_.vp, positive(row, *table_.vp));
      if (3 * layer.vp * layer.vp <= 4 * layer.vs * layer.vs)
        table_.refuse(row, *table_.vp, "no solid has vp ", layer.vp, " with vs ", layer.vs,
                      "; vp must exceed ", layer.vs * std::sqrt(4. / 3),
                      ". Check whether the columns vs and vp are swapped.");
      const double own = layer.lame_lambda() / (2 * (layer.lame_lambda() + layer.shear_modulus()));
      if (std::abs(table_.value(row, table_.poisson_ratio).value_or(own) - own) > 0.02)
        warnings_.push_back(concat(table_.where(row, table_.poisson_ratio.value()),
                                   ": this is ignored, as vp and vs give a Poisson ratio of ", own, "."));
    } else if (table_.poisson_ratio && table_.is_filled(row, table_.poisson_ratio)) {
      const double ratio = poisson_ratio(row);
      layer.vp =
          checked_speed(row, *table_.poisson_ratio, layer.vs * std::sqrt((2 - 2 * ratio) / (1 - 2 * ratio)));
    } else {
      layer.vp = assumed_speed_ratio * layer.vs;
      layer.vp_is_assumed = true;
    }
  }

  Layer solid(const std::size_t row, const std::string &default_name) {
    Layer layer;
    layer.name = table_.name ? table_.text(row, *table_.name) : "";
    if (layer.name.empty())
      layer.name = default_name;
    layer.density = density(row, either(row, {table_.density, table_.unit_weight}));
    // Tables often take gravity as 10 m/s2.
    if (table_.unit_weight && table_.is_filled(row, table_.unit_weight) &&
        table_.states_unit(row, *table_.unit_weight) &&
        std::abs(density(row, *table_.unit_weight) / layer.density - 1) > 0.05)
      table_.refuse(row, *table_.unit_weight, "this contradicts the density of ", layer.density,
                    " kg/m3. Give only one of them.");
    read_speeds(row, layer);
    if (layer.lame_lambda() < -1e-9 * layer.shear_modulus())
      warnings_.push_back(concat(table_.where(row), ": vp ", layer.vp, " and vs ", layer.vs, " give ",
                                 excerpt(layer.name),
                                 " a negative Poisson ratio, which is unusual for ground."));
    return layer;
  }

  double fraction(const std::size_t row, const Field &field, const FractionRange &range) {
    const double value = table_.number(row, field);
    const bool has_unit = table_.states_unit(row, field);
    if (value < 0)
      table_.refuse(row, field, value, " is negative. Give a fraction from 0 to below ", range.limit, ".");
    if (value >= range.limit && has_unit)
      table_.refuse(row, field, 100 * value, " % is not below ", 100 * range.limit, " %. Check the unit.");
    if (value >= range.limit)
      table_.refuse(row, field, value, " is not below ", range.limit,
                    ". Give a fraction, not per cent: ", value / 100, " for ", value,
                    " %. Or add (%) to the column's name.");
    if (value > range.usual_high && !has_unit)
      warnings_.push_back(concat(table_.where(row, field), ": ", value, " is read as a fraction, and ",
                                 100 * value,
                                 " % is unusually large. Add (%) to the column's name if it is in per cent, "
                                 "and (-) if it is not."));
    // A spreadsheet shows 2 % for a cell that holds 0.02.
    if (value > 0 && value < range.usual_low && field.factor == 0.01)
      warnings_.push_back(concat(table_.where(row, field), ": ", 100 * value,
                                 " % is unusually small. Remove "
                                 "the % from the column's name if it holds fractions."));
    return value;
  }

  /// The damping ratio 1 / (2 Q).
  std::optional<double> from_quality(const std::size_t row, const soil::OptionalField &field) const {
    const std::optional<double> quality = table_.value(row, field);
    if (quality && *quality <= 1)
      table_.refuse(row, field.value(), *quality,
                    " is not above 1. Give Q itself, not its inverse; for no damping, give a damping of 0.");
    return quality ? std::optional(0.5 / *quality) : std::nullopt;
  }

  std::optional<double> stated_damping(const std::size_t row) {
    const std::optional<double> from_qs = from_quality(row, table_.qs);
    if (!table_.damping || !table_.is_filled(row, table_.damping))
      return from_qs;
    const double ratio = fraction(row, *table_.damping, damping_range);
    if (from_qs && std::abs(*from_qs - ratio) > 0.05 * ratio + 5e-4)
      table_.refuse(row, table_.qs.value(), "this means a damping of ", *from_qs, ", which contradicts ",
                    ratio, ". Give only one of them.");
    return ratio;
  }

  void set_damping(const std::size_t row, const double ratio, Layer &layer) const {
    layer.damping = ratio;
    if (const std::optional<double> own = from_quality(row, table_.qp); own && std::abs(*own - ratio) > 1e-12)
      layer.damping_p = own;
  }

  bool has_backbone(const std::size_t row) const {
    return table_.value(row, table_.hmax).value_or(0) != 0 ||
           table_.value(row, table_.reference_strain).value_or(0) != 0;
  }

  void read_curve(const std::size_t row, Layer &layer) {
    const Field field = table_.curve.value();
    if (has_backbone(row))
      table_.refuse(row, field,
                    "the layer has both a curve and hmax or reference_strain. Empty one or the other.");
    layer.curve_file = table_.existing_file(row, field);
    std::vector<CurvePoint> &points = curves_[layer.curve_file];
    if (points.empty())
      points = read_curve_table(layer.curve_file, warnings_);
    layer.curve = points;
  }

  std::optional<RambergOsgood> backbone(const std::size_t row) {
    if (!has_backbone(row))
      return std::nullopt;
    const double hmax = table_.value(row, table_.hmax).value_or(0);
    const double strain = table_.value(row, table_.reference_strain).value_or(0);
    if (hmax == 0 || strain == 0)
      table_.refuse(row, (hmax == 0 ? table_.reference_strain : table_.hmax).value(),
                    "nonlinear soil also needs a positive ", hmax == 0 ? "hmax" : "reference_strain",
                    ". Give both, or leave both empty for an elastic layer.");
    if (strain > 0 && strain < min_reference_strain)
      table_.refuse(row, table_.reference_strain.value(), strain, " is below the limit of ",
                    min_reference_strain,
                    ". Give the strain at which half the modulus is left, such as 0.001.");
    return RambergOsgood{fraction(row, table_.hmax.value(), hmax_range),
                         fraction(row, table_.reference_strain.value(), strain_range)};
  }

  const soil::LayerTable &table_;
  Warnings &warnings_;
  std::map<std::filesystem::path, std::vector<CurvePoint>> curves_; ///< A shared file warns only once.
};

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
                     const std::vector<std::string> &headings) {
  const soil::LayerTable table(file, has_terrain, headings, warnings);
  MaterialReader reader(table, warnings);
  Profile profile;
  for (std::size_t row = 0; row < table.n_layers(); ++row)
    profile.layers.push_back(reader.layer(row));
  profile.half_space = reader.half_space();
  soil::read_undersides(table, has_terrain, profile.layers, warnings);

  const auto lacks_vp = [](const Layer &layer) { return layer.vp_is_assumed; };
  const auto first = std::find_if(profile.layers.begin(), profile.layers.end(), lacks_vp);
  if (first != profile.layers.end() || lacks_vp(profile.half_space))
    warnings.push_back(
        concat(table.where(first - profile.layers.begin()),
               ": vp is assumed to be twice vs in each row without vp or poisson_ratio. A column "
               "that is shaken sideways does not depend on it."));
  return profile;
}

} // namespace jiban
