#pragma once

#include "algorithms/vectors.h"

#include <cassert>

namespace jiban {

/// Products of the residual r, the preconditioned residual z, and q = A p for the last direction p.
struct CgProducts {
  double r_r = 0, r_z = 0, z_q = 0;
};

/// The preconditioned conjugate gradient method of Hestenes and Stiefel (1952), from x = 0:
///
///     z = B r,  p = z + beta p,  alpha = (r, z) / (p, A p),  x += alpha p,  r -= alpha A p.
///
/// beta is the ratio of successive (r, z). If the preconditioner B is not linear, the method is flexible
/// (Notay 2000), and beta = -(z, A p) / (p, A p).
///
/// The loops over the vectors are separate, so that they can be fused for a preconditioner and a machine:
///
///     double start()                       x = p = q = 0 and r = b; returns (r, r)
///     CgProducts lower(alpha, size, goal)  r -= alpha q, and z = B r unless the new norm of r is within the
///                                          goal; `size` is its norm before
///     void turn(alpha, beta)               x += alpha p, and then p = z + beta p
///     void multiply()                      q = A p
///     double curvature()                   (p, q)
///     void finish(alpha)                   x += alpha p
///     bool is_flexible()
template <typename Loops>
class CgIteration {
public:
  /// The goal is a residual of `reduction` times b.
  CgIteration(Loops &loops, const double reduction)
      : loops(loops), size(std::sqrt(loops.start())), goal(reduction * size) {
    assert(reduction >= 0);
  }

  /// Finds the next direction, which the caller then has to multiply. Returns false if the goal is met.
  bool find_direction() {
    if (has_ended)
      return false;
    const CgProducts products = loops.lower(alpha, size, goal);
    size = std::sqrt(products.r_r);
    if (has_ended = !(size > goal); has_ended)
      return false;
    beta = curvature == 0 || rho == 0 ? 0
           : loops.is_flexible()      ? -products.z_q / curvature
                                      : products.r_z / rho;
    loops.turn(alpha, beta);
    rho = products.r_z;
    alpha = 0;
    return true;
  }

  /// Finds the step along that direction. Returns false if the matrix is not positive there.
  bool find_step() {
    if (has_ended)
      return false;
    curvature = loops.curvature();
    has_ended = !(curvature > 0);
    alpha = has_ended ? 0 : rho / curvature;
    return !has_ended;
  }

  /// Completes x.
  void finish() { loops.finish(alpha); }

  double alpha = 0, beta = 0, rho = 0;

private:
  Loops &loops;
  double size, goal, curvature = 0;
  bool has_ended = false;
};

/// Returns the number of iterations.
template <typename Loops>
unsigned int conjugate_gradient(Loops &loops, const double reduction, const unsigned int limit) {
  CgIteration<Loops> cg(loops, reduction);
  unsigned int iterations = 0;
  for (; iterations < limit && cg.find_direction(); ++iterations) {
    loops.multiply();
    if (!cg.find_step())
      break;
  }
  cg.finish();
  return iterations;
}

/// CG under any preconditioner, with a loop for each operation.
template <typename V>
class PlainCg {
public:
  virtual ~PlainCg() = default;

  /// Takes its memory now, rather than in the first solve.
  void reserve(const V &layout) { allocate_like(layout, residual, direction, product, correction); }

  /// Sets the problem for the loops below.
  void pose(V &solution, const V &load) {
    if (residual.size() == 0)
      reserve(load);
    x = &solution;
    assign(residual, 1, load);
    work = 0;
  }

  /// Returns the sum of what precondition() returned.
  unsigned int iterate(V &solution, const V &load, const double reduction, const unsigned int limit) {
    pose(solution, load);
    conjugate_gradient(*this, reduction, limit);
    return work;
  }

  /// Overwrites z. It need not lower the residual by more than `reduction`.
  virtual unsigned int precondition(V &z, const V &r, double reduction) = 0;
  virtual void add_product(V &dst, const V &src) = 0;
  virtual bool is_flexible() const = 0;

  double start() {
    for (V *vector : {x, &direction, &product})
      set_zero(*vector);
    return dot(residual, residual);
  }

  CgProducts lower(const double alpha, double /*size*/, const double goal) {
    add(residual, -alpha, product);
    const double square = dot(residual, residual);
    if (!(square > goal * goal))
      return {0};
    work += precondition(correction, residual, goal / std::sqrt(square));
    return {square, dot(residual, correction), is_flexible() ? dot(correction, product) : 0};
  }

  void turn(const double alpha, const double beta) {
    finish(alpha);
    combine(direction, correction, beta, direction);
  }

  void multiply() {
    set_zero(product);
    add_product(product, direction);
  }

  double curvature() const { return dot(direction, product); }
  void finish(const double alpha) { add(*x, alpha, direction); }

private:
  V *x = nullptr;
  V residual, direction, product, correction;
  unsigned int work = 0;
};

} // namespace jiban
