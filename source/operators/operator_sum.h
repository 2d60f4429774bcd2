#pragma once

#include <jiban/operators/operator.h>

namespace jiban {

/// What acts on single nodes beside an operator, such as dashpots.
template <typename Number>
class NodalTerm {
public:
  using BlockVisitor = std::function<void(unsigned int node, const std::array<double, 9> &block)>;

  virtual ~NodalTerm() = default;
  virtual void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const = 0;
  virtual void for_each_block(const Weights &weights, const BlockVisitor &visit) const = 0;
  virtual std::size_t memory_consumption() const { return 0; }
};

/// An operator of three components plus such a term.
template <typename Number>
class OperatorSum : public Operator<Number> {
public:
  using Visitor = typename Operator<Number>::MatrixVisitor;

  OperatorSum(std::shared_ptr<const Operator<Number>> first, std::unique_ptr<const NodalTerm<Number>> second)
      : first(std::move(first)), second(std::move(second)) {}

  unsigned int n_components() const override { return 3; }
  Partitioner partitioner() const override { return first->partitioner(); }
  std::string description() const override { return first->description(); }

  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const override {
    first->add_product(weights, dst, src);
    second->add_product(weights, dst, src);
  }

  void for_each_local_matrix(const Weights &weights, const Visitor &visit) const override {
    first->for_each_local_matrix(weights, visit);
    visit_blocks(weights, visit);
  }

  void for_each_diagonal_part(const Weights &weights, const Visitor &visit) const override {
    first->for_each_diagonal_part(weights, visit);
    visit_blocks(weights, visit);
  }

  std::size_t memory_consumption() const override {
    return first->memory_consumption() + second->memory_consumption();
  }

  const std::shared_ptr<const Operator<Number>> first;
  const std::unique_ptr<const NodalTerm<Number>> second;

private:
  void visit_blocks(const Weights &weights, const Visitor &visit) const {
    second->for_each_block(weights, [&](const unsigned int node, const std::array<double, 9> &block) {
      visit({&node, 1}, block.data());
    });
  }
};

} // namespace jiban
