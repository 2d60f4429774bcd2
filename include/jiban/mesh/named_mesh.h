#pragma once

#include <jiban/base/error.h>
#include <jiban/operators/discretization.h>

#include <deal.II/grid/tria.h>

#include <filesystem>

namespace jiban {

/// A distributed mesh of any body from a Gmsh file, in the file's coordinates and with the names of its
/// physical groups. A group without a name is known by its number.
class NamedMesh {
public:
  /// All ranks call it. Throws InputError.
  NamedMesh(const std::filesystem::path &file, MPI_Comm communicator);

  /// The ids of a physical volume and of a physical surface, in any letter case. They throw InputError, which
  /// lists the names. Outer faces that are in no group have the id 0.
  dealii::types::material_id material(const std::string &name) const;
  dealii::types::boundary_id boundary(const std::string &name) const;

  std::unique_ptr<dealii::Triangulation<3>> cells;
  Element element;                            ///< The continuous one of their shape.
  std::vector<std::string> volumes, surfaces; ///< By id.
  Warnings warnings;
};

} // namespace jiban
