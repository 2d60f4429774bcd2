#include "column/nonlinear.h"

#include "base/float_mode.h"
#include "signal/lanes.h"
#include "soil/iwan_point.h"
#include "soil/prestressed.h"
#include "soil/relaxation.h"

#include <jiban/base/text.h>

#include <map>
#include <utility>

namespace jiban {

namespace {

using running::Floats, running::for_lanes, running::larger, running::n_lanes;

/// The deviator's component for a vertical strain, over that strain.
constexpr float vertical_share = 1.1547005383792515;

constexpr double most_substeps = 1e5;

/// Gershgorin's bound, for the unrelaxed moduli. A thin cell lowers it only by the root of its height, as its
/// nodes carry the masses of its neighbours too.
double stable_step(const Column &column, const bool has_vertical) {
  double highest = 0, mass_above = 0, stiffness_above = 0;
  for (std::size_t c = 0; c <= column.cells.size(); ++c) {
    double mass = 0, stiffness = 0;
    if (c < column.cells.size()) {
      const auto &[layer, shear, bulk] = column.soils[column.cells[c].soil];
      mass = layer.density * column.cells[c].height() / 2;
      stiffness = layer.density * std::pow(has_vertical ? layer.vp : layer.vs, 2) *
                  std::max(shear.unrelaxed, bulk.unrelaxed) / column.cells[c].height();
    }
    highest = std::max(highest, 2 * (stiffness + stiffness_above) / (mass + mass_above));
    mass_above = mass;
    stiffness_above = stiffness;
  }
  return 0.98 * 2 / std::sqrt(highest);
}

/// Lagrange's cubic through the nearest samples, at a share of the way from one to the next.
double between_samples(const Samples &record, const unsigned int axis, const std::size_t k, const double t) {
  const auto at = [&](const std::size_t index) { return record[std::min(index, record.size() - 1)][axis]; };
  const double before = k > 0 ? at(k - 1) : 2 * at(0) - at(1);
  return t * (t - 1) * ((t + 1) * at(k + 2) - (t - 2) * before) / 6 +
         (t + 1) * (t - 2) * ((t - 1) * at(k) - t * at(k + 1)) / 2;
}

/// The moduli of some cells, and the memories of their constant-Q damping; see Relaxation.
struct Relaxing {
  Floats modulus{};
  std::vector<Floats> decays, gains;

  void set(const std::size_t lane, const double reference, const ConstantQ &model, const double step) {
    const Relaxation relaxation(model, model, step);
    const std::vector<Mechanism> mechanisms = relaxation.mechanisms(step);
    modulus[lane] = reference * relaxation.shear.stiffening;
    decays.resize(std::max(decays.size(), mechanisms.size()));
    gains.resize(decays.size());
    for (std::size_t k = 0; k < mechanisms.size(); ++k) {
      decays[k][lane] = mechanisms[k].decay;
      gains[k][lane] = mechanisms[k].gain;
    }
  }

  /// The stress for the elastic part of a strain.
  Floats stress(const Floats &strain, Floats *const memories) const {
    Floats whole, result;
    for_lanes([&](const std::size_t p) { result[p] = whole[p] = modulus[p] * strain[p]; });
    for (std::size_t k = 0; k < decays.size(); ++k)
      for_lanes([&](const std::size_t p) {
        result[p] -= memories[k][p];
        memories[k][p] = decays[k][p] * memories[k][p] + gains[k][p] * whole[p];
      });
    return result;
  }
};

/// Cells that follow each other. Of three components the last is vertical.
template <unsigned int n>
struct CellBlock {
  using Law = IwanPoints<n_lanes, n_lanes, float, n>;

