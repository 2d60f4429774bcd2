#pragma once

#include "operators/discontinuous/batches.h"
#include "operators/discontinuous/point_flux.h"

#include <deal.II/base/quadrature_lib.h>

namespace jiban::discontinuous {

/// The integrals of the symmetric interior-penalty method over a batch of cells and their side of each face.
///
/// With the outward normal n, the jump J = (u - u_outer) n and the cell's own flux F, a side has the terms
///
///     - w F(grad u) : J(v)  -  w F(J(u)) : grad v  +  2 w^2 t F(J(u)) : J(v).
///
/// Its weight w is the other side's share of the two stiffnesses, so the softer side governs however large
/// the contrast. The penalty passes through the law, and so outweighs the other terms in the law's own norm
/// with the t of penalty_factor(). A side needs only the values of its neighbour on the face, and finds its
/// own traces from the values at the cell's Gauss points (Kronbichler and Kormann 2019).
///
/// A solid with an averaged volumetric strain has a fourth field: that strain, whose pressure joins the flux.
template <typename Number, unsigned int n>
class InteriorPenalty {
public:
  using Real = kernels::Pack<Number>;

  InteriorPenalty(const Law &law, const unsigned int degree)
      : law(law), line(degree + 1), on_face(line * line), in_cell(line * on_face), values((n + 1) * in_cell),
        outer(FacePiece::n_kinds * n * on_face), derivatives(3 * n * in_cell), volumes(in_cell),
        traces(4 * (n + 1) * on_face), results(3 * traces.size()), work((4 * n + 1) * on_face) {
    const std::vector<double> gauss = gauss_points(line);
    const auto precise = [&](const unsigned int rows, const std::vector<double> &entries) {
      // Transposing in double precision keeps the parity of a table in single.
      const kernels::LineTable<double> back = kernels::LineTable<double>(rows, line, entries).transposed();
      return Pair{{rows, line, entries}, {line, rows, back.values}};
    };
    to_gauss = precise(line, lagrange_values(lobatto_nodes(degree), gauss));
    slope = precise(line, lagrange_values(gauss, gauss, true));
    const std::vector<double> slopes = lagrange_values(gauss, gauss, true),
                              line_weights = dealii::QGauss<1>(line).get_weights();
    std::vector<double> at_ends, projection, second(on_face);
    for (unsigned int k = 0; k < in_cell; ++k) {
      const unsigned int i = k / on_face, j = k / line % line, q = k % line;
      second[i * line + j] += slopes[q * line + i] * line_weights[q] * slopes[q * line + j] / line_weights[i];
    }
    second_slope = {line, line, second};
    for (unsigned int row = 0; row < 4; ++row)
      for (const double entry : lagrange_values(gauss, {row < 2 ? 0. : 1.}, row % 2 == 1))
        at_ends.push_back(entry);
    ends = precise(4, at_ends);
    for (unsigned int half = 0; half < 2; ++half) {
      std::vector<double> points = gauss;
      for (double &x : points)
        x = (x + half) / 2;
      halves[half] = precise(line, lagrange_values(gauss, points));
    }
    const std::vector<double> fewer = gauss_points(degree), down = lagrange_values(gauss, fewer),
                              up = lagrange_values(fewer, gauss);
    for (unsigned int k = 0; k < on_face; ++k) {
      double &entry = projection.emplace_back();
      for (unsigned int j = 0; j < degree; ++j)
        entry += up[k / line * degree + j] * down[j * line + k % line];
    }
    smoother = {line, line, projection};
    for (const double weight : cell_rule(Element::hexahedron, line).weights)
      cell_weights.push_back(weight);
    for (const double weight : face_rule(Element::hexahedron, line, 0).weights)
      face_weights.push_back(weight);
  }

  /// By component and node: those of the cells, and those across a piece.
  Real *own_values() { return values.data(); }
  Real *outer_values(const std::size_t piece) { return &outer[piece * n * on_face]; }

