#include "operators/weak_form.h"
#include "support/laws.h"
#include "support/meshes.h"

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

enum class Physics { conduction, elasticity, fibres, even_conduction };

/// `layers` has two materials, hanging nodes or graded tetrahedra, a fixed base and tied ends.
enum class Shape { layers, distorted, curved, sheared };

using Case = std::tuple<Element, unsigned int, Physics, Shape>;
const Weights weights = {3, 1.5, 0.7};

std::unique_ptr<dealii::Triangulation<3>> make_shape(const Element element, const Shape shape,
                                                     const bool small, MPI_Comm communicator) {
  if (shape == Shape::layers)
    return make_mesh(LayeredGrid({4, 4}, {{2, 1}, {6, 2}}), element, communicator);
  if (element == Element::tetrahedron) {
    auto mesh = make_mesh(graded_grid(), element, communicator);
    distort(*mesh, 0.15);
    return mesh;
  }
  auto mesh = std::make_unique<dealii::parallel::distributed::Triangulation<3>>(communicator);
  if (shape == Shape::curved) {
    dealii::GridGenerator::hyper_shell(*mesh, {}, 1, 2, 6, true);
  } else {
    dealii::GridGenerator::subdivided_hyper_rectangle(*mesh, {2, small ? 1U : 2U, 1}, {}, {2, 2, 1}, true);
    if (shape == Shape::sheared)
      dealii::GridTools::transform(
          [](const dealii::Point<3> &p) {
            return dealii::Point<3>(p[0] + 0.3 * p[2], p[1] - 0.5 * p[0], p[2]);
          },
          *mesh);
    else
      distort(*mesh, 0.15);
  }
  for (const auto &cell : mesh->active_cell_iterators())
    cell->set_material_id(cell->index() == 0 ? 1 : 0);
  if (const auto last = mesh->last_active(); last->is_locally_owned())
    last->set_refine_flag();
  mesh->execute_coarsening_and_refinement();
  return mesh;
}

class OperatorTest : public testing::TestWithParam<Case> {
protected:
  struct Setup {
    explicit Setup(MPI_Comm communicator, const bool tied = true) {
      const auto [element, degree, physics, shape] = GetParam();
      model.law = physics == Physics::conduction        ? make_law(Conduction{})
                  : physics == Physics::even_conduction ? make_law(EvenConduction{})
                  : physics == Physics::fibres          ? make_law(Fibres{})
                                                        : make_elastic_law(two_solids);
      model.constraints.fixed = {boundary::base};
      if (shape == Shape::layers && tied)
        model.constraints.tie_key = [](const dealii::Point<3> &p) {
          return p[0] == 0 || p[0] == 4 ? std::optional(std::array<double, 3>{0, p[1], p[2]}) : std::nullopt;
        };
      mesh = make_shape(element, shape, degree > 3, communicator);
      if (shape == Shape::layers && physics == Physics::fibres && element == Element::tetrahedron)
        background = make_background_mesh(LayeredGrid({4, 4}, {{2, 1}, {6, 2}}), communicator);
      body = std::make_unique<Body>(*mesh, Discretization{element, degree}, model, background.get());
      u = noisy_vector(body->space(), 1);
      v = noisy_vector(body->space(), 2);
      au = product(body->fine_operator(), weights, u);
      scale = au.l2_norm() * v.l2_norm() / std::sqrt(v.size());
    }

    Model model;
    std::unique_ptr<dealii::Triangulation<3>> mesh, background;
    std::unique_ptr<Body> body;
    Vector<double> u, v, au;
    double scale; ///< The size of v . A u for unrelated vectors.
  };
};

TEST_P(OperatorTest, EqualsAssemblyAndIsSymmetricAndPositive) {
  const Setup s(MPI_COMM_WORLD);
  EXPECT_NEAR(s.v * s.au, weak_form(s.body->space(), *s.model.law, weights, s.u, s.v), 1e-11 * s.scale);
  EXPECT_NEAR(s.v * s.au, s.u * product(s.body->fine_operator(), weights, s.v), 1e-11 * s.scale);
  EXPECT_LT(relative_difference(product(*s.body->make_level(0), weights, s.u), s.au), 1e-5);
  EXPECT_GT(s.u * product(s.body->fine_operator(), {0, 0, 1}, s.u), 0);
}

