#pragma once

#include <jiban/mesh/mesh_plan.h>

namespace jiban {

/// Where the layers of a relief lie, once they are cut off by those above and by a level base.
class Stratigraphy {
public:
  /// Warns of cliffs, of layers that are nowhere, and of ground that has no depth. Throws InputError.
  Stratigraphy(Relief given, Warnings &warnings);

  /// The elevations of the surface and of each layer's underside. They never rise, and end at the base.
  /// A layer is either absent, or thick enough to give no slivers.
  std::vector<double> interfaces(double x, double y) const;

  /// Whether a layer may be present within `reach` of a place, along x and y.
  bool occurs_near(unsigned int layer, const std::array<double, 2> &place,
                   const std::array<double, 2> &reach) const;

  /// Of the layers that are present.
  double finest_cell_size() const;

  struct Extent {
    double greatest_thickness = 0; ///< Zero for a layer that is nowhere.
    double mean_thickness = 0;
  };

  Relief relief;
  std::vector<Relief::Layer> layers; ///< Those of the relief, and its margin if it has one.
  std::vector<Extent> extents;       ///< By layer.
  double base = 0, summit = 0;
  double margin_top = 0; ///< The base, if there is no margin.

private:
  /// Calls `visit(i, j, x, y)` on a lattice that is as fine as the data or the cells.
  template <typename Visit>
  void for_each_sample(const Visit &visit) const;

  void find_base(Warnings &warnings);
  void check_opposite_sides() const;
  void survey(Warnings &warnings);
  std::string map_place(double x, double y) const;

  std::array<unsigned int, 2> intervals{};
  std::vector<double> thinnest; ///< By layer.

  /// By layer: at how many samples to the south-west it is present. Empty if it is at all.
  std::vector<std::vector<unsigned int>> running_counts;
};

} // namespace jiban
