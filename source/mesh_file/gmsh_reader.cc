// The formats MSH 2 and 4.1 of Gmsh's manual. No count is trusted: memory grows only with what was read.

#include "mesh_file/gmsh_reader.h"

#include "base/text_names.h"

#include <jiban/base/text.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <utility>

namespace jiban::mesh_file {
namespace {

constexpr std::uintmax_t max_file_mebibytes = 1024;

/// By Gmsh's number for a type of element: its shape as a letter of `shape_letters`, and its count of nodes.
constexpr std::string_view shape_of_type =
    "-ltqTHWPltqTHWP.qHWPttttttlllTTTTT--qqqqqqtttttqqqqqtttttqqqqqlllll--"
    "--TTTTT---TTTTT------WWHHHHHHHHHHHHHHWWWWWWWWWWWWPPPPPPPPPPPPPP-----T";
constexpr std::array<unsigned int, shape_of_type.size()> nodes_of_type = {
    0,  2,   3,   4,   4,   8,   6,   5,   3,   6,   9,   10,  27,  18,  14,  1,   8,   20,  15,   13,
    9,  10,  12,  15,  15,  21,  4,   5,   6,   20,  35,  56,  22,  28,  0,   0,   16,  25,  36,   12,
    16, 20,  28,  36,  45,  55,  66,  49,  64,  81,  100, 121, 18,  21,  24,  27,  30,  24,  28,   32,
    36, 40,  7,   8,   9,   10,  11,  0,   0,   0,   0,   84,  120, 165, 220, 286, 0,   0,   0,    34,
    40, 46,  52,  58,  0,   0,   0,   0,   0,   0,   40,  75,  64,  125, 216, 343, 512, 729, 1000, 32,
    44, 56,  68,  80,  92,  104, 126, 196, 288, 405, 550, 24,  33,  42,  51,  60,  69,  78,  30,   55,
    91, 140, 204, 285, 385, 21,  29,  37,  45,  53,  61,  69,  0,   0,   0,   0,   0,   16};
constexpr std::string_view shape_letters = ".ltqTHWP";
using ElementShape = std::tuple<const char *, int, int>; ///< Its name, dimension and count of corners.
constexpr ElementShape element_shapes[] = {
    {"Point", 0, 1},       {"Line", 1, 2},       {"Triangle", 2, 3}, {"Quadrilateral", 2, 4},
    {"Tetrahedron", 3, 4}, {"Hexahedron", 3, 8}, {"Prism", 3, 6},    {"Pyramid", 3, 5}};

class MshParser {
public:
  MshParser(std::string file, const std::string_view bytes) : file_(std::move(file)), bytes_(bytes) {}

  GmshContent parse() {
    read_format();
    // Gmsh ignores any text between sections.
    while (find_word())
      if (const std::string line = rest_of_line(); line[0] == '$')
        read_section(line.substr(1, 100));
    content_.n_volumes = volumes_.size();
    content_.n_partitions = partitions_.size();
    std::size_t name_bytes = 0;
    for (auto &[key, block] : blocks_) {
      for (const long tag : groups_[{key[0], key[1]}]) {
        const std::string &name = names_[{key[0], std::abs(tag)}];
        block.groups.push_back(name.empty() ? std::to_string(std::abs(tag)) : name);
        name_bytes += sizeof(std::string) + name.size();
        require(name_bytes < 1'000'000 + 10 * bytes_.size(), "there are too many physical groups");
      }
      content_.blocks.push_back(std::move(block));
    }
    return std::move(content_);
  }

private:
  using Size = std::uint64_t;

  void require(const bool holds, const std::string_view fault) const {
    if (!holds)
      throw InputError(concat(file_, is_binary_ ? ", byte " : ", line ",
                              is_binary_ ? at_ : 1 + std::count(bytes_.begin(), bytes_.begin() + at_, '\n'),
                              ": ", fault, ". The file seems cut short or damaged: copy or save it again."));
  }

  bool at_blank() const { return at_ < bytes_.size() && std::isspace(bytes_[at_] & 0xFF) != 0; }

  /// Moves to the next word, and returns whether there is one.
  bool find_word() {
    while (at_blank())
      ++at_;
    return at_ < bytes_.size();
  }

  std::string rest_of_line() {
    const std::size_t begin = std::exchange(at_, std::min(bytes_.find('\n', at_), bytes_.size() - 1) + 1);
    return trim(bytes_.substr(begin, at_ - begin));
  }

