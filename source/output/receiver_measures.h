#pragma once

#include "signal/horizontal.h"

#include <jiban/output/intensities.h>

namespace jiban {

/// It has only the accelerations.
MotionHistory history_of(const Samples &acceleration);

/// Writes a receiver's spectra, and compares them with those of the input motion and of its 1D column.
class ReceiverSpectra {
public:
  static std::vector<std::string> file_names(const std::vector<Receiver> &receivers, bool with_ratios);

  ReceiverSpectra(const ResultsFolder &folder, const Samples &input, const Bearing &direction, double step,
                  std::vector<double> periods, double highest_frequency);

  /// Writes the response spectra of any motion from the calling rank.
  std::vector<std::vector<double>> write_response(const std::string &file,
                                                  const MotionHistory &history) const;

  /// From the calling rank. `column` may be null.
  void write(const Receiver &receiver, const MotionHistory &history, const MotionHistory *column,
             bool with_ratios) const;

private:
  using Spectra = std::vector<std::vector<double>>;

  Spectra response_spectra(const MotionHistory &history) const;
  Spectra fourier_spectra(const MotionHistory &history) const;

  const ResultsFolder &folder;
  Bearing direction;
  double step;
  std::vector<double> periods, frequencies;
  Spectra of_input;
};

} // namespace jiban
