#pragma once

#include <jiban/equations/given_field.h>
#include <jiban/operators/fields.h>
#include <jiban/solvers/solver.h>

namespace jiban {

struct ProblemSettings {
  /// A scalar or a vector among the unknowns. Its components follow those of the field before.
  struct Unknown {
    unsigned int n_components; ///< One or three.
    unsigned int degree;
  };

  /// If empty, three components are one vector, any others are scalars, and all have the discretization's
  /// degree. The preconditioner takes them in this order, so a pressure comes after its displacement or
  /// velocity.
  std::vector<Unknown> fields = {};

  double tolerance = 1e-9; ///< By which a solve shrinks the residual, unless rounding stops it before.
  unsigned int most_newton_steps = 50;
  unsigned int extra_points = 0; ///< Of quadrature along each axis, beyond the degree plus one.
  CoarseSolver coarse_solver = CoarseSolver::automatic;
  decltype(Constraints::tie_key) tie_key = {}; ///< For periodic boundaries.
};

/// What a solve took.
struct Convergence {
  std::vector<double> residuals; ///< Over the first: before the first of Newton's steps, and after each.
  unsigned int iterations = 0;   ///< Of GMRES, in all steps.

  unsigned int newton_steps() const { return residuals.size() - 1; }
};

/// Solves m M(u) + c C(u) + k K(u) = load for any Equation, where M is its mass, C its damping, and K the
/// rest with the boundaries' fluxes. Where nothing is said of a boundary, only the convection crosses it.
///
/// Newton's method stores the Jacobian at the quadrature points, and GMRES applies it without a matrix. Each
/// field is preconditioned by the multigrid of the isotropic law that is nearest in each cell. All ranks make
/// all calls.
class Problem {
public:
  /// Among all those of the equation. Empty for all.
  using Components = std::vector<unsigned int>;

  /// The mesh must outlive the problem.
  Problem(const dealii::Triangulation<3> &mesh, const Discretization &discretization, Equation equation,
          const ProblemSettings &settings = {});
  ~Problem();

  const Space &space(unsigned int field = 0) const;

  /// A solution or a load has the fields one after the other. With one field, it is a vector of space().
  Vector<double> zero() const;

  /// One field of such a vector, as a vector of its space.
  Vector<double> field(const Vector<double> &u, unsigned int field) const;

  /// Sets some components of u at the nodes.
  void interpolate(Vector<double> &u, const GivenField &values, const Components &components = {}) const;

  /// A Dirichlet condition, which each solve takes at its time. Where two meet, the later one holds.
  void fix(dealii::types::boundary_id boundary, const GivenField &values = 0,
           const Components &components = {});

  /// A Neumann condition: a traction, or an inflow for each unit of area.
  void add_traction(dealii::types::boundary_id boundary, const GivenField &traction,
                    const Components &components = {});

  /// The same as a template `flux(at, values, gradients)` of all n components, such as a Robin condition.
  template <unsigned int n, typename Flux>
  void add_boundary_flux(const dealii::types::boundary_id boundary, Flux flux) {
    add_boundary_term(boundary, n,
                      pointwise::differentiate<n>([flux](const At &at, const Weights &weights, const auto &u,
                                                         const auto &g, const auto &, auto &sums, auto &) {
                        pointwise::add_scaled(sums, -weights.stiffness, flux(at, u, g));
                      }));
  }

  /// What the numerical flux sees beyond a boundary, such as an inflow. Otherwise it sees the inner values.
  void set_outer_values(dealii::types::boundary_id boundary, const GivenField &values,
                        const Components &components = {});

  /// Stores a number at each quadrature point. A function is kept for a refined mesh, and one that
  /// has_time is evaluated anew at each time.
  void set_coefficient(unsigned int index, const GivenField &values);

  /// The same from a field on this mesh. Three components fill three coefficients.
  void set_coefficient(unsigned int index, const Space &space, const Vector<double> &values);

  /// Gives a variable of the state another value than zero.
  void set_state(unsigned int variable, const GivenField &values);

