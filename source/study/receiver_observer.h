#pragma once

#include "output/strain_output.h"
#include "study/local_observer.h"

namespace jiban {

/// The histories, strains and spectra at the receivers, and those of the 1D columns under them.
class ReceiverObserver : public LocalObserver {
public:
  /// The arguments must outlive it. There may be no static stage.
  ReceiverObserver(const Run &run, const Space &space, const SoilLaws &laws, const TimeStepper &stepper,
                   const StaticStage *stage);

  std::vector<std::string> file_names() const override;
  void select_nodes(NodeSelection &selection) const override {
    motions.select_nodes(selection);
    strains.select_nodes(selection);
  }

  void serialize(Archive &archive) override;
  void open() override;
  void record(std::size_t step, const State &state) override;
  void finish(Summary &summary) override;

private:
  const Run &run;
  const SoilLaws &laws;
  const TimeStepper &stepper;
  const StaticStage *stage;
  std::vector<PlacedReceiver> placed;
  ReceiverOutput motions;
  StrainOutput strains;
  std::vector<std::array<double, 6>> static_stresses;
};

} // namespace jiban
