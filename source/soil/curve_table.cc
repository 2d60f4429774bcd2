#include "soil/curve_table.h"

#include "base/table.h"
#include "base/table_cells.h"
#include "base/text_names.h"

#include <jiban/base/text.h>
#include <jiban/soil/iwan.h>

#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace jiban {
namespace {

constexpr std::size_t max_points = 1000;

// Measured and digitised moduli scatter by this much.
constexpr double scatter = 0.02;

enum CurveQuantity { strain, modulus_ratio, damping, unknown };

/// What a heading stands for, given in lower case without spaces and units.
CurveQuantity quantity_of(const std::string &name) {
  static const std::set<std::string> moduli{"modulusratio",
                                            "shearmodulusratio",
                                            "modulusreduction",
                                            "shearmodulusreduction",
                                            "modreduc",
                                            "normalizedshearmodulus",
                                            "normalisedshearmodulus",
                                            "g/g0",
                                            "g/go",
                                            "g/g\u2080",
                                            "g/gmax",
                                            "gsec/gmax",
                                            "gsec/g0",
                                            "gg0",
                                            "ggmax"};
  const auto has = [&](const char *part) { return name.find(part) != std::string::npos; };
  if (moduli.count(name) > 0)
    return modulus_ratio;
  if (has("strain") || name == "gamma" || name == "\u03b3")
    return strain;
  return has("damp") || name == "d" || name == "h" || name == "\u03be" ? damping : unknown;
}

/// Turns the rows of a curve table into checked points.
class CurveReader {
public:
  CurveReader(const std::filesystem::path &file, Warnings &warnings)
      : table_(file, max_points), file_(file.string()), warnings_(warnings) {
    for (std::size_t index = 0; index < table_.columns().size(); ++index)
      recognise_column(index);
    for (const CurveQuantity needed : {strain, modulus_ratio})
      if (!columns_[needed])
        throw InputError(concat(file_, ": the column '", needed == strain ? "strain" : "modulus_ratio",
                                "' is missing. Put the header strain, modulus_ratio just above the numbers, "
                                "with one name for each column and the same separator."));
  }

  std::vector<CurvePoint> points() {
    std::vector<std::pair<CurvePoint, std::size_t>> rows;
    for (std::size_t row = 0; row < table_.n_rows(); ++row)
      if (const CurvePoint point = read_point(row); point.strain > 0)
        rows.emplace_back(point, row);
    if (rows.size() < 2)
      throw InputError(file_ + ": the curve has fewer than two rows with a positive strain. Add rows.");
    std::stable_sort(rows.begin(), rows.end(),
                     [](const auto &a, const auto &b) { return a.first.strain < b.first.strain; });
    if (rows[0].first.modulus_ratio < 0.5)
      refuse(rows[0].second, modulus_ratio, "the curve starts at ", rows[0].first.modulus_ratio,
             ", below 0.5. Add rows at smaller strains, or check the order of the columns.");

    std::vector<CurvePoint> result;
    double lowest = 1, strength = 0;
    bool has_risen = false, has_fallen = false;
    for (auto &[point, row] : rows) {
      if (!result.empty() && point.strain < result.back().strain * (1 + 1e-9))
        refuse(row, strain, "this strain appears twice. Remove one row, or give more digits.");
      if (point.modulus_ratio > lowest + scatter + 1e-12)
        refuse(row, modulus_ratio, point.modulus_ratio, " is above the ratio of ", lowest,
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
    question_strains(result);
    return result;
  }

private:
  struct Column {
    std::size_t index;
    bool is_per_cent, has_unit;
  };

  template <typename... Pieces>
  [[noreturn]] void refuse(std::size_t row, CurveQuantity quantity, const Pieces &...pieces) const {
    throw InputError(concat(table_.where(row, column(quantity).index), ": ", pieces...));
  }

  const Column &column(CurveQuantity quantity) const { return columns_[quantity].value(); }

  void recognise_column(std::size_t index) {
    const Table::Column &heading = table_.columns()[index];
    std::string name = boost::erase_all_copy(heading.name, " "), unit = table::normalize_unit(heading.unit);
    const std::size_t length = name.size() + unit.size();
    for (const char *mark : {"%", "\uff05", "percent", "pct"}) {
      boost::erase_all(name, mark);
      boost::erase_all(unit, mark);
    }
    const bool is_per_cent = name.size() + unit.size() < length;
    const CurveQuantity quantity = quantity_of(name);
    if (quantity == unknown) {
      if (!name.empty())
        warnings_.push_back(
            concat(file_, ": the column ", excerpt(heading.typed_name), " is unknown and ignored."));
      return;
    }
    // The brackets may also hold a symbol, as in `Modulus ratio (G/G0)`.
    const bool is_symbol = quantity_of(unit) == quantity;
    if (!unit.empty() && unit != "-" && unit != "1" && !is_symbol)
      throw InputError(concat(file_, ", column ", excerpt(heading.typed_name), ": the unit ",
                              excerpt(heading.unit),
                              " is not accepted. Give fractions, or per cent marked by (%)."));
    if (columns_[quantity])
      throw InputError(concat(file_, ": the columns ",
                              excerpt(table_.columns()[column(quantity).index].typed_name), " and ",
                              excerpt(heading.typed_name), " mean the same. Keep one of them."));
    columns_[quantity] = {index, is_per_cent, is_per_cent || (!heading.unit.empty() && !is_symbol)};
  }

  double fraction(std::size_t row, CurveQuantity quantity, double limit) const {
    const double typed = table_.number(row, column(quantity).index);
    const double scale = column(quantity).is_per_cent ? 100 : 1;
    if (typed < 0)
      refuse(row, quantity, typed, " is negative. Give the value itself, not its logarithm.");
    if (typed > limit * scale)
      refuse(row, quantity, typed, " is above ", limit * scale,
             scale == 1 ? ". Give a fraction, or add (%) to the column's name if it is in per cent."
                        : " %. Check the column's unit.");
    return typed / scale;
  }

  CurvePoint read_point(std::size_t row) const {
    CurvePoint point{fraction(row, strain, 1), fraction(row, modulus_ratio, 1 + scatter), {}};
    if (columns_[damping] && table_.optional_number(row, column(damping).index))
      point.damping = fraction(row, damping, 0.6);
    if (point.strain > 0.25 && !column(strain).has_unit)
      refuse(row, strain, point.strain,
             " looks like per cent. Name the column strain (%) if it is, and "
             "strain (-) if it is a fraction.");
    if (point.strain > 0 && point.strain < 1e-12)
      refuse(row, strain, "the strain is below the limit of 1e-12. Write 0, or remove the row.");
    if (point.strain == 0 && point.modulus_ratio < 1 - scatter)
      refuse(row, modulus_ratio,
             "the ratio at a strain of 0 must be 1. Check that the strain is not rounded.");
    return point;
  }

  /// Soils lose half their modulus between strains of about 1e-4 and 1e-2.
  void question_strains(const std::vector<CurvePoint> &points) {
    Layer layer;
    layer.curve = points;
    const ModulusCurve curve = modulus_curve(layer);
    if (curve(0.015) > 0.5 && !column(strain).has_unit)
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
  std::array<std::optional<Column>, 3> columns_;
};

} // namespace

std::vector<CurvePoint> read_curve_table(const std::filesystem::path &file, Warnings &warnings) {
  return CurveReader(file, warnings).points();
}

} // namespace jiban
