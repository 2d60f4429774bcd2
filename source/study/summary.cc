#include "study/cost.h"
#include "study/memory.h"
#include "study/resolution.h"
#include "study/ringing.h"
#include "study/scheme_choice.h"
#include "study/sublayers.h"
#include "study/summary_file.h"

#include <jiban/base/machine.h>
#include <jiban/parallel/collective.h>
#include <jiban/study/summary.h>

#include <boost/format.hpp>

namespace jiban {

namespace {

using boost::format;

void print_warnings(std::ostream &log, const Warnings &warnings) {
  for (const std::string &warning : warnings)
    log << "Warning: " << warning << '\n';
  log.flush();
}

void print_peaks(std::ostream &log, const Site &site, const Summary &summary) {
  constexpr std::size_t most_rows = 30;
  log << format("\n%-16s %-29s %-29s %s\n") % "Peaks" % "acceleration (m/s2)" % "velocity (m/s)" %
             "displacement (m)"
      << format("%-16s") % "";
  for (unsigned int k = 0; k < 3; ++k)
    log << format(" %-9s %-9s %-9s") % "east" % "north" % "up";
  log << (site.excitation.motion_kind && !site.is_column() ? " 3D/1D in SI" : "");
  for (std::size_t r = 0; r < std::min(summary.receivers.size(), most_rows); ++r) {
    const auto &[elevation, peaks, of_column, offset, static_stress] = summary.receivers[r];
    log << format("\n  %-14s") % site.receivers[r].name;
    for (const auto &peak : {peaks.acceleration, peaks.velocity, peaks.displacement})
      log << format(" %-9.3g %-9.3g %-9.3g") % peak[0] % peak[1] % peak[2];
    if (of_column && of_column->si > 0)
      log << format(" %.2f") % (peaks.si / of_column->si);
  }
  log << '\n';
  if (site.receivers.size() > most_rows)
    log << "  and " << site.receivers.size() - most_rows << " more in summary.json\n";
  for (std::size_t r = 0; r < std::min(summary.receivers.size(), most_rows) && site.gravity != Gravity::none;
       ++r) {
    const auto [east, north, up] = summary.receivers[r].permanent_displacement;
    log << format("  permanent displacement of %s (m): east %.3g, north %.3g, up %.3g\n") %
               site.receivers[r].name % east % north % up;
  }
  if (summary.factor_of_safety)
    log << format("  static factor of safety: %.3g\n") % *summary.factor_of_safety;
  const std::vector<Layer> &layers = site.ground.profile.layers;
  for (const ListedLayer &listed : listed_layers(site.ground))
    if (const Layer &layer = layers[listed.first]; layer.yields())
      log << format("  shear strain in %s: %.3g\n") % layer.name % listed.largest(summary.peak_strains);
  for (const auto &[l, stress] : summary.stresses)
    log << format("  stress in %s (MPa): von Mises %.3g, tension %.3g, compression %.3g\n") % layers[l].name %
               (1e-6 * stress.von_mises) % (1e-6 * stress.tension) % (1e-6 * stress.compression);
}

} // namespace

Summary::Summary(const Space &space, const Parameters &parameters, std::string solver_description)
    : unknowns(space.dof_handler().n_dofs()),
      cells(space.dof_handler().get_triangulation().n_global_active_cells()),
      ranks(dealii::Utilities::MPI::n_mpi_processes(space.communicator())),
      element(space.discretization().name()), method(normalize_name(parameters.value("Solver/Method"))),
      predictor(normalize_name(parameters.value("Solver/Predictor")) == "adams bashforth"
                    ? "Adams-Bashforth"
                    : normalize_name(parameters.value("Solver/Predictor"))),
      device(normalize_name(parameters.value("Solver/Device"))),
      solver_description(std::move(solver_description)) {}

Summary::Summary(const std::size_t n_cells, std::string solver_description)
    : unknowns(3 * (n_cells + 1)), cells(n_cells), ranks(1), element("1D"), method("automatic"),
      predictor("none"), device("cpu"), solver_description(std::move(solver_description)) {}

void Summary::serialize(Archive &archive) {
  archive.values("seconds", stepping_seconds, output_seconds);
}

void print_site(std::ostream &log, const Site &site) {
  const Ground &ground = site.ground;
  const MeshPlan &plan = *ground.plan;
  log << format("Ground    %.6g x %.6g m from %.10g, %.10g; projection %s\n") % site.frame.size[0] %
             site.frame.size[1] % site.frame.origin[0] % site.frame.origin[1] % site.frame.projection.name()
      << format("%-16s %13s %9s %9s %13s  %s\n") % "Layers" % "thickness (m)" % "Vs (m/s)" % "cell (m)" %
             "resolves (Hz)" % "soil";
  const std::vector<Material> materials = ground.materials();
  double volume = 0;
  for (const ListedLayer &listed : listed_layers(ground)) {
    const unsigned int l = listed.typical();
    const Layer &layer = ground.profile.layers[l];
    volume += listed.cells.volume;
    if (listed.cells.count > 0)
      log << format("  %-14s %13.4g %9.4g %9.3g %13.3g  %s%s\n") % layer.name %
                 (listed.cells.volume / (plan.widths[0] * plan.widths[1])) % layer.vs % plan.layers[l].size %
                 resolved_frequency(ground, l) % soil_kind(layer) %
                 (materials[l].averaged_volume && !site.has_column_solver ? ", averaged volumetric strain"
                                                                          : "");
  }
  log << format("Base      %s\n") % (ground.rigid_base ? "rigid, moved by the record"
                                                       : "absorbing, on " + ground.profile.half_space.name);
  if (const auto [east, north, down] = plan.padding; plan.is_padded())
    log << format("Absorbing layers of %.4g m %s\n") % std::max({east, north, down}) %
               (east + north == 0 ? "under the base"
                : down == 0       ? "beyond the sides"
                                  : "beyond the sides and under the base");
  if (site.gravity != Gravity::none)
    log << "Gravity   the shaking starts from the static stresses\n";
  if (!site.excitation.sources.empty())
    log << format("Sources   %d\n") % site.excitation.sources.size();
  log << format("Steps     %d of %g s") % site.excitation.least_steps % site.time_step
      << (site.excitation.lead_steps > 0
              ? concat(", after ", site.excitation.lead_steps, " through the base margin")
              : "")
      << (site.excitation.least_steps < site.excitation.n_steps()
              ? concat("; then on until the motion has died away, at most to ",
                       site.excitation.n_steps() * site.time_step, " s")
              : "")
      << "\nScheme    "
      << (site.has_column_solver ? "the 1D solver"
                                 : concat(name_of(site.integrator), " on ", plan.discretization.name()))
      << (site.scheme_reason.empty() ? "" : ", ") << site.scheme_reason
      << format("\nDamping   %s from %.3g to %.3g Hz; the lowest mode is at %.3g Hz\n") %
             (ground.damping.model == DampingModel::rayleigh ? "Rayleigh" : "constant Q") %
             ground.damping.band[0] % ground.damping.band[1] % site.lowest_frequency
      << format("Estimate  %.0f cells%s, about %.0f unknowns and %s of memory\n") % plan.n_cells() %
             (site.is_column() ? "" : concat(" in ", volume, " m3")) % estimate_unknowns(ground) %
             memory_text(site.memory_estimate)
      << "Time      roughly " << duration_text(site.time_estimate) << '\n';
  if (site.target)
    log << format("Scale     %.4g, with the fit to the target spectrum\n") % site.excitation.scale;
  print_warnings(log, site.all_warnings());
}

void print_model(std::ostream &log, const Site &site, const Summary &summary) {
  log << format("Model     %d cells of the element %s, %d unknowns\n") % summary.cells % summary.element %
             summary.unknowns
      << format(
             "Machine   %d rank%s of %d thread%s, %s with %d lanes in single and %d in double precision\n") %
             summary.ranks % (summary.ranks == 1 ? "" : "s") % thread_count() %
             (thread_count() == 1 ? "" : "s") % instruction_set() % simd_lanes() %
             std::max(4U, simd_lanes() / 2)
      << "Solver    " << summary.solver_description << std::endl;
  if (thread_count() > 1 && summary.element[0] != 'P' && site.integrator == Integrator::implicit_steps)
    log << "          Threads do not share the work on hexahedra. To use all cores, start ranks with "
           "mpirun.\n";
}

void report_results(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                    const Summary &summary, const ResultsFolder &folder) {
  // Only now is it known whether the mesh allowed enough for softening.
  Warnings warnings = softening_warnings(settings, site, summary.peak_strains);
  for (const Warnings &more : {ringing_warnings(settings, site, summary.peak_strains), summary.late_warnings})
    warnings.insert(warnings.end(), more.begin(), more.end());
  if (settings.finds_safety && !summary.factor_of_safety && summary.failure.empty())
    warnings.emplace_back("There is no factor of safety, as the ground finds no way to fail: it is level and "
                          "unloaded, or its soil has no strength.");
  const double memory = peak_memory(invocation.communicator);
  const std::filesystem::path report = folder.path() / "report.html";
  on_first_rank(invocation.communicator, [&] {
    const auto write = [&] {
      folder.write("summary.json", [&](std::ostream &out) {
        out << summary_json(invocation.program, site, summary, memory, warnings);
      });
    };
    write();
    if (const std::string trouble = settings.report ? write_html_report(folder.path()) : "";
        !trouble.empty()) {
      warnings.push_back(trouble);
      write();
    }
  });

  std::ostream &log = invocation.log;
  print_peaks(log, site, summary);
  for (const Summary::Section &section : summary.sections)
    log << section.text;
  print_levels(log, summary.levels);
  log << format("Timings   set-up %.1f s, stepping %.1f s (%.2f million unknown-steps a second), output %.1f "
                "s\n") %
             summary.setup_seconds % summary.stepping_seconds %
             (1e-6 * summary.unknowns * (site.excitation.lead_steps + summary.steps) /
              std::max(summary.stepping_seconds, 1e-9)) %
             summary.output_seconds
      << (site.gravity == Gravity::solved
              ? (format("          of the set-up, %.1f s for the %d iterations of the static stage\n") %
                 summary.static_seconds % summary.static_iterations)
                    .str()
              : "")
      << "Memory    " << memory_text(memory) << '\n';
  print_warnings(log, warnings);
  log << "Results   " << folder.path().string() << std::endl;
  if (std::error_code ignored; settings.report && std::filesystem::exists(report, ignored))
    log << "Report    " << report.string() << std::endl;
  if (!summary.failure.empty())
    throw RunError(summary.failure);
}

} // namespace jiban
