#pragma once

#include "device/cell_loop.h"
#include "kernels/cell_arithmetic.h"
#include "soil/iwan_point.h"
#include "soil/relaxation_point.h"

namespace jiban::device::JIBAN_BACK_END {

/// A chunk's history is stored by variable, cell and Gauss point, so neighbouring threads read neighbouring
/// memory.
constexpr unsigned int points_per_chunk = 4 * cells_per_chunk;

using Iwan = IwanPoints<4, points_per_chunk>;

/// A Soil as kernels see it.
struct PointLaw {
  Iwan iwan;
  const Mechanism *mechanisms; ///< For the next pass over the memories.
  unsigned int n_mechanisms;
  unsigned int first_memory; ///< Among the variables of a point.
  double lambda, mu, averaged;
  Shortfall shortfall; ///< In the present step.

  JIBAN_DEVICE bool yields() const { return first_memory > 0; }
  JIBAN_DEVICE bool falls_short() const { return shortfall.shear != 0 || shortfall.bulk != 0; }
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

/// The forces by which soil falls short of the elastic operator.
template <bool with_shortfall>
struct SoilResponse : SoilWork {
  JIBAN_DEVICE bool reads(const unsigned int material) const {
    return laws[material].yields() || laws[material].falls_short();
  }
  JIBAN_DEVICE bool adds(unsigned int /*material*/) const { return true; }

  template <unsigned int n_nodes>
  JIBAN_DEVICE void operator()(const CellView<n_nodes, double> &cell) const {
    const PointLaw &law = laws[cell.material];
    const Tensors strain = strains(cell, law.averaged);
    Tensors deficit{};
    if (!with_shortfall || law.yields())
      law.iwan.stress_deficit(strain, static_cast<const float *>(state(cell)), deficit);
    if constexpr (with_shortfall)
      add_shortfall<4>(law.shortfall, law.lambda, law.mu, strain, deficit);
    set_forces(cell, law.averaged, deficit);
  }
};

/// Makes the strains history, which may be done twice, and gives the forces of the memories a step ahead.
struct SoilCommit : SoilWork {
  double *peaks; ///< By chunk and cell.

  JIBAN_DEVICE bool reads(const unsigned int material) const {
    return laws[material].yields() || laws[material].n_mechanisms > 0;
  }

  JIBAN_DEVICE bool adds(const unsigned int material) const { return laws[material].n_mechanisms > 0; }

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
      iwan.stress_deficit(strain, history, stress);
    }
    if (relaxes) {
      deficit_to_stress<4>(law.lambda, law.mu, strain, stress);
      advance_memories<4, points_per_chunk>(law.mechanisms, law.n_mechanisms, stress,
                                            history + law.first_memory * points_per_chunk);
      set_forces(cell, law.averaged, stress);
    }
  }
};

/// The whole forces of all cells in an explicit step, whose strains become history.
struct SoilSettle : SoilWork {
  double *peaks;

  JIBAN_DEVICE bool reads(unsigned int /*material*/) const { return true; }
  JIBAN_DEVICE bool adds(unsigned int /*material*/) const { return true; }

  template <unsigned int n_nodes>
  JIBAN_DEVICE void operator()(const CellView<n_nodes, double> &cell) const {
    const PointLaw &law = laws[cell.material];
    const Tensors strain = strains(cell, law.averaged);
    float *const history = state(cell);
    Tensors stress{};
    if (law.yields()) {
      double &peak = peaks[std::size_t(cell.chunk) * cells_per_chunk + cell.place];
      peak = std::max(peak, Iwan::peak_strain(strain));
      const Iwan iwan = law.iwan;
      iwan.stress_deficit(strain, history, stress);
    }
    deficit_to_stress<4>(law.lambda, law.mu, strain, stress);
    settle_stress<4, points_per_chunk>(law.mechanisms, law.n_mechanisms, law.shortfall, stress,
                                       history + law.first_memory * points_per_chunk);
    set_forces(cell, law.averaged, stress);
  }
};

