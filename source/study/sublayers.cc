#include "study/sublayers.h"

#include "base/text_names.h"
#include "dynamics/ground_weight.h"
#include "mesh/divided_plan.h"

#include <iomanip>
#include <map>

namespace jiban {

namespace {

constexpr unsigned int samples_per_axis = 32;
constexpr std::size_t most_sublayers = 400;

/// Soil whose K0 is not given may rest at a higher one than usual, but hardly above this.
constexpr double highest_unstated_k0 = 0.8;

struct BuriedRow {
  unsigned int layer;
  Burial burial; ///< Of its middle.
  double height;
};

/// The rows of a lattice of columns, and how many the tallest of them has.
std::pair<std::vector<BuriedRow>, std::size_t> sample_rows(const Ground &ground) {
  const MeshPlan &plan = *ground.plan;
  std::vector<BuriedRow> samples;
  std::size_t tallest = 0;
  for (const auto &[x, y] :
       lattice_places(plan, plan.uniform[0] || plan.uniform[1] ? 8 * samples_per_axis : samples_per_axis)) {
    const std::vector<MeshPlan::Row> rows = plan.rows_at(x, y);
    const Overburden overburden = overburden_at(ground, rows, x, y);
    tallest = std::max(tallest, rows.size());
    for (const auto &[layer, bottom, top] : rows)
      samples.push_back(
          {layer, overburden.burial(layer, rows.back().top - (top + bottom) / 2), top - bottom});
  }
  return {samples, tallest};
}

/// Coordinates in which equal distances change a layer's soil about equally: its reference strain or its
/// strength, its modulus, and its Vp.
using Likeness = std::array<double, 3>;

Likeness likeness_of(const Layer &layer, const Burial &burial) {
  const double exponent =
      !layer.depends_on_stress() ? 0
      : (layer.strength && layer.strength->friction_angle > 0) || layer.incline != std::array<double, 2>{}
          ? 1
          : 0.4;
  return {exponent * std::log(burial.effective_stress + 100),
          layer.bottom_speeds ? 2 * std::log(layer.vs + burial.share * ((*layer.bottom_speeds)[0] - layer.vs))
                              : 0,
          layer.vp_is_assumed && burial.is_saturated ? 1e3 : 0};
}

/// The mean rows in the finest boxes of likeness of which few enough are occupied. Their heights are the
/// sums.
std::vector<BuriedRow> gather_rows(const std::vector<Layer> &layers, const std::vector<BuriedRow> &samples,
                                   const std::size_t limit) {
  std::map<std::pair<unsigned int, Likeness>, BuriedRow> boxes;
  for (double width = 0.004; boxes.empty() || (boxes.size() > limit && width < 10); width *= 1.5) {
    boxes.clear();
    for (unsigned int l = 0; l < layers.size(); ++l)
      if (std::none_of(samples.begin(), samples.end(), [&](const BuriedRow &row) { return row.layer == l; }))
        boxes[{l, {}}] = {l, {}, 1};
    for (const auto &[layer, burial, height] : samples) {
      Likeness key = likeness_of(layers[layer], burial);
      for (double &value : key)
        value = std::floor(value / width);
      BuriedRow &mean = boxes.try_emplace({layer, key}, BuriedRow{layer, burial, 0}).first->second;
      mean.height += height;
      mean.burial.effective_stress +=
          height / mean.height * (burial.effective_stress - mean.burial.effective_stress);
      mean.burial.total_stress += height / mean.height * (burial.total_stress - mean.burial.total_stress);
      mean.burial.share += height / mean.height * (burial.share - mean.burial.share);
    }
  }
  std::vector<BuriedRow> means;
  means.reserve(boxes.size());
  for (const auto &[key, mean] : boxes)
    means.push_back(mean);
  return means;
}

/// Finds the sublayer that is most like the soil at a point.
class SublayerFinder {
public:
  SublayerFinder(Ground whole, const std::vector<BuriedRow> &means)
      : ground(std::move(whole)), choices(ground.profile.layers.size()) {
    for (unsigned int s = 0; s < means.size(); ++s)
      choices[means[s].layer].emplace_back(
          s, likeness_of(ground.profile.layers[means[s].layer], means[s].burial));
  }

