#include "mesh/tent_mesher.h"

#include "mesh/cell_counts.h"

#include <jiban/base/machine.h>

#include <unordered_map>

namespace jiban {

namespace {

using Place = std::array<int, 2>;

constexpr std::array<Place, 8> directions = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

Place moved(const Place &place, const unsigned int direction, const int distance) {
  return {place[0] + distance * directions[direction % 8][0],
          place[1] + distance * directions[direction % 8][1]};
}

} // namespace

TentMesher::TentMesher(const Stratigraphy &strata) : Lattice(strata), strata(strata) {
  triangulate_surface();
}

std::array<double, 2> TentMesher::position(const Place &place) const {
  return {extent[0] * (1. * place[0] / counts[0]), extent[1] * (1. * place[1] / counts[1])};
}

std::pair<int, unsigned int> TentMesher::halved_edge(const Place &place) {
  const int both = place[0] | place[1], reach = both & -both;
  if ((place[0] & place[1] & reach) == 0)
    return {reach, (place[0] & reach) != 0 ? 0 : 2};
  // The diagonal of a square runs through the centre of the square that it is a quarter of.
  return {reach, ((place[0] ^ place[1]) & 2 * reach) == 0 ? 1 : 3};
}

unsigned int TentMesher::first_layer_without(const Place &place) const {
  const int reach = halved_edge(place).first;
  const auto [dx, dy] = position({reach, reach});
  unsigned int layer = strata.extents.size();
  while (layer > 0 && (pieces(2 * std::max(dx, dy), strata.layers[layer - 1].cell_size) == 1 ||
                       !strata.occurs_near(layer - 1, position(place), {dx, dy})))
    --layer;
  return layer;
}

void TentMesher::triangulate_surface() {
  std::unordered_map<std::uint64_t, unsigned int> numbers;
  const auto key = [](const Place &p) { return std::uint64_t(p[0]) << 32 | std::uint32_t(p[1]); };
  const auto is_inside = [&](const Place &p) {
    return p[0] >= 0 && p[0] <= counts[0] && p[1] >= 0 && p[1] <= counts[1];
  };
  const double most_vertices = usable_memory() / (400 + 8. * strata.extents.size());
  const auto add = [&](const Place &place, const unsigned int kept_until) {
    if (surface.size() > most_vertices)
      refuse_if_beyond_numbering(HUGE_VAL, std::max(counts[0], counts[1]));
    numbers[key(place)] = surface.size();
    surface.push_back({place, {none, none, none, none, none, none, none, none}, kept_until});
    return unsigned(surface.size() - 1);
  };
  const auto join = [&](const unsigned int v, const unsigned int direction, const int distance) {
    if (const Place other = moved(surface[v].place, direction, distance); is_inside(other)) {
      surface[v].neighbours[direction % 8] = numbers.at(key(other));
      surface[numbers.at(key(other))].neighbours[(direction + 4) % 8] = v;
    }
  };

  for (int j = 0; j <= counts[1]; j += root)
    for (int i = 0; i <= counts[0]; i += root)
      add({i, j}, none);
  for (unsigned int v = 0; v < surface.size(); ++v)
    for (unsigned int d = 0; d < 8; d += (surface[v].place[0] + surface[v].place[1]) / root % 2 + 1)
      join(v, d, root);

  // An edge can be halved only once the vertices across from it exist.
  const std::function<void(const Place &)> insert = [&](const Place &place) {
    if (!is_inside(place) || numbers.count(key(place)) > 0)
      return;
    const auto [reach, direction] = halved_edge(place);
    insert(moved(place, direction + 2, reach));
    insert(moved(place, direction + 6, reach));
    const unsigned int v = add(place, first_layer_without(place));
    for (unsigned int d = direction; d < direction + 8; d += 2)
      join(v, d, reach);
  };
  // What needs a vertex needs those across from it too, so each is next to one of the size before.
  for (int reach = root / 2; reach > 0; reach /= 2)
    for (const unsigned int first_direction : {1, 0})
      for (std::size_t v = 0, end = surface.size(); v < end; ++v)
        for (unsigned int d = first_direction; d < 8; d += 2)
          if (const Place place = moved(surface[v].place, d, reach);
              is_inside(place) && (place[0] | place[1]) % (2 * reach) == reach &&
              first_layer_without(place) > 0)
            insert(place);
}

} // namespace jiban
