#pragma once

#include <jiban/integrators/attachment.h>
#include <jiban/operators/space.h>
#include <jiban/signal/source.h>

namespace jiban {

/// The loads of point forces and moment tensors, and so of a kinematic fault.
class PointSources : public Attachment {
public:
  /// `positions` are the sources' in the mesh. Throws InputError on all ranks if one lies in no cell.
  PointSources(const Space &space, const std::vector<PointSource> &sources,
               const std::vector<dealii::Point<3>> &positions, TimeFunction history);

  /// About how many bytes they take while they are set up, over all ranks.
  static double estimate_memory(const std::vector<PointSource> &sources, const Discretization &discretization,
                                unsigned int n_ranks);

  bool find_loads(const Step &step, Values &factors) override;

private:
  TimeFunction history;
  std::vector<PointSource> sources;
};

} // namespace jiban
