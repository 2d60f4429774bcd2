#include "study/receiver_observer.h"

#include "dynamics/static_stage.h"
#include "output/companion_columns.h"
#include "output/receiver_measures.h"

#include <jiban/parallel/collective.h>

namespace jiban {

ReceiverObserver::ReceiverObserver(const Run &run, const Space &space, const SoilLaws &laws,
                                   const TimeStepper &stepper, const StaticStage *const stage)
    : run(run), laws(laws), stepper(stepper), stage(stage), placed(place_receivers(run.site, space)),
      motions(space, placed, run.folder()),
      strains(run.site.ground, laws, space, placed, run.site.time_step, run.folder()) {}

std::vector<std::string> ReceiverObserver::file_names() const {
  const bool has_record = run.site.excitation.motion_kind.has_value();
  std::vector<std::string> names =
      ReceiverSpectra::file_names(run.site.receivers, has_record && !run.site.is_column());
  for (const std::string kind : {"receivers", "stress_strain", "peak_strain", "columns"})
    if (kind != "columns" || has_record)
      for (const std::string &name : receiver_files(kind, placed))
        names.push_back(name);
  return names;
}

void ReceiverObserver::serialize(Archive &archive) {
  motions.serialize(archive);
  strains.serialize(archive);
}

void ReceiverObserver::open() {
  static_stresses.resize(placed.size());
  if (stage != nullptr && !stage->collapse) {
    static_stresses = strains.start(*stage, placed);
  } else if (run.site.gravity == Gravity::analytic) {
    const GeostaticStress geostatic(run.site.ground);
    for (std::size_t r = 0; r < placed.size(); ++r)
      static_stresses[r] = geostatic(placed[r].position).tensor;
  }
}

void ReceiverObserver::record(const std::size_t step, const State &state) {
  motions.record(step * run.site.time_step, state);
  strains.record(step * run.site.time_step, state);
}

void ReceiverObserver::finish(Summary &summary) {
  const Site &site = run.site;
  const Excitation &excitation = site.excitation;
  motions.flush();
  const std::vector<double> offsets = motions.values(stepper.state().displacement);
  CompanionColumns columns;
  on_first_rank(run.invocation.communicator, [&] {
    try {
      if (excitation.motion_kind)
        columns =
            solve_companion_columns(site.ground, laws, site.stepping, site.time_step,
                                    {excitation.motion.begin(),
                                     excitation.motion.begin() + excitation.lead_steps + summary.steps + 1},
                                    excitation.lead_steps, placed, run.folder());
    } catch (const RunError &error) {
      summary.late_warnings.push_back(
          concat("There are no 3D/1D ratios, as the 1D columns failed: ", error.what()));
    }

    const ReceiverSpectra spectra(
        run.folder(), {excitation.record.begin(), excitation.record.begin() + summary.steps + 1},
        excitation.direction, site.time_step, run.settings.periods, site.highest_frequency);
    const auto intensities = [&](const MotionHistory &history) {
      return Intensities(history, site.time_step, site.highest_frequency);
    };
    for (std::size_t r = 0; r < placed.size(); ++r) {
      const MotionHistory &own = motions.histories()[r],
                          *column = columns.histories.empty() ? nullptr : &columns.histories[r];
      spectra.write(placed[r].receiver, own, column, !site.is_column());
      summary.receivers.push_back(
          {placed[r].position[2],
           intensities(own),
           column != nullptr && !site.is_column() ? std::optional(intensities(*column)) : std::nullopt,
           {offsets[3 * r], offsets[3 * r + 1], offsets[3 * r + 2]},
           static_stresses[r]});
    }
  });
  strains.finish(columns.peak_strains);
}

} // namespace jiban
