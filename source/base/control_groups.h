#pragma once

#include <filesystem>

/// The limits that a container, a Slurm job or a systemd unit sets. They may stand in the process's own
/// control group or in any above it. `root` is that of the file system. Infinity means that there is no
/// limit.
namespace jiban::control_groups {

/// In bytes.
double memory_limit(const std::filesystem::path &root = "/");

/// In cores' worth of time.
double core_limit(const std::filesystem::path &root = "/");

} // namespace jiban::control_groups
