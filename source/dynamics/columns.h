#pragma once

#include <jiban/mesh/mesh_plan.h>
#include <jiban/operators/body.h>

namespace jiban {

/// Independent stacks of layers whose three components of motion depend on the elevation alone, as quadratic
/// elements on one rank. Elements and nodes count from the base up, one column after the other.
class Columns : public Operator<double> {
public:
  using Rows = std::vector<MeshPlan::Row>;

  struct Element {
    double bottom, top;
    unsigned int material;
    unsigned int node; ///< The lowest of its three.
    bool on_base;
  };

  /// A fraction of the height of an element.
  struct Place {
    unsigned int element;
    double fraction;
  };

  /// The Gauss points of an element, as fractions of its height.
  static constexpr std::array<double, 2> gauss_points = {0.21132486540518713, 0.78867513459481287};

  /// Each row becomes `pieces` elements. A base without an impedance is fixed.
  Columns(const std::vector<Rows> &columns, unsigned int pieces, std::vector<Material> materials,
          std::optional<Impedance> base);

  const std::vector<Element> &elements() const { return element_list; }

  /// A column's first element, and the one after its last.
  std::array<unsigned int, 2> elements_of(const unsigned int column) const {
    return {first_element[column], first_element[column + 1]};
  }

  /// The place in a column that is nearest to an elevation; within a material, if the column has it.
  Place locate(unsigned int column, double elevation, std::optional<unsigned int> material = {}) const;

  std::array<double, 3> value(const Place &place, const Vector<double> &field) const;

  /// As xx, yy, zz, xy, yz, xz.
  std::array<double, 6> strain(const Place &place, const Vector<double> &displacement) const;

  /// The elastic and viscous stress, in the same order.
  std::array<double, 6> stress(const Place &place, const Vector<double> &displacement,
                               const Vector<double> &velocity) const;

  Vector<double> nodal_masses() const;

  unsigned int n_components() const override { return 3; }
  std::string description() const override { return "1D columns"; }
  Partitioner partitioner() const override { return layout; }
  void add_product(const Weights &weights, Vector<double> &dst, const Vector<double> &src) const override;
  void for_each_local_matrix(const Weights &weights, const MatrixVisitor &visit) const override;
  std::size_t memory_consumption() const override;

private:
  friend class ColumnPoints;

  /// The first of an element's three nodes that is not fixed.
  unsigned int first_free(const Element &element) const { return element.on_base && !base ? 1 : 0; }

  std::array<double, 3> shape_slopes(const Place &place) const;

  /// The components do not couple, so each has its own 3 x 3 matrix.
  std::array<double, 9> matrix(const Weights &weights, const Element &element, unsigned int component) const;

  std::vector<Element> element_list;
  std::vector<unsigned int> first_element; ///< By column, and one more.
  std::vector<Material> materials;
  std::optional<Impedance> base;
  Partitioner layout;
};

/// The Gauss points, numbered 2 * element + point, of the columns' elements of selected materials.
class ColumnPoints : public MaterialPoints {
public:
  ColumnPoints(const Columns &columns, const std::vector<bool> &selected);

  const std::vector<unsigned int> &points_of(const std::size_t block) const { return blocks[block]; }

  std::size_t n_blocks() const override { return blocks.size(); }
  unsigned int material(std::size_t block) const override;

  /// A whole column counts as one cell.
  std::optional<Place> place(std::size_t block, unsigned int point) const override;

  /// Each point bears the whole stress at its depth.
  bool shares_variants() const override { return false; }

  void integrate(Vector<double> &force, const Vector<double> &displacement, const Law &law) const override;
  void read(const Vector<double> &displacement, const Reader &reader) const override;

private:
  const Columns &columns;
  std::vector<std::vector<unsigned int>> blocks; ///< Their points.
};

} // namespace jiban
