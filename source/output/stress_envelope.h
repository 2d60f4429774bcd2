#pragma once

#include <jiban/dynamics/part.h>
#include <jiban/operators/body.h>
#include <jiban/output/intensities.h>

namespace jiban {

/// The peak stresses in each cell of some elastic materials, such as a structure's, as `stresses.vtu`. They
/// are those at the cell's vertices. All ranks make all calls.
class StressEnvelope {
public:
  static constexpr const char *file_name = "stresses.vtu";

  /// `followed` holds the materials by their ids. `origin` is the map position of the mesh's origin.
  StressEnvelope(const Space &space, std::map<unsigned int, Material> followed, const Model &model,
                 const std::array<double, 2> &origin);

  void select_nodes(NodeSelection &selection) const;
  void record(const Vector<double> &displacement);
  void serialize(Archive &archive);

  /// `rows` has each material's row of the layer table. Returns the peaks of each row on rank 0, by its first
  /// material.
  std::map<unsigned int, PeakStresses> write(const ResultsFolder &folder,
                                             const std::vector<std::int32_t> &rows) const;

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
