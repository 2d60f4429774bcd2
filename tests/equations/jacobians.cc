#include "equations/physics.h"
#include "support/meshes.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_interface_values.h>

#include <gtest/gtest.h>

#include <deque>

namespace jiban {
namespace {

const Weights term_weights{1.3, 0, 0.7};

Vector<double> noisy_solution(const Problem &problem, const unsigned int n_components,
                              const unsigned int seed) {
  const bool jumps = problem.space().discretization().element == Element::discontinuous_hexahedron;
  Vector<double> u = problem.zero();
  for (unsigned int c = 0; c < n_components; ++c)
    problem.interpolate(u,
                        [&](const At &at) {
                          const Point p(at.position[0], at.position[1], at.position[2]);
                          return 0.1 *
                                 noise(p + (jumps ? 0.01 : 0.) * problem.space().cells()[at.cell]->center(),
                                       5 * seed + c);
                        },
                        {c});
  return u;
}

/// v . R(u), from deal.II's FEValues and the formulas of the manual.
template <typename Physics>
class AssembledForm {
public:
  static constexpr unsigned int n = Physics::n_components;

  AssembledForm(const Physics &physics, const Problem &problem, const unsigned int n_fields,
                const Vector<double> &u, const Vector<double> &v)
      : physics(physics), problem(problem), n_fields(n_fields) {
    for (unsigned int k = 0; k < 2 * n_fields; ++k) {
      const Space &space = problem.space(k / 2);
      dealii::IndexSet visible;
      dealii::DoFTools::extract_locally_relevant_dofs(space.dof_handler(), visible);
      vectors[k].reinit(space.dof_handler().locally_owned_dofs(), visible, space.communicator());
      vectors[k].copy_locally_owned_data_from(problem.field(k % 2 == 0 ? u : v, k / 2));
      space.affine_constraints().distribute(vectors[k]);
      vectors[k].update_ghost_values();
    }
  }

  double total() {
    const Space &first = problem.space();
    const bool simplex = first.discretization().element == Element::tetrahedron;
    const dealii::Quadrature<3> in_cell =
        simplex ? dealii::Quadrature<3>(dealii::QGaussSimplex<3>(3)) : dealii::QGauss<3>(3);
    const dealii::Quadrature<2> on_face =
        simplex ? dealii::Quadrature<2>(dealii::QGaussSimplex<2>(3)) : dealii::QGauss<2>(3);
    const auto flags = dealii::update_values | dealii::update_gradients | dealii::update_quadrature_points |
                       dealii::update_JxW_values;
    std::deque<dealii::FEValues<3>> cells;
    std::deque<dealii::FEFaceValues<3>> ends;
    std::deque<dealii::FEInterfaceValues<3>> faces;
    for (unsigned int f = 0; f < n_fields; ++f) {
      const auto &element = problem.space(f).dof_handler().get_fe();
      cells.emplace_back(first.mapping(), element, in_cell, flags);
      ends.emplace_back(first.mapping(), element, on_face, flags | dealii::update_normal_vectors);
      if (first.discretization().element == Element::discontinuous_hexahedron)
        faces.emplace_back(first.mapping(), element, on_face, flags | dealii::update_normal_vectors);
    }
    for (const Space::Cell &cell : first.cells()) {
      add_cell(sample([&](const unsigned int f) -> auto & {
        return cells[f].reinit(problem.space(f).cell_of(cell)), cells[f];
      }));
      for (const unsigned int face : cell->face_indices())
        if (cell->at_boundary(face)) {
          add_boundary(sample([&](const unsigned int f) -> auto & {
            return ends[f].reinit(problem.space(f).cell_of(cell), face), ends[f];
          }));
        } else if (!faces.empty() && !cell->neighbor(face)->has_children()) {
          constexpr unsigned int whole = dealii::numbers::invalid_unsigned_int;
          const auto [back, part] = cell->neighbor_is_coarser(face)
                                        ? cell->neighbor_of_coarser_neighbor(face)
                                        : std::pair(cell->neighbor_of_neighbor(face), whole);
          const Space::Cell other = cell->neighbor(face);
          for (unsigned int f = 0; f < n_fields; ++f)
            faces[f].reinit(problem.space(f).cell_of(cell), face, whole, problem.space(f).cell_of(other),
                            back, part);
          const auto own = sample([&](const unsigned int f) -> auto & {
            return faces[f].get_fe_face_values(0);
          }),
                     outer = sample([&](const unsigned int f) -> auto & {
                       return faces[f].get_fe_face_values(1);
                     });
          add_side(own, outer, 27 * cell->face(face)->measure() / cell->measure());
          if (part != whole)
            add_side(outer, own, 27 * other->face(back)->measure() / other->measure());
        }
    }
    return dealii::Utilities::MPI::sum(sum, first.communicator());
  }

private:
  struct Sample {
    At at;
    double weight;
    std::array<Values<double, n>, 2> values; ///< Of u and of v.
    std::array<Gradients<double, n>, 2> gradients;
  };
  using Samples = std::vector<Sample>;

