#include <jiban/soil/iwan.h>

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace jiban {
namespace {

/// Modulus ratios, and damping in per cent, at every half decade from a strain of 1e-6.
Layer published(const std::vector<double> &ratios, const std::vector<double> &per_cent) {
  Layer layer;
  for (std::size_t k = 0; k < ratios.size(); ++k)
    layer.curve.push_back({1e-6 * std::pow(10, k / 2.), ratios[k], per_cent[k] / 100});
  layer.damping = per_cent[0] / 100;
  return layer;
}

/// Darendeli (2001) at 1 Hz and ten cycles, for a mean effective stress in atmospheres.
Layer darendeli(const double plasticity_index, const double stress) {
  const double reference = (0.0352 + 0.001 * plasticity_index) * std::pow(stress, 0.3483) / 100, a = 0.919;
  Layer layer;
  layer.damping = (0.8005 + 0.0129 * plasticity_index) * std::pow(stress, -0.2889) / 100;
  for (int k = 0; k <= 20; ++k) {
    const double strain = 1e-6 * std::pow(10, k / 5.), x = strain / reference,
                 ratio = 1 / (1 + std::pow(x, a));
    const double d = 100 / M_PI * (4 * (x - std::log1p(x)) * (1 + x) / (x * x) - 2);
    const double masing = (-1.1143 * a * a + 1.8618 * a + 0.2523) * d +
                          (0.0805 * a * a - 0.071 * a - 0.0095) * d * d +
                          (-0.0005 * a * a + 0.0002 * a + 0.0003) * d * d * d;
    layer.curve.push_back(
        {strain, ratio,
         layer.damping + (0.6329 - 0.0057 * std::log(10)) * std::pow(ratio, 0.1) * masing / 100});
  }
  return layer;
}

std::vector<Layer> published_soils() {
  return {darendeli(0, 0.25), darendeli(0, 1), darendeli(15, 4), darendeli(50, 1), darendeli(100, 16),
          // The mean curves of sand of Seed and Idriss (1970), as Strata lists them.
          published({1, 0.99, 0.96, 0.88, 0.74, 0.52, 0.29, 0.15, 0.06},
                    {0.57, 0.86, 1.7, 3.1, 5.5, 9.5, 15.5, 21.1, 24.6}),
          // Plasticity indices 0 to 200 of Vucetic and Dobry (1991), as pyStrata lists them.
          published({1, 1, 0.96, 0.88, 0.7, 0.47, 0.26, 0.11, 0.03}, {1, 1, 1, 3, 5.4, 9.8, 15, 20.3, 24}),
          published({1, 1, 0.99, 0.94, 0.81, 0.64, 0.41, 0.22, 0.1}, {1, 1, 1, 2.6, 4.5, 7.5, 11.6, 16, 20}),
          published({1, 1, 1, 0.98, 0.9, 0.75, 0.53, 0.35, 0.17}, {1, 1, 1, 2.1, 3.8, 5.9, 8.8, 12.5, 16.9}),
          published({1, 1, 1, 1, 0.95, 0.84, 0.67, 0.47, 0.25}, {1, 1, 1, 1.8, 2.9, 4.3, 6.2, 9.5, 13.5}),
          published({1, 1, 1, 1, 0.98, 0.92, 0.81, 0.63, 0.37}, {1, 1, 1, 1.5, 2, 2.9, 4.1, 6.5, 9.8}),
          published({1, 1, 1, 1, 1, 0.96, 0.89, 0.75, 0.53}, {1, 1, 1, 1.3, 1.6, 2.1, 3, 4.8, 8.1})};
}

IwanSoil with_reduced_loops(const Layer &layer) {
  const DampingCurve total = damping_curve(layer);
  return {1, modulus_curve(layer), [&](const double strain) { return total(strain) - layer.damping; }};
}

TEST(ReducedLoops, EachSetOfElementsMeetsThePublishedCurves) {
  double worst_modulus = 0, worst_damping = 0;
  for (const Layer &layer : published_soils()) {
    const IwanSoil soil = with_reduced_loops(layer);
    ASSERT_EQ(soil.n_variants(), 4);
    for (unsigned char set = 0; set < 4; ++set)
      for (const CurvePoint &point : layer.curve) {
        const CyclicResponse loop = cycle(*soil.with_variants({set}), 1, point.strain);
        worst_modulus = std::max(worst_modulus, std::abs(loop.modulus_ratio - point.modulus_ratio));
        worst_damping =
            std::max(worst_damping, std::abs(loop.damping + layer.damping - point.damping.value_or(1)));
      }
  }
  std::cout << "modulus within " << worst_modulus << ", damping within " << worst_damping << '\n';
  EXPECT_LT(worst_modulus, 0.02);
  EXPECT_LT(worst_damping, 0.015);
}

TEST(ReducedLoops, TheSetsYieldAtDifferentStrains) {
  const IwanSoil soil = with_reduced_loops(darendeli(15, 1));
  std::vector<double> strains;
  for (unsigned int point = 0; point < 4; ++point)
    for (const IwanSoil::Element &element : soil.elements(point))
      strains.push_back(element.yield_strain);
  std::sort(strains.begin(), strains.end());
  EXPECT_EQ(std::unique(strains.begin(), strains.end(), [](double a, double b) { return b < 1.001 * a; }) -
                strains.begin(),
            64);
}

/// Sixteen points, each on a path of its own.
class Paths {
public:
  explicit Paths(const SoilLaw &law) : law(law), state(law.state_size() * points_per_block) {}

  /// Adds the work on the straight way to a strain, at a shear modulus of 1.
  void move_to(const TensorBlock &end) {
    constexpr int n_steps = 60;
    const TensorBlock start = strain;
    for (int step = 1; step <= n_steps; ++step) {
      const TensorBlock before = deficit;
      for (unsigned int c = 0; c < 6; ++c)
        for (unsigned int p = 0; p < points_per_block; ++p)
          strain[c][p] = start[c][p] + (end[c][p] - start[c][p]) * step / n_steps;
      law.stress_deficit(strain, state.data(), deficit);
      law.commit(strain, state.data());
      // Over a closed path the elastic stress does no work.
      for (unsigned int c = 0; c < 6; ++c)
        for (unsigned int p = 0; p < points_per_block; ++p)
          work[p] -= (before[c][p] + deficit[c][p]) / 2 * (end[c][p] - start[c][p]) / n_steps;
    }
  }

  std::array<double, points_per_block> work{};

private:
  const SoilLaw &law;
  std::vector<float> state;
  TensorBlock strain{}, deficit{};
};

TEST(ReducedLoops, NoClosedPathGivesOutEnergy) {
  std::mt19937 random(13);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (const Layer &layer : published_soils()) {
    const auto law =
        with_reduced_loops(layer).with_variants({0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3});
    for (int trial = 0; trial < 30; ++trial) {
      const double size = 1e-5 * std::pow(10, trial / 10.), quadrature_error = 1e-6 * size * size;
      const auto anywhere = [&] {
        TensorBlock strain;
        for (auto &component : strain)
          for (double &value : component)
            value = size * uniform(random);
        return strain;
      };
      // A first round that passes the largest strain so far changes F and the secant, so only the second
      // closes the loop of the stress too. From rest, no path may have gained energy.
      Paths paths(*law);
      const bool from_rest = trial % 2 == 0;
      const TensorBlock start = from_rest ? TensorBlock{} : anywhere();
      paths.move_to(start);
      for (std::size_t n_corners = 1; n_corners <= 4; ++n_corners) {
        std::vector<TensorBlock> polygon(n_corners + 1, start);
        std::generate_n(polygon.begin(), n_corners, anywhere);
        const auto go_round = [&] {
          for (const TensorBlock &corner : polygon)
            paths.move_to(corner);
          return paths.work;
        };
        const auto first = go_round(), second = go_round();
        for (unsigned int p = 0; p < points_per_block; ++p) {
          EXPECT_GT(first[p], from_rest ? -quadrature_error : -HUGE_VAL) << size;
          EXPECT_GT(second[p] - first[p], -quadrature_error) << size;
        }
      }
    }
  }
}

} // namespace
} // namespace jiban