  /// `laws` has the soil of each cell for a unit modulus, or null.
  CellBlock(const Column &column, const std::size_t first, const std::vector<const IwanSoil *> &laws,
            const std::array<unsigned int, n> &axes, const double step) {
    std::array<std::vector<IwanSoil::Element>, n_lanes> elements;
    std::size_t n_rows = 0;
    for (std::size_t p = 0; p < n_lanes && first + p < column.cells.size(); ++p) {
      const Column::Soil &soil = column.soils[column.cells[first + p].soil];
      step_over_height[p] = step / column.cells[first + p].height();
      shear.set(p, soil.layer.shear_modulus(), soil.shear, step);
      bulk.set(p, soil.layer.lame_lambda() + 2 * soil.layer.shear_modulus() / 3, soil.bulk, step);
      if (const IwanSoil *law = laws[first + p]) {
        elements[p] = law->elements();
        if (soil.layer.static_shear() > 0) {
          const Prestress prestress = incline_prestress(soil.layer, *law, 1);
          for (unsigned int k = 0; k < std::min(n, 2U); ++k)
            static_strain[k][p] = prestress.strain[5 - axes[k]][0];
        }
        n_rows = std::max(n_rows, elements[p].size());
        if (!law->reductions().empty()) {
          reductions.resize(n_lanes * ReductionRanges::count, {1, 0});
          std::copy_n(law->reductions().begin(), ReductionRanges::count,
                      &reductions[p * ReductionRanges::count]);
        }
      }
    }
    rows = iwan_rows<n_lanes, float>(
        n_rows, [&](const std::size_t p) -> const auto & { return elements[p]; });
    state.resize(law().state_size());
    static_slip = law().deviatoric_deficit(static_strain, state.data()->data());
    memories.resize(n * shear.decays.size() + bulk.decays.size() + 1);
  }

  Law law() const {
    return {rows.data(), static_cast<unsigned int>(rows.size()),
            reductions.empty() ? nullptr : reductions.data(), ReductionRanges::count};
  }

  /// Writes those on horizontal planes, and keeps the strain in the soil's history.
  void find_stresses(const std::array<float *, n> &stresses) {
    typename Law::Deviators total;
    for (unsigned int k = 0; k < n; ++k)
      for_lanes([&](const std::size_t p) { total[k][p] = static_strain[k][p] + strain[k][p]; });
    const typename Law::Deviators slip = law().deviatoric_deficit(total, state.data()->data());
    Floats elastic;
    for (unsigned int k = 0; k < n; ++k) {
      for_lanes([&](const std::size_t p) { elastic[p] = strain[k][p] - (slip[k][p] - static_slip[k][p]); });
      const Floats stress = shear.stress(elastic, &memories[k * shear.decays.size()]);
      std::copy(stress.begin(), stress.end(), stresses[k]);
    }
    if constexpr (n == 3) {
      for_lanes([&](const std::size_t p) { elastic[p] = strain[2][p] / vertical_share; });
      mean_stress = bulk.stress(elastic, &memories[n * shear.decays.size()]);
      for_lanes(
          [&](const std::size_t p) { stresses[2][p] = mean_stress[p] + vertical_share * stresses[2][p]; });
    }
  }

  typename Law::Deviators strain{}, static_strain{}, static_slip{}; ///< The first counts from the second.
  Floats step_over_height{}, mean_stress{};
  std::array<Floats, 3> squares{}; ///< Of the peaks of strain, stress and acceleration.
  Relaxing shear, bulk;
  std::vector<typename Law::Row> rows;
  std::vector<IwanSoil::Reduction> reductions;
  std::vector<Floats> state, memories;
};

/// Node k is the top of cell k, and the last one is the base. Velocities are total ones, half a step from the
/// rest.
template <unsigned int n>
class CentralDifferences {
public:
  /// `axes` are those of the components.
  CentralDifferences(const Column &column, const std::array<unsigned int, n> &axes, const double step)
      : column(column), axes(axes), step(step), n_cells(column.cells.size()),
        inverse_masses((n_cells / n_lanes + 1) * n_lanes) {
    std::map<unsigned int, IwanSoil> fitted;
    std::vector<const IwanSoil *> laws;
    for (const Column::Cell &cell : column.cells) {
      const Layer &layer = column.soils[cell.soil].layer;
      const double mass = layer.density * cell.height() / 2;
      inverse_masses[laws.size()] = 1 / (mass + std::exchange(base_mass, mass));
      laws.push_back(layer.yields() ? &fitted
                                           .try_emplace(cell.soil, 1., layer, column.reduces_loops,
                                                        IwanResolution{column.n_elements, 1})
                                           .first->second
                                    : nullptr);
    }
    for (std::size_t first = 0; first < n_cells; first += n_lanes)
      blocks.emplace_back(column, first, laws, axes, step);
    for (auto *field :
         {&stresses, &accelerations, &velocities, &displacements, &mean_accelerations, &earlier_velocities})
      field->fill(std::vector<float>(inverse_masses.size() + 1));
  }