  /// Some numbers are text in binary files too.
  template <typename Number>
  Number next(const bool is_text = false) {
    Number value{};
    if (is_binary_ && !is_text) {
      char *const raw = reinterpret_cast<char *>(&value);
      require(bytes_.copy(raw, sizeof(value), at_) == sizeof(value), "a section runs past the end");
      at_ += sizeof(value);
      std::reverse(raw, raw + (swaps_bytes_ ? sizeof(value) : 0));
      return value;
    }
    at_ += find_word() && bytes_[at_] == '+' ? 1 : 0;
    const auto [end, error] = std::from_chars(bytes_.data() + at_, bytes_.data() + bytes_.size(), value);
    at_ = end - bytes_.data();
    require(error == std::errc() && at_blank(), "a number is missing or malformed");
    return value;
  }

  template <typename Number>
  std::vector<Number> list(Size count) {
    std::vector<Number> values;
    for (; count > 0; --count)
      values.push_back(next<Number>());
    return values;
  }

  void read_format() {
    if (bytes_.rfind("\xEF\xBB\xBF$MeshFormat", 0) == 0)
      throw InputError(file_ + ": the file starts with a byte-order mark, which Gmsh cannot read. Save it as "
                               "UTF-8 without one.");
    if (rest_of_line() != "$MeshFormat")
      throw InputError(file_ +
                       ": this is not a Gmsh mesh, which starts with $MeshFormat. Mesh a geometry with "
                       "'gmsh -3 FILE.geo', or convert a mesh with 'gmsh FILE -save -o FILE.msh'.");
    version_ = next<double>();
    if (version_ != 4.1 && !(version_ >= 2 && version_ <= 2.2))
      throw InputError(concat(file_, ": the mesh format '", version_,
                              "' is not supported. Save the mesh in format 4.1 or 2.2."));
    is_binary_ = next<int>() != 0;
    require(rest_of_line() == "8" || !is_binary_, "binary numbers must have 8 bytes");
    const int one = is_binary_ ? next<int>() : 1;
    swaps_bytes_ = one == 1 << 24;
    require(one == 1 || swaps_bytes_, "the order of bytes is unknown");
    read_section("MeshFormat");
  }

  void read_section(const std::string &name) {
    if (name == "PhysicalNames" && version_ > 2)
      for (Size n = next<Size>(true); n > 0; --n) {
        const Entity group = {next<int>(true), next<int>(true)};
        names_[group] = split(rest_of_line() + '"', '"')[1];
      }
    else if (version_ > 4 && (name == "Entities" || name == "PartitionedEntities"))
      read_entities(name != "Entities");
    else if (name == "Nodes" || name == "ParametricNodes")
      version_ > 4 ? read_nodes_4() : read_nodes_2(name != "Nodes");
    else if (name == "Elements")
      version_ > 4 ? read_elements_4() : read_elements_2();
    else
      at_ = std::min(bytes_.find("$End" + name, at_), bytes_.size());
    require(find_word() && rest_of_line() == "$End" + name,
            "the end of " + excerpt("$" + name) + " is missing");
  }

  void read_entities(const bool are_partitioned) {
    // Ghost cells are copies of those in other partitions, and have the dimension of the model.
    for (Size n = are_partitioned ? list<Size>(2)[1] : 0; n > 0; --n)
      ghosts_.insert({groups_.empty() ? 3 : groups_.rbegin()->first[0], list<int>(2)[0]});
    const std::vector<Size> counts = list<Size>(4);
    for (int dimension = 0; dimension < 4; ++dimension)
      for (Size n = counts[dimension]; n > 0; --n) {
        const int tag = list<int>(are_partitioned ? 3 : 1)[0]; // A part also names its parent.
        if (are_partitioned)
          partitions_of_[{dimension, tag}] = list<int>(next<Size>());
        else if (dimension == 3)
          volumes_.insert(tag);
        list<double>(dimension == 0 ? 3 : 6); // Its place or box.
        groups_[{dimension, tag}] = list<int>(next<Size>());
        list<int>(dimension == 0 ? 0 : next<Size>()); // Its boundary.
      }
  }

  void read_node(const Size number) {
    content_.node_numbers.push_back(number);
    content_.coordinates.insert(content_.coordinates.end(), {next<double>(), next<double>(), next<double>()});
  }

  void read_nodes_2(const bool are_parametric) {
    Size n = next<Size>(true);
    for (rest_of_line(); n > 0; --n) {
      read_node(next<unsigned int>());
      if (are_parametric) // The entity follows, and the place on it unless it is a volume.
        list<double>(list<unsigned int>(2)[0] % 3);
    }
  }

  void read_nodes_4() {
    for (Size n = list<Size>(4)[0]; n > 0; --n) {
      const int dimension = next<int>(), tag = next<int>(), n_parameters = next<int>() != 0 ? dimension : 0;
      // A file need not list its entities.
      if (groups_.try_emplace({dimension, tag}).second && dimension == 3)
        volumes_.insert(tag);
      for (const Size number : list<Size>(next<Size>())) {
        read_node(number);
        list<double>(n_parameters);
      }
    }
  }

