#pragma once

#include "signal/formats.h"

namespace jiban {

/// The lines of free text above the samples of a record.
using Titles = std::vector<std::string>;

/// In seconds, from a step or a rate such as `dt = 5 ms` or `Sample rate (Hz): 200`.
std::optional<double> titled_step(const Titles &titles);

/// The number of samples in a channel.
std::optional<double> titled_count(const Titles &titles);

/// A channel without samples that has the stated unit, quantity, direction, sensor and start.
StoredChannel titled_channel(const Titles &titles);

} // namespace jiban
