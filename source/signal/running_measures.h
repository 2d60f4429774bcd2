#pragma once

#include "signal/running_jma.h"
#include "signal/running_spectra.h"

#include <string>
#include <vector>

namespace jiban {

/// The measures of many points, taken step by step in a memory that does not grow: for surface maps.
/// doc/measures.md defines them, and says how closely they follow the functions of measures.h.
class RunningMeasures {
public:
  /// For samples `step` seconds apart, and RotD50 at `periods`. Throws InputError unless both are positive.
  RunningMeasures(std::size_t n_points, double step, const std::vector<double> &periods);

  /// The next sample of the total motion: east, north and up of each point in turn. The first is at time 0.
  void add(const double *acceleration, const double *velocity);

  /// One measure, with a value for each point.
  struct Map {
    std::string name, unit, description;
    std::vector<float> values;
  };

  /// The names of the maps, in their order.
  static std::vector<std::string> names(const std::vector<double> &periods);

  /// The measures of a record that ends with the last sample. More samples may follow.
  std::vector<Map> maps() const;

  /// The memory that each point takes.
  static std::size_t bytes_per_point(double step, const std::vector<double> &periods);

  /// For a checkpoint: the number of samples, and `visit(first, count, stride)` for each array of a point.
  std::size_t &sample_count() { return n_samples; }

  template <typename Visit>
  void visit_state(const std::size_t point, const Visit &visit) {
    using running::n_lanes;
    const auto show = [&](auto &array) {
      const std::size_t count = array.size() / n_blocks;
      visit(&array[point / n_lanes * count][point % n_lanes], count, n_lanes);
    };
    show(totals);
    show(batch);
    show(filters);
    show(history);
  }

private:
  std::size_t filters_size() const { return spectra.state_size() + jma.state_size(); }

  double step;
  std::vector<double> periods;
  running::Spectra spectra;
  running::JmaFilter jma;
  std::size_t n_points, n_blocks;

  // All that changes. Each array is [block][variable][lane], and points do not depend on each other, so a
  // point's state is its lane of each array together with the number of samples.
  std::size_t n_samples = 0;
  std::vector<running::Doubles> totals; ///< Peaks and energy.
  std::vector<running::Floats> batch;   ///< The accelerations that await the filters.
  std::vector<running::Floats> filters; ///< Oscillators and their peaks, and the JMA levels.
  std::vector<running::Shorts> history; ///< The last seconds of acceleration, for the JMA filter.
};

} // namespace jiban