/// The history of the Gauss points, and the forces of yielding and of relaxation.
class SoilPoints {
public:
  SoilPoints(CellLoop &loop, const CellPlan &plan, const Model &model)
      : loop(loop), chunks(plan.chunks), cells(plan.cells), usual_step(model.usual_step),
        step_size(usual_step) {
    Device &device = loop.device;
    for (const Soil &soil : model.soils) {
      Iwan iwan;
      if (const auto &law = soil.law) {
        const std::vector<Iwan::Row> rows = iwan_rows<4>(*law, {0, 1, 2, 3});
        iwan = {elements.emplace_back(device, rows).data(), static_cast<unsigned int>(rows.size()),
                law->reductions().empty() ? nullptr
                                          : reductions.emplace_back(device, law->reductions()).data()};
      }
      const unsigned int n_mechanisms = relaxations.emplace_back(soil.relaxation).n_mechanisms();
      list.push_back({iwan,
                      mechanisms.emplace_back(device, n_mechanisms).data(),
                      n_mechanisms,
                      iwan.state_size(),
                      soil.solid.lambda,
                      soil.solid.mu,
                      kernels::averaged_share(soil.solid),
                      {}});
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
      memory_forces = loop.make_vector<double>();
  }

  bool responds() const { return any_yields || falls_short(); }

  /// Forgets all history.
  void clear() {
    loop.device.zero(states.data(), states.bytes());
    loop.device.zero(peaks.data(), peaks.bytes());
    has_forces = false;
  }

  /// Turns the memories into those for a step of this size from the committed displacement.
  void begin_step(const double size, double *displacement) {
    if (!any_relaxes)
      return;
    if (const double before = std::exchange(step_size, size); before != size || !has_forces) {
      set_mechanisms([&](const Relaxation &own) { return own.conversion(before, size); });
      commit(displacement);
      set_mechanisms([&](const Relaxation &own) { return own.mechanisms(size); });
      has_forces = true;
    }
  }

  void add_memory_forces(Field<double> &load) const {
    if (any_relaxes)
      add(load, 1, memory_forces);
  }

  /// An explicit step needs nothing else.
  void settle(double *force, double *displacement) {
    loop.run(force, Nodes<double>{displacement}, SoilSettle{work(), peaks.data()});
  }

  void add_response(double *force, double *displacement) {
    if (falls_short())
      loop.run(force, Nodes<double>{displacement}, SoilResponse<true>{work()});
    else if (any_yields)
      loop.run(force, Nodes<double>{displacement}, SoilResponse<false>{work()});
  }

  void commit(double *displacement) {
    loop.device.zero(memory_forces.data(), memory_forces.bytes());
    if (any_relaxes || any_yields)
      loop.run(memory_forces.data(), Nodes<double>{displacement}, SoilCommit{work(), peaks.data()},
               any_relaxes);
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

  void save(History &history) const {
    history.step_of_memories = step_size;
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
    step_size = history.step_of_memories;
    has_forces = false;
    states.upload(history.states.data(), history.states.size());
    peaks.upload(history.peaks.data(), history.peaks.size());
  }

private:
  SoilWork work() const { return {laws.data(), first_state.data(), states.data()}; }
  bool falls_short() const { return any_relaxes && has_shortfall(step_size, usual_step); }

  void set_mechanisms(const std::function<std::vector<Mechanism>(const Relaxation &)> &of) {
    for (std::size_t m = 0; m < list.size(); ++m) {
      mechanisms[m].upload(of(relaxations[m]).data(), list[m].n_mechanisms);
      list[m].shortfall = falls_short() ? relaxations[m].shortfall(step_size) : Shortfall{};
    }
    laws.upload(list.data(), list.size());
  }

  CellLoop &loop;
  std::vector<Chunk> chunks;
  std::vector<unsigned int> cells; ///< By chunk and place in it.
  bool any_yields = false, any_relaxes = false, has_forces = false;
  double usual_step, step_size; ///< The memories are for a next step of the second size.
  std::vector<Relaxation> relaxations;
  std::vector<PointLaw> list;
  std::vector<Buffer<Iwan::Row>> elements;
  std::vector<Buffer<IwanSoil::Reduction>> reductions;
  std::vector<Buffer<Mechanism>> mechanisms;
  Buffer<PointLaw> laws;
  Buffer<std::size_t> first_state;
  Buffer<float> states;
  Buffer<double> peaks;
  Field<double> memory_forces;
};

} // namespace jiban::device::JIBAN_BACK_END
