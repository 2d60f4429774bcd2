#include "city/footings.h"

#include <jiban/city/buildings.h>
#include <jiban/dynamics/archive.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/signal/record.h>

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

namespace {

/// This bounds the time that a few very small faces can cost.
constexpr double most_tiles = 2e5;

/// The rule of each tile of a footprint is exact for the shape functions of one quadratic cell.
double sampling_distance(const District &district, const Space &space) {
  double finest = HUGE_VAL, area = 0;
  for (const auto &cell : space.cells())
    for (const auto &face : cell->face_iterators())
      if (face->at_boundary() && face->boundary_id() == boundary::surface)
        finest = std::min(finest,
                          std::max(face->bounding_box().side_length(0), face->bounding_box().side_length(1)));
  for (std::size_t b = 0; b < district.designs.size(); ++b)
    area += district.designs[b] ? district.footprints[b].area : 0;
  return std::max(1.5 * dealii::Utilities::MPI::min(finest, space.communicator()) /
                      std::max(2U, space.discretization().degree),
                  std::sqrt(area / most_tiles));
}

} // namespace

Buildings::Buildings(District district, const Space &space, const Coupling coupling)
    : plots(std::move(district)), coupling(coupling),
      footings(std::make_unique<Footings>(plots, space, sampling_distance(plots, space))),
      stiffness{link, [this](const Weights &weights) { return condensed_stiffness(weights); }, 5} {
  link = footings->make_restriction(space);
  Buildings::start({});
  rigid_mass = condensed_stiffness({1, 0, 0});
}

Buildings::~Buildings() = default;

// Like the ground, a base is at rest at first, and so lags behind the frame.
void Buildings::start(const State &state) {
  current.frame = state.frame;
  BaseMotion at_rest;
  for (unsigned int c = 0; c < 3; ++c)
    at_rest[c].acceleration = at_rest[c].lagged = -state.frame[c].acceleration;
  models.clear();
  for (const Footings::Footing &footing : footings->local())
    models.emplace_back(plots.designs[footing.building].value(), footing.gyration, BaseVector{});
  bases.assign(models.size(), at_rest);
  trial_bases = bases;
  own_seconds = link.seconds = 0;
}

Triplets Buildings::condensed_stiffness(const Weights &weights) const {
  Triplets entries;
  for (unsigned int f = 0; f < models.size(); ++f) {
    const auto matrix = models[f].condensed_stiffness(weights);
    for (unsigned int k = 0; k < 25; ++k)
      if (const double value = matrix[k % 5][k / 5]; value != 0)
        entries.push_back({5 * f + k % 5, 5 * f + k / 5, value});
  }
  return entries;
}

BaseMotion Buildings::total(BaseMotion relative) const {
  for (unsigned int c = 0; c < 3; ++c)
    for (const auto part :
         {&Kinematics::displacement, &Kinematics::velocity, &Kinematics::acceleration, &Kinematics::lagged})
      relative[c].*part += current.frame[c].*part;
  return relative;
}

bool Buildings::find_loads(const Step &step, Values &) {
  current = step;
  return true;
}

void Buildings::find_response(const Values &displacements, Values &forces) {
  own_seconds -= MPI_Wtime();
  for (std::size_t f = 0; f < models.size(); ++f) {
    for (unsigned int k = 0; k < 5; ++k)
      trial_bases[f][k] =
          current.scheme.advance(bases[f][k], displacements[5 * f + k] - bases[f][k].displacement);
    std::copy_n(models[f].try_step(current.scheme, total(trial_bases[f])).begin(), 5, &forces[5 * f]);
  }
  if (current.is_explicit)
    for (const auto &[row, column, mass] : rigid_mass)
      forces[row] += mass * trial_bases[column / 5][column % 5].acceleration;
  own_seconds += MPI_Wtime();
}

void Buildings::accept() {
  own_seconds -= MPI_Wtime();
  for (ShearBuilding &model : models)
    model.commit();
  bases = trial_bases;
  own_seconds += MPI_Wtime() + std::exchange(link.seconds, 0);
}

void Buildings::add_weight(Vector<double> &load) const {
  Values weights(link.n_rows);
  for (std::size_t f = 0; f < models.size(); ++f)
    weights[5 * f + 2] = -standard_gravity * models[f].mass();
  link.scatter(weights, load);
}

void Buildings::serialize(Archive &archive) {
  archive.values("frame", current.frame, own_seconds);
  std::vector<Archive::Entry> entries;
  for (unsigned int f = 0; f < models.size(); ++f)
    entries.push_back({{footings->local()[f].building, 0}, f});
  archive.records("buildings", entries, [&](const unsigned int f, ArchiveRecord &record) {
    std::vector<double> state = models[f].state();
    record(state, bases[f]);
    if (record.is_loading())
      models[f].restore(state);
  });
  if (archive.has("storey peaks")) {
    archive.records("storey peaks", entries,
                    [&](const unsigned int f, ArchiveRecord &record) { record(models[f].storey_peaks); });
  } else {
    for (ShearBuilding &model : models)
      model.storey_peaks.assign(model.storey_peaks.size(), NAN);
  }
}

const std::vector<double> &Buildings::elevations() const {
  return footings->elevations();
}

void Buildings::for_each_own(
    const std::function<void(unsigned int, const ShearBuilding &, const BaseMotion &)> &visit) const {
  for (std::size_t f = 0; f < models.size(); ++f)
    if (const Footings::Footing &footing = footings->local()[f]; footing.leads)
      visit(footing.building, models[f], total(bases[f]));
}

std::vector<double> Buildings::gather(const unsigned int n_numbers, const Reader &reader) const {
  std::vector<double> numbers(n_numbers * plots.footprints.size());
  for_each_own([&](const unsigned int b, const ShearBuilding &model, const BaseMotion &base) {
    reader(model, base, &numbers[std::size_t(n_numbers) * b]);
  });
  const bool first = dealii::Utilities::MPI::this_mpi_process(link.communicator) == 0;
  MPI_Reduce(first ? MPI_IN_PLACE : numbers.data(), numbers.data(), numbers.size(), MPI_DOUBLE, MPI_SUM, 0,
             link.communicator);
  return numbers;
}

double Buildings::seconds() const {
  return dealii::Utilities::MPI::max(own_seconds, link.communicator);
}

} // namespace jiban
