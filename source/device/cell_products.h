#pragma once

#include "device/cell_loop.h"
#include "kernels/cell_arithmetic.h"

/// What a thread does for its cells in the loops of the elastic operator.
namespace jiban::device::JIBAN_BACK_END {

using kernels::CellFactors;
using kernels::CellModuli;

template <typename Number>
struct ElasticWork {
  const CellModuli<Number> *moduli; ///< By material, for a cell of unit volume.
  std::array<Number, 3> weights;

  JIBAN_DEVICE bool reads(unsigned int /*material*/) const { return true; }
  JIBAN_DEVICE bool adds(unsigned int /*material*/) const { return true; }
};

template <typename Number>
struct Product : ElasticWork<Number> {
  using Pack = Lanes<Number>;
  static constexpr unsigned int width = Pack::width;

  template <unsigned int n_nodes>
  JIBAN_DEVICE void operator()(const CellView<n_nodes, Number> &cell) const {
    using Real = typename Pack::Real;
    NodeValues<Real, n_nodes> u;
    JIBAN_UNROLL
    for (unsigned int n = 0; n < n_nodes; ++n) {
      JIBAN_UNROLL
      for (unsigned int i = 0; i < 3; ++i)
        u[n][i] = Pack::pack([&](const unsigned int lane) { return cell.value(n, lane)[i]; });
    }
    std::array<Vector3<Real>, 3> g;
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 9; ++k)
      g[k / 3][k % 3] = Pack::pack([&](const unsigned int lane) { return cell.gradient(k, lane); });
    const Real volume = Pack::pack([&](const unsigned int lane) { return cell.volume(lane); });

    const CellFactors<Number> unit = this->moduli[cell.material].weighted(this->weights);
    const NodeValues<Real, n_nodes> f = kernels::elastic_forces<n_nodes, Real>(
        u, kernels::all_gradients(g), volume * unit.mass, volume * unit.lambda, volume * unit.mean_lambda,
        volume * unit.mu);
    JIBAN_UNROLL
    for (unsigned int n = 0; n < n_nodes; ++n) {
      JIBAN_UNROLL
      for (unsigned int lane = 0; lane < width; ++lane)
        cell.force(n, lane) = {Pack::get(f[n][0], lane), Pack::get(f[n][1], lane), Pack::get(f[n][2], lane)};
    }
  }
};

/// The product in FP16. Each cell scales its values, gradients and moduli to fit that format's narrow range.
/// It also sets aside its translation, whose rounding would drown the strain of a smooth field.
struct HalfProduct : ElasticWork<float> {
  static constexpr unsigned int width = HalfLanes::width;

  struct Scales {
    Vector3<float> translation, inertia;
    float per_value, per_gradient, force;
    CellFactors<float> factors;
  };

  template <unsigned int n_nodes>
  JIBAN_DEVICE Scales scales(const CellView<n_nodes, float> &cell, const unsigned int lane) const {
    // Keeps the reciprocals finite for a cell at rest, and for a lane without a cell.
    constexpr float tiny = 1e-30F;
    const Vector3<float> translation = cell.value(0, lane);
    float value = tiny, gradient = tiny;
    JIBAN_UNROLL
    for (unsigned int n = 1; n < n_nodes; ++n) {
      JIBAN_UNROLL
      for (unsigned int i = 0; i < 3; ++i)
        value = std::max(value, std::abs(cell.value(n, lane)[i] - translation[i]));
    }
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 9; ++k)
      gradient = std::max(gradient, std::abs(cell.gradient(k, lane)));

