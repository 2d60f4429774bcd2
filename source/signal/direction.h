#pragma once

#include <jiban/signal/record.h>

namespace jiban {

/// What a heading such as `acc_NS`, `HNZ`, `U(+)`, `N30E` or `270 deg` says.
Direction named_direction(const std::string &heading);

/// The same for a header's field for the component, where a bare number is an azimuth.
Direction component_direction(const std::string &component);

/// The same for a header's angles in degrees, which outrank the name. Angles out of range count as absent.
Direction measured_direction(double inclination, double azimuth, const std::string &component);

/// What the instrument of a SEED channel code such as `BHZ` records, unless that may be acceleration.
std::string seed_quantity(const std::string &code);

/// The same for a name in free text, where only the usual codes of seismometers, such as `HHE`, count.
std::string seismometer_quantity(const std::string &name);

/// What a heading such as `EW borehole` says.
Sensor named_sensor(const std::string &heading);

} // namespace jiban
