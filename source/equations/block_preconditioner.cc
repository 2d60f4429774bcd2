#include "equations/block_preconditioner.h"

#include "base/isotropic_fit.h"

namespace jiban {

BlockPreconditioner::BlockPreconditioner(const Integrals &integrals)
    : jacobian(integrals), scales(integrals.fields.layout), integrals(integrals), product(scales) {
  for (unsigned int field = 0; field < integrals.fields.members.size(); ++field)
    solvers.push_back(std::make_unique<FieldSolver>(integrals, field));
}

void BlockPreconditioner::linearize(const Weights &weights, const Vector<double> &u) {
  for (const auto &solver : solvers)
    solver->fits.resize(integrals.fields.finest().cells().size());
  jacobian.linearize(weights, u, [this](const auto &...arguments) { observe(arguments...); });
  for (const auto &solver : solvers)
    solver->update(jacobian, scales);
}

void BlockPreconditioner::observe(const PointSet &set, const PointSet::Batch &batch,
                                  const std::vector<PointSet::Real> &sums, const PointSet::Real &measure) {
  const std::vector<FieldSet::Member> &members = integrals.fields.members;
  const unsigned int n_columns = 4 * integrals.fields.n_components;
  for (unsigned int lane = 0; lane < batch.cells.size() && set.kind != PointSet::Kind::between_cells;
       ++lane) {
    const auto mean = [&](const unsigned int row, const unsigned int column) {
      return sums[row * n_columns + column][lane] / measure[lane];
    };
    // The factor of the derivative of the component j along an axis in the equation i, however it is
    // integrated.
    const auto first_order = [&](const unsigned int i, const unsigned int j, const unsigned int axis) {
      return mean(4 * i, 4 * j + 1 + axis) - mean(4 * i + 1 + axis, 4 * j);
    };
    for (unsigned int f = 0; f < members.size(); ++f) {
      const unsigned int first = members[f].first_component, n = members[f].n_components();
      FieldSolver::CellFit &fit = solvers[f]->fits[batch.cells[lane]];
      double density = 0;
      for (unsigned int c = first; c < first + n; ++c)
        density += mean(4 * c, 4 * c) / n;
      if (set.kind == PointSet::Kind::boundary) {
        // A Robin term holds the field as a mass would. What convection carries out does not.
        if (!integrals.form.equation.has_convection || fit.speed == 0)
          fit.solid.density += density * measure[lane] / fit.volume;
        continue;
      }
      fit = {fit_isotropic(n,
                           [&](const unsigned int a, const unsigned int b) {
                             return mean(4 * (first + a / 3) + 1 + a % 3, 4 * (first + b / 3) + 1 + b % 3);
                           }),
             0, measure[lane]};
      fit.solid.density = density;
      for (unsigned int k = 0; k < 3 * n * n; ++k)
        fit.speed += std::pow(first_order(first + k / 3 / n, first + k / 3 % n, k % 3), 2) / n;
      fit.speed = std::sqrt(fit.speed);

      // With the wave number k, eliminating a field adds coupling k^2 / (density + modulus k^2).
      for (unsigned int e = 0; e < f; ++e) {
        double coupling = 0;
        for (unsigned int k = 0; k < 3 * n * members[e].n_components(); ++k) {
          const unsigned int own = first + k / 3 % n, other = members[e].first_component + k / 3 / n;
          coupling += first_order(own, other, k % 3) * first_order(other, own, k % 3) / 3 / n;
        }
        const FieldSolver::CellFit &before = solvers[e]->fits[batch.cells[lane]];
        const double modulus =
            members[e].n_components() == 3 ? before.solid.lambda + 2 * before.solid.mu : before.solid.mu;
        if (std::abs(before.solid.density) * std::pow(solvers[e]->spacing(before), 2) > std::abs(modulus))
          fit.solid.mu += coupling / before.solid.density;
        else if (modulus != 0)
          fit.solid.density += coupling / modulus;
      }
    }
  }
}

void BlockPreconditioner::clear_fixed_entries(Vector<double> &vector) const {
  for (const auto &solver : solvers)
    for (const unsigned int entry : solver->fixed_entries)
      vector.local_element(entry) = 0;
}

void BlockPreconditioner::multiply(Vector<double> &dst, const Vector<double> &src) const {
  jacobian.multiply(dst, src);
  clear_fixed_entries(dst);
}

void BlockPreconditioner::precondition(Vector<double> &z, const Vector<double> &residual) {
  set_zero(z);
  for (unsigned int f = 0; f < solvers.size(); ++f) {
    if (f > 0) {
      multiply(product, z);
      combine(product, residual, -1, product);
    }
    const std::size_t first = integrals.fields.members[f].first_entry;
    solvers[f]->solve(z.begin() + first, (f > 0 ? product : residual).begin() + first);
    clear_fixed_entries(z);
  }
}

} // namespace jiban
