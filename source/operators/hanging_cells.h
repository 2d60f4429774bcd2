#pragma once

#include "base/tasks.h"
#include "kernels/node_copies.h"

#include <jiban/operators/space.h>

#include <unordered_map>

namespace jiban {

/// Vectors of their own for some cells of a displacement, in which hanging nodes are nodes like any other.
template <typename Number>
class HangingCells {
public:
  /// Returns the number of a listed node in those vectors.
  unsigned int add(const Space &space, const unsigned int listed) {
    if (listed == fixed_node)
      return listed;
    const auto [entry, is_new] = numbers.try_emplace(listed, numbers.size());
    const unsigned int number = entry->second;
    if (is_new && !space.is_hanging(listed))
      copies.push_back({number, listed});
    if (!is_new || !space.is_hanging(listed))
      return number;

    std::vector<unsigned int> parents;
    space.for_each_share(listed, [&](const unsigned int parent, double) { parents.push_back(parent); });
    const auto [known, is_first] = family_of.try_emplace(parents, families.size());
    if (is_first) {
      families.push_back({all_parents.size(), parents.size()});
      all_parents.insert(all_parents.end(), parents.begin(), parents.end());
    }
    Family &family = families[known->second];
    family.children.push_back(number);
    space.for_each_share(listed,
                         [&](unsigned int, const double weight) { family.weights.push_back(weight); });
    return number;
  }

  unsigned int size() const { return numbers.size(); }

  /// Calls `work(forces, values)` with the values of src, and adds the forces to dst unless that is null.
  template <typename Work>
  void apply(Number *dst, const Number *src, const Work &work) const {
    // A node is read with one number of the next.
    values.resize(3 * size() + 1);
    forces.resize(values.size());
    of_parents.resize(all_parents.size());
    for_each(copies, copies_per_task, [&](const Copy &copy) {
      std::memcpy(&values[3UL * copy.number], src + 3UL * copy.origin, 3 * sizeof(Number));
    });
    for_each(families, families_per_task, [&](const Family &family) { interpolate(family, src); });
    work(dst != nullptr ? forces.data() : nullptr, values.data());
    if (dst == nullptr)
      return;
    for_each(families, families_per_task, [&](const Family &family) { condense(family); });
    for_each(copies, copies_per_task, [&](const Copy &copy) {
      kernels::add_to_node(dst + 3UL * copy.origin, kernels::load_unaligned(&forces[3UL * copy.number]));
    });
    for (std::size_t k = 0; k < all_parents.size(); ++k)
      kernels::add_to_node(dst + 3UL * all_parents[k], of_parents[k]);
    std::fill(forces.begin(), forces.end(), 0);
  }

private:
  using Slot = kernels::Slot<Number>;

  static constexpr std::size_t copies_per_task = 4096, families_per_task = 32;

  struct Copy {
    unsigned int number, origin;
  };

  /// The hanging nodes of one coarse face or edge.
  struct Family {
    std::size_t first_parent, n_parents;
    std::vector<unsigned int> children = {};
    std::vector<Number> weights = {}; ///< By child and parent.
  };

  template <typename Item, typename Visit>
  static void for_each(const std::vector<Item> &items, const std::size_t per_task, const Visit &visit) {
    for_ranges(items.size(), per_task, [&](const std::size_t begin, const std::size_t end) {
      std::for_each(items.begin() + begin, items.begin() + end, visit);
    });
  }

  /// Calls `work(first, count)` for groups of children. Several at once keep the processor's adders busy.
  template <typename Work>
  static void for_children(const Family &family, const Work &work) {
    constexpr std::size_t at_once = 6;
    std::size_t child = 0;
    for (; child + at_once <= family.children.size(); child += at_once)
      work(child, std::integral_constant<std::size_t, at_once>());
    for (; child < family.children.size(); ++child)
      work(child, std::integral_constant<std::size_t, 1>());
  }

  void interpolate(const Family &family, const Number *src) const {
    const std::size_t n = family.n_parents;
    Slot *const parents = &of_parents[family.first_parent];
    for (std::size_t p = 0; p < n; ++p) {
      const Number *node = src + 3UL * all_parents[family.first_parent + p];
      parents[p] = Slot{node[0], node[1], node[2], 0};
    }
    for_children(family, [&](const std::size_t first, const auto count) {
      Slot sums[count] = {};
      for (std::size_t p = 0; p < n; ++p)
        for (std::size_t c = 0; c < count; ++c)
          sums[c] += family.weights[(first + c) * n + p] * parents[p];
      for (std::size_t c = 0; c < count; ++c)
        std::memcpy(&values[3UL * family.children[first + c]], &sums[c], 3 * sizeof(Number));
    });
  }

  void condense(const Family &family) const {
    const std::size_t n = family.n_parents;
    Slot *const parents = &of_parents[family.first_parent];
    std::fill_n(parents, n, Slot{});
    for_children(family, [&](const std::size_t first, const auto count) {
      Slot children[count];
      for (std::size_t c = 0; c < count; ++c)
        children[c] = kernels::load_unaligned(&forces[3UL * family.children[first + c]]);
      const Number *const weights = &family.weights[first * n];
      for (std::size_t p = 0; p < n; ++p) {
        Slot sum = parents[p];
        for (std::size_t c = 0; c < count; ++c)
          sum += weights[c * n + p] * children[c];
        parents[p] = sum;
      }
    });
  }

  std::unordered_map<unsigned int, unsigned int> numbers;
  std::map<std::vector<unsigned int>, std::size_t> family_of;
  std::vector<Copy> copies;
  std::vector<Family> families;
  std::vector<unsigned int> all_parents; ///< In the space, family after family.
  mutable std::vector<Number> values, forces;
  mutable std::vector<Slot> of_parents;
};

} // namespace jiban
