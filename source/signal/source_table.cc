#include "signal/source_formats.h"
#include "tables/table.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace jiban {
namespace {

constexpr double max_force = 1e20;

constexpr std::array<Quantity, 3> force_names{
    {{"fx", Dimension::force}, {"fy", Dimension::force}, {"fz", Dimension::force}}};
constexpr std::array<Quantity, 3> angle_names{names::strike, names::dip, names::rake};

/// The axes of a moment tensor, by the order of its components.
struct TensorAxes {
  std::array<const char *, 9> names; ///< The last three are the three before them, mirrored.
  MomentTensor (*convert)(const std::array<double, 6> &); ///< Null for the model's own axes.
};

constexpr std::array<TensorAxes, 3> tensor_axes{
    {{{"mxx", "myy", "mzz", "mxy", "myz", "mxz", "myx", "mzy", "mzx"}, nullptr},
     {{"mrr", "mtt", "mpp", "mrt", "mrp", "mtp", "mtr", "mpr", "mpt"}, from_spherical},
     {{"mnn", "mee", "mdd", "mne", "mnd", "med", "men", "mdn", "mde"}, from_north_east_down}}};

std::vector<Quantity> source_quantities() {
  std::vector<Quantity> all{names::name,
                            names::east,
                            names::north,
                            names::longitude,
                            names::latitude,
                            names::depth,
                            names::source_elevation,
                            names::onset,
                            names::duration,
                            names::moment,
                            names::magnitude};
  all.insert(all.end(), force_names.begin(), force_names.end());
  all.insert(all.end(), angle_names.begin(), angle_names.end());
  for (const TensorAxes &axes : tensor_axes)
    for (const char *const name : axes.names)
      all.push_back({name, Dimension::moment});
  return all;
}

/// Turns the rows of a source table into checked sources.
class SourceReader {
public:
  SourceReader(const std::filesystem::path &file, const SourceGround &ground, Warnings &warnings)
      : table_(Table::of(file, source_quantities(), max_sources)), ground_(ground), warnings_(warnings) {
    const auto has = [&](const Quantity &quantity) { return !table_.find_all(quantity).empty(); };
    in_degrees_ = !(has(names::east) && has(names::north)) && (has(names::longitude) || has(names::latitude));
    const Quantity east = in_degrees_ ? names::longitude : names::east,
                   north = in_degrees_ ? names::latitude : names::north;
    table_.require(
        {{east}, {north}, {names::depth, names::source_elevation}, {names::onset}, {names::duration}});
    by_elevation_ = !has(names::depth);
    east_ = table_.field(use(east));
    north_ = table_.field(use(north));
    vertical_ = table_.field(use(by_elevation_ ? names::source_elevation : names::depth));
    onset_ = table_.field(use(names::onset));
    duration_ = table_.field(use(names::duration));

    for (std::size_t i = 0; i < 3; ++i) {
      force_[i] = table_.find(use(force_names[i]));
      angles_[i] = table_.find(use(angle_names[i]));
      for (std::size_t c = 0; c < 9; ++c)
        tensors_[i][c] = table_.find(use({tensor_axes[i].names[c], Dimension::moment}));
    }
    by_magnitude_ = !has(names::moment) && angles_[0];
    moment_ = table_.find(use(by_magnitude_ ? names::magnitude : names::moment));
    warn_of_other_columns();
  }

  std::vector<PointSource> read() {
    std::vector<PointSource> sources;
    for (std::size_t row = 0; row < table_.n_rows(); ++row) {
      PointSource source;
      read_strength(row, source);
      if (source.force == decltype(source.force){} && source.moment == MomentTensor{})
        continue;
      read_place_and_time(row, source);
      sources.push_back(std::move(source));
    }
    check_fault_units();
    if (in_degrees_)
      project_sources(sources, ground_);
    if (by_elevation_)
      std::for_each(sources.begin(), sources.end(), [&](PointSource &source) { find_depth(source); });
    return sources;
  }

private:
  using Field = Table::Field;
  using OptionalField = std::optional<Field>;

