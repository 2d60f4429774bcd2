#include "waves.h"

#include <jiban/base/scheme.h>
#include <jiban/base/stopwatch.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/operators/body.h>
#include <jiban/operators/fields.h>
#include <jiban/solvers/solver.h>

#include <complex>

namespace comparison {

namespace {

using Complex = std::complex<double>;
using dealii::Point;
using Vector3 = dealii::Tensor<1, 3>;

// The soft layer's wavelength, speed, period and density are one, and Vp is twice Vs in both.
constexpr std::array<double, 2> speeds = {1, 2};
constexpr double omega = 2 * M_PI, incidence = 40 * M_PI / 180, azimuth = 30 * M_PI / 180;

/// By then the wave has crossed the model, and the error is steady.
constexpr unsigned int n_periods = 4, steps_in_a_period = 20;

/// A plane SH wave with its reflection below the interface, and its transmission above it.
class Refraction {
public:
  /// The complex amplitudes of the displacement and of the traction on the boundary.
  std::array<dealii::Tensor<1, 3, Complex>, 2> at(const Point<3> &p) const {
    const double height = p[2] + wavelengths_per_edge;
    const unsigned int layer = height > 0 ? 0 : 1;
    const Complex i(0, 1), phase = std::exp(-i * along_surface * (heading * p)),
                           up = std::exp(-i * vertical[layer] * height);
    const Complex rising = layer == 0 ? (1 + reflection) * up : up,
                  falling = layer == 0 ? 0 : reflection / up;
    const Complex value = phase * (rising + falling);
    dealii::Tensor<1, 3, Complex> gradient = -i * along_surface * value * heading;
    gradient[2] = -i * vertical[layer] * phase * (rising - falling);

    Vector3 normal;
    for (unsigned int axis = 0; axis < 3; ++axis)
      normal[axis] = std::abs(p[axis] - (axis == 2 ? 0 : wavelengths_per_edge)) < 1e-9       ? 1
                     : std::abs(p[axis] + (axis == 2 ? 2 * wavelengths_per_edge : 0)) < 1e-9 ? -1
                                                                                             : 0;
    return {value * polarization,
            modulus(layer) * ((gradient * normal) * polarization + (polarization * normal) * gradient)};
  }

