#pragma once

#include <jiban/base/stopwatch.h>
#include <jiban/output/intensities.h>
#include <jiban/output/surface_maps.h>
#include <jiban/study/site.h>

namespace jiban {

/// What a run did, for `summary.json` and for the closing table.
struct Summary {
  /// Fills in what is known before the first step. All ranks call it.
  Summary(const Space &space, const Parameters &parameters, std::string solver_description);

  /// The same for the 1D solver.
  Summary(std::size_t n_cells, std::string solver_description);

  /// The times of stepping and output add up over the parts of a resumed run.
  void serialize(Archive &archive);

  std::size_t unknowns, cells;
  unsigned int ranks;
  std::string element, method, predictor, device, solver_description;

  std::size_t steps = 0; ///< Those that were completed.
  double resumed_at = 0; ///< The model time of the checkpoint.
  double setup_seconds = 0, stepping_seconds = 0, output_seconds = 0;
  SteppingStatistics statistics;
  std::size_t bytes_crossed = 0; ///< Between host and device, since the first step or the checkpoint.
  std::vector<LevelReport> levels;
  std::optional<double> factor_of_safety;
  unsigned int static_iterations = 0;
  double static_seconds = 0;

  struct AtReceiver {
    double elevation;
    Intensities intensities;
    std::optional<Intensities> of_column;
    std::array<double, 3> permanent_displacement = {}; ///< These two are for runs with gravity.
    std::array<double, 6> static_stress = {};
  };

  /// These three are on rank 0 only.
  std::vector<AtReceiver> receivers;
  std::vector<SurfaceMaps::Written> maps;
  std::map<unsigned int, PeakStresses> stresses;

  std::vector<double> peak_strains; ///< By layer.
  Warnings late_warnings;           ///< Those that the run added to the site's.
  std::string failure;              ///< Why the run ended early, if it did.

  /// What a program has to add: an entry of `summary.json`, and lines of the closing table.
  struct Section {
    std::string name, json, text;
  };
  std::vector<Section> sections;
};

/// The layers with their cells, the steps, the memory estimate and the warnings.
void print_site(std::ostream &log, const Site &site);

/// The size of the problem, the ranks and lanes that work on it, and the solver.
void print_model(std::ostream &log, const Site &site, const Summary &summary);

/// Writes `summary.json` and `report.html`, and prints the closing table. Then it throws the summary's
/// failure, if there is one, as a RunError. All ranks call it.
void report_results(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                    const Summary &summary, const ResultsFolder &folder);

} // namespace jiban
