#include "study/ground_observers.h"

#include "dynamics/static_stage.h"
#include "output/soil_curves.h"
#include "output/stress_envelope.h"
#include "study/receiver_observer.h"

#include <jiban/output/snapshots.h>
#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

using FileNames = std::vector<std::string>;

class InputObserver : public LocalObserver {
public:
  InputObserver(const Run &run, const SoilLaws &laws) : run(run), laws(laws) {}

  FileNames file_names() const override {
    return {"parameters.prm", "soil_curves.csv", "damping_curves.csv", "input_motion.csv"};
  }

  void open() override {
    on_first_rank(run.invocation.communicator, [&] {
      const Ground &ground = run.site.ground;
      run.folder().write("parameters.prm", [&](std::ostream &out) { out << run.parameters.text(); });
      run.folder().write("soil_curves.csv", [&](std::ostream &out) { write_soil_curves(out, ground, laws); });
      run.folder().write("damping_curves.csv", [&](std::ostream &out) { write_damping_curves(out, ground); });
      write_record(run.site.excitation.least_steps);
    });
  }

  void finish(Summary &summary) override {
    if (summary.steps > run.site.excitation.least_steps)
      on_first_rank(run.invocation.communicator, [&] { write_record(summary.steps); });
  }

private:
  void write_record(const std::size_t n_steps) const {
    HistoryFiles motion(run.folder(), {"input_motion.csv"}, "time,ax,ay,az");
    for (std::size_t step = 0; step <= n_steps; ++step) {
      const auto [x, y, z] = run.site.excitation.record[step];
      motion.add(step * run.site.time_step, {x, y, z});
    }
    motion.flush();
  }

  const Run &run;
  const SoilLaws &laws;
};

class ConvergenceObserver : public LocalObserver {
public:
  ConvergenceObserver(const Run &run, const SteppingStatistics &counts)
      : run(run), counts(counts),
        file(run.folder(), {name}, "time,equilibrium_iterations,solver_iterations,step_cuts") {}

  FileNames file_names() const override { return {name}; }

  void serialize(Archive &archive) override {
    archive.values("recorded iterations", earlier.equilibrium_iterations, earlier.solver_iterations,
                   earlier.cuts);
    if (dealii::Utilities::MPI::this_mpi_process(run.invocation.communicator) == 0)
      file.serialize(archive);
  }

  void record(const std::size_t step, const State &) override {
    if (step > 0)
      on_first_rank(run.invocation.communicator, [&] {
        file.add(step * run.site.time_step,
                 {double(counts.equilibrium_iterations - earlier.equilibrium_iterations),
                  double(counts.solver_iterations - earlier.solver_iterations),
                  double(counts.cuts - earlier.cuts)});
      });
    earlier = counts;
  }

  void finish(Summary &) override {
    on_first_rank(run.invocation.communicator, [&] { file.flush(); });
  }

private:
  static constexpr const char *name = "convergence.csv";

  const Run &run;
  const SteppingStatistics &counts;
  SteppingStatistics earlier;
  HistoryFiles file;
};

class MapObserver : public LocalObserver {
public:
  MapObserver(const Run &run, const Space &space, const State &state)
      : run(run), displacement(run.site.gravity != Gravity::none ? &state.displacement : nullptr),
        maps(space, {run.site.frame.projection, run.site.frame.origin, run.site.ground.plan->widths},
             run.site.time_step, run.settings.map_periods) {}

  FileNames file_names() const override {
    return SurfaceMaps::file_names(run.settings.map_periods, displacement != nullptr);
  }
  void select_nodes(NodeSelection &selection) const override { maps.select_nodes(selection); }
  void serialize(Archive &archive) override { maps.serialize(archive); }
  void record(std::size_t, const State &state) override { maps.record(state); }
  void finish(Summary &summary) override { summary.maps = maps.write(run.folder(), displacement); }

private:
  const Run &run;
  const Vector<double> *displacement; ///< Null without gravity.
  SurfaceMaps maps;
};

