#pragma once

#include "soil/prestressed.h"

#include <jiban/dynamics/ground.h>
#include <jiban/io/results_folder.h>

#include <deal.II/base/aligned_vector.h>

namespace jiban {

/// The shear strains in the yielding soil of a model with gravity, and the share of its strength that it
/// uses, as `soil.vtu` and `section.csv`. A cell has the largest value of its points. All ranks make all
/// calls.
class SoilSections {
public:
  static std::vector<std::string> file_names() { return {"soil.vtu", "section.csv"}; }

  /// The arguments must outlive it.
  SoilSections(const Ground &ground, const Space &space, const MaterialPoints &points);

  /// Comes before the first record. There is a state for each block of the points.
  void start(dealii::AlignedVector<Prestress> static_states) { prestresses = std::move(static_states); }

  void record(const Vector<double> &displacement);
  void serialize(Archive &archive);

  /// The section passes through the cell that is strained most, along the axis on which the soil is strained
  /// more.
  void write(const ResultsFolder &folder, const Vector<double> &displacement,
             const std::array<double, 2> &origin) const;

private:
  /// Of the strain since the static state, and of the whole strain over the point's scale.
  using Peaks = std::array<std::array<float, points_per_block>, 2>;

  /// Calls `visit(place, block, point)`.
  template <typename Visit>
  void for_each_point(const Visit &visit) const;

  const Ground &ground;
  const Space &space;
  const MaterialPoints &points;
  dealii::AlignedVector<Prestress> prestresses;
  std::vector<Peaks> peaks; ///< By block.
};

} // namespace jiban
