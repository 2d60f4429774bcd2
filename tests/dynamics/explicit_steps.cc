#include "support/meshes.h"

#include <jiban/dynamics/ground.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

/// Soil with a thin, stiff crust, on a rigid base.
class CrustedBlock {
public:
  CrustedBlock(const Discretization &element, const double spectral_radius, const bool spectral = true)
      : mesh(make_mesh(LayeredGrid({2, 2}, {{0.2, 2}, {4, 2}, {24, 2}}), element.element, MPI_COMM_WORLD)),
        body(*mesh, element,
             {make_elastic_law({{2000, 2e9, 1e9}, {1800, 2e8, 4e7}, {1800, 4e7, 2e7}}),
              {{boundary::base}, {}},
              {},
              spectral}),
        stepper(body, {spectral_radius}) {}

  /// Shakes it in the first 40 steps, and returns the mean potential energy.
  double advance(const unsigned int n_steps, const double size = 0.004) {
    double energy = 0;
    for (unsigned int k = 0; k < n_steps; ++k) {
      const double time = stepper.state().time + size,
                   pulse = time < 0.16 ? std::pow(std::sin(M_PI * time / 0.16), 4) : 0;
      stepper.advance(size, {pulse, -0.5 * pulse, pulse});
      energy += stepper.state().displacement *
                product(body.fine_operator(), {0, 0, 0.5}, stepper.state().displacement);
    }
    return energy / n_steps;
  }

  std::unique_ptr<dealii::Triangulation<3>> mesh;
  Body body;
  TimeStepper stepper;
};

TEST(ExplicitSteps, KeepTheirEnergyWithSeveralClasses) {
  const bool alone = dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD) == 1;
  for (const Element element : {Element::tetrahedron, Element::hexahedron}) {
    CrustedBlock block({element, 2}, 1);
    block.advance(100);
    const std::string description = block.stepper.description();
    EXPECT_GE(std::count(description.begin(), description.end(), '%'), 2) << description;
    if (!alone)
      continue;
    // The block sways slowly, so the mean takes many steps.
    const double energy = block.advance(20'000);
    for (unsigned int k = 0; k < 80'000; ++k)
      block.stepper.advance(0.004);
    EXPECT_NEAR(block.advance(20'000) / energy, 1, 0.03);
  }
}

TEST(ExplicitSteps, AreOfSecondOrderAndAgreeWithImplicitOnes) {
  for (const Discretization element : {Discretization{Element::tetrahedron, 2}, {Element::hexahedron, 3}}) {
    std::vector<Vector<double>> results;
    for (const unsigned int n_steps : {40, 80, 640}) {
      CrustedBlock block(element, 0.8);
      block.advance(n_steps, 0.32 / n_steps);
      results.push_back(block.stepper.state().displacement);
    }
    EXPECT_GT(relative_difference(results[0], results[2]), 3 * relative_difference(results[1], results[2]));

    CrustedBlock block(element, 0.8, false);
    const auto solver = make_solver(block.body);
    block.stepper = TimeStepper(block.body.fine_operator(), *solver, block.body.nodal_masses(), {});
    block.advance(80);
    EXPECT_LT(relative_difference(results[2], block.stepper.state().displacement), 0.01);
  }
}

TEST(ExplicitSteps, StopAtAnInstability) {
  struct Clamps : Part {
    bool responds() const override { return true; }
    void add_response(const Vector<double> &displacement, Vector<double> &force) override {
      force.add(-2e7, displacement);
    }
  } clamps;
  CrustedBlock block({}, 0.8);
  block.stepper.add(clamps);
  try {
    block.advance(1000);
    ADD_FAILURE();
  } catch (const RunError &error) {
    EXPECT_NE(std::string(error.what()).find("unstable"), std::string::npos) << error.what();
  }
}

} // namespace
} // namespace jiban
