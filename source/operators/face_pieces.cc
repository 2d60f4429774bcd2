#include "operators/face_pieces.h"

#include "operators/point_rule.h"

namespace jiban {

namespace {

dealii::Point<3> on_face(const unsigned int face, const double s, const double t) {
  dealii::Point<3> unit;
  unit[face / 2] = face % 2;
  unit[axes_along(face)[0]] = s;
  unit[axes_along(face)[1]] = t;
  return unit;
}

/// Takes (s, t) on a face into the unit cube of the neighbour on the same level. The vertices tell how the
/// two meet, whatever their orientations.
dealii::Point<3> across(const MeshCell &cell, const unsigned int face, const double s, const double t) {
  const MeshCell other = cell->neighbor(face);
  const auto corner = [&](const unsigned int i, const unsigned int j) {
    const unsigned int own = face % 2 << face / 2 | i << axes_along(face)[0] | j << axes_along(face)[1];
    unsigned int v = 0;
    while (other->vertex_index(v) != cell->vertex_index(own))
      ++v;
    return dealii::GeometryInfo<3>::unit_cell_vertex(v);
  };
  return (1 - s - t) * corner(0, 0) + s * corner(1, 0) + t * corner(0, 1);
}

FacePiece make_piece(const MeshCell &cell, const unsigned int face, const unsigned int part) {
  using Unit = dealii::GeometryInfo<3>;
  MeshCell other = cell->neighbor(face);
  // The piece's middle, and the middles of two of its edges.
  std::array<dealii::Point<3>, 3> marks;
  for (unsigned int k = 0; k < 3; ++k) {
    const double s = k == 1 ? 1 : 0.5, t = k == 2 ? 1 : 0.5;
    if (other->level() < cell->level()) {
      const dealii::Point<3> in_parent =
          Unit::child_to_cell_coordinates(on_face(face, s, t), cell->parent()->child_iterator_to_index(cell));
      marks[k] = across(cell->parent(), face, in_parent[axes_along(face)[0]], in_parent[axes_along(face)[1]]);
    } else {
      marks[k] = part == 0 ? across(cell, face, s, t)
                           : across(cell, face, ((part - 1) % 2 + s) / 2, (((part - 1) >> 1U) + t) / 2);
    }
  }
  if (part > 0) {
    const unsigned int child = Unit::child_cell_from_point(marks[0]);
    other = other->child(child);
    for (dealii::Point<3> &mark : marks)
      mark = Unit::cell_to_child_coordinates(mark, child);
  }
  const dealii::Tensor<1, 3> first = marks[1] - marks[0], second = marks[2] - marks[0];
  return {
      face, part, other, cell->neighbor_face_no(face), marks[0] - first - second, {2 * first, 2 * second}};
}

} // namespace

std::vector<FacePiece> face_pieces(const MeshCell &cell) {
  std::vector<FacePiece> pieces;
  for (const unsigned int face : cell->face_indices())
    for (unsigned int part = 0; part < 5 && !cell->at_boundary(face); ++part)
      if (cell->neighbor(face)->has_children() == (part > 0))
        pieces.push_back(make_piece(cell, face, part));
  return pieces;
}

// Each of the three pairs of a cell's faces may claim a third of its energy.
double penalty_factor(const MeshCell &cell, const unsigned int face, const unsigned int degree) {
  return 3 * (degree + 1) * (degree + 1) * cell->face(face)->measure() / cell->measure();
}

kernels::NodeShares CellNodes::behind(const dealii::ArrayView<const unsigned int> &listed) const {
  kernels::NodeShares shares;
  shares.reserve(space.nodes_per_cell());
  for (unsigned int i = 0; i < space.nodes_per_cell(); ++i)
    space.for_each_share(listed[i], [&](const unsigned int node, const double weight) {
      shares.push_back({i, node, weight});
    });
  return shares;
}

kernels::NodeShares CellNodes::outer(const FacePiece &piece) {
  std::array<double, 9> key{};
  for (unsigned int k = 0; k < 9; ++k)
    key[k] = k < 3 ? piece.corner[k] : piece.edges[k / 6][k % 3];
  kernels::NodeShares &pattern = patterns[key];
  if (pattern.empty()) {
    const std::vector<double> nodes = lobatto_nodes(space.discretization().degree);
    const unsigned int n = nodes.size();
    for (unsigned int place = 0; place < n * n; ++place) {
      const dealii::Point<3> unit =
          piece.corner + nodes[place % n] * piece.edges[0] + nodes[place / n] * piece.edges[1];
      const std::vector<double> lines = lagrange_values(nodes, {unit[0], unit[1], unit[2]});
      for (unsigned int i = 0; i < n * n * n; ++i)
        if (const double weight = lines[i % n] * lines[n + i / n % n] * lines[2 * n + i / n / n];
            std::abs(weight) > 1e-12)
          pattern.push_back({place, i, std::abs(weight - 1) < 1e-12 ? 1 : weight});
    }
  }

  const std::vector<unsigned int> listed = space.nodes_of(space.cell_of(piece.other));
  kernels::NodeShares shares;
  for (const auto &[place, i, weight] : pattern)
    if (listed[i] != fixed_node)
      shares.push_back({place, listed[i], weight});
  return shares;
}

void append_shares(kernels::NodeShares &all, const kernels::NodeShares &more, const unsigned int n_before) {
  for (const auto &[place, node, weight] : more)
    all.push_back({n_before + place, node, weight});
}

void visit_by_nodes(const kernels::NodeShares &shares, const unsigned int n_places,
                    const unsigned int n_components, const std::vector<double> &matrix,
                    const Operator<double>::MatrixVisitor &visit) {
  std::vector<unsigned int> nodes(n_places, fixed_node);
  bool is_plain = true;
  for (const auto &[place, node, weight] : shares)
    is_plain = std::exchange(nodes[place], node) == fixed_node && weight == 1 && is_plain;
  if (is_plain)
    return visit({nodes.data(), nodes.size()}, matrix.data());

  struct Move {
    std::size_t from, to;
    double weight;
  };
  const std::size_t n = n_components;
  std::vector<Move> moves;
  nodes.clear();
  for (const auto &[place, node, weight] : shares) {
    const std::size_t index = std::find(nodes.begin(), nodes.end(), node) - nodes.begin();
    if (index == nodes.size())
      nodes.push_back(node);
    for (std::size_t c = 0; c < n; ++c)
      moves.push_back({n * place + c, n * index + c, weight});
  }
  const std::size_t old_size = n * n_places, size = n * nodes.size();
  std::vector<double> rows(size * old_size), result(size * size);
  for (const auto &[from, to, weight] : moves)
    for (std::size_t j = 0; j < old_size; ++j)
      rows[to * old_size + j] += weight * matrix[from * old_size + j];
  for (std::size_t i = 0; i < size; ++i)
    for (const auto &[from, to, weight] : moves)
      result[i * size + to] += weight * rows[i * old_size + from];
  visit({nodes.data(), nodes.size()}, result.data());
}

} // namespace jiban