  /// Replaces both by the batch's matrix times them.
  void apply(const Batch<Number> &batch, const Weights &weights) {
    const Weights own = law.fold_damping(weights, batch.material);
    const auto stiffness = Number(own.stiffness);
    const LawFlux<Number, n> general{law, batch.material, stiffness};
    if constexpr (n == 3) {
      if (is_isotropic()) {
        is_averaged = law.averages_volume(batch.material);
        bulk = is_averaged ? stiffness * (batch.lambda + Number(2. / 3) * batch.mu) : Real{};
        return run(batch, own, ElasticFlux<Number>{stiffness * batch.lambda - bulk, stiffness * batch.mu});
      }
    } else if (!law.uses_position()) {
      ScalarFlux<Number> flux{};
      general(
          *batch.geometry, 3,
          [&](const unsigned int axis) {
            Gradient<Number, 1> unit{};
            unit[0][axis] = is_isotropic() ? batch.mu : Real{} + 1;
            return unit;
          },
          [&](const unsigned int axis, const Gradient<Number, 1> &row) { flux.conductivity[axis] = row[0]; });
      return run(batch, own, flux);
    }
    run(batch, own, general);
  }

  /// It works between the stages.
  kernels::Prefetcher<Number> prefetcher;

private:
  using Table = kernels::LineTable<Number>;
  using Triple = kernels::Vector3<Real>;
  using Piece = typename Batch<Number>::Piece;

  struct Pair {
    Table forward, backward;
  };

  bool is_isotropic() const { return law.elastic_materials() != nullptr || law.cell_materials() != nullptr; }
  unsigned int n_fields() const { return is_averaged ? n + 1 : n; }
  unsigned int before(const unsigned int axis) const { return axis == 0 ? 1 : axis == 1 ? line : on_face; }

  /// In place along all axes of some arrays on cells or faces.
  void along_axes(const Table &table, Real *data, const unsigned int n_axes, const unsigned int n_arrays) {
    for (unsigned int axis = 0; axis < n_axes; ++axis) {
      kernels::sweep(table, before(axis), n_arrays * before(n_axes - 1 - axis), data, data);
      prefetcher.advance();
    }
  }

  template <typename Flux>
  void run(const Batch<Number> &batch, const Weights &weights, const Flux &flux) {
    along_axes(to_gauss.forward, values.data(), 3, n);
    if (weights.stiffness == 0) {
      apply_mass(batch, weights.mass);
      std::fill_n(outer.begin(), batch.pieces.size() * n * on_face, Real{});
      return along_axes(to_gauss.backward, values.data(), 3, n);
    }
    const std::optional<Triple> diagonal = diagonal_of(*batch.geometry, flux);
    const auto derive = [&](const Table &table) {
      for (unsigned int axis = 0; axis < 3; ++axis) {
        kernels::sweep(table, before(axis), n * before(2 - axis), values.data(),
                       &derivatives[axis * n * in_cell]);
        prefetcher.advance();
      }
    };
    derive(diagonal ? second_slope : slope.forward);
    if (is_averaged)
      smooth_strain(*batch.geometry);

    along_axes(to_gauss.forward, outer.data(), 2, n * batch.pieces.size());
    for (unsigned int axis = 0, k = 0; axis < 3; ++axis) {
      contract_ends<false>(axis, values.data(), traces.data());
      Real *const sums = &results[axis * 4 * n_fields() * on_face];
      std::fill_n(sums, 4 * n_fields() * on_face, Real{});
      for (; k < batch.pieces.size() && batch.pieces[k].face / 2 == axis; ++k) {
        on_piece(batch.pieces[k], flux, diagonal && batch.pieces[k].geometry->is_affine(), outer_values(k),
                 sums);
        prefetcher.advance();
      }
    }
    along_axes(to_gauss.backward, outer.data(), 2, n * batch.pieces.size());

    apply_mass(batch, weights.mass);
    if (is_averaged)
      for (unsigned int q = 0; q < in_cell; ++q)
        values[n * in_cell + q] *= cell_weights[q] * bulk * volumes[q];
    for (unsigned int axis = 0; axis < 3; ++axis)
      contract_ends<true>(axis, &results[axis * 4 * n_fields() * on_face], values.data());
    if (diagonal) {
      Real *const sum = values.data();
      const Real *const d = derivatives.data();
      const Triple factors = *diagonal;
      for (std::size_t q = 0, size = in_cell; q < size; ++q)
        sum[q] += cell_weights[q] * inner(factors, {d[q], d[size + q], d[2 * size + q]});
    } else {
      apply_flux(*batch.geometry, flux);
      for (unsigned int axis = 0; axis < 3; ++axis)
        kernels::sweep<true>(slope.backward, before(axis), n * before(2 - axis),
                             &derivatives[axis * n * in_cell], values.data());
    }
    along_axes(to_gauss.backward, values.data(), 3, n);
  }

