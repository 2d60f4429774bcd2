#pragma once

#include "algorithms/step_classes.h"
#include "integrators/carried_masses.h"
#include "operators/lumping.h"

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

  /// The body must outlive it.
  explicit LocalSteps(const Body &body);

  /// Finds classes for which the eigenvalues of W (A + B) are below 4, and tells whether it did. A is the
  /// matrix of the cells with these weights. B is what else the steps take explicitly, and has no classes.
  /// Single precision counts all masses in a `unit`, B and the inverse diagonal too.
  bool adapt(const Lumping &lumping, const Vector<double> &diagonal,
             const std::vector<const Tangent *> &tangents, double unit, const Weights &weights,
             const Product &rest);

  const Vector<float> &inverse_diagonal() const { return inverse; }

  /// Turns the inverse diagonal times a force into W times it.
  void complete(Vector<float> &x, const std::size_t first_class = 0) {
    carried.slow_down(x);
    apply(first_class, x);
  }

  /// The steps that each class takes, and its share of the cells.
  std::string description() const;

private:
  class Lanczos;

  struct Class {
    StepClass plan;
    double threshold = 0, share = 0; ///< Its cells are those whose eigenvalue exceeds the first.
    std::shared_ptr<Operator<float>> matrix = {};
    std::vector<LocalPolynomial::Step> steps = {};
    std::vector<std::array<unsigned int, 2>> runs = {}; ///< The owned entries of its cells and riders.
    CarriedMasses::Selection riders = {};
    Vector<float> factors = {}; ///< The inverse diagonal, but 1 on the next class.
    Vector<float> product = {};
    std::array<Vector<float>, 2> iterates = {};
  };

  void apply(std::size_t k, Vector<float> &x);
  void choose_cells(std::size_t k, const std::vector<double> &eigenvalues, double threshold);
  double highest_eigenvalue(std::size_t k, const Product &product);
  Product product_of(const Operator<float> &matrix) const;

  const Body &body;
  std::shared_ptr<Operator<float>> whole;
  Weights scaled;
  Vector<float> inverse, noise;
  CarriedMasses carried;
  std::vector<Class> classes; ///< From the longest local step on.
};

} // namespace jiban
