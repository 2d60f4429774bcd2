#include "base/control_groups.h"

#include <jiban/base/machine.h>
#include <jiban/base/text.h>

#include <unistd.h>

#include <cmath>
#include <iomanip>

namespace jiban {

double usable_memory() {
  return std::min(double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGE_SIZE)),
                  control_groups::memory_limit());
}

double core_quota() {
  return control_groups::core_limit();
}

const char *instruction_set() {
#if defined(__AVX512F__)
  return "AVX-512";
#elif defined(__AVX2__)
  return "AVX2";
#elif defined(__AVX__)
  return "AVX";
#else
  return "portable";
#endif
}

unsigned int simd_lanes() {
#if defined(__AVX512F__)
  return 16;
#elif defined(__AVX__)
  return 8;
#else
  return 4;
#endif
}

std::string memory_text(const double bytes) {
  return bytes < 1e9 ? concat(std::lround(bytes / 1e6), " MB")
                     : concat(std::fixed, std::setprecision(1), bytes / 1e9, " GB");
}

} // namespace jiban
