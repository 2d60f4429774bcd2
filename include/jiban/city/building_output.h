#pragma once

#include <jiban/city/buildings.h>
#include <jiban/io/results_folder.h>

namespace jiban {

class TimeSeries;

/// The buildings' results as `buildings.csv`, `buildings.geojson` and `outlines.csv`, and their motion for
/// ParaView as `buildings.pvd`. All ranks make all calls.
class BuildingOutput {
public:
  static std::vector<std::string> file_names(std::size_t n_snapshots);

  /// The arguments must outlive it.
  BuildingOutput(const Buildings &buildings, const ResultsFolder &folder, MPI_Comm communicator);
  ~BuildingOutput();

  /// The extruded footprints, with their total displacement and their damage so far.
  void write_snapshot(double time);

  void serialize(Archive &archive);

  /// Returns the number of buildings in each median state of damage, on rank 0. `at_bases` has PGA, PGV and
  /// PSA for each footprint.
  std::array<std::size_t, 5> write_tables(const std::vector<double> &at_bases) const;

private:
  class Shells;

  const Buildings &buildings;
  const ResultsFolder &folder;
  MPI_Comm communicator;
  std::unique_ptr<Shells> shells; ///< On rank 0, from the first snapshot on.
  std::unique_ptr<TimeSeries> series;
};

} // namespace jiban
