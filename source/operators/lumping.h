#pragma once

#include "operators/dashpots.h"
#include "operators/spectral.h"

namespace jiban {

/// By cell and node. Hexahedra have Gauss-Lobatto's weights, and tetrahedra fixed shares of their volume.
std::vector<double> node_volumes(const Space &space);

/// What explicit steps need of an elastic body on continuous elements: diagonal matrices, and how stiff each
/// cell is.
struct Lumping {
  /// All ranks call it.
  explicit Lumping(const Body &body);

  Vector<double> masses;
  Vector<double> mass_damping; ///< The same times Rayleigh's alpha.
  Dashpots<double> blocks;
  Vector<double> dashpots; ///< The sums of the absolute values in their rows.

  /// By cell of the space: about the highest eigenvalue of M^-1 (k K + c C) near it, without the dashpots.
  /// All ranks call it.
  std::vector<double> cell_eigenvalues(const Weights &weights) const;

private:
  /// The sum over the cells of their lumped masses times `factor(cell, material)`.
  Vector<double> lump(const std::function<double(unsigned int cell, const Material &)> &factor) const;

  const Space &space;
  const std::vector<Material> &materials;
  spectral::NodeMaterials within;
  std::vector<double> volumes; ///< By cell and node.
};

} // namespace jiban
