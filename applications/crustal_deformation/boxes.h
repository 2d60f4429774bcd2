#pragma once

#include "crust.h"

#include <jiban/operators/space.h>

#include <deal.II/base/symmetric_tensor.h>
#include <deal.II/distributed/tria.h>

namespace crust {

/// The boundary on which the model is held. The surface has the id 0.
constexpr dealii::types::boundary_id far_boundary = 1;

/// Cubes that grow with their distance from the sources, out to 30 times the crust's reach.
std::unique_ptr<dealii::Triangulation<3>> make_boxes(const Crust &crust, double grading,
                                                     MPI_Comm communicator);

/// The mean of a modulus over the depths that a Gauss point of a cube stands for.
double mean_modulus(const Crust &crust, double jiban::CrustLayer::*modulus, const jiban::Space &space,
                    unsigned int cell, double elevation);

/// The strain that the sources would cause in rock that is free to move. It is concentrated on planes and in
/// points, so each cell gets its projection on the element's polynomials. That loads the nodes as the sources
/// themselves would, and leaves no stress in a slipped fault for viscous rock to relax.
class Eigenstrain {
public:
  Eigenstrain(const Crust &crust, const jiban::Space &space);

  /// The cell is an index into Space::cells().
  dealii::SymmetricTensor<2, 3> at(unsigned int cell, const Point &p) const;

private:
  /// The products of Legendre's polynomials at a point.
  std::vector<double> modes(unsigned int cell, const Point &p) const;
  void deposit(unsigned int cell, const Point &p, const dealii::SymmetricTensor<2, 3> &potency);

  const jiban::Space &space;
  std::vector<std::vector<dealii::SymmetricTensor<2, 3>>> amplitudes; ///< By cell and mode.
};

} // namespace crust
