#include "support/meshes.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_values.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

/// v (m M + k K) u by FEValues, with Gauss-Lobatto's rule.
double lobatto_form(const Space &space, const std::vector<Material> &solids, const Weights &weights,
                    const Vector<double> &u, const Vector<double> &v) {
  dealii::FEValues<3> values(space.mapping(), space.scalar_element(),
                             dealii::QGaussLobatto<3>(space.discretization().degree + 1),
                             dealii::update_values | dealii::update_gradients | dealii::update_JxW_values);
  const std::array<Vector<double>, 2> fields = {u, v};
  for (const Vector<double> &field : fields)
    field.update_ghost_values();
  double sum = 0;
  for (unsigned int cell = 0; cell < space.cells().size(); ++cell) {
    values.reinit(dealii::Triangulation<3>::cell_iterator(space.cells()[cell]));
    std::vector<std::array<dealii::Tensor<1, 3>, 2>> nodal(space.nodes_per_cell());
    for (unsigned int k = 0; k < 6 * nodal.size(); ++k)
      nodal[k / 6][k % 2][k / 2 % 3] = space.value(fields[k % 2], space.nodes(cell)[k / 6], k / 2 % 3);
    const Material &solid = solids[space.cells()[cell]->material_id()];
    for (unsigned int q = 0; q < nodal.size(); ++q) {
      std::array<dealii::Tensor<2, 3>, 2> g;
      for (unsigned int k = 0; k < 2 * nodal.size(); ++k)
        if (values.shape_grad(k / 2, q).norm_square() > 1e-20)
          g[k % 2] += dealii::outer_product(nodal[k / 2][k % 2], values.shape_grad(k / 2, q));
      sum += values.JxW(q) *
             (weights.mass * solid.density * (nodal[q][0] * nodal[q][1]) +
              weights.stiffness * (solid.lambda * dealii::trace(g[0]) * dealii::trace(g[1]) +
                                   solid.mu * dealii::scalar_product(g[0] + dealii::transpose(g[0]), g[1])));
    }
  }
  return dealii::Utilities::MPI::sum(sum, space.communicator());
}

class Spectral : public testing::TestWithParam<std::tuple<unsigned int, bool>> {
protected:
  /// With hanging nodes and a fixed base.
  Body make_body(const bool averaged) {
    const auto [degree, distorted] = GetParam();
    if (distorted)
      for (unsigned int v = 0; v < mesh->n_vertices(); ++v) {
        auto &p = const_cast<dealii::Point<3> &>(mesh->get_vertices()[v]);
        p[2] *= 1 + 0.05 * p[0] + 0.02 * p[0] * p[1];
      }
    solids[0].averaged_volume = averaged;
    return {
        *mesh, {Element::hexahedron, degree}, {make_elastic_law(solids), {{boundary::base}, {}}, {}, true}};
  }

  std::vector<Material> solids = {{2, 30, 1}, {3, 4, 5}};
  std::unique_ptr<dealii::Triangulation<3>> mesh =
      make_mesh(LayeredGrid({2, 2}, {{2, 1}, {2, 2}}), Element::hexahedron, MPI_COMM_WORLD);
};

TEST_P(Spectral, EqualsTheWeakForm) {
  const Body body = make_body(false);
  const Weights weights = {3, 0, 0.7};
  const Vector<double> u = noisy_vector(body.space(), 1), v = noisy_vector(body.space(), 2),
                       au = product(body.fine_operator(), weights, u);
  EXPECT_NEAR(v * au, lobatto_form(body.space(), solids, weights, u, v), 1e-11 * au.l2_norm());
  EXPECT_LT(relative_difference(product(*body.make_level(0), weights, u), au), 1e-5);
}

TEST_P(Spectral, AveragesSymmetricallyAndAsItsPointsDo) {
  const Body body = make_body(true);
  const Vector<double> u = noisy_vector(body.space(), 1), v = noisy_vector(body.space(), 2),
                       ku = product(body.fine_operator(), {0, 0, 1}, u);
  EXPECT_NEAR(v * ku, u * product(body.fine_operator(), {0, 0, 1}, v), 1e-11 * ku.l2_norm());
  EXPECT_LT(u * ku, 0.99 * lobatto_form(body.space(), solids, {0, 0, 1}, u, u));

  const auto points = body.make_material_points({true, true});
  Vector<double> force(u.get_partitioner());
  points->integrate(force, u, [&](const std::size_t block, const TensorBlock &strain, TensorBlock &stress) {
    const Material &solid = solids[points->material(block)];
    for (unsigned int p = 0; p < points_per_block; ++p)
      for (unsigned int c = 0; c < 6; ++c)
        stress[c][p] =
            solid.mu * strain[c][p] +
            (c < 3 ? solid.mu * strain[c][p] + solid.lambda * (strain[0][p] + strain[1][p] + strain[2][p])
                   : 0);
  });
  EXPECT_LT(relative_difference(force, ku), 1e-12);
}

INSTANTIATE_TEST_SUITE_P(Degrees, Spectral,
                         testing::Combine(testing::Values(1, 2, 3, 4, 5, 6, 7, 8), testing::Bool()));

} // namespace
} // namespace jiban
