#pragma once

#include <jiban/base/dual.h>
#include <jiban/base/law.h>

#include <functional>

namespace jiban {

/// Some numbers that a quadrature point stores.
struct Stored {
  /// Throws InputError beyond the count.
  double operator[](const unsigned int index) const {
    check(index);
    return data[index];
  }

  void check(const unsigned int index) const {
    if (index >= count)
      refuse(index);
  }

  [[noreturn]] void refuse(unsigned int index) const;

  const double *data = nullptr;
  unsigned int count = 0;
};

/// Where and when an equation is evaluated.
struct At {
  unsigned int material = 0;
  unsigned int cell = 0; ///< Into Space::cells(), which a refinement changes.
  std::array<double, 3> position{};
  std::array<double, 3> normal{NAN, NAN, NAN}; ///< Out of the cell, at the quadrature points of a face.
  double time = 0;
  double time_step = 0; ///< Since the state was committed.

  Stored coefficients = {};
  Stored state = {}; ///< As it was committed.

  /// Gives a variable of the state the value that it will have if the present solution is committed.
  template <typename Real>
  void store(const unsigned int variable, const Real &value) const {
    state.check(variable);
    if (next_state != nullptr)
      next_state[variable] = dual::value_of(value);
  }

  /// These are for the library.
  double *next_state = nullptr;
  const double *outer_values = nullptr; ///< Beyond a boundary; NaN for a component that has none.
  double penalty = 0;
};

/// Turns the numbers of a point into what tests them, and gives the Jacobian by rows unless that is null. The
/// value and the gradient of each component follow each other. Between cells, the outer values come last.
using PointFunction =
    std::function<void(const At &, const Weights &, const double *in, double *out, double *jacobian)>;

/// A system of equations for a Problem, as make_equation() writes it.
struct Equation {
  unsigned int n_components = 0, n_coefficients = 0, n_state = 0;
  bool has_mass = false, has_damping = false, has_flux = false, has_convection = false,
       has_numerical_flux = false;
  PointFunction in_cells, between_cells, on_boundary;
  std::shared_ptr<const Law> linear_law; ///< If it is one.
};

namespace pointwise {

/// From `function(at, weights, values, gradients, outer, of_values, of_gradients)`, which adds to the last
/// two.
template <unsigned int n, unsigned int n_outer = 0, typename Function>
PointFunction differentiate(Function function) {
  constexpr unsigned int n_in = 4 * n + n_outer;
  return [function](const At &at, const Weights &weights, const double *in, double *out, double *jacobian) {
    const auto run = [&](const auto &read, const auto &write) {
      using Real = decltype(read(0));
      Values<Real, n> u, outer{}, of_values{};
      Gradients<Real, n> g, of_gradients{};
      for (unsigned int k = 0; k < n_in; ++k)
        (k >= 4 * n ? outer[k - 4 * n] : k % 4 == 0 ? u[k / 4] : g[k / 4][k % 4 - 1]) = read(k);
      function(at, weights, u, g, outer, of_values, of_gradients);
      for (unsigned int k = 0; k < 4 * n; ++k)
        write(k, k % 4 == 0 ? of_values[k / 4] : of_gradients[k / 4][k % 4 - 1]);
    };
    if (jacobian == nullptr)
      return run([&](const unsigned int k) { return in[k]; },
                 [&](const unsigned int k, const double y) { out[k] = y; });
    // Whole registers of slopes are the quickest.
    using Dual = dual::Number<(n_in + 3) / 4 * 4>;
    run(
        [&](const unsigned int k) {
          Dual x(in[k]);
          x.slopes[k] = 1;
          return x;
        },
        [&](const unsigned int k, const Dual &y) {
          out[k] = y.value;
          for (unsigned int j = 0; j < n_in; ++j)
            jacobian[k * n_in + j] = y.slopes[j];
        });
  };
}

/// sum += factor term, in arrays of any depth.
template <typename Sum, typename Term>
void add_scaled(Sum &sum, const double factor, const Term &term) {
  sum += factor * term;
}

template <typename Sum, typename Term, std::size_t n, std::size_t m>
void add_scaled(std::array<Sum, n> &sum, const double factor, const std::array<Term, m> &term) {
  static_assert(n == m, "A function of an equation must give a result for each component.");
  for (std::size_t k = 0; k < n; ++k)
    add_scaled(sum[k], factor, term[k]);
}

/// sum += factor flux . normal
template <typename Sum, typename Flux>
void add_across(Sum &sum, const double factor, const Flux &flux, const At &at) {
  for (std::size_t c = 0; c < sum.size(); ++c)
    for (unsigned int x = 0; x < 3; ++x)
      sum[c] += factor * at.normal[x] * flux[c][x];
}

// A member is found by its name alone, so one with wrong arguments fails to compile and is not left out.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define JIBAN_FIND_MEMBER(name)                                                                              \
  struct With_##name {                                                                                       \
    int name;                                                                                                \
  };                                                                                                         \
  template <typename T, typename = void>                                                                     \
  constexpr bool has_##name = true;                                                                          \
  template <typename T>                                                                                      \
  constexpr bool has_##name<T, std::void_t<decltype(&Joined<T, With_##name>::name)>> = false;
// NOLINTEND(bugprone-macro-parentheses)

template <typename First, typename Second>
struct Joined : First, Second {};

JIBAN_FIND_MEMBER(mass)
JIBAN_FIND_MEMBER(damping)
JIBAN_FIND_MEMBER(source)
JIBAN_FIND_MEMBER(flux)
JIBAN_FIND_MEMBER(viscous_flux)
JIBAN_FIND_MEMBER(convection)
JIBAN_FIND_MEMBER(numerical_flux)
JIBAN_FIND_MEMBER(n_coefficients)
JIBAN_FIND_MEMBER(n_state)
JIBAN_FIND_MEMBER(uses_position)
#undef JIBAN_FIND_MEMBER

/// The weak form of the equation in make_equation().
template <typename Physics>
struct WeakForm {
  static constexpr unsigned int n = Physics::n_components;

