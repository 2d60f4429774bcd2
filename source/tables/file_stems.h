#pragma once

#include <map>
#include <string>

namespace jiban {

/// Turns users' names into file names that stay in their folder, and that differ on any file system.
class FileStems {
public:
  /// Throws an InputError about `place` if the name is empty, too long, or like an earlier one.
  std::string add(const std::string &name, const std::string &place);

private:
  std::map<std::string, std::string> seen; ///< As typed, by their lower case.
};

} // namespace jiban
