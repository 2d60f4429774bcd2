#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/operators/discretization.h>

namespace jiban {

void Discretization::check() const {
  if (degree < 1 || degree > (element == Element::tetrahedron ? 2 : 8))
    throw InputError(concat("Discretization/Degree: there is no element ", name(),
                            ". Tetrahedra have the degrees 1 and 2, and hexahedra 1 to 8."));
}

std::string Discretization::name() const {
  return concat(element == Element::tetrahedron ? "P" : element == Element::hexahedron ? "Q" : "DG", degree);
}

} // namespace jiban
