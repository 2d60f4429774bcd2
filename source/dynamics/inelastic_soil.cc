#include "dynamics/relaxation.h"
#include "parallel/vector_operations.h"
#include "soil/prestressed.h"
#include "soil/relaxation_point.h"

#include <jiban/dynamics/archive.h>
#include <jiban/dynamics/inelastic_soil.h>

#include <algorithm>
#include <map>

namespace jiban {

std::vector<bool> yielding_materials(const SoilLaws &laws) {
  std::vector<bool> selected;
  for (const auto &law : laws)
    selected.push_back(law != nullptr);
  return selected;
}

InelasticSoil::InelasticSoil(std::shared_ptr<const MaterialPoints> points, SoilLaws laws)
    : InelasticSoil(std::move(points), std::move(laws), {}) {}

InelasticSoil::InelasticSoil(std::shared_ptr<const MaterialPoints> points, SoilLaws laws,
                             const Relaxations &damping)
    : points(std::move(points)), laws(std::move(laws)), relaxations(std::make_unique<Relaxations>(damping)) {
  relaxations->by_material.resize(this->laws.size());
  for (unsigned int material = 0; material < this->laws.size(); ++material)
    relaxes = relaxes || relaxations->acts_in(material);

  // Few patterns of variants occur, and blocks with the same one share a law.
  std::map<std::pair<unsigned int, SoilLaw::Variants>, const SoilLaw *> known;
  const auto law_of = [&](const std::size_t block, const unsigned int material) {
    const SoilLaw *law = this->laws[material].get();
    if (law == nullptr || law->n_variants() == 1 || !this->points->shares_variants())
      return law;
    SoilLaw::Variants variants{};
    for (unsigned int p = 0; p < points_per_block; ++p)
      if (const auto place = this->points->place(block, p))
        variants[p] = place->point % law->n_variants();
    const auto [entry, is_new] = known.try_emplace({material, variants}, law);
    if (is_new && variant_laws.emplace_back(law->with_variants(variants)))
      entry->second = variant_laws.back().get();
    return entry->second;
  };

  std::size_t size = 0;
  for (std::size_t block = 0; block < this->points->n_blocks(); ++block) {
    const unsigned int material = this->points->material(block);
    const SoilLaw *law = law_of(block, material);
    const std::size_t of_law = law != nullptr ? law->state_size() : 0;
    blocks.push_back({material, law, law, size, size + of_law * points_per_block});
    size += (of_law + relaxations->by_material[material].state_size()) * points_per_block;
  }
  states.resize(size, 0);
}

InelasticSoil::~InelasticSoil() = default;

void InelasticSoil::prestress(const std::function<Prestress(std::size_t)> &of_block) {
  prestressed_laws.resize(blocks.size());
  for (std::size_t b = 0; b < blocks.size(); ++b)
    if (const SoilLaw *const law = blocks[b].unstressed_law) {
      prestressed_laws[b] = std::make_shared<PrestressedSoil>(
          std::shared_ptr<const SoilLaw>(laws[blocks[b].material], law), of_block(b));
      blocks[b].law = prestressed_laws[b].get();
    }
}

void InelasticSoil::start(const State &state) {
  std::fill(states.begin(), states.end(), 0);
  for (Block &block : blocks)
    block.peak_strain = 0;
  committed = &state;
  step_size = relaxations->usual_step;
  memory_forces.reinit(0);
}

bool InelasticSoil::begin_step(const Step &step, Vector<double> &load) {
  is_explicit = step.is_explicit;
  if (!relaxes)
    return true;
  assert(committed != nullptr);
  if (const double before = std::exchange(step_size, step.scheme.step_size());
      before != step_size || (memory_forces.size() == 0 && !is_explicit)) {
    memory_forces.reinit(load);
    update_memories(
        [&](const unsigned int m) { return relaxations->by_material[m].conversion(before, step_size); },
        false);
  }
  if (!is_explicit)
    add(load, 1, memory_forces);
  return true;
}

bool InelasticSoil::responds() const {
  return relaxations->covers_all || (relaxes && (is_explicit || relaxations->falls_short(step_size))) ||
         std::any_of(laws.begin(), laws.end(), [](const auto &law) { return law != nullptr; });
}

double InelasticSoil::stiffening() const {
  return relaxations->stiffening();
}

bool InelasticSoil::gives_whole_stress(const unsigned int material) const {
  return material < relaxations->materials.size() &&
         (relaxations->covers_all || laws[material] != nullptr || relaxations->acts_in(material));
}

// The memories and the start of a law's state are read in bursts, which the hardware does not foresee.
void InelasticSoil::prefetch(const std::size_t block) const {
  if (block + 1 >= blocks.size())
    return;
  constexpr std::size_t of_law = 32;
  const float *const first = states.data() + blocks[block].first_state, *const memory =
                                                                            states.data() +
                                                                            blocks[block].first_memory;
  for (const float *line = first; line < std::min(memory, first + of_law * points_per_block);
       line += points_per_block)
    __builtin_prefetch(line, 1, 2);
  for (const float *line = memory; line < states.data() + blocks[block + 1].first_state;
       line += points_per_block)
    __builtin_prefetch(line, 1, 2);
}

void InelasticSoil::find_deficit(const Block &block, const TensorBlock &strain, TensorBlock &deficit) const {
  // A law reads only the start of each block's state, which the hardware cannot foresee.
  if (&block != &blocks.back())
    for (std::size_t line = 0; line < 16; ++line)
      __builtin_prefetch(states.data() + (&block + 1)->first_state + 16 * line);
  if (block.law != nullptr)
    block.law->stress_deficit(strain, states.data() + block.first_state, deficit);
  else
    deficit = {};
}

void InelasticSoil::find_step_deficit(const Block &block, const TensorBlock &strain,
                                      TensorBlock &deficit) const {
  find_deficit(block, strain, deficit);
  if (relaxations->falls_short(step_size) && relaxations->acts_in(block.material)) {
    const Material &solid = relaxations->materials[block.material];
    add_shortfall<points_per_block>(relaxations->by_material[block.material].shortfall(step_size),
                                    solid.lambda, solid.mu, strain, deficit);
  }
}

void InelasticSoil::read_deficits(const Vector<double> &displacement,
                                  const MaterialPoints::Reader &reader) const {
  points->read(displacement, [&](const std::size_t b, const TensorBlock &strain) {
    TensorBlock deficit;
    find_step_deficit(blocks[b], strain, deficit);
    const float *memory = states.data() + blocks[b].first_memory;
    for (auto &component : deficit)
      for (std::size_t k = relaxations->by_material[blocks[b].material].n_mechanisms(); k > 0; --k)
        for (double &value : component)
          value += *memory++;
    reader(b, deficit);
  });
}

// The elastic stress, the law, the memories and their forces take one pass.
void InelasticSoil::settle(const Vector<double> &displacement, Vector<double> &force) {
  std::vector<std::vector<Mechanism>> lists;
  std::vector<Shortfall> shortfalls;
  for (const Relaxation &relaxation : relaxations->by_material) {
    lists.push_back(relaxation.mechanisms(step_size));
    shortfalls.push_back(relaxations->falls_short(step_size) ? relaxation.shortfall(step_size) : Shortfall{});
  }
  points->integrate(force, displacement,
                    [&](const std::size_t b, const TensorBlock &strain, TensorBlock &deficit) {
                      Block &block = blocks[b];
                      prefetch(b + 2);
                      if (block.law != nullptr) {
                        block.law->settle(strain, states.data() + block.first_state, deficit);
                        block.peak_strain = std::max(block.peak_strain, peak_shear_strain(strain));
                      } else {
                        deficit = {};
                      }
                      if (!gives_whole_stress(block.material))
                        return;
                      const Material &solid = relaxations->materials[block.material];
                      const std::vector<Mechanism> &list = lists[block.material];
                      deficit_to_stress<points_per_block>(solid.lambda, solid.mu, strain, deficit);
                      settle_stress<points_per_block, points_per_block>(list.data(), list.size(),
                                                                        shortfalls[block.material], deficit,
                                                                        states.data() + block.first_memory);
                    });
}

void InelasticSoil::add_response(const Vector<double> &displacement, Vector<double> &force) {
  if (responds() && is_explicit)
    settle(displacement, force);
  else if (responds())
    points->integrate(force, displacement,
                      [&](const std::size_t b, const TensorBlock &strain, TensorBlock &stress) {
                        find_step_deficit(blocks[b], strain, stress);
                      });
}

void InelasticSoil::commit_block(Block &block, const TensorBlock &strain) {
  if (block.law != nullptr)
    block.law->commit(strain, states.data() + block.first_state);
  block.peak_strain = std::max(block.peak_strain, peak_shear_strain(strain));
}

void InelasticSoil::update_memories(const std::function<std::vector<Mechanism>(unsigned int)> &mechanisms,
                                    const bool commits) {
  std::vector<std::vector<Mechanism>> lists(laws.size());
  for (unsigned int material = 0; material < lists.size(); ++material)
    lists[material] = mechanisms(material);
  set_zero(memory_forces);
  points->integrate(memory_forces, committed->displacement,
                    [&](const std::size_t b, const TensorBlock &strain, TensorBlock &stress) {
                      Block &block = blocks[b];
                      prefetch(b + 2);
                      find_deficit(block, strain, stress);
                      if (commits)
                        commit_block(block, strain);
                      const Material &solid = relaxations->materials[block.material];
                      deficit_to_stress<points_per_block>(solid.lambda, solid.mu, strain, stress);
                      advance_memories<points_per_block, points_per_block>(
                          lists[block.material].data(), lists[block.material].size(), stress,
                          states.data() + block.first_memory);
                    });
}

void InelasticSoil::commit(const State &state) {
  committed = &state;
  if (is_explicit)
    return;
  if (relaxes)
    update_memories([&](const unsigned int m) { return relaxations->by_material[m].mechanisms(step_size); },
                    true);
  else if (responds())
    points->read(state.displacement,
                 [&](const std::size_t b, const TensorBlock &strain) { commit_block(blocks[b], strain); });
}

// Which cells share a block depends on the ranks and on the processor, so the history is stored cell by cell.
void InelasticSoil::serialize(Archive &archive) {
  std::vector<std::array<unsigned int, 4>> order;
  for (unsigned int b = 0; b < blocks.size(); ++b)
    for (unsigned int p = 0; p < points_per_block; ++p)
      if (const auto place = points->place(b, p))
        order.push_back({place->cell, place->point, b, p});
  std::sort(order.begin(), order.end());
  std::vector<unsigned int> cells;
  std::vector<std::size_t> starts;
  for (std::size_t k = 0; k < order.size(); ++k)
    if (k == 0 || order[k][0] != cells.back()) {
      cells.push_back(order[k][0]);
      starts.push_back(k);
    }
  starts.push_back(order.size());

  archive.cells("soil", cells, [&](const unsigned int item, ArchiveRecord &record) {
    for (std::size_t k = starts[item]; k < starts[item + 1]; ++k) {
      const auto [cell, point, b, p] = order[k];
      Block &block = blocks[b];
      double peak = block.peak_strain;
      record(peak);
      block.peak_strain = std::max(block.peak_strain, peak);
      record.strided(states.data() + block.first_state + p,
                     (block.first_memory - block.first_state) / points_per_block, points_per_block);
      record.strided(states.data() + block.first_memory + p,
                     relaxations->by_material[block.material].state_size(), points_per_block);
    }
  });
  if (relaxes)
    relaxations->serialize_step(archive, step_size);
  if (archive.is_loading())
    memory_forces.reinit(0);
}

std::vector<double> InelasticSoil::peak_strains(MPI_Comm communicator) const {
  std::vector<double> result(laws.size());
  for (const Block &block : blocks)
    result[block.material] = std::max(result[block.material], block.peak_strain);
  MPI_Allreduce(MPI_IN_PLACE, result.data(), result.size(), MPI_DOUBLE, MPI_MAX, communicator);
  return result;
}

} // namespace jiban
