#pragma once

#include <jiban/dynamics/ground.h>

namespace jiban {

/// Solves K u = factor load + deficit(u) for ground on static supports, where the deficit is the force by
/// which the soil falls short of the elastic K.
///
/// It is Nesterov's accelerated gradient method, with the restarts of O'Donoghue and Candes (2015), in the
/// metric of K. Each iteration takes a rough multigrid solve. As the soil only softens, the elastic step is
/// always safe.
class StaticSolver {
public:
  /// Adds the deficit at a displacement and a load factor.
  using Deficit =
      std::function<void(Vector<double> &force, const Vector<double> &displacement, double factor)>;

  /// The base is fixed. Sides that carry the free field or dashpots are on rollers, for which the mesh has
  /// other boundary ids while this object lives. The body gives the operator and the vectors, and must
  /// outlive it.
  StaticSolver(const Ground &ground, dealii::Triangulation<3> &mesh, const Body &body,
               const std::vector<Material> &materials, Vector<double> load);
  StaticSolver(const StaticSolver &) = delete;
  StaticSolver &operator=(const StaticSolver &) = delete;
  ~StaticSolver(); // NOLINT(bugprone-exception-escape): deal.II throws only for an invalid cell.

  /// Improves a displacement under the whole load, and tells whether that reached equilibrium.
  bool balance(const Deficit &deficit, Vector<double> &displacement, unsigned int most_iterations);

  /// The factor on the load at which perfectly plastic soil collapses, if there is one. It pushes the ground
  /// along the load ever further, until the factor that this takes has stopped growing. `mechanism` is the
  /// last part of that motion.
  std::optional<double> find_collapse(const Deficit &deficit, Vector<double> &mechanism);

  unsigned int iterations = 0;

private:
  /// With `factor`, the work of the load on the displacement is held, and the factor is sought.
  bool iterate(const Deficit &deficit, Vector<double> &displacement, unsigned int most_iterations,
               double *factor);

  /// The multiple of an approximate solution that has the least elastic energy.
  void descend(Vector<double> &direction, const Vector<double> &residual, double reduction);

  void relabel_sides(bool for_rollers);

  dealii::Triangulation<3> &mesh;
  std::shared_ptr<const Law> law;
  std::unique_ptr<Operator<double>> stiffness;
  std::unique_ptr<Body> supported;
  std::unique_ptr<Solver<double>> solver;
  Vector<double> load, elastic_response, work;
  Vector<double> is_free, right_side, solution; ///< These have the layout of the supported body.
};

} // namespace jiban
