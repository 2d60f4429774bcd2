#pragma once

#include <jiban/base/material.h>

#include <array>

namespace jiban {

/// The motion of one degree of freedom at one time.
struct Kinematics {
  double displacement = 0;
  double velocity = 0;
  double acceleration = 0;
  double lagged = 0; ///< The scheme's auxiliary acceleration. Without dissipation it equals the true one.
};

/// One step of any linear one-step scheme: how the rates at its end follow from those at its start and from
/// the increment of the displacement.
class Scheme {
public:
  /// The coefficients of one rate at the end of the step.
  struct Rule {
    double of_velocity = 0, of_acceleration = 0, of_lagged = 0, of_increment = 0;

    constexpr double operator()(const Kinematics &start, const double increment) const {
      return of_velocity * start.velocity + of_acceleration * start.acceleration + of_lagged * start.lagged +
             of_increment * increment;
    }
  };

  /// No step.
  constexpr Scheme() = default;

  constexpr Scheme(const double step_size, const Rule &velocity, const Rule &acceleration, const Rule &lagged)
      : size(step_size), velocity_rule(velocity), acceleration_rule(acceleration), lagged_rule(lagged) {}

  constexpr double step_size() const { return size; }

  /// How acceleration, velocity and displacement at the end of the step grow with its increment.
  constexpr Weights weights() const {
    return {acceleration_rule.of_increment, velocity_rule.of_increment, 1};
  }

  /// The motion at the end of a step in which the displacement grows by `increment`.
  constexpr Kinematics advance(const Kinematics &start, const double increment) const {
    return {start.displacement + increment, velocity_rule(start, increment),
            acceleration_rule(start, increment), lagged_rule(start, increment)};
  }

  /// The motion at the end of a step whose final acceleration is prescribed.
  constexpr Kinematics advance_to(const Kinematics &start, const double acceleration) const {
    Kinematics end =
        advance(start, (acceleration - acceleration_rule(start, 0)) / acceleration_rule.of_increment);
    end.acceleration = acceleration;
    return end;
  }

private:
  double size = 0;
  Rule velocity_rule, acceleration_rule, lagged_rule;
};

/// The generalised-alpha method of Chung and Hulbert (1993), in the form of Arnold and Bruels (2007) that has
/// equilibrium at the end of the step. With the step h and the auxiliary acceleration b,
///
///     u1 = u0 + h v0 + h^2 ((1/2 - beta) b0 + beta b1),
///     v1 = v0 + h ((1 - gamma) b0 + gamma b1),
///     (1 - alpha_m) b1 + alpha_m b0 = (1 - alpha_f) a1 + alpha_f a0.
///
/// It is of second order and unconditionally stable. The highest frequencies shrink by `spectral_radius` in a
/// step. At 1 this is Newmark's average acceleration method, which conserves energy.
constexpr Scheme generalized_alpha(const double step_size, const double spectral_radius) {
  const double h = step_size, alpha_m = (2 * spectral_radius - 1) / (spectral_radius + 1),
               alpha_f = spectral_radius / (spectral_radius + 1), gamma = 0.5 + alpha_f - alpha_m,
               beta = (gamma + 0.5) * (gamma + 0.5) / 4, ratio = (1 - alpha_m) / (1 - alpha_f);
  const Scheme::Rule b{-1 / (beta * h), 0, 1 - 0.5 / beta, 1 / (beta * h * h)};
  return {
      h,
      {1 + h * gamma * b.of_velocity, 0, h * (1 - gamma + gamma * b.of_lagged), h * gamma * b.of_increment},
      {ratio * b.of_velocity, -alpha_f / (1 - alpha_f), ratio * b.of_lagged + alpha_m / (1 - alpha_f),
       ratio * b.of_increment},
      b};
}

/// How a step's increment is guessed before it is solved for.
enum class Predictor {
  automatic, ///< Whichever of the last two has left the smaller residual lately.
  none,
  adams_bashforth,
  data_driven ///< Adams-Bashforth, less the error that its last errors foretell.
};

/// The rigid motion, along x, y and z, of the frame in which a body's motion is measured.
using FrameMotion = std::array<Kinematics, 3>;

/// A body at one time. The vectors are relative to the frame: add its motion to get the total one.
template <typename VectorType>
struct BasicState {
  double time = 0;
  FrameMotion frame;
  VectorType displacement, velocity, acceleration, lagged;
};

/// The damping of generalized_alpha() at low frequencies grows with the cube of this times the step. The
/// function is its own inverse.
constexpr double dissipation_of(const double spectral_radius) {
  return (1 - spectral_radius) / (1 + spectral_radius);
}

/// A step that is being tried.
struct Step {
  double end_time = 0;
  Scheme scheme;
  FrameMotion frame; ///< At the end of the step.

  /// The displacement of the one add_response() is then final, and the step cannot fail after it. The time
  /// loop also carries the mass of each Tangent, so its response must leave out the inertia of that.
  bool is_explicit = false;
};

} // namespace jiban