  const Quantity &use(const Quantity &quantity) { return used_.emplace_back(quantity); }

  void warn_of_other_columns() {
    const std::vector<std::size_t> unknown = table_.other_columns(source_quantities());
    for (const std::size_t column : table_.other_columns(used_))
      for (std::size_t row = 0; row < table_.n_rows(); ++row)
        if (!table_.text(row, column).empty()) {
          const bool is_known = std::find(unknown.begin(), unknown.end(), column) == unknown.end();
          warnings_.push_back(table_.where(row, column) +
                              (is_known ? ": the column is ignored, as others give the same."
                                        : ": the column is unknown and ignored."));
          break;
        }
  }

  /// Nothing if the row has no component in these axes.
  std::optional<MomentTensor> tensor(const std::size_t row, const std::size_t axes) const {
    const auto &fields = tensors_[axes];
    MomentTensor components{};
    bool is_given = false;
    for (std::size_t i = 0; i < 6; ++i) {
      const auto value = table_.optional_number(row, fields[i]),
                 mirrored = i < 3 ? value : table_.optional_number(row, fields[i + 3]);
      if (value && mirrored && *value != *mirrored)
        table_.refuse(row, *fields[i + 3], *mirrored, " differs from ", tensor_axes[axes].names[i],
                      ", but a moment tensor is symmetric. Give one of them.");
      components[i] = value.value_or(mirrored.value_or(0));
      is_given = is_given || value || mirrored;
    }
    if (!is_given)
      return std::nullopt;
    const auto convert = tensor_axes[axes].convert;
    return convert == nullptr ? components : turned(convert(components), ground_.true_north);
  }

  void read_strength(std::size_t row, PointSource &source) {
    bool is_given = false;
    for (std::size_t i = 0; i < 3; ++i)
      if (const auto value = table_.optional_number(row, force_[i])) {
        if (std::abs(*value) > max_force)
          table_.refuse(row, *force_[i], *value, " is beyond the limit of ", max_force, " N. Give newtons.");
        source.force[i] = *value;
        is_given = true;
      }
    for (std::size_t axes = 0; axes < tensor_axes.size(); ++axes) {
      const std::optional<MomentTensor> given = tensor(row, axes);
      is_given = is_given || given;
      if (!given || *given == MomentTensor{})
        continue;
      if (source.moment != MomentTensor{})
        refuse_at(table_.where(row), "the row has tensor components in two sets of axes. Give one set.");
      source.moment = *given;
    }

    const auto moment = table_.optional_number(row, moment_);
    if (!moment && !is_given)
      refuse_at(table_.where(row), "the row has no force and no moment. Give fx, fy, fz; or mxx, "
                                   "myy, mzz, mxy, myz, mxz; or strike, dip, rake and moment.");
    if (!moment && source.moment == MomentTensor{})
      for (const OptionalField &angle : angles_)
        if (table_.optional_number(row, angle).value_or(0) != 0)
          table_.refuse(row, *angle, "the fault has no 'moment'. Give it in N m, or remove the angles.");
    if (!moment || (*moment == 0 && !by_magnitude_))
      return;
    if (source.moment != MomentTensor{})
      table_.refuse(row, *moment_, "the row also has a moment tensor. Give one of them, or a row for each.");
    if (by_magnitude_ && std::abs(*moment) > 10)
      table_.refuse(row, *moment_, *moment, " is no moment magnitude. For N m, name the column 'moment'.");
    source.moment = fault(row, by_magnitude_ ? moment_of(*moment) : *moment);
  }

  static double moment_of(const double magnitude) { return std::pow(10, 1.5 * magnitude + 9.1); }

