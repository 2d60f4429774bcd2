#include "output/soil_curves.h"

#include "io/history_files.h"
#include "soil/constant_q.h"

namespace jiban {

namespace {

/// The soil laws are cycled from 0.0001 to 3 % strain.
constexpr double least_strain = 1e-6, greatest_strain = 0.03;
constexpr unsigned int points_per_curve = 28;

double on_log_scale(const double low, const double high, const unsigned int k) {
  return low * std::pow(high / low, k / (points_per_curve - 1.));
}

/// Whether a layer is the middle one of those that a row of the table gives.
bool is_typical(const Ground &ground, const unsigned int l) {
  const std::vector<Layer> &layers = ground.profile.layers;
  const auto [first, end] = std::equal_range(layers.begin(), layers.end(), layers[l],
                                             [](const Layer &a, const Layer &b) { return a.row < b.row; });
  return first + (end - first) / 2 == layers.begin() + l;
}

} // namespace

void write_soil_curves(std::ostream &out, const Ground &ground, const SoilLaws &laws) {
  out << "layer,strain,target_modulus_ratio,modulus_ratio,target_damping,damping,table_damping,effective_"
         "stress\n";
  const std::vector<Material> materials = ground.materials();
  for (unsigned int l = 0; l < laws.size(); ++l) {
    if (!laws[l] || !is_typical(ground, l))
      continue;
    std::map<double, double> table_damping;
    for (const CurvePoint &point : ground.profile.layers[l].curve)
      if (point.damping)
        table_damping[point.strain] = *point.damping;
    for (unsigned int k = 0; k < points_per_curve; ++k)
      table_damping.emplace(on_log_scale(least_strain, greatest_strain, k), NAN);

    const Layer &layer = ground.profile.layers[l];
    const ModulusCurve target = modulus_curve(layer);
    const DampingCurve total = damping_curve(layer);
    std::vector<double> strains;
    strains.reserve(table_damping.size());
    for (const auto &[strain, of_table] : table_damping)
      strains.push_back(strain);
    // The curves are those without a static shear.
    const std::shared_ptr<const SoilLaw> law =
        layer.static_shear() > 0 ? std::make_shared<IwanSoil>(materials[l].mu, layer,
                                                              ground.loops == Loops::automatic, ground.iwan)
                                 : laws[l];
    for (const CyclicResponse &achieved : cycle(*law, materials[l].mu, strains)) {
      const double strain = achieved.strain, of_table = table_damping[strain];
      write_row(out, {double(layer.row), strain, target(strain), achieved.modulus_ratio,
                      total ? total(strain) - layer.damping : masing_damping(target, strain),
                      achieved.damping, of_table, layer.depends_on_stress() ? layer.effective_stress : NAN});
    }
  }
}

void write_damping_curves(std::ostream &out, const Ground &ground) {
  out << "layer,frequency,damping\n";
  const Damping &damping = ground.damping;
  const std::vector<Material> materials = ground.materials();
  for (unsigned int l = 0; l < materials.size(); ++l) {
    if (ground.profile.layers[l].damping == 0 || !is_typical(ground, l))
      continue;
    const ConstantQ model(ground.profile.layers[l].damping, damping.band, damping.reference_frequency);
    for (unsigned int k = 0; k < points_per_curve; ++k) {
      const double frequency = on_log_scale(damping.band[0] / 2, 2 * damping.band[1], k),
                   omega = 2 * M_PI * frequency;
      write_row(out, {double(ground.profile.layers[l].row), frequency,
                      damping.model == DampingModel::constant_q
                          ? model.damping_at(frequency)
                          : (materials[l].alpha / omega + materials[l].beta * omega) / 2});
    }
  }
}

} // namespace jiban
