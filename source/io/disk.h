#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace jiban {

/// The length and the CRC-32 of some bytes.
struct Checksum {
  std::uint64_t bytes = 0;
  std::uint32_t crc = 0;

  void add(std::string_view more);

  /// Adds as much of a file as can be read.
  void add_file(const std::filesystem::path &file);

  bool operator==(const Checksum &other) const { return bytes == other.bytes && crc == other.crc; }
};

/// Waits until a file, or a folder's list of names, is on the disk. Throws RunError.
void force_to_disk(const std::filesystem::path &path);

/// Says why `errno` kept a file from being written.
[[noreturn]] void fail_to_write(const std::filesystem::path &path);

} // namespace jiban
