#pragma once

#include <jiban/signal/input_motion.h>

// How the records given as east, north and up combine. Each function takes these three channels, of which an
// absent one has no samples, and throws InputError.

namespace jiban {

inline constexpr std::array<const char *, 3> record_parameters = {"Input motion/East", "Input motion/North",
                                                                  "Input motion/Up"};

/// For messages: "Input motion/East (record.csv, ew)".
std::string record_label(const MotionSettings &settings, std::size_t component);

/// The acceleration along the model's axes for a unit value of each channel.
std::array<std::array<double, 3>, 3> component_effects(const MotionSettings &settings,
                                                       const std::vector<Channel> &channels,
                                                       double true_north, Warnings &warnings);

/// The model's time of each channel's first sample.
std::vector<double> component_delays(const MotionSettings &settings, const std::vector<Channel> &channels);

} // namespace jiban
