#pragma once

#include "operators/stretched_points.h"

/// Elastic hexahedra with Gauss-Lobatto's quadrature, behind the interfaces that know no element.
namespace jiban::spectral {

/// The material id at each node of a cell, on any elements.
class NodeMaterials {
public:
  NodeMaterials(const Space &space, const Model &model);

  /// Empty if all have the cell's own.
  std::vector<unsigned int> of(const dealii::Triangulation<3>::cell_iterator &cell) const {
    return middles.empty() ? std::vector<unsigned int>() : model.materials_within(cell, middles);
  }

private:
  const Model &model;
  std::vector<dealii::Point<3>> middles; ///< Of the volumes that the nodes stand for.
};

/// Materials without any stiffness or density cost nothing.
template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Model &model,
                                                const std::vector<Material> &solids, const CellSet &cells);

std::unique_ptr<StretchedPoints> make_material_points(const Space &space, const Model &model,
                                                      const std::vector<bool> &selected,
                                                      const CellSet &cells);

} // namespace jiban::spectral