  /// In a box of a conductor, the law and the two changes of coordinates are three factors.
  template <typename Flux>
  static std::optional<Triple> diagonal_of(const PointGeometry<Number> &geometry, const Flux &flux) {
    if constexpr (std::is_same_v<Flux, ScalarFlux<Number>>)
      if (geometry.is_affine()) {
        const auto &[inverse, measure] = geometry.shapes[0];
        Triple diagonal;
        for (unsigned int axis = 0; axis < 3; ++axis) {
          const Triple row = to_space(flux.conductivity, inverse[axis]);
          diagonal[axis] = measure * inner(row, inverse[axis]);
          const Real coupling = inner(row, inverse[(axis + 1) % 3]);
          for (unsigned int lane = 0; lane < kernels::lanes<Number>; ++lane)
            if (coupling[lane] != 0)
              return {};
        }
        return diagonal;
      }
    return {};
  }

  /// Between the cell's points and an array [field][end][value, derivative][point of the face].
  template <bool is_backward>
  void contract_ends(const unsigned int axis, const Real *in, Real *out) const {
    const kernels::Strides volume{before(axis), before(axis) * line}, face{on_face, before(axis)};
    for (unsigned int c = 0; c < n_fields(); ++c)
      if constexpr (is_backward)
        kernels::contract<true>(ends.backward, before(axis), before(2 - axis), in + 4 * c * on_face, face,
                                out + c * in_cell, volume);
      else
        kernels::contract<false>(ends.forward, before(axis), before(2 - axis), in + c * in_cell, volume,
                                 out + 4 * c * on_face, face);
  }

  void apply_mass(const Batch<Number> &batch, const double factor) {
    if (factor == 0)
      return void(std::fill_n(values.begin(), n * in_cell, Real{}));
    if (!is_isotropic())
      LawFlux<Number, n>{law, batch.material, 0}.apply_mass(*batch.geometry, in_cell, factor, values.data());
    const Real density = is_isotropic() ? Number(factor) * batch.density : Real{} + 1;
    for (unsigned int q = 0; q < in_cell; ++q) {
      const Real weight = cell_weights[q] * density * batch.geometry->shape(q).measure;
      for (unsigned int c = 0; c < n; ++c)
        values[c * in_cell + q] *= weight;
    }
  }

  /// With the projection P on one degree less and the Jacobian J, that strain is P(J div u) / P(J).
  void smooth_strain(const PointGeometry<Number> &geometry) {
    Real *const strain = &values[n * in_cell];
    for (unsigned int q = 0; q < in_cell; ++q) {
      const auto &[inverse, measure] = geometry.shape(q);
      Real sum{};
      for (unsigned int k = 0; k < 3 * n; ++k)
        sum += inverse[k / n][k % n] * derivatives[k * in_cell + q];
      strain[q] = measure * sum;
      // A lane without a cell must not divide by zero.
      volumes[q] = measure > 0 ? measure : measure + 1;
    }
    along_axes(smoother, strain, 3, 1);
    if (!geometry.is_affine())
      along_axes(smoother, volumes.data(), 3, 1);
    for (unsigned int q = 0; q < in_cell; ++q)
      strain[q] /= volumes[q];
  }

