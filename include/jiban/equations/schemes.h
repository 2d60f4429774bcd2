#pragma once

#include <jiban/base/scheme.h>
#include <jiban/equations/problem.h>

/// Time steps for a Problem. Each moves its time, and commits its state. All ranks make all calls.
namespace jiban {

/// Runge-Kutta schemes for d/dt (M(u) + C(u)) + K(u) = 0.
enum class RungeKutta {
  backward_euler,
  sdirk2,     ///< Alexander's (1977) implicit one of second order. Like the first, it is L-stable, and takes
              ///< equations without a mass.
  explicit_3, ///< That of Shu and Osher (1988), of third order, which preserves strong stability.
  explicit_4  ///< The classical one.
};

/// Returns the iterations of GMRES. If it throws RunError, u and the time are as they were.
unsigned int advance(Problem &problem, Vector<double> &u, double step_size,
                     RungeKutta scheme = RungeKutta::sdirk2);

/// Steps of one size for d2/dt2 M(u) + d/dt C(u) + K(u) = 0, where M and C are linear.
class SecondOrderSteps {
public:
  /// With a spectral radius they are those of generalized_alpha(). Without, they are central differences,
  /// which solve only with the mass and the damping. The problem must outlive this object.
  SecondOrderSteps(Problem &problem, const Vector<double> &displacement, const Vector<double> &velocity,
                   double step_size, std::optional<double> spectral_radius = 0.8);

  /// Returns the iterations of GMRES.
  unsigned int advance();

  const Vector<double> &displacement() const { return state.displacement; }
  const Vector<double> &velocity() const { return state.velocity; }

private:
  Problem &problem;
  Scheme scheme;
  bool is_explicit;
  BasicState<Vector<double>> state;
};

} // namespace jiban
