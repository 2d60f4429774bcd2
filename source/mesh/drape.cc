#include "mesh/drape.h"

#include "mesh/cell_counts.h"
#include "mesh/lattice.h"

namespace jiban {

namespace {

/// A hanging vertex must lie on the face of its coarse neighbour. That may move it by this share of the
/// height of the finer cells above and below.
constexpr double largest_shift = 0.3;

/// Hexahedra cannot vanish with their layer, so its rows keep a share of their greatest height. Where they
/// may hold several layers, thinner rows would only shorten explicit steps.
constexpr double flattest_row = 0.05, flattest_mixed_row = 0.25;

std::vector<unsigned int> present_layers(const Stratigraphy &strata) {
  std::vector<unsigned int> present;
  for (unsigned int l = 0; l < strata.extents.size(); ++l)
    if (strata.extents[l].greatest_thickness > 0)
      present.push_back(l);
  return present;
}

bool is_graded(const Relief &relief) {
  return relief.mixes_layers && relief.can_be_graded();
}

/// The rows that the layers would have if they were everywhere. A slab may take in any layer below it.
std::vector<LayeredGrid::Slab> level_slabs(const Stratigraphy &strata,
                                           const std::vector<unsigned int> &present) {
  const bool graded = is_graded(strata.relief);
  std::vector<LayeredGrid::Slab> slabs(present.size());
  double size = graded ? HUGE_VAL : strata.finest_cell_size();
  for (std::size_t k = present.size(); k-- > 0;) {
    const Relief::Layer &layer = strata.layers[present[k]];
    size = std::min(size, layer.cell_size);
    const double height = graded ? std::min(size, layer.row_height()) : layer.row_height();
    slabs[k] = {size * pieces(strata.extents[present[k]].greatest_thickness, height), size};
  }
  return slabs;
}

} // namespace

Drape::Drape(const Stratigraphy &strata)
    : strata(strata), present(present_layers(strata)), slabs(level_slabs(strata, present)),
      level_boxes(strata.relief.size, slabs), boxes(level_boxes) {
  if (!is_graded(strata.relief))
    return;
  // Each slab gets rows of the finest boxes, and ends on a whole box of its own size.
  const Lattice lattice(strata);
  double depth = 0;
  for (LayeredGrid::Slab &slab : slabs) {
    const double side = std::clamp<double>(
        std::exp2(std::floor(std::log2(slab.cell_size / lattice.finest) + 1e-9)), 1, lattice.root);
    const double end = side * pieces(depth + side * pieces(slab.thickness, slab.cell_size), side);
    slab = {lattice.finest * (end - depth), lattice.finest};
    depth = end;
  }
  boxes = LayeredGrid(strata.relief.size, slabs, std::ilogb(lattice.root));
}

Drape::Line Drape::line_at(const int i, const int j) const {
  const auto [x, y, unused] = boxes.position({1. * i, 1. * j, 0});
  Line line{strata.interfaces(x, y), {}};
  const std::vector<double> &z = line.interfaces;
  const auto least = [&](const unsigned int layer) {
    return (strata.relief.mixes_layers ? flattest_mixed_row : flattest_row) *
           strata.extents[layer].greatest_thickness;
  };
  double reserved = 0;
  for (const unsigned int layer : present)
    reserved += least(layer);
  const double scale = std::min(1., (z.front() - z.back()) / (2 * reserved));

  line.bounds = {z.front()};
  for (const unsigned int layer : present) {
    reserved -= least(layer);
    line.bounds.push_back(std::max(z.back() + scale * reserved,
                                   std::min(z[layer + 1], line.bounds.back() - scale * least(layer))));
  }
  line.bounds.back() = z.back();
  return line;
}

double Drape::elevation(const Line &line, const int k) const {
  const unsigned int slab = boxes.rows()[boxes.row_at(k)].layer;
  double depth = -boxes.position({0, 0, 1. * k})[2];
  for (unsigned int above = 0; above < slab; ++above)
    depth -= slabs[above].thickness;
  const double share = k == 0 ? 1 : depth / slabs[slab].thickness;
  return (1 - share) * line.bounds[slab] + share * line.bounds[slab + 1];
}

Drape::Edges Drape::edges_of(const Box &box) const {
  Edges edges;
  for (int v = 0; v < 4; ++v) {
    const Line line = line_at(box.corner[0] + v % 2 * box.size, box.corner[1] + v / 2 * box.size);
    edges[v] = {line.interfaces, elevation(line, box.corner[2]), elevation(line, box.corner[2] + box.size)};
  }
  return edges;
}

unsigned int Drape::layer_of(const Edges &edges) const {
  const auto length = [&](const unsigned int l) {
    return edges[0].length_in(l) + edges[1].length_in(l) + edges[2].length_in(l) + edges[3].length_in(l);
  };
  return *std::max_element(present.begin(), present.end(),
                           [&](const unsigned int a, const unsigned int b) { return length(a) < length(b); });
}

std::array<double, 2> Drape::widths_of(const Box &box) const {
  return {box.size * boxes.width(0) / boxes.counts()[0], box.size * boxes.width(1) / boxes.counts()[1]};
}

bool Drape::is_split(const Box &box) const {
  return box.size > 1 && !(is_graded(strata.relief) && suits_its_layers(box) && follows_the_surfaces(box));
}

bool Drape::suits_its_layers(const Box &box) const {
  const LayeredGrid::Row &lowest = boxes.rows()[boxes.row_at(box.corner[2])],
                         &highest = boxes.rows()[boxes.row_at(box.corner[2] + box.size - 1)];
  const auto [dx, dy] = widths_of(box);
  const auto [x, y, unused] =
      boxes.position({box.corner[0] + box.size / 2., box.corner[1] + box.size / 2., 0});
  double size = HUGE_VAL, height = HUGE_VAL;
  for (unsigned int slab = highest.layer; slab < present.size(); ++slab)
    if (const unsigned int l = present[slab]; strata.occurs_near(l, {x, y}, {dx / 2, dy / 2})) {
      if (slab < lowest.layer)
        return false;
      size = std::min(size, strata.layers[l].cell_size);
      height = std::min(height, strata.layers[l].row_height());
    }
  const Edges edges = edges_of(box);
  return pieces(std::max(dx, dy), size) == 1 &&
         std::all_of(edges.begin(), edges.end(),
                     [&](const Edge &edge) { return pieces(edge.top - edge.bottom, height) == 1; });
}

bool Drape::follows_the_surfaces(const Box &box) const {
  const int half = box.size / 2, summit = boxes.counts()[2];
  std::array<Line, 9> lines;
  for (int v = 0; v < 9; ++v)
    lines[v] = line_at(box.corner[0] + v % 3 * half, box.corner[1] + v / 3 * half);
  for (const int k : {box.corner[2], box.corner[2] + box.size})
    for (int v = 1; v < 8; ++v) {
      // Each point lies midway between these corners, which may be the same.
      const int west = v % 3 / 2 * 2, east = (v % 3 + 1) / 2 * 2, south = v / 6 * 6, north = (v + 3) / 6 * 6;
      const double own = elevation(lines[v], k),
                   on_face = (elevation(lines[west + south], k) + elevation(lines[east + south], k) +
                              elevation(lines[west + north], k) + elevation(lines[east + north], k)) /
                             4;
      for (const int next : {k - half, k + half})
        if (next >= 0 && next <= summit &&
            std::abs(on_face - own) > largest_shift * std::abs(elevation(lines[v], next) - own))
          return false;
    }
  return true;
}

} // namespace jiban