  template <typename Real>
  void add_flux([[maybe_unused]] Gradients<Real, n> &sum, [[maybe_unused]] const double factor,
                [[maybe_unused]] const At &at, [[maybe_unused]] const Weights &weights,
                [[maybe_unused]] const Values<Real, n> &u,
                [[maybe_unused]] const Gradients<Real, n> &g) const {
    if constexpr (has_flux<Physics>)
      if (weights.stiffness != 0)
        add_scaled(sum, factor * weights.stiffness, physics.flux(at, u, g));
    if constexpr (has_viscous_flux<Physics>)
      if (weights.damping != 0)
        add_scaled(sum, factor * weights.damping, physics.viscous_flux(at, u, g));
  }

  template <typename Real>
  void in_cell(const At &at, const Weights &weights, const Values<Real, n> &u, const Gradients<Real, n> &g,
               [[maybe_unused]] Values<Real, n> &of_values, Gradients<Real, n> &of_gradients) const {
    if constexpr (has_mass<Physics>)
      if (weights.mass != 0)
        add_scaled(of_values, weights.mass, physics.mass(at, u, g));
    if constexpr (has_damping<Physics>)
      if (weights.damping != 0)
        add_scaled(of_values, weights.damping, physics.damping(at, u, g));
    if constexpr (has_source<Physics>)
      if (weights.stiffness != 0)
        add_scaled(of_values, -weights.stiffness, physics.source(at, u, g));
    if constexpr (has_convection<Physics>)
      if (weights.stiffness != 0)
        add_scaled(of_gradients, -weights.stiffness, physics.convection(at, u));
    add_flux(of_gradients, 1, at, weights, u, g);
  }

  /// One side's half of a face, whose `of_values` tests the jump. With the jump J = (u - outer) n and the
  /// penalty t, it is the variation of (E(grad u - t J) - E(grad u)) / 2 t if the flux has an energy E. For a
  /// linear flux that is the symmetric interior-penalty method.
  template <typename Real>
  void between_cells(const At &at, const Weights &weights, const Values<Real, n> &u,
                     const Gradients<Real, n> &g, const Values<Real, n> &outer, Values<Real, n> &of_values,
                     Gradients<Real, n> &of_gradients) const {
    Gradients<Real, n> penalised = g, flux{};
    for (unsigned int k = 0; k < 3 * n; ++k)
      penalised[k / 3][k % 3] -= at.penalty * at.normal[k % 3] * (u[k / 3] - outer[k / 3]);
    add_flux(of_gradients, -0.5 / at.penalty, at, weights, u, g);
    add_flux(flux, 1, at, weights, u, penalised);
    add_scaled(of_gradients, 0.5 / at.penalty, flux);
    add_across(of_values, -0.5, flux, at);
    if constexpr (has_numerical_flux<Physics>)
      add_scaled(of_values, 0.5 * weights.stiffness, physics.numerical_flux(at, u, outer));
  }

