#include "output/stress_envelope.h"

#include "operators/cell_strain.h"
#include "output/cell_fields.h"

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

void StressEnvelope::record(const Vector<double> &displacement) {
  displacement.update_ghost_values();
  const auto *gradient = gradients.data();
  std::vector<double> u(3 * space.nodes_per_cell());
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const Space::Cell &cell = space.cells()[cells[k]];
    for (unsigned int i = 0; i < u.size(); ++i)
      u[i] = space.value(displacement, space.nodes(cells[k])[i / 3], i % 3);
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
  displacement.zero_out_ghost_values();
}

void StressEnvelope::serialize(Archive &archive) {
  archive.cells("stresses", cells, [&](const unsigned int k, ArchiveRecord &record) { record(peaks[k]); });
}

std::map<unsigned int, PeakStresses> StressEnvelope::write(const ResultsFolder &folder,
                                                           const std::vector<std::int32_t> &rows) const {
  std::vector<std::int32_t> layers;
  CellFields::Named own = {{"von_mises", {}}, {"tension", {}}, {"compression", {}}};
  for (std::size_t k = 0; k < cells.size(); ++k) {
    layers.push_back(rows[space.cells()[cells[k]]->material_id()]);
    own[0].second.push_back(peaks[k].von_mises);
    own[1].second.push_back(peaks[k].tension);
    own[2].second.push_back(peaks[k].compression);
  }
  const CellFields all(space, cells, layers, own, origin);
  std::map<unsigned int, PeakStresses> by_material;
  for (std::size_t k = 0; k < all.layers.size(); ++k)
    raise(by_material[std::find(rows.begin(), rows.end(), all.layers[k]) - rows.begin()],
          {all.values[0].second[k], all.values[1].second[k], all.values[2].second[k]});
  on_first_rank(space.communicator(),
                [&] { folder.write(file_name, [&](std::ostream &out) { all.write_grid(out); }); });
  return by_material;
}

} // namespace jiban
