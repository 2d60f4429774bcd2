// The nonlinear 3D response of a site to an earthquake.
//
// The ground obeys M a + C v + K u = f, where K is its small-strain stiffness and f holds all the rest:
// the input motion, the sides, the sources, and the force by which yielding and relaxing soil falls short of
// K u. README.md beside this file has the introduction and the results.

#include <jiban/study/simulation.h>
#include <jiban/study/suite.h>

int main(int argc, char **argv) {
  using namespace jiban;

  // The settings declare their parameters. run_program() fills them from the file and the command line, and
  // turns any error, on any rank, into one message and an exit status.
  Parameters parameters;
  SiteSettings settings(parameters);
  settings.offers_column_solver = true;
  Program program{"ground_amplification",
                  "Computes the nonlinear 3D response of a site to an earthquake record or a source."};
  program.can_resume = true;

  return run_program(argc, argv, program, parameters, [&](const Invocation &invocation) {
    // Flat layers, rasters and a Gmsh file all end up as a plan of the mesh, whose cells follow the
    // wavelength in each layer. The record becomes the acceleration of the frame in which the motion is
    // measured, so it enters as an inertial force, and all boundary conditions are homogeneous.
    Site site = read_site(settings, parameters, invocation.communicator);

    // All input is now checked, before any memory is spent or any file is touched. The suite makes a run of
    // each record.
    Suite suite(invocation, settings, site, parameters);
    std::optional<Simulation> simulation;
    suite.run([&](Run &run) {
      if (site.has_column_solver)
        return shake_column(run);

      // The operator applies M, C and K cell by cell, without a matrix. Soil, sides and sources are parts of
      // the time loop, and a program with other physics adds its own, as city_response does.
      if (!simulation)
        simulation.emplace(settings, site, run.invocation.communicator);

      // The steps go on until the motion has died away. The 1D column under each receiver is shaken too,
      // which tells how much of the result is 3D.
      simulation->run(run);
    });
  });
}
