#include "output/cell_fields.h"

#include "io/concatenate.h"
#include "io/history_files.h"
#include "io/vtk_file.h"

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

CellFields::CellFields(const Space &space, const std::vector<unsigned int> &cells,
                       const std::vector<std::int32_t> &own_layers, Named own_values,
                       const std::array<double, 2> &origin)
    : n_corners(space.discretization().element == Element::tetrahedron ? 4 : 8),
      layers(concatenate(own_layers, space.communicator())), values(std::move(own_values)) {
  for (const unsigned int cell : cells)
    for (unsigned int k = 0; k < n_corners; ++k) {
      const dealii::Point<3> &vertex = space.cells()[cell]->vertex(n_corners == 8 && k % 4 > 1 ? k ^ 1 : k);
      corners.insert(corners.end(), {origin[0] + vertex[0], origin[1] + vertex[1], vertex[2]});
    }
  corners = concatenate(corners, space.communicator());
  for (auto &[name, field] : values)
    field = concatenate(field, space.communicator());
}

void CellFields::write_grid(std::ostream &out) const {
  vtk::Grid grid{corners, {}, {}, {}};
  for (std::size_t cell = 0; cell < layers.size(); ++cell) {
    for (unsigned int k = 0; k < n_corners; ++k)
      grid.connectivity.push_back(grid.connectivity.size());
    grid.close_cell(n_corners == 4 ? vtk::tetrahedron : vtk::hexahedron);
  }
  std::string fields = vtk::field("layer", layers);
  for (const auto &[name, field] : values)
    fields += vtk::field(name, 1, field);
  vtk::write_grid(out, grid.encode(), {}, fields);
}

void CellFields::write_section(std::ostream &out, const std::size_t through, const unsigned int along) const {
  const auto corner = [&](const std::size_t cell, const unsigned int k) {
    return &corners[3 * (cell * n_corners + k)];
  };
  const unsigned int across = 1 - along;
  double plane = 0;
  for (unsigned int k = 0; k < n_corners; ++k)
    plane += corner(through, k)[across] / n_corners;
  const std::vector<std::array<unsigned int, 2>> edges =
      n_corners == 4
          ? std::vector<std::array<unsigned int, 2>>{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}
          : std::vector<std::array<unsigned int, 2>>{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 5}, {5, 6},
                                                     {6, 7}, {7, 4}, {0, 4}, {1, 5}, {2, 6}, {3, 7}};

  out << "cell,east,north,elevation,layer";
  for (const auto &[name, field] : values)
    out << ',' << name;
  out << '\n';
  for (std::size_t cell = 0; cell < layers.size(); ++cell) {
    std::vector<dealii::Point<3>> polygon;
    dealii::Point<3> sum;
    for (const auto &[from, to] : edges)
      if (const double *a = corner(cell, from), *b = corner(cell, to);
          (a[across] < plane) != (b[across] < plane)) {
        const double t = (plane - a[across]) / (b[across] - a[across]);
        sum += polygon.emplace_back(a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1]),
                                    a[2] + t * (b[2] - a[2]));
      }
    const auto angle = [&](const dealii::Point<3> &p) {
      return std::atan2(p[2] - sum[2] / polygon.size(), p[along] - sum[along] / polygon.size());
    };
    std::sort(polygon.begin(), polygon.end(),
              [&](const auto &a, const auto &b) { return angle(a) < angle(b); });
    for (const dealii::Point<3> &p : polygon) {
      std::vector<double> row = {double(cell), p[0], p[1], p[2], double(layers[cell])};
      for (const auto &[name, field] : values)
        row.push_back(field[cell]);
      write_row(out, row);
    }
  }
}

} // namespace jiban
