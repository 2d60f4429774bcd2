#include "operators/background.h"
#include "operators/block_operator.h"
#include "operators/coarsening.h"
#include "operators/discontinuous/discontinuous.h"
#include "operators/held_entries.h"
#include "operators/hexahedral/hexahedral.h"
#include "operators/lumping.h"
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
  auto cells = model.kernel && &law == model.law.get()
                   ? hexahedral::make_operator<Number>(space, *model.kernel)
               : is_spectral(space, law, model.spectral)
                   ? spectral::make_operator<Number>(space, model, *law.elastic_materials(), set)
               : is_tetrahedral(space) ? tetrahedral::make_operator<Number>(space, law, set)
               : space.discretization().element == Element::hexahedron
                   ? hexahedral::make_operator<Number>(space, law, set)
                   : discontinuous::make_operator<Number>(space, law, set);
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

/// Lets several multigrids have one transfer.
class SharedTransfer : public Transfer {
public:
  explicit SharedTransfer(std::shared_ptr<const Transfer> transfer) : transfer(std::move(transfer)) {}

  void prolongate_and_add(Vector<float> &fine, const Vector<float> &coarse) const override {
    transfer->prolongate_and_add(fine, coarse);
  }

  void restrict_to(Vector<float> &coarse, const Vector<float> &fine) const override {
    transfer->restrict_to(coarse, fine);
  }

private:
  std::shared_ptr<const Transfer> transfer;
};

} // namespace

