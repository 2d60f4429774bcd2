#include "io/history_files.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace jiban {

namespace {

constexpr std::chrono::seconds between_flushes{5};
constexpr std::size_t most_buffered_values = 4'000'000;

void print(std::ostream &out, const double value, const int digits, const char end) {
  std::array<char, 32> text;
  char *stop = text.begin();
  if (std::isfinite(value))
    stop = std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr;
  *stop = end;
  out.write(text.data(), stop + 1 - text.data());
}

void print(std::ostream &out, const double *values, const std::size_t size) {
  for (std::size_t c = 0; c < size; ++c)
    print(out, values[c], 9, c + 1 < size ? ',' : '\n');
}

} // namespace

void write_row(std::ostream &out, const std::vector<double> &values) {
  print(out, values.data(), values.size());
}

HistoryFiles::HistoryFiles(const ResultsFolder &folder, std::vector<std::string> names, std::string header)
    : folder(folder), names(std::move(names)), header(std::move(header)) {}

void HistoryFiles::add(const double time, const std::vector<double> &values) {
  times.push_back(time);
  rows.insert(rows.end(), values.begin(), values.end());
  if (rows.size() > most_buffered_values || std::chrono::steady_clock::now() - last_flush > between_flushes)
    flush();
}

void HistoryFiles::flush() {
  const std::vector<double> new_times = std::exchange(times, {}), new_rows = std::exchange(rows, {});
  const std::string first_line = std::exchange(header, {});
  for (std::size_t file = 0; file < names.size(); ++file) {
    const auto content = [&](std::ostream &out) {
      if (!first_line.empty())
        out << first_line << '\n';
      for (std::size_t k = 0; k < new_times.size(); ++k) {
        const std::size_t width = new_rows.size() / new_times.size() / names.size();
        print(out, new_times[k], 12, ',');
        print(out, &new_rows[width * (k * names.size() + file)], width);
      }
    };
    folder.write(names[file], content, first_line.empty() ? std::ios::app : std::ios::trunc);
  }
  last_flush = std::chrono::steady_clock::now();
}

void HistoryFiles::serialize(Archive &archive) {
  if (archive.is_loading())
    header.clear();
  else
    flush();
  for (const std::string &name : names)
    archive.file(name);
}

} // namespace jiban
