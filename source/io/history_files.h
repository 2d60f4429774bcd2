#pragma once

#include <jiban/dynamics/archive.h>
#include <jiban/io/results_folder.h>

#include <chrono>

namespace jiban {

/// Writes a line of numbers. One that is not finite leaves its cell empty.
void write_row(std::ostream &out, const std::vector<double> &values);

/// CSV files with equal columns that all grow by a row at a time, on one rank. Throws RunError there.
class HistoryFiles {
public:
  HistoryFiles(const ResultsFolder &folder, std::vector<std::string> names, std::string header);

  /// `values` holds one file's row after the other, without the time. Rows reach the files every few seconds.
  void add(double time, const std::vector<double> &values);

  void flush();
  void serialize(Archive &archive);

private:
  const ResultsFolder &folder;
  std::vector<std::string> names;
  std::string header; ///< Empty once it is written.
  std::vector<double> times, rows;
  std::chrono::steady_clock::time_point last_flush = std::chrono::steady_clock::now();
};

} // namespace jiban
