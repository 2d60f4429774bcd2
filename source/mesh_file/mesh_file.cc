#include "base/text_names.h"
#include "mesh_file/draft.h"
#include "mesh_file/gmsh_reader.h"

#include <algorithm>
#include <iomanip>
#include <set>

namespace jiban::mesh_file {
namespace {

constexpr double max_coordinate = 1e9;

// An edge is curved if its middle node is off it by more than this part of its length.
constexpr double straight = 1e-4;

// Gmsh's numbers for the tetrahedra with 4 and 10 nodes, and the hexahedra with 8, 20 and 27.
constexpr std::array<int, 5> cell_types{4, 11, 5, 17, 12};

/// The file's nodes in the order of their numbers.
class Nodes {
public:
  Nodes(const GmshContent &content, const Draft &draft) : draft_(draft) {
    nodes_.reserve(content.node_numbers.size());
    const double *x = content.coordinates.data();
    for (const std::size_t number : content.node_numbers) {
      nodes_.push_back({number, {x[0], x[1], x[2]}, no_vertex});
      if (!(norm(nodes_.back().point) < max_coordinate))
        draft.refuse("node ", number, " is at (", x[0], ", ", x[1], ", ", x[2], "), not within the limit of ",
                     max_coordinate, " m from the origin. Give coordinates in metres.");
      x += 3;
    }
    std::sort(nodes_.begin(), nodes_.end(), [](const Node &a, const Node &b) { return a.number < b.number; });
    for (std::size_t i = 1; i < nodes_.size(); ++i)
      if (nodes_[i].number == nodes_[i - 1].number && nodes_[i].point != nodes_[i - 1].point)
        draft.refuse("two nodes have the number ", nodes_[i].number, ". Save the mesh again.");
  }

  struct Node {
    std::size_t number;
    Point point;
    unsigned int vertex; ///< Its index in the mesh, if it is a corner of a cell.
  };

  Node &operator[](std::size_t number) {
    // Nodes are usually numbered without gaps.
    if (number - 1 < nodes_.size() && nodes_[number - 1].number == number)
      return nodes_[number - 1];
    const auto node = std::partition_point(nodes_.begin(), nodes_.end(),
                                           [&](const Node &other) { return other.number < number; });
    if (node == nodes_.end() || node->number != number)
      draft_.refuse("an element uses node ", number, ", which is missing. Save the mesh again.");
    return *node;
  }

