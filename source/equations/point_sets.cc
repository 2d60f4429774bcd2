#include "equations/point_sets.h"

namespace jiban {

namespace {

class PointSetMaker {
public:
  PointSetMaker(const FieldSet &fields, const unsigned int order, const unsigned int n_stored)
      : fields(fields), space(fields.finest()), order(order), n_stored(n_stored), mapper(space) {
    for (const FieldSet::Member &member : fields.members) {
      nodes.emplace_back(*member.space);
      makers.push_back(access_maker<double>(*member.space));
    }
    // The mapper knows a rule by its address.
    sets.reserve(7 + FacePiece::n_kinds);
    for (const Space::Cell &cell : space.cells()) {
      maps.push_back(mapper.map_of(cell));
      if (element() == Element::discontinuous_hexahedron)
        pieces.push_back(face_pieces(cell));
    }
  }

  std::vector<PointSet> make() {
    add({PointSet::Kind::cells, 0, cell_rule(element(), order)}, [](unsigned int) { return 0; });
    for (unsigned int face = 0; face < (element() == Element::tetrahedron ? 4 : 6); ++face)
      add({PointSet::Kind::boundary, 5 * face,
           face_rule(element(), element() == Element::tetrahedron ? 3 : order, face)},
          [&](const unsigned int cell) {
            return space.cells()[cell]->at_boundary(face)
                       ? std::optional(space.cells()[cell]->face(face)->boundary_id())
                       : std::nullopt;
          });
    for (unsigned int kind = 0; kind < FacePiece::n_kinds && !pieces.empty(); ++kind)
      add({PointSet::Kind::between_cells, kind, face_rule(element(), order, kind / 5, kind % 5)},
          [&](const unsigned int cell) {
            return piece_of(cell, kind) != nullptr ? std::optional(0U) : std::nullopt;
          });
    return std::move(sets);
  }

private:
  Element element() const { return space.discretization().element; }

  const FacePiece *piece_of(const unsigned int cell, const unsigned int kind) const {
    for (const FacePiece &piece : pieces[cell])
      if (piece.kind() == kind)
        return &piece;
    return nullptr;
  }

  /// For the cells that `boundary_of` gives an id.
  void add(PointSet given, const std::function<std::optional<unsigned int>(unsigned int)> &boundary_of) {
    std::map<std::pair<unsigned int, unsigned int>, unsigned int> groups;
    const auto batches = form_batches(
        space, kernels::lanes<double>, [&](const unsigned int cell) -> std::optional<unsigned int> {
          if (const std::optional<unsigned int> id = boundary_of(cell))
            return groups.try_emplace({*id, space.cells()[cell]->material_id()}, groups.size()).first->second;
          return {};
        });
    if (batches.empty() && !sets.empty())
      return;
    PointSet &set = sets.emplace_back(std::move(given));
    for (const FieldSet::Member &member : fields.members) {
      const Discretization &own = member.space->discretization();
      set.own.push_back(make_basis<PointSet::Real>(own, set.rule));
      if (set.kind == PointSet::Kind::between_cells)
        set.outer.push_back(
            make_basis<PointSet::Real>({lobatto_nodes(own.degree), lobatto_nodes(own.degree), {0}},
                                       {gauss_points(order), gauss_points(order), {0}}));
    }
    for (const std::vector<unsigned int> &cells : batches)
      set.batches.push_back(make_batch(set, cells, *boundary_of(cells[0])));
  }

  PointSet::Batch make_batch(const PointSet &set, const std::vector<unsigned int> &cells,
                             const unsigned int boundary) {
    const bool has_outer = set.kind == PointSet::Kind::between_cells;
    PointSet::Batch batch{cells,    space.cells()[cells[0]]->material_id(),
                          boundary, {},
                          {},       {},
                          {},       std::vector<double>(cells.size() * set.n_points() * n_stored)};
    std::vector<Mapper::Lane> lanes;
    for (const unsigned int cell : cells) {
      if (has_outer)
        batch.penalty[lanes.size()] =
            penalty_factor(space.cells()[cell], set.piece / 5, space.discretization().degree);
      lanes.push_back({&maps[cell], has_outer ? piece_of(cell, set.piece) : nullptr});
    }
    batch.geometry = mapper.geometry<double>(lanes, set.rule, true);
    for (unsigned int f = 0; f < nodes.size(); ++f) {
      std::vector<std::optional<kernels::NodeShares>> inner, outer;
      for (unsigned int l = 0; l < cells.size(); ++l) {
        inner.emplace_back(nodes[f].own(cells[l]));
        if (has_outer)
          outer.emplace_back(nodes[f].outer(*lanes[l].piece));
      }
      batch.own.push_back(makers[f].make(inner, set.own[f].n_nodes));
      if (has_outer)
        batch.outer.push_back(makers[f].make(outer, set.outer[f].n_nodes));
    }
    return batch;
  }

