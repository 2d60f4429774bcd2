#pragma once

#include "base/text_names.h"
#include "tables/names.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jiban {

/// A user's table in any of the forms that doc/input.md lists. Rows and columns count from zero, and rows
/// exclude titles, the header, comments and empty lines. Every function throws InputError on bad input.
class Table {
public:
  /// A cell of the header, such as `Vs [m/s]`. All parts are empty in a table without a header.
  struct Column {
    std::string name; ///< After normalize_name().
    std::string unit; ///< As typed, without the brackets.
    std::string typed_name;
    std::string heading = {};    ///< The whole cell.
    std::string unit_below = {}; ///< From a row of units.
  };

  /// The column of a quantity, with the unit that the header states. It serves as the column's index.
  struct Field {
    std::size_t column = 0;
    Dimension dimension = Dimension::text;
    double factor = 1;
    bool has_unit = false;
    std::size_t rank = 0; ///< See HeadingMatch.

    operator std::size_t() const { return column; }
  };

  /// Reads a table of numbers, which may lack a header. It has at least one row.
  explicit Table(const std::filesystem::path &file, std::size_t max_rows = 1'000'000)
      : Table(of(file, {}, max_rows)) {}

  /// Reads a table whose header is the line that names the most of these quantities. It may have no rows.
  /// If there are `headings`, all other columns keep only their typed names.
  static Table of(const std::filesystem::path &file, const std::vector<Quantity> &quantities,
                  std::size_t max_rows, const std::vector<std::string> &headings = {});

  /// Either kind, from lines that were read from the file already.
  Table(std::filesystem::path file, std::vector<std::string> lines, std::size_t max_rows,
        const std::vector<Quantity> &quantities = {}, const std::vector<std::string> &headings = {});

  const std::filesystem::path &file() const { return file_; }

  /// The non-empty lines above the first row as they are typed, comments and the header included.
  const std::vector<std::string> &preamble() const { return preamble_; }
  const std::vector<Column> &columns() const { return columns_; }
  std::size_t n_rows() const { return rows_.size(); }

  /// The column of a quantity under any of its names. Its own name outranks the others, and a word outranks a
  /// letter; apart from that, two columns of numbers must agree. A stated unit must suit the quantity.
  std::optional<Field> find(const Quantity &quantity) const;

  /// The same for a column that must exist.
  Field field(const Quantity &quantity) const;

  /// All columns of a quantity, from the left.
  std::vector<Field> find_all(const Quantity &quantity) const;

  /// Refuses the table, listing all that is missing, unless it has one quantity of each inner list.
  void require(const std::vector<std::vector<Quantity>> &needs) const;

  /// The columns that have a name or a cell, and that find() gives for none of these quantities.
  std::vector<std::size_t> other_columns(const std::vector<Quantity> &quantities) const;

  /// A cell converted from the unit that it or the header states; nothing if it is empty or a dash.
  std::optional<double> optional_number(std::size_t row, const Field &field) const;
  std::optional<double> optional_number(const std::size_t row, const std::optional<Field> &field) const {
    return field ? optional_number(row, *field) : std::nullopt;
  }
  double number(std::size_t row, const Field &field) const;

  /// Whether the cell or the header states a unit.
  bool states_unit(std::size_t row, const Field &field) const;

  /// A cell without quotes and outer spaces; empty past the end of a short row.
  std::string_view text(std::size_t row, std::size_t column) const;

  /// The finite number in a cell, or nothing if the cell is empty or a dash.
  std::optional<double> optional_number(std::size_t row, std::size_t column) const {
    return number_in(text(row, column), row, column);
  }

  /// The finite number in a cell that must hold one.
  double number(std::size_t row, std::size_t column) const;

  /// "FILE, line 3" and "FILE, line 3, column 'vs'": how a message about a row or a cell begins.
  std::string where_header() const { return where_line(file_, header_line_); }
  std::string where(std::size_t row) const { return where_line(file_, rows_.at(row).line); }
  std::string where(std::size_t row, std::size_t column) const;

  /// A column's name as it is typed, in quotes for a message.
  std::string quoted(const std::size_t column) const { return excerpt(columns_[column].typed_name); }

  /// The warning that a column is unknown.
  std::string unknown(const std::size_t column) const {
    return concat(file_.string(), ": the column ", quoted(column), " is unknown and ignored.");
  }

  /// Throws an InputError about a cell.
  template <typename... Pieces>
  [[noreturn]] void refuse(const std::size_t row, const std::size_t column, const Pieces &...pieces) const {
    refuse_at(where(row, column), pieces...);
  }

private:
  struct Row {
    std::uint32_t line;
    std::uint32_t first_cell;
    std::uint32_t n_cells;
  };

  std::optional<double> number_in(std::string_view cell, std::size_t row, std::size_t column) const;
  void add_row(std::size_t line, const std::vector<std::string> &cells, const std::vector<bool> &is_text);

  std::filesystem::path file_;
  std::vector<std::string> preamble_;
  std::vector<Column> columns_;
  std::size_t header_line_ = 0;

  // All cells share one string: a string each would take several times the size of a long record.
  std::string characters_;
  std::vector<std::uint32_t> cell_starts_{0};
  std::vector<Row> rows_;

  char separator_ = ',';
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
};

} // namespace jiban
