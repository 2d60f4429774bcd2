#include "output/stress_envelope.h"

#include "io/concatenate.h"
#include "io/vtk_file.h"
#include "operators/cell_strain.h"

#include <jiban/dynamics/archive.h>
#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

void raise(PeakStresses &peaks, const PeakStresses &other) {
  peaks = {std::max(peaks.von_mises, other.von_mises), std::max(peaks.tension, other.tension),
           std::max(peaks.compression, other.compression)};
}

void raise(PeakStresses &peaks, const Material &solid, const std::array<double, 6> &strain) {
  const double volume = strain[0] + strain[1] + strain[2], mean = solid.bulk_modulus() * volume;
  dealii::SymmetricTensor<2, 3> deviator;
  for (unsigned int i = 0; i < 3; ++i) {
    deviator[i][i] = 2 * solid.mu * (strain[i] - volume / 3);
    deviator[i][(i + 1) % 3] = solid.mu * strain[3 + i];
  }
  // The principal values of a deviator are within two thirds of von Mises' stress, which mostly spares
  // finding them.
  const double von_mises = std::sqrt(1.5 * (deviator * deviator)), reach = 2 * von_mises / 3;
  if (von_mises > peaks.von_mises || mean + reach > peaks.tension || reach - mean > peaks.compression) {
    const auto principal = dealii::eigenvalues(deviator);
    raise(peaks, {float(von_mises), float(mean + principal[0]), float(-mean - principal[2])});
  }
}

} // namespace

StressEnvelope::StressEnvelope(const Space &space, std::map<unsigned int, Material> followed,
                               const Model &model, const std::array<double, 2> &origin)
    : space(space), materials(std::move(followed)), origin(origin) {
  for (unsigned int index = 0; index < space.cells().size(); ++index) {
    const Space::Cell &cell = space.cells()[index];
    const auto material = materials.find(cell->material_id());
    if (material == materials.end() || (model.absorbing_cells && model.absorbing_cells(cell)))
      continue;
    cells.push_back(index);
    for (const unsigned int v : cell->vertex_indices()) {
      const dealii::Point<3> unit = cell->reference_cell().vertex<3>(v);
      const ShapeGradients plain = shape_gradients(space, cell, unit),
                           smoothed = smoothed_shape_gradients(space, cell, unit, material->second, plain);
      // A vertex in another layer would lend its strain to the wrong moduli.
      const double counts = material_at(cell, unit, model.materials_within) == material->first ? 1 : 0;
      for (unsigned int i = 0; i < plain.size(); ++i)
        gradients.push_back({dealii::Tensor<1, 3, float>(counts * plain[i]),
                             dealii::Tensor<1, 3, float>(counts * smoothed[i])});
    }
  }
  peaks.resize(cells.size());
}

void StressEnvelope::select_nodes(NodeSelection &selection) const {
  for (const unsigned int cell : cells)
    for (const unsigned int node : space.nodes(cell))
      space.for_each_share(node,
                           [&](const unsigned int free, double) { selection.displacement.push_back(free); });
}

void StressEnvelope::record(const State &state) {
  state.displacement.update_ghost_values();
  const auto *gradient = gradients.data();
  std::vector<double> u(3 * space.nodes_per_cell());
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Space::Cell &cell = space.cells()[cells[k]];
    for (unsigned int i = 0; i < u.size(); ++i)
      u[i] = space.value(state.displacement, space.nodes(cells[k])[i / 3], i % 3);
    // Without the first node's motion, the rounded gradients cannot turn a translation into strain.
    for (std::size_t i = u.size(); i-- > 0;)
      u[i] -= u[i % 3];
    const Material &solid = materials.at(cell->material_id());
    for (unsigned int v = 0; v < cell->n_vertices(); ++v) {
      std::array<double, 6> strain{};
      for (unsigned int i = 0; i < space.nodes_per_cell(); ++i, ++gradient)
        add_node_strain((*gradient)[0], (*gradient)[1], &u[3 * i], strain.data());
      raise(peaks[k], solid, strain);
    }
  }
  state.displacement.zero_out_ghost_values();
}

void StressEnvelope::serialize(Archive &archive) {
  archive.cells("stresses", cells, [&](const unsigned int k, ArchiveRecord &record) { record(peaks[k]); });
}

std::map<unsigned int, PeakStresses> StressEnvelope::write(const ResultsFolder &folder) const {
  const bool tetrahedra = space.discretization().element == Element::tetrahedron;
  const auto corners =
      tetrahedra ? std::vector<unsigned int>{0, 1, 2, 3} : std::vector<unsigned int>{0, 1, 3, 2, 4, 5, 7, 6};
  vtk::Grid grid;
  std::vector<std::int32_t> layers;
  std::array<std::vector<float>, 3> values;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Space::Cell &cell = space.cells()[cells[k]];
    for (const unsigned int v : corners)
      grid.points.insert(grid.points.end(), {origin[0] + cell->vertex(v)[0], origin[1] + cell->vertex(v)[1],
                                             cell->vertex(v)[2]});
    layers.push_back(cell->material_id());
    values[0].push_back(peaks[k].von_mises);
    values[1].push_back(peaks[k].tension);
    values[2].push_back(peaks[k].compression);
  }
  MPI_Comm communicator = space.communicator();
  grid.points = concatenate(grid.points, communicator);
  layers = concatenate(layers, communicator);
  for (auto &field : values)
    field = concatenate(field, communicator);

  std::map<unsigned int, PeakStresses> by_material;
  on_first_rank(communicator, [&] {
    for (std::size_t k = 0; k < layers.size(); ++k) {
      for (std::size_t v = 0; v < corners.size(); ++v)
        grid.connectivity.push_back(grid.connectivity.size());
      grid.close_cell(tetrahedra ? vtk::tetrahedron : vtk::hexahedron);
      raise(by_material[layers[k]], {values[0][k], values[1][k], values[2][k]});
    }
    const std::string fields = vtk::field("layer", layers) + vtk::field("von_mises", 1, values[0]) +
                               vtk::field("tension", 1, values[1]) + vtk::field("compression", 1, values[2]);
    folder.write(file_name, [&](std::ostream &out) { vtk::write_grid(out, grid.encode(), {}, fields); });
  });
  return by_material;
}

} // namespace jiban