  static double modulus(const unsigned int layer) { return speeds[layer] * speeds[layer]; }

private:
  Vector3 heading = Point<3>(std::cos(azimuth), std::sin(azimuth), 0),
          polarization = Point<3>(-heading[1], heading[0], 0);
  double along_surface = omega / speeds[1] * std::sin(incidence);
  std::array<double, 2> vertical = {std::sqrt(std::pow(omega / speeds[0], 2) - along_surface * along_surface),
                                    omega / speeds[1] * std::cos(incidence)};
  double reflection = (modulus(1) * vertical[1] - modulus(0) * vertical[0]) /
                      (modulus(1) * vertical[1] + modulus(0) * vertical[0]);
};

/// The real part of one of the wave's amplitudes, once it has turned by an angle.
jiban::Field part_of(const unsigned int amplitude, const double angle) {
  return [wave = Refraction(), amplitude, turn = std::polar(1., angle)](const Point<3> &p) {
    const auto value = wave.at(p)[amplitude] * turn;
    return Point<3>(value[0].real(), value[1].real(), value[2].real());
  };
}

/// The load at a phase: the exact traction, and what the dashpots take from the exact velocity. Errors thus
/// leave the model instead of ringing in it. The dashpots may see a velocity that lags by an angle.
jiban::Vector<double> boundary_load(const jiban::Body &body, const double angle, const double lag = 0) {
  jiban::Vector<double> load(body.space().partitioner());
  for (const auto id : {jiban::boundary::surface, jiban::boundary::base, jiban::boundary::side})
    load += jiban::integrate_traction(body.space(), id, part_of(1, angle));
  body.fine_operator().add_product({0, omega, 0}, load,
                                   jiban::interpolate(body.space(), part_of(0, angle - lag + M_PI / 2)));
  return load;
}

struct Stepped {
  jiban::Vector<double> displacement;
  double phase, seconds;
};

// Under the trapezoidal rule, a steady wave is an exact solution of the steps if its phase advances a little
// less than omega times the step. With that advance, all error is the elements'.
Stepped step_implicitly(const jiban::Body &body) {
  const jiban::Scheme scheme = jiban::generalized_alpha(1. / steps_in_a_period, 1);
  const double advance = 2 * std::atan(omega * scheme.step_size() / 2);
  const jiban::Space &space = body.space();
  const jiban::Vector<double> in_phase = boundary_load(body, 0),
                              in_quadrature = boundary_load(body, M_PI / 2);
  jiban::Vector<double> u = jiban::interpolate(space, part_of(0, 0)),
                        v = jiban::interpolate(space, part_of(0, M_PI / 2)), a(u), residual(u), change(u);
  v *= omega;
  a *= -omega * omega;

  const jiban::Stopwatch clock;
  const auto solver = jiban::make_solver(body);
  solver->set_weights(scheme.weights());
  const unsigned int n_steps = n_periods * steps_in_a_period;
  for (unsigned int step = 1; step <= n_steps; ++step) {
    // The step is first taken with the old acceleration, and then corrected.
    for (unsigned int i = 0; i < u.locally_owned_size(); ++i) {
      const double old = a.local_element(i);
      const jiban::Kinematics guess =
          scheme.advance_to({u.local_element(i), v.local_element(i), old, old}, old);
      u.local_element(i) = guess.displacement;
      v.local_element(i) = guess.velocity;
    }
    residual.equ(std::cos(step * advance), in_phase);
    residual.add(std::sin(step * advance), in_quadrature);
    body.fine_operator().add_product({-1, 0, 0}, residual, a);
    body.fine_operator().add_product({0, -1, 0}, residual, v);
    body.fine_operator().add_product({0, 0, -1}, residual, u);
    solver->solve(change, residual, 2e-4);
    u += change;
    v.add(scheme.weights().damping, change);
    a.add(scheme.weights().mass, change);
  }
  return {u, n_steps * advance, clock.elapsed()};
}

/// Of the inverse mass times the matrix with these weights, from below, by the power method.
double highest_eigenvalue(const jiban::Body &body, const jiban::InverseMass &inverse,
                          const jiban::Weights &weights) {
  jiban::Vector<double> x(body.space().partitioner()), force(x);
  for (unsigned int i = 0; i < x.locally_owned_size(); ++i)
    x.local_element(i) = std::sin(1e3 * std::sin(i + 1.));
  double growth = 0;
  for (unsigned int k = 0; k < 30; ++k) {
    body.fine_operator().vmult(weights, force, x);
    inverse(x, force);
    x /= growth = x.l2_norm();
  }
  return growth;
}

// Central differences, with the dashpots on the velocity of the step before, are stable if h^2 K + 2 h C is
// below 4 M. The steady wave solves them exactly if its phase advances a little more than omega times the
// step.
Stepped step_explicitly(const jiban::Body &body) {
  jiban::Stopwatch clock;
  const jiban::InverseMass inverse = body.make_inverse_mass();
  // The dashpots couple only the components of each node.
  std::vector<jiban::Vector<double>> dashpots(3, jiban::Vector<double>(body.space().partitioner()));
  for (unsigned int j = 0; j < 3; ++j)
    body.fine_operator().vmult({0, 1, 0}, dashpots[j], jiban::interpolate(body.space(), [j](const auto &) {
                                 return dealii::Point<3>::unit_vector(j);
                               }));
  const double k = highest_eigenvalue(body, inverse, {0, 0, 1}),
               c = highest_eigenvalue(body, inverse, {0, 1, 0});
  const auto n_steps = static_cast<unsigned int>(
      std::ceil(n_periods / std::min(0.9 * (std::sqrt(c * c + 4 * k) - c) / k, 1. / steps_in_a_period)));
  const double h = 1. * n_periods / n_steps, advance = 2 * std::asin(omega * h / 2), set_up = clock.elapsed();

  const jiban::Vector<double> in_phase = boundary_load(body, 0, advance / 2),
                              in_quadrature = boundary_load(body, M_PI / 2, advance / 2);
  jiban::Vector<double> u = jiban::interpolate(body.space(), part_of(0, 0)),
                        v = jiban::interpolate(body.space(), part_of(0, (M_PI - advance) / 2)), force(u),
                        a(u);
  v *= omega;
  std::vector<unsigned int> loaded;
  for (unsigned int i = 0; i < u.locally_owned_size(); ++i)
    if (dashpots[i % 3].local_element(i) != 0 || in_phase.local_element(i) != 0 ||
        in_quadrature.local_element(i) != 0)
      loaded.push_back(i);

  clock.lap();
  for (unsigned int step = 0; step < n_steps; ++step) {
    std::fill(force.begin(), force.end(), 0);
    const double cosine = std::cos(step * advance), sine = std::sin(step * advance);
    for (const unsigned int i : loaded) {
      force.local_element(i) = cosine * in_phase.local_element(i) + sine * in_quadrature.local_element(i);
      for (unsigned int j = 0; j < 3; ++j)
        force.local_element(i) -= dashpots[j].local_element(i) * v.local_element(i - i % 3 + j);
    }
    body.fine_operator().add_product({0, 0, -1}, force, u);
    inverse(a, force);
    for (unsigned int i = 0; i < u.locally_owned_size(); ++i)
      u.local_element(i) += h * (v.local_element(i) += h * a.local_element(i));
  }
  return {u, n_steps * advance, set_up + clock.elapsed()};
}

} // namespace

WaveOutcome carry_wave(const jiban::Discretization &discretization, const unsigned int cells_per_edge,
                       const bool is_explicit, MPI_Comm communicator) {
  const double edge = wavelengths_per_edge;
  const jiban::LayeredGrid::Slab slab{edge, edge / cells_per_edge};
  const auto mesh =
      jiban::make_mesh(jiban::LayeredGrid({edge, edge}, {slab, slab}), discretization.element, communicator);
  const auto solid = [](const unsigned int layer) {
    return jiban::Material{1, 2 * Refraction::modulus(layer), Refraction::modulus(layer)};
  };
  const auto dashpots = [](auto, const unsigned int layer) {
    return jiban::Impedance{2 * speeds[layer], speeds[layer]};
  };

  const jiban::Stopwatch clock;
  const jiban::Body body(*mesh, discretization,
                         {jiban::make_elastic_law({solid(0), solid(1)}), {}, dashpots, is_explicit});
  const double set_up = clock.elapsed();
  auto [u, phase, seconds] = is_explicit ? step_explicitly(body) : step_implicitly(body);

  const jiban::Field exact = part_of(0, phase);
  const double error = jiban::l2_distance(body.space(), u, exact);
  u = 0;
  return {error / jiban::l2_distance(body.space(), u, exact),
          dealii::Utilities::MPI::max(set_up + seconds, communicator)};
}

} // namespace comparison
