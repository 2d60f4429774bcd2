#pragma once

#include "tables/table.h"

namespace jiban {

/// Every so many cells of a table, in the order of reading: a column, or values that are wrapped over rows.
/// The table must outlive it.
class CellSeries {
public:
  /// A series of `stride` equal to the table's width is a column. Others end at the last filled cell.
  CellSeries(const Table &table, std::size_t first, std::size_t stride);

  std::size_t size() const { return n_cells; }
  std::string_view text(const std::size_t i) const { return table.text(row(i), column(i)); }
  std::vector<double> numbers() const;
  bool is_empty() const;

  /// Whether the numbers rise nearly throughout, as times do even if some are wrong.
  bool rises() const;

  /// The step of the series as times. Throws InputError unless they are even.
  double time_step(double seconds_per_unit) const;

  /// Throws InputError if the last number is shorter than a long run of others.
  void refuse_cut_number() const;

private:
  std::size_t row(const std::size_t i) const { return (first + i * stride) / table.columns().size(); }
  std::size_t column(const std::size_t i) const { return (first + i * stride) % table.columns().size(); }

  const Table &table;
  std::size_t first, stride, n_cells;
};

} // namespace jiban
