#include "operators/point_rule.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_simplex_p.h>

namespace jiban {

namespace {

std::vector<double> coordinates_of(const dealii::Quadrature<1> &rule) {
  std::vector<double> result;
  for (const dealii::Point<1> &point : rule.get_points())
    result.push_back(point[0]);
  return result;
}

PointRule product_rule(const std::array<std::vector<double>, 3> &lines,
                       const std::array<std::vector<double>, 3> &weights) {
  PointRule rule{{}, {}, lines, {}};
  for (std::size_t k = 0; k < lines[2].size(); ++k)
    for (std::size_t j = 0; j < lines[1].size(); ++j)
      for (std::size_t i = 0; i < lines[0].size(); ++i) {
        rule.points.emplace_back(lines[0][i], lines[1][j], lines[2][k]);
        rule.weights.push_back(weights[0][i] * weights[1][j] * weights[2][k]);
      }
  return rule;
}

} // namespace

std::vector<double> gauss_points(const unsigned int n) {
  return coordinates_of(dealii::QGauss<1>(n));
}

std::vector<double> lobatto_nodes(const unsigned int degree) {
  return coordinates_of(dealii::QGaussLobatto<1>(degree + 1));
}

std::vector<double> lagrange_values(const std::vector<double> &nodes, const std::vector<double> &points,
                                    const bool derives) {
  std::vector<double> entries;
  for (const double x : points)
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      double value = 1, slope = 0;
      for (std::size_t j = 0; j < nodes.size(); ++j)
        if (j != i) {
          slope = (slope * (x - nodes[j]) + value) / (nodes[i] - nodes[j]);
          value *= (x - nodes[j]) / (nodes[i] - nodes[j]);
        }
      entries.push_back(derives ? slope : value);
    }
  return entries;
}

PointRule cell_rule(const Element element, const unsigned int n) {
  if (element == Element::tetrahedron) {
    const dealii::QGaussSimplex<3> rule(n);
    return {rule.get_points(), rule.get_weights(), {}, {}};
  }
  const std::vector<double> line = gauss_points(n), weights = dealii::QGauss<1>(n).get_weights();
  return product_rule({line, line, line}, {weights, weights, weights});
}

PointRule face_rule(const Element element, const unsigned int n, const unsigned int face,
                    const unsigned int part) {
  if (element == Element::tetrahedron) {
    const dealii::QGaussSimplex<2> triangle(n);
    PointRule rule{{}, triangle.get_weights(), {}, {}};
    for (const dealii::Point<2> &p : triangle.get_points())
      rule.points.push_back(face == 0   ? dealii::Point<3>(p[0], p[1], 0)
                            : face == 1 ? dealii::Point<3>(p[0], 0, p[1])
                                        : dealii::Point<3>(face == 2 ? 0 : 1 - p[0] - p[1], p[0], p[1]));
    rule.normal = face < 3 ? -dealii::Point<3>::unit_vector(2 - face) : dealii::Point<3>(1, 1, 1);
    return rule;
  }
  std::array<std::vector<double>, 3> lines, weights;
  lines[face / 2] = {double(face % 2)};
  weights[face / 2] = {1};
  for (unsigned int k = 0; k < 2; ++k) {
    const unsigned int axis = axes_along(face)[k];
    lines[axis] = gauss_points(n);
    weights[axis] = dealii::QGauss<1>(n).get_weights();
    for (unsigned int q = 0; q < n && part > 0; ++q) {
      lines[axis][q] = (lines[axis][q] + ((part - 1) >> k & 1U)) / 2;
      weights[axis][q] /= 2;
    }
  }
  PointRule rule = product_rule(lines, weights);
  rule.normal[face / 2] = face % 2 == 0 ? -1 : 1;
  return rule;
}

template <typename Real>
kernels::PointBasis<Real> make_basis(const Discretization &discretization, const PointRule &rule) {
  if (discretization.element != Element::tetrahedron) {
    const std::vector<double> nodes = lobatto_nodes(discretization.degree);
    return make_basis<Real>({nodes, nodes, nodes}, rule.lines);
  }
  const dealii::FE_SimplexP<3> element(discretization.degree);
  const unsigned int n_points = rule.points.size(), n_nodes = element.n_dofs_per_cell();
  std::vector<double> all;
  for (unsigned int row = 0; row < 4; ++row)
    for (const dealii::Point<3> &point : rule.points)
      for (unsigned int i = 0; i < n_nodes; ++i)
        all.push_back(row == 0 ? element.shape_value(i, point) : element.shape_grad(i, point)[row - 1]);
  using Table = kernels::LineTable<double>;
  const std::vector<double> values(all.begin(), all.begin() + all.size() / 4);
  return {Table(n_points, n_nodes, values), Table(4 * n_points, n_nodes, all)};
}

template kernels::PointBasis<double> make_basis(const Discretization &, const PointRule &);
template kernels::PointBasis<kernels::Pack<double>> make_basis(const Discretization &, const PointRule &);

} // namespace jiban
