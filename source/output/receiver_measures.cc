#include "output/receiver_measures.h"

#include "io/history_files.h"
#include "signal/corrections.h"

#include <jiban/signal/measures.h>

namespace jiban {

namespace {

/// Fourier spectra have this many frequencies, up to twice the highest one and over three decades at most.
constexpr unsigned int n_frequencies = 300;

/// A ratio is left empty where its divisor is below this share of the strongest component's.
constexpr double faintest_divisor = 1e-4;

/// At a frequency where the input has less than this share of its peak amplitude, an amplification is noise.
constexpr double faintest_input = 0.01;

std::array<std::vector<double>, 3> components(const MotionHistory &history) {
  std::array<std::vector<double>, 3> series;
  for (unsigned int c = 0; c < 3; ++c)
    series[c].assign(history.acceleration[c].begin(), history.acceleration[c].end());
  return series;
}

double ratio(const std::vector<std::vector<double>> &values, const std::vector<std::vector<double>> &divisors,
             const unsigned int c, const std::size_t k) {
  const double strongest = std::max({divisors[0][k], divisors[1][k], divisors[2][k]});
  return divisors[c][k] > faintest_divisor * strongest ? values[c][k] / divisors[c][k] : NAN;
}

} // namespace

Intensities::Intensities(const MotionHistory &history, const double step, const double highest_frequency)
    : acceleration(history.peak_acceleration), velocity(history.peak_velocity),
      displacement(history.peak_displacement), pgv(history.peak_horizontal_velocity) {
  auto series = components(history);
  const auto &[east, north, up] = series;
  for (std::size_t k = 0; k < east.size(); ++k)
    pga = std::max(pga, std::hypot(east[k], north[k]));
  arias = arias_intensity(east, step) + arias_intensity(north, step);
  si = spectrum_intensity(east, north, step);
  jma_intensity = jiban::jma_intensity(east, north, up, step);
  for (unsigned int c = 0; c < 3 && series[c].size() > 1; ++c) {
    band_pass(series[c], step, 0, highest_frequency);
    acceleration_in_band[c] = peak(series[c]);
  }
}

MotionHistory history_of(const Samples &acceleration) {
  MotionHistory history;
  for (const std::array<double, 3> &sample : acceleration)
    for (unsigned int c = 0; c < 3; ++c)
      history.acceleration[c].push_back(sample[c]);
  return history;
}

std::vector<std::string> ReceiverSpectra::file_names(const std::vector<Receiver> &receivers,
                                                     const bool with_ratios) {
  std::vector<std::string> names = {"input_spectrum.csv"};
  for (const char *kind : {"spectra", "fourier", "ratios"})
    if (with_ratios || kind != std::string("ratios"))
      for (std::string &name : receiver_files(kind, receivers))
        names.push_back(std::move(name));
  return names;
}

ReceiverSpectra::ReceiverSpectra(const ResultsFolder &folder, const Samples &input, const Bearing &direction,
                                 const double step, std::vector<double> periods,
                                 const double highest_frequency)
    : folder(folder), direction(direction), step(step), periods(std::move(periods)) {
  const double high = std::min(2 * highest_frequency, 0.5 / step),
               low = std::clamp(1 / (step * input.size()), high / 1000, high / 10);
  for (unsigned int k = 0; k < n_frequencies; ++k)
    frequencies.push_back(low * std::pow(high / low, k / (n_frequencies - 1.)));
  write_response("input_spectrum.csv", history_of(input));
  of_input = fourier_spectra(history_of(input));
  for (std::vector<double> &amplitudes : of_input) {
    const double least = faintest_input * peak(amplitudes);
    std::replace_if(
        amplitudes.begin(), amplitudes.end(), [&](const double value) { return value < least; }, 0);
  }
}

ReceiverSpectra::Spectra ReceiverSpectra::response_spectra(const MotionHistory &history) const {
  const auto [east, north, up] = components(history);
  return {response_spectrum(east, step, periods), response_spectrum(north, step, periods),
          response_spectrum(up, step, periods), rotd50(east, north, step, periods)};
}

ReceiverSpectra::Spectra ReceiverSpectra::fourier_spectra(const MotionHistory &history) const {
  Spectra spectra;
  for (const auto &series : components(history))
    spectra.push_back(fourier_amplitude(series, step, frequencies));
  return spectra;
}

ReceiverSpectra::Spectra ReceiverSpectra::write_response(const std::string &file,
                                                         const MotionHistory &history) const {
  const auto [east, north, up] = components(history);
  Spectra response = response_spectra(history);
  const std::vector<double> horizontal =
      direction ? horizontal_spectrum(east, north, direction, step, periods) : response[3];
  folder.write(file, [&](std::ostream &out) {
    out << "period,psa_x,psa_y,psa_z,rotd50,horizontal\n";
    for (std::size_t k = 0; k < periods.size(); ++k)
      write_row(out,
                {periods[k], response[0][k], response[1][k], response[2][k], response[3][k], horizontal[k]});
  });
  return response;
}

void ReceiverSpectra::write(const Receiver &receiver, const MotionHistory &history,
                            const MotionHistory *column, const bool with_ratios) const {
  const std::string file = "/" + receiver.file_stem() + ".csv";
  const Spectra response = write_response("spectra" + file, history), fourier = fourier_spectra(history);
  folder.write("fourier" + file, [&](std::ostream &out) {
    const Spectra of_column = column != nullptr ? fourier_spectra(*column) : Spectra();
    out << "frequency,amplitude_x,amplitude_y,amplitude_z,amplification_x,amplification_y,amplification_z,"
           "amplification_1d_x,amplification_1d_y,amplification_1d_z\n";
    for (std::size_t k = 0; k < frequencies.size(); ++k) {
      std::vector<double> row(10, frequencies[k]);
      for (unsigned int c = 0; c < 3; ++c) {
        row[1 + c] = fourier[c][k];
        row[4 + c] = ratio(fourier, of_input, c, k);
        row[7 + c] = column != nullptr ? ratio(of_column, of_input, c, k) : NAN;
      }
      write_row(out, row);
    }
  });

  if (column != nullptr && with_ratios)
    folder.write("ratios" + file, [&](std::ostream &out) {
      const Spectra of_column = response_spectra(*column);
      out << "period,rotd50_1d,ratio_x,ratio_y,ratio_z,ratio_rotd50\n";
      for (std::size_t k = 0; k < periods.size(); ++k)
        write_row(out, {periods[k], of_column[3][k], ratio(response, of_column, 0, k),
                        ratio(response, of_column, 1, k), ratio(response, of_column, 2, k),
                        ratio(response, of_column, 3, k)});
    });
}

} // namespace jiban
