#pragma once

#include "kernels/lane_access.h"

#include <jiban/operators/space.h>

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

using MeshCell = dealii::Triangulation<3>::cell_iterator;

/// What a hexahedron shares with one neighbour: a face, or a quarter of it if that neighbour is finer.
struct FacePiece {
  unsigned int face, part; ///< As in face_rule().
  MeshCell other;
  unsigned int other_face;

  /// In the neighbour's unit cube: the piece's first corner, and its edges along axes_along().
  dealii::Point<3> corner;
  std::array<dealii::Tensor<1, 3>, 2> edges;

  /// Orders the pieces of a cell, and is below `n_kinds`.
  unsigned int kind() const { return 5 * face + part; }
  static constexpr unsigned int n_kinds = 30;
};

std::vector<FacePiece> face_pieces(const MeshCell &cell);

/// The factor on a jump, in the interior-penalty terms of one side of a face. It is above the constant of the
/// trace inequality.
double penalty_factor(const MeshCell &cell, unsigned int face, unsigned int degree);

template <typename Number>
typename kernels::LaneAccess<Number>::Maker access_maker(const Space &space) {
  return {space.n_components(),
          std::size_t(space.partitioner()->locally_owned_size()) + space.partitioner()->n_ghost_indices()};
}

/// The nodes behind the places of a space's cells.
class CellNodes {
public:
  explicit CellNodes(const Space &space) : space(space) {}

  /// The cell is an index into Space::cells().
  kernels::NodeShares own(const unsigned int cell) const { return behind(space.nodes(cell)); }

  /// The same for the listed nodes of any cell.
  kernels::NodeShares behind(const dealii::ArrayView<const unsigned int> &listed) const;

  /// Of the neighbour's values, at the nodes that a whole face would have on the piece.
  kernels::NodeShares outer(const FacePiece &piece);

private:
  const Space &space;
  std::map<std::array<double, 9>, kernels::NodeShares> patterns; ///< Among the neighbour's places.
};

/// Appends shares whose places follow `n_before` others.
void append_shares(kernels::NodeShares &all, const kernels::NodeShares &more, unsigned int n_before);

/// Visits a matrix among some places, after moving its rows and columns to the nodes of their shares.
void visit_by_nodes(const kernels::NodeShares &shares, unsigned int n_places, unsigned int n_components,
                    const std::vector<double> &matrix, const Operator<double>::MatrixVisitor &visit);

} // namespace jiban
