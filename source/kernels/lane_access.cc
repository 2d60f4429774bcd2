#include "kernels/lane_access.h"

#include <algorithm>

namespace jiban::kernels {

namespace {

constexpr unsigned int any_entry = ~0U;

/// An irregular mesh repeats no pattern.
constexpr std::size_t most_known = 1000;

} // namespace

template <typename Number>
struct LaneAccess<Number>::Pattern {
  using Entries = std::array<unsigned int, lanes<Number>>;

  struct Run {
    std::array<std::uint16_t, 4> targets; ///< In a run of three, the last repeats the first.
    Entries firsts;
  };

  /// A row of the array.
  struct Single {
    std::uint16_t target;
    Entries entries;
  };

  /// Of a number in the array, counted over all lanes.
  struct Term {
    unsigned int target, entry;
    Number weight;
  };

  Pattern(const std::vector<std::optional<NodeShares>> &by_lane, const unsigned int n_places,
          const unsigned int n, const unsigned int first_node, const std::size_t room) {
    std::vector<Single> rows(std::size_t(n) * n_places);
    for (unsigned int row = 0; row < rows.size(); ++row) {
      rows[row].target = row % n * n_places + row / n;
      rows[row].entries.fill(any_entry);
    }
    for (unsigned int lane = 0; lane < by_lane.size(); ++lane) {
      if (!by_lane[lane])
        continue;
      std::vector<unsigned int> counts(n_places);
      for (const NodeShare &share : *by_lane[lane])
        ++counts[share.place];
      for (const auto &[place, node, weight] : *by_lane[lane])
        for (unsigned int c = 0, entry = n * (node - first_node); c < n; ++c, ++entry) {
          if (Single &row = rows[n * place + c]; counts[place] == 1 && weight == 1)
            row.entries[lane] = entry;
          else
            terms.push_back({row.target * lanes<Number> + lane, entry, Number(weight)});
          lines.push_back(entry - entry % (64 / sizeof(Number)));
        }
    }
    std::sort(lines.begin(), lines.end());
    lines = {lines.begin(), std::unique(lines.begin(), lines.end())};
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Single &a, const Single &b) { return a.entries < b.entries; });
    for (; !rows.empty() &&
           *std::min_element(rows.back().entries.begin(), rows.back().entries.end()) == any_entry;
         rows.pop_back())
      blank_rows.push_back(rows.back().target);
    for (const auto &[target, entries] : rows)
      for (unsigned int lane = 0; lane < by_lane.size(); ++lane)
        if (by_lane[lane] && entries[lane] == any_entry)
          blanks.push_back(target * lanes<Number> + lane);
    arrange(rows, room);
  }

  /// How many rows, up to ten, follow each other in each lane from `firsts` on.
  static unsigned int stretch(const Single *rows, const std::size_t most, Entries &firsts) {
    firsts.fill(any_entry);
    unsigned int length = 0;
    for (; length < std::min<std::size_t>(most, 10); ++length)
      for (unsigned int lane = 0; lane < firsts.size(); ++lane)
        if (const unsigned int entry = rows[length].entries[lane]; entry != any_entry) {
          if (entry < length || (firsts[lane] != any_entry && entry - length != firsts[lane]))
            return length;
          firsts[lane] = entry - length;
        }
    return length;
  }

  void arrange(const std::vector<Single> &rows, const std::size_t room) {
    for (std::size_t k = 0; k < rows.size();) {
      Entries firsts;
      const unsigned int length = stretch(&rows[k], rows.size() - k, firsts);
      std::replace(firsts.begin(), firsts.end(), any_entry, 0U);
      if (length < 3 || *std::max_element(firsts.begin(), firsts.end()) + std::size_t(4) > room) {
        Entries &entries = singles.emplace_back(rows[k++]).entries;
        std::replace(entries.begin(), entries.end(), any_entry, 0U);
        continue;
      }
      const bool is_short = length == 3 || length == 6 || length == 9;
      runs.push_back(
          {{rows[k].target, rows[k + 1].target, rows[k + 2].target, rows[is_short ? k : k + 3].target},
           firsts});
      k += is_short ? 3 : 4;
    }
    runs.shrink_to_fit();
    singles.shrink_to_fit();
  }

  std::vector<Run> runs;
  std::vector<Single> singles;
  std::vector<unsigned int> blanks; ///< The numbers that are not plain copies of an entry.
  std::vector<std::uint16_t> blank_rows;
  std::vector<Term> terms;
  std::vector<unsigned int> lines; ///< An entry in each cache line that is used.
};