  double time() const;

  /// The time step counts from the last commit(), or from zero, unless it is given.
  void set_time(double time, std::optional<double> time_step = {});

  /// Makes what the equation stores for u the state, and the present time that of the state.
  void commit(const Vector<double> &u);

  /// m M(u) + c C(u) + k K(u), whatever the Dirichlet conditions.
  Vector<double> product(const Weights &weights, const Vector<double> &u) const;

  /// Starts from u. Throws RunError, and leaves u as it was, if it finds no solution.
  Convergence solve(const Weights &weights, Vector<double> &u, const Vector<double> &load);

  /// K(u) = 0.
  Convergence solve(Vector<double> &u) { return solve({0, 0, 1}, u, zero()); }

  /// Stores the Jacobian of product() at u, for the next two functions and until the next solve().
  void linearize(const Weights &weights, const Vector<double> &u);
  Vector<double> jacobian_product(const Vector<double> &direction) const;

  /// The result is zero where a Dirichlet condition holds. Throws RunError.
  Vector<double> solve_jacobian(const Vector<double> &load);

  /// Sets a vector to zero where a Dirichlet condition holds.
  void clear_fixed_entries(Vector<double> &vector);

  /// For each of Space::cells(), the means of `quantity(at, values, gradients)`: a number or an array of
  /// them.
  template <unsigned int n, typename Quantity>
  std::vector<double> cell_means(const Vector<double> &u, const Quantity &quantity) const {
    return integrate_cells(u, n, true, sampler<n>(quantity));
  }

  /// The integrals of the same over the whole mesh.
  template <unsigned int n, typename Quantity>
  std::vector<double> integrate(const Vector<double> &u, const Quantity &quantity) const {
    return integrate_cells(u, n, false, sampler<n>(quantity));
  }

  /// Kelly's indicator, by the active index of a hexahedron. Several fields each count over their largest
  /// value.
  std::vector<double> estimate_errors(const Vector<double> &u) const;

  /// Refines and coarsens those shares of the problem's own hexahedra that have the largest and the least
  /// errors. It carries u, the state and the coefficients along. Earlier spaces and other vectors are then
  /// void.
  void refine(dealii::Triangulation<3> &mesh, Vector<double> &u, const std::vector<double> &errors,
              double refined_share = 0.2, double coarsened_share = 0.03);

private:
  struct Core;

  /// Has the count of its numbers, and adds them for one point with a weight.
  struct Sampler {
    unsigned int size;
    std::function<void(const At &, const double *in, double weight, double *sums)> add;
  };

  template <unsigned int n, typename Quantity>
  static Sampler sampler(const Quantity &quantity) {
    using Result = std::invoke_result_t<Quantity, At, Values<double, n>, Gradients<double, n>>;
    constexpr unsigned int bytes = sizeof(Result);
    return {std::is_arithmetic_v<Result> ? 1 : unsigned(bytes / sizeof(double)),
            [&quantity](const At &at, const double *in, const double weight, double *sums) {
              Values<double, n> u;
              Gradients<double, n> g;
              for (unsigned int k = 0; k < 4 * n; ++k)
                (k % 4 == 0 ? u[k / 4] : g[k / 4][k % 4 - 1]) = in[k];
              add_flat(quantity(at, u, g), weight, sums);
            }};
  }

  static double *add_flat(const double value, const double weight, double *sums) {
    *sums += weight * value;
    return sums + 1;
  }

  template <typename Entry, std::size_t size>
  static double *add_flat(const std::array<Entry, size> &values, const double weight, double *sums) {
    for (const Entry &entry : values)
      sums = add_flat(entry, weight, sums);
    return sums;
  }

  void add_boundary_term(dealii::types::boundary_id boundary, unsigned int n_components, PointFunction term);
  std::vector<double> integrate_cells(const Vector<double> &u, unsigned int n_components, bool by_cell,
                                      const Sampler &quantity) const;

  std::unique_ptr<Core> core;
};

} // namespace jiban
