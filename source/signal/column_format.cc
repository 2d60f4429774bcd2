#include "signal/column_header.h"
#include "signal/column_series.h"
#include "tables/table_cells.h"
#include "tables/table_layout.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iomanip>
#include <map>

namespace jiban {
namespace {

constexpr std::size_t max_titles = 200;

bool has_only_numbers(const std::string &line) {
  return line.find_first_not_of("0123456789+-.,;|eEdD \t\"") == std::string::npos && !is_prose(line);
}

/// Rewrites Fortran's `.1D-02-.2D-02` as `.1e-02 -.2e-02`.
void respell_fortran(std::string &line) {
  if (!has_only_numbers(line))
    return;
  std::string plain;
  bool has_point = false;
  for (const char c : line) {
    const bool after_digit = !plain.empty() && std::isdigit(static_cast<unsigned char>(plain.back())) != 0;
    if (c == '-' && after_digit && has_point)
      plain += ' ';
    has_point = c == '.' || (has_point && c != ' ');
    plain += c == 'D' || c == 'd' ? 'e' : c;
  }
  line = std::move(plain);
}

/// Makes comments of titles such as `Points: 4000`, which the table would take for a row with a typing error.
void mark_titles(std::vector<std::string> &lines) {
  for (std::size_t i = 0; i < std::min(lines.size(), max_titles) && !has_only_numbers(lines[i]); ++i)
    if (!table::is_comment(lines[i]) && (titled_step({lines[i]}) || titled_count({lines[i]}) ||
                                         matches(lines[i], R"(^\s*[a-z][^:=]*[:=][\s,;]*[-+.\d])")))
      lines[i].insert(0, "#");
}

/// The count of samples and their step, as far as the top of the file gives them.
struct StatedSize {
  std::optional<double> count, step;
};

/// Blanks a first row such as `4000 0.01`, which holds the count and the step rather than a sample.
StatedSize take_size_row(const std::filesystem::path &file, std::vector<std::string> &lines) {
  const table::Layout layout = table::find_numeric_layout(file, lines);
  const auto cells_of = [&](const std::size_t line) {
    table::Cells cells = table::split_row(lines, line, layout.separator).cells;
    cells.erase(std::remove(cells.begin(), cells.end(), ""), cells.end());
    return cells;
  };
  const std::size_t second =
      std::find_if_not(lines.begin() + layout.first_row + 1, lines.end(), is_prose) - lines.begin();
  const table::Cells first = cells_of(layout.first_row),
                     next = second < lines.size() ? cells_of(second) : table::Cells();
  if (first.size() != 2 || next.empty())
    return {};
  for (const std::size_t at : {0, 1}) {
    const double count = table::cell_number(first[at]).value_or(0),
                 step = table::cell_number(first[1 - at]).value_or(0);
    // Above rows of two numbers it could be a time and a sample, unless the times would then fall.
    const bool stands_out =
        next.size() != 2 || (at == 0 && table::cell_number(next[0]).value_or(count) < count);
    if (first[at].find_first_not_of("0123456789") == std::string::npos && count >= 2 && step > 0 &&
        step < 1 && stands_out) {
      lines[layout.first_row].clear();
      return {count, step};
    }
  }
  return {};
}

/// Finds the times and the channels in a table of numbers.
class ColumnRecord {
public:
  ColumnRecord(const Table &table, const StatedSize &size_row)
      : table(table), header(table), width(table.columns().size()),
        stride(width), stated{size_row.count ? size_row.count : titled_count(table.preamble()),
                              size_row.step ? size_row.step : titled_step(table.preamble())} {
    time = header.time_column();
    // T may also stand for transverse.
    if (time && stated.step && header.name(*time) == "t" && !column(*time).rises())
      time.reset();
    if (!time && width > 1)
      find_layout();
    if (width == 1 && stated.step && time && header.name(0) != "time")
      time.reset();
  }

  StoredChannels channels(const bool abrupt_end) const {
    std::vector<std::size_t> columns;
    for (std::size_t c = 0; c < stride; ++c)
      if (c != time && !(c < time.value_or(n_index_columns) && header.numbers_rows(c)))
        columns.push_back(c);
    if (columns.empty())
      throw InputError(table.file().string() + " holds times but no values. Add a column of acceleration.");

    const double seconds = time && stride == width ? header.seconds_per_unit(*time) : 1;
    const double step = checked_step(seconds);
    const double first_time = time ? table.number(0, *time) * seconds : 0;
    StoredChannels result;
    for (const std::size_t c : columns) {
      const CellSeries series(table, c, stride);
      StoredChannel &channel = result.emplace_back(stride == width ? header.describe(c, columns.size() == 1)
                                                                   : titled_channel(table.preamble()));
      channel.step = step;
      if (time)
        channel.start = channel.start.value_or(0) + first_time;
      if (series.is_empty())
        channel.other_quantity = "no numbers";
      if (!channel.other_quantity.empty())
        continue;
      channel.acceleration = series.numbers();
      if (abrupt_end && c + 1 == stride)
        series.refuse_cut_number();
      check_count(channel.acceleration);
    }
    return result;
  }

private:
  CellSeries column(const std::size_t c) const { return {table, c, width}; }

  /// For rows of several numbers of which none is named as the time.
  void find_layout() {
    const bool rises = column(0).rises();
    if (rises && stated.step && !header.name(0).empty() && header.numbers_rows(0)) {
      n_index_columns = 1;
    } else if (!header.has_headings() && width > 2 && width % 2 == 0 && rises && holds_pairs()) {
      stride = 2;
      time = 0;
    } else if (!header.has_headings() && stated.step && is_wrapped(rises)) {
      stride = 1;
    } else if (rises || table.n_rows() == 1) {
      time = 0;
    }
  }

