#pragma once

#include <jiban/parallel/vector.h>

#include <functional>
#include <vector>

namespace jiban {

/// The norm of a vector whose entries are multiplied by scales.
double scaled_norm(const Vector<double> &vector, const Vector<double> &scales);

/// Flexible GMRES (Saad 1993) with restarts, which minimises the scaled_norm() of the residual. It keeps its
/// vectors from one solve to the next.
class Gmres {
public:
  /// Overwrites its first argument.
  using Map = std::function<void(Vector<double> &, const Vector<double> &)>;

  struct Outcome {
    unsigned int iterations;
    double residual;
  };

  /// Starts from zero, and stops at the target, or when a restart gains little.
  Outcome solve(Vector<double> &x, const Vector<double> &b, const Map &matrix, const Map &preconditioner,
                const Vector<double> &scales, double target);

private:
  std::vector<Vector<double>> basis, directions;
};

} // namespace jiban
