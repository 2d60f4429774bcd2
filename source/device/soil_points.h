#pragma once

#include "device/cell_loop.h"
#include "kernels/cell_arithmetic.h"
#include "soil/iwan_point.h"

namespace jiban::device::JIBAN_BACK_END {

/// A chunk's history is stored by variable, cell and Gauss point, so neighbouring threads read neighbouring
/// memory.
constexpr unsigned int points_per_chunk = 4 * cells_per_chunk;

using Iwan = IwanPoints<4, points_per_chunk>;

/// A Soil as kernels see it.
struct PointLaw {
  Iwan iwan;
  const Mechanism *mechanisms;
  unsigned int n_mechanisms;
  unsigned int first_memory; ///< Among the variables of a point.
  double lambda, mu, averaged;

  JIBAN_DEVICE bool yields() const { return first_memory > 0; }
};

struct SoilWork {
  static constexpr unsigned int width = 1;
  using Tensors = std::array<std::array<double, 4>, 6>;

  const PointLaw *laws;
  const std::size_t *first_state; ///< By chunk.
  float *states;

  template <unsigned int n_nodes>
  JIBAN_DEVICE float *state(const CellView<n_nodes, double> &cell) const {
    return static_cast<float *>(
        __builtin_assume_aligned(states + first_state[cell.chunk] + 4 * cell.place, 4 * sizeof(float)));
  }

  template <unsigned int n_nodes>
  JIBAN_DEVICE static Tensors strains(const CellView<n_nodes, double> &cell, const double averaged) {
    NodeValues<double, n_nodes> u;
    JIBAN_UNROLL
    for (unsigned int n = 0; n < n_nodes; ++n)
      u[n] = cell.value(n);
    return transposed(kernels::gauss_strains<n_nodes>(u, cell.gradients(), averaged != 0, averaged));
  }

  template <unsigned int n_nodes>
  JIBAN_DEVICE static void set_forces(const CellView<n_nodes, double> &cell, const double averaged,
                                      const Tensors &stresses) {
    const NodeValues<double, n_nodes> f = kernels::gauss_forces<n_nodes>(
        transposed(stresses), cell.gradients(), averaged != 0, averaged, cell.volume());
    JIBAN_UNROLL
    for (unsigned int n = 0; n < n_nodes; ++n)
      cell.force(n) = f[n];
  }

  template <std::size_t rows, std::size_t columns>
  JIBAN_DEVICE static std::array<std::array<double, rows>, columns>
  transposed(const std::array<std::array<double, columns>, rows> &table) {
    std::array<std::array<double, rows>, columns> result;
    JIBAN_UNROLL
    for (unsigned int i = 0; i < rows; ++i) {
      JIBAN_UNROLL
      for (unsigned int j = 0; j < columns; ++j)
        result[j][i] = table[i][j];
    }
    return result;
  }
};

/// The forces by which yielding soil falls short of the elastic operator.
struct SoilResponse : SoilWork {
  JIBAN_DEVICE bool reads(const unsigned int material) const { return laws[material].yields(); }
  JIBAN_DEVICE bool adds(unsigned int /*material*/) const { return true; }

  template <unsigned int n_nodes>
  JIBAN_DEVICE void operator()(const CellView<n_nodes, double> &cell) const {
    const PointLaw &law = laws[cell.material];
    Tensors deficit;
    law.iwan.stress_deficit(strains(cell, law.averaged), state(cell), deficit);
    set_forces(cell, law.averaged, deficit);
  }
};

/// Makes the strains history, and if it `renews`, gives the forces of the memories a step ahead.
struct SoilCommit : SoilWork {
  double *peaks; ///< By chunk and cell.
  bool renews;

  JIBAN_DEVICE bool reads(const unsigned int material) const {
    return laws[material].yields() || laws[material].n_mechanisms > 0;
  }

  JIBAN_DEVICE bool adds(const unsigned int material) const {
    return renews && laws[material].n_mechanisms > 0;
  }

