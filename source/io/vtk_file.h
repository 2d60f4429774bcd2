#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

/// The pieces of VTK's XML files, each as finished text, so that what never changes is encoded once.
namespace jiban::vtk {

constexpr std::uint8_t triangle = 5, quadrilateral = 9, tetrahedron = 10, hexahedron = 12,
                       quadratic_tetrahedron = 24;

std::string file_header(const char *type);
std::string attributes(const char *type, const std::string &name, unsigned int n_components);

/// Motions hardly compress, and are stored as they are.
std::string field(const std::string &name, unsigned int n_components, const std::vector<float> &values);
std::string field(const std::string &name, const std::vector<std::int32_t> &values);

struct Grid {
  std::vector<double> points;
  std::vector<std::int32_t> connectivity, offsets;
  std::vector<std::uint8_t> types;

  /// Ends the cell whose points were last added to `connectivity`.
  void close_cell(const std::uint8_t type) {
    offsets.push_back(connectivity.size());
    types.push_back(type);
  }

  /// The start of a .vtu file, up to its fields.
  std::string encode() const;
};

void write_grid(std::ostream &out, const std::string &encoded_grid, const std::string &point_fields,
                const std::string &cell_fields = {});

} // namespace jiban::vtk
