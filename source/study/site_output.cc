#include "output/companion_columns.h"
#include "output/receiver_measures.h"
#include "output/soil_curves.h"
#include "output/stress_envelope.h"

#include <jiban/mesh/collective.h>
#include <jiban/study/site_output.h>

namespace jiban {

ResultsFolder reserve_results(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                              const Checkpoints &checkpoints, std::vector<std::string> further_names) {
  std::vector<std::string> &names = further_names;
  const auto add = [&](const std::vector<std::string> &more) {
    names.insert(names.end(), more.begin(), more.end());
  };
  add({"parameters.prm", "summary.json", "input_motion.csv", "soil_curves.csv", "damping_curves.csv",
       "convergence.csv"});
  for (const char *kind : {"receivers", "stress_strain", "peak_strain"})
    add(receiver_files(kind, site.receivers));
  if (site.motion_kind)
    add(receiver_files("columns", site.receivers));
  add(ReceiverSpectra::file_names(site.receivers, site.motion_kind && !site.is_column()));
  if (!site.is_column())
    add(SurfaceMaps::file_names(settings.map_periods));
  add(Snapshots::file_names(checkpoints.n_snapshots(),
                            dealii::Utilities::MPI::n_mpi_processes(invocation.communicator)));
  if (!site.stress_layers.empty())
    add({StressEnvelope::file_name});
  if (settings.report)
    add({"report.html"});
  std::vector<std::filesystem::path> inputs;
  for (const auto &[parameter, file] : site.input_files)
    inputs.push_back(file);
  return {settings.directory, std::move(names), inputs, invocation.overwrite || invocation.resume,
          invocation.communicator};
}

SiteOutput::SiteOutput(const SiteSettings &settings, const Site &site, const Parameters &parameters,
                       const Space &space, const SoilLaws &laws, const ResultsFolder &folder)
    : settings(settings), site(site), parameters(parameters), folder(folder),
      communicator(space.communicator()), laws(laws), placed(place_receivers(site, space)),
      receivers(space, placed, folder),
      strains(std::make_unique<StrainOutput>(site.ground, laws, space, placed, folder)),
      convergence(std::make_unique<HistoryFiles>(folder, std::vector<std::string>{"convergence.csv"},
                                                 "time,equilibrium_iterations,solver_iterations,step_cuts")) {
  if (!site.is_column())
    maps.emplace(space, MapFrame{site.frame.projection, site.frame.origin, site.ground.plan->widths},
                 site.time_step, settings.map_periods);
  std::map<unsigned int, Material> followed;
  for (const unsigned int l : site.stress_layers) {
    const Layer &layer = site.ground.profile.layers[l];
    followed[l] = {layer.density,
                   layer.lame_lambda(),
                   layer.shear_modulus(),
                   0,
                   0,
                   site.ground.materials()[l].averaged_volume};
  }
  if (!followed.empty())
    stresses = std::make_unique<StressEnvelope>(space, followed, site.frame.origin);
  if (site.steps_per_snapshot > 0)
    snapshots.emplace(space, folder, site.frame.origin);
}

SiteOutput::~SiteOutput() = default;

void SiteOutput::serialize(Archive &archive) {
  receivers.serialize(archive);
  strains->serialize(archive);
  if (maps)
    maps->serialize(archive);
  if (stresses)
    stresses->serialize(archive);
  if (snapshots)
    snapshots->serialize(archive);
  archive.values("recorded iterations", earlier.equilibrium_iterations, earlier.solver_iterations,
                 earlier.cuts);
  if (dealii::Utilities::MPI::this_mpi_process(communicator) == 0)
    convergence->serialize(archive);
}

void SiteOutput::open(const Checkpoints &checkpoints) {
  folder.open([&](const std::string &name) { return checkpoints.keeps(name); });
  on_first_rank(communicator, [&] { write_input(); });
}

void SiteOutput::write_input() const {
  folder.write("parameters.prm", [&](std::ostream &out) { out << parameters.text(); });
  folder.write("soil_curves.csv", [&](std::ostream &out) { write_soil_curves(out, site.ground, laws); });
  folder.write("damping_curves.csv", [&](std::ostream &out) { write_damping_curves(out, site.ground); });
  write_record(site.least_steps);
}

void SiteOutput::write_record(const std::size_t n_steps) const {
  HistoryFiles motion(folder, {"input_motion.csv"}, "time,ax,ay,az");
  for (std::size_t step = 0; step <= n_steps; ++step)
    motion.add(step * site.time_step, {site.record[step].begin(), site.record[step].end()});
  motion.flush();
}

void SiteOutput::record(const std::size_t step, const TimeStepper &stepper) {
  const double time = step * site.time_step;
  const State &state = stepper.state();
  receivers.record(time, state);
  strains->record(time, state);
  if (maps)
    maps->record(state);
  if (stresses)
    stresses->record(state);
  if (site.has_snapshot_at(step))
    snapshots->write(time, state);

  const SteppingStatistics &counts = stepper.statistics();
  if (step > 0)
    on_first_rank(communicator, [&] {
      convergence->add(time, {double(counts.equilibrium_iterations - earlier.equilibrium_iterations),
                              double(counts.solver_iterations - earlier.solver_iterations),
                              double(counts.cuts - earlier.cuts)});
    });
  earlier = counts;
}

void SiteOutput::finish(Summary &summary) {
  const Stopwatch clock;
  receivers.flush();
  CompanionColumns columns;
  on_first_rank(communicator, [&] {
    convergence->flush();
    if (summary.steps > site.least_steps)
      write_record(summary.steps);
    try {
      if (site.motion_kind)
        columns = solve_companion_columns(
            site.ground, laws, site.stepping, site.time_step,
            {site.motion.begin(), site.motion.begin() + site.lead_steps + summary.steps + 1}, site.lead_steps,
            placed, folder);
    } catch (const RunError &error) {
      summary.late_warnings.push_back(
          concat("There are no 3D/1D ratios, as the 1D columns failed: ", error.what()));
    }

    MotionHistory input;
    for (std::size_t step = 0; step <= summary.steps; ++step)
      for (unsigned int c = 0; c < 3; ++c)
        input.acceleration[c].push_back(site.record[step][c]);
    const ReceiverSpectra spectra(folder, input, site.time_step, settings.periods, site.highest_frequency);
    const auto intensities = [&](const MotionHistory &history) {
      return Intensities(history, site.time_step, site.highest_frequency);
    };
    for (std::size_t r = 0; r < placed.size(); ++r) {
      const MotionHistory &own = receivers.histories()[r],
                          *column = columns.histories.empty() ? nullptr : &columns.histories[r];
      spectra.write(placed[r].receiver, own, column, !site.is_column());
      summary.receivers.push_back(
          {placed[r].position[2], intensities(own),
           column != nullptr && !site.is_column() ? std::optional(intensities(*column)) : std::nullopt});
    }
  });
  strains->finish(columns.peak_strains);
  if (maps)
    summary.maps = maps->write(folder);
  if (stresses)
    summary.stresses = stresses->write(folder);
  summary.output_seconds += clock.elapsed();
}

} // namespace jiban