TEST_P(OperatorTest, EqualsItsSparseMatrixAndDiagonal) {
  const Setup s(MPI_COMM_WORLD);
  dealii::TrilinosWrappers::SparseMatrix sparse;
  s.body->fine_operator().assemble(weights, sparse);
  Vector<double> assembled(s.u);
  sparse.vmult(assembled, s.u);
  EXPECT_LT(relative_difference(assembled, s.au), 1e-12);

  const auto blocks = s.body->fine_operator().block_diagonal(weights);
  double worst = 0;
  for (const auto row : s.u.locally_owned_elements())
    for (unsigned int j = 0, n = blocks.size(); j < n && s.u(row) != 0; ++j)
      worst =
          std::max(worst, std::abs(blocks[j](row) - sparse.el(row, row / n * n + j)) / sparse.el(row, row));
  EXPECT_LT(worst, 1e-12);
}

TEST_P(OperatorTest, IsTheSumOfThoseOnSetsOfCells) {
  if (std::get<1>(GetParam()) > 3)
    return;
  const Setup s(MPI_COMM_WORLD);
  Vector<double> sum(s.u.get_partitioner());
  double moment = 0;
  for (const auto &cell : s.body->space().cells())
    moment += cell->center()[0];
  const double middle = dealii::Utilities::MPI::sum(moment, MPI_COMM_WORLD) /
                        s.body->space().dof_handler().get_triangulation().n_global_active_cells();
  for (const bool side : {false, true}) {
    const auto part = s.body->make_operator(
        *s.model.law, [&](const auto &cell) { return (cell->center()[0] > middle) == side; });
    const Vector<double> own = product(*part, weights, s.u);
    EXPECT_GT(relative_difference(own, s.au), 1e-3);
    EXPECT_NEAR(s.v * own, s.u * product(*part, weights, s.v), 1e-11 * s.scale);
    sum += own;
  }
  EXPECT_LT(relative_difference(sum, s.au), 1e-12);
}

TEST_P(OperatorTest, IsTheSameOnOneRank) {
  const Setup shared(MPI_COMM_WORLD, false), alone(MPI_COMM_SELF, false);
  EXPECT_NEAR(shared.v * shared.au, alone.v * alone.au, 1e-9 * alone.scale);
}

TEST_P(OperatorTest, RestrictionIsTheTransposeOfProlongation) {
  const Setup s(MPI_COMM_WORLD);
  Vector<float> fine = converted<float>(s.u);
  for (unsigned int level = 0; level + 1 < s.body->n_levels(); ++level) {
    const auto transfer = s.body->make_transfer(level);
    Vector<float> restricted(s.body->make_level(level + 1)->partitioner()),
        prolongated(fine.get_partitioner());
    transfer->restrict_to(restricted, fine);
    Vector<float> coarse(restricted);
    for (float &entry : coarse)
      entry = std::sin(1e3F * entry);
    transfer->prolongate_and_add(prolongated, coarse);
    EXPECT_NEAR(restricted * coarse, fine * prolongated, 1e-6 * fine.l2_norm() * prolongated.l2_norm())
        << level;
    EXPECT_GT(prolongated.l2_norm(), 0);
    fine.reinit(coarse);
    fine = coarse;
  }
}

std::vector<Case> cases() {
  std::vector<Case> all;
  for (const Physics physics : {Physics::conduction, Physics::elasticity, Physics::fibres}) {
    for (const unsigned int degree : {1, 2})
      for (const Shape shape : {Shape::layers, Shape::distorted})
        all.emplace_back(Element::tetrahedron, degree, physics, shape);
    for (const Element element : {Element::hexahedron, Element::discontinuous_hexahedron}) {
      const unsigned int highest = physics == Physics::conduction   ? 8
                                   : physics == Physics::elasticity ? 4
                                                                    : 1;
      for (unsigned int degree = 1; degree <= highest; ++degree)
        all.emplace_back(element, degree, physics, Shape::distorted);
      all.emplace_back(element, 2, physics, Shape::layers);
      all.emplace_back(element, 3, physics, Shape::curved);
    }
  }
  for (const Shape shape : {Shape::layers, Shape::distorted, Shape::sheared})
    for (const Element element : {Element::hexahedron, Element::discontinuous_hexahedron})
      all.emplace_back(element, 3, Physics::even_conduction, shape);
  return all;
}

std::string name_of(const testing::TestParamInfo<Case> &info) {
  const auto [element, degree, physics, shape] = info.param;
  return Discretization{element, degree}.name() +
         std::array{"_conduction", "_elasticity", "_fibres", "_even_conduction"}[int(physics)] +
         std::array{"_layers", "_distorted", "_curved", "_sheared"}[int(shape)];
}

INSTANTIATE_TEST_SUITE_P(All, OperatorTest, testing::ValuesIn(cases()), name_of);

} // namespace
} // namespace jiban
