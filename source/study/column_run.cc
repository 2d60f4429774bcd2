#include "column/equivalent_linear.h"
#include "column/nonlinear.h"
#include "column/variation.h"
#include "dynamics/geostatic_stress.h"
#include "dynamics/ground_weight.h"
#include "output/depth_profile.h"
#include "output/receiver_measures.h"
#include "output/strain_output.h"
#include "study/checkpoints.h"
#include "study/duration.h"
#include "study/fading.h"
#include "study/ground_observers.h"
#include "study/site_column.h"

#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

/// An equivalent linear run goes on for this many periods of the lowest mode beyond the likely end.
constexpr double ringing_periods = 20;

/// The column that was solved, and its answer.
struct ColumnSolution {
  Column column;
  ColumnResponse response;
  bool has_converged = true;
};

class ColumnRun {
public:
  explicit ColumnRun(const Run &run)
      : run(run), site(run.site), listed(column_under(site, 0, 0)),
        overburden(overburden_at(site.ground, site.ground.plan->rows_at(0, 0), 0, 0)),
        is_equivalent(run.settings.soil_method == SoilMethod::equivalent_linear),
        has_companion(!is_equivalent && site.excitation.motion_kind &&
                      std::any_of(listed.soils.begin(), listed.soils.end(),
                                  [](const auto &soil) { return soil.layer.yields(); }) &&
                      run.settings.tilt.value_or(std::array<double, 2>{}) == std::array<double, 2>{}) {
    for (const Receiver &receiver : site.receivers)
      depths.push_back(receiver.depth);
  }

  Summary make_summary() const {
    Summary summary(listed.cells.size(), is_equivalent ? "equivalent linear, in the frequency domain"
                                                       : "central differences in 1D");
    summary.factor_of_safety = site.safety_of_tilt;
    summary.peak_strains.resize(listed.soils.size());
    return summary;
  }

  std::vector<std::string> file_names() const {
    std::vector<std::string> names = ReceiverSpectra::file_names(site.receivers, false),
                             kinds = {"receivers", "stress_strain", "peak_strain", "columns"};
    if (has_companion)
      kinds.insert(kinds.end(), {"equivalent_linear/receivers", "equivalent_linear/spectra",
                                 "equivalent_linear/peak_strain"});
    if (run.settings.variation.profiles > 0) {
      kinds.emplace_back("variation/spectra");
      names.emplace_back(varied_peaks);
    }
    for (const std::string &kind : kinds)
      for (const std::string &name : receiver_files(kind, site.receivers))
        names.push_back(name);
    return names;
  }

  ColumnSolution compute(Summary &summary) const {
    const Stopwatch clock;
    ColumnSolution solution = solve(listed, is_equivalent, &summary);
    summary.stepping_seconds = clock.elapsed();
    return solution;
  }

  /// It also solves the equivalent linear companion and the random profiles.
  void write(const ColumnSolution &solution, Summary &summary) const {
    Stopwatch clock;
    const ColumnResponse &response = solution.response;
    for (std::size_t c = 0; c < listed.cells.size(); ++c) {
      const Column::Cell &cell = listed.cells[c];
      double &peak = summary.peak_strains[cell.soil];
      peak = std::max(peak, response.peaks[solution.column.cell_at((cell.top + cell.bottom) / 2)].strain);
    }

    const Samples &record = site.excitation.record;
    const ReceiverSpectra spectra(run.folder(), {record.begin(), record.begin() + summary.steps + 1},
                                  site.excitation.direction, site.time_step, run.settings.periods,
                                  site.highest_frequency);
    write_motions("columns", response);
    write_stresses(response);
    write_profiles("peak_strain", solution);
    const std::vector<MotionHistory> histories = write_motions("receivers", response);
    const GeostaticStress geostatic(site.ground);
    const double surface = site.ground.plan->rows_at(0, 0).back().top;
    for (std::size_t r = 0; r < histories.size(); ++r) {
      spectra.write(site.receivers[r], histories[r], &histories[r], false);
      summary.receivers.push_back({surface - depths[r],
                                   {histories[r], site.time_step, site.highest_frequency},
                                   {},
                                   response.points[r].offset,
                                   geostatic({0, 0, surface - depths[r]}).tensor});
    }

    if (!solution.has_converged)
      summary.late_warnings.emplace_back(
          "The equivalent linear iteration has not converged, which happens where the strains are too large "
          "for the method. Use Soil/Method = nonlinear.");
    if (has_companion)
      write_companion(spectra, summary.late_warnings);
    summary.output_seconds = clock.lap();
    write_variation(summary.late_warnings);
    summary.stepping_seconds += clock.lap();
  }

private:
  static constexpr const char *varied_peaks = "variation/peak_strain.csv";

