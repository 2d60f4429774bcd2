#include "kernels/spectral_kernel.h"

#include <cassert>

namespace jiban::kernels {

namespace {

/// The points of each cell that a block holds.
constexpr unsigned int per_block = points_per_block / lanes<double>;

std::vector<std::vector<unsigned int>> cells_of(const std::vector<SpectralGroup> &groups) {
  std::vector<std::vector<unsigned int>> lists(groups.size());
  std::transform(groups.begin(), groups.end(), lists.begin(),
                 [](const SpectralGroup &group) { return group.cells; });
  return lists;
}

/// Calls `work` with the number of nodes along an axis as a constant.
template <unsigned int n = 2, typename Work>
void with_size(const std::size_t size, const Work &work) {
  assert(size >= 2 && size <= 9);
  if (size == n)
    work(std::integral_constant<unsigned int, n>());
  else if constexpr (n < 9)
    with_size<n + 1>(size, work);
}

} // namespace

// Lagrange's polynomials in barycentric form. On these points the products are multiples of Legendre's
// polynomial.
template <typename Number>
LobattoRule<Number>::LobattoRule(const std::vector<double> &points, const std::vector<double> &line_weights) {
  const std::size_t n = points.size();
  std::vector<double> products(n, 1);
  double square = 0;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j)
      products[i] *= i == j ? 1 : 4 * (points[i] - points[j]);
    square += line_weights[i] * products[i] * products[i];
  }
  for (std::size_t i = 0; i < n; ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < n; ++j) {
      const double slope = i == j ? 0 : products[i] / products[j] / (points[i] - points[j]);
      slopes.push_back(slope);
      sum += slope;
    }
    slopes[i * n + i] = -sum;
    mode.push_back(products[i]);
    share.push_back(line_weights[i] * products[i] / square);
  }
  for (std::size_t q = 0; q < n * n * n; ++q)
    weights.push_back(line_weights[q % n] * line_weights[q / n % n] * line_weights[q / n / n]);
}

template <typename Number>
SpectralKernel<Number>::SpectralKernel(
    const CellList &cells, const std::vector<SpectralGroup> &groups, const LobattoRule<Number> &rule,
    const std::function<std::vector<PointShape<double>>(unsigned int)> &shapes_of)
    : rule(rule), n_points(cells.nodes_per_cell),
      blocks_per_batch((n_points * lanes<Number> + points_per_block - 1) / points_per_block),
      chunks(cells, cells_of(groups), lanes<Number>, cell_in_lane) {
  std::vector<const SpectralGroup *> group_of(cells.size());
  for (const SpectralGroup &group : groups)
    for (const unsigned int cell : group.cells)
      group_of[cell] = &group;
  for (std::size_t first = 0; first < cell_in_lane.size(); first += lanes<Number>) {
    const SpectralGroup &group = *group_of[cell_in_lane[first]];
    const std::size_t start =
        batches.emplace_back(Batch{group.solid, group.is_box, shapes.size()}).first_shape;
    // Spare lanes have only fixed nodes, and a volume by which one can divide.
    shapes.resize(start + (group.is_box ? 1 : n_points), PointShape<Real>{{}, Real{} + 1, Real{}});
    for (unsigned int lane = 0; lane < lanes<Number>; ++lane)
      if (const unsigned int cell = cell_in_lane[first + lane]; cell != none) {
        PointShape<Real> *target = &shapes[start];
        for (const PointShape<double> &shape : shapes_of(cell)) {
          for (unsigned int k = 0; k < 9; ++k)
            target->gradients[k / 3][k % 3][lane] = shape.gradients[k / 3][k % 3];
          target->presence[lane] = shape.presence;
          target++->volume[lane] = shape.volume;
        }
      }
  }
  shapes.shrink_to_fit();
}

template <typename Number>
void SpectralKernel<Number>::add_product(const Stage stage, const Weights &weights, Number *dst,
                                         const Number *src) const {
  with_size(rule.mode.size(), [&](const auto n) {
    using Cell = SpectralCell<n, Number>;
    chunks.apply<Cell::n_points, 3>(
        stage, dst, src, [&](const std::size_t batch, const typename Cell::Field &u) {
          const auto &[solid, is_box, first_shape] = batches[batch];
          const double stiffness = weights.stiffness + weights.damping * solid.beta;
          const Number mass = (weights.mass + weights.damping * solid.alpha) * solid.density,
                       bulk = solid.averaged_volume ? stiffness * solid.bulk_modulus() : 0,
                       lambda = stiffness * (solid.averaged_volume ? -2 * solid.mu / 3 : solid.lambda);
          const Real mu = Real{} + Number(stiffness * solid.mu);
          Cell cell(rule, &shapes[first_shape], is_box, u);
          typename Cell::Scalars smooth;
          if (bulk != 0)
            cell.smooth_volume_strain(smooth);
          if (bulk != 0 && !is_box) {
            for (unsigned int q = 0; q < Cell::n_points; ++q)
              smooth[q] *= cell.presence(q);
            cell.lower_degree(smooth);
          }
          for (unsigned int q = 0; q < Cell::n_points; ++q) {
            const Symmetric<Real> strain = cell.strain(q);
            const Real own = cell.presence(q), pressure = lambda * own * trace(strain);
            cell.set_stress(q, hooke(strain, bulk != 0 ? pressure + bulk * smooth[q] : pressure, own * mu));
          }
          typename Cell::Field f = cell.forces();
          for (unsigned int k = 0; mass != 0 && k < 3 * Cell::n_points; ++k)
            f[k / 3][k % 3] += mass * cell.presence(k / 3) * cell.weight(k / 3) * u[k / 3][k % 3];
          return f;
        });
  });
}

