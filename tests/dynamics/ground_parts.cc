#include "support/meshes.h"

#include <jiban/dynamics/device_ground.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

/// A part of a program's own: a soft spring on each node.
class Springs : public Part {
public:
  bool responds() const override { return true; }
  void add_response(const Vector<double> &displacement, Vector<double> &force) override {
    force.add(-4e5, displacement);
  }
  void commit(const State &state) override { largest = std::max(largest, state.displacement.linfty_norm()); }

  double largest = 0;
};

struct DampedBlock {
  Element element = Element::tetrahedron;
  double usual_step = 0.004;
  std::vector<double> steps = {0.004}; ///< They are taken in turn, until 0.12 s.
  Device device = Device::cpu;
  Part *further = nullptr;

  /// The last velocity of soil with 10 % of constant-Q damping between free-field sides.
  Vector<double> shake() const {
    Ground ground{
        {{{"soil", 2, 100, 300, 1600, 0.1, std::nullopt}, {"rock", 6, 200, 400, 2000, 0.05, std::nullopt}},
         {}},
        plan_mesh(LayeredGrid({4, 4}, {{2, 2}, {6, 2}}), {element, 2}),
        Sides::free_field,
        true};
    ground.damping = {DampingModel::constant_q, {0.5, 50}, 1, usual_step};
    const auto mesh = ground.plan->make_mesh(MPI_COMM_WORLD);
    const Body body(*mesh, ground.plan->discretization, ground.elastic_model());
    const SteppingSettings settings{0.8, 1e-9};
    const auto run = [&](TimeStepper &stepper) {
      if (further != nullptr)
        stepper.add(*further);
      for (std::size_t k = 0; stepper.state().time < 0.12 - 1e-9; ++k) {
        const double size = steps[k % steps.size()],
                     pulse = std::pow(std::sin(30 * (stepper.state().time + size)), 3);
        stepper.advance(size, {pulse, 0, 0.5 * pulse});
      }
      return stepper.state().velocity;
    };
    if (device != Device::cpu) {
      DeviceGround resident({device}, ground, body, ground.soil_laws(), {}, settings);
      return run(*resident.make_stepper());
    }
    const auto solver = make_solver(body);
    GroundParts parts(ground, body, ground.soil_laws(), settings);
    TimeStepper stepper(body.fine_operator(), *solver, body.nodal_masses(), settings);
    parts.add_to(stepper);
    return run(stepper);
  }
};

TEST(GroundParts, ConstantQDoesNotDependOnTheUsualStep) {
  for (const Element element : {Element::tetrahedron, Element::discontinuous_hexahedron}) {
    const Vector<double> expected = DampedBlock{element}.shake();
    // The penalties between the layers follow the operator's moduli, so the two discretise a little
    // differently.
    const double limit = element == Element::tetrahedron ? 1e-5 : 1e-4;
    for (const double usual_step : {0., 0.02})
      EXPECT_LT(relative_difference(DampedBlock{element, usual_step}.shake(), expected), limit) << usual_step;
  }
}

TEST(GroundParts, ConstantQTakesStepsOfChangingSize) {
  for (const Element element : {Element::tetrahedron, Element::discontinuous_hexahedron}) {
    const Vector<double> fine = DampedBlock{element, 0.001, {0.001}}.shake();
    const std::vector<double> steps = {0.001, 0.001, 0.004, 0.002, 0.002, 0.002};
    EXPECT_LT(relative_difference(DampedBlock{element, 0.002, steps}.shake(), fine),
              relative_difference(DampedBlock{element}.shake(), fine));
  }
}

TEST(DeviceGround, TakesAProgramsOwnPartAndStepsOfAnySize) {
  Springs on_processor, on_device;
  DampedBlock block{Element::tetrahedron, 0.004, {0.004, 0.004, 0.002, 0.002}};
  const Vector<double> alone = block.shake();
  block.further = &on_processor;
  const Vector<double> expected = block.shake();
  ASSERT_GT(relative_difference(alone, expected), 0.01);
  block.further = &on_device;
  block.device = Device::gpu_on_host;
  EXPECT_LT(relative_difference(block.shake(), expected), 1e-5);
  EXPECT_NEAR(on_device.largest / on_processor.largest, 1, 1e-5);
}

} // namespace
} // namespace jiban
