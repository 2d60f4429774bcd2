#pragma once

#include <jiban/dynamics/archive.h>
#include <jiban/io/results_folder.h>

namespace jiban {

/// The files `snapshots/NAME_0000.EXTENSION` and so on, and `NAME.pvd`, which lists them for ParaView.
class TimeSeries {
public:
  TimeSeries(std::string name, std::string extension)
      : name(std::move(name)), extension(std::move(extension)) {}

  /// Without the folder and the extension.
  std::string stem(std::size_t snapshot) const;

  std::string file(const std::size_t snapshot) const { return "snapshots/" + stem(snapshot) + extension; }
  std::vector<std::string> file_names(std::size_t n_snapshots) const;

  /// Returns the number of the new snapshot.
  std::size_t add(double time);

  /// From the calling rank. It adds only what is new to a list that it has written before.
  void write_list(const ResultsFolder &folder);

  /// All ranks call it.
  void serialize(Archive &archive, MPI_Comm communicator);

private:
  std::string name, extension;
  std::vector<double> times;
  std::size_t n_listed = 0;
};

} // namespace jiban
