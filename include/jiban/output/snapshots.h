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

  /// For the next snapshots, such as after the mesh was refined.
  void set_space(const Space &next);

  /// A vector of the space, and what to add to each of its components.
  struct NamedField {
    NamedField(std::string name, const Vector<double> &values, const std::array<double, 3> &offset = {})
        : name(std::move(name)), values(values), offset(offset) {}

    /// A vector of another space on the same mesh. Where it jumps, a node shows the value of one of its
    /// cells.
    NamedField(std::string name, const Space &space, const Vector<double> &values)
        : name(std::move(name)), values(values), space(&space) {}

    std::string name;
    const Vector<double> &values;
    std::array<double, 3> offset = {};
    const Space *space = nullptr;
  };

  /// The same count of numbers for each of Space::cells().
  struct CellField {
    std::string name;
    std::vector<double> values;
  };

  void write(double time, const std::vector<NamedField> &fields, const std::vector<CellField> &of_cells = {});

  /// Writes the total displacement, velocity and acceleration.
  void write(double time, const State &state);

  void serialize(Archive &archive);

private:
  std::vector<float> at_points(const NamedField &field) const;

  const Space *space = nullptr;
  std::shared_ptr<const bool> mesh_has_changed;
  const ResultsFolder &folder;
  std::array<double, 2> origin;
  CellSet shown;
  std::vector<unsigned int> cell_of_piece;            ///< For each of VTK's cells.
  std::vector<std::array<unsigned int, 2>> of_points; ///< A cell, and the place of the point among its nodes.
  std::string geometry, layers; ///< They change only with the space, and are encoded once.
  std::unique_ptr<TimeSeries> series;
};

} // namespace jiban