  std::vector<Node> &all() { return nodes_; }

private:
  const Draft &draft_;
  std::vector<Node> nodes_;
};

using Blocks = std::vector<ElementBlock>;

std::string first_element(const ElementBlock &block, Nodes &nodes) {
  return concat("element ", block.numbers[0], " near ", to_text(nodes[block.nodes[0]].point));
}

template <typename Names>
std::string listed(const Names &names) {
  constexpr std::size_t max_listed = 30;
  std::string list;
  std::size_t count = 0;
  for (const std::string &name : names) {
    if (count++ == max_listed)
      return concat(list, " and ", names.size() - max_listed, " more");
    list += (list.empty() ? "" : ", ") + (is_utf8(name) ? excerpt(name) : "a name that is not UTF-8");
  }
  return list;
}

void check_shapes(const Draft &draft, const Blocks &volumes, Nodes &nodes) {
  if (volumes.empty())
    draft.refuse("the file has no volume cells. Mesh with 'gmsh -3', and put the volumes into physical "
                 "volumes: once there is a physical group, Gmsh saves nothing else.");
  for (const ElementBlock &block : volumes) {
    if (std::find(cell_types.begin(), cell_types.end(), block.type) == cell_types.end())
      draft.refuse(first_element(block, nodes), " is a '", block.type_name,
                   "', which is not supported. Use tetrahedra or hexahedra of order 1 or 2.");
    if (block.n_corners != volumes[0].n_corners)
      draft.refuse("the mesh mixes tetrahedra and hexahedra, such as ", first_element(volumes[0], nodes),
                   " and ", first_element(block, nodes), ". Use one shape.");
  }
}

void read_materials(Draft &draft, const Blocks &volumes, Nodes &nodes, const bool is_one_volume) {
  const std::vector<std::string> &names = draft.material_names;
  std::set<std::string> groups;
  for (const ElementBlock &block : volumes)
    groups.insert(block.groups.begin(), block.groups.end());
  if (groups.empty() && names.size() > 2)
    draft.refuse("the mesh has no physical volumes, but the layer table has ", listed(names),
                 ". Add a physical volume of the same name for each layer. In format 2.2, do not save with "
                 "Mesh.SaveAll, which drops them.");
  if (groups.empty() && !is_one_volume)
    draft.warn("the mesh has no physical volumes, so all cells become ", excerpt(names.at(0)),
               ". If it should have several materials, a converter or Mesh.SaveAll has dropped them: save it "
               "with its groups. If not, put all cells into a physical volume of that name.");

  std::multimap<std::string, unsigned int> rows;
  for (unsigned int row = 0; row < names.size(); ++row)
    rows.emplace(normalize_name(names[row]), row);
  std::set<unsigned int> used;
  for (const ElementBlock &block : volumes) {
    unsigned int material = 0;
    if (block.groups.empty() && !groups.empty())
      draft.refuse(first_element(block, nodes), " is in no physical volume. Add its volume to one of ",
                   listed(groups), ", or to a new one.");
    if (block.groups.size() > 1)
      draft.refuse(first_element(block, nodes), " is in two physical volumes or more: ", listed(block.groups),
                   ". Put each volume into one.");
    if (!block.groups.empty()) {
      const std::string name = normalize_name(block.groups[0]);
      if (rows.count(name) == 0)
        draft.refuse("the physical volume ", listed(block.groups),
                     " is not in the layer table. The mesh has ", listed(groups), "; the table has ",
                     listed(names), ". Make the names agree.");
      if (rows.count(name) > 1)
        draft.refuse("the physical volume ", listed(block.groups),
                     " matches several rows of the layer table. Give the rows different names.");
      material = rows.find(name)->second;
    }
    used.insert(material);
    draft.mesh.materials.insert(draft.mesh.materials.end(), block.numbers.size(), material);
  }
  for (unsigned int row = 0; row + 1 < names.size(); ++row)
    if (used.count(row) == 0)
      draft.warn("no physical volume is named ", excerpt(names[row]), ", so that layer is not used.");
}

void read_cells(Draft &draft, const Blocks &volumes, Nodes &nodes) {
  MeshFile &mesh = draft.mesh;
  mesh.vertices_per_cell = volumes[0].n_corners;
  const auto for_all_corners = [&](const auto &action) {
    // Gmsh goes round the lower and the upper face of a hexahedron.
    constexpr unsigned int lexicographic[8] = {0, 1, 3, 2, 4, 5, 7, 6};
    for (const ElementBlock &block : volumes)
      for (std::size_t at = 0; at < block.nodes.size(); at += block.nodes_per_element())
        for (unsigned int v = 0; v < mesh.vertices_per_cell; ++v)
          action(nodes[block.nodes[at + (block.n_corners == 8 ? lexicographic[v] : v)]]);
  };
  for_all_corners([](Nodes::Node &node) { node.vertex = 0; });
  for (Nodes::Node &node : nodes.all())
    if (node.vertex != no_vertex) {
      node.vertex = mesh.vertices.size();
      mesh.vertices.push_back(node.point);
    }
  for_all_corners([&](const Nodes::Node &node) { mesh.cells.push_back(node.vertex); });
  for (const ElementBlock &block : volumes)
    draft.numbers.insert(draft.numbers.end(), block.numbers.begin(), block.numbers.end());

  mesh.lowest = mesh.highest = mesh.vertices[0];
  for (const Point &vertex : mesh.vertices)
    for (unsigned int d = 0; d < 3; ++d) {
      mesh.lowest[d] = std::min(mesh.lowest[d], vertex[d]);
      mesh.highest[d] = std::max(mesh.highest[d], vertex[d]);
    }
}

/// No ground is this small in metres.
void question_unit(const Draft &draft) {
  const Point size = draft.mesh.highest - draft.mesh.lowest;
  const double width = std::max(size[0], size[1]);
  // A mere sheet is too thin in any unit, and is reported as slivers.
  if (size[2] < 0.5 && size[2] > 1e-3 * width)
    draft.warn(
        "the ground is only ", size[2], " m deep and ", width,
        " m wide, as coordinates are metres. If they are km, save the mesh with Mesh.ScalingFactor = 1000.");
  else if (width < 0.2 && size[2] > 10 * width)
    draft.warn("the ground is only ", width, " m wide but ", size[2],
               " m deep. If x and y are degrees or km, project or scale them to metres.");
}

void warn_about_curved_edges(const Draft &draft, const Blocks &volumes, Nodes &nodes) {
  // In the order of their middle nodes, which follow the corners.
  using Edges = std::vector<std::array<unsigned int, 2>>;
  const Edges edges = draft.mesh.vertices_per_cell == 4
                          ? Edges{{0, 1}, {1, 2}, {0, 2}, {0, 3}, {2, 3}, {1, 3}}
                          : Edges{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3},
                                  {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}};
  double largest = 0;
  Point place{};
  for (const ElementBlock &block : volumes) {
    if (block.nodes_per_element() == draft.mesh.vertices_per_cell)
      continue;
    for (std::size_t at = 0; at < block.nodes.size(); at += block.nodes_per_element())
      for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        const auto point = [&](std::size_t node) { return nodes[block.nodes[at + node]].point; };
        const Point start = point(edges[edge][0]), along = point(edges[edge][1]) - start;
        const Point middle = point(block.n_corners + edge);
        const double offset = norm(cross(middle - start, along)) / norm(along);
        if (offset > std::max(largest, straight * norm(along))) {
          largest = offset;
          place = middle;
        }
      }
  }
  if (largest > 0)
    draft.warn("curved edges are straightened, by up to ", std::setprecision(3), largest, " m at ",
               to_text(place), ". Use smaller cells there if the shape matters.");
}

