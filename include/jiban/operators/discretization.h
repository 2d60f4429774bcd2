#pragma once

#include <string>

namespace jiban {

enum class Element { tetrahedron, hexahedron, discontinuous_hexahedron };

struct Discretization {
  Element element = Element::tetrahedron;
  unsigned int degree = 2; ///< 1 or 2 on tetrahedra, 1 to 8 on hexahedra.

  /// Throws InputError if the element does not have the degree.
  void check() const;

  /// Such as "P2", "Q4" or "DG3".
  std::string name() const;
};

} // namespace jiban
