#include "output/strain_output.h"

#include "dynamics/ground_weight.h"
#include "dynamics/static_stage.h"
#include "output/depth_profile.h"
#include "soil/relaxation_point.h"

#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

using Rows = std::vector<MeshPlan::Row>;

std::vector<Rows> rows_under(const MeshPlan &plan, const std::vector<PlacedReceiver> &receivers) {
  std::vector<Rows> result;
  result.reserve(receivers.size());
  for (const PlacedReceiver &placed : receivers)
    result.push_back(plan.rows_at(placed.position[0], placed.position[1]));
  return result;
}

Probes probe_receivers(const Space &space, const std::vector<PlacedReceiver> &receivers, const Model &model) {
  std::vector<dealii::Point<3>> points(receivers.size());
  std::transform(receivers.begin(), receivers.end(), points.begin(),
                 [](const auto &r) { return r.position; });
  return {space, points, *model.law->elastic_materials(), model.materials_within};
}

Probes probe_rows(const Space &space, const std::vector<PlacedReceiver> &receivers,
                  const std::vector<Rows> &rows, const std::vector<double> &shares) {
  std::vector<dealii::Point<3>> points;
  for (std::size_t r = 0; r < receivers.size(); ++r)
    for (const MeshPlan::Row &row : rows[r])
      for (const double share : shares)
        points.emplace_back(receivers[r].position[0], receivers[r].position[1],
                            row.bottom + share * (row.top - row.bottom));
  return {space, points};
}

} // namespace

double shear_strain(const double *strain) {
  double square = 0;
  for (unsigned int i = 0; i < 3; ++i)
    square += 2. / 3 * std::pow(strain[i] - strain[(i + 1) % 3], 2) + strain[3 + i] * strain[3 + i];
  return std::sqrt(square);
}

StrainOutput::StrainOutput(const Ground &ground, SoilLaws soil_laws, const Space &space,
                           const std::vector<PlacedReceiver> &receivers, const double time_step,
                           const ResultsFolder &folder)
    : communicator(space.communicator()), folder(folder), ground(ground), laws(std::move(soil_laws)),
      relaxations(relaxations_of(ground)), time_step(time_step),
      profile_files(receiver_files("peak_strain", receivers)), rows(rows_under(*ground.plan, receivers)),
      at_receivers(probe_receivers(space, receivers, ground.elastic_model())),
      at_rows(probe_rows(space, receivers, rows, {strain_samples.begin(), strain_samples.end()})),
      at_middles(probe_rows(space, receivers, rows, {0.5})),
      files(folder, receiver_files("stress_strain", receivers), header) {
  for (unsigned int layer = 0; layer < laws.size(); ++layer)
    for (unsigned int r = 0; r < receivers.size(); ++r)
      if (at_receivers.material(r) == layer) {
        if (groups.empty() || groups.back().layer != layer ||
            groups.back().receivers.size() == points_per_block)
          groups.push_back(
              {layer,
               {},
               std::vector<float>(laws[layer] ? laws[layer]->state_size() * points_per_block : 0),
               std::vector<float>(relaxations.by_material[layer].state_size() * points_per_block),
               laws[layer]});
        groups.back().receivers.push_back(r);
      }
  for (std::size_t r = 0; r < rows.size(); ++r) {
    peaks.resize(peaks.size() + rows[r].size());
    overburdens.push_back(overburden_at(ground, rows[r], receivers[r].position[0], receivers[r].position[1]));
  }
  accelerations = peaks;
}

std::vector<std::array<double, 6>> StrainOutput::start(const StaticStage &stage,
                                                       const std::vector<PlacedReceiver> &receivers) {
  const std::vector<double> strains = at_receivers.strains(stage.displacement);
  std::vector<std::array<double, 6>> stresses(receivers.size());
  on_first_rank(communicator, [&] {
    for (Group &group : groups) {
      Prestress all;
      for (unsigned int p = 0; p < group.receivers.size(); ++p) {
        const unsigned int r = group.receivers[p];
        const auto [own, stress] = stage.state_at(group.layer, receivers[r].position, &strains[6 * r]);
        stresses[r] = stress;
        all.scale[p] = own.scale[0];
        for (unsigned int c = 0; c < 6; ++c)
          all.strain[c][p] = own.strain[c][0];
      }
      if (laws[group.layer])
        group.law = std::make_shared<PrestressedSoil>(laws[group.layer], all);
    }
  });
  return stresses;
}

