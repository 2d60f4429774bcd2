#include "soil/relaxation_point.h"
#include "support/meshes.h"

#include <jiban/dynamics/ground.h>
#include <jiban/operators/fields.h>
#include <jiban/operators/probes.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

/// The root of Rayleigh's equation, over Vs.
double rayleigh_speed(const double vp_over_vs) {
  double low = 0.5, high = 1;
  while (high - low > 1e-12) {
    const double c = (low + high) / 2;
    (std::pow(2 - c * c, 2) < 4 * std::sqrt((1 - c * c) * (1 - std::pow(c / vp_over_vs, 2))) ? low : high) =
        c;
  }
  return low;
}

/// Rings one Rayleigh wavelength of periodic, saturated ground at the highest frequency, with the default
/// cells and step. Returns the error of the wave's speed.
double speed_error(const Discretization &element, const VolumetricStrain volumetric,
                   const double vp_over_vs) {
  const double vs = 100, frequency = 10, speed = vs * rayleigh_speed(vp_over_vs), length = speed / frequency;
  const double cell = element.degree * vs / (10 * frequency), dt = 1 / (20 * frequency);
  // Two wavelengths hold an even number of cells, over which the mirrored cuts repeat.
  const Ground ground{{{{"clay", 2 * length, vs, vp_over_vs * vs, 1800, 0, {}}}, {}},
                      plan_mesh(LayeredGrid({2 * length, 2 * cell}, {{2 * length, cell}}), element),
                      Sides::periodic,
                      true,
                      {},
                      volumetric};
  const auto mesh = ground.plan->make_mesh(MPI_COMM_WORLD);
  const Body body(*mesh, element, ground.elastic_model());
  const auto solver = make_solver(body, {Method::direct});

  /// A slow wavelet of pressure on the surface, which sets off little but the Rayleigh wave.
  struct Wavelet : Part {
    bool begin_step(const Step &step, Vector<double> &load) override {
      const double cycles = frequency * step.end_time;
      load.add(cycles < 8 ? std::pow(std::sin(M_PI * cycles / 8), 2) * std::sin(2 * M_PI * cycles) : 0,
               shape);
      return true;
    }
    double frequency = 0;
    Vector<double> shape;
  } wavelet;
  wavelet.frequency = frequency;
  wavelet.shape = integrate_traction(body.space(), boundary::surface, [&](const dealii::Point<3> &p) {
    return dealii::Point<3>(0, 0, std::cos(2 * M_PI * p[0] / length));
  });
  TimeStepper stepper(body.fine_operator(), *solver, body.nodal_masses(), {});
  stepper.add(wavelet);

  std::vector<double> crossings;
  for (double before = 0; crossings.size() < 17;) {
    stepper.advance(dt);
    const double time = stepper.state().time, now = wavelet.shape * stepper.state().displacement;
    if (time * frequency > 8 && before * now < 0)
      crossings.push_back(time - dt * now / (now - before));
    before = now;
  }
  return 8 / (crossings.back() - crossings.front()) / frequency - 1;
}

TEST(Locking, ARayleighWaveKeepsItsSpeedInSaturatedSoil) {
  for (const Element element :
       {Element::tetrahedron, Element::hexahedron, Element::discontinuous_hexahedron}) {
    const double error = speed_error({element, 2}, VolumetricStrain::automatic, 10);
    RecordProperty(Discretization{element, 2}.name(), std::to_string(error));
    EXPECT_LT(std::abs(error), 0.02);
  }
}

TEST(Locking, AveragingCuresTheTrilinearHexahedron) {
  EXPECT_GT(speed_error({Element::hexahedron, 1}, VolumetricStrain::full, 10), 0.05);
  EXPECT_LT(std::abs(speed_error({Element::hexahedron, 1}, VolumetricStrain::averaged, 10)), 0.03);
}

class AveragedVolume : public testing::TestWithParam<Discretization> {
protected:
  AveragedVolume() { distort(*mesh, 0.03); }

