#pragma once

#include <jiban/output/snapshots.h>
#include <jiban/study/checkpoints.h>
#include <jiban/study/summary.h>

namespace jiban {

class HistoryFiles;
class StrainOutput;
class StressEnvelope;

/// Names all files of a site study, and those of the program's own, so that a clash with earlier results or
/// with the user's files stops the run while nothing is lost yet. Throws InputError on all ranks.
ResultsFolder reserve_results(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                              const Checkpoints &checkpoints, std::vector<std::string> further_names = {});

/// All results of the ground that doc/running.md lists, but the summary and the report. All ranks make all
/// calls.
class SiteOutput {
public:
  /// Writes nothing yet. The arguments must outlive it.
  SiteOutput(const SiteSettings &settings, const Site &site, const Parameters &parameters, const Space &space,
             const SoilLaws &laws, const ResultsFolder &folder);
  ~SiteOutput();

  void serialize(Archive &archive);

  /// Comes after Checkpoints::start(). It replaces the earlier results that the run does not go on from by
  /// the description of its input.
  void open(const Checkpoints &checkpoints);

  /// At the start, and after each nominal step.
  void record(std::size_t step, const TimeStepper &stepper);

  /// Solves the 1D companions, writes spectra and maps, and enters the results in the summary.
  void finish(Summary &summary);

private:
  void write_input() const;
  void write_record(std::size_t n_steps) const;

  const SiteSettings &settings;
  const Site &site;
  const Parameters &parameters;
  const ResultsFolder &folder;
  MPI_Comm communicator;
  SoilLaws laws;
  std::vector<PlacedReceiver> placed;

  ReceiverOutput receivers;
  std::unique_ptr<StrainOutput> strains;
  std::optional<SurfaceMaps> maps; ///< A column has none.
  std::unique_ptr<StressEnvelope> stresses;
  std::optional<Snapshots> snapshots;
  std::unique_ptr<HistoryFiles> convergence;
  SteppingStatistics earlier;
};

} // namespace jiban
