#pragma once

#include <jiban/city/district.h>
#include <jiban/city/shear_building.h>
#include <jiban/operators/space.h>
#include <jiban/parallel/restriction.h>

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

  /// To the five motions of each local footing.
  Restriction make_restriction(const Space &space) const;

private:
  void sample(District &district, const Space &space, double spacing, unsigned int &next);
  void hand_over_ghost_terms(const Space &space);
  void settle_sharing(const District &district);

  MPI_Comm communicator;
  std::vector<Footing> list;
  std::vector<double> mean_elevations;
  Restriction::SharedRows shared;
};

} // namespace jiban
