#include "study/memory.h"

#include "dynamics/relaxation.h"
#include "kernels/simd.h"
#include "operators/matrix_limits.h"
#include "solvers/machine_share.h"

#include <jiban/base/machine.h>
#include <jiban/base/text.h>
#include <jiban/parallel/collective.h>

#include <deal.II/base/mpi.h>

#include <sys/resource.h>

namespace jiban {

namespace {

// Fitted to peak_memory_bytes; see doc/performance.md.
constexpr double bytes_per_unknown = 420, bytes_per_explicit_unknown = 250, bytes_per_cell = 750;
constexpr double bytes_per_matrix_entry = 35, bytes_per_yielding_point = 360, bytes_per_damped_point = 50;
constexpr double bytes_per_map_point = 5000, bytes_per_absorbing_point = 220;
constexpr double bytes_to_forecast = 85, bytes_for_parallel_steps = 220,
                 bytes_per_dg_damping = 100;   // For each unknown.
constexpr double bytes_for_static_stage = 500; // For each unknown.
constexpr double bytes_of_fill = 190;
constexpr double bytes_per_step = 650, bytes_per_record_byte = 13;

constexpr double most_unknowns = 4e9;

double nodes_per_cell(const Discretization &discretization) {
  return discretization.element == Element::tetrahedron ? (discretization.degree == 2 ? 10 : 4)
                                                        : std::pow(discretization.degree + 1, 3);
}

double of_mesh_and_solver(const Site &site, const unsigned int n_ranks) {
  const MeshPlan &plan = *site.ground.plan;
  const Element element = plan.discretization.element;
  const SteppingSettings &stepping = site.stepping;
  const bool forecasts =
      stepping.predictor == Predictor::automatic || stepping.predictor == Predictor::data_driven;
  const double per_unknown = site.integrator == Integrator::explicit_steps
                                 ? bytes_per_explicit_unknown
                                 : bytes_per_unknown + (forecasts ? bytes_to_forecast : 0) +
                                       (stepping.time_parallel == true ? bytes_for_parallel_steps : 0);
  // The diagonal is read off the dense matrices of a batch of cells, or of faces between two.
  const double dense =
      kernels::lanes<float> * sizeof(double) *
      std::pow((element == Element::discontinuous_hexahedron ? 6 : 3) * nodes_per_cell(plan.discretization),
               2);
  return n_ranks * (bytes_per_rank + dense) + estimate_unknowns(site.ground) * per_unknown +
         plan.n_cells() * bytes_per_cell * (element == Element::tetrahedron ? 1 : 4);
}

double of_soil(const Ground &ground) {
  const MeshPlan &plan = *ground.plan;
  const Element element = plan.discretization.element;
  const Relaxations relaxations = relaxations_of(ground);
  double bytes = 0;
  std::set<double> dampings;
  for (unsigned int l = 0; l < ground.profile.layers.size(); ++l) {
    const Layer &layer = ground.profile.layers[l];
    bytes +=
        plan.layers[l].count * (element == Element::tetrahedron ? 4 : nodes_per_cell(plan.discretization)) *
        (bytes_per_absorbing_point * plan.absorbing_share(l) +
         (layer.yields() ? bytes_per_yielding_point * ground.iwan.n_elements / IwanResolution().n_elements
                         : 0) +
         (relaxations.acts_in(l)
              ? bytes_per_damped_point + sizeof(float) * relaxations.by_material[l].state_size()
              : 0));
    if (relaxations.acts_in(l))
      dampings.insert(layer.damping);
  }
  // Discontinuous elements have an operator for each group of layers, and a stack of layers needs five
  // groups.
  if (element == Element::discontinuous_hexahedron)
    bytes += estimate_unknowns(ground) * bytes_per_dg_damping * std::min<double>(dampings.size(), 5);
  return bytes;
}

/// Nested dissection fills each row in proportion to the nodes across the ground's shortest extent, once more
/// for each halving of the next.
double fill_per_row(const MeshPlan &plan, const double n_nodes) {
  double volume = 0;
  for (const MeshPlan::LayerCells &layer : plan.layers)
    volume += layer.volume;
  std::array<double, 3> extents = {plan.widths[0], plan.widths[1],
                                   volume / (plan.widths[0] * plan.widths[1])};
  std::sort(extents.begin(), extents.end());
  return extents[0] / std::cbrt(volume / n_nodes) * (1 + std::log2(extents[1] / extents[0]));
}

double of_sparse_matrix(const SolverSettings &solver, const MeshPlan &plan, const unsigned int n_ranks) {
  const bool on_fine_level = solver.method == Method::amg || solver.method == Method::direct;
  const bool tetrahedra = plan.discretization.element == Element::tetrahedron;
  // The coarsest level of hexahedra is small.
  if (!on_fine_level && !(tetrahedra && (solver.coarse_solver == CoarseSolver::amg ||
                                         solver.coarse_solver == CoarseSolver::direct)))
    return 0;
  const double degree = on_fine_level ? plan.discretization.degree : 1,
               n_nodes = plan.n_nodes * std::pow(degree / plan.discretization.degree, 3);
  const double neighbours = tetrahedra ? 14 * degree
                            : plan.discretization.element == Element::hexahedron
                                ? std::pow(degree + 2, 3)
                                : 7 * nodes_per_cell(plan.discretization);
  refuse_if_beyond_sparse_indices(3 * n_nodes, 9 * n_nodes * neighbours / n_ranks);

  const bool factorises =
      on_fine_level ? solver.method == Method::direct : solver.coarse_solver == CoarseSolver::direct;
  const double share_in_memory = !factorises                                    ? 0
                                 : !solver.direct.out_of_core_directory.empty() ? 0.3
                                 : solver.direct.low_rank_threshold > 0         ? 0.8
                                                                                : 1;
  return 3 * n_nodes *
         (3 * neighbours * bytes_per_matrix_entry +
          share_in_memory * bytes_of_fill * fill_per_row(plan, n_nodes));
}

double of_maps(const MeshPlan &plan) {
  double finest = HUGE_VAL;
  for (const MeshPlan::LayerCells &layer : plan.layers)
    finest = layer.count > 0 ? std::min(finest, layer.size) : finest;
  return bytes_per_map_point *
         std::min(plan.n_nodes / 4,
                  plan.widths[0] * plan.widths[1] * std::pow(plan.discretization.degree / finest, 2));
}

/// Every rank reads the records, and has freed what that took before the first rank computes the spectra.
double of_histories(const SiteSettings &settings, const Site &site, const unsigned int n_ranks) {
  double reading = 0;
  for (const RecordName &name : settings.motion.records)
    if (std::error_code absent; std::filesystem::is_regular_file(name.file, absent))
      reading = std::max(reading, bytes_per_record_byte * std::filesystem::file_size(name.file, absent));
  const double per_step = bytes_per_step + (n_ranks - 1) * 2. * sizeof(TimeStepper::Acceleration) +
                          12. * sizeof(float) * site.receivers.size();
  return std::max(n_ranks * reading, per_step * site.excitation.n_steps());
}

} // namespace

double estimate_unknowns(const Ground &ground) {
  return 3 * ground.plan->n_nodes;
}

double estimate_memory(const SiteSettings &settings, const Site &site, const unsigned int n_ranks) {
  const MeshPlan &plan = *site.ground.plan;
  return (site.gravity == Gravity::solved ? bytes_for_static_stage * estimate_unknowns(site.ground) : 0) +
         of_mesh_and_solver(site, n_ranks) + of_soil(site.ground) +
         of_sparse_matrix(settings.solver, plan, n_ranks) + of_maps(plan) +
         of_histories(settings, site, n_ranks) +
         PointSources::estimate_memory(site.excitation.sources, plan.discretization, n_ranks);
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
