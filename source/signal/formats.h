#pragma once

#include "signal/direction.h"
#include "signal/record_text.h"

#include <jiban/signal/record.h>

namespace jiban {

/// A channel as its format's reader finds it, before units and limits are checked.
struct StoredChannel : Channel {
  std::string unit; ///< That of the values in `acceleration`, as the file spells it; empty if it does not.
  std::string other_quantity; ///< What the values are, such as "velocity", if not acceleration.
};

using StoredChannels = std::vector<StoredChannel>;

/// Throws an InputError that says what the file is, and lists the formats that are read.
[[noreturn]] void refuse_format(const std::filesystem::path &file, const std::string &what,
                                const std::string &remedy);

/// Throws InputError if a unit is given and is none of acceleration.
void check_given_unit(const GivenUnit &unit);

/// Takes the start from a date, if there is one.
inline void set_date(StoredChannel &channel, const std::optional<double> date, const double offset = 0) {
  channel.dated = date.has_value();
  if (date)
    channel.start = *date + offset;
}

/// Sensors in vaults and post holes, a few metres down, count as being at the surface.
inline Sensor sensor_at_depth(const double metres) {
  return metres > 5 ? Sensor::borehole : Sensor::surface;
}

// Each reader throws InputError.
StoredChannels read_peer(const RecordText &text);
StoredChannels read_knet(const RecordText &text);
StoredChannels read_jma(const RecordText &text);
StoredChannels read_esm(const RecordText &text);
StoredChannels read_smc(const RecordText &text);
StoredChannels read_csmip(const RecordText &text);
StoredChannels read_cosmos(const RecordText &text);
StoredChannels read_columns(const RecordText &text);

bool is_sac(std::string_view bytes);
StoredChannels read_sac(const std::filesystem::path &file, std::string_view bytes);

bool is_miniseed(const std::string &bytes);
StoredChannels read_miniseed(const std::filesystem::path &file, std::string bytes);

} // namespace jiban
