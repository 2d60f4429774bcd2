#pragma once

#include <jiban/city/district.h>
#include <jiban/city/shear_building.h>
#include <jiban/operators/space.h>

namespace jiban {

/// Between the nodes of the ground and the bases of buildings. A base has the rigid motion that best fits the
/// ground under its footprint. The transpose spreads shear and weight evenly over the footprint and the
/// moment linearly, so neither depends on the size of the cells.
///
/// A rank has the footings that touch its own nodes, so several ranks may have one. All ranks make all calls.
class Footings {
public:
  /// What a node adds to the translation of a base, and its vertical motion to the two tilts.
  struct Term {
    unsigned int node;
    double mean;
    std::array<double, 2> tilt;
  };

  struct Footing {
    unsigned int building; ///< In the district.
    bool leads;            ///< Whether this is the lowest rank that has it.
    std::array<double, 3> gyration;
    std::vector<Term> terms;
  };

  /// Footprints are sampled about `spacing` apart. Those that are not on the surface of the mesh are dropped.
  Footings(District &district, const Space &space, double spacing);

  const std::vector<Footing> &local() const { return list; }

  /// By building of the district: the mean of the ground under it.
  const std::vector<double> &elevations() const { return mean_elevations; }

  /// By local footing. Only ranks that share a footing exchange messages.
  template <typename Number>
  void fit(const Vector<Number> &field, std::vector<BaseVector> &motions) const;

  template <typename Number>
  void spread(const std::vector<BaseVector> &forces, Vector<Number> &load) const;

private:
  void sample(District &district, const Space &space, double spacing, unsigned int &next);
  void hand_over_ghost_terms(const Space &space);
  void settle_sharing(const District &district);
  void sum_shared(std::vector<BaseVector> &motions) const;

  MPI_Comm communicator;
  std::vector<Footing> list;
  std::vector<double> mean_elevations;

  /// By rank, this one included: the local footings that it has too, if other ranks have any of them.
  std::map<int, std::vector<unsigned int>> shared;
};

} // namespace jiban
