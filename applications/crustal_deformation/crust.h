#pragma once

#include <jiban/program/parameters.h>
#include <jiban/tables/crust.h>
#include <jiban/tables/receiver.h>

#include <deal.II/base/point.h>

namespace crust {

using Point = dealii::Point<3>;

inline Point point(const std::array<double, 3> &x) {
  return {x[0], x[1], x[2]};
}

struct Settings {
  /// Declares them all. This object must then stay where it is.
  explicit Settings(jiban::Parameters &parameters);

  std::filesystem::path layers, faults, chambers, directory;
  std::string receivers;
  std::vector<double> years;
  unsigned int degree = 3;
  double grading = 0.5;
};

/// All input, with the places counted from the middle of the sources.
struct Crust {
  /// Throws InputError.
  explicit Crust(const Settings &settings);

  const jiban::CrustLayer &layer_at(double depth) const;

  /// From the nearest source.
  double distance(const Point &p) const;

  /// The times in seconds at which steps end, from zero on, and whether each is one of the settings'.
  std::vector<std::pair<double, bool>> steps;

  std::vector<jiban::CrustLayer> layers;
  std::vector<jiban::Fault> faults;
  std::vector<jiban::Chamber> chambers;
  std::vector<jiban::Receiver> receivers;
  std::vector<Point> places; ///< Of the receivers.
  std::array<double, 2> origin{};
  double reach = 0; ///< Of all sources and receivers, from there.
  jiban::Warnings warnings;
};

constexpr double seconds_per_year = 365.25 * 86400;

} // namespace crust
