#include "study/memory.h"

#include "dynamics/relaxation.h"
#include "kernels/simd.h"
#include "solvers/machine_share.h"

#include <jiban/base/machine.h>
#include <jiban/base/text.h>
#include <jiban/mesh/collective.h>

#include <deal.II/base/mpi.h>

#include <sys/resource.h>

namespace jiban {

namespace {

// Fitted to peak_memory_bytes; see doc/performance.md.
constexpr double bytes_per_rank = 2.4e8, bytes_per_unknown = 420, bytes_per_cell = 750;
constexpr double bytes_per_matrix_entry = 35, bytes_per_yielding_point = 360, bytes_per_damped_point = 50;
constexpr double bytes_per_map_point = 5000;
constexpr double bytes_to_forecast = 85, bytes_for_parallel_steps = 220; // For each unknown.

constexpr double most_unknowns = 4e9;

} // namespace

double estimate_unknowns(const Ground &ground) {
  return 3 * ground.plan->n_nodes;
}

double estimate_memory(const SiteSettings &settings, const Site &site, const unsigned int n_ranks) {
  const Ground &ground = site.ground;
  const Method method = settings.solver.method;
  const SteppingSettings &stepping = site.stepping;
  const auto [element, degree] = ground.plan->discretization;
  const bool tetrahedra = element == Element::tetrahedron;
  const double nodes_per_cell = tetrahedra ? (degree == 2 ? 10 : 4) : std::pow(degree + 1, 3);
  const MeshPlan &plan = *ground.plan;

  double bytes = n_ranks * bytes_per_rank + estimate_unknowns(ground) * bytes_per_unknown +
                 plan.n_cells() * bytes_per_cell * (tetrahedra ? 1 : 4);
  const bool forecasts =
      stepping.predictor == Predictor::automatic || stepping.predictor == Predictor::data_driven;
  bytes += estimate_unknowns(ground) * ((forecasts ? bytes_to_forecast : 0) +
                                        (stepping.time_parallel == true ? bytes_for_parallel_steps : 0));
  const Relaxations relaxations = relaxations_of(ground);
  double finest = HUGE_VAL;
  for (unsigned int l = 0; l < ground.profile.layers.size(); ++l) {
    bytes += plan.layers[l].count * (tetrahedra ? 4 : nodes_per_cell) *
             ((ground.profile.layers[l].yields() ? bytes_per_yielding_point : 0) +
              (relaxations.acts_in(l)
                   ? bytes_per_damped_point + sizeof(float) * relaxations.by_material[l].state_size()
                   : 0));
    finest = plan.layers[l].count > 0 ? std::min(finest, plan.layers[l].size) : finest;
  }
  bytes += bytes_per_map_point *
           std::min(plan.n_nodes / 4, plan.widths[0] * plan.widths[1] * std::pow(degree / finest, 2));
  // The diagonal is read off the dense matrices of a batch of cells, or of faces between two.
  bytes += n_ranks * kernels::lanes<float> * sizeof(double) *
           std::pow((element == Element::discontinuous_hexahedron ? 6 : 3) * nodes_per_cell, 2);
  if (method == Method::amg || method == Method::direct) {
    const double neighbours = tetrahedra                       ? 14 * degree
                              : element == Element::hexahedron ? std::pow(degree + 2, 3)
                                                               : 7 * nodes_per_cell;
    bytes += estimate_unknowns(ground) * 3 * neighbours * bytes_per_matrix_entry;
  }
  return bytes;
}

void refuse_if_beyond_memory(const double bytes, const double unknowns, MPI_Comm communicator) {
  const double needed = bytes * machine_share(communicator);
  collectively(communicator, [&] {
    if (needed > usable_memory() || unknowns > most_unknowns)
      throw InputError(concat("The model is too large for memory: about ", std::ceil(unknowns / 1e6),
                              " million unknowns (the limit is ", most_unknowns / 1e6, ") need ",
                              memory_text(needed), " on a machine that has ", memory_text(usable_memory()),
                              ". Reduce Ground/Size or Discretization/Highest frequency, raise "
                              "Discretization/Cell size, or use more machines."));
  });
}

double peak_memory(MPI_Comm communicator) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return dealii::Utilities::MPI::sum(1024. * usage.ru_maxrss, communicator);
}

} // namespace jiban
