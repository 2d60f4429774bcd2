#pragma once

#include "signal/formats.h"

namespace jiban {

/// What the free text above the samples of a record says about them.
class Titles {
public:
  explicit Titles(std::vector<std::string> lines) : lines(std::move(lines)) {}

  /// In seconds, from a step or a rate such as `dt = 5 ms` or `Sample rate (Hz): 200`.
  std::optional<double> step() const;

  /// The number of samples in a channel.
  std::optional<double> count() const;

  /// A channel without samples that has the stated unit, quantity, direction, sensor and start.
  StoredChannel describe() const;

private:
  /// A channel code, if there is one, serves where no component is named.
  Direction direction(const std::string &code) const;

  /// The groups of a pattern in the lowest line that has it; empty if there is none.
  std::vector<std::string> find(const std::string &pattern) const;

  std::vector<std::string> lines;
};

} // namespace jiban
