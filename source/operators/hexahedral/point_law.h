#pragma once

#include <jiban/base/law.h>
#include <jiban/operators/wide_lanes.h>

#include <deal.II/base/tensor.h>

#include <algorithm>

namespace jiban::hexahedral {

/// A field's values and gradients at one quadrature point of each lane, as `[component]` and
/// `[component][axis]` whether there is one component or three.
template <typename Number, int n>
struct PointTypes {
  using Value = dealii::Tensor<1, n, Wide<Number>>;
  using Gradient = dealii::Tensor<1, n, dealii::Tensor<1, 3, Wide<Number>>>;

  template <typename Access>
  static Value value(const Access &access, const unsigned int q) {
    Value result;
    if constexpr (n == 1)
      result[0] = access.get_value(q);
    else
      result = access.get_value(q);
    return result;
  }

  template <typename Access>
  static Gradient gradient(const Access &access, const unsigned int q) {
    Gradient result;
    if constexpr (n == 1)
      result[0] = access.get_gradient(q);
    else
      result = access.get_gradient(q);
    return result;
  }

  template <typename Access>
  static void submit(Access &access, const Value &value, const unsigned int q) {
    if constexpr (n == 1)
      access.submit_value(value[0], q);
    else
      access.submit_value(value, q);
  }

  template <typename Access>
  static void submit(Access &access, const Gradient &gradient, const unsigned int q) {
    if constexpr (n == 1)
      access.submit_gradient(gradient[0], q);
    else
      access.submit_gradient(gradient, q);
  }
};

/// Carries the quadrature points of a batch through a Law, a block at a time.
template <typename Number, int n>
class PointLaw {
public:
  using Value = typename PointTypes<Number, n>::Value;
  using Gradient = typename PointTypes<Number, n>::Gradient;

  explicit PointLaw(const Law &law) : law(law), with_positions(law.uses_position()) {}

  /// For each of `size` points, hands `factor` times the mass term of `get(q)` to `put(q, value)`.
  template <typename Position, typename Get, typename Put>
  void mass(const unsigned int material, const Number factor, const unsigned int size,
            const Position &position, const Get &get, const Put &put) {
    for_each_block(material, size, position, [&](const unsigned int first, const unsigned int end) {
      for (unsigned int q = first; q < end; ++q) {
        const Value value = get(q);
        for (unsigned int c = 0; c < n; ++c)
          value[c].store(&block.values[c][(q - first) * width]);
      }
      law.mass(block, factor);
      for (unsigned int q = first; q < end; ++q) {
        Value value;
        for (unsigned int c = 0; c < n; ++c)
          value[c].load(&block.values[c][(q - first) * width]);
        put(q, value);
      }
    });
  }

  /// The same for the flux of gradients.
  template <typename Position, typename Get, typename Put>
  void flux(const unsigned int material, const Number factor, const unsigned int size,
            const Position &position, const Get &get, const Put &put) {
    for_each_block(material, size, position, [&](const unsigned int first, const unsigned int end) {
      for (unsigned int q = first; q < end; ++q) {
        const Gradient gradient = get(q);
        for (unsigned int k = 0; k < 3 * n; ++k)
          gradient[k / 3][k % 3].store(&block.gradients[k][(q - first) * width]);
      }
      law.flux(block, factor);
      for (unsigned int q = first; q < end; ++q) {
        Gradient gradient;
        for (unsigned int k = 0; k < 3 * n; ++k)
          gradient[k / 3][k % 3].load(&block.gradients[k][(q - first) * width]);
        put(q, gradient);
      }
    });
  }

private:
  static constexpr unsigned int width = Wide<Number>::size(), per_block = LawBlock<Number>::capacity / width;

  template <typename Position, typename Work>
  void for_each_block(const unsigned int material, const unsigned int size, const Position &position,
                      const Work &work) {
    block.material = material;
    for (unsigned int first = 0; first < size; first += per_block) {
      const unsigned int end = std::min(first + per_block, size);
      block.size = (end - first) * width;
      for (unsigned int q = first; with_positions && q < end; ++q) {
        const auto point = position(q);
        for (unsigned int axis = 0; axis < 3; ++axis)
          point[axis].store(&block.positions[axis][(q - first) * width]);
      }
      work(first, end);
    }
  }

  const Law &law;
  bool with_positions;
  LawBlock<Number> block;
};

} // namespace jiban::hexahedral