  template <typename Flux>
  [[gnu::flatten]] void apply_flux(const PointGeometry<Number> &geometry, const Flux &flux) {
    Real *const pressure = &values[n * in_cell], *const g = derivatives.data();
    const std::size_t size = in_cell;
    if (is_averaged) {
      for (unsigned int q = 0; q < size; ++q)
        pressure[q] /= cell_weights[q] * volumes[q];
      along_axes(smoother, pressure, 3, 1);
    }
    flux(
        geometry, size,
        [&](const unsigned int q) {
          Gradient<Number, n> gradient;
          JIBAN_UNROLL
          for (unsigned int c = 0; c < n; ++c)
            gradient[c] = to_space(geometry.shape(q).inverse,
                                   {g[c * size + q], g[(n + c) * size + q], g[(2 * n + c) * size + q]});
          return gradient;
        },
        [&](const unsigned int q, Gradient<Number, n> stress) {
          const auto &[inverse, measure] = geometry.shape(q);
          const Real weight = cell_weights[q] * measure;
          for (unsigned int c = 0; c < n && is_averaged; ++c)
            stress[c][c] += pressure[q];
          JIBAN_UNROLL
          for (unsigned int k = 0; k < 3 * n; ++k)
            g[k * size + q] = weight * inner(inverse[k / n], stress[k % n]);
        });
  }

  /// Adds to the sums of its end, and replaces the outer values by their forces.
  template <typename Flux>
  void on_piece(const Piece &piece, const Flux &flux, const bool is_box, Real *jumps, Real *sums) {
    const unsigned int end = 2 * (piece.face % 2) * on_face;
    // The values of all fields, the derivatives across the face, and those along its two axes.
    Real *const value = work.data(), *const across = value + (n + 1) * on_face,
                *const along = across + n * on_face;
    if constexpr (std::is_same_v<Flux, ScalarFlux<Number>>)
      if (is_box && piece.part == 0)
        return on_face_of_box(piece, flux, &traces[end], jumps, sums + end);

    for (unsigned int c = 0; c < n_fields(); ++c) {
      std::copy_n(&traces[4 * c * on_face + end], on_face, value + c * on_face);
      if (c < n)
        std::copy_n(&traces[(4 * c + 1) * on_face + end], on_face, across + c * on_face);
    }
    for (unsigned int k = 0; k < 2 && piece.part > 0; ++k)
      kernels::sweep(halves[(piece.part - 1) >> k & 1U].forward, before(k), (2 * n + 1) * before(1 - k),
                     value, value);
    for (unsigned int k = 0; k < 2; ++k)
      kernels::sweep(slope.forward, before(k), n * before(1 - k), value, along + k * n * on_face);
    on_points(piece, flux, jumps);
    for (unsigned int k = 0; k < 2; ++k)
      kernels::sweep<true>(slope.backward, before(k), n * before(1 - k), along + k * n * on_face, value);
    for (unsigned int k = 0; k < 2 && piece.part > 0; ++k)
      kernels::sweep(halves[(piece.part - 1) >> k & 1U].backward, before(k), (2 * n + 1) * before(1 - k),
                     value, value);
    for (unsigned int c = 0; c < n_fields(); ++c)
      for (unsigned int q = 0; q < on_face; ++q) {
        sums[4 * c * on_face + end + q] += value[c * on_face + q];
        if (c < n)
          sums[(4 * c + 1) * on_face + end + q] += across[c * on_face + q];
      }
  }

  /// No derivative along the face has a flux across it.
  void on_face_of_box(const Piece &piece, const ScalarFlux<Number> &flux, const Real *own, Real *jumps,
                      Real *sums) const {
    const Triple &normal = piece.geometry->normals[0];
    const auto &[inverse, measure] = piece.geometry->shapes[0];
    const Real factor = -piece.weight * measure * inner(normal, to_space(flux.conductivity, normal)),
               steepness = inner(normal, inverse[piece.face / 2]), penalty = piece.penalty;
    for (std::size_t q = 0, size = on_face; q < size; ++q) {
      const Real weight = face_weights[q] * factor, jump = own[q] - jumps[q],
                 traction = weight * (steepness * own[size + q] - penalty * jump);
      sums[q] += traction;
      sums[size + q] += weight * steepness * jump;
      jumps[q] = -traction;
    }
  }

