#pragma once

#include "column/column.h"
#include "signal/fourier.h"

namespace jiban {

/// The cells per wavelength in which strain-compatible properties are found.
inline constexpr double equivalent_cells_per_wavelength = 15;

/// A column in the frequency domain, by propagator matrices, with the iteration of SHAKE (Schnabel, Lysmer
/// and Seed 1972). A cell's shear modulus is
///
///     G0 q(f) (G/G0) (sqrt(1 - 4 D^2) + 2 i D),
///
/// where q is its constant-Q model of the small-strain damping, and D is the damping of its loops.
class EquivalentLinear {
public:
  /// Where a record is given.
  enum class Place { base, surface };

  /// For records of up to so many samples. It starts with the properties at small strains. The column must
  /// outlive it.
  EquivalentLinear(const Column &column, std::size_t n_samples, double step);

  /// Iterates until G/G0 and D are those at `strain_ratio` times the peak strain, and tells whether that
  /// succeeded.
  bool soften(const Samples &record, Place place, double strain_ratio);

  ColumnResponse respond(const Samples &record, const std::vector<double> &depths) const;

  /// The motion of the base that gives one at the surface. It leaves out what the column damps twentyfold,
  /// and what lies far above the highest frequency.
  Samples deconvolve(const Samples &surface) const;

private:
  /// Total acceleration and traction by frequency, at one depth.
  struct Waves {
    ComplexSeries acceleration, stress;
  };

  /// A way down through a cell, by frequency. A propagator has its diagonal entry, and then the upper and the
  /// lower one.
  struct Crossing {
    ComplexSeries compliance;
    std::vector<std::array<std::complex<double>, 3>> matrices;
  };

  std::complex<double> frequency(std::size_t bin) const;
  std::complex<double> modulus(std::size_t cell, std::size_t bin, bool vertical) const;
  Crossing crossing(std::size_t cell, double distance, std::size_t n_bins, bool vertical) const;
  static void descend(Waves &waves, const Crossing &crossing);
  ComplexSeries base_over_surface(std::size_t n_bins, bool vertical) const;
  Waves at_surface(const ComplexSeries &base, Place place) const;
  static ComplexSeries strain_of(const Waves &waves, const Crossing &crossing);
  ComplexSeries spectrum_of(const Samples &record, bool vertical) const;
  ComplexSeries history(const ComplexSeries &spectrum, const ComplexSeries &transfer,
                        std::size_t n_samples) const;

  const Column &column;
  double step;
  std::size_t length;
  double decay; ///< The rate of the window that keeps a ringing column from wrapping round, in 1/s.
  ComplexSeries softening; ///< By cell.
};

} // namespace jiban
