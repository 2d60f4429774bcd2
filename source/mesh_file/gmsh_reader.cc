// Gmsh trusts its input: a damaged file can crash it or make it take all memory. Starting it also changes the
// locale, the environment, the stack limit and the number of OpenMP threads. So it runs in a child process,
// which sends what it has read through a pipe.

#include "mesh_file/gmsh_reader.h"

#include "base/text_names.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <fcntl.h>
#include <gmsh.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <set>

namespace jiban::mesh_file {
namespace {

constexpr std::uintmax_t mebibyte = 1U << 20U;
constexpr std::uintmax_t max_file_mebibytes = 1024;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE *)>;

/// One end of a pipe. The same calls send values at one end and receive them at the other.
class Channel {
public:
  Channel(int descriptor, bool sends)
      : stream_(fdopen(descriptor, sends ? "w" : "r"), std::fclose), sends_(sends), good_(stream_) {}

  bool good() const { return good_; }

  void pass(std::string &error, GmshContent &content) {
    pass_array(error);
    pass_array(content.node_numbers);
    pass_array(content.coordinates);
    pass_bytes(&content.n_volumes, sizeof(content.n_volumes));
    pass_bytes(&content.n_partitions, sizeof(content.n_partitions));
    pass_size(content.blocks);
    for (ElementBlock &block : content.blocks) {
      for (int *const value : {&block.dimension, &block.type, &block.n_corners})
        pass_bytes(value, sizeof(int));
      pass_array(block.type_name);
      pass_size(block.groups);
      for (std::string &group : block.groups)
        pass_array(group);
      pass_array(block.numbers);
      pass_array(block.nodes);
    }
  }

private:
  void pass_bytes(void *data, std::size_t size) {
    for (std::size_t done = 0; good_ && done < size;) {
      char *const rest = static_cast<char *>(data) + done;
      errno = 0;
      const std::size_t count = sends_ ? std::fwrite(rest, 1, size - done, stream_.get())
                                       : std::fread(rest, 1, size - done, stream_.get());
      done += count;
      good_ = count > 0 || errno == EINTR;
    }
  }

  template <typename Container>
  void pass_size(Container &container) {
    std::size_t size = container.size();
    pass_bytes(&size, sizeof(size));
    container.resize(good_ ? size : 0);
  }

  template <typename Container>
  void pass_array(Container &container) {
    pass_size(container);
    pass_bytes(container.data(), container.size() * sizeof(typename Container::value_type));
  }

  File stream_;
  bool sends_, good_;
};

std::string bytes_at(std::FILE *stream, std::uintmax_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(0, pread(fileno(stream), bytes.data(), size, offset)));
  return bytes;
}

/// Whether the format is 2.x. Gmsh runs any text without the header as a script, which can call the shell.
bool check_header(const std::string &name, const std::string &start) {
  if (start.rfind("\xEF\xBB\xBF$MeshFormat", 0) == 0)
    throw InputError(name + ": the file starts with a byte-order mark, which Gmsh cannot read. Save it as "
                            "UTF-8 without one.");
  if (start.rfind("$MeshFormat", 0) != 0)
    throw InputError(name + ": this is not a Gmsh mesh, which starts with $MeshFormat. Mesh a geometry with "
                            "'gmsh -3 FILE.geo', or convert a mesh with 'gmsh FILE -save -o FILE.msh'.");
  std::string version;
  std::istringstream(start) >> version >> version;
  const double number = to_number(version).value_or(0);
  if (number != 4.1 && (number < 2 || number > 2.2))
    throw InputError(concat(name, ": the mesh format ", is_utf8(version) ? excerpt(version) : "of this file",
                            " is not supported. Save the mesh in format 4.1 or 2.2."));
  return number < 3;
}

/// Gmsh accepts some files that are cut short, even within the last number.
void check_end(const std::string &name, const std::string &end) {
  const std::string text = trim(end);
  const std::string last_line = trim(text.substr(text.find_last_of("\r\n") + 1));
  if (last_line.rfind("$End", 0) != 0)
    throw InputError(name + ": the file is cut short or damaged, as its last line is not one like "
                            "$EndElements. Copy or save it again.");
}

void lower_limit(decltype(RLIMIT_AS) resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

/// Silences this process, and bounds it by several times what a sound file of this size needs.
void confine(std::uintmax_t file_size) {
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(nowhere, standard);
  // The parent's handlers, such as MPI's, must not run here, and neither must its work at exit.
  for (int number = 1; number < NSIG; ++number)
    std::signal(number, SIG_DFL);
  std::atexit([] { _exit(1); });

  lower_limit(RLIMIT_CORE, 0);
  lower_limit(RLIMIT_CPU, 10 + 2 * file_size / mebibyte);
  if (rlim_t pages = 0; std::ifstream("/proc/self/statm") >> pages)
    lower_limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + 1024 * mebibyte + 50 * file_size);
}

std::vector<std::string> group_names(int dimension, int entity, bool is_format_2) {
  std::vector<int> groups;
  int parent_dimension = -1, parent = -1;
  gmsh::model::getParent(dimension, entity, parent_dimension, parent);
  if (!is_format_2)
    gmsh::model::getPhysicalGroupsForEntity(dimension, entity, groups);
  else if (const int group = parent_dimension == dimension ? parent : entity; group != 0)
    groups = {group};

  std::vector<std::string> names;
  for (const int group : groups) {
    std::string name;
    gmsh::model::getPhysicalName(dimension, std::abs(group), name);
    names.push_back(trim(name).empty() ? std::to_string(std::abs(group)) : name);
  }
  return names;
}

