#include "signal/horizontal.h"

#include <jiban/signal/measures.h>

#include <cmath>

namespace jiban {

std::vector<double> component_of(const Samples &samples, const unsigned int axis) {
  std::vector<double> series;
  series.reserve(samples.size());
  for (const std::array<double, 3> &sample : samples)
    series.push_back(sample[axis]);
  return series;
}

Bearing only_direction(const Samples &samples) {
  double xx = 0, xy = 0, yy = 0;
  for (const auto &[x, y, z] : samples) {
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  if (xx + yy == 0 || xx * yy - xy * xy > 1e-6 * (xx + yy) * (xx + yy))
    return {};
  return {{std::sqrt(xx / (xx + yy)), std::copysign(std::sqrt(yy / (xx + yy)), xy)}};
}

std::vector<double> horizontal_spectrum(const std::vector<double> &east, const std::vector<double> &north,
                                        const Bearing &direction, const double step,
                                        const std::vector<double> &periods) {
  if (!direction)
    return rotd50(east, north, step, periods);
  std::vector<double> along(east.size());
  for (std::size_t k = 0; k < along.size(); ++k)
    along[k] = (*direction)[0] * east[k] + (*direction)[1] * north[k];
  return response_spectrum(along, step, periods);
}

} // namespace jiban
