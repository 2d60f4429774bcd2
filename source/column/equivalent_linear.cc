#include "column/equivalent_linear.h"

#include <jiban/signal/measures.h>
#include <jiban/soil/iwan.h>

#include <algorithm>
#include <utility>

namespace jiban {

namespace {

using Complex = std::complex<double>;

constexpr unsigned int most_iterations = 100;
constexpr double strain_tolerance = 5e-3, largest_loop_damping = 0.45;

/// In multiples of the highest frequency: above the first there is no strain to speak of, and up to the
/// second a deconvolution fades out.
constexpr double strain_band = 2.5, deconvolved_band = 4;

/// Tikhonov's parameter for the gain of a deconvolution.
constexpr double least_transfer = 0.05;

/// The natural logarithm of the factor by which ringing must fall within the length of the transform.
constexpr double ringing_exponent = 7;

/// The library's division guards against overflow, and takes several times as long.
Complex inverse(const Complex z) {
  return std::conj(z) / std::norm(z);
}

/// The first of 4, 5 and 6 times a power of two that is at least as long.
std::size_t transform_length(const std::size_t least) {
  const std::size_t unit = quick_length(std::max<std::size_t>(least, 1024)) / 8;
  return unit * (least <= 5 * unit ? 5 : least <= 6 * unit ? 6 : 8);
}

/// The peak length, with a parabola through the longest sample and its neighbours.
double largest(const ComplexSeries &series) {
  const auto top = std::max_element(series.begin(), series.end(), [](const Complex a, const Complex b) {
    return std::norm(a) < std::norm(b);
  });
  if (top == series.begin() || top + 1 == series.end())
    return std::abs(*top);
  const double before = std::abs(top[-1]), own = std::abs(*top), after = std::abs(top[1]),
               bend = 2 * own - before - after;
  return own + (bend > 0 ? std::pow(after - before, 2) / (8 * bend) : 0);
}

/// A horizontal series has east and north as its real and imaginary parts.
void store(const ComplexSeries &series, const bool vertical, Samples &samples) {
  samples.resize(series.size());
  for (std::size_t k = 0; k < series.size(); ++k)
    samples[k] = vertical ? std::array{samples[k][0], samples[k][1], series[k].real()}
                          : std::array{series[k].real(), series[k].imag(), 0.};
}

Samples integral(Samples samples, const double step) {
  for (unsigned int c = 0; c < 3; ++c) {
    const std::vector<double> sums = integrate(component_of(samples, c), step);
    for (std::size_t k = 0; k < sums.size(); ++k)
      samples[k][c] = sums[k];
  }
  return samples;
}

/// The horizontal waves, and the vertical ones if there are any.
std::vector<bool> wave_kinds(const Samples &record) {
  return peak(component_of(record, 2)) > 0 ? std::vector{false, true} : std::vector{false};
}

} // namespace

EquivalentLinear::EquivalentLinear(const Column &column, const std::size_t n_samples, const double step)
    : column(column), step(step),
      length(transform_length(3 * n_samples / 2 +
                              static_cast<std::size_t>(4 / (column.lowest_frequency * step)))),
      softening(column.cells.size(), 1) {
  double least_damping = 1;
  for (const Column::Cell &cell : column.cells)
    least_damping = std::min(least_damping, column.soils[cell.soil].layer.damping);
  decay =
      std::max(0., ringing_exponent / (length * step) - 2 * M_PI * column.lowest_frequency * least_damping);
}

Complex EquivalentLinear::frequency(const std::size_t bin) const {
  return {bin / (length * step), -decay / (2 * M_PI)};
}

Complex EquivalentLinear::modulus(const std::size_t cell, const std::size_t bin, const bool vertical) const {
  const auto &[layer, shear, bulk] = column.soils[column.cells[cell].soil];
  const Complex mu = layer.shear_modulus() * shear.modulus(frequency(bin)) * softening[cell];
  return vertical ? (layer.lame_lambda() + 2 * layer.shear_modulus() / 3) * bulk.modulus(frequency(bin)) +
                        4. / 3 * mu
                  : mu;
}

EquivalentLinear::Crossing EquivalentLinear::crossing(const std::size_t cell, const double distance,
                                                      const std::size_t n_bins, const bool vertical) const {
  const double density = column.soils[column.cells[cell].soil].layer.density;
  Crossing result{ComplexSeries(n_bins), std::vector<std::array<Complex, 3>>(n_bins)};
  for (std::size_t bin = 0; bin < n_bins; ++bin) {
    const Complex omega = 2 * M_PI * frequency(bin), compliance = inverse(modulus(cell, bin, vertical)),
                  phase = Complex(0, distance) * omega * std::sqrt(density * compliance),
                  turn = std::exp(phase), back = inverse(turn),
                  span = std::norm(phase) < 1e-12 ? distance : distance / 2 * (turn - back) * inverse(phase);
    result.compliance[bin] = compliance;
    result.matrices[bin] = {(turn + back) / 2., omega * omega * compliance * span, -density * span};
  }
  return result;
}

void EquivalentLinear::descend(Waves &waves, const Crossing &crossing) {
  for (std::size_t bin = 0; bin < waves.stress.size(); ++bin) {
    const auto [cosine, of_stress, of_acceleration] = crossing.matrices[bin];
    const Complex acceleration = waves.acceleration[bin], stress = waves.stress[bin];
    waves.acceleration[bin] = cosine * acceleration + of_stress * stress;
    waves.stress[bin] = cosine * stress + of_acceleration * acceleration;
  }
}

ComplexSeries EquivalentLinear::base_over_surface(const std::size_t n_bins, const bool vertical) const {
  Waves waves{ComplexSeries(n_bins, 1), ComplexSeries(n_bins)};
  for (std::size_t cell = 0; cell < column.cells.size(); ++cell)
    descend(waves, crossing(cell, column.cells[cell].height(), n_bins, vertical));
  const double impedance =
      column.half_space.density * (vertical ? column.half_space.vp : column.half_space.vs);
  for (std::size_t bin = 0; bin < n_bins; ++bin) {
    Complex &ratio = waves.acceleration[bin];
    ratio -= column.rigid_base ? 0 : Complex(0, 2 * M_PI / impedance) * frequency(bin) * waves.stress[bin];
    ratio = std::norm(ratio) < 1e200 ? ratio : 1e100;
  }
  return waves.acceleration;
}

EquivalentLinear::Waves EquivalentLinear::at_surface(const ComplexSeries &base, const Place place) const {
  Waves waves{ComplexSeries(base.size()), ComplexSeries(base.size())};
  for (std::size_t bin = 0; bin < base.size(); ++bin) {
    const double beyond = (frequency(bin).real() / column.highest_frequency - strain_band) /
                          (deconvolved_band - strain_band),
                 taper = std::pow(std::cos(M_PI / 2 * std::clamp(beyond, 0., 1.)), 2);
    if (base[bin] != 1e100)
      waves.acceleration[bin] =
          place == Place::base ? inverse(base[bin]) : taper / (1 + std::norm(least_transfer * base[bin]));
  }
  return waves;
}

ComplexSeries EquivalentLinear::strain_of(const Waves &waves, const Crossing &crossing) {
  ComplexSeries strain = waves.stress;
  for (std::size_t bin = 0; bin < strain.size(); ++bin)
    strain[bin] *= crossing.compliance[bin];
  return strain;
}

ComplexSeries EquivalentLinear::spectrum_of(const Samples &record, const bool vertical) const {
  ComplexSeries series(length);
  for (std::size_t k = 0; k < record.size(); ++k)
    series[k] = (vertical ? record[k][2] : Complex(record[k][0], record[k][1])) *
                std::exp(-decay * step * k) / double(length);
  return fourier_transform(series, false);
}

// A transfer function with fewer bins gives the same span of time in fewer samples.
ComplexSeries EquivalentLinear::history(const ComplexSeries &spectrum, const ComplexSeries &transfer,
                                        const std::size_t n_samples) const {
  const std::size_t size = 2 * transfer.size(), stride = length / size;
  ComplexSeries series(size);
  series[0] = transfer[0].real() * spectrum[0];
  for (std::size_t bin = 1; bin < transfer.size(); ++bin) {
    series[bin] = transfer[bin] * spectrum[bin];
    series[size - bin] = std::conj(transfer[bin]) * spectrum[length - bin];
  }
  series = fourier_transform(series, true);
  series.resize((n_samples - 1) / stride + 1);
  for (std::size_t k = 0; decay > 0 && k < series.size(); ++k)
    series[k] *= std::exp(decay * step * stride * k);
  return series;
}

bool EquivalentLinear::soften(const Samples &record, const Place place, const double strain_ratio) {
  const ComplexSeries spectrum = spectrum_of(record, false);
  std::size_t n_bins = length / 2;
  while (n_bins % 2 == 0 && frequency(n_bins / 2).real() >= strain_band * column.highest_frequency)
    n_bins /= 2;
  std::vector<double> strains(column.cells.size());
  for (unsigned int iteration = 0; iteration < most_iterations; ++iteration) {
    Waves waves = at_surface(base_over_surface(n_bins, false), place);
    double change = 0;
    for (std::size_t cell = 0; cell < strains.size(); ++cell) {
      const Layer &layer = column.soils[column.cells[cell].soil].layer;
      const Crossing half = crossing(cell, column.cells[cell].height() / 2, n_bins, false);
      descend(waves, half);
      const double strain =
          layer.yields() ? strain_ratio * largest(history(spectrum, strain_of(waves, half), record.size()))
                         : 0;
      descend(waves, half);
      if (strain == 0)
        continue;
      change = std::max(change, std::abs(std::exchange(strains[cell], strain) / strain - 1));
      const ModulusCurve curve = modulus_curve(layer);
      const DampingCurve of_loops = column.reduces_loops ? loop_damping(layer) : nullptr;
      const double damping =
          std::clamp(of_loops ? of_loops(strain) : masing_damping(curve, strain), 0., largest_loop_damping);
      softening[cell] = curve(strain) * Complex(std::sqrt(1 - 4 * damping * damping), 2 * damping);
    }
    if (change < strain_tolerance)
      return true;
  }
  return false;
}

ColumnResponse EquivalentLinear::respond(const Samples &record, const std::vector<double> &depths) const {
  ColumnResponse response{std::vector<ColumnResponse::Point>(depths.size()), {}, record.size() - 1};
  for (const bool vertical : wave_kinds(record)) {
    const ComplexSeries spectrum = spectrum_of(record, vertical);
    const auto in_time = [&](const ComplexSeries &transfer) {
      return history(spectrum, transfer, record.size());
    };
    Waves waves = at_surface(base_over_surface(length / 2, vertical), Place::base);
    for (std::size_t cell = 0; cell < column.cells.size(); ++cell) {
      const Crossing half = crossing(cell, column.cells[cell].height() / 2, length / 2, vertical);
      for (std::size_t r = 0; r < depths.size(); ++r) {
        if (column.cell_at(depths[r]) != cell)
          continue;
        ColumnResponse::Point &point = response.points[r];
        Waves own = waves;
        descend(own, crossing(cell, depths[r] - column.cells[cell].top, length / 2, vertical));
        store(in_time(own.acceleration), vertical, point.acceleration);
        store(in_time(strain_of(own, half)), vertical, point.strain);
        store(in_time(own.stress), vertical, point.stress);
        point.lateral_stress.resize(record.size());
        if (vertical) {
          for (std::size_t bin = 0; bin < own.stress.size(); ++bin)
            own.stress[bin] *= 1. - 2. * modulus(cell, bin, false) / modulus(cell, bin, true);
          const ComplexSeries lateral = in_time(own.stress);
          std::transform(lateral.begin(), lateral.end(), point.lateral_stress.begin(),
                         [](const Complex z) { return z.real(); });
        }
      }
      descend(waves, half);
      if (!vertical)
        response.peaks.push_back({largest(in_time(strain_of(waves, half))), largest(in_time(waves.stress)),
                                  largest(in_time(waves.acceleration))});
      descend(waves, half);
    }
  }
  for (ColumnResponse::Point &point : response.points) {
    point.velocity = integral(point.acceleration, step);
    point.displacement = integral(point.velocity, step);
  }
  return response;
}

Samples EquivalentLinear::deconvolve(const Samples &surface) const {
  Samples result;
  for (const bool vertical : wave_kinds(surface)) {
    ComplexSeries transfer = base_over_surface(length / 2, vertical);
    const Waves kept = at_surface(transfer, Place::surface);
    std::transform(transfer.begin(), transfer.end(), kept.acceleration.begin(), transfer.begin(),
                   std::multiplies<>());
    store(history(spectrum_of(surface, vertical), transfer, surface.size()), vertical, result);
  }
  // Round-off must not set a component in motion.
  for (unsigned int c = 0; c < 2; ++c)
    if (peak(component_of(surface, c)) == 0)
      for (std::array<double, 3> &sample : result)
        sample[c] = 0;
  return result;
}

} // namespace jiban
