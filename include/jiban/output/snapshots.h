#pragma once

#include <jiban/dynamics/part.h>
#include <jiban/io/results_folder.h>
#include <jiban/operators/space.h>

namespace jiban {

class TimeSeries;

/// Fields on the whole mesh as a time series for ParaView: `solution.pvd`, and for each
/// snapshot one piece per rank. All ranks make all calls.
class Snapshots {
public:
  static std::vector<std::string> file_names(std::size_t n_snapshots, unsigned int n_ranks);

  /// `origin` is the map position of the mesh's origin, east and north.
  Snapshots(const Space &space, const ResultsFolder &folder, const std::array<double, 2> &origin = {},
            const CellSet &shown = {});
  ~Snapshots();

  /// A vector of the space, and what to add to each of its components.
  struct NamedField {
    std::string name;
    const Vector<double> &values;
    std::array<double, 3> offset = {};
  };

  void write(double time, const std::vector<NamedField> &fields);

  /// Writes the total displacement, velocity and acceleration.
  void write(double time, const State &state);

  void serialize(Archive &archive);

private:
  const Space &space;
  const ResultsFolder &folder;
  std::size_t n_cells;
  std::vector<unsigned int> node_of_point;
  std::string geometry; ///< The part of a piece that never changes, encoded once.
  std::unique_ptr<TimeSeries> series;
};

} // namespace jiban