  MomentTensor fault(std::size_t row, double moment) {
    if (moment < 0)
      table_.refuse(row, *moment_, moment,
                    " is negative. Give N m, and add 180 to the rake to reverse the slip.");
    std::array<double, 3> angles{};
    std::string missing;
    for (std::size_t i = 0; i < 3; ++i) {
      const auto angle = table_.optional_number(row, angles_[i]);
      if (!angle) {
        missing += concat(missing.empty() ? "no " : " and no ", angle_names[i].name);
        continue;
      }
      // Radians are rounded, so that a right angle may come out a little larger.
      if (i == 1 && (*angle < 0 || *angle > 90.1))
        table_.refuse(row, *angles_[i], *angle,
                      " is not from 0 to 90 degrees. Choose the strike so that the fault dips to its right.");
      if (std::abs(*angle) > 360.1)
        table_.refuse(row, *angles_[i], *angle, " is not from -360 to 360. Give degrees.");
      angles[i] = *angle;
      if (!table_.states_unit(row, *angles_[i]))
        largest_angle_ = std::max(largest_angle_, std::abs(*angle));
    }
    if (!missing.empty())
      table_.refuse(row, *moment_, "the fault has ", missing, ". Give strike, dip and rake in degrees.");
    if (moment > largest_moment_ && !by_magnitude_) {
      largest_moment_ = moment;
      largest_row_ = row;
    }
    return turned(double_couple(angles, moment), ground_.true_north);
  }

  void read_place_and_time(std::size_t row, PointSource &source) const {
    source.east = table_.number(row, east_);
    source.north = table_.number(row, north_);
    if (by_elevation_)
      source.elevation = table_.number(row, vertical_);
    else
      source.depth = table_.number(row, vertical_);
    source.onset = table_.number(row, onset_);
    source.duration = table_.number(row, duration_);
    source.where = table_.where(row);
    if (source.onset < 0)
      table_.refuse(row, onset_, source.onset,
                    " is negative, but the ground is at rest at 0. Delay all onsets.");
    if (source.duration <= 0)
      table_.refuse(row, duration_, source.duration, " is not positive. Give the rise time in seconds.");
  }

  void find_depth(PointSource &source) const {
    if (!ground_.surface)
      refuse_at(source.where, "a source at an elevation needs a model with a surface. Give its depth.");
    const double surface = ground_.surface(source), elevation = source.elevation.value_or(0);
    // A typed elevation may miss the surface by its rounding.
    if (elevation > surface + 0.5)
      refuse_at(source.where, "the elevation of ", elevation, " m is above the ground surface at ", surface,
                " m. If the values count downward, name the column 'depth'.");
    source.depth = std::max(surface - elevation, 0.);
  }

  /// Judges the table as a whole, as the edges of a fault may have tiny moments.
  void check_fault_units() {
    if (largest_moment_ > 0 && largest_moment_ <= 10)
      table_.refuse(largest_row_, *moment_, largest_moment_,
                    " looks like a magnitude. Give N m: ", std::setprecision(3), moment_of(largest_moment_),
                    ", or name the column 'mw'.");
    if (largest_angle_ > 0 && largest_angle_ < 2 * M_PI + 0.01)
      warnings_.push_back(table_.file().string() +
                          ": all angles are below 6.3 and look like radians, but count as degrees.");
  }

  Table table_;
  const SourceGround &ground_;
  Warnings &warnings_;
  std::vector<Quantity> used_{names::name};
  bool in_degrees_ = false, by_elevation_ = false, by_magnitude_ = false;
  Field east_, north_, vertical_, onset_, duration_;
  OptionalField moment_;
  std::array<OptionalField, 3> force_, angles_;
  std::array<std::array<OptionalField, 9>, tensor_axes.size()> tensors_;
  double largest_angle_ = 0, largest_moment_ = 0; ///< Of the rows with strike, dip and rake.
  std::size_t largest_row_ = 0;
};

} // namespace

std::vector<PointSource> read_source_table(const std::filesystem::path &file, const SourceGround &ground,
                                           Warnings &warnings) {
  return SourceReader(file, ground, warnings).read();
}

} // namespace jiban
