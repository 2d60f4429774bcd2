#include "dynamics/device_engine.h"
#include "dynamics/device_model.h"
#include "dynamics/part_names.h"
#include "dynamics/side_loads.h"

#include <jiban/base/text.h>
#include <jiban/dynamics/device_ground.h>
#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

/// This rank's number among those of its machine, and their count.
std::array<int, 2> place_on_machine(MPI_Comm communicator) {
  MPI_Comm machine;
  std::array<int, 2> place{};
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place[0]);
  MPI_Comm_size(machine, &place[1]);
  MPI_Comm_free(&machine);
  return place;
}

} // namespace

void check_device(const DeviceSettings &settings, const Discretization &discretization,
                  const SolverSettings &solver, const SteppingSettings &stepping, MPI_Comm communicator) {
  if (settings.device == Device::cpu)
    return;
  const auto refuse = [](const bool asked, const char *what, const char *remedy) {
    if (asked)
      throw InputError(concat("Solver/Device: the GPU's code does not cover ", what, ". Set ", remedy,
                              ", or Solver/Device = cpu."));
  };
  refuse(discretization.element != Element::tetrahedron, "hexahedra", "Discretization/Element = tetrahedron");
  refuse(solver.method == Method::amg, "the method amg", "Solver/Method = automatic");
  refuse(solver.method == Method::direct, "the method direct", "Solver/Method = automatic");
  refuse(solver.method == Method::inner_cg, "the method inner cg", "Solver/Method = automatic");
  refuse(solver.cycle == Cycle::multiplicative, "multiplicative cycles", "Solver/Cycle = automatic");
  refuse(solver.coarse_solver != CoarseSolver::automatic, "this coarse solver",
         "Solver/Coarse solver = automatic");
  refuse(solver.selective == true, "selective multigrid", "Solver/Selective multigrid = automatic");
  refuse(solver.fp16_messages == true, "FP16 messages", "Solver/FP16 messages = automatic");
  refuse(stepping.time_parallel == true, "time-parallel steps", "Solver/Time parallel = automatic");
  if (settings.device == Device::gpu) {
    const std::array<int, 2> place = place_on_machine(communicator);
    collectively(communicator, [&] { device::require_gpu(place[0], place[1]); });
  }
}

DeviceGround::DeviceGround(const DeviceSettings &settings, const Ground &ground, const Body &body,
                           const SoilLaws &laws, const SolverSettings &solver,
                           const SteppingSettings &stepping, const bool is_explicit)
    : stepping(stepping), yields(yielding_materials(laws)), engine(std::make_shared<Engine>()) {
  const Space &space = body.space();
  check_device(settings, space.discretization(), solver, stepping, space.communicator());
  if (body.equation().absorbing_cells)
    throw InputError("Solver/Device: the GPU's code does not cover absorbing layers.");
  device::Model model = make_device_model(ground, body, laws, is_explicit);
  if (is_explicit)
    engine->plan_explicit_steps(body, stepping, relaxations_of(ground).stiffening(), model);
  model.tolerance = stepping.tolerance;
  model.iteration_limit = stepping.iteration_limit;
  model.predictor = stepping.predictor;
  using device::Preconditioner;
  device::Options &options = model.options;
  options.preconditioner = solver.method == Method::block_jacobi ? Preconditioner::block_jacobi
                           : solver.method == Method::multigrid  ? Preconditioner::two_level
                                                                 : Preconditioner::automatic;
  options.fp21_vectors = solver.fp21_vectors.value_or(options.fp21_vectors);
  options.fp16_arithmetic = settings.fp16_arithmetic.value_or(options.fp16_arithmetic);
  const std::array<int, 2> place = place_on_machine(space.communicator());
  collectively(space.communicator(), [&] {
    auto stepper = settings.device == Device::gpu ? device::make_gpu_stepper(model, place[0], place[1])
                                                  : device::make_host_stepper(model);
    engine->take(std::move(stepper), std::move(model), space.partitioner());
  });
  engine->spectral_radius = stepping.spectral_radius;
  sides = make_side_loads(ground, space, laws, stepping);
}

DeviceGround::~DeviceGround() = default;

std::unique_ptr<TimeStepper> DeviceGround::make_stepper() {
  auto stepper = StepEngine::make_stepper(engine, stepping);
  stepper->add(*sides, sides_part);
  return stepper;
}

std::string DeviceGround::description() const {
  return engine->description();
}

std::vector<double> DeviceGround::peak_strains() const {
  std::vector<double> peaks = engine->resident->peak_strains();
  for (std::size_t l = 0; l < peaks.size(); ++l)
    peaks[l] = yields[l] ? peaks[l] : 0;
  MPI_Allreduce(MPI_IN_PLACE, peaks.data(), peaks.size(), MPI_DOUBLE, MPI_MAX,
                engine->committed.velocity.get_mpi_communicator());
  return peaks;
}

std::size_t DeviceGround::bytes_crossed() const {
  return dealii::Utilities::MPI::sum(engine->resident->bytes_crossed(),
                                     engine->committed.velocity.get_mpi_communicator());
}

} // namespace jiban
