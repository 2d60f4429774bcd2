#pragma once

#include "operators/hexahedral/point_law.h"
#include "operators/hexahedral/setup.h"
#include "operators/hexahedral/volume_average.h"

namespace jiban::hexahedral {

/// The integrals of a law over a batch of cells.
template <typename Number, int n>
class CellTerm final : public BatchTerm<Number> {
public:
  CellTerm(const MatrixFree<Number> &data, const Law &law)
      : data(data), law(law), points(law), evaluator(Evaluator<Number, n>::make(data)), volumes(data),
        by_cell(law.cell_materials() != nullptr ? data.n_cell_batches() : 0) {
    for (unsigned int batch = 0; batch < by_cell.size(); ++batch)
      for (unsigned int lane = 0; lane < data.n_active_entries_per_cell_batch(batch); ++lane) {
        const CellMaterial &solid =
            law.cell_materials()->at(data.get_cell_iterator(batch, lane)->active_cell_index());
        LaneMaterials &lanes = by_cell[batch];
        lanes.density[lane] = solid.density;
        lanes.lambda[lane] = solid.lambda;
        lanes.mu[lane] = solid.mu;
        lanes.alpha[lane] = solid.alpha;
        lanes.beta[lane] = solid.beta;
        for (unsigned int c = 0; c < n; ++c)
          lanes.support[c][lane] = solid.support[c];
      }
  }

  void reinit(const unsigned int batch) override {
    evaluator->reinit(batch);
    current = batch;
    material = material_of(data, batch);
    affine = is_affine(data, batch);
  }

  Wide<Number> *values(unsigned int /*side*/) override { return access().begin_dof_values(); }
  void read(const Vector<Number> &src) override { access().read_dof_values(src); }
  void add(Vector<Number> &dst) override { access().distribute_local_to_global(dst); }

  void apply(const Weights &weights) override {
    const Weights own = law.fold_damping(weights, material);
    bool with_mass = own.mass != 0;
    typename Types::Value densities;
    if (!by_cell.empty()) {
      const LaneMaterials &lanes = by_cell[current];
      for (unsigned int c = 0; c < n; ++c) {
        densities[c] = (Number(weights.mass) + Number(weights.damping) * lanes.alpha) * lanes.density +
                       Number(weights.stiffness) * lanes.support[c];
        with_mass = with_mass || !(densities[c] == Wide<Number>(Number(0)));
      }
    }
    const bool with_flux = own.stiffness != 0 || !with_mass || (!by_cell.empty() && weights.damping != 0);
    const auto flags = (with_mass ? dealii::EvaluationFlags::values : dealii::EvaluationFlags::nothing) |
                       (with_flux ? dealii::EvaluationFlags::gradients : dealii::EvaluationFlags::nothing);
    evaluator->evaluate(flags);
    if (with_mass)
      apply_mass(own.mass, densities);
    if (with_flux)
      apply_flux(own.stiffness, weights.damping);
    evaluator->integrate(flags);
  }

private:
  using Types = PointTypes<Number, n>;

  struct LaneMaterials {
    Wide<Number> density = 0, lambda = 0, mu = 0, alpha = 0, beta = 0;
    typename Types::Value support;
  };

  auto &access() { return evaluator->access(); }

  using Conductivity = dealii::Tensor<2, 3, Wide<Number>>;

  /// A scalar law that is the same throughout a material is one small matrix, which three gradients reveal.
  Conductivity conductivity() {
    Conductivity result;
    points.flux(
        material, 1, 3, [](unsigned int) { return dealii::Point<3, Wide<Number>>(); },
        [](const unsigned int axis) {
          typename Types::Gradient unit;
          unit[0][axis] = 1;
          return unit;
        },
        [&](const unsigned int axis, const auto &flux) { result[axis] = flux[0]; });
    return result;
  }