  template <unsigned int n_nodes>
  JIBAN_DEVICE void operator()(const CellView<n_nodes, double> &cell) const {
    const PointLaw &law = laws[cell.material];
    const Tensors strain = strains(cell, law.averaged);
    double &peak = peaks[std::size_t(cell.chunk) * cells_per_chunk + cell.place];
    peak = std::max(peak, Iwan::peak_strain(strain));

    const bool relaxes = adds(cell.material);
    float *const history = state(cell);
    Tensors stress{};
    if (law.yields()) {
      const Iwan iwan = law.iwan;
      if (relaxes)
        iwan.stress_deficit(strain, history, stress);
      iwan.commit(strain, history);
    }
    if (relaxes) {
      kernels::deficit_to_stress<4>(law.lambda, law.mu, strain, stress);
      kernels::advance_memories<4, points_per_chunk>(law.mechanisms, law.n_mechanisms, stress,
                                                     history + law.first_memory * points_per_chunk);
      set_forces(cell, law.averaged, stress);
    }
  }
};

/// The history of the Gauss points, and the forces of yielding and of relaxation.
class SoilPoints {
public:
  SoilPoints(CellLoop &loop, const CellPlan &plan, const std::vector<Soil> &soils)
      : loop(loop), chunks(plan.chunks), cells(plan.cells) {
    Device &device = loop.device;
    std::vector<PointLaw> list;
    for (const Soil &soil : soils) {
      Iwan iwan;
      if (const auto &law = soil.law) {
        const std::vector<Iwan::Row> rows = iwan_rows<4>(*law, {0, 1, 2, 3});
        iwan = {elements.emplace_back(device, rows).data(), static_cast<unsigned int>(rows.size()),
                law->reductions().empty() ? nullptr
                                          : reductions.emplace_back(device, law->reductions()).data()};
      }
      const unsigned int n_mechanisms = soil.mechanisms.size();
      list.push_back({iwan, mechanisms.emplace_back(device, soil.mechanisms).data(), n_mechanisms,
                      iwan.state_size(), soil.solid.lambda, soil.solid.mu,
                      kernels::averaged_share(soil.solid)});
      any_yields = any_yields || soil.law;
      any_relaxes = any_relaxes || n_mechanisms > 0;
    }
    std::vector<std::size_t> starts{0};
    for (const Chunk &chunk : chunks) {
      const PointLaw &law = list[chunk.material];
      starts.push_back(starts.back() + (law.first_memory + 6 * law.n_mechanisms) * points_per_chunk);
    }
    laws = {device, list};
    first_state = {device, starts};
    states = {device, starts.back()};
    peaks = {device, any_yields || any_relaxes ? plan.cells.size() : 0};
    if (any_relaxes)
      for (Field<double> &forces : memory_forces)
        forces = loop.make_vector<double>();
  }

  bool yields() const { return any_yields; }

  /// Forgets all history.
  void clear() {
    loop.device.zero(states.data(), states.bytes());
    loop.device.zero(peaks.data(), peaks.bytes());
    for (const Field<double> &forces : memory_forces)
      loop.device.zero(forces.data(), forces.bytes());
  }

  /// `share` times those of the last renewal, and for the rest those of the one before.
  void add_memory_forces(Field<double> &load, const double share) const {
    if (any_relaxes)
      add(load, share, memory_forces[0]);
    if (any_relaxes && share < 1)
      add(load, 1 - share, memory_forces[1]);
  }

  void add_response(double *force, double *displacement) {
    loop.run(force, Nodes<double>{displacement}, SoilResponse{work()});
  }

  void commit(double *displacement, const bool renew_memories) {
    const bool renews = renew_memories && any_relaxes;
    if (renews) {
      std::swap(memory_forces[0], memory_forces[1]);
      loop.device.zero(memory_forces[0].data(), memory_forces[0].size() * sizeof(double));
    }
    if (renews || any_yields)
      loop.run(memory_forces[0].data(), Nodes<double>{displacement}, SoilCommit{work(), peaks.data(), renews},
               renews);
  }

  std::vector<double> peak_strains() const {
    std::vector<double> by_cell(peaks.size()), by_material(laws.size());
    peaks.download(by_cell.data(), by_cell.size());
    for (std::size_t k = 0; k < by_cell.size(); ++k) {
      double &peak = by_material[chunks[k / cells_per_chunk].material];
      peak = std::max(peak, by_cell[k]);
    }
    return by_material;
  }

  /// With the first n entries of the forces.
  void save(History &history, const std::size_t n) const {
    for (unsigned int k = 0; k < 2; ++k)
      history.vectors[5 + k] = memory_forces[k].to_vector(n);
    history.states = states.to_vector();
    history.peaks = peaks.to_vector();
    history.stride = points_per_chunk;
    const std::vector<std::size_t> starts = first_state.to_vector();
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk)
      for (std::size_t place = 0; place < chunks[chunk].n_cells; ++place) {
        const std::size_t slot = chunk * cells_per_chunk + place, cell = cells[slot];
        history.cells.resize(std::max(history.cells.size(), cell + 1));
        history.cells[cell] = {
            starts[chunk] + 4 * place, slot,
            static_cast<unsigned int>((starts[chunk + 1] - starts[chunk]) / points_per_chunk)};
      }
  }

  void restore(const History &history) {
    for (unsigned int k = 0; k < 2; ++k)
      memory_forces[k].upload(history.vectors[5 + k].data(), history.vectors[5 + k].size());
    states.upload(history.states.data(), history.states.size());
    peaks.upload(history.peaks.data(), history.peaks.size());
  }

private:
  SoilWork work() const { return {laws.data(), first_state.data(), states.data()}; }

  CellLoop &loop;
  std::vector<Chunk> chunks;
  std::vector<unsigned int> cells; ///< By chunk and place in it.
  bool any_yields = false, any_relaxes = false;
  std::vector<Buffer<Iwan::Row>> elements;
  std::vector<Buffer<IwanSoil::Reduction>> reductions;
  std::vector<Buffer<Mechanism>> mechanisms;
  Buffer<PointLaw> laws;
  Buffer<std::size_t> first_state;
  Buffer<float> states;
  Buffer<double> peaks;
  std::array<Field<double>, 2> memory_forces;
};

} // namespace jiban::device::JIBAN_BACK_END
