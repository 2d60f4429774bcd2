#pragma once

#include <jiban/dynamics/part.h>
#include <jiban/operators/body.h>
#include <jiban/output/intensities.h>

namespace jiban {

/// The peak stresses in each cell of some elastic materials, such as a structure's, as `stresses.vtu`. They
/// are those of the shaking alone, at the cell's vertices. All ranks make all calls.
class StressEnvelope {
public:
  static constexpr const char *file_name = "stresses.vtu";

  /// `followed` holds the materials by their ids. `origin` is the map position of the mesh's origin.
  StressEnvelope(const Space &space, std::map<unsigned int, Material> followed, const Model &model,
                 const std::array<double, 2> &origin);

  void select_nodes(NodeSelection &selection) const;
  void record(const State &state);
  void serialize(Archive &archive);

  /// Returns the peaks of each material on rank 0.
  std::map<unsigned int, PeakStresses> write(const ResultsFolder &folder) const;

private:
  const Space &space;
  std::map<unsigned int, Material> materials;
  std::array<double, 2> origin;
  std::vector<unsigned int> cells;
  std::vector<PeakStresses> peaks; ///< By entry of `cells`.

  /// By cell, vertex and node: the gradient of the shape function, and what gives the volumetric strain.
  std::vector<std::array<dealii::Tensor<1, 3, float>, 2>> gradients;
};

} // namespace jiban