  unsigned int operator()(const unsigned int layer, const dealii::Point<3> &p) const {
    const std::vector<MeshPlan::Row> rows =
        choices[layer].size() > 1 ? ground.plan->rows_at(p[0], p[1]) : std::vector<MeshPlan::Row>();
    if (rows.empty())
      return choices[layer][0].first;
    const Likeness own =
        likeness_of(ground.profile.layers[layer],
                    overburden_at(ground, rows, p[0], p[1]).burial(layer, rows.back().top - p[2]));
    const auto distance = [&](const Likeness &other) {
      return std::hypot(other[0] - own[0], other[1] - own[1], other[2] - own[2]);
    };
    return std::min_element(
               choices[layer].begin(), choices[layer].end(),
               [&](const auto &a, const auto &b) { return distance(a.second) < distance(b.second); })
        ->first;
  }

private:
  Ground ground;
  std::vector<std::vector<std::pair<unsigned int, Likeness>>> choices; ///< By layer.
};

} // namespace

void divide_into_sublayers(Ground &ground) {
  std::vector<Layer> &layers = ground.profile.layers;
  for (unsigned int l = 0; l < layers.size(); ++l)
    layers[l].row = l;
  if (ground.water_table)
    ground.profile.half_space = ground.profile.half_space.at({0, 0, true});
  if (std::none_of(layers.begin(), layers.end(), [&](const Layer &layer) {
        return layer.depends_on_stress() || layer.bottom_speeds ||
               (layer.vp_is_assumed && ground.water_table);
      }))
    return;

  const auto [samples, tallest] = sample_rows(ground);
  const std::vector<BuriedRow> means =
      gather_rows(layers, samples, layers.size() + std::min(4 * tallest, most_sublayers));
  std::vector<double> heights(layers.size());
  for (const BuriedRow &mean : means)
    heights[mean.layer] += mean.height;
  Division division{{}, SublayerFinder(ground, means)};
  std::vector<Layer> sublayers;
  for (const auto &[layer, burial, height] : means) {
    division.sublayers.push_back({layer, height / heights[layer]});
    sublayers.push_back(layers[layer].at(burial));
  }
  ground.undivided = std::make_shared<Ground>(ground);
  ground.plan = divide(ground.plan, std::move(division));
  layers = sublayers;
}

void check_strengths(const Ground &ground, const std::filesystem::path &table, Faults &faults) {
  const std::vector<Layer> &layers = ground.profile.layers;
  if (std::none_of(layers.begin(), layers.end(),
                   [](const Layer &layer) { return layer.strength && layer.yields(); }))
    return;
  std::vector<double> heights(layers.size()), stresses(layers.size());
  for (const auto &[layer, burial, height] : sample_rows(ground).first) {
    heights[layer] += height;
    stresses[layer] += height * burial.effective_stress;
  }
  for (std::size_t l = 0; l < layers.size(); ++l) {
    const Layer soil = layers[l].at({heights[l] > 0 ? stresses[l] / heights[l] : 0});
    const double k0 = soil.k0.value_or(highest_unstated_k0),
                 at_rest = std::abs(1 - k0) / 2 * soil.effective_stress;
    if (soil.shear_strength().value_or(HUGE_VAL) < at_rest)
      faults.add(concat(table.string(), std::setprecision(3), ": the strength of layer ", excerpt(soil.name),
                        ", ", soil.shear_strength().value() / 1e3,
                        " kPa, is below the static shear stress in its middle, which is ", at_rest / 1e3,
                        " kPa at a K0 of ", k0,
                        ". Check the strength and its unit, k0, and Ground/Water table."));
  }
}

std::vector<ListedLayer> listed_layers(const Ground &ground) {
  std::vector<ListedLayer> listed;
  for (unsigned int l = 0; l < ground.profile.layers.size(); ++l) {
    const MeshPlan::LayerCells &cells = ground.plan->layers[l];
    if (l == 0 || ground.profile.layers[l].row != ground.profile.layers[l - 1].row) {
      listed.push_back({l, l + 1, cells});
      continue;
    }
    ++listed.back().end;
    listed.back().cells.count += cells.count;
    listed.back().cells.volume += cells.volume;
  }
  return listed;
}

} // namespace jiban