class StressObserver : public LocalObserver {
public:
  StressObserver(const Run &run, const Space &space, const StaticStage *const stage)
      : run(run), stage(stage),
        stresses(space, followed(run.site), run.site.ground.elastic_model(), run.site.frame.origin) {}

  FileNames file_names() const override { return {StressEnvelope::file_name}; }
  void select_nodes(NodeSelection &selection) const override { stresses.select_nodes(selection); }
  void serialize(Archive &archive) override { stresses.serialize(archive); }

  // These layers start the static stage without stress, and have the same moduli in it.
  void record(std::size_t, const State &state) override {
    if (stage == nullptr || stage->collapse)
      return stresses.record(state.displacement);
    Vector<double> total(state.displacement);
    total += stage->displacement;
    stresses.record(total);
  }

  void finish(Summary &summary) override {
    std::vector<std::int32_t> rows;
    for (const Layer &layer : run.site.ground.profile.layers)
      rows.push_back(layer.row);
    summary.stresses = stresses.write(run.folder(), rows);
  }

private:
  static std::map<unsigned int, Material> followed(const Site &site) {
    std::map<unsigned int, Material> materials;
    for (const unsigned int l : site.stress_layers) {
      const Layer &layer = site.ground.profile.layers[l];
      materials[l] = {layer.density, layer.lame_lambda(), layer.shear_modulus()};
      materials[l].averaged_volume = site.ground.materials()[l].averaged_volume;
    }
    return materials;
  }

  const Run &run;
  const StaticStage *stage;
  StressEnvelope stresses;
};

class SnapshotObserver : public Observer {
public:
  SnapshotObserver(const Run &run, const Space &space)
      : run(run), snapshots(space, run.folder(), run.site.frame.origin,
                            [inside = run.site.ground.plan->inside()](const auto &cell) {
                              const dealii::BoundingBox<3> own = cell->bounding_box();
                              for (unsigned int axis = 0; axis < 3; ++axis)
                                if (const double slack = 1e-6 * own.side_length(axis);
                                    own.upper_bound(axis) < inside.lower_bound(axis) + slack ||
                                    own.lower_bound(axis) > inside.upper_bound(axis) - slack)
                                  return false;
                              return true;
                            }) {}

  FileNames file_names() const override {
    return Snapshots::file_names(run.n_snapshots(),
                                 dealii::Utilities::MPI::n_mpi_processes(run.invocation.communicator));
  }

  bool reads_all_nodes(const std::size_t step) const override {
    return run.site.excitation.has_snapshot_at(step);
  }

  void serialize(Archive &archive) override { snapshots.serialize(archive); }

  void record(const std::size_t step, const State &state) override {
    if (run.site.excitation.has_snapshot_at(step))
      snapshots.write(step * run.site.time_step, state);
  }

private:
  const Run &run;
  Snapshots snapshots;
};

} // namespace

std::unique_ptr<Observer> observe_input(const Run &run, const SoilLaws &laws) {
  return std::make_unique<InputObserver>(run, laws);
}

std::vector<std::unique_ptr<Observer>> observe_ground(const Run &run, const Space &space,
                                                      const SoilLaws &laws, const TimeStepper &stepper,
                                                      const StaticStage *const stage) {
  std::vector<std::unique_ptr<Observer>> observers;
  observers.push_back(observe_input(run, laws));
  observers.push_back(std::make_unique<ConvergenceObserver>(run, stepper.statistics()));
  observers.push_back(std::make_unique<ReceiverObserver>(run, space, laws, stepper, stage));
  if (!run.site.is_column())
    observers.push_back(std::make_unique<MapObserver>(run, space, stepper.state()));
  if (!run.site.stress_layers.empty())
    observers.push_back(std::make_unique<StressObserver>(run, space, stage));
  if (run.site.excitation.steps_per_snapshot > 0)
    observers.push_back(std::make_unique<SnapshotObserver>(run, space));
  return observers;
}

} // namespace jiban
