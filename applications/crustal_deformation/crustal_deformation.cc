// How the ground moves when a fault slips or a magma chamber swells, at once and in the years after.
//
// The program states the rock's law, and hands it to a Problem. crust.cc reads the input, and boxes.cc makes
// the mesh and puts the sources on it. README.md has the equations, the tables and the results.

#include "boxes.h"

#include <jiban/equations/problem.h>
#include <jiban/operators/probes.h>
#include <jiban/output/snapshots.h>
#include <jiban/parallel/collective.h>
#include <jiban/study/program.h>

namespace {

using namespace crust;
using jiban::At;

/// Maxwell's rock, which is elastic in volume and flows in shear. Tensors have the order xx, yy, zz, xy, yz,
/// xz.
struct MaxwellRock {
  enum Coefficient { shear_modulus = 6, bulk_modulus, relaxation_rate }; // They follow the eigenstrain.

  /// A point remembers its deviatoric strain, and the elastic part of that.
  static constexpr unsigned int n_components = 3, n_coefficients = 9, n_state = 12;
  static constexpr std::array<std::array<unsigned int, 2>, 6> axes = {
      {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}}};

  // The relaxation is integrated exactly for a strain that changes at a constant rate within the step.
  template <typename Real>
  jiban::Gradients<Real, 3> flux(const At &at, const jiban::Values<Real, 3> &,
                                 const jiban::Gradients<Real, 3> &g) const {
    const jiban::Stored &c = at.coefficients;
    const double x = c[relaxation_rate] * at.time_step, lost = x > 0 ? -std::expm1(-x) : 0;
    const Real volume = g[0][0] + g[1][1] + g[2][2] - c[0] - c[1] - c[2];
    jiban::Gradients<Real, 3> stress;
    for (unsigned int k = 0; k < 6; ++k) {
      const auto [i, j] = axes[k];
      const Real strain = (g[i][j] + g[j][i]) / 2 - c[k] - (k < 3 ? 1. / 3 : 0) * volume;
      const Real elastic = (1 - lost) * at.state[6 + k] + (x > 0 ? lost / x : 1) * (strain - at.state[k]);
      at.store(k, strain);
      at.store(6 + k, elastic);
      stress[i][j] = stress[j][i] = 2 * c[shear_modulus] * elastic + (k < 3 ? c[bulk_modulus] : 0) * volume;
    }
    return stress;
  }
};

void set_coefficients(const Crust &crust, const Eigenstrain &eigenstrain, jiban::Problem &problem) {
  const auto set_once = [&](const unsigned int index, jiban::GivenField values) {
    values.has_time = false;
    problem.set_coefficient(index, values);
  };
  for (unsigned int k = 0; k < 6; ++k)
    set_once(k, [&eigenstrain, pair = MaxwellRock::axes[k]](const At &at) {
      return eigenstrain.at(at.cell, point(at.position))[pair[0]][pair[1]];
    });
  for (const auto &[index, modulus] :
       {std::pair(MaxwellRock::shear_modulus, &jiban::CrustLayer::shear_modulus),
        {MaxwellRock::bulk_modulus, &jiban::CrustLayer::bulk_modulus}})
    set_once(index, [&, own = modulus](const At &at) {
      return mean_modulus(crust, own, problem.space(), at.cell, at.position[2]);
    });
  problem.set_coefficient(MaxwellRock::relaxation_rate, [&](const Point &p) {
    return crust.layer_at(-p[2]).shear_modulus / crust.layer_at(-p[2]).viscosity;
  });
}

void deform(const jiban::Invocation &run, const Settings &settings, const jiban::Parameters &parameters) {
  std::optional<Crust> input;
  jiban::collectively(run.communicator, [&] { input.emplace(settings); });
  const Crust &crust = input.value();
  const auto mesh = make_boxes(crust, settings.grading, run.communicator);
  for (const std::string &warning : crust.warnings)
    run.log << "Warning: " << warning << '\n';
  run.log << "Crust     " << crust.layers.size() << " layers, " << crust.faults.size() << " faults, "
          << crust.chambers.size() << " chambers\nModel     " << mesh->n_global_active_cells()
          << " cells of degree " << settings.degree << ", " << crust.steps.size() << " steps" << std::endl;
  if (run.check)
    return;

  const auto file_of = [](const jiban::Receiver &receiver) {
    return "receivers/" + receiver.file_stem() + ".csv";
  };
  std::vector<std::string> names = jiban::Snapshots::file_names(
      settings.years.size() + 1, dealii::Utilities::MPI::n_mpi_processes(run.communicator));
  std::transform(crust.receivers.begin(), crust.receivers.end(), std::back_inserter(names), file_of);
  names.emplace_back("parameters.prm");
  const jiban::ResultsFolder folder(settings.directory, names,
                                    {settings.layers, settings.faults, settings.chambers, settings.receivers},
                                    run.overwrite, run.communicator);

  jiban::ProblemSettings choices;
  choices.tolerance = 1e-6;
  jiban::Problem problem(*mesh, {jiban::Element::hexahedron, settings.degree},
                         jiban::make_equation(MaxwellRock()), choices);
  problem.fix(far_boundary);
  const Eigenstrain eigenstrain(crust, problem.space());
  set_coefficients(crust, eigenstrain, problem);
  const jiban::Probes probes(problem.space(), crust.places);
  jiban::Snapshots snapshots(problem.space(), folder, crust.origin);

  jiban::Vector<double> u = problem.zero();
  for (const auto &[time, is_wanted] : crust.steps) {
    problem.set_time(time);
    const unsigned int iterations = problem.solve(u).iterations;
    problem.commit(u);
    if (!is_wanted)
      continue;
    // Earlier results stay until the first solve has succeeded.
    if (time == 0)
      folder.open();
    const double year = time / seconds_per_year;
    const auto stress = [](const At &at, const auto &values, const auto &g) {
      return MaxwellRock().flux(at, values, g);
    };
    snapshots.write(year, {{"displacement", u}}, {{"stress", problem.cell_means<3>(u, stress)}});
    jiban::on_first_rank(run.communicator, [&, is_first = time == 0, values = probes.values(u)] {
      if (is_first)
        folder.write("parameters.prm", [&](std::ostream &out) { out << parameters.text(); });
      for (std::size_t r = 0; r < crust.receivers.size(); ++r)
        folder.write(
            file_of(crust.receivers[r]),
            [&](std::ostream &out) {
              out << (is_first ? "years,ux,uy,uz\n" : "") << year << ',' << values[3 * r] << ','
                  << values[3 * r + 1] << ',' << values[3 * r + 2] << '\n';
            },
            is_first ? std::ios::trunc : std::ios::app);
    });
    run.log << "  " << year << " years: " << u.size() << " unknowns, " << iterations << " iterations"
            << std::endl;
  }
  run.log << "Results   " << folder.path().string() << '\n';
}

} // namespace

int main(int argc, char **argv) {
  jiban::Parameters parameters;
  Settings settings(parameters);
  const jiban::Program program{"crustal_deformation",
                               "Deforms layered, viscoelastic ground by faults and magma chambers.", true,
                               false};
  return jiban::run_program(argc, argv, program, parameters,
                            [&](const jiban::Invocation &run) { deform(run, settings, parameters); });
}
