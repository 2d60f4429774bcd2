#include "equations/newton.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

namespace jiban {

namespace {

constexpr double loosest_solve = 0.01;
constexpr unsigned int most_halvings = 12;

/// The residual that the last bits of some numbers are worth, over their size.
constexpr double rounding = 200 * std::numeric_limits<double>::epsilon();

/// A step that misses the linear forecast by less of its residual leaves the Jacobian as it is.
constexpr double linear_within = 1e-5;

double unscaled_norm(const Vector<double> &u, const Vector<double> &scales) {
  return std::sqrt(sum_entries(
      u, [x = u.begin(), s = scales.begin()](const std::size_t i) { return x[i] / s[i] * x[i] / s[i]; }));
}

std::array<double, 4> key_of(const Weights &weights, const Formulation &form) {
  // The time step is a difference of times, whose last bits vary.
  return {weights.mass, weights.damping, weights.stiffness, float(form.time - form.time_of_state)};
}

[[noreturn]] void give_up(const std::string &cause, const double reached) {
  throw RunError(
      concat(cause, ", with the residual at ", reached,
             " of its first size. Check that the problem is fixed enough to have one solution, and start "
             "nearer to it, as with smaller steps of load or time."));
}

} // namespace

Newton::Newton(const Integrals &integrals) : system(integrals), integrals(integrals) {
  const auto &conditions = integrals.form.dirichlet;
  for (unsigned int k = 0; k < conditions.size(); ++k) {
    std::vector<bool> is_fixed;
    for (const FieldSet::Member &member : integrals.fields.members) {
      const HeldEntries held = find_held_entries(*member.space, fixed_components({conditions[k]}, member));
      is_fixed.insert(is_fixed.end(), held.begin(), held.begin() + member.size());
    }
    integrals.fields.for_each_entry([&](const std::size_t entry) { return bool(is_fixed[entry]); },
                                    [&](const std::size_t entry, const unsigned int component, const At &at) {
                                      fixed.push_back({entry, k, integrals.fields.axis_of(component), at});
                                    });
  }
}

Vector<double> Newton::lack_of(const Vector<double> &u) const {
  Vector<double> lack(integrals.fields.layout);
  for (auto [entry, condition, axis, at] : fixed) {
    at.time = integrals.form.time;
    lack.local_element(entry) =
        integrals.form.dirichlet[condition].second.values(at)[axis] - u.local_element(entry);
  }
  return lack;
}

void Newton::linearize(const Weights &weights, const Vector<double> &u) {
  linearized.reset();
  system.linearize(weights, u);
  linearized = key_of(weights, integrals.form);
}

const Jacobian &Newton::jacobian() const {
  if (!linearized)
    throw InputError("A problem needs linearize() before its Jacobian is used.");
  return system.jacobian;
}

Gmres::Outcome Newton::solve_linear(Vector<double> &x, const Vector<double> &b, const Vector<double> &scales,
                                    const double target) {
  return gmres.solve(
      x, b, [&](auto &dst, const auto &src) { system.multiply(dst, src); },
      [&](auto &dst, const auto &src) { system.precondition(dst, src); }, scales, target);
}

Vector<double> Newton::solve_jacobian(Vector<double> load) {
  jacobian();
  system.clear_fixed_entries(load);
  Vector<double> x(load), rest(load);
  const double size = scaled_norm(load, system.scales), target = integrals.form.settings.tolerance * size;
  solve_linear(x, load, system.scales, target);
  system.multiply(rest, x);
  add(rest, -1, load);
  if (const double left = scaled_norm(rest, system.scales);
      !(left <= std::max(10 * target, std::min(rounding * unscaled_norm(x, system.scales), 1e-3 * size))))
    give_up("GMRES stalled", left / size);
  return x;
}

// The first step takes the Dirichlet values through the Jacobian, since setting them at once would strain the
// cells beside them beyond what a law may bear.
Convergence Newton::solve(const Weights &weights, Vector<double> &solution, const Vector<double> &load) {
  const ProblemSettings &settings = integrals.form.settings;
  Vector<double> u(solution), lack = lack_of(u), residual(lack), step(lack), trial(lack), next(lack);
  const auto find_residual = [&](Vector<double> &result, const Vector<double> &at) {
    integrals.product(weights, result, at);
    combine(result, load, -1, result);
    system.clear_fixed_entries(result);
  };
  find_residual(residual, u);
  if (!std::isfinite(norm(residual) + norm(lack)))
    throw RunError("The equation or its boundary values are not finite at the first guess. Start from one at "
                   "which they are defined.");
  bool is_fresh = !seems_linear || linearized != key_of(weights, integrals.form), lacks = norm(lack) > 0;
  if (is_fresh)
    linearize(weights, u);
  const Vector<double> scales = system.scales;
  combine(trial, u, 1, lack);
  const double floor = rounding * (unscaled_norm(trial, scales) + scaled_norm(load, scales));

  Convergence result;
  double first = 0;
  for (bool is_exact = seems_linear;;) {
    next = residual;
    if (lacks) {
      system.multiply(next, lack);
      combine(next, residual, -1, next);
    }
    const double size = scaled_norm(next, scales);
    first = result.residuals.empty() || first == 0 ? size : first;
    result.residuals.push_back(first > 0 ? size / first : 0);
    // A body that is not fixed has a small backward error too, but only by moving without bound.
    const double target = std::max(
        {settings.tolerance * first, floor, std::min(rounding * unscaled_norm(u, scales), 1e-3 * first)});
    if (!lacks && size <= target)
      break;
    if (result.newton_steps() == settings.most_newton_steps)
      give_up(concat("Newton's method took ", result.newton_steps(), " steps"), size / first);
    if (!is_exact && result.newton_steps() > 0 && !std::exchange(is_fresh, true))
      linearize(weights, u);

    const auto [iterations, forecast] =
        solve_linear(step, next, scales,
                     std::max(is_exact ? 0 : std::min(loosest_solve, size / first) * size, 0.3 * target));
    result.iterations += iterations;
    add(step, 1, lack);
    double share = 1, reached = 0;
    unsigned int halvings = 0;
    for (; halvings <= most_halvings; ++halvings, share /= 2) {
      combine(trial, u, share, step);
      find_residual(next, trial);
      reached = scaled_norm(next, scales);
      if (lacks ? std::isfinite(reached) : reached < (1 - 0.01 * share) * size || reached <= target)
        break;
    }
    is_exact = halvings == 0 && std::abs(reached - forecast) <= linear_within * size + floor;
    seems_linear = result.newton_steps() == 0 ? is_exact : seems_linear && is_exact;
    if (halvings > most_halvings && is_fresh) {
      // Large forces that cancel leave a rounding of their own.
      integrals.product(weights, next, u, true);
      if (lacks || size > rounding * scaled_norm(next, scales))
        give_up(forecast > 0.5 * size ? "GMRES stalled" : "No share of Newton's step helps", size / first);
      break;
    }
    is_fresh = false;
    if (halvings > most_halvings)
      continue;
    u.swap(trial);
    residual.swap(next);
    assign(lack, 1 - share, lack);
    lacks = lacks && halvings > 0;
  }
  assign(solution, 1, u);
  return result;
}

} // namespace jiban