void read_tagged_faces(Draft &draft, const Blocks &surfaces, Nodes &nodes) {
  using Boundary = MeshFile::Boundary;
  const std::map<std::string, Boundary> kinds{
      {"base", Boundary::base}, {"side", Boundary::side}, {"surface", Boundary::surface}};
  for (const ElementBlock &block : surfaces)
    for (const std::string &group : block.groups) {
      const auto kind = kinds.find(normalize_name(group));
      if ((draft.is_ground && kind == kinds.end()) || block.n_corners > 4)
        continue;
      std::vector<std::string> &names = draft.mesh.surface_names;
      const unsigned int index = std::find(names.begin(), names.end(), group) - names.begin();
      if (!draft.is_ground && index == names.size())
        names.push_back(group);
      for (std::size_t element = 0; element < block.numbers.size(); ++element) {
        const std::size_t *const corners = &block.nodes[element * block.nodes_per_element()];
        FaceVertices face{no_vertex, no_vertex, no_vertex, no_vertex};
        for (int v = 0; v < block.n_corners; ++v)
          face[v] = nodes[corners[v]].vertex;
        std::sort(face.begin(), face.end());
        if (face[block.n_corners - 1] == no_vertex)
          continue;
        if (!draft.is_ground)
          draft.groups[face].insert(index);
        else if (draft.tagged.emplace(face, kind->second).first->second != kind->second)
          draft.refuse("element ", block.numbers[element], " near ", to_text(nodes[corners[0]].point),
                       " is in two of the physical surfaces 'base', 'side' and 'surface'. Keep it in one.");
      }
    }
}