  /// Finds the accelerations at the present time, and the velocities after it. The first step is half as
  /// long.
  void accelerate(const std::array<double, n> &input, const bool is_first) {
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      std::array<float *, n> own;
      for (unsigned int k = 0; k < n; ++k)
        own[k] = &stresses[k][1 + b * n_lanes];
      blocks[b].find_stresses(own);
    }
    input_acceleration = input;
    const float length = is_first ? step / 2 : step;
    for (unsigned int k = 0; k < n; ++k) {
      const float *const stress = stresses[k].data(), *const inverse = inverse_masses.data();
      float *const acceleration = accelerations[k].data(), *const velocity = velocities[k].data();
#pragma omp simd
      for (std::size_t i = 0; i < inverse_masses.size(); ++i) {
        acceleration[i] = inverse[i] * (stress[i] - stress[i + 1]);
        velocity[i] += length * acceleration[i];
      }
      // The dashpot of the half-space resists the velocity relative to the outcrop.
      const double impedance =
                       column.half_space.density * (k == 2 ? column.half_space.vp : column.half_space.vs),
                   relative = column.rigid_base
                                  ? 0
                                  : (stress[n_cells] - impedance * base_lag[k] - base_mass * input[k]) /
                                        (base_mass + (is_first ? 0 : impedance * step / 2));
      base_lag[k] += length * relative;
      input_velocity[k] += length * input[k];
      acceleration[n_cells] = input[k] + relative;
      velocity[n_cells] = input_velocity[k] + base_lag[k];
    }
  }

  /// Moves on by a step.
  void move() {
    for (unsigned int k = 0; k < n; ++k) {
      const float *const velocity = velocities[k].data(), share = k == 2 ? vertical_share : 1, length = step;
      float *const displacement = displacements[k].data();
#pragma omp simd
      for (std::size_t i = 0; i < inverse_masses.size(); ++i)
        displacement[i] += length * velocity[i];
      for (std::size_t b = 0; b < blocks.size(); ++b)
        for_lanes([&, own = velocity + b * n_lanes](const std::size_t p) {
          blocks[b].strain[k][p] += share * blocks[b].step_over_height[p] * (own[p] - own[p + 1]);
        });
    }
  }

  /// Adds the present time to the response, but for the accelerations.
  void sample(const std::vector<double> &depths, ColumnResponse &response) {
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      raise(blocks[b].squares[0], n,
            [&](const unsigned int k, const std::size_t p) { return blocks[b].strain[k][p]; });
      raise(blocks[b].squares[1], n_horizontal,
            [&](const unsigned int k, const std::size_t p) { return stresses[k][b * n_lanes + 1 + p]; });
    }
    for (std::size_t r = 0; r < depths.size(); ++r) {
      ColumnResponse::Point &point = response.points[r];
      for (Samples *series :
           {&point.acceleration, &point.velocity, &point.displacement, &point.strain, &point.stress})
        series->emplace_back();
      const std::size_t c = column.cell_at(depths[r]);
      const CellBlock<n> &block = blocks[c / n_lanes];
      for (unsigned int k = 0; k < n; ++k) {
        point.velocity.back()[axes[k]] =
            at_depth(velocities[k], depths[r]) - step / 2 * at_depth(accelerations[k], depths[r]);
        point.displacement.back()[axes[k]] = at_depth(displacements[k], depths[r]);
        point.offset[axes[k]] = point.displacement.back()[axes[k]] - displacements[k][n_cells];
        point.strain.back()[axes[k]] = block.strain[k][c % n_lanes] / (k == 2 ? vertical_share : 1);
        point.stress.back()[axes[k]] = stresses[k][c + 1];
      }
      point.lateral_stress.push_back((3 * block.mean_stress[c % n_lanes] - point.stress.back()[2]) / 2);
    }
  }

