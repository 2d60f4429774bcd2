#pragma once

#include "operators/hexahedral/point_law.h"
#include "operators/hexahedral/setup.h"

namespace jiban::hexahedral {

/// The symmetric interior-penalty integrals over a batch of inner faces, for any law.
///
/// With the jump J = (u0 - u1) n and the flux F of each side, they are the sum over the two sides of
///
///     - w F(grad u) : J(v)  -  w F(J(u)) : grad v  +  2 w^2 t F(J(u)) : J(v).
///
/// The weight w of a side is the other's share of the two stiffnesses, so the softer side governs however
/// large the contrast. The penalty passes through the law, and so outweighs the other terms in the law's own
/// norm once t exceeds the constant of the trace inequality.
template <typename Number, int n>
class FaceTerm {
public:
  /// Only the sides whose cells are in the set have their terms.
  FaceTerm(const MatrixFree<Number> &data, const Law &law, const CellSet &set)
      : law(law), points(law), sides{Evaluator<Number, n, true>::make(data, true),
                                     Evaluator<Number, n, true>::make(data, false)},
        size(data.get_n_q_points_face()), batches(data.n_inner_face_batches()), jumps(size), tractions(size),
        fluxes(2 * size) {
    for (unsigned int batch = 0; batch < batches.size(); ++batch) {
      describe(data, batch);
      for (unsigned int s = 0; set && s < 2; ++s)
        list_materials(data, batch, s, set);
    }
  }

  bool touches_set(const unsigned int batch) const {
    return !batches[batch][0].materials.empty() || !batches[batch][1].materials.empty();
  }

  auto &access(const unsigned int side) { return sides[side]->access(); }

  void reinit(const unsigned int batch) {
    current = batch;
    for (auto &side : sides)
      side->reinit(batch);
  }

  /// Replaces both evaluators' DoF values by the faces' matrices times them.
  [[gnu::flatten]] void apply(const Weights &weights) {
    const auto flags = dealii::EvaluationFlags::values | dealii::EvaluationFlags::gradients;
    for (auto &side : sides)
      side->evaluate(flags);
    for (unsigned int q = 0; q < size; ++q) {
      jumps[q] = Types::value(access(0), q) - Types::value(access(1), q);
      tractions[q] = Value();
    }

    for (unsigned int s = 0; s < 2; ++s) {
      const Side &side = batches[current][s];
      find_fluxes(s, weights, 2 * size, [&](const unsigned int k) {
        return k < size ? Types::gradient(access(s), k) : along_normal(jumps[k - size], k - size);
      });
      for (unsigned int q = 0; q < size; ++q) {
        const auto normal = access(0).get_normal_vector(q);
        Gradient for_gradient;
        for (unsigned int c = 0; c < n; ++c) {
          tractions[q][c] +=
              side.penalty * (fluxes[size + q][c] * normal) - side.weight * (fluxes[q][c] * normal);
          for_gradient[c] = -side.weight * fluxes[size + q][c];
        }
        Types::submit(access(s), for_gradient, q);
      }
    }

    for (unsigned int q = 0; q < size; ++q) {
      Types::submit(access(0), tractions[q], q);
      Types::submit(access(1), Value(-tractions[q]), q);
    }
    for (auto &side : sides)
      side->integrate(flags);
  }

  std::size_t memory_consumption() const { return batches.size() * sizeof(batches[0]); }

private:
  using Types = PointTypes<Number, n>;
  using Value = typename Types::Value;
  using Gradient = typename Types::Gradient;

  struct Side {
    Wide<Number> weight = 0, penalty = 0;

    /// The materials among the lanes, each with ones in its own lanes.
    std::vector<std::pair<unsigned int, Wide<Number>>> materials;
  };

  Gradient along_normal(const Value &value, const unsigned int q) {
    const auto normal = access(0).get_normal_vector(q);
    Gradient result;
    for (unsigned int c = 0; c < n; ++c)
      result[c] = value[c] * normal;
    return result;
  }

  /// Fills `fluxes` with one side's flux of `gradient(k)`, which belongs to the point k modulo `size`.
  template <typename Get>
  void find_fluxes(const unsigned int side, const Weights &weights, const unsigned int count,
                   const Get &gradient) {
    std::fill_n(fluxes.begin(), count, Gradient());
    for (const auto &[material, mask] : batches[current][side].materials)
      points.flux(
          material, law.fold_damping(weights, material).stiffness, count,
          [&](const unsigned int k) { return access(0).quadrature_point(k % size); }, gradient,
          [&, lanes = mask](const unsigned int k, const Gradient &flux) {
            for (unsigned int c = 0; c < n; ++c)
              fluxes[k][c] += lanes * flux[c];
          });
  }

  void list_materials(const MatrixFree<Number> &data, const unsigned int batch, const unsigned int side,
                      const CellSet &set) {
    std::map<unsigned int, Wide<Number>> masks;
    for (unsigned int lane = 0; lane < data.n_active_entries_per_face_batch(batch); ++lane)
      if (const auto cell = data.get_face_iterator(batch, lane, side == 0).first; !set || set(cell))
        masks.try_emplace(cell->material_id(), Number(0)).first->second[lane] = 1;
    batches[batch][side].materials.assign(masks.begin(), masks.end());
  }

  void describe(const MatrixFree<Number> &data, const unsigned int batch) {
    reinit(batch);
    const double degree = data.get_dof_handler().get_fe().degree;
    std::array<Wide<Number>, 2> stiffness = {std::numeric_limits<Number>::min(),
                                             std::numeric_limits<Number>::min()};
    for (unsigned int s = 0; s < 2; ++s) {
      Side &side = batches[batch][s];
      for (unsigned int lane = 0; lane < data.n_active_entries_per_face_batch(batch); ++lane) {
        const auto [cell, face] = data.get_face_iterator(batch, lane, s == 0);
        // Each of the three pairs of a cell's faces may claim a third of its energy.
        side.penalty[lane] = 3 * (degree + 1) * (degree + 1) * cell->face(face)->measure() / cell->measure();
      }
      list_materials(data, batch, s, {});

      for (unsigned int c = 0; c < n; ++c) {
        Value unit;
        unit[c] = 1;
        find_fluxes(s, {0, 0, 1}, size, [&](const unsigned int q) { return along_normal(unit, q); });
        for (unsigned int q = 0; q < size; ++q)
          stiffness[s] += fluxes[q][c] * access(0).get_normal_vector(q);
      }
    }
    for (unsigned int s = 0; s < 2; ++s) {
      Side &side = batches[batch][s];
      side.weight = stiffness[1 - s] / (stiffness[0] + stiffness[1]);
      side.penalty *= Number(2) * side.weight * side.weight;
    }
  }

  const Law &law;
  PointLaw<Number, n> points;
  std::array<std::unique_ptr<Evaluator<Number, n, true>>, 2> sides;
  unsigned int size, current = 0;
  std::vector<std::array<Side, 2>> batches;
  std::vector<Value> jumps, tractions;
  std::vector<Gradient> fluxes;
};

} // namespace jiban::hexahedral
