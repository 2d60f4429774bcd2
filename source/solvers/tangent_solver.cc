#include "solvers/tangent_solver.h"

#include "operators/operator_sum.h"
#include "solvers/conjugate_gradient.h"
#include "solvers/forwarding_solver.h"

namespace jiban {

namespace {

struct WeightedTangent {
  const Tangent *tangent;
  Triplets matrix = {};
};

using Tangents = std::vector<WeightedTangent>;

/// Once their weights are set, tangents act as a stiffness. Only their block diagonal can be assembled, so
/// assembled solvers become preconditioners.
template <typename Number>
class TangentTerm : public NodalTerm<Number> {
public:
  explicit TangentTerm(const Tangents &tangents) : tangents(tangents) {}

  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const override {
    for (const auto &[tangent, matrix] : tangents)
      tangent->restriction.add_product(weights.stiffness, matrix, dst, src);
  }

  void for_each_block(const Weights &weights,
                      const typename NodalTerm<Number>::BlockVisitor &visit) const override {
    for (const auto &[tangent, matrix] : tangents)
      for (NodeBlock &block : tangent->restriction.diagonal_blocks(matrix)) {
        for (double &entry : block.matrix)
          entry *= weights.stiffness;
        visit(block.node, block.matrix);
      }
  }

private:
  const Tangents &tangents;
};

/// The coarser levels do without the tangents.
class WithTangents : public Hierarchy {
public:
  WithTangents(const Hierarchy &body, Tangents all)
      : tangents(std::move(all)), body(body), fine({std::shared_ptr<void>(), &body.fine_operator()},
                                                   std::make_unique<TangentTerm<double>>(tangents)) {}

  const Operator<double> &fine_operator() const override { return fine; }
  unsigned int n_levels() const override { return body.n_levels(); }

  std::unique_ptr<Operator<float>> make_level(const unsigned int level) const override {
    if (level > 0)
      return body.make_level(level);
    return std::make_unique<OperatorSum<float>>(body.make_level(0),
                                                std::make_unique<TangentTerm<float>>(tangents));
  }

  std::unique_ptr<Transfer> make_transfer(const unsigned int level) const override {
    return body.make_transfer(level);
  }

  std::vector<Vector<double>> rigid_modes(const unsigned int level) const override {
    return body.rigid_modes(level);
  }

  Extension extend() const override { return body.extend(); }

  Tangents tangents;

private:
  const Hierarchy &body;
  OperatorSum<double> fine;
};

class TangentSolver : public ForwardingSolver {
public:
  TangentSolver(const Hierarchy &body, const SolverSettings &settings, const Tangents &tangents)
      : hierarchy(body, tangents), solver(make_solver(hierarchy, settings)) {
    // The other methods iterate on the whole operator, and this one on what can be assembled of it.
    if (settings.method == Method::amg)
      solver = std::make_shared<ConjugateGradient<double>>(hierarchy.fine_operator(), solver);
  }

  Solver<double> &target() const override { return *solver; }

  void set_weights(const Weights &weights) override {
    assert(weights.stiffness == 1);
    for (auto &[tangent, matrix] : hierarchy.tangents)
      matrix = tangent->matrix(weights);
    solver->set_weights(weights);
  }

private:
  WithTangents hierarchy;
  std::shared_ptr<Solver<double>> solver;
};

} // namespace

std::unique_ptr<Solver<double>> make_tangent_solver(const Hierarchy &hierarchy,
                                                    const SolverSettings &settings,
                                                    const std::vector<Tangent *> &tangents) {
  Tangents list;
  for (const Tangent *tangent : tangents)
    list.push_back({tangent});
  return std::make_unique<TangentSolver>(hierarchy, settings, list);
}

} // namespace jiban
