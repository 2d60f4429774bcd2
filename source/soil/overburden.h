#pragma once

#include <jiban/soil/profile.h>

namespace jiban {

/// The weight of the ground under one place, with still water in its pores. Depths are below the surface.
class Overburden {
public:
  /// The depth of the water table is infinite in dry ground.
  explicit Overburden(const double water_table) : water_table(water_table) {}

  /// Puts more ground under that which is there.
  void add(unsigned int layer, double density, double thickness);

  double pore_pressure(double depth) const;

  /// The vertical ones.
  double total_stress(double depth) const;
  double effective_stress(double depth) const;

  /// At a depth in a layer. The layer need not be exactly there.
  Burial burial(unsigned int layer, double depth) const;

private:
  struct Stratum {
    unsigned int layer;
    double density, top, bottom;
  };

  double water_table;
  std::vector<Stratum> strata;
};

} // namespace jiban
