#include "gpu/block.h"

#include "gpu/plain_cell.h"

#include <algorithm>
#include <random>

namespace jiban::gpu {

namespace {

using GridPoint = std::array<unsigned int, 3>;

constexpr double box_size = 2;

std::vector<device::Soil> make_soils(const Block &block) {
  const auto solid = [](const double density, const double vp, const double vs) {
    return Material{density, density * (vp * vp - 2 * vs * vs), density * vs * vs};
  };
  std::vector<device::Soil> soils = {
      {solid(1500, 400, 100), {}, {}}, {solid(1800, 1500, 180), {}, {}}, {solid(2100, 1200, 500), {}, {}}};
  soils[1].solid.averaged_volume = true;
  for (unsigned int k = 0; k < 2; ++k) {
    const ModulusCurve hyperbola = [k](const double strain) { return 1 / (1 + strain / (1e-3 * (1 + k))); };
    if (block.yields)
      soils[k].law.emplace(soils[k].solid.mu, hyperbola);
    if (block.rayleigh) {
      soils[k].solid.alpha = 0.8 / (1 + k);
      soils[k].solid.beta = 2e-4 * (1 + k);
    }
  }
  if (block.relaxes) {
    const auto model = [](const double damping) { return ConstantQ(damping, {0.5, 50}, 1); };
    soils[0].relaxation = {model(0.04), model(0.02), time_step};
    soils[2].relaxation = {model(0.01), model(0.01), time_step};
  }
  return soils;
}

/// Along a Z curve, so that boxes which follow each other are close.
std::vector<GridPoint> ordered_boxes(const Block &block) {
  std::vector<std::pair<std::uint64_t, GridPoint>> keyed;
  for (unsigned int x = 0; x < block.boxes[0]; ++x)
    for (unsigned int y = 0; y < block.boxes[1]; ++y)
      for (unsigned int z = 0; z < block.boxes[2]; ++z) {
        std::uint64_t key = 0;
        for (unsigned int bit = 20; bit-- > 0;)
          key = key << 3 | (z >> bit & 1) << 2 | (y >> bit & 1) << 1 | (x >> bit & 1);
        keyed.push_back({key, {x, y, z}});
      }
  std::sort(keyed.begin(), keyed.end());
  std::vector<GridPoint> boxes(keyed.size());
  std::transform(keyed.begin(), keyed.end(), boxes.begin(), [](const auto &pair) { return pair.second; });
  return boxes;
}

Point position(const Block &block, const GridPoint &p) {
  const double phase = 1.7 * (p[0] % block.boxes[0]) + 2.9 * p[1] + 4.3 * p[2];
  Point point;
  for (unsigned int i = 0; i < 3; ++i)
    point[i] = box_size * (p[i] + 0.1 * std::sin(phase * (1 + i)));
  return point;
}

/// Gives a level its cells, and numbers the nodes as they are met.
class LevelBuilder {
public:
  LevelBuilder(const Block &block, const unsigned int nodes_per_cell)
      : block(block),
        numbers(std::size_t(2 * block.boxes[0] + 1) * (2 * block.boxes[1] + 1) * (2 * block.boxes[2] + 1),
                device::fixed) {
    level.nodes_per_cell = nodes_per_cell;
  }

  /// Only the first three corners can lie on the base.
  void add_cell(const std::array<GridPoint, 4> &corners, const Material &solid) {
    const std::size_t first = level.cell_nodes.size();
    for (unsigned int n = 0; n < level.nodes_per_cell; ++n)
      level.cell_nodes.push_back(node_between(corners[node_ends[n][0]], corners[node_ends[n][1]]));
    if (block.fixed_base || corners[2][2] != 0)
      return;
    // The midpoints of a face's edges, or else its vertices, each stand for a third of it.
    for (unsigned int k = 0; k < 3; ++k)
      level.dashpots.push_back(
          {level.cell_nodes[first + k + (level.nodes_per_cell == 10 ? 4 : 0)], impedance(corners, solid)});
  }

  device::Level level;

private:
  unsigned int node_between(const GridPoint &a, const GridPoint &b) {
    const std::size_t nx = 2 * block.boxes[0], x = a[0] + b[0], y = a[1] + b[1], z = a[2] + b[2];
    if (block.fixed_base && z == 0)
      return device::fixed;
    unsigned int &number =
        numbers[(z * (2 * block.boxes[1] + 1) + y) * (nx + 1) + (block.tied_sides ? x % nx : x)];
    if (number == device::fixed) {
      number = level.n_nodes++;
      level.n_owned_nodes = level.n_nodes;
    }
    return number;
  }

