#include "dynamics/absorbing_layers.h"

#include "dynamics/relaxation.h"
#include "operators/lumping.h"

namespace jiban {

namespace {

/// What would return of the fastest wave if it met the layers head on, and a wall behind them.
constexpr double reflection = 0.01;

/// The least share of the rate across a layer that acts along it, at its outer face. Without it, guided waves
/// whose energy runs against their phase would grow.
constexpr double least_share = 0.1;

/// The shift over the largest rate. It leaves the layers some static stiffness.
constexpr double shift_share = 0.02;

/// The rates d_j, which grow with the square of the depth in a layer.
class Rates {
public:
  explicit Rates(const Ground &ground) : ground(ground), plan(*ground.plan), inside(plan.inside()) {
    double fastest_p = 0;
    for (const double x : {1e-6, 0.5, 1 - 1e-6})
      for (const double y : {1e-6, 1 - 1e-6})
        for (const MeshPlan::Row &row : plan.rows_at(x * plan.widths[0], y * plan.widths[1])) {
          fastest_p = std::max(fastest_p, ground.profile.layers[row.layer].vp);
          fastest_s = std::max(fastest_s, ground.profile.layers[row.layer].vs);
        }
    largest = 1.5 * fastest_p * std::log(1 / reflection) /
              *std::max_element(plan.padding.begin(), plan.padding.end());
  }

  /// `ample` is the share of the rate across a layer that acts along it in any case.
  std::array<double, 3> at(const dealii::Point<3> &p, const double ample, const bool is_node) const {
    std::array<double, 3> rates{};
    for (unsigned int k = 0; k < 3; ++k)
      if (plan.padding[k] > 0 && beyond(p, k) > 0) {
        const double depth = beyond(p, k) / plan.padding[k];
        const double share = ample + (1 - ample) * least_share * depth * depth;
        for (unsigned int j = 0; j < 3; ++j)
          rates[j] += largest * depth * depth * (j == k ? 1 : share);
      }
    // The tractions on the mesh's outer faces pass no filter, so neither do the forces that they balance.
    for (unsigned int k = 0; k < 3 && is_node; ++k)
      if (beyond(p, k) > plan.padding[k] - 1e-6 * plan.widths[0]) {
        if (plan.padding[k] > 0)
          return {};
        rates[k] = k < 2 && (plan.uniform[k] || ground.sides == Sides::periodic) ? rates[k] : 0;
      }
    return rates;
  }

  /// Soft layers guide most of the waves that could grow, and local steps in nearly incompressible ground are
  /// stable only if all axes are stretched alike. With a share of 1 the layer can only take energy away.
  double ample_share(const unsigned int material) const {
    const Layer &layer = ground.profile.layers[material];
    return std::clamp(std::max(1 - 2 * layer.vs / fastest_s, (layer.vp / layer.vs - 2.3) / 3), 0., 1.);
  }

  double largest = 0;

private:
  double beyond(const dealii::Point<3> &p, const unsigned int axis) const {
    return std::max(inside.lower_bound(axis) - p[axis], p[axis] - inside.upper_bound(axis));
  }