  ColumnSolution solve(const Column &column, const bool as_equivalent,
                       Summary *const summary = nullptr) const {
    const Samples &record = site.excitation.record;
    ColumnSolution solution{
        as_equivalent ? listed.with_cells_per_wavelength(equivalent_cells_per_wavelength) : listed, {}};
    solution.column.soils = column.soils;
    Fading fading(site, depths.size());
    if (as_equivalent) {
      const double n_steps =
          count_likely_steps(site) + ringing_periods / (site.lowest_frequency * site.time_step);
      const Samples input(record.begin(),
                          record.begin() + std::min(static_cast<std::size_t>(n_steps) + 1, record.size()));
      EquivalentLinear linear(solution.column, input.size(), site.time_step);
      solution.has_converged = linear.soften(input, EquivalentLinear::Place::base, run.settings.strain_ratio);
      solution.response = linear.respond(input, depths);
    } else {
      solution.response = shake_nonlinear(solution.column, record, site.time_step, depths,
                                          [&](const std::size_t step, const std::vector<double> &levels) {
                                            if (step > 0)
                                              fading.record(step, levels);
                                            return fading.ends_run(step);
                                          });
    }
    if (summary != nullptr) {
      summary->steps = solution.response.steps;
      fading.finish(*summary);
    }
    return solution;
  }

  /// `fill` appends the values of one point at one step.
  template <typename Fill>
  void write_histories(const std::string &kind, const char *header, const ColumnResponse &response,
                       const Fill &fill) const {
    HistoryFiles files(run.folder(), receiver_files(kind, site.receivers), header);
    std::vector<double> rows;
    for (std::size_t step = 0; step <= response.steps; ++step) {
      rows.clear();
      for (std::size_t r = 0; r < response.points.size(); ++r)
        fill(r, step, rows);
      files.add(step * site.time_step, rows);
    }
    files.flush();
  }

  std::vector<MotionHistory> write_motions(const std::string &kind, const ColumnResponse &response) const {
    std::vector<MotionHistory> histories(depths.size());
    write_histories(
        kind, ReceiverOutput::header, response,
        [&](const std::size_t r, const std::size_t step, std::vector<double> &rows) {
          const ColumnResponse::Point &point = response.points[r];
          for (const Samples *series : {&point.acceleration, &point.velocity, &point.displacement})
            rows.insert(rows.end(), (*series)[step].begin(), (*series)[step].end());
          histories[r].add(&rows[9 * r], {});
        });
    return histories;
  }

  void write_stresses(const ColumnResponse &response) const {
    write_histories("stress_strain", StrainOutput::header, response,
                    [&](const std::size_t r, const std::size_t step, std::vector<double> &rows) {
                      const std::array<double, 3> &strain = response.points[r].strain[step],
                                                  &stress = response.points[r].stress[step];
                      const double lateral = response.points[r].lateral_stress[step];
                      rows.insert(rows.end(), {0, 0, strain[2], 0, strain[1], strain[0], lateral, lateral,
                                               stress[2], 0, stress[1], stress[0]});
                    });
  }

  static std::vector<ProfileRow> profile_of(const ColumnSolution &solution) {
    std::vector<ProfileRow> rows;
    for (const auto &[soil, top, bottom] : solution.column.cells) {
      const auto [strain, stress, acceleration] = solution.response.peaks[rows.size()];
      rows.push_back({top, bottom, &solution.column.soils[soil].layer, strain, strain, stress, acceleration});
    }
    return rows;
  }

