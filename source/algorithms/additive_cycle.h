#pragma once

/// The constants of the additive multigrid cycle (Bramble, Pasciak and Xu 1990), and of the CG in single
/// precision that it preconditions.
namespace jiban::additive_cycle {

/// The factor on a coarse correction. The smoother corrects part of the same error, and iteration counts are
/// flat around this value.
constexpr double coarse_weight = 0.6;

/// What a polynomial on the coarsest level has to achieve. The cycle gains nothing from a coarse solution
/// that is better than its smoother's.
constexpr double polynomial_reduction = 0.9;

/// If a level's condition number under block Jacobi is below this, mass dominates so much that the finer
/// level needs no help.
constexpr double needless_below = 7;

/// The range of reductions that the CG is asked for. Single precision carries a residual down by about five
/// digits.
constexpr double tightest = 1e-5, loosest = 0.9;

/// The CG aims a little lower than it was asked to, or rounding would often cost another outer iteration.
constexpr double overshoot = 0.9;

} // namespace jiban::additive_cycle
