#include "io/disk.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/io/results_folder.h>
#include <jiban/parallel/collective.h>

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

namespace jiban {

namespace fs = std::filesystem;

namespace {

bool is_present(const fs::path &path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// Refuses a folder that neither is, nor could be made, a writable one.
void check_folder(fs::path folder) {
  while (!is_present(folder))
    folder = folder.parent_path();
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored) || access(folder.c_str(), W_OK | X_OK) != 0)
    throw InputError(concat("Output/Directory: ", folder.string(),
                            " is not a folder that can be written. Choose another directory."));
}

} // namespace

ResultsFolder::ResultsFolder(const fs::path &path, const std::vector<std::string> &names,
                             const std::vector<fs::path> &inputs, const bool overwrite, MPI_Comm communicator)
    : root(fs::absolute(path)), communicator(communicator) {
  on_first_rank(communicator, [&] { check(inputs, overwrite); });
  reserve(names);
}

std::vector<std::string> ResultsFolder::earlier_names(const fs::path &root) {
  std::vector<std::string> result;
  if (is_present(root / list_name))
    for (const std::string &line : read_lines(root / list_name)) {
      const fs::path name(line);
      const bool stays_inside = name.is_relative() && std::count(name.begin(), name.end(), "..") == 0;
      if (!line.empty() && stays_inside && is_present(root / name))
        result.push_back(line);
    }
  return result;
}

void ResultsFolder::check(const std::vector<fs::path> &inputs, const bool overwrite) const {
  check_folder(root);
  const std::vector<std::string> earlier = earlier_names(root);
  if (!earlier.empty() && !overwrite)
    throw InputError(concat("Output/Directory: ", root.string(),
                            " already holds results. Choose another directory, or pass --overwrite."));

  for (const std::string &name : earlier)
    for (const fs::path &input : inputs)
      if (std::error_code ignored; fs::equivalent(root / name, input, ignored))
        throw InputError(concat("Output/Directory: --overwrite would remove ", input.string(),
                                ", which this run reads. Choose another directory."));
}

void ResultsFolder::reserve(const std::vector<std::string> &more) {
  on_first_rank(communicator, [&] {
    const std::vector<std::string> earlier = earlier_names(root);
    const std::set<std::string> own(earlier.begin(), earlier.end());
    for (const std::string &name : more) {
      check_folder((root / name).parent_path());
      if (is_present(root / name) && own.count(name) == 0)
        throw InputError(concat("Output/Directory: the run would replace ", (root / name).string(),
                                ", which Jiban did not write according to its list ", list_name,
                                ". Move that file, or choose another directory."));
    }
  });
  names.insert(names.end(), more.begin(), more.end());
}

void ResultsFolder::open(const std::function<bool(const std::string &)> &keep) const {
  on_first_rank(communicator, [&] {
    std::set<std::string> listed(names.begin(), names.end());
    try {
      for (const std::string &name : earlier_names(root))
        if (keep && keep(name))
          listed.insert(name);
        else
          fs::remove(root / name);
      for (const std::string &name : names)
        fs::create_directories((root / name).parent_path());

      // Half a list would make the run's own files look like someone else's.
      write(list_name + ".new", [&](std::ostream &out) {
        for (const std::string &name : listed)
          out << name << '\n';
      });
      force_to_disk(root / (list_name + ".new"));
      fs::rename(root / (list_name + ".new"), root / list_name);
    } catch (const fs::filesystem_error &error) {
      throw RunError(concat("Cannot prepare ", error.path1().string(), ": ", error.code().message(),
                            ". Choose another Output/Directory."));
    }
  });
}

void ResultsFolder::write(const std::string &name, const std::function<void(std::ostream &)> &content,
                          const std::ios::openmode mode) const {
  const fs::path file = root / name;
  std::error_code absent, ignored;
  const std::uintmax_t size = fs::file_size(file, absent);
  std::ofstream out(file, mode | std::ios::binary);
  if (!out)
    fail_to_write(file);
  content(out);
  out.close();
  if (out)
    return;
  const int cause = errno;
  if ((mode & std::ios::app) != 0 && !absent)
    fs::resize_file(file, size, ignored);
  else
    fs::remove(file, ignored);
  errno = cause;
  fail_to_write(file);
}

} // namespace jiban
