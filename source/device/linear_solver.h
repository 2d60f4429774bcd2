#pragma once

#include "base/float_mode.h"
#include "device/float_cg.h"

namespace jiban::device::JIBAN_BACK_END {

/// Flexible CG in double precision, whose preconditioner is a CG in single precision or less.
class LinearSolver final : public PlainCg<Field<double>> {
public:
  LinearSolver(ElasticOperator &matrix, const Cells &cells, const CellPlan &plan, const Model &model)
      : matrix(matrix), options(model.options), level(matrix, options), loops(level) {
    if (model.linear && options.preconditioner != Preconditioner::block_jacobi) {
      linear = std::make_unique<ElasticOperator>(matrix.device, cells, plan, *model.linear, model.soils);
      coarse = std::make_unique<CoarseCorrection>(*linear, options, TransferPlan(model.fine, *model.linear));
    }
  }

  /// They count from the next set_weights().
  void set_tangents(const std::vector<Tangent> &tangents) {
    level.tangents.clear();
    for (const Tangent &tangent : tangents)
      level.tangents.emplace_back(matrix.device, matrix.halo, tangent);
  }

  void set_weights(const Weights &new_weights) {
    weights = new_weights;
    level.set_weights(weights);
    if (!coarse)
      return;
    coarse->level.set_weights(weights);
    const FloatMode mode = FloatMode::without_denormals();
    FloatLoops probe(coarse->level);
    const std::size_t n = probe.residual.n_owned;
    probe.residual.upload(random_entries(n, 0).data(), n);
    coarse->polynomial = {estimate_spectrum(probe), additive_cycle::polynomial_reduction};
    const bool pays = coarse->polynomial.condition_number() >= additive_cycle::needless_below;
    loops.coarse = pays || options.preconditioner == Preconditioner::two_level ? coarse.get() : nullptr;
  }

  /// Returns the number of inner iterations.
  unsigned int solve(Field<double> &x, const Field<double> &b, const double reduction) {
    // The rough solves of an equilibrium iteration would end after one outer iteration that adds nothing.
    return reduction > 1e-2 ? precondition(x, b, reduction) : iterate(x, b, reduction, 200);
  }

  unsigned int precondition(Field<double> &x, const Field<double> &b, const double reduction) override {
    const FloatMode mode = FloatMode::without_denormals();
    const double size = norm(b), tightest = options.fp16_arithmetic ? 1e-3 : additive_cycle::tightest;
    assign(loops.residual, size == 0 ? 0 : 1 / size, b);
    const double loosest = additive_cycle::loosest;
    const unsigned int iterations =
        conjugate_gradient(loops, std::clamp(additive_cycle::overshoot * reduction, tightest, loosest), 1000);
    assign(x, size, loops.solution);
    return iterations;
  }

  void add_product(Field<double> &dst, const Field<double> &src) override {
    matrix.add_product(weights, dst.data(), src.data());
    for (ResidentTangent &tangent : level.tangents)
      tangent.add_product(dst.data(), Nodes<double>{src.data()});
  }

  bool is_flexible() const override { return true; }

  std::string description() const {
    return std::string("flexible CG(single-precision CG(") +
           (loops.coarse != nullptr ? "additive cycle over 2 levels, " + coarse->description()
                                    : "block Jacobi") +
           "))" + (options.fp21_vectors ? ", FP21 vectors" : "") +
           (options.fp16_arithmetic ? ", FP16 cells" : "");
  }

private:
  ElasticOperator &matrix;
  Options options;
  Weights weights;
  FloatLevel level;
  FloatLoops loops;
  std::unique_ptr<ElasticOperator> linear;
  std::unique_ptr<CoarseCorrection> coarse;
};

} // namespace jiban::device::JIBAN_BACK_END
