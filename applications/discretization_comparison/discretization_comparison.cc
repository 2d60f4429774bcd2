// Which element and degree is cheapest for an accuracy, on this machine?
//
// The program solves one problem with a known solution by each method, degree and mesh of a sweep, and
// measures error, speed and memory. The library supplies the matrix-free operators, their multigrid and the
// solvers for matrices. The files beside this one add the two methods that eliminate unknowns cell by cell,
// and show how a program brings an operator of its own to those solvers. README.md has the results.

#include "methods.h"
#include "tables.h"
#include "waves.h"

#include <jiban/base/machine.h>
#include <jiban/io/results_folder.h>
#include <jiban/parallel/collective.h>
#include <jiban/study/program.h>
#include <jiban/study/summary.h>

#include <nlohmann/json.hpp>

namespace {

using namespace comparison;
namespace mpi = dealii::Utilities::MPI;

class Comparison {
public:
  // The formulas are tried on the whole cube here, so that a fault in them costs no time and no results.
  Comparison(const jiban::Invocation &invocation, const Settings &settings,
             const jiban::Parameters &parameters)
      : invocation(invocation), settings(settings), parameters(parameters), log(invocation.log) {
    for (const Equation equation : settings.equations)
      problems.try_emplace(equation, settings, equation);
  }

  void run() {
    plan_trials();
    plan_waves();
    describe();
    if (invocation.check)
      return;

    const jiban::ResultsFolder folder(
        settings.directory, {"comparison.csv", "waves.csv", "summary.json", "parameters.prm", "report.html"},
        {}, invocation.overwrite, invocation.communicator);
    folder.open();
    write_results(folder);
    run_trials(folder);
    run_waves(folder);
    print_cheapest(log, trials);
    report(folder);
  }

private:
  // Every combination gets its row before anything runs, with the reason if it will be skipped. Rows that
  // differ only in the refinement follow each other, for the rates.
  void plan_trials() {
    for (const Equation equation : settings.equations)
      for (const Geometry geometry : settings.geometries)
        for (const unsigned int degree : settings.degrees)
          for (const Approach approach : settings.approaches)
            for (const Precision precision : settings.precisions)
              for (const unsigned int cells_per_edge : settings.cells_per_edge) {
                const Combination combination{equation, approach,  degree,
                                              geometry, precision, cells_per_edge};
                trials.push_back(
                    {combination, find_obstacle(combination, settings, invocation.communicator)});
              }
  }

  // A mesh has whole cells, so the resolutions are rounded, and some fall together at high degrees.
  void plan_waves() {
    for (const Approach approach : settings.wave_approaches)
      for (const unsigned int degree : settings.wave_degrees) {
        std::set<double> edges;
        for (const double nodes : settings.nodes_per_wavelength)
          edges.insert(std::max(1., std::round(nodes * wavelengths_per_edge / degree)));
        for (const double edge : edges)
          waves.push_back({approach, degree, edge * degree / wavelengths_per_edge,
                           find_wave_obstacle({element_of(approach), degree}, {edge, edge, 2 * edge},
                                              settings, invocation.communicator)});
      }
  }

  void describe() const {
    if (trials.empty() && waves.empty())
      throw jiban::InputError(
          "There is nothing to compare. Give every list of Problem and Sweep, or of Waves, an entry.");
    const auto runs = [](const auto &row) { return row.note.empty(); };
    log << "Machine   " << mpi::n_mpi_processes(invocation.communicator) << " rank(s), "
        << jiban::instruction_set() << " with " << jiban::simd_lanes()
        << " lanes in single precision\nSweep     " << std::count_if(trials.begin(), trials.end(), runs)
        << " solves and " << std::count_if(waves.begin(), waves.end(), runs) << " waves\n";
    print_skipped(log, trials, waves);
    log.flush();
  }

  // The rows of one problem and degree are done together, and reach the terminal and the files together.
  void run_trials(const jiban::ResultsFolder &folder) {
    const std::size_t per_degree =
        settings.approaches.size() * settings.precisions.size() * settings.cells_per_edge.size();
    for (std::size_t first = 0; first < trials.size(); first += per_degree) {
      const Combination &common = trials[first].combination;
      if (common.degree == settings.degrees.front())
        print_heading(log, common.equation, common.geometry);
      run_degree(first, first + per_degree);
      for (std::size_t k = first; k < first + per_degree; ++k) {
        if (k % settings.cells_per_edge.size() > 0)
          trials[k].rate =
              std::log(trials[k - 1].error / trials[k].error) /
              std::log(1. * trials[k].combination.cells_per_edge / trials[k - 1].combination.cells_per_edge);
        print_row(log, trials[k]);
      }
      write_results(folder);
    }
  }

  // The methods on one element share the mesh and the load, which take longer to make than most solves.
  void run_degree(const std::size_t first, const std::size_t end) {
    std::map<std::pair<jiban::Element, unsigned int>, std::vector<Trial *>> by_mesh;
    for (std::size_t k = first; k < end; ++k)
      if (const Combination &own = trials[k].combination; trials[k].note.empty())
        by_mesh[{element_of(own.approach), own.cells_per_edge}].push_back(&trials[k]);

    const Combination &common = trials[first].combination;
    for (const auto &[mesh, sharers] : by_mesh) {
      const Instance instance(problems.at(common.equation), {mesh.first, common.degree}, common.geometry,
                              mesh.second, invocation.communicator);
      for (Trial *trial : sharers)
        measure(instance, *trial);
    }
  }

