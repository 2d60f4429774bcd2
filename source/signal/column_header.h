#pragma once

#include "signal/record_titles.h"
#include "tables/table.h"

namespace jiban {

/// What the titles and headings of a table say about the record in it. The table must outlive it.
class ColumnHeader {
public:
  explicit ColumnHeader(const Table &table);

  /// Whether the headings surely are such, and not the words of a title that happen to be as many as the
  /// columns.
  bool has_headings() const { return headed; }

  /// The column that is named as the time.
  std::optional<std::size_t> time_column() const;

  double seconds_per_unit(std::size_t column) const;

  /// Whether a column is headed like the row numbers that programs put before the time.
  bool numbers_rows(std::size_t column) const;

  const std::string &name(const std::size_t column) const { return columns[column].name; }

  /// A channel with all that is said of a column, but no samples. A direction in a title is that of the only
  /// channel.
  StoredChannel describe(std::size_t column, bool is_only_channel) const;

private:
  const Table &table;
  std::vector<Table::Column> columns;
  bool headed = false;
  StoredChannel titled; ///< What the lines above the headings say.
};

} // namespace jiban
