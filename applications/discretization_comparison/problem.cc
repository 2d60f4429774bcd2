#include "problem.h"

#include "cubes.h"

#include <deal.II/base/quadrature_lib.h>

#include <boost/container_hash/hash.hpp>

#include <unordered_map>

namespace comparison {

namespace {

/// The flux of Poisson's equation, or of elasticity, for a constant coefficient.
template <unsigned int n>
struct Isotropic {
  static constexpr unsigned int n_components = n;
  static constexpr bool uses_position = false;

  template <typename Real>
  jiban::Values<Real, n> mass(const jiban::Place<Real> &, const jiban::Values<Real, n> &u) const {
    return u;
  }

  template <typename Real>
  jiban::Gradients<Real, n> flux(const jiban::Place<Real> &, const jiban::Gradients<Real, n> &g) const {
    jiban::Gradients<Real, n> result;
    for (unsigned int k = 0; k < 3 * n; ++k)
      if constexpr (n == 1)
        result[0][k] = Real(mu) * g[0][k];
      else
        result[k / 3][k % 3] = Real(mu) * (g[k / 3][k % 3] + g[k % 3][k / 3]) +
                               (k % 4 == 0 ? Real(lambda) * (g[0][0] + g[1][1] + g[2][2]) : 0);
    return result;
  }

  double lambda, mu;
};

double jump_at(const dealii::Point<3> &p, const double contrast) {
  return lifted(p)[2] > 0.5 ? contrast : 1;
}

/// The same times a formula and a jump. An operator shows a law the same blocks of points in each product, so
/// the law can keep the formula's values by block.
template <unsigned int n>
class Varying : public jiban::PointwiseLaw<Isotropic<n>> {
public:
  Varying(const double lambda, Formula formula, const double contrast)
      : jiban::PointwiseLaw<Isotropic<n>>({lambda, 1}), formula(std::move(formula)), contrast(contrast) {}

  bool uses_position() const override { return true; }
  void flux(jiban::LawBlock<double> &block, const double factor) const override {
    scale(block, factor, doubles);
  }
  void flux(jiban::LawBlock<float> &block, const float factor) const override {
    scale(block, factor, floats);
  }

  double bytes() const { return stored_bytes; }

  void forget() {
    doubles.clear();
    floats.clear();
    stored_bytes = 0;
  }

private:
  /// A block is known by its first, middle and last point.
  template <typename Real>
  using Key = std::array<Real, 10>;
  template <typename Real>
  using Store = std::unordered_map<Key<Real>, std::vector<Real>, boost::hash<Key<Real>>>;

  template <typename Real>
  void scale(jiban::LawBlock<Real> &block, const Real factor, Store<Real> &store) const {
    const auto &at = block.positions;
    const std::size_t size = block.size;
    Key<Real> key;
    for (unsigned int k = 0; k < 9; ++k)
      key[k] = at[k % 3][k / 3 * (size - 1) / 2];
    key[9] = size;
    std::vector<Real> &values = store[key];
    if (values.empty()) {
      for (std::size_t p = 0; p < size; ++p) {
        const dealii::Point<3> place(at[0][p], at[1][p], at[2][p]);
        values.push_back(formula(lifted(place)) * jump_at(place, contrast));
      }
      stored_bytes += size * sizeof(Real);
    }
    jiban::PointwiseLaw<Isotropic<n>>::flux(block, factor);
    for (unsigned int k = 0; k < 3 * n; ++k)
      std::transform(values.begin(), values.end(), block.gradients[k].begin(), block.gradients[k].begin(),
                     std::multiplies<>());
  }

  Formula formula;
  double contrast;
  mutable Store<double> doubles;
  mutable Store<float> floats;
  mutable double stored_bytes = 0;
};

template <unsigned int n>
CountedLaw make_varying(const double lambda, const Formula &formula, const double contrast) {
  const auto law = std::make_shared<Varying<n>>(lambda, formula, contrast);
  return {law, [law] { return law->bytes(); }, [law] { law->forget(); }};
}

} // namespace

Problem::Problem(const Settings &settings, const Equation equation)
    : factor(settings.coefficient), lambda(2 * settings.poisson_ratio / (1 - 2 * settings.poisson_ratio)),
      contrast(settings.contrast) {
  if (equation == Equation::poisson)
    solution = {settings.solution};
  else
    solution.assign(settings.displacement.begin(), settings.displacement.end());
  for (Formula &own : solution)
    own = contrast == 1 ? own : Formula("(z - 0.5) * (" + own.text() + ")");
  const char *const parameter = equation == Equation::poisson ? "Problem/Solution" : "Problem/Displacement";

  // The rule's points include the boundary, where the solution is prescribed but no load is needed.
  const dealii::QIterated<3> rule(dealii::QGaussLobatto<1>(9), 4);
  for (unsigned int q = 0; q < rule.size(); ++q) {
    const dealii::Point<3> &unit = rule.point(q), p(unit[0], unit[1], unit[2] - 1);
    const bool inside =
        std::min({unit[0], unit[1], unit[2]}) > 0 && std::max({unit[0], unit[1], unit[2]}) < 1 - 1e-9;
    const auto place = [&] {
      return jiban::concat(" at x = ", unit[0], ", y = ", unit[1], ", z = ", unit[2]);
    };
    if (const double c = coefficient(p); !(c > 1e-20 && c < 1e20))
      throw jiban::InputError(jiban::concat("Problem/Coefficient is ", c, place(),
                                            ". It must lie between 1e-20 and 1e20 on the unit cube."));
    if (!std::isfinite(exact(p).norm_square() + (inside ? load(p).norm_square() : 0)))
      throw jiban::InputError(jiban::concat(parameter, " or its load is not finite", place(),
                                            ". Give formulas that have two derivatives on the unit cube."));
    size += rule.weight(q) * exact(p).norm_square();
  }
  size = std::sqrt(size);
  if (size == 0)
    throw jiban::InputError(
        jiban::concat(parameter, " is zero, so there is no relative error. Give another."));
}

double Problem::coefficient(const dealii::Point<3> &p) const {
  return factor(lifted(p)) * jump_at(p, contrast);
}

dealii::Tensor<1, 3> Problem::exact(const dealii::Point<3> &p) const {
  dealii::Tensor<1, 3> result;
  for (unsigned int c = 0; c < solution.size(); ++c)
    result[c] = solution[c](lifted(p)) / jump_at(p, contrast);
  return result;
}

dealii::Tensor<1, 3> Problem::load(const dealii::Point<3> &p) const {
  const Jet c = factor.derivatives(lifted(p));
  dealii::Tensor<1, 3> result;
  for (unsigned int i = 0; i < solution.size(); ++i) {
    const Jet u = solution[i].derivatives(lifted(p));
    result[i] -= c.value * dealii::trace(u.hessian) + c.gradient * u.gradient;
    if (solution.size() == 3)
      result -= (1 + lambda) * c.value * u.hessian[i] + c.gradient[i] * u.gradient +
                lambda * u.gradient[i] * c.gradient;
  }
  return result;
}

CountedLaw Problem::make_law() const {
  if (!factor.is_constant() || contrast != 1)
    return (n_components() == 1 ? make_varying<1> : make_varying<3>)(lambda, factor, contrast);
  const double c = factor({});
  return {n_components() == 1 ? jiban::make_law(Isotropic<1>{0, c})
                              : jiban::make_elastic_law({{1, c * lambda, c}}),
          [] { return 0.; }, [] {}};
}

} // namespace comparison