  // Methods differ in their unknowns on the same mesh. Throughput therefore counts those of the continuous
  // element for all of them: a method that does the same job with fewer gets the credit.
  void measure(const Instance &instance, Trial &trial) const {
    const Combination &own = trial.combination;
    std::unique_ptr<Method> method;
    trial.setup_seconds =
        time([&] { method = make_method(instance, own.approach, own.precision, settings.matrix_solver); });

    Vector<double> solution(instance.space().partitioner());
    const double tolerance =
        std::max(settings.tolerance, own.precision == Precision::single_precision ? 1e-6 : 0);
    Method::Outcome outcome{};
    trial.solve_seconds = time([&] { outcome = method->solve(solution, tolerance); });
    trial.iterations = outcome.iterations;
    if (outcome.converged)
      trial.error = instance.relative_error(solution);
    else
      trial.note = "the solver did not converge; the cells may be too coarse for the coefficient";

    trial.cells = instance.cube.mesh->n_global_active_cells();
    trial.unknowns = method->n_unknowns();
    trial.equivalent_unknowns =
        instance.problem.n_components() * std::pow(own.cells_per_edge * own.degree, 3);
    const Product product = method->make_product();
    trial.bytes_per_unknown = mpi::sum(product.bytes, invocation.communicator) / trial.unknowns;

    // Other work on the machine only ever slows a product, so the fastest one counts.
    double fastest = HUGE_VAL, spent = 0;
    for (unsigned int round = 0; round < 5 || (spent < 0.05 && round < 50); ++round) {
      const double seconds = time(product.multiply);
      fastest = std::min(fastest, seconds);
      spent += seconds;
    }
    trial.throughput = trial.equivalent_unknowns / fastest;
  }

  void run_waves(const jiban::ResultsFolder &folder) {
    if (!waves.empty())
      print_wave_heading(log);
    for (Wave &wave : waves)
      if (wave.note.empty()) {
        const jiban::Discretization discretization{element_of(wave.approach), wave.degree};
        const double edge = std::round(wave.nodes_per_wavelength * wavelengths_per_edge / wave.degree);
        const WaveOutcome outcome =
            carry_wave(discretization, edge, settings.explicit_waves, invocation.communicator);
        wave.unknowns = count_unknowns(discretization, 3, {edge, edge, 2 * edge});
        wave.error = outcome.error;
        wave.seconds = outcome.seconds;
        print_row(log, wave);
        write_results(folder);
      }
  }

  // The files are rewritten as the sweep goes on, so a run that is stopped leaves what it has measured.
  void write_results(const jiban::ResultsFolder &folder) const {
    const nlohmann::ordered_json summary = {{"program", invocation.program},
                                            {"version", JIBAN_VERSION},
                                            {"ranks", mpi::n_mpi_processes(invocation.communicator)},
                                            {"simd_lanes", jiban::simd_lanes()},
                                            {"instruction_set", jiban::instruction_set()},
                                            {"seconds", MPI_Wtime() - start},
                                            {"coefficient", settings.coefficient.text()},
                                            {"solution", settings.solution.text()},
                                            {"tolerance", settings.tolerance},
                                            {"warnings", warnings}};
    jiban::on_first_rank(invocation.communicator, [&] {
      folder.write("comparison.csv", [&](std::ostream &out) { write_csv(out, trials); });
      folder.write("waves.csv", [&](std::ostream &out) { write_csv(out, waves); });
      folder.write("summary.json", [&](std::ostream &out) { out << summary.dump(2) << '\n'; });
      folder.write("parameters.prm", [&](std::ostream &out) { out << parameters.text(); });
    });
  }

  void report(const jiban::ResultsFolder &folder) {
    jiban::on_first_rank(invocation.communicator, [&] {
      if (const std::string warning = settings.report ? jiban::write_html_report(folder.path()) : "";
          !warning.empty())
        warnings.push_back(warning);
    });
    write_results(folder);
    for (const std::string &warning : warnings)
      log << "Warning: " << warning << '\n';
    log << "\nThe results are in " << folder.path().string() << '\n';
  }

  // The slowest rank decides, and all get the same figure.
  double time(const std::function<void()> &work) const {
    MPI_Barrier(invocation.communicator);
    const double before = MPI_Wtime();
    work();
    return mpi::max(MPI_Wtime() - before, invocation.communicator);
  }

  const jiban::Invocation &invocation;
  const Settings &settings;
  const jiban::Parameters &parameters;
  std::ostream &log;
  const double start = MPI_Wtime();

  std::map<Equation, Problem> problems;
  std::vector<Trial> trials;
  std::vector<Wave> waves;
  jiban::Warnings warnings;
};

} // namespace

int main(int argc, char **argv) {
  jiban::Parameters parameters;
  Settings settings(parameters);
  // Only the tetrahedra could use threads, which would be unfair to the others. Ranks serve all alike.
  const jiban::Program program{"discretization_comparison",
                               "Compares elements, degrees and solvers by their time to an accuracy.", true,
                               false};
  return jiban::run_program(argc, argv, program, parameters, [&](const jiban::Invocation &invocation) {
    Comparison(invocation, settings, parameters).run();
  });
}
