#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace jiban {

/// What a unit measures. Values are converted to SI units, angles to degrees, and per cent to fractions.
enum class Dimension {
  text,   ///< Not a number.
  number, ///< A count or a factor, which cannot be in per cent.
  fraction,
  time,
  length,
  speed,
  acceleration,
  area,
  density,     ///< In kg/m3. A unit of weight per volume is divided by gravity.
  unit_weight, ///< In N/m3. A unit of density is multiplied by gravity.
  mass_per_area,
  stress,
  force,
  moment,
  angle,
  frequency,
  viscosity,
};

/// The factor that converts from a unit in any usual spelling, such as `ft/sec`, `g cm^-3` or `%`. Nothing if
/// the text is no unit of this dimension.
std::optional<double> unit_factor(std::string_view unit, Dimension dimension);

/// What a unit measures; nothing for other text. Of two readings, as for `ms`, the earlier dimension counts.
std::optional<Dimension> dimension_of(std::string_view unit);

/// Some units for a message, the one that values are converted to first: "m, cm, km or ft".
std::string_view usual_units(Dimension dimension);

/// A number that may be followed by its unit, as in `65 ft` or `2%`.
struct Measure {
  std::string_view number, unit;
};

/// Splits after the last character that may belong to the number. Neither part is checked.
Measure split_measure(std::string_view text);

} // namespace jiban
