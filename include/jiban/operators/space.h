#pragma once

#include <jiban/operators/discretization.h>
#include <jiban/operators/operator.h>

#include <deal.II/dofs/dof_handler.h>
#include <deal.II/fe/mapping.h>
#include <deal.II/lac/affine_constraints.h>

#include <cassert>
#include <map>
#include <optional>
#include <set>

namespace jiban {

struct Constraints {
  /// Nodes on these boundaries are held at zero.
  std::set<dealii::types::boundary_id> fixed;

  /// Nodes with equal keys move as one, and nodes without a key on their own. May be empty.
  std::function<std::optional<std::array<double, 3>>(const dealii::Point<3> &)> tie_key;

  /// On these boundaries, the marked components of a displacement are held at zero.
  std::map<dealii::types::boundary_id, std::array<bool, 3>> rollers = {};
};

/// Nodal elements for a field of one or three components on a distributed mesh: straight-sided tetrahedra,
/// or hexahedra that may be curved and have hanging nodes.
///
/// Vectors have the DoFHandler's numbering, in which the components of a node follow each other. Constraints
/// are built into the cells' lists of nodes: a tied node is listed as the one that it follows, a fixed one
/// as `fixed_node`, and a hanging one by a number that only for_each_share() understands. Discontinuous
/// elements are fixed and tied at their nodes too.
class Space {
public:
  using Cell = dealii::DoFHandler<3>::active_cell_iterator;

  Space(const dealii::Triangulation<3> &mesh, const Discretization &discretization, unsigned int n_components,
        const Constraints &constraints = {});

  const Discretization &discretization() const { return choice; }
  unsigned int n_components() const { return components; }
  const dealii::DoFHandler<3> &dof_handler() const { return handler; }
  const dealii::AffineConstraints<double> &affine_constraints() const { return closed_constraints; }
  const Partitioner &partitioner() const { return layout; }
  MPI_Comm communicator() const { return handler.get_communicator(); }

  /// Of the element's degree if the mesh has a curved manifold, and linear otherwise.
  const dealii::Mapping<3> &mapping() const { return *geometry; }

  bool is_curved() const { return curved; }

  /// The shape functions of one component, in the order of nodes(): lexicographic on hexahedra.
  const dealii::FiniteElement<3> &scalar_element() const { return *scalar; }

  /// The cells that this rank owns. The functions below take an index into this list.
  const std::vector<Cell> &cells() const { return owned_cells; }

  /// Any active cell of the mesh, as one of this space.
  Cell cell_of(const dealii::Triangulation<3>::cell_iterator &cell) const;

  unsigned int nodes_per_cell() const { return first_dof_of_node.size(); }
  unsigned int n_owned_nodes() const { return layout->locally_owned_size() / components; }

  /// The local nodes of a cell.
  dealii::ArrayView<const unsigned int> nodes(const unsigned int cell) const {
    assert(cell < owned_cells.size());
    return {&cell_nodes[std::size_t(cell) * nodes_per_cell()], nodes_per_cell()};
  }

  /// The local nodes of all cells, one cell after the other.
  const std::vector<unsigned int> &all_nodes() const { return cell_nodes; }

  /// The local nodes of an owned cell, or of a discontinuous one across a face from it.
  std::vector<unsigned int> nodes_of(const Cell &cell) const;

  /// The global index of the first component of each node of a cell, before any constraint.
  std::vector<dealii::types::global_dof_index> first_dofs(const Cell &cell) const;

  bool is_hanging(const unsigned int node) const { return node >= first_hanging_node && node != fixed_node; }

  /// Calls `use(node, weight)` for the unconstrained nodes whose weighted sum is the value at a listed one.
  template <typename Use>
  void for_each_share(const unsigned int node, const Use &use) const {
    if (is_hanging(node)) {
      for (const auto &[parent, weight] : parents[node - first_hanging_node])
        use(parent, weight);
    } else if (node != fixed_node) {
      use(node, 1.);
    }
  }

  /// One component at a listed node, from a vector that holds its ghost values.
  double value(const Vector<double> &field, unsigned int node, unsigned int component) const;

  /// Whether node i of a cell lies on one of its faces.
  bool lies_on_face(unsigned int i, unsigned int face) const;

  /// Where node i of a cell is.
  dealii::Point<3> position(const Cell &cell, unsigned int i) const;

  /// A point's place in a cell's reference shape, if the cell holds it.
  std::optional<dealii::Point<3>> reference_point(const Cell &cell, const dealii::Point<3> &point) const;

private:
  static constexpr unsigned int first_hanging_node = 1U << 31;

  void number_by_nodes();
  void list_nodes();

  Discretization choice;
  unsigned int components;
  bool curved;
  dealii::DoFHandler<3> handler;
  std::unique_ptr<dealii::Mapping<3>> geometry;
  std::unique_ptr<dealii::FiniteElement<3>> scalar;
  std::vector<unsigned int> first_dof_of_node; ///< Among the DoFs of a cell.
  dealii::AffineConstraints<double> closed_constraints;
  Partitioner layout;

  std::vector<Cell> owned_cells;
  std::vector<unsigned int> cell_nodes;
  std::map<dealii::types::global_dof_index, unsigned int> hanging_nodes;
  std::vector<std::vector<std::pair<unsigned int, double>>> parents;
};

/// Tells whether a cell belongs to a set, in the same way on all ranks that see it. Empty for all cells.
using CellSet = std::function<bool(const dealii::Triangulation<3>::cell_iterator &)>;

/// The material ids at some points of a cell's unit cube, or nothing if all have the cell's.
using MaterialsWithin = std::function<std::vector<unsigned int>(
    const dealii::Triangulation<3>::cell_iterator &, const std::vector<dealii::Point<3>> &)>;

} // namespace jiban