GmshContent load(const std::string &path, bool is_format_2) {
  gmsh::initialize(0, nullptr, false);
  gmsh::option::setNumber("General.Terminal", 0);
  gmsh::option::setNumber("General.AbortOnError", 2);
  gmsh::option::setNumber("General.NumThreads", 1);
  // Format 2 gives each element a group, but Gmsh keeps groups by entity, and converters often put all
  // elements into one entity. Switched, the groups become the entities.
  gmsh::option::setNumber("Mesh.SwitchElementTags", is_format_2 ? 1 : 0);
  // The borders between partitions are of no use, and Gmsh fails to find them in format 2.
  gmsh::option::setNumber("Mesh.PartitionCreateTopology", 0);
  gmsh::open(path);

  GmshContent content;
  std::vector<double> unused;
  gmsh::model::mesh::getNodes(content.node_numbers, content.coordinates, unused, -1, -1, false, false);
  gmsh::vectorpair entities;
  gmsh::model::getEntities(entities);
  std::set<int> partitions, volumes;
  for (const auto &[dimension, entity] : entities) {
    std::string kind;
    gmsh::model::getType(dimension, entity, kind);
    // Ghost cells are copies of those in other partitions.
    if (dimension < 2 || kind.rfind("Ghost", 0) == 0)
      continue;
    if (dimension == 3) {
      std::vector<int> own, elementary{entity};
      gmsh::model::getPartitions(dimension, entity, own);
      partitions.insert(own.begin(), own.end());
      if (is_format_2)
        gmsh::model::getPhysicalGroupsForEntity(dimension, entity, elementary);
      if (own.empty())
        volumes.insert(elementary.begin(), elementary.end());
    }
    if (entity < 0)
      throw std::runtime_error("a negative tag");
    std::vector<int> types;
    std::vector<std::vector<std::size_t>> numbers, nodes;
    gmsh::model::mesh::getElements(types, numbers, nodes, dimension, entity);
    for (std::size_t i = 0; i < types.size(); ++i) {
      ElementBlock block;
      int order = 0, n_nodes = 0;
      block.type = types[i];
      gmsh::model::mesh::getElementProperties(block.type, block.type_name, block.dimension, order, n_nodes,
                                              unused, block.n_corners);
      if (block.n_corners < 1 || block.n_corners > n_nodes)
        throw std::runtime_error("elements without a fixed number of nodes");
      if (numbers[i].empty() || nodes[i].size() != n_nodes * numbers[i].size())
        throw std::runtime_error("elements of one shape but different orders");
      block.groups = group_names(dimension, entity, is_format_2);
      block.numbers = std::move(numbers[i]);
      block.nodes = std::move(nodes[i]);
      content.blocks.push_back(std::move(block));
    }
  }
  content.n_volumes = volumes.size();
  content.n_partitions = partitions.size();
  return content;
}

[[noreturn]] void serve(int output, std::FILE *input, std::uintmax_t size, bool is_format_2) noexcept {
  confine(size);
  // Under this name, the file has no extension that selects another reader, and no companion NAME.opt, which
  // Gmsh would run as a script.
  const std::string path = "/dev/fd/" + std::to_string(fileno(input));
  GmshContent content;
  std::string error;
  try {
    content = load(path, is_format_2);
  } catch (const std::bad_alloc &) {
    error = "it asks for too much memory";
  } catch (const std::exception &exception) {
    error = exception.what();
  } catch (...) {
    gmsh::logger::getLastError(error);
    if (error.empty())
      error = "no reason given";
  }
  if (const std::size_t at = error.find("'" + path + "'"); at != std::string::npos)
    error.replace(at, path.size() + 2, "the file");
  Channel(output, true).pass(error, content);
  _exit(0);
}

} // namespace

GmshContent read_with_gmsh(const std::filesystem::path &file) {
  const std::string name = file.string();
  std::error_code code;
  if (std::filesystem::exists(file, code) && !std::filesystem::is_regular_file(file, code))
    throw InputError(name + ": this is a folder, pipe or device. Name a regular file.");
  const File input(std::fopen(file.c_str(), "rb"), std::fclose);
  if (!input)
    throw InputError(concat(name, ": cannot open the file (", std::strerror(errno), "). Check the path."));
  const std::uintmax_t size = std::filesystem::file_size(file, code);
  if (size > max_file_mebibytes * mebibyte)
    throw InputError(concat(name, ": the file is larger than the limit of ", max_file_mebibytes,
                            " MiB. Save it without nodes on edges (order 1), or coarsen the mesh."));
  constexpr std::uintmax_t glance = 4096;
  const bool is_format_2 = check_header(name, bytes_at(input.get(), 0, glance));
  check_end(name, bytes_at(input.get(), size - std::min(size, glance), glance));

  int ends[2] = {-1, -1};
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child == 0) {
    close(ends[0]);
    serve(ends[1], input.get(), size, is_format_2);
  }
  const int cause = errno;
  close(ends[1]);
  Channel channel(ends[0], false);
  if (child < 0)
    throw RunError(concat(name, ": cannot start a process to read the mesh (", std::strerror(cause), ")."));

  GmshContent content;
  std::string error;
  channel.pass(error, content);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (!channel.good())
    error = "it crashed, or ran out of time or memory";
  std::replace_if(
      error.begin(), error.end(), [](char c) { return c < ' ' || c > '~'; }, ' ');
  if (!error.empty())
    throw InputError(concat(name, ": Gmsh cannot read the mesh (", trim(error.substr(0, 200)),
                            "). The file seems damaged: copy or save it again."));
  return content;
}

} // namespace jiban::mesh_file