  void write_profiles(const std::string &kind, const ColumnSolution &solution) const {
    for (const std::string &name : receiver_files(kind, site.receivers))
      run.folder().write(name,
                         [&](std::ostream &out) { write_profile(out, profile_of(solution), overburden); });
  }

  void write_companion(const ReceiverSpectra &spectra, Warnings &warnings) const {
    const ColumnSolution solution = solve(listed, true);
    if (!solution.has_converged)
      warnings.emplace_back("The equivalent linear companion has not converged, as its strains are too large "
                            "for the method. Disregard it; the nonlinear results do not depend on it.");
    const std::vector<MotionHistory> histories =
        write_motions("equivalent_linear/receivers", solution.response);
    const std::vector<std::string> names = receiver_files("equivalent_linear/spectra", site.receivers);
    for (std::size_t r = 0; r < names.size(); ++r)
      spectra.write_response(names[r], histories[r]);
    write_profiles("equivalent_linear/peak_strain", solution);
  }

  /// Each profile adds its rows to the files, and is then forgotten.
  void write_variation(Warnings &warnings) const {
    unsigned int n_unconverged = 0;
    const auto [n_profiles, seed, sigma] = run.settings.variation;
    const std::vector<double> &periods = run.settings.periods;
    const std::vector<std::string> names = receiver_files("variation/spectra", site.receivers);
    for (unsigned int number = 1; number <= n_profiles; ++number) {
      const ColumnSolution solution = solve(random_profile(listed, sigma, seed, number), is_equivalent);
      n_unconverged += solution.has_converged ? 0 : 1;
      const auto mode = number == 1 ? std::ios::trunc : std::ios::app;
      for (std::size_t r = 0; r < names.size(); ++r) {
        const Samples &motion = solution.response.points[r].acceleration;
        const std::vector<double> spectrum =
            horizontal_spectrum(component_of(motion, 0), component_of(motion, 1), site.excitation.direction,
                                site.time_step, periods);
        run.folder().write(
            names[r],
            [&](std::ostream &out) {
              out << (number == 1 ? "profile,period,horizontal\n" : "");
              for (std::size_t k = 0; k < periods.size(); ++k)
                write_row(out, {double(number), periods[k], spectrum[k]});
            },
            mode);
      }
      run.folder().write(
          varied_peaks,
          [&](std::ostream &out) {
            out << (number == 1 ? "profile,depth,vs,strain,stress,csr,acceleration\n" : "");
            for (const ProfileRow &row : profile_of(solution))
              write_row(out, {double(number), row.depth(), row.soil->vs, row.strain, row.stress,
                              row.csr(overburden), row.acceleration});
          },
          mode);
    }
    if (n_unconverged > 0)
      warnings.push_back(concat("The equivalent linear iteration has not converged on ", n_unconverged,
                                " random profile(s). Use Soil/Method = nonlinear."));
  }

  const Run &run;
  const Site &site;
  Column listed;
  Overburden overburden;
  bool is_equivalent, has_companion;
  std::vector<double> depths;
};

} // namespace

void shake_column(Run &run) {
  if (!run.site.has_column_solver || !run.results)
    throw InputError("shake_column() needs a site that has the 1D solver, and a run without --check.");
  const ColumnRun column(run);
  const SoilLaws laws = run.site.ground.soil_laws();
  const std::unique_ptr<Observer> input = observe_input(run, laws);
  run.results->reserve(input->file_names());
  run.results->reserve(column.file_names());
  Summary summary = column.make_summary();
  summary.setup_seconds = run.site.excitation.since_reading.elapsed();
  std::optional<ColumnSolution> solution;
  on_first_rank(run.invocation.communicator, [&] { solution = column.compute(summary); });

  if (run.on_start)
    run.on_start();
  run.checkpoints->start_afresh();
  run.results->open();
  input->open();
  on_first_rank(run.invocation.communicator, [&] { column.write(solution.value(), summary); });
  summary.steps = dealii::Utilities::MPI::broadcast(run.invocation.communicator, summary.steps, 0);
  input->finish(summary);
  report_results(run.invocation, run.settings, run.site, summary, run.folder());
}

} // namespace jiban
