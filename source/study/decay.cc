#include "study/decay.h"

#include <jiban/mesh/ground_mesh.h>

namespace jiban {

namespace {

/// The receivers. Waves from a source reach the far parts of the maps last, so the corners count too.
std::vector<dealii::Point<3>> watched_places(const Site &site, const Space &space) {
  std::vector<dealii::Point<3>> points;
  for (const PlacedReceiver &placed : place_receivers(site, space))
    points.push_back(placed.position);
  std::vector<dealii::Point<2>> corners;
  for (unsigned int k = 0; k < 4 && !site.excitation.sources.empty(); ++k)
    corners.emplace_back(site.frame.size[0] * (k % 2 == 0 ? 0.1 : 0.9),
                         site.frame.size[1] * (k < 2 ? 0.1 : 0.9));
  const std::vector<double> tops = boundary_elevations(space, boundary::surface, corners);
  for (std::size_t k = 0; k < corners.size(); ++k)
    if (std::isfinite(tops[k]))
      points.emplace_back(corners[k][0], corners[k][1], tops[k]);
  return points;
}

} // namespace

Decay::Decay(const Site &site, const Space &space, const TimeStepper &stepper)
    : site(site), stepper(stepper), communicator(space.communicator()), places(watched_places(site, space)),
      probes(space, places), fading(site, places.size()) {}

void Decay::record(const std::size_t step, const State &state) {
  if (step == 0)
    return;
  std::vector<double> levels(2 + 2 * places.size());
  // While a source acts, the motion beside it is no measure of that elsewhere.
  if (step >= site.excitation.source_steps)
    std::copy_n(stepper.largest_rates().begin(), 2, levels.begin());
  const std::array<std::vector<double>, 2> at_places = {probes.values(state.acceleration),
                                                        probes.values(state.velocity)};
  if (dealii::Utilities::MPI::this_mpi_process(communicator) == 0)
    for (std::size_t k = 2; k < levels.size(); ++k) {
      const double *value = &at_places[k % 2][3 * (k / 2 - 1)];
      levels[k] = std::hypot(value[0], value[1], value[2]);
    }
  MPI_Allreduce(MPI_IN_PLACE, levels.data(), levels.size(), MPI_DOUBLE, MPI_MAX, communicator);
  fading.record(step, levels);
}

} // namespace jiban
