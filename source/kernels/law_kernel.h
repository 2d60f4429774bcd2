#pragma once

#include "kernels/cell_chunks.h"

#include <jiban/base/law.h>

namespace jiban::kernels {

/// A quadrature point of the tetrahedron. The weights of a rule sum to one.
struct RulePoint {
  std::array<double, 4> barycentric;
  double weight;
};

/// The element-by-element product for any law, on four-node or ten-node tetrahedra. The flux is integrated
/// with four points, and the mass term with a given rule.
template <typename Number>
class LawKernel {
public:
  /// `groups` holds the cells of each material id. A cell's mass term is multiplied by the density of its
  /// `factors`, and its flux by their mu.
  LawKernel(const CellList &cells, const std::vector<std::vector<unsigned int>> &groups, const Law &law,
            const std::vector<RulePoint> &mass_rule,
            const std::function<Material(unsigned int cell)> &factors);

  /// Adds the product of the cells of one stage to dst.
  void add_product(Stage stage, const Weights &weights, Number *dst, const Number *src) const;

  void for_each_matrix(const Weights &weights, const MatrixVisitor &visit) const;

  std::size_t memory_consumption() const;

private:
  using Real = Pack<Number>;

  struct Batch {
    std::array<Vector3<Real>, 3> gradients;
    Real mass_volume, flux_volume;
  };

  struct MassPoint {
    std::array<Number, 4> barycentric;
    std::array<Number, 10> shape_values;
    Number weight;
  };

  /// Calls `work(n_nodes, n_components)` with both as compile-time constants.
  template <typename Work>
  void dispatch(const Work &work) const;

  template <unsigned int n_nodes, unsigned int n>
  NodeValues<Real, n_nodes> forces(std::size_t batch, const Weights &weights,
                                   const NodeValues<Real, n_nodes> &u, LawBlock<Number> &block) const;

  template <unsigned int n_nodes, unsigned int n>
  void add_mass_term(std::size_t batch, Number factor, const NodeValues<Real, n_nodes> &u,
                     LawBlock<Number> &block, NodeValues<Real, n_nodes> &f) const;

  template <unsigned int n_nodes, unsigned int n>
  void add_flux_term(std::size_t batch, Number factor, const NodeValues<Real, n_nodes> &u,
                     LawBlock<Number> &block, NodeValues<Real, n_nodes> &f) const;

  void place(std::size_t batch, const std::array<Number, 4> &barycentric, unsigned int q,
             LawBlock<Number> &block) const;

  const Law &law;
  bool quadratic;
  std::vector<MassPoint> mass_points;
  std::vector<unsigned int> cell_in_lane;
  CellChunks chunks;
  std::vector<Batch> batches;
  std::vector<unsigned int> materials;       ///< By batch.
  std::vector<NodeValues<Real, 4>> vertices; ///< By batch, if the law uses positions.
};

} // namespace jiban::kernels
