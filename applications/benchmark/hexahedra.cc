#include "benchmarks.h"
#include "plain_matrix_free.h"

#include <jiban/dynamics/time_stepper.h>
#include <jiban/mesh/ground_mesh.h>

#include <deal.II/base/quadrature_lib.h>

namespace jiban {

namespace {

/// Elasticity as a user would write it, which goes through the virtual interface.
struct OwnElasticity {
  static constexpr unsigned int n_components = 3;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, 3> mass(const Place<Real> &, const Values<Real, 3> &u) const {
    const Real density = solid.density;
    return {density * u[0], density * u[1], density * u[2]};
  }

  template <typename Real>
  Gradients<Real, 3> flux(const Place<Real> &, const Gradients<Real, 3> &g) const {
    const Real pressure = Real(solid.lambda) * (g[0][0] + g[1][1] + g[2][2]);
    Gradients<Real, 3> stress;
    for (unsigned int k = 0; k < 9; ++k)
      stress[k / 3][k % 3] =
          Real(solid.mu) * (g[k / 3][k % 3] + g[k % 3][k / 3]) + (k % 4 == 0 ? pressure : 0);
    return stress;
  }

  Material solid;
};

} // namespace

void benchmark_hexahedra(const Invocation &invocation, const unsigned int boxes_per_edge) {
  const double edge = boxes_per_edge;
  const auto mesh =
      make_mesh(LayeredGrid({edge, edge}, {{edge, 1}}), Element::hexahedron, invocation.communicator);
  const Model elastic{make_elastic_law({race_material})};
  const Body quartic(*mesh, {Element::hexahedron, 4}, elastic);
  const Body own_law(*mesh, {Element::hexahedron, 4}, {make_law(OwnElasticity{race_material})});
  const Body spectral(*mesh, {Element::hexahedron, 4}, {elastic.law, {}, {}, true});
  const Body quadratic(*mesh, {Element::hexahedron, 2}, elastic);
  const Body discontinuous(*mesh, {Element::discontinuous_hexahedron, 3}, elastic);

  invocation.log << "Elasticity on " << mesh->n_global_active_cells() << " hexahedra, "
                 << quartic.space().dof_handler().n_dofs() << " unknowns at Q4, " << Wide<float>::size()
                 << " lanes\n";
  Race race;
  // With the degree left open, the sum factorisation is the one in deal.II's binary. With the degree fixed it
  // is compiled here, and the compiler vectorises some loops within each cell.
  using OneLane = dealii::VectorizedArray<double, 1>;
  add_plain_matrix_free<-1, OneLane>(race, "Q4, one lane, deal.II's binary", quartic.space(),
                                     dealii::QGauss<3>(5));
  add_plain_matrix_free<4, OneLane>(race, "Q4, one lane, recompiled", quartic.space(), dealii::QGauss<3>(5));
  race.add("Q4", quartic);
  race.add("Q4 with a law of the program's own", own_law);
  race.add("Q4 spectral", spectral);
  // This step needs no local ones.
  constexpr double step_size = 1e-4;
  TimeStepper stepper(spectral, {});
  stepper.prepare(step_size);
  race.add<double>("Q4 spectral, a whole explicit step", spectral.space(), spectral.space().partitioner(),
                   spectral.fine_operator().memory_consumption(), [&](auto &, const auto &) {
                     stepper.advance(step_size, {1, 0, 0});
                   });
  race.add("Q2", quadratic);
  race.add("DG3", discontinuous);
  race.run(invocation);
}

void benchmark_laplace(const Invocation &invocation, const unsigned int boxes_per_edge) {
  const double edge = boxes_per_edge;
  const auto mesh =
      make_mesh(LayeredGrid({edge, edge}, {{edge, 1}}), Element::hexahedron, invocation.communicator);
  const Model laplace{make_identity_law(1), {{boundary::surface, boundary::base, boundary::side}, {}}};
  const Body continuous(*mesh, {Element::hexahedron, 4}, laplace),
      discontinuous(*mesh, {Element::discontinuous_hexahedron, 4}, laplace);
  invocation.log << "Laplace on " << mesh->n_global_active_cells() << " hexahedra\n";
  Race race;
  race.add("Q4", continuous, {0, 0, 1});
  race.add("DG4", discontinuous, {0, 0, 1});
  const std::vector<double> speeds = race.run(invocation);
  const double unknowns =
      1. * discontinuous.space().dof_handler().n_dofs() / continuous.space().dof_handler().n_dofs();
  invocation.log << "  Cells a second, DG4 over Q4: " << speeds[2] / speeds[0] / unknowns << " in double, "
                 << speeds[3] / speeds[1] / unknowns << " in float\n";
}

} // namespace jiban