    // With the moduli summing to a sixteenth, no force of any cell reaches FP16's largest number.
    const CellFactors<float> unit = moduli[cell.material].weighted(weights);
    const float square = gradient * gradient;
    const float size =
        tiny + 16 * (std::abs(unit.mass) +
                     square * (std::abs(unit.lambda) + std::abs(unit.mean_lambda) + std::abs(unit.mu)));
    const float per_size = 1 / size, stiffness = square * per_size;
    return {
        translation,
        scaled(cell.volume(lane) * unit.mass, translation),
        1 / value,
        1 / gradient,
        cell.volume(lane) * size * value,
        {unit.mass * per_size, unit.lambda * stiffness, unit.mean_lambda * stiffness, unit.mu * stiffness}};
  }

  template <unsigned int n_nodes>
  JIBAN_DEVICE void operator()(const CellView<n_nodes, float> &cell) const {
    using Pack = HalfLanes;
    std::array<Scales, width> s;
    JIBAN_UNROLL_ON_GPU
    for (unsigned int lane = 0; lane < width; ++lane)
      s[lane] = scales(cell, lane);

    NodeValues<Halves, n_nodes> u;
    JIBAN_UNROLL_ON_GPU
    for (unsigned int k = 0; k < 3 * n_nodes; ++k)
      u[k / 3][k % 3] = Pack::pack([&](const unsigned int lane) {
        return (cell.value(k / 3, lane)[k % 3] - s[lane].translation[k % 3]) * s[lane].per_value;
      });
    std::array<Vector3<Halves>, 3> g;
    JIBAN_UNROLL_ON_GPU
    for (unsigned int k = 0; k < 9; ++k)
      g[k / 3][k % 3] =
          Pack::pack([&](const unsigned int lane) { return cell.gradient(k, lane) * s[lane].per_gradient; });

    const NodeValues<Halves, n_nodes> f = kernels::elastic_forces<n_nodes, Halves>(
        u, kernels::all_gradients(g), Pack::pack([&](const unsigned int l) { return s[l].factors.mass; }),
        Pack::pack([&](const unsigned int l) { return s[l].factors.lambda; }),
        Pack::pack([&](const unsigned int l) { return s[l].factors.mean_lambda; }),
        Pack::pack([&](const unsigned int l) { return s[l].factors.mu; }));

    JIBAN_UNROLL_ON_GPU
    for (unsigned int k = 0; k < n_nodes * width; ++k) {
      const unsigned int n = k / width, lane = k % width;
      // The row sums of the mass matrix: a quarter of the cell, or -1/20 at vertices and 1/5 on edges.
      constexpr float whole = kernels::mass_divisor<n_nodes>;
      const float row_sum = n_nodes == 4 ? whole / 4 : n < 4 ? -whole / 20 : whole / 5;
      cell.force(n, lane) =
          plus(scaled(row_sum, s[lane].inertia), s[lane].force,
               {Pack::get(f[n][0], lane), Pack::get(f[n][1], lane), Pack::get(f[n][2], lane)});
    }
  }
};

/// One column of each node's 3 x 3 block on the diagonal.
struct DiagonalColumn : ElasticWork<float> {
  static constexpr unsigned int width = 1;
  unsigned int column;

  template <unsigned int n_nodes>
  JIBAN_DEVICE void operator()(const CellView<n_nodes, float> &cell) const {
    const CellFactors<float> unit = moduli[cell.material].weighted(weights);
    const Gradients<float> g = cell.gradients();
    const Vector3<float> direction = {float(column == 0), float(column == 1), float(column == 2)};
    for (unsigned int a = 0; a < n_nodes; ++a) {
      // Tied nodes may meet in one cell, and then move together.
      NodeValues<float, n_nodes> u;
      JIBAN_UNROLL
      for (unsigned int n = 0; n < n_nodes; ++n)
        u[n] = scaled(float(cell.link(n).value == cell.link(a).value), direction);
      const NodeValues<float, n_nodes> f =
          kernels::elastic_forces<n_nodes>(u, g, unit.mass, unit.lambda, unit.mean_lambda, unit.mu);
      // A sum in place of f[a], since registers cannot be indexed.
      Vector3<float> own{};
      JIBAN_UNROLL
      for (unsigned int n = 0; n < n_nodes; ++n)
        own = plus(own, float(n == a), f[n]);
      cell.force(a) = scaled(cell.volume(), own);
    }
  }
};

} // namespace jiban::device::JIBAN_BACK_END
