#pragma once

#include <jiban/operators/tangent.h>

#include <filesystem>
#include <optional>
#include <string>

namespace jiban {

/// What a multigrid level is, and what it has cost so far.
struct LevelReport {
  std::string matrix, smoother;
  std::size_t unknowns;
  double seconds; ///< On this rank, with the transfers to the next coarser level.
};

/// A table of a solver's multigrid levels, if it has any.
void print_levels(std::ostream &log, const std::vector<LevelReport> &levels);

/// An approximate inverse of an operator. Smoothers, Krylov methods and multigrid cycles all are one, so
/// any of them can precondition or smooth for another.
template <typename Number>
class Solver {
public:
  virtual ~Solver() = default;

  /// Prepares for the operator with these weights. It must precede solve().
  virtual void set_weights(const Weights &weights) = 0;

  /// Overwrites x. An iterative solver starts from zero, and stops once the residual is `reduction` times
  /// b or at its iteration limit: the caller judges the result. Returns the number of iterations on the
  /// finest level, those of nested solvers included.
  virtual unsigned int solve(Vector<Number> &x, const Vector<Number> &b, double reduction) = 0;

  /// Whether solve() is a fixed, symmetric linear map.
  virtual bool is_linear() const = 0;

  /// What it is made of, in one line.
  virtual std::string description() const = 0;

  /// Of the multigrid inside, if there is one, from fine to coarse.
  virtual std::vector<LevelReport> levels() const { return {}; }
};

enum class Method {
  automatic,    ///< `multigrid`, without coarse levels where mass dominates and they would not pay.
  block_jacobi, ///< A baseline: matrix-free CG in double precision.
  multigrid,    ///< Flexible CG over single-precision cycles.
  inner_cg,     ///< Flexible CG over rough single-precision CG solves on each level, from coarse to fine.
  amg,          ///< A baseline: CG on the assembled matrix, with Trilinos' smoothed aggregation.
  direct        ///< MUMPS on the assembled matrix, refined by CG.
};

enum class Cycle {
  automatic,     ///< Additive where there is a mass term, and multiplicative otherwise.
  additive,      ///< Block Jacobi on each level, inside a single-precision CG.
  multiplicative ///< A V-cycle with Chebyshev smoothing.
};

/// How `multigrid` treats its coarsest level.
enum class CoarseSolver {
  automatic, ///< A Chebyshev polynomial or a selective cycle if that is cheap, and else `geometric` until
             ///< that stalls.
  cg,
  amg,
  direct,
  geometric ///< CG with a V-cycle over Hierarchy::extend(), or `amg` without that.
};

/// For MUMPS, on the whole problem or on the coarsest level.
struct DirectSettings {
  /// Block low-rank compression drops what is smaller than this in the scaled matrix; zero for none.
  double low_rank_threshold = 0;
  bool compress_before_solve = false; ///< The variant UCFS rather than UFSC: fewer operations, less stable.
  bool compress_contribution_blocks = false;
  std::filesystem::path out_of_core_directory; ///< Empty to keep the factors in memory.
};

/// Turns a technique on or off. Without a value it is on where it pays.
using Switch = std::optional<bool>;

struct SolverSettings {
  Method method = Method::automatic;
  Cycle cycle = Cycle::automatic;
  CoarseSolver coarse_solver = CoarseSolver::automatic;
  DirectSettings direct = {};

  /// On the coarsest level of an additive cycle, solves exactly where the matrix is ill conditioned.
  Switch selective = {};
  Switch fp21_vectors = {};  ///< Stores block Jacobi's inverses and results in 21 bits, in single precision.
  Switch fp16_messages = {}; ///< Sends the ghost values of tetrahedra in 16 bits, in single precision.
};

/// For the hierarchy's operator plus the tangents, which must all outlive the solver.
std::unique_ptr<Solver<double>> make_solver(const Hierarchy &hierarchy, const SolverSettings &settings = {},
                                            const std::vector<Tangent *> &tangents = {});

} // namespace jiban