  const FieldSet &fields;
  const Space &space;
  unsigned int order, n_stored;
  Mapper mapper;
  std::vector<CellNodes> nodes;
  std::vector<kernels::LaneAccess<double>::Maker> makers;
  std::vector<Mapper::CellMap> maps;
  std::vector<std::vector<FacePiece>> pieces;
  std::vector<PointSet> sets;
};

} // namespace

std::vector<PointSet> make_point_sets(const FieldSet &fields, const unsigned int order,
                                      const unsigned int n_stored) {
  return PointSetMaker(fields, order, n_stored).make();
}

PointEvaluator::PointEvaluator(const FieldSet &fields) : fields(fields) {
  for (const FieldSet::Member &member : fields.members)
    nodes.emplace_back(member.n_components() * member.space->nodes_per_cell());
  outer_nodes = nodes;
}

void PointEvaluator::select(const PointSet &next_set, const PointSet::Batch &next_batch) {
  set = &next_set;
  batch = &next_batch;
  inputs.resize(std::size_t(n_inputs()) * set->n_points());
  outputs.resize(std::size_t(4) * fields.n_components * set->n_points());
}

void PointEvaluator::read() {
  for (std::size_t f = 0; f < nodes.size(); ++f) {
    batch->own[f].read(fields.members[f].in.begin(), nodes[f].data());
    if (!batch->outer.empty())
      batch->outer[f].read(fields.members[f].in.begin(), outer_nodes[f].data());
  }
}

void PointEvaluator::add() {
  for (std::size_t f = 0; f < nodes.size(); ++f) {
    batch->own[f].add(nodes[f].data(), fields.members[f].out.begin());
    if (!batch->outer.empty())
      batch->outer[f].add(outer_nodes[f].data(), fields.members[f].out.begin());
  }
}

void PointEvaluator::evaluate(const bool with_gradients) {
  const std::size_t size = set->n_points(), n = fields.n_components;
  for (std::size_t f = 0, component = 0; f < nodes.size(); ++f)
    for (std::size_t c = 0; c < fields.members[f].n_components(); ++c, ++component) {
      Real *const value = &inputs[4 * component * size], *const g = value + size;
      set->own[f].evaluate(&nodes[f][c * set->own[f].n_nodes], value, with_gradients);
      for (std::size_t q = 0; q < size && with_gradients; ++q) {
        const auto gradient =
            to_space(batch->geometry.shape(q).inverse, {g[q], g[size + q], g[2 * size + q]});
        for (unsigned int x = 0; x < 3; ++x)
          g[x * size + q] = gradient[x];
      }
      if (!set->outer.empty())
        set->outer[f].evaluate(&outer_nodes[f][c * set->outer[f].n_nodes],
                               &inputs[(4 * n + component) * size], false);
    }
}

void PointEvaluator::integrate(const bool with_gradients) {
  const std::size_t size = set->n_points();
  for (std::size_t f = 0, component = 0; f < nodes.size(); ++f)
    for (std::size_t c = 0; c < fields.members[f].n_components(); ++c, ++component) {
      Real *const value = &outputs[4 * component * size], *const g = value + size;
      for (std::size_t q = 0; q < size; ++q) {
        const auto &[inverse, measure] = batch->geometry.shape(q);
        const Real weight = set->rule.weights[q] * measure;
        value[q] *= weight;
        if (!with_gradients)
          continue;
        const kernels::Vector3<Real> flux = {g[q], g[size + q], g[2 * size + q]};
        for (unsigned int axis = 0; axis < 3; ++axis)
          g[axis * size + q] = weight * inner(inverse[axis], flux);
      }
      set->own[f].integrate(value, &nodes[f][c * set->own[f].n_nodes], with_gradients);
      if (set->outer.empty())
        continue;
      for (std::size_t q = 0; q < size; ++q)
        value[q] = -value[q];
      set->outer[f].integrate(value, &outer_nodes[f][c * set->outer[f].n_nodes], false);
    }
}

} // namespace jiban
