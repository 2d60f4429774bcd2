#pragma once

#include <jiban/study/program.h>

namespace jiban {

/// The element-by-element operator against Trilinos' sparse product and MatrixFree, on a distorted cube.
void benchmark_tetrahedra(const Invocation &invocation, unsigned int boxes_per_edge);

/// Q4 elasticity at full width against deal.II's own MatrixFree, and the other operators on hexahedra.
void benchmark_hexahedra(const Invocation &invocation, unsigned int boxes_per_edge);

/// Laplace's operator on continuous and discontinuous hexahedra of degree 4.
void benchmark_laplace(const Invocation &invocation, unsigned int boxes_per_edge);

/// Newton's steps for a minimal surface and a hyperelastic solid, against linear solves on the same meshes.
void benchmark_newton(const Invocation &invocation, unsigned int boxes_per_edge);

/// The octree against algebraic multigrid, under a Gmsh mesh that is fixed on its physical surface `far`.
void benchmark_graded(const Invocation &invocation, const std::filesystem::path &file);

/// MUMPS on the operator of a block's time step, from full rank to loose compression.
void benchmark_direct(const Invocation &invocation, double time_step);

} // namespace jiban
