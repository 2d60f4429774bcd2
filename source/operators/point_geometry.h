#pragma once

#include "kernels/tetrahedron.h"
#include "operators/face_pieces.h"
#include "operators/point_rule.h"

#include <deal.II/fe/fe_values.h>

namespace jiban {

/// The map of a batch of cells at the points of a rule. A lane without a cell has no measure.
template <typename Number>
struct PointGeometry {
  using Real = kernels::Pack<Number>;
  using Triple = kernels::Vector3<Real>;

  struct Shape {
    std::array<Triple, 3> inverse; ///< The gradient of each reference coordinate.
    Real measure;                  ///< Volume or area, over the rule's weight.
  };

  /// Affine cells have one shape and one normal for all points.
  bool is_affine() const { return shapes.size() == 1; }
  const Shape &shape(const unsigned int q) const { return shapes[is_affine() ? 0 : q]; }
  const Triple &normal(const unsigned int q) const { return normals[is_affine() ? 0 : q]; }

  std::size_t memory_consumption() const {
    return shapes.size() * sizeof(Shape) + (normals.size() + positions.size()) * sizeof(Triple);
  }

  std::vector<Shape> shapes;
  std::vector<Triple> normals; ///< Outward, on a face.

  /// If they are wanted. Those on a face lie a few roundings inside the cell, so a coefficient that jumps
  /// there has the cell's own value.
  std::vector<Triple> positions;
};

template <typename Real>
JIBAN_INLINE Real inner(const kernels::Vector3<Real> &a, const kernels::Vector3<Real> &b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The gradient in space, from the derivatives along the reference axes.
template <typename Real>
JIBAN_INLINE kernels::Vector3<Real> to_space(const std::array<kernels::Vector3<Real>, 3> &inverse,
                                             const kernels::Vector3<Real> &derivatives) {
  kernels::Vector3<Real> result;
  JIBAN_UNROLL
  for (unsigned int x = 0; x < 3; ++x)
    result[x] =
        derivatives[0] * inverse[0][x] + derivatives[1] * inverse[1][x] + derivatives[2] * inverse[2][x];
  return result;
}

/// Finds the geometry of a space's cells.
class Mapper {
public:
  /// A cell as a polynomial.
  struct CellMap {
    MeshCell cell;
    dealii::Point<3> origin;
    dealii::Tensor<2, 3> slopes;      ///< Along each reference axis, if it is affine.
    std::vector<double> offsets = {}; ///< Otherwise those of its nodes, by coordinate.

    /// A distance that positions in this precision still resolve.
    template <typename Number>
    double rounding() const {
      return std::max(8. * std::numeric_limits<Number>::epsilon(), 2e-14) * (origin.norm() + slopes.norm());
    }
  };

  /// A lane of a batch. The piece is that of the points, if they lie between two cells.
  struct Lane {
    const CellMap *map = nullptr;
    const FacePiece *piece = nullptr;
  };

  explicit Mapper(const Space &space);

  CellMap map_of(const MeshCell &cell);

  /// Some lane must have a cell. The rule must outlive this object.
  template <typename Number>
  PointGeometry<Number> geometry(const std::vector<Lane> &lanes, const PointRule &rule, bool with_positions);

private:
  struct Sample {
    dealii::Point<3> position;
    dealii::Tensor<2, 3> inverse; ///< By reference axis.
    double determinant;
  };

  /// Of an affine cell, only the first has more than a position.
  std::vector<Sample> sample(const CellMap &map, const PointRule &rule,
                             const kernels::PointBasis<double> *basis) const;
  std::vector<Sample> sample_neighbour(const FacePiece &piece, const PointRule &rule);

  Discretization of_map;
  std::vector<dealii::Point<3>> nodes;
  std::unique_ptr<dealii::FEValues<3>> curved;
  std::map<const PointRule *, kernels::PointBasis<double>> bases;
};

/// The cells of a space that `group` gives a number, as indices in batches of one number each.
std::vector<std::vector<unsigned int>>
form_batches(const Space &space, unsigned int width,
             const std::function<std::optional<unsigned int>(unsigned int cell)> &group);

} // namespace jiban
