#pragma once

#include "kernels/prefetcher.h"
#include "kernels/simd.h"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace jiban::kernels {

/// The value at a place of a cell is the weighted sum of its nodes' values, and zero if it has none.
struct NodeShare {
  unsigned int place, node;
  double weight;
};

using NodeShares = std::vector<NodeShare>;

/// Moves values between a vector and the lanes of an array [component][place]. Three or four entries that
/// follow each other in every lane move together, which beats the processor's gathers and scatters.
template <typename Number>
class LaneAccess {
  struct Pattern;

public:
  using Real = Pack<Number>;

  /// Makes them for one kind of vector. Those that differ only by a shift share their tables, which then stay
  /// in the cache.
  class Maker {
  public:
    /// The entries include the ghosts.
    Maker(const unsigned int n_components, const std::size_t n_entries)
        : n_components(n_components), n_entries(n_entries) {}

    /// An empty lane reads any entries, and must add zeros.
    LaneAccess make(const std::vector<std::optional<NodeShares>> &by_lane, unsigned int n_places);

  private:
    unsigned int n_components;
    std::size_t n_entries;
    std::map<std::vector<unsigned int>, std::shared_ptr<const Pattern>> known;
  };

  /// Whether it was made.
  explicit operator bool() const { return pattern != nullptr; }

  void read(const Number *src, Real *values) const;

  /// The transpose. It changes the values.
  void add(Real *values, Number *dst) const;

  CacheLines<Number> lines_of(const Number *vector) const;

  /// With its share of the tables.
  std::size_t memory_consumption() const;

private:
  std::size_t origin = 0; ///< The entry from which the pattern counts.
  std::shared_ptr<const Pattern> pattern;
};

} // namespace jiban::kernels