void read_content(Draft &draft, GmshContent content) {
  if (content.n_partitions == 1)
    draft.refuse("the file holds only one partition of a mesh. Save the whole mesh in one file, without "
                 "-part_split or Mesh.PartitionSplitMeshFiles.");
  Nodes nodes(content, draft);
  Blocks volumes, surfaces;
  for (ElementBlock &block : content.blocks)
    (block.dimension == 3 ? volumes : surfaces).push_back(std::move(block));
  check_shapes(draft, volumes, nodes);
  // For want of groups, Gmsh saves the surfaces too. A converter puts all cells into one volume without them.
  read_materials(draft, volumes, nodes, content.n_volumes == 1 && !surfaces.empty());
  read_cells(draft, volumes, nodes);
  warn_about_curved_edges(draft, volumes, nodes);
  read_tagged_faces(draft, surfaces, nodes);
}

} // namespace

std::string to_text(const Point &point) {
  // Adding zero turns -0 into 0.
  const auto rounded = [&](unsigned int d) { return std::round(1000 * point[d]) / 1000 + 0.; };
  return concat(std::setprecision(13), "(", rounded(0), ", ", rounded(1), ", ", rounded(2), ")");
}

std::string Draft::element(std::size_t cell) const {
  Point centre{};
  for (unsigned int v = 0; v < mesh.vertices_per_cell; ++v)
    add(centre, 1. / mesh.vertices_per_cell, mesh.vertices[mesh.cells[mesh.vertices_per_cell * cell + v]]);
  return concat("element ", numbers[cell], " near ", to_text(centre));
}

MeshFile checked_mesh(const std::string &file, GmshContent content,
                      const std::vector<std::string> &material_names, Warnings &warnings) {
  Draft draft{file, material_names, warnings, {}, {}, {}};
  read_content(draft, std::move(content));
  orient_cells(draft);
  find_boundary(draft);
  question_unit(draft);
  return std::move(draft.mesh);
}

static MeshFile named_mesh(const std::string &file, GmshContent content, Warnings &warnings) {
  std::vector<std::string> names;
  for (const ElementBlock &block : content.blocks)
    for (const std::string &group : block.groups)
      if (block.dimension == 3 && std::count(names.begin(), names.end(), group) == 0)
        names.push_back(group);
  if (names.empty()) {
    names = {"volume"};
    for (ElementBlock &block : content.blocks)
      block.groups = block.dimension == 3 ? names : block.groups;
  }
  Draft draft{file, names, warnings, {}, {}, {}, false};
  draft.mesh.volume_names = names;
  draft.mesh.surface_names = {""};
  read_content(draft, std::move(content));
  orient_cells(draft);
  find_boundary(draft);
  for (MeshFile::Face &face : draft.mesh.boundary)
    if (const auto found = draft.groups.find(face.vertices); found != draft.groups.end()) {
      face.group = *found->second.begin();
      if (found->second.size() > 1)
        draft.refuse("a face of ", draft.element(face.cell), " is in the physical surfaces ",
                     excerpt(draft.mesh.surface_names[face.group]), " and ",
                     excerpt(draft.mesh.surface_names[*found->second.rbegin()]), ". Keep it in one.");
    }
  return std::move(draft.mesh);
}

} // namespace jiban::mesh_file

jiban::MeshFile jiban::read_named_mesh_file(const std::filesystem::path &file, Warnings &warnings) {
  return mesh_file::named_mesh(file.string(), mesh_file::read_gmsh_file(file), warnings);
}

jiban::MeshFile jiban::read_mesh_file(const std::filesystem::path &file,
                                      const std::vector<std::string> &material_names, Warnings &warnings) {
  return mesh_file::checked_mesh(file.string(), mesh_file::read_gmsh_file(file), material_names, warnings);
}
