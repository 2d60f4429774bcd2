#pragma once

#include "signal/horizontal.h"
#include "soil/constant_q.h"

#include <jiban/soil/profile.h>

namespace jiban {

/// Level layers under waves that travel vertically.
struct Column {
  struct Soil {
    Layer layer;
    ConstantQ shear, bulk;
  };

  /// Depths are below the surface.
  struct Cell {
    unsigned int soil;
    double top, bottom;

    double height() const { return bottom - top; }
  };

  std::vector<Soil> soils;
  std::vector<Cell> cells; ///< From the surface down.
  Layer half_space;
  bool rigid_base = false;
  bool reduces_loops = true;
  unsigned int n_elements = 64; ///< Of Iwan's model in each cell.
  double lowest_frequency = 1, highest_frequency = 10;

  /// The cell at a depth, or the nearest one.
  std::size_t cell_at(double depth) const;

  /// The same ground with about so many cells in a shear wavelength at the highest frequency. Where cells of
  /// one row of the layer table are joined, the soil in their middle stands for all.
  Column with_cells_per_wavelength(double count) const;
};

struct ColumnResponse {
  /// The total motion, and the strains and stresses xz, yz and zz, at one depth and all times.
  struct Point {
    Samples acceleration, velocity, displacement, strain, stress;
    std::vector<double> lateral_stress;
    std::array<double, 3> offset{}; ///< The last displacement, relative to the base.
  };

  /// Of the shear strain, and of the horizontal vectors of stress and acceleration.
  struct Peaks {
    double strain = 0, stress = 0, acceleration = 0;
  };

  std::vector<Point> points;
  std::vector<Peaks> peaks; ///< By cell.
  std::size_t steps = 0;
};

} // namespace jiban
