#pragma once

#include <jiban/operators/space.h>

namespace jiban {

/// Points at which a field is read, or loaded. All ranks give all points and make all
/// calls. A point between cells takes their mean, which is the same for any partition.
class Probes {
public:
  /// What a local node adds to a point's value, and to its gradient.
  struct Term {
    unsigned int point, node;
    double weight;
    dealii::Tensor<1, 3> gradient;
    dealii::Tensor<1, 3> divergence; ///< Takes the gradient's place in the volumetric strain.
  };

  /// With `solids`, by material id, the volumetric strain is the one that gives their pressure.
  Probes(const Space &space, const std::vector<dealii::Point<3>> &points,
         const std::vector<Material> &solids = {}, const MaterialsWithin &within = {});

  /// Nothing for a point outside the mesh. On an interface this is the highest id, whose cells alone give the
  /// strain.
  std::optional<unsigned int> material(unsigned int point) const;

  /// The components at each point, on rank 0.
  std::vector<double> values(const Vector<double> &field) const;

  /// Six numbers for each point in the order of a TensorBlock, on rank 0. The field must be a displacement.
  std::vector<double> strains(const Vector<double> &displacement) const;

  /// This rank's share.
  const std::vector<Term> &terms() const { return term_list; }

  /// Appends the nodes of those terms.
  void list_nodes(std::vector<unsigned int> &nodes) const {
    for (const Term &term : term_list)
      nodes.push_back(term.node);
  }

private:
  template <typename Add>
  std::vector<double> gather(const Vector<double> &field, unsigned int size, const Add &add) const;

  MPI_Comm communicator;
  Partitioner layout;
  unsigned int n_components;
  std::vector<int> materials;
  std::vector<Term> term_list;
};

/// The elevation of the highest face of a boundary at each place; minus infinity where it has none. All ranks
/// give all places.
std::vector<double> boundary_elevations(const Space &space, dealii::types::boundary_id boundary,
                                        const std::vector<dealii::Point<2>> &places);

} // namespace jiban
