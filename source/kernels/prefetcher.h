#pragma once

#include <algorithm>
#include <vector>

namespace jiban::kernels {

/// Some entries of a vector, one in each cache line.
template <typename Number>
struct CacheLines {
  /// Asks the cache for the first ones, and drops them.
  void fetch(const std::size_t most = -1) {
    const std::size_t taken = std::min(most, count);
    for (std::size_t k = 0; k < taken; ++k)
      __builtin_prefetch(vector + entries[k], 0, 2);
    entries += taken;
    count -= taken;
  }

  const Number *vector;
  const unsigned int *entries;
  std::size_t count;
};

/// Spreads many requests over the stages of a computation, as the processor would stall on all at once.
template <typename Number>
class Prefetcher {
public:
  void clear() {
    lists.clear();
    next = total = 0;
  }

  void add(const CacheLines<Number> &lines) {
    lists.push_back(lines);
    total += lines.count;
  }

  /// Asks for the share of one stage.
  void advance() {
    constexpr std::size_t n_stages = 16;
    for (std::size_t left = total / n_stages + 1; left > 0 && next < lists.size();) {
      CacheLines<Number> &lines = lists[next];
      const std::size_t taken = std::min(left, lines.count);
      lines.fetch(taken);
      left -= taken;
      next += lines.count == 0 ? 1 : 0;
    }
  }

private:
  std::vector<CacheLines<Number>> lists;
  std::size_t next = 0, total = 0;
};

} // namespace jiban::kernels
