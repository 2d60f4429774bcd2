#pragma once

#include "tables/table.h"

#include <jiban/soil/profile.h>

#include <cmath>
#include <map>

namespace jiban::soil {

using OptionalField = std::optional<Table::Field>;

/// A cell of a layer table. In a column that the table lacks, it is empty and has no place to report.
struct Cell {
  const Table *table;
  Warnings *warnings;
  std::size_t row;
  OptionalField field;

  std::string text() const { return std::string(field ? table->text(row, *field) : ""); }
  double number() const { return table->number(row, field.value()); }
  bool states_unit() const { return table->states_unit(row, field.value()); }
  std::string where() const { return table->where(row, field.value()); }

  /// False also for the words by which programs mark an empty cell, such as `NA`.
  bool is_filled() const;

  /// The converted number, if the cell is filled.
  std::optional<double> value() const { return is_filled() ? std::optional(number()) : std::nullopt; }

  /// Whether the cell holds the name of a file rather than a number.
  bool names_file() const;

  /// The absolute path of the file that the cell names.
  std::filesystem::path existing_file() const;

  template <typename... Pieces>
  [[noreturn]] void refuse(const Pieces &...pieces) const {
    refuse_at(where(), pieces...);
  }

  template <typename... Pieces>
  void warn(const Pieces &...pieces) const {
    warnings->push_back(concat(where(), ": ", pieces...));
  }
};

/// A layer table whose columns are identified. All of it throws InputError on bad input.
class LayerTable : public Table {
public:
  LayerTable(const std::filesystem::path &file, bool has_terrain, const std::vector<std::string> &headings,
             Warnings &warnings);

  /// The last row is the half-space.
  std::size_t n_layers() const { return n_rows() - 1; }

  bool has(const Quantity &quantity) const { return fields_.at(quantity.name).has_value(); }
  Cell operator()(const std::size_t row, const Quantity &quantity) const {
    return {this, &warnings, row, fields_.at(quantity.name)};
  }

  Warnings &warnings;

private:
  void check_unused_column(std::size_t column) const;

  std::map<std::string_view, OptionalField> fields_; ///< By the name of the quantity.
};

/// Gives each layer, if the table has any geometry, its one underside.
void read_undersides(const LayerTable &table, bool has_terrain, std::vector<Layer> &layers);

/// Gives a layer the built-in curve that its row names. False if the row names none.
bool read_built_in_curve(const LayerTable &table, std::size_t row, Layer &layer);

/// Gives it its K0, and its strength if it has one.
void read_strength(const LayerTable &table, std::size_t row, Layer &layer);

} // namespace jiban::soil