  std::array<double, 9> impedance(const std::array<GridPoint, 4> &corners, const Material &solid) const {
    const Point origin = position(block, corners[0]);
    const Point normal =
        cross(minus(position(block, corners[1]), origin), minus(position(block, corners[2]), origin));
    const double square = dot(normal, normal), third = std::sqrt(square) / 6;
    const double shear = std::sqrt(solid.density * solid.mu),
                 pressure = std::sqrt(solid.density * (solid.lambda + 2 * solid.mu));
    std::array<double, 9> matrix;
    for (unsigned int k = 0; k < 9; ++k)
      matrix[k] =
          third * ((k % 4 == 0 ? shear : 0) + (pressure - shear) * (normal[k / 3] * normal[k % 3]) / square);
    return matrix;
  }

  Block block;
  std::vector<unsigned int> numbers; ///< On a grid of half boxes.
};

Values nodal_masses(const device::Model &model) {
  Values masses(3 * std::size_t(model.fine.n_nodes));
  for (std::size_t c = 0; c < model.vertices.size(); ++c) {
    const PlainCell cell(model, c);
    for (unsigned int a = 0; a < cell.n_nodes; ++a)
      for (unsigned int b = 0; b < cell.n_nodes && cell.nodes[a] != device::fixed; ++b)
        for (std::size_t i = 0; i < 3; ++i)
          masses[3 * std::size_t(cell.nodes[a]) + i] += cell.mass(a, b);
  }
  return masses;
}

} // namespace

Block Block::of_size(const double dofs) {
  // A box has eight nodes of its own.
  const double n_boxes = dofs / 24;
  const unsigned int depth = 3 * std::clamp(int(std::cbrt(n_boxes) / 4), 1, 6);
  const auto width = static_cast<unsigned int>(std::ceil(std::sqrt(n_boxes / depth)));
  Block block;
  block.boxes = {width, width, depth};
  return block;
}

device::Model make_model(const Block &block) {
  device::Model model;
  model.soils = make_soils(block);
  model.usual_step = time_step;
  LevelBuilder fine(block, block.quadratic ? 10 : 4), linear(block, 4);
  for (const GridPoint &box : ordered_boxes(block)) {
    const unsigned int material = 2 - 3 * box[2] / block.boxes[2];
    // Each order of the axes is a path along the box's edges, whose four corners span a cell.
    GridPoint axes = {0, 1, 2};
    do {
      std::array<GridPoint, 4> corners = {box};
      for (unsigned int v = 1; v < 4; ++v) {
        corners[v] = corners[v - 1];
        ++corners[v][axes[v - 1]];
      }
      model.vertices.push_back({position(block, corners[0]), position(block, corners[1]),
                                position(block, corners[2]), position(block, corners[3])});
      model.material_ids.push_back(material);
      fine.add_cell(corners, model.soils[material].solid);
      linear.add_cell(corners, model.soils[material].solid);
    } while (std::next_permutation(axes.begin(), axes.end()));
  }
  model.fine = std::move(fine.level);
  if (block.quadratic)
    model.linear = std::move(linear.level);
  model.masses = nodal_masses(model);
  return model;
}

Values random_values(const std::size_t n) {
  std::mt19937 generator(1);
  Values values(n);
  for (double &value : values)
    value = std::ldexp(generator(), -31) - 1;
  return values;
}

double relative_error(const Values &values, const Values &reference) {
  double difference = 0, size = 0;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    difference += (values.at(i) - reference[i]) * (values[i] - reference[i]);
    size += reference[i] * reference[i];
  }
  if (difference == 0)
    return 0;
  // Unlike NaN, infinity survives a maximum.
  return std::isfinite(difference) ? std::sqrt(difference / size) : HUGE_VAL;
}

double Outcome::error(const Outcome &reference) const {
  double largest = relative_error(peak_strains, reference.peak_strains);
  for (unsigned int k = 0; k < 4; ++k)
    largest = std::max(largest, relative_error(motion[k], reference.motion[k]));
  return largest;
}

} // namespace jiban::gpu