  template <typename Real>
  void on_boundary(const At &at, const Weights &weights, Values<Real, n> outer,
                   Values<Real, n> &of_values) const {
    [[maybe_unused]] const Values<Real, n> u = outer;
    for (unsigned int c = 0; c < n && at.outer_values != nullptr; ++c)
      if (!std::isnan(at.outer_values[c]))
        outer[c] = at.outer_values[c];
    if constexpr (has_numerical_flux<Physics>)
      add_scaled(of_values, weights.stiffness, physics.numerical_flux(at, u, outer));
    else
      add_across(of_values, weights.stiffness, physics.convection(at, outer), at);
  }

  Physics physics;
};

/// A class for make_law(), as one for make_equation().
template <typename Physics>
struct FromPlaces {
  static constexpr unsigned int n_components = Physics::n_components;

  template <typename Real>
  static Place<Real> place(const At &at) {
    return {at.material, {at.position[0], at.position[1], at.position[2]}};
  }

  template <typename Real, typename Slopes>
  auto mass(const At &at, const std::array<Real, n_components> &u, const Slopes &) const {
    return physics.mass(place<Real>(at), u);
  }

  template <typename Real, typename Slopes>
  auto flux(const At &at, const std::array<Real, n_components> &, const Slopes &g) const {
    return physics.flux(place<Real>(at), g);
  }

  Physics physics;
};

} // namespace pointwise

/// The equation of a class with the static constant `n_components`, and with any of these pointwise
/// functions, which are templates on the number:
///
///     d2/dt2 mass + d/dt (damping - div viscous_flux) + div convection - div flux = source,
///
/// with d/dt mass in a scheme of first order. Each takes `(at, values, gradients)`, but convection only
/// `(at, values)`. Discontinuous elements also need `numerical_flux(at, inner, outer)`: the convection out of
/// a cell, along the normal. The static constants `n_coefficients` and `n_state` count the numbers that each
/// point stores. The class of a make_law() will do too.
template <typename Physics>
Equation make_equation(Physics physics) {
  using namespace pointwise;
  if constexpr (has_uses_position<Physics>) {
    static_assert(
        !has_source<Physics> && !has_convection<Physics> && !has_damping<Physics> &&
            !has_viscous_flux<Physics> && !has_n_coefficients<Physics> && !has_n_state<Physics>,
        "A class with uses_position has only a mass and a flux. For more, remove that constant, and "
        "give all terms the arguments (at, values, gradients).");
    return make_equation(FromPlaces<Physics>{std::move(physics)});
  } else {
    static_assert(has_flux<Physics> || has_convection<Physics> || has_source<Physics>,
                  "An equation needs a flux, a convection or a source.");
    static_assert(has_convection<Physics> || !has_numerical_flux<Physics>,
                  "A numerical flux is that of a convection.");
    constexpr unsigned int n = Physics::n_components;
    const auto form = std::make_shared<const WeakForm<Physics>>(WeakForm<Physics>{std::move(physics)});
    Equation result;
    result.n_components = n;
    if constexpr (has_n_coefficients<Physics>)
      result.n_coefficients = Physics::n_coefficients;
    if constexpr (has_n_state<Physics>)
      result.n_state = Physics::n_state;
    result.has_mass = has_mass<Physics>;
    result.has_damping = has_damping<Physics> || has_viscous_flux<Physics>;
    result.has_flux = has_flux<Physics>;
    result.has_convection = has_convection<Physics>;
    result.has_numerical_flux = has_numerical_flux<Physics>;
    result.in_cells =
        differentiate<n>([form](const At &at, const Weights &weights, const auto &u, const auto &g,
                                const auto &, auto &...sums) { form->in_cell(at, weights, u, g, sums...); });
    result.between_cells =
        differentiate<n, n>([form](auto &...arguments) { form->between_cells(arguments...); });
    if constexpr (has_convection<Physics>)
      result.on_boundary = differentiate<n>([form](const At &at, const Weights &weights, const auto &u,
                                                   const auto &, const auto &, auto &sums,
                                                   auto &) { form->on_boundary(at, weights, u, sums); });
    return result;
  }
}

/// That of a linear law, such as make_elastic_law(). Throws InputError if it averages the volumetric strain.
Equation make_equation(std::shared_ptr<const Law> law);

} // namespace jiban
