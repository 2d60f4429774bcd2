#include "study/physics.h"

#include "geo/dataset_files.h"
#include "io/disk.h"

#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include <fstream>

namespace jiban {

namespace {

using Description = nlohmann::ordered_json;

bool may_change(const std::string &name) {
  static const std::set<std::string> free = {"Discretization/End time", "Discretization/Run-out time",
                                             "Output/Directory",        "Output/Periods",
                                             "Output/Report",           "Output/Checkpoint every"};
  return free.count(name) > 0 || (boost::starts_with(name, "Solver/") && name != "Solver/Device");
}

bool names_maps(const std::string &name) {
  return name == "Ground/Profile" || name == "Ground/Terrain" || name == "Ground/Water table" ||
         name == "Buildings/Footprints";
}

/// A dataset may be a folder, or have files beside it for its attributes and its place on the map.
void add_dataset(const std::filesystem::path &path, Checksum &checksum) {
  std::error_code ignored;
  std::set<std::filesystem::path> members;
  for (const auto &entry : std::filesystem::directory_iterator(path, ignored))
    members.insert(entry.path());
  for (const std::string extension : {".dbf", ".prj", ".hdr", ".tfw"})
    for (const std::string &spelling : {extension, boost::to_upper_copy(extension)})
      members.insert(std::filesystem::path(path).replace_extension(spelling));
  members.insert(path);
  for (const std::filesystem::path &member : members)
    if (std::filesystem::is_regular_file(member, ignored))
      checksum.add_file(member);
}

/// However the numbers are written, and the words too unless they name files of results.
bool means_the_same(const std::string &name, const std::string &first, const std::string &second) {
  if (name == "Solver/Device")
    return (normalize_name(first) == "cpu") == (normalize_name(second) == "cpu");
  if (name == "Output/Snapshot every")
    return (to_number(first) == 0.) == (to_number(second) == 0.);
  std::vector<std::string> a, b;
  boost::split(a, first, boost::is_any_of(",;:"));
  boost::split(b, second, boost::is_any_of(",;:"));
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](const std::string &x, const std::string &y) {
    if (const auto u = to_number(x), v = to_number(y); u && v)
      return std::abs(*u - *v) <= 1e-12 * std::abs(*u);
    if (name == "Source/Time function") // In a formula a hyphen is no space.
      return boost::iequals(boost::erase_all_copy(x, " "), boost::erase_all_copy(y, " "));
    return name == "Output/Receivers" ? trim(x) == trim(y) : normalize_name(x) == normalize_name(y);
  });
}

} // namespace

std::string describe_physics(const Parameters &parameters, const Site &site) {
  Description all = Description::object();
  for (auto [name, value, is_default] : parameters.values()) {
    if (may_change(name))
      continue;
    Checksum checksum, members;
    for (const auto &[parameter, path] : site.all_input_files()) {
      if (parameter != name || path.empty())
        continue;
      const std::vector<std::filesystem::path> files =
          names_maps(name) ? dataset_files(path) : std::vector<std::filesystem::path>();
      if (std::error_code ignored; files.empty() && !std::filesystem::exists(path, ignored))
        continue;
      boost::replace_first(value, path.string(), "FILE");
      add_dataset(path, checksum);
      // Their order depends on where they lie, and their sum does not.
      for (const std::filesystem::path &file : files) {
        Checksum own;
        own.add_file(file);
        members = {members.bytes + own.bytes, members.crc + own.crc};
      }
    }
    all[name] = {{"value", value},
                 {"default", is_default},
                 {"files", {checksum.bytes, checksum.crc}},
                 {"members", {members.bytes, members.crc}}};
  }
  return all.dump(-1, ' ', false, Description::error_handler_t::replace);
}

std::string physics_changes(const std::string &present, const std::string &saved) {
  const Description now = Description::parse(present), then = Description::parse(saved);
  std::vector<std::string> changes;
  for (const auto &item : now.items()) {
    const std::string &name = item.key(), value = item.value().at("value");
    // In format 1, which has no members, the processor and the device store their states differently.
    if (name == "Solver/Device" && then.contains(name) && then[name].contains("members"))
      continue;
    // A parameter that a later release adds has a default under which nothing changes.
    if (!then.contains(name)) {
      if (item.value().at("default") == false)
        changes.push_back(name + " was not set");
    } else if (const std::string old = then[name].at("value"); !means_the_same(name, value, old)) {
      changes.push_back(concat(name, " was '", old.substr(0, 80), "' and is '", value.substr(0, 80), "'"));
    } else if (item.value().at("files") != then[name].at("files") ||
               (then[name].contains("members") && item.value().at("members") != then[name].at("members"))) {
      changes.push_back("a file of " + name + " has another content");
    }
  }
  return boost::join(changes, "; ");
}

std::optional<std::string> changes_since_start(const std::string &present,
                                               const std::filesystem::path &folder) {
  std::ifstream file(folder / physics_file);
  const Description begun = Description::parse(file, nullptr, false);
  return begun.is_object() ? std::optional(physics_changes(present, begun.dump())) : std::nullopt;
}

} // namespace jiban
