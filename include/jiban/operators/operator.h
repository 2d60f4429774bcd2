#pragma once

#include <jiban/base/material.h>
#include <jiban/parallel/vector.h>

#include <array>
#include <functional>
#include <memory>
#include <string>

namespace dealii::TrilinosWrappers {
class SparseMatrix;
}

namespace jiban {

/// Stands for a node that is held at zero.
constexpr unsigned int fixed_node = dealii::numbers::invalid_unsigned_int;

/// The symmetric matrices A = m M + c C + k K of a discretised body, whatever its elements.
///
/// In a vector, the components of a node follow each other. Constrained entries take no part: their rows and
/// columns are zero, and so are they in every vector.
template <typename Number>
class Operator {
public:
  /// Receives local nodes, which may repeat or be `fixed_node`, and the dense matrix among their entries.
  using MatrixVisitor =
      std::function<void(dealii::ArrayView<const unsigned int> nodes, const double *matrix)>;

  virtual ~Operator() = default;

  /// One or three.
  virtual unsigned int n_components() const = 0;

  /// The element and how it is applied, in a few words.
  virtual std::string description() const = 0;

  /// The layout of vectors.
  virtual Partitioner partitioner() const = 0;

  /// Adds A src to dst. Neither vector holds ghost values before or after.
  virtual void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const = 0;

  /// Visits small matrices whose sum over all ranks is A.
  virtual void for_each_local_matrix(const Weights &weights, const MatrixVisitor &visit) const = 0;

  /// The same, but only the sum's blocks on the diagonal need be right.
  virtual void for_each_diagonal_part(const Weights &weights, const MatrixVisitor &visit) const {
    for_each_local_matrix(weights, visit);
  }

  /// Sets the entries on rollers to zero, as they must be in a load.
  virtual void clear_held_entries(Vector<Number> & /*vector*/) const {}

  /// The bytes that this rank stores to apply the operator.
  virtual std::size_t memory_consumption() const = 0;

  /// The blocks of the nodes on the diagonal: vector j holds their columns j.
  std::vector<Vector<double>> block_diagonal(const Weights &weights) const;

  /// A as a sparse matrix, with ones on the diagonal of constrained entries.
  void assemble(const Weights &weights, dealii::TrilinosWrappers::SparseMatrix &matrix) const;

  void vmult(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const;
};

/// The interpolation from a coarse level of a multigrid to the next finer one, and its transpose.
class Transfer {
public:
  virtual ~Transfer() = default;
  virtual void prolongate_and_add(Vector<float> &fine, const Vector<float> &coarse) const = 0;
  virtual void restrict_to(Vector<float> &coarse, const Vector<float> &fine) const = 0;
};

/// An operator, and what solvers may ask for beside it. Level 0 is the operator itself in single
/// precision, and higher levels are coarser.
class Hierarchy {
public:
  virtual ~Hierarchy() = default;
  virtual const Operator<double> &fine_operator() const = 0;
  virtual unsigned int n_levels() const = 0;
  virtual std::unique_ptr<Operator<float>> make_level(unsigned int level) const = 0;

  /// Between a level and the next coarser one.
  virtual std::unique_ptr<Transfer> make_transfer(unsigned int level) const = 0;

  /// The motions that cost no strain energy, for algebraic multigrid. The translations come first.
  virtual std::vector<Vector<double>> rigid_modes(unsigned int level) const = 0;

  /// Further levels under the coarsest, and the transfer to the first of them.
  struct Extension {
    std::shared_ptr<const Hierarchy> levels;
    std::unique_ptr<Transfer> transfer;
  };

  /// Levels of another kind, with which a solver may treat the coarsest one. There may be none.
  virtual Extension extend() const { return {}; }
};

} // namespace jiban
