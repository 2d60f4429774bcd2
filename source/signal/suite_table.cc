#include "signal/suite_table.h"

#include "tables/file_stems.h"
#include "tables/table.h"
#include "tables/table_cells.h"

#include <algorithm>
#include <cmath>

namespace jiban {

namespace {

constexpr std::size_t most_records = 10'000;

constexpr Quantity record_name{"name", Dimension::text, "record name|record|motion|event|label|id|名称"},
    record_scale{"scale", Dimension::number, "scale factor|scaling factor|scaling|factor|sf|倍率"},
    record_unit{"unit", Dimension::text, "units|単位"};
constexpr std::array<Quantity, 3> record_files = {{{"east", Dimension::text, "east file|ew|x|h1|file"},
                                                   {"north", Dimension::text, "north file|ns|y|h2"},
                                                   {"up", Dimension::text, "up file|vertical|ud|z"}}};

void check_other_columns(const Table &table, const std::vector<Quantity> &known, Warnings &warnings) {
  for (const std::size_t column : table.other_columns(known)) {
    bool matters = resembles(table.columns()[column].heading, record_scale);
    for (std::size_t row = 0; row < table.n_rows(); ++row)
      matters = matters || has_file_extension(table.text(row, column));
    if (matters)
      refuse_at(
          table.where_header(), "the column ", table.quoted(column),
          " is unknown. Name it east, north, up or scale if that is meant, or remove it. A cell of the form "
          "'file, channel' needs quotes.");
    warnings.push_back(table.unknown(column));
  }
}

} // namespace

RecordName parse_record_name(const std::string &text,
                             const std::function<std::filesystem::path(const std::string &)> &resolve) {
  const std::size_t comma = text.rfind(',');
  std::error_code ignored;
  if (comma == std::string::npos || text.find('/', comma) != std::string::npos ||
      std::filesystem::exists(resolve(text), ignored))
    return {resolve(text), ""};
  return {resolve(trim(text.substr(0, comma))), trim(text.substr(comma + 1))};
}

MotionSettings MotionSettings::for_record(const SuiteRecord &record) const {
  MotionSettings own = *this;
  own.records = record.files;
  own.scale *= record.scale;
  own.unit = record.unit.empty() ? unit : record.unit;
  return own;
}

std::vector<SuiteRecord> read_suite(const std::filesystem::path &file, Faults &faults, Warnings &warnings) {
  const Quantity &east = record_files[0], &north = record_files[1], &up = record_files[2];
  const std::vector<Quantity> known = {record_name, east, north, up, record_scale, record_unit};
  const Table table = Table::of(file, known, most_records);
  table.require({{record_name}, {east, north, up}});
  if (table.n_rows() == 0)
    refuse_at(file, "the table has no rows. Add one for each record.");
  check_other_columns(table, known, warnings);

  std::vector<SuiteRecord> suite;
  FileStems stems;
  for (std::size_t row = 0; row < table.n_rows(); ++row)
    faults.attempt([&] {
      const auto text = [&](const Quantity &quantity) {
        const auto field = table.find(quantity);
        return std::string(field && !table::is_empty_cell(table.text(row, *field)) ? table.text(row, *field)
                                                                                   : "");
      };
      SuiteRecord record{text(record_name),
                         stems.add(text(record_name), table.where(row)),
                         {},
                         table.optional_number(row, table.find(record_scale)).value_or(1),
                         text(record_unit)};
      if (record.scale == 0 || std::abs(record.scale) > 1e6)
        table.refuse(row, table.field(record_scale), "give a factor other than 0, of at most 1e6.");
      if (text(east).empty() && text(north).empty() && text(up).empty())
        refuse_at(table.where(row), "the row names no file. Give one for east, north or up.");
      for (std::size_t c = 0; c < record_files.size(); ++c)
        if (const std::string cell = text(record_files[c]); !cell.empty())
          record.files[c] = parse_record_name(cell, [&](const std::string &path) {
            return typed_path(path, std::filesystem::absolute(file).parent_path());
          });
      suite.push_back(record);
    });
  return suite;
}

} // namespace jiban
