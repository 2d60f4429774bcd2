#include "mesh/cell_counts.h"
#include "mesh/tent_mesher.h"

#include <queue>

namespace jiban {

namespace {

/// A vertex is taken out only if it is above its edge by this share of the distance to the edge's ends.
constexpr double least_clearance = 0.35;

/// Tents in the base margin may be taller by this share of their depth in it, also where they cannot widen.
constexpr double margin_growth = 0.5;

} // namespace

/// The state of one sweep.
class TentMesher::Front {
public:
  Front(const TentMesher &mesher, const CellVisitor &visit)
      : mesher(mesher), visit(visit), vertices(mesher.surface), states(vertices.size()) {
    for (std::size_t v = 0; v < vertices.size(); ++v) {
      const auto [x, y] = mesher.position(vertices[v].place);
      states[v].interfaces = mesher.strata.interfaces(x, y);
      states[v].position = {x, y, states[v].interfaces[0]};
      states[v].id = n_ids++;
    }
  }

  /// The highest tents go first, which gives the side of each prism its shorter diagonal.
  std::uint64_t run() {
    for (layer = 0; layer < mesher.strata.extents.size(); ++layer) {
      for (unsigned int v = 0; v < vertices.size(); ++v)
        schedule(v);
      while (!queue.empty()) {
        const auto [height, colour, v, version] = queue.top();
        queue.pop();
        if (version == states[v].version && !try_to_remove(v))
          lower(v);
      }
    }
    return n_ids;
  }

private:
  struct State {
    Position position;
    std::vector<double> interfaces;
    std::uint64_t id = 0;
    unsigned int version = 0;
    bool removed = false;
  };

  double floor_of(const unsigned int v) const { return states[v].interfaces[layer + 1]; }
  bool is_moving(const unsigned int v) const {
    return !states[v].removed && states[v].position[2] > floor_of(v);
  }

  /// Whether the cells may grow here, and no finer vertex is in the way.
  bool is_dispensable(const unsigned int v) const {
    if (layer < vertices[v].kept_until)
      return false;
    const unsigned int direction = halved_edge(vertices[v].place).second;
    for (unsigned int d = direction + 1; d < direction + 8; d += 2)
      if (vertices[v].neighbours[d % 8] != none)
        return false;
    return true;
  }

  /// The shortest edge at a vertex, in steps of the lattice.
  int spacing(const unsigned int v) const {
    int shortest = std::numeric_limits<int>::max();
    for (const unsigned int w : vertices[v].neighbours)
      if (w != none)
        shortest = std::min(shortest, std::max(std::abs(vertices[w].place[0] - vertices[v].place[0]),
                                               std::abs(vertices[w].place[1] - vertices[v].place[1])));
    return shortest;
  }

  double next_elevation(const unsigned int v) const {
    const auto [dx, dy] = mesher.position({1, 1});
    const double growth = margin_growth * std::max(mesher.strata.margin_top - states[v].position[2], 0.);
    const double step = std::min(mesher.strata.layers[layer].row_height(),
                                 tallest_tent * spacing(v) * std::max(dx, dy) + growth);
    const double rest = states[v].position[2] - floor_of(v), n = pieces(rest, step);
    return floor_of(v) + rest * ((n - 1) / n);
  }

  void schedule(const unsigned int v) {
    ++states[v].version;
    if (!is_moving(v))
      return;
    // A dispensable vertex waits for the ends of its edge to sink. On level ground the colours cut each box
    // along its diagonal, and cut opposite sides of the model alike.
    const double z = states[v].position[2],
                 height = z - (is_dispensable(v) ? 1.5 : 0.5) * (z - next_elevation(v));
    const int unit = spacing(v);
    queue.emplace(height, -(vertices[v].place[0] / unit % 2 * 2 + vertices[v].place[1] / unit % 2), v,
                  states[v].version);
  }

  void emit(const State &top, const State &second, const unsigned int third,
            const unsigned int fourth) const {
    Tetrahedron cell{{top.id, second.id, states[third].id, states[fourth].id},
                     {top.position, second.position, states[third].position, states[fourth].position},
                     layer};
    if (cell.volume() < 0) {
      std::swap(cell.vertices[2], cell.vertices[3]);
      std::swap(cell.positions[2], cell.positions[3]);
    }
    visit(cell);
  }

  void lower(const unsigned int v) {
    const State top{states[v].position, {}, states[v].id};
    states[v].position[2] = next_elevation(v);
    states[v].id = n_ids++;
    const auto around = vertices[v].neighbours;
    for (unsigned int d = 0; d < 8; ++d)
      if (const unsigned int next = around[(d + 1) % 8] != none ? around[(d + 1) % 8] : around[(d + 2) % 8];
          around[d] != none && next != none)
        emit(top, states[v], around[d], next);
    schedule(v);
    for (const unsigned int w : around)
      if (w != none)
        try_to_remove(w);
  }

  bool try_to_remove(const unsigned int v) {
    if (!is_moving(v) || !is_dispensable(v))
      return false;
    const auto around = vertices[v].neighbours;
    const unsigned int d = halved_edge(vertices[v].place).second, a = around[d], b = around[d + 4];
    const Position &p = states[v].position, &first = states[a].position;
    if (p[2] - (first[2] + states[b].position[2]) / 2 <
        least_clearance * std::hypot(p[0] - first[0], p[1] - first[1]))
      return false;

    for (const unsigned int side : {d + 2, (d + 6) % 8})
      if (around[side] != none) {
        emit(states[v], states[around[side]], a, b);
        vertices[around[side]].neighbours[(side + 4) % 8] = none;
      }
    vertices[a].neighbours[d + 4] = b;
    vertices[b].neighbours[d] = a;
    states[v].removed = true;
    schedule(v);
    for (const unsigned int w : around)
      if (w != none && !try_to_remove(w))
        schedule(w);
    return true;
  }

  const TentMesher &mesher;
  const CellVisitor &visit;
  std::vector<Vertex> vertices;
  std::vector<State> states;
  std::priority_queue<std::tuple<double, int, unsigned int, unsigned int>> queue;
  unsigned int layer = 0;
  std::uint64_t n_ids = 0;
};

std::uint64_t TentMesher::sweep(const CellVisitor &visit) const {
  return Front(*this, visit).run();
}

} // namespace jiban
