#include "study/gravity_observer.h"

#include <iomanip>

namespace jiban {

GravityObserver::GravityObserver(const Run &run, const Space &space, StaticStage &stage, InelasticSoil &soil,
                                 const State &state)
    : run(run), stage(stage), soil(soil), state(state),
      sections(run.site.ground, space, soil.material_points()) {}

void GravityObserver::serialize(Archive &archive) {
  stage.serialize(archive);
  sections.serialize(archive);
}

void GravityObserver::open() {
  dealii::AlignedVector<Prestress> all = stage.prestresses();
  soil.prestress([&](const std::size_t block) { return all[block]; });
  sections.start(std::move(all));
}

void GravityObserver::record(std::size_t, const State &now) {
  sections.record(now.displacement);
}

// After a collapse, the residual strains show its mechanism.
void GravityObserver::finish(Summary &summary) {
  sections.write(run.folder(), stage.collapse ? stage.displacement : state.displacement,
                 run.site.frame.origin);
  summary.factor_of_safety = stage.factor_of_safety;
  summary.static_iterations = stage.iterations;
  summary.static_seconds = stage.seconds;
}

std::string GravityObserver::failure() const {
  if (!stage.collapse)
    return {};
  const MapFrame &frame = run.site.frame;
  const dealii::Point<3> &place = *stage.collapse;
  return concat(stage.factor_of_safety.value_or(HUGE_VAL) < 1
                    ? "The ground cannot stand under its own weight: it slides"
                    : "The static stage has found no equilibrium, as happens in ground that is about to "
                      "slide: it still moves",
                std::fixed, std::setprecision(1), " at east ",
                frame.origin[0] + std::min(place[0], frame.size[0]), ", north ",
                frame.origin[1] + std::min(place[1], frame.size[1]), ", elevation ", place[2], " m",
                stage.factor_of_safety ? concat(", and its factor of safety is ", std::fixed,
                                                std::setprecision(2), *stage.factor_of_safety)
                                       : "",
                ". Check the strengths, the water table and the terrain there.");
}

} // namespace jiban
