#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// As JSON, the parameters that a resumed run must share with its checkpoint. Checksums stand for the input
/// files, which may therefore move.
std::string describe_physics(const Parameters &parameters, const Site &site);

/// Names the parameters and files in which two such descriptions differ. Empty if they do not.
std::string physics_changes(const std::string &present, const std::string &saved);

/// The description with which a run began. It tells whose results a folder holds before there is a
/// checkpoint.
inline constexpr const char *physics_file = ".jiban_physics";

/// The changes against that file in a folder, if it has a sound one.
std::optional<std::string> changes_since_start(const std::string &present,
                                               const std::filesystem::path &folder);

} // namespace jiban
