#pragma once

#include "algorithms/explicit_step.h"
#include "integrators/carried_masses.h"
#include "operators/lumping.h"
#include "parallel/vector_operations.h"

namespace jiban {

/// Local time steps in the form of Diaz and Grote (2009), as an inverse mass matrix W for central
/// differences.
///
/// Each class of cells wraps its LocalPolynomial around the W of the finer classes, starting from a diagonal
/// and the CarriedMasses.
/// W is symmetric and positive, so the steps keep an energy, and they stay stable however a material softens.
/// Its inverse is that mass plus about a tenth of h^2 K on the cells that are too stiff for the step h.
/// All ranks make all calls.
class LocalSteps {
public:
  /// Adds a symmetric matrix times src to dst.
  using Product = std::function<void(Vector<float> &dst, const Vector<float> &src)>;

  struct Class : LocalVectors<Vector<float>> {
    template <typename Work>
    void for_each(const Work &work) const {
      constexpr std::size_t runs_per_task = 24;
      for_ranges(runs.size(), runs_per_task, [&](const std::size_t begin, const std::size_t end) {
        for (std::size_t k = begin; k < end; ++k)
          for_entries(runs[k][0], runs[k][1], work);
      });
    }

    void add_product(Vector<float> &dst, const Vector<float> &src) const {
      matrix->add_product(owner->weights, dst, src);
      owner->carried.relieve(dst, riders);
    }

    const LocalSteps *owner;
    StepClass plan;
    double threshold = 0, share = 0; ///< Its cells are those whose eigenvalue exceeds the first.
    std::vector<unsigned int> cells = {};
    std::shared_ptr<Operator<float>> matrix = {};
    std::vector<std::array<unsigned int, 2>> runs = {}; ///< The owned entries of its cells and riders.
    CarriedMasses::Selection riders = {};
  };

  /// The body must outlive it.
  explicit LocalSteps(const Body &body);

  /// Finds classes for which the eigenvalues of W (A + B) are below 4, and tells whether it did. A is the
  /// matrix of the cells with these weights. B is what else the steps take explicitly, and has no classes.
  /// Single precision counts all masses in a `unit`, B and the inverse diagonal too.
  bool adapt(const Lumping &lumping, const Vector<double> &diagonal,
             const std::vector<const Tangent *> &tangents, double unit, const Weights &of_cells,
             const Product &rest);

  /// Turns the inverse diagonal times a force into W times it.
  void complete(Vector<float> &x, std::size_t first_class = 0);

  /// The steps that each class takes, and its share of the cells.
  std::string description() const;

  Vector<float> inverse; ///< Of the diagonal.
  Weights weights;       ///< Those of A, in the unit.
  CarriedMasses carried;
  std::vector<Class> classes; ///< From the longest local step on.

private:
  class Lanczos;

  void choose_cells(std::size_t k, const std::vector<double> &eigenvalues, double threshold);
  double highest_eigenvalue(std::size_t k, const Product &product);
  Product product_of(const Operator<float> &matrix) const;

  const Body &body;
  std::shared_ptr<Operator<float>> whole;
  Vector<float> noise;
};

} // namespace jiban
