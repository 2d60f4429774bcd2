#pragma once

// GCC 12 takes the undefined lanes in its own gathers for a fault.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <jiban/base/error.h>
#include <jiban/operators/body.h>
#include <jiban/operators/wide_lanes.h>

#include <deal.II/matrix_free/fe_evaluation.h>
#include <deal.II/matrix_free/matrix_free.h>

#pragma GCC diagnostic pop

/// Operators on hexahedra that a program writes with deal.II's FEEvaluation, at the full width of the
/// processor and under the library's multigrid. Include this header before any of deal.II's.
namespace jiban {

template <typename Number>
using WideMatrixFree = dealii::MatrixFree<3, Number, Wide<Number>>;

/// Where integrals are taken. Only discontinuous elements have them on inner faces.
enum class Domain { cells, inner_faces, boundary };

/// The integrals over one batch of a WideMatrixFree at a time.
template <typename Number>
class BatchTerm {
public:
  virtual ~BatchTerm() = default;
  virtual void reinit(unsigned int batch) = 0;

  /// The DoF values of the cells, or of those on one side of the faces.
  virtual Wide<Number> *values(unsigned int side) = 0;

  virtual void read(const Vector<Number> &src) = 0;
  virtual void add(Vector<Number> &dst) = 0;

  /// Replaces the DoF values by the matrices with these weights times them.
  virtual void apply(const Weights &weights) = 0;
};

/// Makes the terms of an operator for each level of a multigrid. make_model() writes this class.
class Kernel {
public:
  virtual ~Kernel() = default;
  virtual bool has_term(Domain domain) const = 0;
  virtual std::unique_ptr<BatchTerm<double>> make_term(Domain domain,
                                                       const WideMatrixFree<double> &data) const = 0;
  virtual std::unique_ptr<BatchTerm<float>> make_term(Domain domain,
                                                      const WideMatrixFree<float> &data) const = 0;
};

/// The Kernel of a class with the static constants `n_components` and `degree`, and with the function
/// templates
///
///     on_cells(cells, weights),  on_faces(inner, outer, weights),  on_boundary(faces, weights),
///
/// of which the last two may be missing. Each gets evaluators that hold DoF values, and calls their
/// evaluate() and integrate(). The operator must be linear, symmetric and positive.
template <typename Integrals>
class KernelOf : public Kernel {
public:
  explicit KernelOf(Integrals integrals) : integrals(std::move(integrals)) {}

  bool has_term(const Domain domain) const override {
    return domain == Domain::cells ||
           (domain == Domain::inner_faces ? has_faces<Integrals>(0) : has_boundary<Integrals>(0));
  }

  std::unique_ptr<BatchTerm<double>> make_term(const Domain domain,
                                               const WideMatrixFree<double> &data) const override {
    return make<double, Integrals::degree>(domain, data);
  }

  std::unique_ptr<BatchTerm<float>> make_term(const Domain domain,
                                              const WideMatrixFree<float> &data) const override {
    return make<float, Integrals::degree>(domain, data);
  }

private:
  template <typename Number, int degree>
  using Cells = dealii::FEEvaluation<3, degree, degree + 1, Integrals::n_components, Number, Wide<Number>>;
  template <typename Number, int degree>
  using Faces =
      dealii::FEFaceEvaluation<3, degree, degree + 1, Integrals::n_components, Number, Wide<Number>>;
  using Sample = Faces<double, Integrals::degree>;

  template <typename T, typename = decltype(std::declval<const T &>().on_faces(
                            std::declval<Sample &>(), std::declval<Sample &>(), Weights()))>
  static constexpr bool has_faces(int /*preferred*/) {
    return true;
  }
  template <typename T>
  static constexpr bool has_faces(long /*otherwise*/) {
    return false;
  }

  template <typename T,
            typename = decltype(std::declval<const T &>().on_boundary(std::declval<Sample &>(), Weights()))>
  static constexpr bool has_boundary(int /*preferred*/) {
    return true;
  }
  template <typename T>
  static constexpr bool has_boundary(long /*otherwise*/) {
    return false;
  }

  template <typename Number, typename Evaluation, Domain domain>
  class Term final : public BatchTerm<Number> {
  public:
    Term(const Integrals &integrals, const WideMatrixFree<Number> &data) : integrals(integrals) {
      if constexpr (domain == Domain::cells)
        sides[0].emplace(data);
      else
        for (unsigned int side = 0; side < sides.size(); ++side)
          sides[side].emplace(data, side == 0);
    }

    void reinit(const unsigned int batch) override {
      for (auto &side : sides)
        side->reinit(batch);
    }

    Wide<Number> *values(const unsigned int side) override { return sides[side]->begin_dof_values(); }

    void read(const Vector<Number> &src) override {
      for (auto &side : sides)
        side->read_dof_values(src);
    }

    void add(Vector<Number> &dst) override {
      for (auto &side : sides)
        side->distribute_local_to_global(dst);
    }

    void apply(const Weights &weights) override {
      if constexpr (domain == Domain::cells)
        integrals.on_cells(*sides[0], weights);
      else if constexpr (domain == Domain::inner_faces)
        integrals.on_faces(*sides[0], *sides[1], weights);
      else
        integrals.on_boundary(*sides[0], weights);
    }

  private:
    const Integrals &integrals;
    std::array<std::optional<Evaluation>, domain == Domain::inner_faces ? 2 : 1> sides;
  };

  /// The levels are in single precision, and halve the degree.
  template <typename Number, int degree>
  std::unique_ptr<BatchTerm<Number>> make(const Domain domain, const WideMatrixFree<Number> &data) const {
    if (data.get_dof_handler().get_fe().degree != degree) {
      if constexpr (std::is_same_v<Number, float> && degree > 1)
        return make<Number, degree / 2>(domain, data);
      throw InputError("The discretization does not have the degree of its kernel.");
    }
    if constexpr (degree == Integrals::degree && has_faces<Integrals>(0))
      if (domain == Domain::inner_faces)
        return std::make_unique<Term<Number, Faces<Number, degree>, Domain::inner_faces>>(integrals, data);
    if constexpr (has_boundary<Integrals>(0))
      if (domain == Domain::boundary)
        return std::make_unique<Term<Number, Faces<Number, degree>, Domain::boundary>>(integrals, data);
    return std::make_unique<Term<Number, Cells<Number, degree>, Domain::cells>>(integrals, data);
  }

  Integrals integrals;
};

/// A model for a Body or a LinearProblem, whose operators are these integrals.
template <typename Integrals>
Model make_model(Integrals integrals, Constraints constraints = {}) {
  Model model{make_identity_law(Integrals::n_components), std::move(constraints)};
  model.kernel = std::make_shared<KernelOf<Integrals>>(std::move(integrals));
  return model;
}

} // namespace jiban
