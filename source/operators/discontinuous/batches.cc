#include "operators/discontinuous/batches.h"

#include "operators/discontinuous/point_flux.h"

namespace jiban::discontinuous {

namespace {

using Shares = std::vector<std::optional<kernels::NodeShares>>;

/// For each lane, the sum over the components and the points of the traction of a unit jump.
template <typename Number, unsigned int n>
kernels::Pack<Number> stiffness_across(const Law &law, const unsigned int material,
                                       const PointGeometry<Number> &geometry) {
  kernels::Pack<Number> sum{};
  for (unsigned int c = 0; c < n; ++c)
    LawFlux<Number, n>{law, material, 1}(
        geometry, std::max(geometry.shapes.size(), geometry.positions.size()),
        [&](const unsigned int q) {
          Gradient<Number, n> jump{};
          jump[c] = geometry.normal(q);
          return jump;
        },
        [&](const unsigned int q, const Gradient<Number, n> &flux) {
          sum += inner(flux[c], geometry.normal(q));
        });
  return sum + std::numeric_limits<Number>::min();
}

template <typename Number>
class BatchMaker {
public:
  BatchMaker(const Space &space, const Law &law)
      : space(space), law(law), degree(space.discretization().degree), mapper(space), nodes(space),
        in_cell(cell_rule(Element::hexahedron, degree + 1)), access(access_maker<Number>(space)) {
    for (unsigned int kind = 0; kind < FacePiece::n_kinds; ++kind)
      on_faces.push_back(face_rule(Element::hexahedron, degree + 1, kind / 5, kind % 5));
  }

  Batch<Number> make(const std::vector<unsigned int> &cells) {
    Batch<Number> batch{cells, space.cells()[cells[0]]->material_id(), {}, {}, {}, {}, {}, {}};
    std::vector<Mapper::CellMap> maps;
    std::vector<std::vector<FacePiece>> pieces;
    Shares shares;
    for (const unsigned int index : cells) {
      const Space::Cell &cell = space.cells()[index];
      const Material solid =
          law.cell_materials() != nullptr      ? law.cell_materials()->at(cell->active_cell_index())
          : law.elastic_materials() != nullptr ? law.elastic_materials()->at(batch.material)
                                               : Material{};
      batch.density[maps.size()] = solid.density;
      batch.lambda[maps.size()] = solid.lambda;
      batch.mu[maps.size()] = solid.mu;
      maps.push_back(mapper.map_of(cell));
      pieces.push_back(face_pieces(cell));
      shares.emplace_back(nodes.own(index));
    }
    std::vector<Mapper::Lane> lanes(cells.size());
    std::map<unsigned int, std::vector<Mapper::Lane>> by_kind;
    for (unsigned int l = 0; l < cells.size(); ++l) {
      lanes[l] = {&maps[l]};
      for (const FacePiece &piece : pieces[l])
        by_kind.try_emplace(piece.kind(), cells.size()).first->second[l] = {&maps[l], &piece};
    }
    batch.geometry = geometry_of(lanes, in_cell);
    batch.own = access.make(shares, space.nodes_per_cell());
    batch.pieces.reserve(by_kind.size());
    for (const auto &[kind, sides] : by_kind)
      batch.pieces.push_back(make_piece(kind, sides, batch.material));
    return batch;
  }

private:
  /// Equal affine cells share theirs, which then stays in the cache.
  std::shared_ptr<const PointGeometry<Number>> geometry_of(const std::vector<Mapper::Lane> &lanes,
                                                           const PointRule &rule) {
    auto own = std::make_shared<const PointGeometry<Number>>(
        mapper.geometry<Number>(lanes, rule, law.uses_position()));
    if (!own->is_affine() || law.uses_position())
      return own;
    const auto bytes = [](const auto &list) {
      return std::string(reinterpret_cast<const char *>(list.data()), list.size() * sizeof(list[0]));
    };
    constexpr std::size_t most_known = 1000;
    if (known.size() == most_known)
      known.clear();
    return known.try_emplace(bytes(own->shapes) + bytes(own->normals), own).first->second;
  }

