#pragma once

#include <jiban/mesh_file/mesh_file.h>

#include <filesystem>
#include <string>
#include <vector>

namespace jiban::mesh_file {

/// Surface or volume elements of one type that belong to the same physical groups.
struct ElementBlock {
  int dimension = 0;
  int type = 0; ///< Gmsh's number for it.
  int n_corners = 0;
  std::string type_name;
  std::vector<std::string> groups; ///< Their names; the number of a group without a name.
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> nodes; ///< The node numbers of element after element, corners first.

  std::size_t nodes_per_element() const { return nodes.size() / numbers.size(); }
};

/// What a file holds, unchecked. No block is empty.
struct GmshContent {
  std::vector<std::size_t> node_numbers;
  std::vector<double> coordinates; ///< Three for each node.
  std::vector<ElementBlock> blocks;
  std::size_t n_volumes = 0;    ///< Of the geometry, whatever their groups.
  std::size_t n_partitions = 0; ///< Those whose cells are in this file.
};

/// Throws InputError unless the file is a whole mesh in format 2 or 4.1. Blocks come in the order of their
/// entities.
GmshContent read_gmsh_file(const std::filesystem::path &file);

/// The mesh in that content, or InputError. `file` serves in messages.
MeshFile checked_mesh(const std::string &file, GmshContent content,
                      const std::vector<std::string> &material_names, Warnings &warnings);

} // namespace jiban::mesh_file