  /// Whether times and values take turns along the rows.
  bool holds_pairs() const {
    const auto always_rises = [&](const std::size_t every) {
      const std::vector<double> values = CellSeries(table, 0, every).numbers();
      return std::adjacent_find(values.begin(), values.end(), std::greater_equal<>()) == values.end();
    };
    return always_rises(2) && !always_rises(1);
  }

  /// Whether the rows continue each other, rather than hold a sample of each of several channels.
  bool is_wrapped(const bool rises) const {
    const std::size_t n_rows = table.n_rows(), n_values = CellSeries(table, 0, 1).size();
    if (stated.count == static_cast<double>(n_rows))
      return false;
    if (n_rows == 1 || (stated.count > static_cast<double>((n_rows - 1) * width) &&
                        stated.count <= static_cast<double>(n_values)))
      return true;

    // Wrapped values run on from the end of a row to the start of the next, and channels down their columns.
    double across = 0, down = 0;
    for (std::size_t row = 1; row < n_rows; ++row) {
      const double value = table.number(row, 0);
      across += std::pow(value - table.number(row - 1, width - 1), 2);
      down += std::pow(value - table.number(row - 1, 0), 2);
    }
    const bool is_telling = n_rows >= 10;
    if (is_telling && across < down / 2)
      return true;
    if (width <= 3 || (is_telling && across > 2 * down))
      return false;
    if (n_values < n_rows * width)
      return true;
    if (!rises)
      refuse_at(table.where(0), "the rows of ", width,
                " numbers may be one record that is wrapped, or several channels. Add a title with "
                "the number of samples, such as 'NPTS: ",
                n_values, "', or name the columns.");
    return false;
  }

  double checked_step(const double seconds_per_unit) const {
    if (!time && !stated.step)
      throw InputError(concat(
          table.file().string(), width == 1 ? " has a single column" : " has no column of rising times",
          " and no time step. Add a column of times, or a first line such as 'dt = 0.01'.",
          width == 1 ? "" : " If it holds neither columns nor wrapped values, its format is unknown."));
    if (!time)
      return stated.step.value_or(0);
    const double found = CellSeries(table, *time, stride).time_step(seconds_per_unit);
    if (stated.step && !(std::abs(*stated.step - found) <= found / 100))
      throw InputError(concat(table.file().string(), " gives a step of ", *stated.step,
                              " s at its top, but its times are ", found, " s apart. Correct one of them."));
    return found;
  }

  void check_count(std::vector<double> &values) const {
    const auto size = [&] { return static_cast<double>(values.size()); };
    // Some writers fill the last row with zeros.
    for (std::size_t n = 1; stride == 1 && n < width && size() > stated.count.value_or(size()) &&
                            !values.empty() && values.back() == 0;
         ++n)
      values.pop_back();
    if (stated.count && *stated.count != size())
      throw InputError(concat(table.file().string(), " gives ", std::setprecision(12), *stated.count,
                              " samples at its top, but ", values.size(),
                              " follow. Get a complete copy, or correct the count."));
  }

  const Table &table;
  ColumnHeader header;
  std::size_t width;
  std::size_t stride; ///< The numbers for each time: the width, unless they are wrapped.
  StatedSize stated;
  std::optional<std::size_t> time;
  std::size_t n_index_columns = 0;
};

/// Refuses a file whose text and numbers do not lie as those of a table do.
void refuse_unless_table(const RecordText &text) {
  const std::vector<std::string> lines = text.head(text.data_end());
  const auto refuse = [&](const auto &...reason) {
    refuse_format(text.path(), "text of an unknown format", concat(reason...));
  };
  const auto first = std::find_if(lines.begin(), lines.end(), has_only_numbers);
  if (first == lines.end())
    refuse("No line holds numbers alone, as the rows of a table must.");
  const auto prose = std::find_if(first, lines.end(), [](const std::string &line) {
    return line.find_first_not_of(" \t,;|") != std::string::npos && !table::is_comment(line) &&
           is_prose(line);
  });
  if (prose != lines.end())
    refuse("In line ", prose - lines.begin() + 1, ", ", excerpt(trim(*prose)),
           " lies between rows of numbers.");

  // A damaged table has an odd row or two, but a header of numbers has blocks of several widths.
  std::map<std::size_t, std::size_t> rows_by_width;
  for (auto line = first; line != lines.end() && line - first < 100; ++line) {
    std::vector<std::string_view> numbers;
    append_numbers(*line, numbers);
    if (has_only_numbers(*line) && line->find_first_of(",;|") == std::string::npos)
      ++rows_by_width[numbers.size()];
  }
  if (std::count_if(rows_by_width.begin(), rows_by_width.end(),
                    [](const auto &rows) { return rows.second > 2; }) > 1)
    refuse("Its rows of numbers differ in length.");
}

} // namespace

StoredChannels read_columns(const RecordText &text) try {
  std::vector<std::string> lines = text.head(text.data_end());
  std::for_each(lines.begin(), lines.end(), respell_fortran);
  mark_titles(lines);
  const StatedSize size_row = take_size_row(text.path(), lines);
  const Table table(text.path(), std::move(lines), max_samples);
  if (table.columns().size() > max_channels)
    refuse_at(table.where(0), "there are more than ", max_channels,
              " columns. Write a row for each time, and a column for each channel.");
  return ColumnRecord(table, size_row).channels(text.ends_abruptly());
} catch (const InputError &) {
  // A fault in a row or a time is beside the point if the file is no table at all.
  refuse_unless_table(text);
  throw;
}

} // namespace jiban
