#pragma once

#include "equations/newton.h"

namespace jiban {

struct Problem::Core {
  /// They throw InputError if the mesh has changed, or if a coefficient has no values.
  void check_mesh() const;
  void check(const Weights &weights) const;

  Newton &newton();

  /// Stores a coefficient, or with a later index a variable of the state.
  void store(unsigned int index, const GivenField &values);

  /// By component. Throws InputError.
  std::vector<bool> flags_of(const Components &components, const GivenField &values) const;

  const dealii::Triangulation<3> &mesh;
  Formulation form;
  std::vector<bool> has_coefficient;
  std::map<unsigned int, GivenField> formulas = {}; ///< Of the coefficients that came from one.
  std::unique_ptr<Integrals> integrals = {};
  std::unique_ptr<Newton> solver = {}; ///< Made when it is first needed.
};

} // namespace jiban
