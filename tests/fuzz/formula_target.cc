// The only reader that needs deal.II.

#include "discretization_comparison/formula.h"
#include "fuzz/targets.h"

namespace jiban::fuzz {

void read_formula(const std::string &bytes) {
  const comparison::Formula formula(bytes);
  const dealii::Point<3> point(0.3, 0.6, 0.8);
  const double value = formula(point);
  require(!formula.is_constant() || std::isfinite(value), "a constant is finite");
  // A function may magnify the rounding of a large argument without bound, so only constants must agree.
  const comparison::Jet jet = formula.derivatives(point);
  require(!formula.is_constant() || (jet.value == value && jet.gradient.norm() == 0), "a constant is level");
}

} // namespace jiban::fuzz
