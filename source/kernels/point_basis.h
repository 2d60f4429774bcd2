#pragma once

#include "kernels/contraction.h"

#include <algorithm>

namespace jiban::kernels {

/// Takes a field from the nodes of a reference cell to some points, and back by the transpose. At the points
/// it has four rows: the value, and the derivative along each axis. One thread uses it at a time.
template <typename Real>
class PointBasis {
public:
  using Table = LineTable<double>;

  /// A tensor product, from the values and the derivatives along each axis.
  PointBasis(const std::array<Table, 3> &values, const std::array<Table, 3> &derivatives)
      : n_nodes(values[0].columns * values[1].columns * values[2].columns),
        n_points(values[0].rows * values[1].rows * values[2].rows) {
    std::array<unsigned int, 3> order = {0, 1, 2},
                                sizes = {values[0].columns, values[1].columns, values[2].columns};
    std::stable_sort(order.begin(), order.end(), [&](const unsigned int a, const unsigned int b) {
      return values[a].rows < values[b].rows;
    });
    for (const unsigned int axis : order) {
      stages.push_back({axis, 1, 1, values[axis], derivatives[axis], values[axis].transposed(),
                        derivatives[axis].transposed()});
      for (unsigned int other = 0; other < 3; ++other)
        if (other != axis)
          (other < axis ? stages.back().before : stages.back().after) *= sizes[other];
      sizes[axis] = values[axis].rows;
      room = std::max(room, sizes[0] * sizes[1] * sizes[2]);
    }
    scratch.resize(5 * room);
  }

  /// Any other basis, from a table of the values and one of all four rows.
  PointBasis(const Table &values, const Table &all)
      : n_nodes(values.columns),
        n_points(values.rows), stages{{0, 1, 1, values, all, values.transposed(), all.transposed()}} {}

  void evaluate(const Real *nodes, Real *points, const bool with_derivatives = true) const {
    if (stages.size() == 1)
      return stages[0].forward(with_derivatives, nodes, points);
    Real *const v = scratch.data(), *const d = v + room, *const vv = d + room, *const vd = vv + room,
                *const dv = vd + room;
    stages[0].forward(false, nodes, v);
    stages[1].forward(false, v, vv);
    stages[2].forward(false, vv, points);
    if (!with_derivatives)
      return;
    stages[0].forward(true, nodes, d);
    stages[1].forward(false, d, dv);
    stages[1].forward(true, v, vd);
    stages[2].forward(false, dv, points + row_of(0));
    stages[2].forward(false, vd, points + row_of(1));
    stages[2].forward(true, vv, points + row_of(2));
  }

  /// Overwrites the nodes.
  void integrate(const Real *points, Real *nodes, const bool with_derivatives = true) const {
    if (stages.size() == 1)
      return stages[0].template backward<false>(with_derivatives, points, nodes);
    Real *const v = scratch.data(), *const d = v + room, *const vv = d + room, *const vd = vv + room,
                *const dv = vd + room;
    stages[2].template backward<false>(false, points, vv);
    if (with_derivatives) {
      stages[2].template backward<true>(true, points + row_of(2), vv);
      stages[2].template backward<false>(false, points + row_of(1), vd);
      stages[2].template backward<false>(false, points + row_of(0), dv);
      stages[1].template backward<false>(false, dv, d);
    }
    stages[1].template backward<false>(false, vv, v);
    if (with_derivatives)
      stages[1].template backward<true>(true, vd, v);
    stages[0].template backward<false>(false, v, nodes);
    if (with_derivatives)
      stages[0].template backward<true>(true, d, nodes);
  }

  unsigned int n_nodes, n_points;

private:
  struct Stage {
    unsigned int axis, before, after;
    Table values, derivatives, values_back, derivatives_back;

    void forward(const bool derives, const Real *in, Real *out) const {
      sweep(derives ? derivatives : values, before, after, in, out);
    }

    template <bool adds>
    void backward(const bool derives, const Real *in, Real *out) const {
      sweep<adds>(derives ? derivatives_back : values_back, before, after, in, out);
    }
  };

  std::size_t row_of(const unsigned int stage) const { return (1 + stages[stage].axis) * n_points; }

  std::vector<Stage> stages;
  unsigned int room = 0;
  mutable std::vector<Real> scratch;
};

} // namespace jiban::kernels
