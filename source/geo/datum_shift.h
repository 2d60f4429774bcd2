#pragma once

namespace jiban::geo {

/// What to do if the shift between two datums is unknown. Leaving it out can move a place by a kilometre.
enum class DatumShift {
  required, ///< Throw InputError.
  optional  ///< Leave it out. That is good enough for a scale, a direction or a zone.
};

} // namespace jiban::geo
