#pragma once

#include <jiban/base/law.h>
#include <jiban/operators/material_points.h>
#include <jiban/operators/space.h>

namespace jiban {

/// Traction per velocity, across and along a boundary: density times the P and the S wave speed.
struct Impedance {
  double normal = 0;
  double tangential = 0;
};

/// The dashpots on a boundary face, from its id and its cell's material id.
using ImpedanceMap = std::function<Impedance(dealii::types::boundary_id, dealii::types::material_id)>;

class Kernel;

/// Sets dst to the inverse of a mass matrix times src.
using InverseMass = std::function<void(Vector<double> &dst, const Vector<double> &src)>;

/// A linear equation and its boundaries. Where nothing is said, no flux crosses a boundary.
struct Model {
  std::shared_ptr<const Law> law;
  Constraints constraints = {};
  ImpedanceMap impedance = {}; ///< For fields of three components. May be empty.

  /// Gives elastic, continuous hexahedra Gauss-Lobatto's quadrature, for explicit steps. They are then faster
  /// and use threads, but no solver can be made for them.
  bool spectral = false;

  MaterialsWithin materials_within = {}; ///< For spectral cells. May be empty.

  /// The cells of absorbing layers, whose forces a part must give in explicit steps. Empty for none.
  CellSet absorbing_cells = {};

  /// Takes the law's place in the operators of hexahedra; see own_kernel.h.
  std::shared_ptr<const Kernel> kernel = {};
};

/// A model on a mesh: its matrix-free operator, and the coarser levels that a multigrid may ask for.
///
///     tetrahedra  P2, P1, and as their extension Q1 on an octree that is refined as they are
///     hexahedra   DG(p), Q(p), Q(p/2) ... Q1, Q1 on ever coarser meshes
///     mixed       P2 or P1, Q1 on given hexahedra, Q1 on ever coarser meshes
class Body : public Hierarchy {
public:
  /// `background` gives tetrahedra the mixed hierarchy. Each rank must see those of its boxes that
  /// hold its own tetrahedra. The meshes must outlive the body, and the body all that it makes.
  Body(const dealii::Triangulation<3> &mesh, const Discretization &discretization, Model model,
       const dealii::Triangulation<3> *background = nullptr);

  const Space &space() const { return *levels.front().space; }

  const Model &equation() const { return model; }

  /// The integral of the mass term of a unit field against each shape function: the force of a unit
  /// acceleration.
  Vector<double> nodal_masses() const;

  /// For explicit steps of a program's own, in an elastic body. Continuous elements have a diagonal mass, and
  /// discontinuous ones invert that of each cell.
  InverseMass make_inverse_mass() const;

  /// Takes another law with Law::cell_materials() for one that had them. All that the body has made but its
  /// transfers must be gone.
  void change_law(std::shared_ptr<const Law> law);

  /// The quadrature points of the cells whose material id is selected, outside absorbing layers. Throws
  /// InputError if any is, and the elements are discontinuous.
  std::unique_ptr<MaterialPoints> make_material_points(const std::vector<bool> &selected) const;

  /// The operator of another law on some cells of the same space, without dashpots. Those of sets that
  /// share no cell add up. The law must outlive it.
  template <typename Number = double>
  std::unique_ptr<Operator<Number>> make_operator(const Law &law, const CellSet &cells = {}) const;

  const Operator<double> &fine_operator() const override;
  unsigned int n_levels() const override { return levels.size(); }
  std::unique_ptr<Operator<float>> make_level(unsigned int level) const override;
  std::unique_ptr<Transfer> make_transfer(unsigned int level) const override;
  std::vector<Vector<double>> rigid_modes(unsigned int level) const override;
  Extension extend() const override;

private:
  struct Level {
    Discretization discretization;
    const dealii::Triangulation<3> *mesh;
    unsigned int coarsenings;

    /// These are made when they are first needed.
    std::unique_ptr<Space> space = {};
    std::vector<bool> on_rollers = {};
    std::shared_ptr<const Law> law = {};
    std::shared_ptr<const Transfer> transfer = {};
  };

  const Space &space_of(unsigned int level) const;
  const Law &law_of(unsigned int level) const;

  template <typename Number>
  std::unique_ptr<Operator<Number>> on_rollers(unsigned int level,
                                               std::unique_ptr<Operator<Number>> matrix) const;

  Model model;
  mutable std::vector<std::shared_ptr<const dealii::Triangulation<3>>> coarse_meshes;
  mutable std::vector<Level> levels;
  mutable std::unique_ptr<Operator<double>> exact;
};

} // namespace jiban
