#include "signal/column_header.h"

#include "tables/table_cells.h"

#include <boost/algorithm/string.hpp>

#include <algorithm>

namespace jiban {
namespace {

bool is_unit(const std::string &text) {
  return acceleration_unit(text) || !other_quantity(text).empty();
}

/// The headings of a line such as `Time (s)  Ground acceleration [gal]`, told apart by their brackets alone.
std::vector<Table::Column> bracketed_headings(std::string line) {
  boost::replace_all(line, "（", "(");
  boost::replace_all(line, "）", ")");
  std::vector<Table::Column> columns;
  for (std::size_t begin = line.find_first_not_of("#,;\" \t"); begin < line.size();) {
    const std::size_t open = line.find_first_of("([", begin);
    const std::size_t close = line.find_first_of(")]", open);
    if (close == std::string::npos)
      break;
    const std::string name = trim(line.substr(begin, open - begin));
    columns.push_back({normalize_name(name), trim(line.substr(open + 1, close - open - 1)), name});
    begin = line.find_first_not_of(",;\" \t", close + 1);
  }
  return columns;
}

/// The unit in brackets, or else that which ends a name such as `acc_cm_s2`.
std::string heading_unit(const Table::Column &column) {
  if (is_unit(column.unit))
    return column.unit;
  // A remark may stand beside the unit, as in `acc (down) (g)` or `acc (EW, gal)`.
  std::vector<std::string> pieces;
  for (const std::string &piece : boost::split(pieces, column.unit, boost::is_any_of("()[],;")))
    if (acceleration_unit(piece) || other_quantity(piece) == "velocity")
      return trim(piece);
  // Brackets may also hold a direction, but what is per second is a unit, if an unknown one.
  if (matches(column.unit, R"(^counts?$|\w\w/s|m/s)"))
    return column.unit;
  if (acceleration_unit(column.name))
    return column.name;
  constexpr std::size_t longest_unit = 32;
  const std::size_t tail = column.name.size() - std::min(column.name.size(), longest_unit);
  for (std::size_t at = column.name.find_first_of(" /", tail); at != std::string::npos;
       at = column.name.find_first_of(" /", at + 1))
    // In `depth 5 m` the unit is that of the number.
    if (std::string unit = column.name.substr(at + 1);
        is_unit(unit) &&
        !(other_quantity(unit) == "displacement" && matches(column.name, R"((^| )[\d.]+ [a-z]+$)")))
      return unit;
  return "";
}

/// "u" and "v" alone are not among the names, since they may stand for up and vertical.
std::string named_quantity(const std::string &name) {
  if (matches(name, "veloc|speed|(^| )(vel|v ?[xyzen]($| )|速度)"))
    return "velocity";
  return matches(name, "displac|(^| )(disp|dis($| )|[ud] ?[xyz]($| )|変位)") ? "displacement" : "";
}

/// The name may go on, as in `time since start`.
bool names_time(const Table::Column &column) {
  return match_heading(column.name.substr(0, column.name.find_first_of(" /,")), names::sample_time) &&
         !matches(column.name, "^time (step|series|history)");
}

std::string channel_name(const Table::Column &column) {
  const bool has_remark = !column.unit.empty() && heading_unit(column) != column.unit;
  return column.typed_name + (has_remark ? " (" + column.unit + ")" : "");
}

/// Whether at least two of the headings are of the kind that records have.
bool are_headings(const std::vector<Table::Column> &columns) {
  const auto is_usual = [](const Table::Column &column) {
    return names_time(column) || named_direction(channel_name(column)).inclination ||
           !heading_unit(column).empty() || !named_quantity(column.name).empty() ||
           matches(column.name, R"(^acc|^a?[xy]$|[a-z] ?\d+$)");
  };
  return std::count_if(columns.begin(), columns.end(), is_usual) >= 2;
}

/// Whether the cells are the words of a title such as `dt = 0.01` or `Acceleration in g`.
bool is_sentence(const std::vector<Table::Column> &columns) {
  return std::any_of(columns.begin(), columns.end(), [](const Table::Column &column) {
    return matches(column.heading, R"(=|:( |$)|^(in|of|at|the|is|are)$|(^| )\d*\.\d+( |$))");
  });
}

/// The headings of a line such as `Columns: time; up (g); north (g)`.
std::vector<Table::Column> listed_headings(const std::string &line, const std::size_t width) {
  const std::string list = line.substr(line.find_last_of(":=#") + 1);
  for (const char *const separators : {",;|\t", ",;|\t "}) {
    std::vector<std::string> pieces, cells;
    boost::split(pieces, list, boost::is_any_of(separators));
    for (const std::string &piece : pieces)
      if (const std::string cell = trim(piece);
          !cell.empty() && !cells.empty() && (cell[0] == '(' || cell[0] == '['))
        cells.back() += cell;
      else if (!cell.empty())
        cells.push_back(cell);
    if (cells.size() == width) {
      std::vector<Table::Column> columns(width);
      std::transform(cells.begin(), cells.end(), columns.begin(), table::parse_heading);
      return columns;
    }
  }
  return {};
}

/// Headings that are not laid out like the rows, and so are titles to the table. Their lines are taken out.
std::vector<Table::Column> take_headings(Titles &titles, const std::size_t width) {
  std::vector<Table::Column> numbered(width);
  std::vector<std::string> others;
  for (const std::string &line : titles) {
    const auto entry = match(line, R"(^\W*col(?:umn)?\.?\s*(\d\d?)\s*[:=.)-]?\s*(\S.*))");
    if (const std::size_t number = entry ? std::stoul(entry[1]) : 0; number >= 1 && number <= width)
      numbered[number - 1] = table::parse_heading(entry[2]);
    else
      others.push_back(line);
  }
  if (titles.size() - others.size() == width) {
    titles = others;
    return numbered;
  }

  for (std::size_t up = 1; up <= titles.size(); ++up) {
    const auto line = titles.end() - up;
    if (titled_step({*line}))
      continue;
    std::vector<Table::Column> columns = bracketed_headings(line->substr(line->rfind(':') + 1));
    if (up > 2 || columns.size() != width || !is_unit(columns.back().unit) || !is_prose(*line))
      if (columns = listed_headings(*line, width); !are_headings(columns) || is_sentence(columns))
        continue;
    if (width > 1)
      titles.erase(line);
    return columns;
  }
  return std::vector<Table::Column>(width);
}

} // namespace

ColumnHeader::ColumnHeader(const Table &table) : table(table), columns(table.columns()) {
  for (Table::Column &column : columns)
    if (const auto headings = bracketed_headings(column.typed_name);
        headings.size() == 1 && column.unit.empty())
      column = {headings[0].name, headings[0].unit, headings[0].typed_name, column.heading};

  Titles titles = table.preamble();
  const bool unnamed =
      std::all_of(columns.begin(), columns.end(), [](auto &c) { return c.name.empty() && c.unit.empty(); });
  if (unnamed || (is_sentence(columns) && !time_column()))
    columns = take_headings(titles, columns.size());
  else if (columns.size() > 1) {
    // One column's quantity or unit says nothing of the others.
    const std::string &last = columns.back().name.empty() ? columns.back().unit : columns.back().typed_name;
    const auto header = std::find_if(titles.rbegin(), titles.rend(),
                                     [&](const std::string &line) { return boost::contains(line, last); });
    if (header != titles.rend() && are_headings(columns))
      titles.erase(header.base() - 1, titles.end());
  }
  headed = are_headings(columns);
  titled = titled_channel(titles);
}

std::optional<std::size_t> ColumnHeader::time_column() const {
  const auto found = std::find_if(columns.begin(), columns.end(), names_time);
  return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

double ColumnHeader::seconds_per_unit(const std::size_t column) const {
  const std::string &name = columns[column].name, &unit = columns[column].unit;
  if (unit.empty() || unit == "秒")
    return unit_factor(name.substr(name.find_last_of(" /") + 1), Dimension::time).value_or(1);
  const std::optional<double> factor = unit_factor(unit, Dimension::time);
  if (!factor)
    refuse_at(table.where(0, column), "the times are in ", excerpt(unit), ". Give them in seconds.");
  return *factor;
}

bool ColumnHeader::numbers_rows(const std::size_t column) const {
  return matches(columns[column].name, "^(|#|i|n|no.?|index|row|sample|step)$");
}

StoredChannel ColumnHeader::describe(const std::size_t column, const bool is_only_channel) const {
  const Table::Column &heading = columns[column];
  StoredChannel channel = titled;
  channel.name = channel_name(heading);
  // The heading may go on after its unit, as in `acc (g) west`.
  const std::size_t close = heading.heading.find_last_of(")]");
  const std::string words =
      channel.name + (close == std::string::npos ? "" : heading.heading.substr(close + 1));
  if (const Direction direction = named_direction(words); direction.inclination || !is_only_channel)
    channel.direction = direction;
  // A title may give the polarity of a column that is only called vertical.
  if (channel.direction.inclination == 0. && titled.direction.inclination == 180. &&
      !matches(normalize_name(words), R"(\bup(ward)?s?\b(?! down)|\+)"))
    channel.direction = titled.direction;
  if (const Sensor sensor = named_sensor(words); sensor != Sensor::unknown)
    channel.sensor = sensor;

  // A heading outranks the titles.
  const std::string unit = heading_unit(heading), quantity = named_quantity(heading.name);
  if (!unit.empty())
    channel.unit = unit;
  if (!unit.empty() || !quantity.empty() || matches(heading.name, "^acc"))
    channel.other_quantity = quantity.empty() ? other_quantity(channel.unit) : quantity;
  else if (channel.unit.empty() && channel.other_quantity.empty())
    channel.other_quantity = seismometer_quantity(heading.typed_name);
  return channel;
}

} // namespace jiban