  /// Gives the last sample the mean accelerations over an interval that ends `lag` before the velocities.
  /// Single values would alias the ringing of the cells. Returns the levels of an EndRule.
  std::vector<double> sample_accelerations(const std::vector<double> &depths, const float interval,
                                           const float lag, ColumnResponse &response) {
    std::vector<double> levels(2 + 2 * depths.size());
    for (unsigned int k = 0; k < n; ++k) {
      const float *const rate = accelerations[k].data(), *const velocity = velocities[k].data();
      float *const mean = mean_accelerations[k].data(), *const earlier = earlier_velocities[k].data();
#pragma omp simd
      for (std::size_t i = 0; i <= n_cells; ++i) {
        const float now = velocity[i] - lag * rate[i];
        mean[i] = (now - earlier[i]) / interval;
        earlier[i] = now;
      }
      const double now = input_velocity[k] - lag * input_acceleration[k];
      const float frame_acceleration = (now - std::exchange(earlier_input[k], now)) / interval,
                  frame_velocity = now;
      float highest = 0, fastest = 0;
#pragma omp simd reduction(max : highest, fastest)
      for (std::size_t i = 0; i < n_cells; ++i) {
        highest = larger(highest, std::abs(mean[i] - frame_acceleration));
        fastest = larger(fastest, std::abs(earlier[i] - frame_velocity));
      }
      levels[0] = larger<double>(levels[0], highest);
      levels[1] = larger<double>(levels[1], fastest);
      for (std::size_t r = 0; r < depths.size(); ++r) {
        const double own = response.points[r].acceleration.back()[axes[k]] =
            at_depth(mean_accelerations[k], depths[r]);
        levels[2 + 2 * r] = std::hypot(levels[2 + 2 * r], own - frame_acceleration);
        levels[3 + 2 * r] =
            std::hypot(levels[3 + 2 * r], at_depth(earlier_velocities[k], depths[r]) - frame_velocity);
      }
    }
    for (std::size_t b = 0; b < blocks.size(); ++b)
      raise(blocks[b].squares[2], n_horizontal, [&](const unsigned int k, const std::size_t p) {
        return (mean_accelerations[k][b * n_lanes + p] + mean_accelerations[k][b * n_lanes + p + 1]) / 2;
      });
    return levels;
  }

  std::vector<ColumnResponse::Peaks> peaks() const {
    std::vector<ColumnResponse::Peaks> result;
    for (std::size_t c = 0; c < n_cells; ++c) {
      const auto &[strain, stress, acceleration] = blocks[c / n_lanes].squares;
      result.push_back({std::sqrt(strain[c % n_lanes]), std::sqrt(stress[c % n_lanes]),
                        std::sqrt(acceleration[c % n_lanes])});
    }
    return result;
  }

  bool is_finite() const {
    return std::all_of(displacements.begin(), displacements.end(),
                       [](const auto &own) { return std::isfinite(own[0]); }) &&
           std::isfinite(blocks[0].squares[1][0]);
  }

private:
  static constexpr unsigned int n_horizontal = std::min(n, 2U);

  /// Raises squared peaks to those of vectors with the components `value(k, lane)`.
  template <typename Value>
  static void raise(Floats &peaks, const unsigned int n_components, const Value &value) {
    Floats squares{};
    for (unsigned int k = 0; k < n_components; ++k)
      for_lanes([&](const std::size_t p) { squares[p] += value(k, p) * value(k, p); });
    for_lanes([&](const std::size_t p) { peaks[p] = larger(peaks[p], squares[p]); });
  }

