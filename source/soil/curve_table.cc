#include "soil/curve_table.h"

#include "tables/table.h"

#include <jiban/soil/iwan.h>

#include <algorithm>
#include <utility>

namespace jiban {
namespace {

constexpr std::size_t max_points = 1000;

// Measured and digitised moduli scatter by this much.
constexpr double scatter = 0.02;

// A damping belongs to a modulus whose strain is within this part of its own.
constexpr double same_strain = 0.01;

/// Turns the rows of a curve table into checked points.
class CurveReader {
public:
  CurveReader(const std::filesystem::path &file, Warnings &warnings)
      : table_(file, max_points), file_(file.string()), warnings_(warnings) {
    find_columns();
  }

  std::vector<CurvePoint> read() {
    Layer layer;
    layer.curve = moduli();
    const ModulusCurve curve = modulus_curve(layer);
    question_strains(curve);
    if (damping_) {
      add_damping(*damping_, curve, layer.curve);
      question_damping(*damping_, layer.curve);
    }
    return layer.curve;
  }

private:
  using Field = Table::Field;

  /// Programs that keep modulus and damping at different strains write a column of strains for each.
  void find_columns() {
    const auto refuse_same = [&](const Field &a, const Field &b) {
      refuse_at(file_, "the columns ", table_.quoted(a), " and ", table_.quoted(b),
                " mean the same. Keep one curve in each file.");
    };
    std::vector<Field> strains = table_.find_all(names::strain);
    const auto other_than_strains = [&](const Quantity &quantity) {
      std::optional<Field> found;
      for (const Field &field : table_.find_all(quantity)) {
        if (std::count(strains.begin(), strains.end(), field.column) > 0)
          continue;
        if (found)
          refuse_same(*found, field);
        found = field;
      }
      return found;
    };
    const std::optional<Field> modulus = other_than_strains(names::modulus_ratio);
    damping_ = other_than_strains(names::loop_damping);
    if (strains.size() > (damping_ ? 2 : 1))
      refuse_same(strains[0], strains.back());
    if (strains.empty() || !modulus)
      refuse_at(file_,
                modulus           ? "the column 'strain' is"
                : strains.empty() ? "the columns 'strain' and 'modulus_ratio' are"
                                  : "the column 'modulus_ratio' is",
                " missing. Put the header strain, modulus_ratio just above the numbers, "
                "with one name for each column and the same separator.");
    modulus_ = *modulus;

    if (!strains.back().has_unit) {
      strains.back().factor = strains[0].factor;
      strains.back().has_unit = strains[0].has_unit;
    }
    const auto is_for_damping = [&](const Field &field) {
      return match_heading(table_.columns()[field].heading, names::loop_damping).has_value();
    };
    if (damping_ && !is_for_damping(strains.back()) && (is_for_damping(strains[0]) || *damping_ < modulus_))
      std::swap(strains[0], strains.back());
    strain_ = strains[0];
    damping_strain_ = strains.back();

    for (const std::size_t column : table_.other_columns({})) {
      const Table::Column &heading = table_.columns()[column];
      if (column == strain_ || column == damping_strain_ || column == modulus_ || column == damping_)
        continue;
      if (!damping_ && resembles(heading.heading, names::damping))
        refuse_at(file_, "the column ", table_.quoted(column),
                  " is unknown. Name it 'damping' if that is meant, or remove it.");
      warnings_.push_back(heading.name.empty()
                              ? concat(file_, ": column ", column + 1, " has no name and is ignored.")
                              : table_.unknown(column));
    }
  }

  std::vector<CurvePoint> moduli() {
    std::vector<std::pair<CurvePoint, std::size_t>> rows;
    for (std::size_t row = 0; row < table_.n_rows(); ++row) {
      // A row may belong to the damping alone.
      if (!table_.optional_number(row, modulus_) && table_.optional_number(row, damping_) &&
          strain_ != damping_strain_ && !table_.optional_number(row, strain_))
        continue;
      const CurvePoint point{strain(row, strain_), fraction(row, modulus_, 1 + scatter), {}};
      if (point.strain == 0 && point.modulus_ratio < 1 - scatter)
        table_.refuse(row, modulus_,
                      "the ratio at a strain of 0 must be 1. Check that the strain is not rounded.");
      if (point.strain > 0)
        rows.emplace_back(point, row);
    }
    if (rows.size() < 2)
      refuse_at(file_, "the curve has fewer than two rows with a positive strain. Add rows.");
    std::stable_sort(rows.begin(), rows.end(),
                     [](const auto &a, const auto &b) { return a.first.strain < b.first.strain; });
    if (rows[0].first.modulus_ratio < 0.5)
      table_.refuse(rows[0].second, modulus_, "the curve starts at ", rows[0].first.modulus_ratio,
                    ", below 0.5. Add rows at smaller strains, or check the order of the columns.");

    std::vector<CurvePoint> result;
    double lowest = 1, strength = 0;
    bool has_risen = false, has_fallen = false;
    for (auto &[point, row] : rows) {
      if (!result.empty() && point.strain < result.back().strain * (1 + 1e-9))
        table_.refuse(row, strain_, "this strain appears twice. Remove one row, or give more digits.");
      if (point.modulus_ratio > lowest + scatter + 1e-12)
        table_.refuse(row, modulus_, point.modulus_ratio, " is above the ratio of ", lowest,
                      " at smaller strain. Give G/G0, which falls from 1, and one curve per file.");
      if (point.modulus_ratio > lowest && !std::exchange(has_risen, true))
        warnings_.push_back(concat(table_.where(row), ": the modulus ratio rises to ", point.modulus_ratio,
                                   ", and is held at ", lowest, "."));
      point.modulus_ratio = lowest = std::min(lowest, point.modulus_ratio);

      const double stress = point.strain * point.modulus_ratio;
      if (stress < 0.99 * strength && !std::exchange(has_fallen, true))
        warnings_.push_back(concat(
            table_.where(row), ": the stress, which is strain times modulus ratio, falls at a strain of ",
            point.strain, ". The soil holds its stress level instead, with a ratio of ",
            strength / point.strain, " there."));
      strength = std::max(strength, stress);
      result.push_back(point);
    }
    return result;
  }

