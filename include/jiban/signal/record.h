#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace jiban {

/// Standard gravity in m/s2: the unit g.
inline constexpr double standard_gravity = 9.80665;

/// Where the positive values of a channel point, as far as its file says.
struct Direction {
  std::optional<double> inclination = {}; ///< Degrees from up: 0 is up, 90 horizontal and 180 down.
  std::optional<double> azimuth = {}; ///< Degrees clockwise from true north; only for a horizontal channel.
  bool nominal = false; ///< Whether the azimuth is only that of a name such as `NS`, which a sensor may miss.
};

/// Where the file says that its sensor was.
enum class Sensor { unknown, surface, borehole };

/// One component of a recording, as stored: no filter, and no offset removed unless the format calls for it.
struct Channel {
  std::string name;      ///< Empty if the file gives none.
  std::string recording; ///< Equal for the components of one recording; empty if the file does not tell.
  bool vertical = false; ///< Whether the file says so.
  double step = 0;       ///< Seconds between samples.
  std::vector<double> acceleration; ///< In m/s2; at least two samples.
  Direction direction = {};
  Sensor sensor = Sensor::unknown;
  std::optional<double> start = {}; ///< The time of the first sample in s, if the file gives it.
  bool dated = false;               ///< Whether `start` counts from 1970, and not from the file's own zero.
  bool is_peer = false;             ///< Whether the file has PEER's format.

  /// Seconds from the first sample to the last; zero without samples.
  double duration() const {
    return acceleration.empty() ? 0 : step * static_cast<double>(acceleration.size() - 1);
  }
};

/// The unit that the user gave for the records.
struct GivenUnit {
  std::string name;      ///< `g`, `m/s2`, `gal` or `cm/s2`; empty if the files must state it.
  std::string parameter; ///< What messages call the place to give it, such as `--unit`.
};

/// All channels of acceleration in a file, whose format is recognised by its content. Throws InputError.
std::vector<Channel> read_record(const std::filesystem::path &file, const GivenUnit &unit);

/// The channel with a name, or else with a number counted from 1. An empty choice means the only channel of
/// acceleration. Throws InputError.
Channel read_channel(const std::filesystem::path &file, const std::string &choice, const GivenUnit &unit);

/// By how many seconds each channel starts after the earliest one. Channels with a date are compared with
/// each other, and so are those without. A channel that states no start has no delay.
std::vector<double> start_delays(const std::vector<Channel> &channels);

} // namespace jiban