  /// Replaces the traces in `work` and the outer values by what tests them.
  template <typename Flux>
  [[gnu::flatten]] void on_points(const Piece &piece, const Flux &flux, Real *jumps) {
    const PointGeometry<Number> &geometry = *piece.geometry;
    const std::size_t size = on_face;
    Real *const value = work.data(), *const strain = value + n * size, *const g = strain + size;
    // A quarter has its own coordinates along the face.
    const Number stretch = piece.part > 0 ? 2 : 1;
    const Real share = -piece.weight / (stretch * stretch);
    const auto axes = [&, along = axes_along(piece.face)](const unsigned int q) {
      const std::array<Triple, 3> &all = geometry.shape(q).inverse;
      std::array<Triple, 3> own = {all[piece.face / 2], all[along[0]], all[along[1]]};
      for (unsigned int k = 3; k < 9 && piece.part > 0; ++k)
        own[k / 3][k % 3] *= stretch;
      return own;
    };
    flux(
        geometry, size,
        [&](const unsigned int q) {
          const std::array<Triple, 3> inverse = axes(q);
          Gradient<Number, n> gradient;
          JIBAN_UNROLL
          for (unsigned int c = 0; c < n; ++c) {
            gradient[c] =
                to_space(inverse, {g[c * size + q], g[(n + c) * size + q], g[(2 * n + c) * size + q]});
            const Real penalty =
                piece.penalty * (jumps[c * size + q] = value[c * size + q] - jumps[c * size + q]);
            JIBAN_UNROLL
            for (unsigned int x = 0; x < 3; ++x)
              gradient[c][x] -= penalty * geometry.normal(q)[x];
          }
          return gradient;
        },
        [&](const unsigned int q, Gradient<Number, n> stress) {
          const Real weight = face_weights[q] * share * geometry.shape(q).measure;
          if constexpr (n == 3)
            if (is_averaged) {
              const Real opening =
                  inner({jumps[q], jumps[size + q], jumps[2 * size + q]}, geometry.normal(q));
              for (unsigned int c = 0; c < n; ++c)
                stress[c][c] += bulk * (strain[q] - piece.penalty * opening);
              strain[q] = weight * bulk * opening;
            }
          JIBAN_UNROLL
          for (unsigned int c = 0; c < n; ++c)
            value[c * size + q] = weight * inner(stress[c], geometry.normal(q));
        });
    flux(
        geometry, size,
        [&](const unsigned int q) {
          Gradient<Number, n> jump;
          JIBAN_UNROLL
          for (unsigned int k = 0; k < 3 * n; ++k)
            jump[k / 3][k % 3] = face_weights[q] * share * geometry.shape(q).measure *
                                 jumps[k / 3 * size + q] * geometry.normal(q)[k % 3];
          return jump;
        },
        [&](const unsigned int q, const Gradient<Number, n> &stress) {
          const std::array<Triple, 3> inverse = axes(q);
          JIBAN_UNROLL
          for (unsigned int k = 0; k < 3 * n; ++k)
            g[k * size + q] = inner(inverse[k / n], stress[k % n]);
          JIBAN_UNROLL
          for (unsigned int c = 0; c < n; ++c)
            jumps[c * size + q] = -value[c * size + q];
        });
  }

  const Law &law;
  unsigned int line, on_face, in_cell; ///< Counts of points.
  Pair to_gauss, slope, ends;
  std::array<Pair, 2> halves;
  Table smoother;
  Table second_slope; ///< The stiffness of a line, over its weights.
  std::vector<Number> cell_weights, face_weights;

  bool is_averaged = false;
  Real bulk{};
  std::vector<Real> values, outer;
  std::vector<Real> derivatives; ///< By axis, component and point.
  std::vector<Real> volumes, traces, results, work;
};

} // namespace jiban::discontinuous