template <typename Number>
std::array<unsigned int, 2> SpectralKernel<Number>::place(const std::size_t block,
                                                          const unsigned int point) const {
  const unsigned int k = block % blocks_per_batch * points_per_block + point, q = k / lanes<Number>;
  const Batch &batch = batches[block / blocks_per_batch];
  const bool is_present =
      q < n_points && shapes[batch.first_shape + (batch.is_box ? 0 : q)].presence[k % lanes<Number>] != 0;
  return {is_present ? cell_in_lane[block / blocks_per_batch * lanes<Number> + k % lanes<Number>] : none, q};
}

template <>
void SpectralKernel<double>::integrate(const Stage stage, double *force, const double *displacement,
                                       const Law &law, const Stretch &stretch) const {
  with_size(rule.mode.size(), [&](const auto n) {
    using Cell = SpectralCell<n, double>;
    const auto work = [&](const std::size_t batch, const typename Cell::Field &u) __attribute__((noinline)) {
      const auto &[solid, is_box, first_shape] = batches[batch];
      Cell cell(rule, &shapes[first_shape], is_box, u);
      if (stretch)
        cell.stretch_slopes(stretch, batch * blocks_per_batch);
      typename Cell::Scalars smooth;
      if (solid.averaged_volume)
        cell.smooth_volume_strain(smooth);
      std::array<TensorBlock, (Cell::n_points + per_block - 1) / per_block> stresses;
      const auto at = [](TensorBlock &block, const unsigned int q, const unsigned int c) -> Real & {
        return reinterpret_cast<Real *>(block[c].data())[q % per_block];
      };
      for (unsigned int b = 0; b < stresses.size(); ++b) {
        TensorBlock strains;
        for (unsigned int q = b * per_block; q < (b + 1) * per_block; ++q) {
          const Symmetric<Real> strain = q < Cell::n_points ? cell.strain(q) : Symmetric<Real>{};
          const Real change =
              solid.averaged_volume && q < Cell::n_points ? (smooth[q] - trace(strain)) * (1. / 3) : Real{};
          const Real own = q < Cell::n_points ? cell.presence(q) : Real{};
          for (unsigned int c = 0; c < 6; ++c)
            at(strains, q, c) = own * (c < 3 ? strain[c] + change : strain[c]);
        }
        law(batch * blocks_per_batch + b, strains, stresses[b]);
      }
      if (force == nullptr)
        return u;

      const auto stress_at = [&](const unsigned int q) {
        Symmetric<Real> stress;
        for (unsigned int c = 0; c < 6; ++c)
          stress[c] = cell.presence(q) * at(stresses[q / per_block], q, c);
        return stress;
      };
      if (solid.averaged_volume) {
        for (unsigned int q = 0; q < Cell::n_points; ++q)
          smooth[q] = trace(stress_at(q));
        cell.lower_degree(smooth);
      }
      for (unsigned int q = 0; q < Cell::n_points; ++q) {
        Symmetric<Real> stress = stress_at(q);
        const Real change = solid.averaged_volume ? (smooth[q] - trace(stress)) * (1. / 3) : Real{};
        for (unsigned int c = 0; c < 3; ++c)
          stress[c] += change;
        cell.set_stress(q, stress);
      }
      return stretch ? cell.stretched_forces(stretch, batch * blocks_per_batch) : cell.forces();
    };
    if (force != nullptr)
      chunks.apply<Cell::n_points, 3>(stage, force, displacement, work);
    else
      chunks.read<Cell::n_points>(stage, displacement, work);
  });
}

template <typename Number>
std::size_t SpectralKernel<Number>::memory_consumption() const {
  return chunks.memory_consumption() + batches.capacity() * sizeof(Batch) +
         shapes.capacity() * sizeof(shapes[0]);
}

template struct LobattoRule<float>;
template struct LobattoRule<double>;
template class SpectralKernel<float>;
template class SpectralKernel<double>;

} // namespace jiban::kernels
