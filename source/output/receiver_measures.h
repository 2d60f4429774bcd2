#pragma once

#include <jiban/output/intensities.h>

namespace jiban {

/// Writes a receiver's spectra, and compares them with those of the input motion and of its 1D column.
class ReceiverSpectra {
public:
  static std::vector<std::string> file_names(const std::vector<Receiver> &receivers, bool with_ratios);

  ReceiverSpectra(const ResultsFolder &folder, const MotionHistory &input, double step,
                  std::vector<double> periods, double highest_frequency);

  /// From the calling rank. `column` may be null.
  void write(const Receiver &receiver, const MotionHistory &history, const MotionHistory *column,
             bool with_ratios) const;

private:
  using Spectra = std::vector<std::vector<double>>;

  Spectra response_spectra(const MotionHistory &history) const;
  Spectra fourier_spectra(const MotionHistory &history) const;

  const ResultsFolder &folder;
  double step;
  std::vector<double> periods, frequencies;
  Spectra of_input;
};

} // namespace jiban
