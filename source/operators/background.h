#pragma once

#include <jiban/operators/body.h>

namespace jiban {

/// Multigrid levels for any mesh of four-node tetrahedra: Q1 on an octree that is refined as they are, and on
/// ever coarser ones. This is an auxiliary space (Xu 1996) in a fictitious domain. A box has the average of
/// the materials that lie in it, where the outside counts as void, and springs in place of fixed faces. The
/// law is the model's on this space. All ranks call it.
Hierarchy::Extension make_background(const Space &fine, const Law &law, const Model &model);

} // namespace jiban
