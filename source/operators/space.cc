#include "operators/constraints.h"
#include "operators/hexahedral/hexahedral.h"

#include <jiban/base/error.h>

#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_simplex_p.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/fe_tools.h>
#include <deal.II/fe/mapping_fe.h>
#include <deal.II/fe/mapping_q.h>
#include <deal.II/grid/manifold.h>

#include <numeric>

namespace jiban {

namespace {

using Index = dealii::types::global_dof_index;

/// Flat manifolds, and those derived from them, only place new vertices.
bool has_curved_manifold(const dealii::Triangulation<3> &mesh) {
  const auto ids = mesh.get_manifold_ids();
  const bool found = std::any_of(ids.begin(), ids.end(), [&](const dealii::types::manifold_id id) {
    return dynamic_cast<const dealii::FlatManifold<3> *>(&mesh.get_manifold(id)) == nullptr;
  });
  return dealii::Utilities::MPI::max(found ? 1 : 0, mesh.get_communicator()) == 1;
}

/// Ghosts are the nodes of other ranks that the owned cells use, once ties are followed. Discontinuous cells
/// also use those of their neighbours.
Partitioner make_cellwise_partitioner(const Space &space) {
  std::vector<Space::Cell> used = space.cells();
  if (space.discretization().element == Element::discontinuous_hexahedron)
    for (const Space::Cell &cell : space.cells())
      for (const unsigned int face : cell->face_indices())
        for (unsigned int k = 0; k < (cell->face(face)->has_children() ? 4 : 1) && !cell->at_boundary(face);
             ++k)
          if (const Space::Cell other = cell->face(face)->has_children()
                                            ? cell->neighbor_child_on_subface(face, k)
                                            : cell->neighbor(face);
              other->is_ghost())
            used.push_back(other);
  const dealii::IndexSet &owned = space.dof_handler().locally_owned_dofs();
  std::vector<Index> foreign;
  for (const auto &cell : used)
    for (Index first : space.first_dofs(cell)) {
      if (const auto *entries = space.affine_constraints().get_constraint_entries(first);
          entries && !entries->empty())
        first = entries->front().first;
      if (!owned.is_element(first))
        for (unsigned int c = 0; c < space.n_components(); ++c)
          foreign.push_back(first + c);
    }
  std::sort(foreign.begin(), foreign.end());
  dealii::IndexSet ghosts(owned.size());
  ghosts.add_indices(foreign.begin(), std::unique(foreign.begin(), foreign.end()));
  return std::make_shared<dealii::Utilities::MPI::Partitioner>(owned, ghosts, space.communicator());
}

} // namespace

Space::Space(const dealii::Triangulation<3> &mesh, const Discretization &discretization,
             const unsigned int n_components, const Constraints &constraints)
    : choice(discretization), components(n_components),
      curved(choice.element != Element::tetrahedron && has_curved_manifold(mesh)), handler(mesh) {
  choice.check();
  if (components != 1 && components != 3)
    throw InputError("A field has one component or three.");
  const bool is_mismatched =
      mesh.all_reference_cells_are_hyper_cube() == (choice.element == Element::tetrahedron);
  if (dealii::Utilities::MPI::max(is_mismatched ? 1 : 0, mesh.get_communicator()) == 1)
    throw InputError("Discretization/Element does not have the shape of the mesh's cells.");
  if (choice.element == Element::tetrahedron && mesh.n_global_levels() > 1 && mesh.has_hanging_nodes())
    throw InputError(
        "The tetrahedra are refined locally, and their hanging nodes cannot be constrained. Use a "
        "conforming mesh, or hexahedra.");
  if (choice.element == Element::discontinuous_hexahedron)
    for (const auto &cell : mesh.cell_iterators())
      if (cell->has_children() && cell->n_children() != 8)
        throw InputError("Discontinuous elements need hexahedra that are refined along all three axes.");

  if (choice.element == Element::tetrahedron) {
    scalar = std::make_unique<dealii::FE_SimplexP<3>>(choice.degree);
    geometry = std::make_unique<dealii::MappingFE<3>>(dealii::FE_SimplexP<3>(1));
  } else {
    scalar = std::make_unique<dealii::FE_DGQ<3>>(choice.degree);
    geometry = std::make_unique<dealii::MappingQ<3>>(curved ? choice.degree : 1);
  }
  std::vector<unsigned int> shape_functions(scalar->n_dofs_per_cell());
  std::iota(shape_functions.begin(), shape_functions.end(), 0);
  if (choice.element == Element::hexahedron) {
    shape_functions = dealii::FETools::lexicographic_to_hierarchic_numbering<3>(choice.degree);
    handler.distribute_dofs(dealii::FESystem<3>(dealii::FE_Q<3>(choice.degree), components));
  } else {
    handler.distribute_dofs(dealii::FESystem<3>(*scalar, components));
  }
  for (const unsigned int i : shape_functions)
    first_dof_of_node.push_back(handler.get_fe().component_to_system_index(0, i));
  for (const auto &cell : handler.active_cell_iterators())
    if (cell->is_locally_owned())
      owned_cells.push_back(cell);

  // On tetrahedra no vertex or edge has a second node, so deal.II's own numbering goes by nodes.
  if (choice.element != Element::tetrahedron && components > 1)
    number_by_nodes();
  make_constraints(*this, constraints, closed_constraints);
  layout = choice.element == Element::hexahedron ? hexahedral::make_partitioner(*this)
                                                 : make_cellwise_partitioner(*this);
  list_nodes();
}

void Space::number_by_nodes() {
  const dealii::IndexSet owned = handler.locally_owned_dofs();
  const auto &element = handler.get_fe();
  std::vector<Index> numbers(owned.n_elements(), dealii::numbers::invalid_dof_index),
      dofs(element.n_dofs_per_cell());
  Index next = numbers.empty() ? 0 : owned.nth_index_in_set(0);
  for (const auto &cell : owned_cells) {
    cell->get_dof_indices(dofs);
    for (const unsigned int first : first_dof_of_node)
      for (unsigned int c = 0; c < components; ++c) {
        const Index dof =
            dofs[element.component_to_system_index(c, element.system_to_component_index(first).second)];
        if (owned.is_element(dof) &&
            numbers[owned.index_within_set(dof)] == dealii::numbers::invalid_dof_index)
          numbers[owned.index_within_set(dof)] = next++;
      }
  }
  handler.renumber_dofs(numbers);
}

void Space::list_nodes() {
  for (const auto &line : closed_constraints.get_lines()) {
    const auto is_local = [&](const auto &entry) {
      return layout->in_local_range(entry.first) || layout->is_ghost_entry(entry.first);
    };
    if (line.index % components != 0 || line.entries.empty() ||
        (line.entries.size() == 1 && line.entries[0].second == 1) ||
        !std::all_of(line.entries.begin(), line.entries.end(), is_local))
      continue;
    hanging_nodes[line.index] = first_hanging_node + parents.size();
    parents.emplace_back();
    for (const auto &[dof, weight] : line.entries)
      parents.back().emplace_back(layout->global_to_local(dof) / components, weight);
  }

  cell_nodes.reserve(owned_cells.size() * nodes_per_cell());
  for (const auto &cell : owned_cells)
    for (const unsigned int node : nodes_of(cell))
      cell_nodes.push_back(node);
}

Space::Cell Space::cell_of(const dealii::Triangulation<3>::cell_iterator &cell) const {
  return {&handler.get_triangulation(), cell->level(), cell->index(), &handler};
}

std::vector<Index> Space::first_dofs(const Cell &cell) const {
  std::vector<Index> dofs(components * nodes_per_cell()), result(nodes_per_cell());
  cell->get_dof_indices(dofs);
  for (unsigned int i = 0; i < result.size(); ++i)
    result[i] = dofs[first_dof_of_node[i]];
  return result;
}

std::vector<unsigned int> Space::nodes_of(const Cell &cell) const {
  std::vector<unsigned int> result;
  result.reserve(nodes_per_cell());
  for (const Index dof : first_dofs(cell)) {
    const auto *entries = closed_constraints.get_constraint_entries(dof);
    if (entries == nullptr)
      result.push_back(layout->global_to_local(dof) / components);
    else if (entries->empty())
      result.push_back(fixed_node);
    else if (entries->size() == 1 && entries->front().second == 1)
      result.push_back(layout->global_to_local(entries->front().first) / components);
    else
      result.push_back(hanging_nodes.at(dof));
  }
  return result;
}

double Space::value(const Vector<double> &field, const unsigned int node,
                    const unsigned int component) const {
  assert(component < components && field.size() == layout->size());
  double sum = 0;
  for_each_share(node, [&](const unsigned int share, const double weight) {
    sum += weight * field.local_element(components * share + component);
  });
  return sum;
}

bool Space::lies_on_face(const unsigned int i, const unsigned int face) const {
  const dealii::Point<3> p = scalar->unit_support_point(i);
  if (choice.element != Element::tetrahedron)
    return std::abs(p[face / 2] - face % 2) < 1e-9;
  return (face < 3 ? p[2 - face] : 1 - p[0] - p[1] - p[2]) < 1e-9;
}

// Ties compare positions exactly, so equal coordinates of vertices must give equal results.
dealii::Point<3> Space::position(const Cell &cell, const unsigned int i) const {
  const dealii::Point<3> unit = scalar->unit_support_point(i);
  if (curved)
    return geometry->transform_unit_to_real_cell(cell, unit);
  if (choice.element == Element::tetrahedron)
    return (1 - unit[0] - unit[1] - unit[2]) * cell->vertex(0) + unit[0] * cell->vertex(1) +
           unit[1] * cell->vertex(2) + unit[2] * cell->vertex(3);

  std::array<dealii::Point<3>, 8> corners;
  for (unsigned int v = 0; v < 8; ++v)
    corners[v] = cell->vertex(v);
  for (unsigned int axis = 0; axis < 3; ++axis)
    for (unsigned int v = 0; v < 4U >> axis; ++v)
      corners[v] = unit[axis] == 1 ? corners[2 * v + 1]
                                   : corners[2 * v] + unit[axis] * (corners[2 * v + 1] - corners[2 * v]);
  return corners[0];
}

std::optional<dealii::Point<3>> Space::reference_point(const Cell &cell,
                                                       const dealii::Point<3> &point) const {
  dealii::Point<3> unit;
  if (choice.element == Element::tetrahedron) {
    dealii::Tensor<2, 3> edges;
    for (unsigned int v = 0; v < 3; ++v)
      edges[v] = cell->vertex(v + 1) - cell->vertex(0);
    unit = dealii::Point<3>((point - cell->vertex(0)) * dealii::invert(edges));
  } else {
    geometry->transform_points_real_to_unit_cell(cell, {&point, 1}, {&unit, 1});
  }
  return scalar->reference_cell().contains_point(unit, 1e-8) ? std::optional(unit) : std::nullopt;
}

} // namespace jiban