template <typename Number>
LaneAccess<Number> LaneAccess<Number>::Maker::make(const std::vector<std::optional<NodeShares>> &by_lane,
                                                   const unsigned int n_places) {
  const auto for_each_share = [&](const auto &use) {
    for (const std::optional<NodeShares> &lane : by_lane)
      if (lane)
        std::for_each(lane->begin(), lane->end(), use);
  };
  unsigned int lowest = any_entry, highest = 0;
  bool is_plain = true;
  for_each_share([&](const NodeShare &share) {
    lowest = std::min(lowest, share.node);
    highest = std::max(highest, share.node);
    is_plain = is_plain && share.weight == 1;
  });
  lowest = std::min(lowest, highest);
  LaneAccess result;
  result.origin = std::size_t(n_components) * lowest;
  const std::size_t room = std::min(n_entries, std::size_t(n_components) * (highest + 1) + 3) - result.origin;

  std::vector<unsigned int> key = {n_places, unsigned(room)};
  for (const std::optional<NodeShares> &lane : by_lane)
    key.push_back(lane ? lane->size() : any_entry);
  for_each_share([&](const NodeShare &share) { key.insert(key.end(), {share.place, share.node - lowest}); });
  if (const auto found = known.find(key); is_plain && found != known.end()) {
    result.pattern = found->second;
    return result;
  }
  result.pattern = std::make_shared<Pattern>(by_lane, n_places, n_components, lowest, room);
  if (known.size() == most_known)
    known.clear();
  if (is_plain)
    known.emplace(std::move(key), result.pattern);
  return result;
}

template <typename Number>
void LaneAccess<Number>::read(const Number *src, Real *values) const {
  src += origin;
  for (const auto &[targets, firsts] : pattern->runs) {
    const std::array<Real, 4> rows = gather_four(src, firsts.data());
    values[targets[3]] = rows[3];
    for (unsigned int k = 0; k < 3; ++k)
      values[targets[k]] = rows[k];
  }
  for (const auto &[target, entries] : pattern->singles) {
    Real row;
#pragma GCC unroll 16
    for (unsigned int lane = 0; lane < lanes<Number>; ++lane)
      row[lane] = src[entries[lane]];
    values[target] = row;
  }
  for (const unsigned int row : pattern->blank_rows)
    values[row] = Real{};
  auto *const numbers = reinterpret_cast<Number *>(values);
  for (const unsigned int blank : pattern->blanks)
    numbers[blank] = 0;
  for (const auto &[target, entry, weight] : pattern->terms)
    numbers[target] += weight * src[entry];
}

template <typename Number>
void LaneAccess<Number>::add(Real *values, Number *dst) const {
  dst += origin;
  auto *const numbers = reinterpret_cast<Number *>(values);
  for (const auto &[target, entry, weight] : pattern->terms)
    dst[entry] += weight * numbers[target];
  for (const unsigned int blank : pattern->blanks)
    numbers[blank] = 0;
  for (const auto &[targets, firsts] : pattern->runs)
    scatter_four<Number>({values[targets[0]], values[targets[1]], values[targets[2]],
                          targets[3] == targets[0] ? Real{} : values[targets[3]]},
                         dst, firsts.data());
  for (const auto &[target, entries] : pattern->singles) {
#pragma GCC unroll 16
    for (unsigned int lane = 0; lane < lanes<Number>; ++lane)
      dst[entries[lane]] += numbers[target * lanes<Number> + lane];
  }
}

template <typename Number>
CacheLines<Number> LaneAccess<Number>::lines_of(const Number *vector) const {
  return {vector + origin, pattern->lines.data(), pattern->lines.size()};
}

template <typename Number>
std::size_t LaneAccess<Number>::memory_consumption() const {
  const auto bytes = [](const auto &...lists) { return (... + (lists.size() * sizeof(lists[0]))); };
  return !pattern ? 0
                  : bytes(pattern->runs, pattern->singles, pattern->blanks, pattern->blank_rows,
                          pattern->terms, pattern->lines) /
                        pattern.use_count();
}

template class LaneAccess<float>;
template class LaneAccess<double>;

} // namespace jiban::kernels