  const ElementShape &shape_of(const unsigned int type) const {
    if (type >= nodes_of_type.size() || nodes_of_type[type] == 0)
      require(false, concat("elements of type ", type, " are unknown or have no fixed number of nodes"));
    return element_shapes[shape_letters.find(shape_of_type[type])];
  }

  /// Reads an element's nodes into its block. The partitions of an entity keep the order of the file.
  template <typename Index>
  void read_element(const Size number, const int type, const int entity, const int partition) {
    const auto &[name, dimension, n_corners] = shape_of(type);
    const long rank = ranks_.try_emplace({dimension, entity, partition}, ranks_.size()).first->second;
    ElementBlock &block = blocks_[{dimension, entity, rank, type}];
    if (block.numbers.empty())
      block = {dimension, type, n_corners, concat(name, " ", nodes_of_type[type]), {}, {}, {}};
    block.numbers.push_back(number);
    for (unsigned int n = nodes_of_type[type]; n > 0; --n)
      block.nodes.push_back(next<Index>());
  }

  /// Converters often put all elements into one entity, so each physical group serves as an entity here.
  void read_elements_2() {
    Size n = next<Size>(true), run = 0;
    unsigned int type = 0, n_tags = 0;
    for (rest_of_line(); n > 0; --n, --run) {
      // In binary, a run of elements shares its type and its count of tags.
      if (is_binary_ && run == 0)
        std::tie(type, run, n_tags) = std::tuple{next<int>(), next<int>(), next<int>()};
      const Size number = next<unsigned int>();
      if (!is_binary_)
        std::tie(type, n_tags) = std::tuple{next<int>(), next<int>()};
      std::vector<int> tags = list<int>(n_tags);
      tags.resize(4); // The group, the entity, since 2.2 the count of partitions, and the own partition.
      const int dimension = std::get<1>(shape_of(type)), partition = tags[version_ < 2.2 ? 2 : 3];
      if (dimension < 2 || tags[1] < 0) { // A negative entity marks a ghost cell.
        list<int>(nodes_of_type[type]);
        continue;
      }
      read_element<unsigned int>(number, type, tags[0], partition);
      groups_[{dimension, tags[0]}].assign(tags[0] != 0 ? 1 : 0, tags[0]);
      if (dimension == 3 && tags[1] != 0)
        volumes_.insert(tags[1]);
      if (dimension == 3 && partition != 0)
        partitions_.insert(partition);
    }
  }

  void read_elements_4() {
    for (Size n = list<Size>(4)[0]; n > 0; --n) {
      const int dimension = next<int>(), tag = next<int>(), type = next<int>();
      const bool is_ghost = ghosts_.count({dimension, tag}) > 0;
      require(std::get<1>(shape_of(type)) == dimension && (is_ghost || groups_.count({dimension, tag}) > 0),
              "elements belong to an unknown entity");
      // The file of one partition may list the entities of all, so only those with cells count.
      if (const std::vector<int> &parts = partitions_of_[{dimension, tag}]; dimension == 3 && !is_ghost)
        partitions_.insert(parts.begin(), parts.end());
      for (Size count = next<Size>(); count > 0; --count)
        if (dimension < 2 || is_ghost)
          list<Size>(1 + nodes_of_type[type]);
        else
          read_element<Size>(next<Size>(), type, tag, 0);
    }
  }

  std::string file_;
  std::string_view bytes_;
  std::size_t at_ = 0;
  double version_ = 0;
  bool is_binary_ = false, swaps_bytes_ = false;

  using Entity = std::array<long, 2>; ///< A dimension and a tag.
  std::map<Entity, std::string> names_;
  std::map<Entity, std::vector<int>> groups_, partitions_of_;
  std::set<Entity> ghosts_;
  std::set<int> volumes_, partitions_;
  std::map<std::array<long, 3>, long> ranks_;
  std::map<std::array<long, 4>, ElementBlock> blocks_;
  GmshContent content_;
};

} // namespace

GmshContent read_gmsh_file(const std::filesystem::path &file) {
  const std::string name = file.string();
  std::error_code error;
  if (std::filesystem::exists(file, error) && !std::filesystem::is_regular_file(file, error))
    throw InputError(name + ": this is a folder, pipe or device. Name a regular file.");
  std::ifstream stream(file, std::ios::binary);
  if (!stream)
    throw InputError(concat(name, ": cannot open the file (", std::strerror(errno), "). Check the path."));
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (size > max_file_mebibytes << 20U)
    throw InputError(concat(name, ": the file is larger than the limit of ", max_file_mebibytes,
                            " MiB. Save it without nodes on edges (order 1), or coarsen the mesh."));
  std::string bytes(size, '\0');
  bytes.resize(stream.read(bytes.data(), static_cast<std::streamsize>(size)).gcount());
  return MshParser(name, bytes).parse();
}

} // namespace jiban::mesh_file