  const Ground &ground;
  const MeshPlan &plan;
  dealii::BoundingBox<3> inside;
  double fastest_s = 0;
};

/// The place on the model's outline that is nearest to a cell. Neighbours share it, to save columns.
std::array<double, 2> nearest_side(const MeshPlan &plan, const dealii::Point<3> &centre) {
  double spacing = HUGE_VAL;
  for (const MeshPlan::LayerCells &layer : plan.layers)
    spacing = layer.count > 0 ? std::min(spacing, layer.size) : spacing;
  std::array<double, 2> place{}, distances{};
  for (unsigned int j = 0; j < 2; ++j) {
    place[j] = spacing * std::round(centre[j] / spacing);
    distances[j] = plan.uniform[j] ? HUGE_VAL : std::min(centre[j], plan.widths[j] - centre[j]);
  }
  const unsigned int across = distances[0] <= distances[1] ? 0 : 1;
  place[across] = 2 * centre[across] < plan.widths[across] ? 0 : plan.widths[across];
  for (unsigned int j = 0; j < 2; ++j)
    place[j] = std::clamp(place[j], 1e-6 * plan.widths[j], (1 - 1e-6) * plan.widths[j]);
  return place;
}

dealii::Point<3> point_position(const Space &space, const Space::Cell &cell, const unsigned int q) {
  if (space.discretization().element != Element::tetrahedron)
    return space.position(cell, q);
  return kernels::gauss_own * cell->vertex(q) + 4 * kernels::gauss_all * cell->center();
}

} // namespace

CellSet absorbing_cells(const MeshPlan &plan) {
  if (!plan.is_padded())
    return {};
  dealii::BoundingBox<3> inside = plan.inside();
  inside.extend(1e-6 * plan.widths[0]);
  return [inside](const dealii::Triangulation<3>::cell_iterator &cell) {
    const auto vertices = cell->vertex_indices();
    return std::any_of(vertices.begin(), vertices.end(),
                       [&](const unsigned int v) { return !inside.point_inside(cell->vertex(v), 0); });
  };
}

AbsorbingLayers::AbsorbingLayers(const Ground &ground, const Body &body, const SoilLaws &laws,
                                 const SteppingSettings &settings)
    : space(body.space()),
      n_points(space.discretization().element == Element::tetrahedron ? 4 : space.nodes_per_cell()),
      n_nodes(space.nodes_per_cell()),
      blocks_per_batch((n_points * n_lanes + points_per_block - 1) / points_per_block),
      points(make_stretched_points(body)), free_field(ground), shift(shift_share * Rates(ground).largest) {
  Relaxations relaxations = relaxations_of(ground);
  relaxations.covers_all = true;
  soil = relaxations.make_soil(points, laws);
  points->stretch = [this](const std::size_t block, const bool at_nodes, auto *fields) {
    apply_filters(block, at_nodes, fields);
  };

  find_lanes();
  std::vector<std::optional<unsigned int>> columns;
  for (const Lane &lane : lanes) {
    const Space::Cell &cell = space.cells()[lane.cell];
    const auto [x, y] = nearest_side(*ground.plan, cell->center());
    columns.push_back(free_field.choose(x, y, Archive::key(cell->id())));
  }
  free_field.set_up(ground, laws, settings);
  set_filters(ground, body, columns);
}

void AbsorbingLayers::find_lanes() {
  for (std::size_t first = 0; first < points->n_blocks(); first += blocks_per_batch)
    for (unsigned int lane = 0; lane < n_lanes; ++lane)
      for (unsigned int k = lane; k < n_points * n_lanes; k += n_lanes)
        if (const auto place = points->place(first + k / points_per_block, k % points_per_block)) {
          lanes.push_back(
              {place->cell, points->material(first), first / blocks_per_batch * (n_points + n_nodes), lane});
          break;
        }
  std::sort(lanes.begin(), lanes.end(), [](const Lane &a, const Lane &b) {
    return std::tie(a.cell, a.material) < std::tie(b.cell, b.material);
  });
}

void AbsorbingLayers::set_filters(const Ground &ground, const Body &body,
                                  const std::vector<std::optional<unsigned int>> &columns) {
  const Rates rates(ground);
  const std::vector<double> volumes = node_volumes(space);
  const spectral::NodeMaterials materials(space, body.equation());
  std::map<std::tuple<unsigned int, float, bool>, unsigned int> known;
  // The tractions between two materials cancel only if both filter them alike.
  Vector<double> shares(space.partitioner());
  for (const Lane &lane : lanes) {
    const std::vector<unsigned int> within = materials.of(space.cells()[lane.cell]);
    for (unsigned int i = 0; i < n_nodes; ++i)
      space.for_each_share(space.nodes(lane.cell)[i], [&](const unsigned int node, double) {
        double &share = shares.local_element(3 * node);
        share = std::max(share, rates.ample_share(within.empty() ? lane.material : within[i]));
      });
  }
  shares.compress(dealii::VectorOperation::max);
  shares.update_ghost_values();

  filters.resize(points->n_blocks() / blocks_per_batch * (n_points + n_nodes), Filter{});
  for (std::size_t l = 0; l < lanes.size(); ++l) {
    const auto [index, material, first_filter, lane] = lanes[l];
    const Space::Cell &cell = space.cells()[index];
    const std::vector<unsigned int> within = materials.of(cell);
    for (unsigned int k = 0; k < n_points + n_nodes; ++k) {
      const bool at_node = k >= n_points;
      const unsigned int i = at_node ? k - n_points : k;
      const dealii::Point<3> p = at_node ? space.position(cell, i) : point_position(space, cell, i);
      Filter &filter = filters[first_filter + k];
      const std::array<double, 3> own =
          rates.at(p,
                   at_node ? std::clamp(space.value(shares, space.nodes(index)[i], 0), 0., 1.)
                           : rates.ample_share(material),
                   at_node);
      for (unsigned int j = 0; j < 3; ++j)
        filter.rates[j][lane] = own[j];
      if (!columns[l] || (!within.empty() && within[i] != material))
        continue;
      filter.weight[lane] =
          at_node ? ground.profile.layers[material].density * volumes[std::size_t(index) * n_nodes + i] : 1;
      const Columns::Place place = free_field.columns->geometry().locate(*columns[l], p[2], material);
      const auto [entry, is_new] =
          known.try_emplace({place.element, place.fraction, at_node}, known.size() + 1);
      if (is_new)
        references.push_back({place, at_node});
      filter.references[lane] = entry->second;
    }
  }
  free_values.resize(references.size() + 1);
}

// With e the excess over the free field, x / s = x - p, and p' = d e - (d + shift) p by the trapezoidal rule.
// That leaves the highest frequency of the steps as it is.
void AbsorbingLayers::apply_filters(const std::size_t block, const bool at_nodes,
                                    kernels::Vector3<kernels::Pack<double>> *fields) {
  const unsigned int n = at_nodes ? n_nodes : n_points;
  Filter *const own = &filters[block / blocks_per_batch * (n_points + n_nodes) + (at_nodes ? n_points : 0)];
  const float time = filter_time, base = 1 + time * shift;
  for (unsigned int k = 0; k < n; ++k) {
    kernels::Vector3<Floats> free{};
    for (unsigned int lane = 0; is_shaken && lane < n_lanes; ++lane)
      for (unsigned int c = 0; c < 3; ++c)
        free[c][lane] = free_values[own[k].references[lane]][c];
    JIBAN_UNROLL
    for (unsigned int j = 0; j < 3; ++j) {
      const Floats inverse = 1 / (base + time * own[k].rates[j]), gain = time * own[k].rates[j] * inverse;
      JIBAN_UNROLL
      for (unsigned int c = 0; c < 3; ++c) {
        kernels::Pack<double> &x = fields[j * n + k][c];
        Floats excess = __builtin_convertvector(x, Floats);
        if (j == 2)
          excess -= own[k].weight * free[c];
        Floats &memory = own[k].memories[j][c];
        const Floats part = gain * excess + memory;
        memory = gain * excess + (2 * inverse - 1) * part;
        x -= __builtin_convertvector(part, kernels::Pack<double>);
      }
    }
  }
}

void AbsorbingLayers::start(const State &state) {
  for (Filter &filter : filters)
    filter.memories = {};
  soil->start(state);
  free_field.start(state);
}

bool AbsorbingLayers::begin_step(const Step &step, Vector<double> &load) {
  if (!step.is_explicit)
    throw InputError("Absorbing layers need explicit steps.");
  if (!free_field.try_step(step, space.communicator()))
    return false;
  half_step = step.scheme.step_size() / 2;
  if (SoilColumns *const columns = free_field.columns.get()) {
    const State &state = columns->time_loop().trial_state();
    is_shaken = !state.displacement.all_zero();
    for (std::size_t r = 0; is_shaken && r < references.size(); ++r)
      if (const auto &[place, at_node] = references[r]; at_node) {
        const std::array<double, 3> relative = columns->geometry().value(place, state.acceleration);
        for (unsigned int c = 0; c < 3; ++c)
          free_values[r + 1][c] = relative[c] + step.frame[c].acceleration;
      } else {
        const std::array<double, 6> strain = columns->geometry().strain(place, state.displacement);
        free_values[r + 1] = {float(strain[5]), float(strain[4]), float(strain[2])};
      }
  }
  return soil->begin_step(step, load);
}

void AbsorbingLayers::add_response(const Vector<double> &displacement, Vector<double> &force) {
  filter_time = half_step;
  soil->add_response(displacement, force);
  filter_time = 0;
}

void AbsorbingLayers::commit(const State &state) {
  soil->commit(state);
  free_field.commit();
}

void AbsorbingLayers::serialize(Archive &archive) {
  soil->serialize(archive);
  free_field.serialize(archive);
  std::vector<Archive::Entry> entries;
  for (unsigned int l = 0; l < lanes.size(); ++l)
    entries.push_back({Archive::key(space.cells()[lanes[l].cell]->id(), lanes[l].material % 1024), l});
  archive.records("filters", entries, [&](const unsigned int l, ArchiveRecord &record) {
    for (unsigned int k = 0; k < n_points + n_nodes; ++k)
      record.strided(reinterpret_cast<float *>(&filters[lanes[l].first_filter + k].memories) + lanes[l].lane,
                     9, n_lanes);
  });
}

} // namespace jiban
