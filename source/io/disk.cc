#include "io/disk.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <fstream>

namespace jiban {

void Checksum::add(const std::string_view more) {
  bytes += more.size();
  if (!more.empty())
    crc = crc32_z(crc, reinterpret_cast<const Bytef *>(more.data()), more.size());
}

void Checksum::add_file(const std::filesystem::path &file) {
  std::ifstream in(file, std::ios::binary);
  for (std::string buffer(1 << 20, '\0'); in.read(buffer.data(), buffer.size()).gcount() > 0;)
    add({buffer.data(), static_cast<std::size_t>(in.gcount())});
}

void fail_to_write(const std::filesystem::path &path) {
  throw RunError(concat("Cannot write ", path.string(), ": ", std::strerror(errno),
                        ". Free some space, or choose another Output/Directory."));
}

void force_to_disk(const std::filesystem::path &path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some network file systems have no such call for folders.
  const int cause = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL) ? 0 : errno;
  if (descriptor >= 0)
    close(descriptor);
  if (errno = cause; cause != 0)
    fail_to_write(path);
}

} // namespace jiban
