#include "dynamics/columns.h"

#include <algorithm>

namespace jiban {

namespace {

/// The tensor components xz, yz and zz: those that the x, y and z motion of a column strain.
constexpr std::array<unsigned int, 3> vertical = {5, 4, 2};

Columns::Place gauss_place(const unsigned int point) {
  return {point / 2, Columns::gauss_points[point % 2]};
}

} // namespace

Columns::Columns(const std::vector<Rows> &columns, const unsigned int pieces, std::vector<Material> materials,
                 std::optional<Impedance> base)
    : first_element{0}, materials(std::move(materials)), base(base) {
  unsigned int node = 0;
  for (const Rows &rows : columns) {
    for (const auto &[layer, bottom, top] : rows)
      for (unsigned int k = 0; k < pieces; ++k, node += 2)
        element_list.push_back({bottom + (top - bottom) * k / pieces,
                                bottom + (top - bottom) * (k + 1) / pieces, layer, node,
                                element_list.size() == first_element.back()});
    first_element.push_back(element_list.size());
    ++node;
  }
  layout = std::make_shared<dealii::Utilities::MPI::Partitioner>(3 * node);
}

Columns::Place Columns::locate(const unsigned int column, const double elevation,
                               const std::optional<unsigned int> material) const {
  const auto rank = [&](const Element &e) {
    return std::pair(material && e.material != *material,
                     std::max({e.bottom - elevation, elevation - e.top, 0.}));
  };
  const auto best = std::min_element(element_list.begin() + first_element[column],
                                     element_list.begin() + first_element[column + 1],
                                     [&](const Element &a, const Element &b) { return rank(a) < rank(b); });
  return {unsigned(best - element_list.begin()),
          std::clamp((elevation - best->bottom) / (best->top - best->bottom), 0., 1.)};
}

std::array<double, 3> Columns::shape_slopes(const Place &place) const {
  const double s = place.fraction,
               rate = 1 / (element_list[place.element].top - element_list[place.element].bottom);
  return {(4 * s - 3) * rate, (4 - 8 * s) * rate, (4 * s - 1) * rate};
}

std::array<double, 3> Columns::value(const Place &place, const Vector<double> &field) const {
  const double s = place.fraction, *nodes = field.begin() + 3 * element_list[place.element].node;
  const std::array<double, 3> shapes = {(1 - s) * (1 - 2 * s), 4 * s * (1 - s), s * (2 * s - 1)};
  std::array<double, 3> result{};
  for (unsigned int k = 0; k < 9; ++k)
    result[k % 3] += shapes[k / 3] * nodes[k];
  return result;
}

std::array<double, 6> Columns::strain(const Place &place, const Vector<double> &displacement) const {
  const auto slopes = shape_slopes(place);
  const double *nodes = displacement.begin() + 3 * element_list[place.element].node;
  std::array<double, 6> result{};
  for (unsigned int k = 0; k < 9; ++k)
    result[vertical[k % 3]] += slopes[k / 3] * nodes[k];
  return result;
}

std::array<double, 6> Columns::stress(const Place &place, const Vector<double> &displacement,
                                      const Vector<double> &velocity) const {
  const Material &solid = materials[element_list[place.element].material];
  auto e = strain(place, displacement);
  const auto rate = strain(place, velocity);
  for (const unsigned int c : vertical)
    e[c] += solid.beta * rate[c];
  return {solid.lambda * e[2], solid.lambda * e[2], (solid.lambda + 2 * solid.mu) * e[2], 0,
          solid.mu * e[4],     solid.mu * e[5]};
}

inline std::array<double, 9> Columns::matrix(const Weights &weights, const Element &element,
                                             const unsigned int component) const {
  constexpr std::array<double, 9> mass = {4, 2, -1, 2, 16, 2, -1, 2, 4};
  constexpr std::array<double, 9> stiffness = {7, -8, 1, -8, 16, -8, 1, -8, 7};
  const Material &solid = materials[element.material];
  const double height = element.top - element.bottom;
  const double modulus = component == 2 ? solid.lambda + 2 * solid.mu : solid.mu;
  const double m = (weights.mass + weights.damping * solid.alpha) * solid.density * height * (1. / 30);
  const double k = (weights.stiffness + weights.damping * solid.beta) / (3 * height) * modulus;

  std::array<double, 9> result;
  for (unsigned int i = 0; i < 9; ++i)
    result[i] = m * mass[i] + k * stiffness[i];
  if (element.on_base && base)
    result[0] += weights.damping * (component == 2 ? base->normal : base->tangential);
  return result;
}

Vector<double> Columns::nodal_masses() const {
  Vector<double> masses(layout);
  for (const Element &e : element_list)
    for (unsigned int k = 3 * first_free(e); k < 9; ++k)
      masses.local_element(3 * e.node + k) +=
          materials[e.material].density * (e.top - e.bottom) * (k / 3 == 1 ? 4 : 1) / 6;
  return masses;
}

void Columns::add_product(const Weights &weights, Vector<double> &dst, const Vector<double> &src) const {
  for (const Element &e : element_list)
    for (unsigned int c = 0; c < 3; ++c) {
      const auto a = matrix(weights, e, c);
      const double *u = src.begin() + 3 * e.node + c;
      for (unsigned int i = first_free(e); i < 3; ++i)
        dst.local_element(3 * (e.node + i) + c) +=
            a[3 * i] * u[0] + a[3 * i + 1] * u[3] + a[3 * i + 2] * u[6];
    }
}

void Columns::for_each_local_matrix(const Weights &weights, const MatrixVisitor &visit) const {
  for (const Element &e : element_list) {
    std::array<double, 81> all{};
    for (unsigned int c = 0; c < 3; ++c) {
      const auto local = matrix(weights, e, c);
      for (unsigned int k = 0; k < 9; ++k)
        all[(k / 3 * 3 + c) * 9 + k % 3 * 3 + c] = local[k];
    }
    const std::array<unsigned int, 3> nodes = {first_free(e) == 0 ? e.node : fixed_node, e.node + 1,
                                               e.node + 2};
    visit({nodes.data(), 3}, all.data());
  }
}

std::size_t Columns::memory_consumption() const {
  return element_list.size() * sizeof(Element) + materials.size() * sizeof(Material);
}

ColumnPoints::ColumnPoints(const Columns &columns, const std::vector<bool> &selected) : columns(columns) {
  std::map<unsigned int, std::size_t> open_block;
  for (unsigned int point = 0; point < 2 * columns.elements().size(); ++point)
    if (const unsigned int material = columns.elements()[point / 2].material; selected[material]) {
      if (open_block.count(material) == 0 || blocks[open_block[material]].size() == points_per_block) {
        open_block[material] = blocks.size();
        blocks.emplace_back();
      }
      blocks[open_block[material]].push_back(point);
    }
}

unsigned int ColumnPoints::material(const std::size_t block) const {
  return columns.elements()[blocks[block][0] / 2].material;
}

std::optional<MaterialPoints::Place> ColumnPoints::place(const std::size_t block,
                                                         const unsigned int point) const {
  if (point >= blocks[block].size())
    return std::nullopt;
  const std::vector<unsigned int> &firsts = columns.first_element;
  const unsigned int own = blocks[block][point],
                     column = std::upper_bound(firsts.begin(), firsts.end(), own / 2) - firsts.begin() - 1;
  return Place{column, own - 2 * firsts[column]};
}

void ColumnPoints::read(const Vector<double> &displacement, const Reader &reader) const {
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    TensorBlock strains{};
    for (unsigned int p = 0; p < blocks[block].size(); ++p) {
      const auto strain = columns.strain(gauss_place(blocks[block][p]), displacement);
      for (const unsigned int c : vertical)
        strains[c][p] = strain[c];
    }
    reader(block, strains);
  }
}

void ColumnPoints::integrate(Vector<double> &force, const Vector<double> &displacement,
                             const Law &law) const {
  read(displacement, [&](const std::size_t block, const TensorBlock &strains) {
    TensorBlock result;
    law(block, strains, result);
    for (unsigned int p = 0; p < blocks[block].size(); ++p) {
      const unsigned int point = blocks[block][p];
      const Columns::Element &e = columns.elements()[point / 2];
      const auto slopes = columns.shape_slopes(gauss_place(point));
      for (unsigned int k = 3 * columns.first_free(e); k < 9; ++k)
        force.local_element(3 * e.node + k) +=
            (e.top - e.bottom) / 2 * slopes[k / 3] * result[vertical[k % 3]][p];
    }
  });
}

} // namespace jiban
