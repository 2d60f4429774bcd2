#include "base/control_groups.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

namespace jiban::control_groups {

namespace {

/// The folders of this process's groups and of their ancestors, in version 2 and for a controller of
/// version 1.
std::vector<std::filesystem::path> folders(const std::filesystem::path &root, const std::string &controller) {
  const std::filesystem::path mount = root / "sys/fs/cgroup";
  std::vector<std::filesystem::path> found = {mount, mount / controller};
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string number, names, group;
       std::getline(list, number, ':') && std::getline(list, names, ':') && std::getline(list, group);)
    if (names.empty() || (',' + names + ',').find(',' + controller + ',') != std::string::npos) {
      std::filesystem::path folder = names.empty() ? mount : mount / controller;
      for (const std::filesystem::path &name : std::filesystem::path(group).relative_path())
        found.push_back(folder /= name);
    }
  return found;
}

} // namespace

double memory_limit(const std::filesystem::path &root) {
  double bytes = HUGE_VAL;
  for (const std::filesystem::path &folder : folders(root, "memory"))
    for (const char *file : {"memory.max", "memory.limit_in_bytes"})
      if (double limit = 0; std::ifstream(folder / file) >> limit)
        bytes = std::min(bytes, limit);
  return bytes;
}

double core_limit(const std::filesystem::path &root) {
  double cores = HUGE_VAL;
  for (const std::filesystem::path &folder : folders(root, "cpu")) {
    double quota = 0, period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0)
      cores = std::min(cores, quota / period);
  }
  return cores;
}

} // namespace jiban::control_groups