  /// A damping at a strain of its own gets a point on the curve of the moduli.
  void add_damping(const Field &damping, const ModulusCurve &curve, std::vector<CurvePoint> &points) const {
    for (std::size_t row = 0; row < table_.n_rows(); ++row) {
      if (!table_.optional_number(row, damping))
        continue;
      const double at = strain(row, damping_strain_), value = fraction(row, damping, 0.6);
      if (at == 0)
        continue;
      auto point =
          std::min_element(points.begin(), points.end(), [&](const CurvePoint &a, const CurvePoint &b) {
            return std::abs(a.strain - at) < std::abs(b.strain - at);
          });
      if (std::abs(point->strain - at) > same_strain * at) {
        point += point->strain < at ? 1 : 0;
        const double above = point == points.begin() ? 1 : point[-1].modulus_ratio;
        const double below = point == points.end() ? 0 : point->modulus_ratio;
        point = points.insert(point, {at, std::clamp(curve(at), below, above), {}});
      }
      if (point->damping)
        table_.refuse(row, damping_strain_,
                      "this strain appears twice. Remove one row, or give more digits.");
      point->damping = value;
    }
  }

  double fraction(const std::size_t row, const Field &field, const double limit) const {
    const double value = table_.number(row, field);
    if (value < 0)
      table_.refuse(row, field, value / field.factor,
                    " is negative. Give the value itself, not its logarithm.");
    if (value > limit)
      table_.refuse(row, field, value / field.factor, " is above ", limit / field.factor,
                    field.factor == 1
                        ? ". Give a fraction, or add (%) to the column's name if it is in per cent."
                        : ". Check the column's unit.");
    return value;
  }

  double strain(const std::size_t row, const Field &field) const {
    const double value = fraction(row, field, 1);
    if (value > 0.25 && !table_.states_unit(row, field))
      table_.refuse(row, field, value,
                    " looks like per cent. Name the column strain (%) if it is, and "
                    "strain (-) if it is a fraction.");
    if (value > 0 && value < 1e-12)
      table_.refuse(row, field, "the strain is below the limit of 1e-12. Write 0, or remove the row.");
    return value;
  }

  /// A soil that has lost half its modulus damps by several per cent.
  void question_damping(const Field &damping, const std::vector<CurvePoint> &points) {
    double largest = 0;
    bool has_yielded = false;
    for (const CurvePoint &point : points) {
      largest = std::max(largest, point.damping.value_or(0));
      has_yielded = has_yielded || (point.damping && point.modulus_ratio < 0.5);
    }
    if (!has_yielded || largest > 0.006)
      return;
    const std::string doubt =
        concat(file_, ", column ", table_.quoted(damping), ": the damping stays at or below ", 100 * largest,
               " % while the soil yields");
    if (largest > 0 && damping.factor != 1)
      throw InputError(doubt + ". If the column holds fractions, remove the % from its name.");
    warnings_.push_back(doubt +
                        ", so its loops will take almost no energy. Remove the column for Masing's loops.");
  }

  /// Soils lose half their modulus between strains of about 1e-4 and 1e-2.
  void question_strains(const ModulusCurve &curve) {
    if (curve(0.015) > 0.5 && !table_.states_unit(0, strain_))
      warnings_.push_back(file_ +
                          ": the soil keeps over half its modulus at a strain of 1.5 %, which is unusual. "
                          "Name the column strain (%) if it is in per cent, and strain (-) if it is not.");
    if (curve(3e-5) < 0.5)
      warnings_.push_back(file_ +
                          ": the soil has lost half its modulus at a strain of 0.003 %, which is unusual. "
                          "Check the unit of the strains.");
  }

  Table table_;
  std::string file_;
  Warnings &warnings_;
  Field strain_, modulus_, damping_strain_;
  std::optional<Field> damping_;
};

} // namespace

std::vector<CurvePoint> read_curve_table(const std::filesystem::path &file, Warnings &warnings) {
  return CurveReader(file, warnings).read();
}

} // namespace jiban
