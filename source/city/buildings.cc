#include "city/base_tangent.h"

#include <jiban/city/buildings.h>
#include <jiban/integrators/archive.h>
#include <jiban/mesh/ground_mesh.h>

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
    : plots(std::move(district)), communicator(space.communicator()), coupling(coupling),
      footings(std::make_unique<Footings>(plots, space, sampling_distance(plots, space))) {
  if (coupling == Coupling::two_way)
    stiffness = make_base_tangent(*footings, models, own_seconds);
  Buildings::start({});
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
  forces.resize(models.size());
  own_seconds = 0;
}

BaseMotion Buildings::relative_motion(const std::size_t footing, const BaseVector &displacement) const {
  BaseMotion motion;
  for (unsigned int k = 0; k < 5; ++k)
    motion[k] = current.scheme.advance(bases[footing][k], displacement[k] - bases[footing][k].displacement);
  return motion;
}

BaseMotion Buildings::total(BaseMotion relative) const {
  for (unsigned int c = 0; c < 3; ++c)
    for (const auto part :
         {&Kinematics::displacement, &Kinematics::velocity, &Kinematics::acceleration, &Kinematics::lagged})
      relative[c].*part += current.frame[c].*part;
  return relative;
}

bool Buildings::begin_step(const Step &step, Vector<double> &) {
  current = step;
  return true;
}

void Buildings::try_step(const Vector<double> &displacement) {
  footings->fit(displacement, displacements);
  for (std::size_t f = 0; f < models.size(); ++f)
    forces[f] = models[f].try_step(current.scheme, total(relative_motion(f, displacements[f])));
}

void Buildings::add_response(const Vector<double> &displacement, Vector<double> &force) {
  if (coupling == Coupling::one_way)
    return;
  const double start = MPI_Wtime();
  try_step(displacement);
  footings->spread(forces, force);
  own_seconds += MPI_Wtime() - start;
}

void Buildings::commit(const State &state) {
  const double start = MPI_Wtime();
  if (coupling == Coupling::one_way)
    try_step(state.displacement);
  for (std::size_t f = 0; f < models.size(); ++f) {
    models[f].commit();
    bases[f] = relative_motion(f, displacements[f]);
  }
  own_seconds += MPI_Wtime() - start;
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
}

const std::vector<double> &Buildings::elevations() const {
  return footings->elevations();
}

std::vector<double> Buildings::gather(const unsigned int n_numbers, const Reader &reader) const {
  std::vector<double> numbers(n_numbers * plots.footprints.size());
  for (std::size_t f = 0; f < models.size(); ++f)
    if (const Footings::Footing &footing = footings->local()[f]; footing.leads)
      reader(models[f], total(bases[f]), &numbers[std::size_t(n_numbers) * footing.building]);
  const bool first = dealii::Utilities::MPI::this_mpi_process(communicator) == 0;
  MPI_Reduce(first ? MPI_IN_PLACE : numbers.data(), numbers.data(), numbers.size(), MPI_DOUBLE, MPI_SUM, 0,
             communicator);
  return numbers;
}

double Buildings::seconds() const {
  return dealii::Utilities::MPI::max(own_seconds, communicator);
}

} // namespace jiban
