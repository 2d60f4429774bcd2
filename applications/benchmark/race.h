#pragma once

#include <jiban/operators/body.h>
#include <jiban/study/program.h>

namespace jiban {

/// The material and the weights of all products that are timed.
constexpr Material race_material{1800, 7e8, 4e7, 0, 0};
constexpr Weights race_weights{1.6e5, 0, 1};

/// Operators that take turns at multiplying a vector. That exposes all to the same drift of the machine, and
/// leaves none a warm cache.
class Race {
public:
  template <typename Number>
  using Product = std::function<void(Vector<Number> &dst, const Vector<Number> &src)>;

  /// `bytes` is what this rank stores. The product may also multiply further vectors of its own.
  template <typename Number>
  void add(const std::string &name, const Space &space, const Partitioner &layout, double bytes,
           Product<Number> product, unsigned int n_vectors = 1);

  /// Adds a body's operator in both precisions.
  void add(const std::string &name, const Body &body, const Weights &weights = race_weights);

  /// Prints the median speeds, over that of the first. Results on the first's space are compared with its.
  /// Returns those speeds, in unknowns per second.
  std::vector<double> run(const Invocation &invocation);

private:
  struct Contender {
    std::string name;
    const Space *space;
    double bytes;
    unsigned int n_vectors;
    std::function<void()> multiply;
    std::function<Vector<double>()> result;
    std::vector<double> seconds;
  };
  std::vector<Contender> contenders;
};

} // namespace jiban