  /// In an affine cell, the two changes of coordinates and the law are one matrix for all points. In a box of
  /// isotropic material it is diagonal.
  void apply_to_unit_gradients(const Conductivity &tensor) {
    auto &cells = access();
    const std::vector<double> &weights = data.get_quadrature().get_weights();
    const Conductivity to_real = cells.inverse_jacobian(0);
    const Conductivity merged =
        (cells.JxW(0) / Number(weights[0])) * (dealii::transpose(to_real) * tensor * to_real);
    const Wide<Number> coupling = std::abs(merged[0][1]) + std::abs(merged[1][2]) + std::abs(merged[0][2]);

    const std::size_t size = weights.size(), stride = gradients_are_by_axis ? size : 1;
    Wide<Number> *g = cells.begin_gradients();
    const bool diagonal = coupling == Wide<Number>(Number(0));
    for (std::size_t q = 0; q < size; ++q, g += gradients_are_by_axis ? 1 : 3) {
      const Wide<Number> weight = Number(weights[q]), x = weight * g[0], y = weight * g[stride],
                         z = weight * g[2 * stride];
      if (diagonal) {
        g[0] = merged[0][0] * x;
        g[stride] = merged[1][1] * y;
        g[2 * stride] = merged[2][2] * z;
      } else {
        for (unsigned int i = 0; i < 3; ++i)
          g[i * stride] = merged[i][0] * x + merged[i][1] * y + merged[i][2] * z;
      }
    }
  }

  /// The densities are those of the cells' own materials, if they have some.
  [[gnu::flatten]] void apply_mass(const double factor, typename Types::Value densities) {
    auto &cells = access();
    const unsigned int size = data.get_n_q_points();
    if (const auto *solids = law.elastic_materials(); solids != nullptr || !by_cell.empty()) {
      for (unsigned int c = 0; c < n && solids != nullptr; ++c)
        densities[c] = Number(factor * (*solids)[material].density);
      for (unsigned int q = 0; q < size; ++q)
        Types::submit(cells, dealii::schur_product(densities, Types::value(cells, q)), q);
      return;
    }
    points.mass(
        material, factor, size, [&](const unsigned int q) { return cells.quadrature_point(q); },
        [&](const unsigned int q) { return Types::value(cells, q); },
        [&](const unsigned int q, const auto &value) { Types::submit(cells, value, q); });
  }

  [[gnu::flatten]] void apply_flux(const double factor, const double of_damping) {
    auto &cells = access();
    const unsigned int size = data.get_n_q_points();
    Wide<Number> lambda = Number(factor), mu = lambda;
    if (!by_cell.empty()) {
      const Wide<Number> weight = Number(factor) + Number(of_damping) * by_cell[current].beta;
      lambda = weight * by_cell[current].lambda;
      mu = weight * by_cell[current].mu;
    }
    if constexpr (n == 3)
      if (const auto *solids = law.elastic_materials(); solids != nullptr || !by_cell.empty()) {
        if (solids != nullptr) {
          lambda = Number(factor * (*solids)[material].lambda);
          mu = Number(factor * (*solids)[material].mu);
        }
        const bool averaged = law.averages_volume(material);
        const Wide<Number> bulk = lambda + Number(2. / 3) * mu;
        if (averaged) {
          volumes.smooth_strain(cells);
          volumes.smooth_pressure(cells);
        }
        for (unsigned int q = 0; q < size; ++q) {
          auto g = cells.get_gradient(q);
          const Wide<Number> local = g[0][0] + g[1][1] + g[2][2];
          const Wide<Number> pressure =
              averaged ? (lambda - bulk) * local + bulk * volumes.values[q] : lambda * local;
          for (unsigned int i = 0; i < 3; ++i) {
            const unsigned int j = (i + 1) % 3;
            g[i][j] = g[j][i] = mu * (g[i][j] + g[j][i]);
            g[i][i] = pressure + (mu + mu) * g[i][i];
          }
          cells.submit_gradient(g, q);
        }
        return;
      }
    if constexpr (n == 1)
      if (!law.uses_position()) {
        const Conductivity tensor = mu * conductivity();
        if (affine)
          apply_to_unit_gradients(tensor);
        else
          for (unsigned int q = 0; q < size; ++q)
            cells.submit_gradient(tensor * cells.get_gradient(q), q);
        return;
      }
    points.flux(
        material, factor, size, [&](const unsigned int q) { return cells.quadrature_point(q); },
        [&](const unsigned int q) { return Types::gradient(cells, q); },
        [&](const unsigned int q, const auto &flux) { Types::submit(cells, flux, q); });
  }

  const MatrixFree<Number> &data;
  const Law &law;
  PointLaw<Number, n> points;
  std::unique_ptr<Evaluator<Number, n>> evaluator;
  VolumeAverage<Number> volumes;
  dealii::AlignedVector<LaneMaterials> by_cell; ///< By batch, for Law::cell_materials().
  unsigned int current = 0, material = 0;
  bool affine = false;
};

} // namespace jiban::hexahedral
