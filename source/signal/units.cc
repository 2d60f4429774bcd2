#include "signal/units.h"

#include "base/text_names.h"
#include "tables/units.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

namespace jiban {

std::optional<double> acceleration_unit(const std::string_view text) {
  return unit_factor(text, Dimension::acceleration);
}

std::string other_quantity(const std::string_view unit) {
  if (unit_factor(unit, Dimension::speed))
    return "velocity";
  return unit_factor(unit, Dimension::length) ? "displacement" : "";
}

void check_given_unit(const GivenUnit &unit) {
  if (!trim(unit.name).empty() && !acceleration_unit(unit.name))
    throw InputError(concat(unit.parameter, " is ", excerpt(unit.name),
                            ", which is no unit of acceleration. Use g, m/s2, gal or cm/s2."));
}

} // namespace jiban
