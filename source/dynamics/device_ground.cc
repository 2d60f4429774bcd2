#include "dynamics/device_archive.h"
#include "dynamics/device_model.h"
#include "dynamics/part_names.h"
#include "dynamics/side_loads.h"
#include "integrators/step_engine.h"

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
  refuse(stepping.predictor == Predictor::data_driven, "the data driven predictor",
         "Solver/Predictor = automatic");
  refuse(stepping.time_parallel == true, "time-parallel steps", "Solver/Time parallel = automatic");
  if (settings.device == Device::gpu) {
    const std::array<int, 2> place = place_on_machine(communicator);
    collectively(communicator, [&] { device::require_gpu(place[0], place[1]); });
  }
}

class DeviceGround::Engine : public StepEngine {
public:
  Engine(const Device kind, const device::Model &model, const Space &space, const double nominal_step)
      : stored(model), load(space.partitioner()) {
    const std::array<int, 2> place = place_on_machine(space.communicator());
    collectively(space.communicator(), [&] {
      resident = kind == Device::gpu ? device::make_gpu_stepper(model, place[0], place[1])
                                     : device::make_host_stepper(model);
    });
    for (const device::Soil &soil : model.soils) {
      yields.push_back(soil.law.has_value());
      if (!soil.mechanisms.empty())
        clock.emplace(nominal_step);
    }
  }

  Partitioner partitioner() const override { return load.get_partitioner(); }

  void start(State &state) override {
    resident->start({state.frame[0].acceleration, state.frame[1].acceleration, state.frame[2].acceleration});
    download(state);
    if (clock)
      clock->restart(state.time);
  }

  void prepare(const Scheme &scheme) override { resident->prepare(scheme); }

  bool try_step(const Step &step, const std::vector<Part *> &parts, const State &, State &,
                SteppingStatistics &counts) override {
    set_zero(load);
    for (Part *part : parts) {
      if (part->responds())
        throw InputError(
            "Solver/Device: parts that respond to the motion, such as buildings, run only on the cpu.");
      if (!part->begin_step(step, load))
        return false;
    }
    loads.clear();
    for (unsigned int entry = 0; entry < load.locally_owned_size(); ++entry)
      if (load.local_element(entry) != 0)
        loads.push_back({entry, load.local_element(entry)});

    const IterationCounts before = resident->counts();
    const bool found = resident->try_step(
        {step.frame[0].acceleration, step.frame[1].acceleration, step.frame[2].acceleration},
        clock ? clock->share(step.end_time) : 1, loads);
    counts.equilibrium_iterations +=
        resident->counts().equilibrium_iterations - before.equilibrium_iterations;
    counts.solver_iterations += resident->counts().solver_iterations - before.solver_iterations;
    return found;
  }

  void commit(State &, State &end) override {
    const bool renews = clock && clock->is_due(end.time);
    if (renews)
      clock->restart(end.time);
    resident->commit(renews);
    download(end);
  }

  bool stayed_finite() const override { return resident->stayed_finite(); }

  void serialize(Archive &archive, State &committed) override {
    device::History history = resident->history();
    stored.serialize(archive, history, clock, load);
    if (!archive.is_loading())
      return;
    resident->restore(history);
    download(committed);
  }

  std::string description() const { return resident->description(); }

  std::vector<double> peak_strains() const {
    std::vector<double> peaks = resident->peak_strains();
    for (std::size_t l = 0; l < peaks.size(); ++l)
      peaks[l] = yields[l] ? peaks[l] : 0;
    MPI_Allreduce(MPI_IN_PLACE, peaks.data(), peaks.size(), MPI_DOUBLE, MPI_MAX, load.get_mpi_communicator());
    return peaks;
  }

private:
  void download(State &state) {
    resident->download(state.displacement.begin(), state.velocity.begin(), state.acceleration.begin(),
                       nullptr);
  }

  std::unique_ptr<device::Stepper> resident;
  DeviceArchive stored;
  Vector<double> load;
  std::vector<device::Load> loads;
  std::vector<bool> yields;
  std::optional<NominalStep> clock; ///< Empty without constant-Q damping.
};

DeviceGround::DeviceGround(const DeviceSettings &settings, const Ground &ground, const Body &body,
                           const SoilLaws &laws, const SolverSettings &solver,
                           const SteppingSettings &stepping)
    : stepping(stepping) {
  const Space &space = body.space();
  check_device(settings, space.discretization(), solver, stepping, space.communicator());
  device::Model model = make_device_model(ground, body, laws);
  model.tolerance = stepping.tolerance;
  model.iteration_limit = stepping.iteration_limit;
  model.adams_bashforth = stepping.predictor != Predictor::none;
  using device::Preconditioner;
  device::Options &options = model.options;
  options.preconditioner = solver.method == Method::block_jacobi ? Preconditioner::block_jacobi
                           : solver.method == Method::multigrid  ? Preconditioner::two_level
                                                                 : Preconditioner::automatic;
  options.fp21_vectors = solver.fp21_vectors.value_or(options.fp21_vectors);
  options.fp16_arithmetic = settings.fp16_arithmetic.value_or(options.fp16_arithmetic);
  engine = std::make_shared<Engine>(settings.device, model, space, ground.damping.time_step);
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
  return engine->peak_strains();
}

} // namespace jiban