void StrainOutput::find_stresses(Group &group, const std::vector<double> &strains,
                                 const std::vector<double> &rates, std::vector<double> &table) const {
  const Material &solid = relaxations.materials[group.layer];
  TensorBlock strain{}, with_viscosity{}, stress{};
  for (unsigned int p = 0; p < group.receivers.size(); ++p)
    for (unsigned int c = 0; c < 6; ++c) {
      strain[c][p] = strains[6 * group.receivers[p] + c];
      with_viscosity[c][p] = strain[c][p] + solid.beta * rates[6 * group.receivers[p] + c];
    }
  if (const auto &law = group.law) {
    law->stress_deficit(strain, group.state.data(), stress);
    law->commit(strain, group.state.data());
  }
  TensorBlock within_step = stress;
  add_shortfall<points_per_block>(relaxations.by_material[group.layer].shortfall(time_step), solid.lambda,
                                  solid.mu, with_viscosity, within_step);
  deficit_to_stress<points_per_block>(solid.lambda, solid.mu, with_viscosity, within_step);
  deficit_to_stress<points_per_block>(solid.lambda, solid.mu, with_viscosity, stress);
  for (unsigned int p = 0; p < group.receivers.size(); ++p)
    for (unsigned int c = 0; c < 6; ++c) {
      table[12 * group.receivers[p] + c] = strain[c][p];
      table[12 * group.receivers[p] + 6 + c] = within_step[c][p] - group.relaxed[c][p];
    }
  group.relaxed = stress;
  const auto mechanisms = relaxations.by_material[group.layer].mechanisms(time_step);
  advance_memories<points_per_block, points_per_block>(mechanisms.data(), mechanisms.size(), group.relaxed,
                                                       group.memory.data());
}

void StrainOutput::record(const double time, const State &state) {
  const std::vector<double> strains = at_receivers.strains(state.displacement),
                            rates = at_receivers.strains(state.velocity),
                            below = at_rows.strains(state.displacement),
                            shaking = at_middles.values(state.acceleration);
  on_first_rank(communicator, [&] {
    // The mesh's interfaces are only close to the rows', so a sample may lie in the next layer.
    constexpr std::size_t n = strain_samples.size();
    const auto row_of = [&](const auto &layer) { return layer ? ground.profile.layers[*layer].row : -1U; };
    for (std::size_t k = 0; k < n * peaks.size(); ++k)
      if (row_of(at_rows.material(k)) == row_of(at_rows.material(k - k % n)))
        peaks[k / n] = std::max(peaks[k / n], shear_strain(&below[6 * k]));
    for (std::size_t k = 0; k < accelerations.size(); ++k)
      accelerations[k] =
          std::max(accelerations[k], std::hypot(shaking[3 * k] + state.frame[0].acceleration,
                                                shaking[3 * k + 1] + state.frame[1].acceleration));
    std::vector<double> table(2 * strains.size());
    for (Group &group : groups)
      find_stresses(group, strains, rates, table);
    files.add(time, table);
  });
}

void StrainOutput::serialize(Archive &archive) {
  if (dealii::Utilities::MPI::this_mpi_process(communicator) > 0)
    return;
  archive.records("strains", {{{0, 0}, 0}}, [&](unsigned int, ArchiveRecord &record) {
    record.strided(peaks.data(), peaks.size(), 1);
    for (Group &group : groups) {
      record.strided(group.state.data(), group.state.size(), 1);
      record.strided(group.memory.data(), group.memory.size(), 1);
      record(group.relaxed);
    }
  });
  if (archive.has("accelerations by depth"))
    archive.values("accelerations by depth", accelerations);
  else
    accelerations.assign(accelerations.size(), NAN);
  files.serialize(archive);
}

void StrainOutput::finish(const ByDepth &of_columns) {
  on_first_rank(communicator, [&] {
    files.flush();
    for (std::size_t r = 0, first = 0; r < rows.size(); first += rows[r++].size()) {
      std::vector<ProfileRow> profile;
      for (std::size_t k = rows[r].size(); k-- > 0;) {
        const Layer &soil = ground.profile.layers[rows[r][k].layer];
        const double unknown = at_middles.material(first + k) ? 0 : NAN, strain = peaks[first + k] + unknown;
        profile.push_back({rows[r].back().top - rows[r][k].top, rows[r].back().top - rows[r][k].bottom, &soil,
                           strain, of_columns.empty() ? NAN : of_columns[r][k], backbone_stress(soil, strain),
                           accelerations[first + k] + unknown});
      }
      folder.write(profile_files[r], [&](std::ostream &out) { write_profile(out, profile, overburdens[r]); });
    }
  });
}

} // namespace jiban
