#include "operators/point_geometry.h"

#include <deal.II/base/quadrature_lib.h>

namespace jiban {

Mapper::Mapper(const Space &space)
    : of_map{space.discretization().element, space.is_curved() ? space.discretization().degree : 1} {
  if (of_map.element == Element::tetrahedron)
    return;
  const dealii::QGaussLobatto<3> rule(of_map.degree + 1);
  nodes = rule.get_points();
  if (of_map.degree > 1)
    curved = std::make_unique<dealii::FEValues<3>>(space.mapping(), space.scalar_element(), rule,
                                                   dealii::update_quadrature_points);
}

Mapper::CellMap Mapper::map_of(const MeshCell &cell) {
  CellMap map{cell, cell->vertex(0), {}};
  const double rounding =
      4 * std::numeric_limits<double>::epsilon() * (map.origin.norm() + cell->vertex(3).norm());
  for (unsigned int axis = 0; axis < 3; ++axis) {
    map.slopes[axis] = cell->vertex(nodes.empty() ? axis + 1 : 1U << axis) - map.origin;
    for (unsigned int x = 0; x < 3; ++x)
      map.slopes[axis][x] *= std::abs(map.slopes[axis][x]) > rounding ? 1 : 0;
  }
  if (curved)
    curved->reinit(cell);
  bool is_affine = true;
  map.offsets.resize(3 * nodes.size());
  for (unsigned int i = 0; i < nodes.size(); ++i) {
    const dealii::Tensor<1, 3> offset = (curved ? curved->quadrature_point(i) : cell->vertex(i)) - map.origin;
    is_affine = is_affine && (offset - nodes[i] * map.slopes).norm() <= 4 * rounding;
    for (unsigned int x = 0; x < 3; ++x)
      map.offsets[x * nodes.size() + i] = offset[x];
  }
  if (is_affine)
    map.offsets.clear();
  return map;
}

std::vector<Mapper::Sample> Mapper::sample(const CellMap &map, const PointRule &rule,
                                           const kernels::PointBasis<double> *basis) const {
  const std::size_t size = rule.points.size();
  std::vector<Sample> samples(size);
  std::vector<double> rows(map.offsets.empty() ? 0 : 12 * size);
  for (unsigned int x = 0; x < 3 && !rows.empty(); ++x)
    basis->evaluate(&map.offsets[x * nodes.size()], &rows[4 * size * x]);
  for (std::size_t q = 0; q < size; ++q) {
    dealii::Tensor<2, 3> slopes = map.slopes;
    dealii::Tensor<1, 3> offset = rule.points[q] * slopes;
    for (unsigned int k = 0; k < 12 && !rows.empty(); ++k)
      (k % 4 == 0 ? offset : slopes[k % 4 - 1])[k / 4] = rows[k * size + q];
    samples[q].position = map.origin + offset;
    if (q == 0 || !rows.empty()) {
      samples[q].inverse = dealii::transpose(dealii::invert(slopes));
      samples[q].determinant = std::abs(dealii::determinant(slopes));
    }
  }
  return samples;
}

std::vector<Mapper::Sample> Mapper::sample_neighbour(const FacePiece &piece, const PointRule &rule) {
  const CellMap map = map_of(piece.other);
  std::vector<Sample> samples;
  for (const dealii::Point<3> &own : rule.points) {
    PointRule single{{piece.corner}, {1}, {}, {}};
    for (unsigned int k = 0; k < 2; ++k)
      single.points[0] += std::fmod(2 * own[axes_along(piece.face)[k]], 1) * piece.edges[k];
    for (unsigned int axis = 0; axis < 3; ++axis)
      single.lines[axis] = {single.points[0][axis]};
    const kernels::PointBasis<double> basis = make_basis<double>(of_map, single);
    samples.push_back(sample(map, single, &basis)[0]);
  }
  return samples;
}

template <typename Number>
PointGeometry<Number> Mapper::geometry(const std::vector<Lane> &lanes, const PointRule &rule,
                                       const bool with_positions) {
  // A curved face differs slightly from the four finer ones across it, and both sides must see the same.
  const auto follows_neighbour = [&](const Lane &lane) {
    return curved && lane.piece && lane.piece->part > 0;
  };
  const bool is_affine = std::none_of(lanes.begin(), lanes.end(), [&](const Lane &lane) {
    return lane.map != nullptr && (!lane.map->offsets.empty() || follows_neighbour(lane));
  });
  if (!is_affine && bases.count(&rule) == 0)
    bases.emplace(&rule, make_basis<double>(of_map, rule));

  PointGeometry<Number> result;
  result.shapes.resize(is_affine ? 1 : rule.points.size());
  result.normals.resize(rule.is_on_face() ? result.shapes.size() : 0);
  result.positions.resize(with_positions ? rule.points.size() : 0);
  const PointRule first{{rule.points[0]}, {}, {}, {}};
  const Lane &spare =
      *std::find_if(lanes.begin(), lanes.end(), [](const Lane &lane) { return lane.map != nullptr; });
  for (unsigned int l = 0; l < kernels::lanes<Number>; ++l) {
    const bool is_used = l < lanes.size() && lanes[l].map != nullptr;
    const Lane &lane = is_used ? lanes[l] : spare;
    const std::vector<Sample> own = sample(*lane.map, is_affine && !with_positions ? first : rule,
                                           is_affine ? nullptr : &bases.at(&rule)),
                              finer = follows_neighbour(lane) ? sample_neighbour(*lane.piece, rule)
                                                              : std::vector<Sample>();
    for (unsigned int q = 0; q < result.shapes.size(); ++q) {
      const Sample &here = own[lane.map->offsets.empty() ? 0 : q];
      // Nanson's formula.
      const dealii::Tensor<1, 3> area = finer.empty() ? here.determinant * (rule.normal * here.inverse)
                                                      : (lane.piece->other_face % 2 == 0 ? 4 : -4) *
                                                            finer[q].determinant *
                                                            finer[q].inverse[lane.piece->other_face / 2];
      result.shapes[q].measure[l] = !is_used ? 0 : rule.is_on_face() ? area.norm() : here.determinant;
      for (unsigned int k = 0; k < 9; ++k)
        result.shapes[q].inverse[k / 3][k % 3][l] = here.inverse[k / 3][k % 3];
      for (unsigned int x = 0; x < 3 && rule.is_on_face(); ++x)
        result.normals[q][x][l] = area[x] / area.norm();
    }
    const double inward = lane.map->rounding<Number>();
    for (unsigned int q = 0; q < result.positions.size(); ++q)
      for (unsigned int x = 0; x < 3; ++x)
        result.positions[q][x][l] = (finer.empty() ? own : finer)[q].position[x] -
                                    (rule.is_on_face() ? inward * result.normal(q)[x][l] : 0);
  }
  return result;
}

template PointGeometry<float> Mapper::geometry(const std::vector<Lane> &, const PointRule &, bool);
template PointGeometry<double> Mapper::geometry(const std::vector<Lane> &, const PointRule &, bool);

std::vector<std::vector<unsigned int>>
form_batches(const Space &space, const unsigned int width,
             const std::function<std::optional<unsigned int>(unsigned int)> &group) {
  std::vector<std::vector<unsigned int>> batches;
  std::map<unsigned int, std::size_t> open;
  for (unsigned int index = 0; index < space.cells().size(); ++index)
    if (const std::optional<unsigned int> number = group(index)) {
      if (open.count(*number) == 0 || batches[open[*number]].size() == width) {
        open[*number] = batches.size();
        batches.emplace_back();
      }
      batches[open[*number]].push_back(index);
    }
  return batches;
}

} // namespace jiban