  Material solid{2, 50, 3, 0, 0, true};
  std::unique_ptr<dealii::Triangulation<3>> mesh =
      plan_mesh(cube_grid(3), GetParam())->make_mesh(MPI_COMM_SELF);
};

TEST_P(AveragedVolume, IsSymmetricSofterAndExactForAUniformStrain) {
  const Body body(*mesh, GetParam(), {make_elastic_law({solid})}),
      plain(*mesh, GetParam(), {make_elastic_law({{2, 50, 3}})});
  const auto stiffness = [](const Body &of, const Vector<double> &u) {
    return product(of.fine_operator(), {0, 0, 1}, u);
  };
  const Vector<double> u = noisy_vector(body.space(), 1), v = noisy_vector(body.space(), 2);
  EXPECT_NEAR(v * stiffness(body, u) / (u * stiffness(body, v)), 1, 1e-10);
  // Jumps would add the same penalty to both.
  const Vector<double> rough = interpolate(body.space(), [](const dealii::Point<3> &p) {
    return dealii::Point<3>(noise(p, 1), noise(p, 2), noise(p, 3));
  });
  EXPECT_LT(rough * stiffness(body, rough), 0.9 * (rough * stiffness(plain, rough)));
  EXPECT_LT(relative_difference(product(*body.make_level(0), {0, 0, 1}, u), stiffness(body, u)), 1e-5);

  const Vector<double> linear = interpolate(body.space(), [](const dealii::Point<3> &p) {
    return dealii::Point<3>(p[0] + 2 * p[1], 3 * p[1] - p[2], p[0] + p[2]);
  });
  // In a distorted cell the projection keeps the pressure, and the plain element's forces are then the same.
  EXPECT_LT(relative_difference(stiffness(body, linear), stiffness(plain, linear)), 1e-11);
}

TEST_P(AveragedVolume, HookesLawAtTheMaterialPointsGivesTheOperator) {
  if (GetParam().element == Element::discontinuous_hexahedron)
    GTEST_SKIP() << "Discontinuous elements have no material points.";
  const Body body(*mesh, GetParam(), {make_elastic_law({solid})});
  const Vector<double> u = noisy_vector(body.space(), 1);
  Vector<double> force(body.space().partitioner());
  body.make_material_points({true})->integrate(
      force, u, [&](std::size_t, const TensorBlock &strain, TensorBlock &stress) {
        stress = {};
        deficit_to_stress<points_per_block>(solid.lambda, solid.mu, strain, stress);
      });
  EXPECT_LT(relative_difference(force, product(body.fine_operator(), {0, 0, 1}, u)), 1e-12);
}

TEST_P(AveragedVolume, ProbesReadALinearFieldExactlyAtVerticesAndInside) {
  const Space space(*mesh, GetParam(), 3);
  const auto field = [](const dealii::Point<3> &p) {
    return dealii::Point<3>(p[0] + 2 * p[1], 3 * p[1] - p[2], 5 * p[0] + 4 * p[2]);
  };
  const Vector<double> u = interpolate(space, field);
  const std::vector<dealii::Point<3>> points = {{0.4, 0.7, -0.2}, space.cells()[13]->vertex(0), {2, 0, 0}};
  const Probes probes(space, points, {solid});
  EXPECT_FALSE(probes.material(2));
  const std::vector<double> values = probes.values(u), strains = probes.strains(u),
                            expected = {1, 3, 4, 2, -1, 5};
  for (unsigned int k = 0; k < 12; ++k) {
    EXPECT_NEAR(values[k / 2], field(points[k / 6])[k / 2 % 3], 1e-9);
    EXPECT_NEAR(strains[k], expected[k % 6], 1e-8);
  }
}

INSTANTIATE_TEST_SUITE_P(Elements, AveragedVolume,
                         testing::Values(Discretization{Element::tetrahedron, 2},
                                         Discretization{Element::hexahedron, 1},
                                         Discretization{Element::hexahedron, 2},
                                         Discretization{Element::hexahedron, 3},
                                         Discretization{Element::discontinuous_hexahedron, 1},
                                         Discretization{Element::discontinuous_hexahedron, 3}));

} // namespace
} // namespace jiban