Body::Body(const dealii::Triangulation<3> &mesh, const Discretization &discretization, Model model,
           const dealii::Triangulation<3> *background)
    : model(std::move(model)) {
  check_model(this->model, discretization, mesh);
  const auto add = [&](const Element element, const unsigned int degree, const dealii::Triangulation<3> *on,
                       const unsigned int coarsenings = 0) {
    levels.push_back({{element, degree}, on, coarsenings});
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
  // Materials by cell mostly serve a preconditioner, which needs only the levels.
  if (this->model.law->cell_materials() == nullptr)
    Body::fine_operator();
  space_of(0);
}

const Space &Body::space_of(const unsigned int level) const {
  Level &own = levels.at(level);
  if (!own.space) {
    if (own.coarsenings > 0 && coarse_meshes.empty())
      coarse_meshes = coarsen_repeatedly(*own.mesh);
    own.space = std::make_unique<Space>(own.coarsenings > 0 ? *coarse_meshes.at(own.coarsenings) : *own.mesh,
                                        own.discretization, model.law->n_components(), model.constraints);
    if (!model.constraints.rollers.empty())
      own.on_rollers = find_held_entries(*own.space, model.constraints.rollers);
  }
  return *own.space;
}

// Averaging the volumetric strain over a coarse cell would make it far softer than the fine ones, and its
// corrections too large.
const Law &Body::law_of(const unsigned int level) const {
  Level &own = levels.at(level);
  if (!own.law && own.coarsenings > 0 && model.law->cell_materials() != nullptr)
    own.law =
        make_cell_law(model.law->n_components(), coarsen_materials(space_of(level - 1), space_of(level),
                                                                   *law_of(level - 1).cell_materials()));
  if (!own.law)
    own.law = level == 0 ? model.law : without_averaging(model.law);
  return *own.law;
}

void Body::change_law(std::shared_ptr<const Law> law) {
  check_law(*law, *levels[0].mesh);
  exact.reset();
  for (Level &level : levels)
    level.law.reset();
  model.law = std::move(law);
}

template <typename Number>
std::unique_ptr<Operator<Number>> Body::on_rollers(const unsigned int level,
                                                   std::unique_ptr<Operator<Number>> matrix) const {
  return model.constraints.rollers.empty() ? std::move(matrix)
                                           : with_held_entries(std::move(matrix), levels[level].on_rollers);
}

const Operator<double> &Body::fine_operator() const {
  if (!exact)
    exact = on_rollers(0, operator_of<double>(space_of(0), *model.law, model, model.impedance));
  return *exact;
}

InverseMass Body::make_inverse_mass() const {
  const std::vector<Material> *const solids = model.law->elastic_materials();
  if (solids == nullptr)
    throw InputError(
        "Only an elastic body has an inverse mass. A Problem takes explicit steps with any law.");
  if (space().discretization().element == Element::discontinuous_hexahedron)
    return [this, inverse = discontinuous::make_inverse_mass(space(), [&](const Space::Cell &cell) {
                    return (*solids)[cell->material_id()].density;
                  })](Vector<double> &dst, const Vector<double> &src) {
      inverse(dst, src);
      fine_operator().clear_held_entries(dst);
    };
  Vector<double> inverse = Lumping(*this).masses;
  for (double &mass : inverse)
    mass = mass > 0 ? 1 / mass : 0;
  return [inverse = std::move(inverse)](Vector<double> &dst, const Vector<double> &src) {
    check_vector(dst, inverse.get_partitioner());
    check_vector(src, inverse.get_partitioner());
    std::transform(src.begin(), src.end(), inverse.begin(), dst.begin(), std::multiplies<>());
  };
}

Vector<double> Body::nodal_masses() const {
  const auto block = std::make_unique<LawBlock<double>>();
  block->size = 1;
  Vector<double> masses =
      integrate_density(space(), !model.law->uses_position(), [&](const CellPoint &point) {
        block->material = point.material;
        for (unsigned int c = 0; c < 3; ++c) {
          block->positions[c][0] = point.position[c];
          block->values[c][0] = 1;
        }
        model.law->mass(*block, 1.);
        return dealii::Point<3>(block->values[0][0], block->values[1][0], block->values[2][0]);
      });
  fine_operator().clear_held_entries(masses);
  return masses;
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
  return on_rollers(0, operator_of<Number>(space(), law, model, {}, cells));
}

template std::unique_ptr<Operator<float>> Body::make_operator(const Law &, const CellSet &) const;
template std::unique_ptr<Operator<double>> Body::make_operator(const Law &, const CellSet &) const;

std::unique_ptr<Operator<float>> Body::make_level(const unsigned int level) const {
  const Space &on = space_of(level);
  auto cells = operator_of<float>(on, law_of(level), model, model.impedance);
  if (level > 0 && is_tetrahedral(on))
    cells = with_stored_blocks(std::move(cells));
  return on_rollers(level, std::move(cells));
}

std::unique_ptr<Transfer> Body::make_transfer(const unsigned int level) const {
  const Space &fine = space_of(level), &coarse = space_of(level + 1);
  if (!levels[level].transfer) {
    auto transfer = !is_tetrahedral(fine)    ? make_nested_transfer(fine, coarse)
                    : is_tetrahedral(coarse) ? tetrahedral::make_transfer(fine, coarse)
                                             : make_background_transfer(fine, coarse);
    levels[level].transfer =
        model.constraints.rollers.empty()
            ? std::move(transfer)
            : with_held_entries(std::move(transfer), levels[level].on_rollers, levels[level + 1].on_rollers);
  }
  return std::make_unique<SharedTransfer>(levels[level].transfer);
}

// The octree knows nothing of ties, and would tear the tied nodes apart.
Hierarchy::Extension Body::extend() const {
  const unsigned int last = levels.size() - 1;
  if (!is_tetrahedral(space_of(last)) || model.constraints.tie_key)
    return {};
  Extension result = make_background(space_of(last), law_of(last), model);
  if (!model.constraints.rollers.empty())
    result.transfer = with_held_entries(std::move(result.transfer), levels[last].on_rollers, {});
  return result;
}

std::vector<Vector<double>> Body::rigid_modes(const unsigned int level) const {
  const Space &on = space_of(level);
  std::vector<Vector<double>> modes;
  for (unsigned int mode = 0; mode < (on.n_components() == 1 ? 1 : 6); ++mode) {
    const dealii::Tensor<1, 3> axis = dealii::Point<3>::unit_vector(mode % 3);
    modes.push_back(interpolate(on, [&](const dealii::Point<3> &p) {
      return mode < 3 ? axis : dealii::cross_product_3d(axis, dealii::Tensor<1, 3>(p));
    }));
    for (unsigned int entry = 0; entry < levels[level].on_rollers.size(); ++entry)
      modes.back().local_element(entry) *= levels[level].on_rollers[entry] ? 0 : 1;
  }
  return modes;
}

} // namespace jiban
