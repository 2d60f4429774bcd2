#include "solvers/assembled_solver.h"

#include "parallel/vector_operations.h"

#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/trilinos_precondition.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>

#include <Teuchos_ParameterList.hpp>
#include <ml_MultiLevelPreconditioner.h>

namespace jiban {

namespace {

template <typename Number>
class AmgSolver : public Solver<Number> {
public:
  AmgSolver(const Operator<Number> &source, const std::vector<Vector<double>> &modes, const double loosest)
      : source(source), n_modes(modes.size()), loosest(loosest), load(source.partitioner()), solution(load) {
    for (const Vector<double> &mode : modes)
      null_space.insert(null_space.end(), mode.begin(), mode.end());
    null_space.push_back(0); // ML wants a valid pointer even from a rank without rows.
  }

  void set_weights(const Weights &weights) override {
    preconditioner.clear();
    source.assemble(weights, matrix);

    const int n_components = source.n_components();
    Teuchos::ParameterList list;
    ML_Epetra::SetDefaults("SA", list);
    list.set("ML output", 0);
    list.set("PDE equations", n_components);
    list.set("null space: type", "pre-computed");
    // With inertia the rotations save fewer iterations than they cost.
    list.set("null space: dimension", weights.mass > 0 ? n_components : n_modes);
    list.set("null space: vectors", null_space.data());
    list.set("aggregation: type", "Uncoupled");
    list.set("aggregation: threshold", 0.05);
    list.set("smoother: type", "Chebyshev");
    list.set("smoother: sweeps", 2);
    list.set("smoother: Chebyshev alpha", 10.);
    list.set("coarse: max size", 2000);
    list.set("initialize random seed", true);
    preconditioner.initialize(matrix, list);
  }

  unsigned int solve(Vector<Number> &x, const Vector<Number> &b, const double reduction) override {
    assign(load, 1, b);
    set_zero(solution);
    dealii::IterationNumberControl control(1000, std::min(reduction, loosest) * norm(load));
    dealii::SolverCG<Vector<double>>(control, memory).solve(matrix, solution, load, preconditioner);
    assign(x, 1, solution);
    return control.last_step();
  }

  bool is_linear() const override { return false; }
  std::string description() const override { return "CG(assembled matrix, Trilinos ML)"; }

private:
  const Operator<Number> &source;
  int n_modes;
  double loosest;
  Vector<double> load, solution;
  std::vector<double> null_space;
  dealii::GrowingVectorMemory<Vector<double>> memory;
  dealii::TrilinosWrappers::SparseMatrix matrix;
  dealii::TrilinosWrappers::PreconditionAMG preconditioner;
};

} // namespace

template <typename Number>
std::unique_ptr<Solver<Number>> make_amg_solver(const Operator<Number> &matrix,
                                                const std::vector<Vector<double>> &rigid_modes,
                                                const double loosest) {
  return std::make_unique<AmgSolver<Number>>(matrix, rigid_modes, loosest);
}

template std::unique_ptr<Solver<float>> make_amg_solver(const Operator<float> &,
                                                        const std::vector<Vector<double>> &, double);
template std::unique_ptr<Solver<double>> make_amg_solver(const Operator<double> &,
                                                         const std::vector<Vector<double>> &, double);

} // namespace jiban