  Samples sample(const std::function<const dealii::FEValuesBase<3> &(unsigned int)> &values_of) const {
    Samples samples;
    for (unsigned int f = 0, first = 0; f < n_fields; first += problem.space(f++).n_components()) {
      const dealii::FEValuesBase<3> &at = values_of(f);
      const unsigned int count = problem.space(f).n_components();
      samples.resize(at.n_quadrature_points);
      for (unsigned int k = 0; k < 2; ++k) {
        std::vector u(samples.size(), dealii::Vector<double>(count));
        std::vector g(samples.size(), std::vector<dealii::Tensor<1, 3>>(count));
        at.get_function_values(vectors[2 * f + k], u);
        at.get_function_gradients(vectors[2 * f + k], g);
        for (unsigned int q = 0; q < samples.size(); ++q)
          for (unsigned int j = 0; j < 3 * count; ++j) {
            Sample &own = samples[q];
            own.values[k][first + j / 3] = u[q][j / 3];
            own.gradients[k][first + j / 3][j % 3] = g[q][j / 3][j % 3];
            own.weight = at.JxW(q);
            own.at.material = at.get_cell()->material_id();
            own.at.position[j % 3] = at.quadrature_point(q)[j % 3];
            if ((at.get_update_flags() & dealii::update_normal_vectors) != 0)
              own.at.normal[j % 3] = at.normal_vector(q)[j % 3];
          }
      }
    }
    return samples;
  }

  void add_cell(const Samples &samples) {
    for (const auto &[at, weight, values, gradients] : samples)
      for (unsigned int c = 0; c < n; ++c) {
        sum += weight * term_weights.mass * physics.mass(at, values[0], gradients[0])[c] * values[1][c];
        const double k = weight * term_weights.stiffness;
        if constexpr (std::is_same_v<Physics, Minimal>)
          sum -= k * physics.source(at, values[0], gradients[0])[c] * values[1][c];
        for (unsigned int x = 0; x < 3; ++x) {
          sum += k * physics.flux(at, values[0], gradients[0])[c][x] * gradients[1][c][x];
          if constexpr (std::is_same_v<Physics, Drift>)
            sum -= k * physics.convection(at, values[0])[c][x] * gradients[1][c][x];
        }
      }
  }

  void add_boundary(const Samples &samples) {
    for (const auto &[at, weight, values, gradients] : samples) {
      sum += weight * term_weights.stiffness * at.normal[2] * std::pow(values[0][0], 3) * values[1][n - 1];
      if constexpr (std::is_same_v<Physics, Drift>)
        sum += weight * term_weights.stiffness * physics.numerical_flux(at, values[0], values[0])[0] *
               values[1][0];
    }
  }

  void add_side(const Samples &own, const Samples &outer, const double penalty) {
    for (unsigned int q = 0; q < own.size(); ++q) {
      const auto &[at, weight, values, gradients] = own[q];
      auto penalised = gradients;
      for (unsigned int k = 0; k < 6 * n; ++k)
        penalised[k % 2][k / 6][k / 2 % 3] -=
            penalty * at.normal[k / 2 % 3] * (values[k % 2][k / 6] - outer[q].values[k % 2][k / 6]);
      const double half = weight * term_weights.stiffness / 2;
      for (unsigned int k = 0; k < 3 * n; ++k)
        sum += half / penalty *
               (physics.flux(at, values[0], penalised[0])[k / 3][k % 3] * penalised[1][k / 3][k % 3] -
                physics.flux(at, values[0], gradients[0])[k / 3][k % 3] * gradients[1][k / 3][k % 3]);
      if constexpr (std::is_same_v<Physics, Drift>)
        sum += half * physics.numerical_flux(at, values[0], outer[q].values[0])[0] *
               (values[1][0] - outer[q].values[1][0]);
    }
  }

