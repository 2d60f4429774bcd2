#include "dynamics/soil_columns.h"

#include "dynamics/relaxation.h"

#include <numeric>

namespace jiban {

namespace {

Columns make_columns(const Ground &ground, const std::vector<Columns::Rows> &rows) {
  // A column has at least as many nodes in a row as the 3D cells have.
  return {rows, (ground.plan->discretization.degree + 1) / 2, ground.materials(),
          ground.rigid_base ? std::nullopt
                            : std::optional(ground.elastic_model().impedance(boundary::base, 0))};
}

std::vector<bool> inelastic_materials(const SoilLaws &laws, const Relaxations &relaxations) {
  std::vector<bool> selected = yielding_materials(laws);
  for (unsigned int l = 0; l < selected.size(); ++l)
    selected[l] = selected[l] || relaxations.acts_in(l);
  return selected;
}

/// A direct solver gains nothing from a better guess.
SteppingSettings without_accelerations(SteppingSettings settings) {
  settings.predictor = Predictor::adams_bashforth;
  settings.time_parallel = false;
  return settings;
}

} // namespace

std::optional<unsigned int> ColumnChoice::at(const double x, const double y) {
  const auto [known, is_new] = by_place.try_emplace({x, y});
  if (!is_new)
    return known->second;
  const Columns::Rows rows = plan.rows_at(x, y);
  if (rows.empty())
    return std::nullopt;
  std::vector<long long> key = {std::llround(1e4 * rows[0].bottom)};
  for (const MeshPlan::Row &row : rows)
    key.insert(key.end(), {row.layer, std::llround(1e4 * row.top)});
  const auto [column, is_other] = by_layers.try_emplace(key, list.size());
  if (is_other)
    list.push_back(rows);
  return known->second = column->second;
}

SoilColumns::SoilColumns(const Ground &ground, const std::vector<Columns::Rows> &rows, const SoilLaws &laws,
                         const SteppingSettings &settings)
    : columns(make_columns(ground, rows)), solver(columns),
      points(std::make_shared<ColumnPoints>(columns, inelastic_materials(laws, relaxations_of(ground)))),
      soil(relaxations_of(ground).make_soil(points, laws)),
      stepper(columns, solver, columns.nodal_masses(), without_accelerations(settings)) {
  assert(!rows.empty() && laws.size() == ground.profile.layers.size());
  stepper.add(*soil);
}

std::vector<dealii::Tensor<2, 3>> SoilColumns::trial_stresses() const {
  const State &state = stepper.trial_state();
  std::vector<dealii::Tensor<2, 3>> result(2 * columns.elements().size());
  const auto add = [&](const unsigned int point, const auto &component) {
    for (unsigned int i = 0; i < 3; ++i) {
      result[point][i][i] += component(i);
      result[point][i][(i + 1) % 3] = result[point][(i + 1) % 3][i] += component(3 + i);
    }
  };
  for (unsigned int point = 0; point < result.size(); ++point) {
    const auto stress =
        columns.stress({point / 2, Columns::gauss_points[point % 2]}, state.displacement, state.velocity);
    add(point, [&](const unsigned int c) { return stress[c]; });
  }
  soil->read_deficits(state.displacement, [&](const std::size_t block, const TensorBlock &deficit) {
    for (unsigned int p = 0; p < points->points_of(block).size(); ++p)
      add(points->points_of(block)[p], [&](const unsigned int c) { return -deficit[c][p]; });
  });
  return result;
}

void SoilColumns::serialize(Archive &archive, const std::vector<Archive::Entry> &entries) {
  std::vector<unsigned int> all_nodes(columns.partitioner()->size() / 3);
  std::iota(all_nodes.begin(), all_nodes.end(), 0);
  const auto nodes = [&](const unsigned int column) {
    const auto [first, end] = columns.elements_of(column);
    return dealii::ArrayView<const unsigned int>(&all_nodes[columns.elements()[first].node],
                                                 2 * (end - first) + 1);
  };
  Archive own = archive.section("columns", {entries, nodes, 3, columns.partitioner()});
  stepper.serialize(own);
}

std::optional<unsigned int> FreeField::choose(const double x, const double y, const Archive::Key &user) {
  const std::optional<unsigned int> column = choice.at(x, y);
  if (column)
    users.emplace(*column, user);
  return column;
}

void FreeField::set_up(const Ground &ground, const SoilLaws &laws, const SteppingSettings &settings) {
  if (!choice.rows().empty())
    columns = std::make_unique<SoilColumns>(ground, choice.rows(), laws, settings);
}

void FreeField::start(const State &state) {
  if (columns)
    columns->time_loop().start(
        state.time, {state.frame[0].acceleration, state.frame[1].acceleration, state.frame[2].acceleration});
}

bool FreeField::try_step(const Step &step, MPI_Comm communicator) {
  return dealii::Utilities::MPI::min(!columns || columns->time_loop().try_step(step) ? 1 : 0, communicator) ==
         1;
}

void FreeField::commit() {
  if (columns)
    columns->time_loop().commit();
}

void FreeField::serialize(Archive &archive) {
  std::vector<Archive::Entry> entries;
  for (const auto &[column, key] : users)
    entries.push_back({key, column});
  if (columns)
    columns->serialize(archive, entries);
}

} // namespace jiban
