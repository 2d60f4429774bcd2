#pragma once

#include "tables/units.h"

#include <jiban/signal/record.h>

// What the names, codes and units in a record's file say of a channel.

namespace jiban {

/// What a heading such as `acc_NS`, `HNZ`, `U(+)`, `N30E` or `270 deg` says.
Direction named_direction(const std::string &heading);

/// The same for a header's field for the component, where a bare number is an azimuth.
Direction component_direction(const std::string &component);

/// The same for a header's angles in degrees, which outrank the name. Angles out of range count as absent.
Direction measured_direction(double inclination, double azimuth, const std::string &component);

/// The size in m/s2 of a unit of acceleration in any usual spelling; nothing for other text.
inline std::optional<double> acceleration_unit(const std::string_view text) {
  return unit_factor(text, Dimension::acceleration);
}

/// "velocity" or "displacement" if the text is a unit of one of them; otherwise empty.
std::string other_quantity(std::string_view unit);

/// What the instrument of a SEED channel code such as `BHZ` records, unless that may be acceleration.
std::string seed_quantity(const std::string &code);

/// The same for a name in free text, where only the usual codes of seismometers, such as `HHE`, count.
std::string seismometer_quantity(const std::string &name);

/// What a heading such as `EW borehole` says.
Sensor named_sensor(const std::string &heading);

} // namespace jiban
