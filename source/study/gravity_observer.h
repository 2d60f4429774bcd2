#pragma once

#include "dynamics/static_stage.h"
#include "output/soil_sections.h"

#include <jiban/study/run.h>

namespace jiban {

/// Keeps a site's static stage in the checkpoints, starts the soil from it, and writes what has become of
/// that soil.
class GravityObserver : public Observer {
public:
  /// The arguments must outlive it. The stage is solved, or a checkpoint brings it.
  GravityObserver(const Run &run, const Space &space, StaticStage &stage, InelasticSoil &soil,
                  const State &state);

  std::vector<std::string> file_names() const override { return SoilSections::file_names(); }
  void serialize(Archive &archive) override;
  void open() override;
  void record(std::size_t step, const State &now) override;
  void finish(Summary &summary) override;

  /// Why the ground cannot stand, or nothing.
  std::string failure() const;

private:
  const Run &run;
  StaticStage &stage;
  InelasticSoil &soil;
  const State &state;
  SoilSections sections;
};

} // namespace jiban