  double at_depth(const std::vector<float> &field, const double depth) const {
    const std::size_t c = column.cell_at(depth);
    return field[c] + (depth - column.cells[c].top) / column.cells[c].height() * (field[c + 1] - field[c]);
  }

  const Column &column;
  std::array<unsigned int, n> axes;
  double step;
  std::size_t n_cells;
  std::vector<float> inverse_masses; ///< Zero from the base on.
  double base_mass = 0;
  std::vector<CellBlock<n>> blocks;
  std::array<std::vector<float>, n> stresses; ///< The first is that on the surface.
  std::array<std::vector<float>, n> accelerations, velocities, displacements, mean_accelerations,
      earlier_velocities;
  std::array<double, n> input_acceleration{}, input_velocity{}, earlier_input{}, base_lag{};
};

/// Undoes, to second order, the smoothing by which means over a step's parts differ from samples.
void sharpen(Samples &means, const double n_parts) {
  const Samples given = means;
  for (std::size_t k = 1; k + 1 < means.size(); ++k)
    for (unsigned int c = 0; c < 3; ++c)
      means[k][c] -=
          (1 - 1 / (n_parts * n_parts)) / 24 * (given[k - 1][c] - 2 * given[k][c] + given[k + 1][c]);
}

template <unsigned int n>
ColumnResponse shake_along(const std::array<unsigned int, n> &axes, const Column &column,
                           const Samples &record, const double step, const std::vector<double> &depths,
                           const EndRule &ends) {
  const double n_parts = std::ceil(step / stable_step(column, n == 3));
  if (!(n_parts <= most_substeps))
    throw RunError(concat("A time step of the column would need ", n_parts, " stable ones. Shorten it."));
  const FloatMode mode = FloatMode::without_denormals();
  CentralDifferences<n> scheme(column, axes, step / n_parts);
  ColumnResponse response{std::vector<ColumnResponse::Point>(depths.size()), {}};
  const auto parts = static_cast<unsigned int>(n_parts);
  bool has_ended = false;
  for (std::size_t k = 0; !has_ended; response.steps = k++)
    for (unsigned int part = 0; part < parts; ++part) {
      std::array<double, n> input;
      for (unsigned int c = 0; c < n; ++c)
        input[c] = between_samples(record, axes[c], k, part / n_parts);
      scheme.accelerate(input, k + part == 0);
      if (part == 0)
        scheme.sample(depths, response);
      if (part == parts / 2) {
        const std::vector<double> levels = scheme.sample_accelerations(
            depths, k == 0 ? step / 2 : step, parts % 2 == 0 ? step / n_parts / 2 : 0, response);
        has_ended = (ends && ends(k, levels)) || k + 1 == record.size();
      }
      scheme.move();
    }
  if (!scheme.is_finite())
    throw RunError("The motion of the column has grown beyond all bounds. Check the scale of the record.");
  response.peaks = scheme.peaks();
  for (ColumnResponse::Point &point : response.points)
    sharpen(point.acceleration, n_parts);
  return response;
}

} // namespace

ColumnResponse shake_nonlinear(const Column &column, const Samples &record, const double step,
                               const std::vector<double> &depths, const EndRule &ends) {
  const auto moves = [&](const unsigned int axis) {
    return (axis < 2 && column.soils[0].layer.incline[axis] != 0) ||
           std::any_of(record.begin(), record.end(), [&](const auto &sample) { return sample[axis] != 0; });
  };
  if (moves(2))
    return shake_along<3>({0, 1, 2}, column, record, step, depths, ends);
  if (moves(0) && moves(1))
    return shake_along<2>({0, 1}, column, record, step, depths, ends);
  return shake_along<1>({moves(1) ? 1U : 0U}, column, record, step, depths, ends);
}

} // namespace jiban