  typename Batch<Number>::Piece make_piece(const unsigned int kind, const std::vector<Mapper::Lane> &lanes,
                                           const unsigned int material) {
    typename Batch<Number>::Piece piece{kind / 5, kind % 5, {}, {}, geometry_of(lanes, on_faces[kind]), {}};
    // The neighbour's stiffness is that just beyond the face.
    PointGeometry<Number> beyond = *piece.geometry;
    for (unsigned int q = 0; q < beyond.positions.size(); ++q)
      for (unsigned int l = 0; l < lanes.size(); ++l)
        for (unsigned int x = 0; x < 3 && lanes[l].map != nullptr; ++x)
          beyond.positions[q][x][l] += 2 * lanes[l].map->template rounding<Number>() * beyond.normal(q)[x][l];
    const auto stiffness =
        space.n_components() == 1 ? stiffness_across<Number, 1> : stiffness_across<Number, 3>;
    const kernels::Pack<Number> own = stiffness(law, material, *piece.geometry);
    std::map<unsigned int, kernels::Pack<Number>> others;

    Shares shares(lanes.size());
    for (unsigned int l = 0; l < lanes.size(); ++l)
      if (const FacePiece *const side = lanes[l].piece) {
        const unsigned int id = side->other->material_id();
        if (others.count(id) == 0)
          others[id] = stiffness(law, id, beyond);
        piece.weight[l] = law.cell_materials() != nullptr ? 0.5 : others[id][l] / (others[id][l] + own[l]);
        piece.penalty[l] = 2 * piece.weight[l] * penalty_factor(lanes[l].map->cell, side->face, degree);
        shares[l] = nodes.outer(*side);
      }
    piece.outer = access.make(shares, (degree + 1) * (degree + 1));
    return piece;
  }

  const Space &space;
  const Law &law;
  unsigned int degree;
  Mapper mapper;
  CellNodes nodes;
  PointRule in_cell;
  std::vector<PointRule> on_faces;
  typename kernels::LaneAccess<Number>::Maker access;
  std::map<std::string, std::shared_ptr<const PointGeometry<Number>>> known;
};

} // namespace

template <typename Number>
std::size_t Batch<Number>::memory_consumption() const {
  std::size_t bytes =
      sizeof(*this) + geometry->memory_consumption() / geometry.use_count() + own.memory_consumption();
  for (const Piece &piece : pieces)
    bytes += sizeof(piece) + piece.geometry->memory_consumption() / piece.geometry.use_count() +
             piece.outer.memory_consumption();
  return bytes;
}

template <typename Number>
std::vector<Batch<Number>> make_batches(const Space &space, const Law &law, const CellSet &set) {
  BatchMaker<Number> maker(space, law);
  std::vector<Batch<Number>> batches;
  // Cells beside finer ones keep together, as the quarters of their faces cost all lanes.
  const auto group = [&](const unsigned int index) -> std::optional<unsigned int> {
    const Space::Cell &cell = space.cells()[index];
    if (set && !set(cell))
      return {};
    const auto faces = cell->face_indices();
    return 2 * cell->material_id() + std::any_of(faces.begin(), faces.end(), [&](const unsigned int face) {
             return cell->face(face)->has_children();
           });
  };
  for (const std::vector<unsigned int> &cells : form_batches(space, kernels::lanes<Number>, group))
    batches.push_back(maker.make(cells));
  return batches;
}

template struct Batch<float>;
template struct Batch<double>;
template std::vector<Batch<float>> make_batches(const Space &, const Law &, const CellSet &);
template std::vector<Batch<double>> make_batches(const Space &, const Law &, const CellSet &);

} // namespace jiban::discontinuous
