#pragma once

#include <mpi.h>

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace jiban {

/// The output directory. A hidden list in it names the files that Jiban wrote, and no others are ever
/// replaced or removed. Names are relative to the directory.
class ResultsFolder {
public:
  static inline const std::string list_name = ".jiban_files";

  /// Changes nothing yet. Throws InputError on all ranks if the folder holds results and `overwrite` is
  /// off, if someone else's file has one of the run's names, if one of the run's `inputs` is an earlier
  /// result, or if the folder cannot be written.
  ResultsFolder(const std::filesystem::path &path, const std::vector<std::string> &names,
                const std::vector<std::filesystem::path> &inputs, bool overwrite, MPI_Comm communicator);

  /// Adds files of the run, before open(). Throws InputError on all ranks if someone else's has such a name.
  void reserve(const std::vector<std::string> &more);

  /// The results that a folder holds.
  static std::vector<std::string> earlier_names(const std::filesystem::path &root);

  /// Removes the earlier results, but those for which `keep` says so on rank 0, and makes the folders. All
  /// ranks call it.
  void open(const std::function<bool(const std::string &name)> &keep = {}) const;

  const std::filesystem::path &path() const { return root; }

  /// Writes one of the run's files from the calling rank. Throws RunError there: see collectively(). A failed
  /// write leaves no part of itself.
  void write(const std::string &name, const std::function<void(std::ostream &)> &content,
             std::ios::openmode mode = std::ios::trunc) const;

private:
  void check(const std::vector<std::filesystem::path> &inputs, bool overwrite) const;

  std::filesystem::path root;
  std::vector<std::string> names;
  MPI_Comm communicator;
};

} // namespace jiban
