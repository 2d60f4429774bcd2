#pragma once

#include <jiban/dynamics/archive.h>
#include <jiban/dynamics/part.h>
#include <jiban/geo/projection.h>
#include <jiban/io/results_folder.h>
#include <jiban/operators/space.h>

namespace jiban {

class RunningMeasures;

/// Peaks and intensities at all nodes of the ground surface, as `surface.vtu` and `maps/NAME.tif`. Its memory
/// does not grow with the number of steps. All ranks make all calls.
class SurfaceMaps {
public:
  /// `periods` are those at which RotD50 is mapped.
  static std::vector<std::string> file_names(const std::vector<double> &periods,
                                             bool with_displacement = false);

  /// The frame is that of the whole mesh, without its absorbing layers.
  SurfaceMaps(const Space &space, MapFrame frame, double time_step, const std::vector<double> &periods);
  ~SurfaceMaps();

  void select_nodes(NodeSelection &selection) const {
    for (const unsigned int node : nodes)
      space.for_each_share(node, [&](const unsigned int free, double) { selection.rates.push_back(free); });
  }

  /// At time zero and after each step.
  void record(const State &state);

  void serialize(Archive &archive);

  struct Written {
    std::string name, unit, description, file;
    double largest;
  };

  /// Returns the maps on rank 0. A last displacement adds those of the permanent one.
  std::vector<Written> write(const ResultsFolder &folder, const Vector<double> *displacement = nullptr) const;

private:
  /// Fills the next four members, and returns the number of points.
  std::size_t triangulate();

  const Space &space;
  MapFrame frame;
  std::vector<unsigned int> nodes;     ///< By point.
  std::vector<double> positions;       ///< Three for each point.
  std::vector<unsigned int> triangles; ///< Three points for each.
  std::vector<Archive::Entry> keys;    ///< For each point, its place in each cell that has it.
  std::unique_ptr<RunningMeasures> measures;
};

} // namespace jiban
