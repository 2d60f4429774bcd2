#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// As JSON, the parameters that a resumed run must share with its checkpoint. Checksums stand for the input
/// files, which may therefore move.
std::string describe_physics(const Parameters &parameters, const Site &site);

/// Names the parameters and files in which two such descriptions differ. Empty if they do not.
std::string physics_changes(const std::string &present, const std::string &saved);

} // namespace jiban