  const Physics &physics;
  const Problem &problem;
  unsigned int n_fields;
  std::array<Vector<double>, 4> vectors;
  double sum = 0;
};

/// Returns v . R(u).
template <typename Physics>
double check_equation(const Physics &physics, const Element element, MPI_Comm communicator) {
  constexpr unsigned int n = Physics::n_components;
  const auto mesh = make_mesh(graded_grid(), element, communicator);
  if (element == Element::tetrahedron)
    distort(*mesh, 0.15);
  ProblemSettings settings;
  if (n == 4)
    settings.fields = {{3, 2}, {1, 1}};
  Problem problem(*mesh, {element, 2}, make_equation(physics), settings);
  for (const auto id : {boundary::surface, boundary::base, boundary::side})
    problem.add_boundary_flux<n>(id, [](const At &at, auto u, const auto &) {
      const auto inflow = -at.normal[2] * std::pow(u[0], 3);
      u = {};
      u[n - 1] = inflow;
      return u;
    });
  const Vector<double> u = noisy_solution(problem, n, 1), v = noisy_solution(problem, n, 2),
                       residual = problem.product(term_weights, u);
  EXPECT_NEAR(v * residual, AssembledForm(physics, problem, n == 4 ? 2 : 1, u, v).total(),
              1e-9 * residual.l2_norm() * v.l2_norm() / std::sqrt(v.size()));

  constexpr double step = 1e-6;
  Vector<double> ahead = u, behind = u;
  ahead.add(step, v);
  behind.add(-step, v);
  Vector<double> quotient = problem.product(term_weights, ahead);
  quotient.sadd(0.5 / step, -0.5 / step, problem.product(term_weights, behind));
  problem.linearize(term_weights, u);
  EXPECT_LT(relative_difference(problem.jacobian_product(v), quotient), 1e-6);
  return v * residual;
}

class EquationTest : public testing::TestWithParam<Element> {
protected:
  template <typename Physics>
  void check(const Physics &physics) {
    const double shared = check_equation(physics, GetParam(), MPI_COMM_WORLD);
    if (dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD) > 1) {
      EXPECT_NEAR(shared, check_equation(physics, GetParam(), MPI_COMM_SELF), 1e-7 * std::abs(shared));
    }
  }
};

TEST_P(EquationTest, ANonlinearOneEqualsAssemblyAndHasItsDerivative) {
  check(Minimal());
}

TEST_P(EquationTest, ANonsymmetricOneEqualsAssemblyAndHasItsDerivative) {
  check(Drift());
}

TEST_P(EquationTest, OneOfFourComponentsEqualsAssemblyAndHasItsDerivative) {
  check(Poroelastic{3, 2, 0.5, 4});
}

INSTANTIATE_TEST_SUITE_P(Elements, EquationTest, testing::ValuesIn(all_elements));

TEST(DualNumbers, HaveTheSlopesOfDifferenceQuotients) {
  const auto f = [](const auto x) {
    return std::pow(std::abs(x - 2), 1.5) / std::cbrt(x) + std::asin(x) * std::acos(x / 2) - std::pow(x, x) +
           std::pow(2, x) + std::atan(std::sinh(x) - std::cosh(2 * x)) * std::tan(x) +
           std::erf(x) / std::log1p(x) - 1 / std::expm1(x) +
           std::max(std::log(x), -0.7) * std::min(0.8, std::cos(x));
  };
  for (const double x : {0.2, 0.55, 0.9}) {
    dual::Number<1> argument(x);
    argument.slopes[0] = 1;
    EXPECT_DOUBLE_EQ(f(argument).value, f(x));
    EXPECT_NEAR(f(argument).slopes[0], (f(x + 1e-6) - f(x - 1e-6)) / 2e-6, 1e-7);
  }
}

} // namespace
} // namespace jiban
