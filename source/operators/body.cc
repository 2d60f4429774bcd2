#include "operators/block_operator.h"
#include "operators/dashpots.h"
#include "operators/hexahedral/hexahedral.h"
#include "operators/model_checks.h"
#include "operators/quadrature.h"
#include "operators/spectral.h"
#include "operators/tetrahedral.h"
#include "operators/transfers.h"

#include <jiban/base/error.h>
#include <jiban/operators/fields.h>

#include <algorithm>

namespace jiban {

namespace {

bool is_tetrahedral(const Space &space) {
  return space.discretization().element == Element::tetrahedron;
}

bool is_spectral(const Space &space, const Law &law, const bool wanted) {
  return wanted && space.discretization().element == Element::hexahedron &&
         law.elastic_materials() != nullptr;
}

template <typename Number>
std::unique_ptr<Operator<Number>> operator_of(const Space &space, const Law &law, const Model &model,
                                              const ImpedanceMap &impedance, const CellSet &set = {}) {
  auto cells = is_spectral(space, law, model.spectral)
                   ? spectral::make_operator<Number>(space, model, *law.elastic_materials(), set)
               : is_tetrahedral(space) ? tetrahedral::make_operator<Number>(space, law, set)
                                       : hexahedral::make_operator<Number>(space, law, set);
  if (!impedance)
    return cells;
  if (space.n_components() != 3)
    throw InputError("Dashpots need a field of three components.");
  return with_dashpots(std::move(cells), Dashpots<Number>(space, impedance));
}

std::unique_ptr<StretchedPoints> points_of(const Body &body, const std::vector<bool> &selected,
                                           const CellSet &cells) {
  return is_tetrahedral(body.space())
             ? tetrahedral::make_material_points(body.space(), *body.equation().law, selected, cells)
             : spectral::make_material_points(body.space(), body.equation(), selected, cells);
}

std::shared_ptr<const Law> without_averaging(const std::shared_ptr<const Law> &law) {
  if (law->elastic_materials() == nullptr)
    return law;
  std::vector<Material> materials = *law->elastic_materials();
  for (Material &material : materials)
    material.averaged_volume = false;
  return make_elastic_law(std::move(materials));
}

} // namespace

Body::Body(const dealii::Triangulation<3> &mesh, const Discretization &discretization, Model model,
           const dealii::Triangulation<3> *background)
    : model(std::move(model)), plain_law(without_averaging(this->model.law)) {
  check_law(*this->model.law, mesh);
  for (const dealii::types::boundary_id id : this->model.constraints.fixed)
    check_boundary(id, mesh);
  if (discretization.element == Element::discontinuous_hexahedron)
    this->model.law = plain_law;
  const auto add = [&](const Element element, const unsigned int degree, const dealii::Triangulation<3> *on,
                       const unsigned int coarsenings = 0) {
    levels.push_back({{element, degree}, on, coarsenings, nullptr});
  };
  add(discretization.element, discretization.degree, &mesh);

  const dealii::Triangulation<3> *boxes = discretization.element == Element::tetrahedron ? background : &mesh;
  if (boxes == nullptr) {
    if (discretization.degree == 2)
      add(Element::tetrahedron, 1, &mesh);
  } else {
    if (discretization.element != Element::hexahedron)
      add(Element::hexahedron, boxes == background ? 1 : discretization.degree, boxes);
    while (levels.back().discretization.degree > 1)
      add(Element::hexahedron, levels.back().discretization.degree / 2, boxes);
    for (unsigned int coarsenings = 1, most = count_coarsenings(*boxes); coarsenings <= most; ++coarsenings)
      add(Element::hexahedron, 1, boxes, coarsenings);
  }
  exact = operator_of<double>(space_of(0), *this->model.law, this->model, this->model.impedance);
}

const Space &Body::space_of(const unsigned int level) const {
  auto &[discretization, mesh, coarsenings, space] = levels.at(level);
  if (!space) {
    if (coarsenings > 0 && coarse_meshes.empty())
      coarse_meshes = coarsen_repeatedly(*mesh);
    space = std::make_unique<Space>(coarsenings > 0 ? *coarse_meshes.at(coarsenings) : *mesh, discretization,
                                    model.law->n_components(), model.constraints);
  }
  return *space;
}

Vector<double> Body::nodal_masses() const {
  const auto block = std::make_unique<LawBlock<double>>();
  block->size = 1;
  return integrate_density(space(), !model.law->uses_position(), [&](const CellPoint &point) {
    block->material = point.material;
    for (unsigned int c = 0; c < 3; ++c) {
      block->positions[c][0] = point.position[c];
      block->values[c][0] = 1;
    }
    model.law->mass(*block, 1.);
    return dealii::Point<3>(block->values[0][0], block->values[1][0], block->values[2][0]);
  });
}

std::unique_ptr<MaterialPoints> Body::make_material_points(const std::vector<bool> &selected) const {
  const bool any = std::count(selected.begin(), selected.end(), true) > 0;
  if (space().n_components() != 3 ||
      (any && space().discretization().element == Element::discontinuous_hexahedron))
    throw InputError("A law with a history, such as yielding, needs a displacement on continuous elements.");
  if (!is_tetrahedral(space()) && !is_spectral(space(), *model.law, model.spectral))
    return hexahedral::make_material_points(space(), *model.law, selected);
  return points_of(*this, selected,
                   [&](const auto &cell) { return !model.absorbing_cells || !model.absorbing_cells(cell); });
}

std::unique_ptr<StretchedPoints> make_stretched_points(const Body &body) {
  const Model &model = body.equation();
  if (!is_tetrahedral(body.space()) && !is_spectral(body.space(), *model.law, model.spectral))
    throw InputError("Absorbing layers need tetrahedra or spectral hexahedra.");
  return points_of(body, std::vector(model.law->elastic_materials()->size(), true), model.absorbing_cells);
}

template <typename Number>
std::unique_ptr<Operator<Number>> Body::make_operator(const Law &law, const CellSet &cells) const {
  assert(law.n_components() == space().n_components());
  if (&law != model.law.get())
    check_law(law, space().dof_handler().get_triangulation());
  return operator_of<Number>(space(), law, model, {}, cells);
}

template std::unique_ptr<Operator<float>> Body::make_operator(const Law &, const CellSet &) const;
template std::unique_ptr<Operator<double>> Body::make_operator(const Law &, const CellSet &) const;

// Averaging over a coarse cell would make it far softer than the fine ones, and its corrections too large.
std::unique_ptr<Operator<float>> Body::make_level(const unsigned int level) const {
  const Space &on = space_of(level);
  auto cells = operator_of<float>(on, level == 0 ? *model.law : *plain_law, model, model.impedance);
  if (level > 0 && is_tetrahedral(on) && on.n_components() == 3)
    return with_stored_blocks(std::move(cells));
  return cells;
}

std::unique_ptr<Transfer> Body::make_transfer(const unsigned int level) const {
  const Space &fine = space_of(level), &coarse = space_of(level + 1);
  if (!is_tetrahedral(fine))
    return make_nested_transfer(fine, coarse);
  return is_tetrahedral(coarse) ? tetrahedral::make_transfer(fine, coarse)
                                : make_background_transfer(fine, coarse);
}

std::vector<Vector<double>> Body::rigid_modes(const unsigned int level) const {
  const Space &on = space_of(level);
  std::vector<Vector<double>> modes;
  for (unsigned int mode = 0; mode < (on.n_components() == 1 ? 1 : 6); ++mode) {
    const dealii::Tensor<1, 3> axis = dealii::Point<3>::unit_vector(mode % 3);
    modes.push_back(interpolate(on, [&](const dealii::Point<3> &p) {
      return mode < 3 ? axis : dealii::cross_product_3d(axis, dealii::Tensor<1, 3>(p));
    }));
  }
  return modes;
}

} // namespace jiban
