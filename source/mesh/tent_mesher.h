#pragma once

#include "mesh/cell_stream.h"
#include "mesh/lattice.h"

namespace jiban {

/// Fills uneven layers with tetrahedra, by lowering a triangulated front from the surface to the base.
///
/// In plan the front consists of right triangles from repeated bisection, as fine as the slowest layer below
/// needs. Lowering a vertex leaves a tetrahedron on each of its triangles: a tent. Taking a vertex out of the
/// edge that it halves leaves two. Both have a positive volume whatever the terrain, a vertex stops on every
/// interface, and a layer that is absent costs no cell. Only the front is ever in memory.
class TentMesher : private Lattice {
public:
  /// A tent is at most this many times as high as the shortest edge at its vertex.
  static constexpr double tallest_tent = 1.5;

  /// The stratigraphy must outlive the mesher. Throws InputError if the mesh would be far too large.
  explicit TentMesher(const Stratigraphy &strata);

  /// Visits all cells, and returns the number of vertices.
  std::uint64_t sweep(const CellVisitor &visit) const;

  std::size_t n_surface_vertices() const { return surface.size(); }

private:
  class Front;

  static constexpr unsigned int none = ~0U;

  struct Vertex {
    std::array<int, 2> place;               ///< On the finest lattice.
    std::array<unsigned int, 8> neighbours; ///< Towards east, north-east, north and so on; or `none`.
    unsigned int kept_until;                ///< The first layer in which it may be taken out.
  };

  /// The edge that a vertex halves runs this far from it, along this direction and the opposite one.
  static std::pair<int, unsigned int> halved_edge(const std::array<int, 2> &place);

  void triangulate_surface();
  unsigned int first_layer_without(const std::array<int, 2> &place) const;
  std::array<double, 2> position(const std::array<int, 2> &place) const;

  const Stratigraphy &strata;
  std::vector<Vertex> surface;
};

} // namespace jiban
