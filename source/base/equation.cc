#include <jiban/base/equation.h>
#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <algorithm>

namespace jiban {

namespace {

/// A linear law shows its matrices at a point to unit values and gradients.
template <unsigned int n>
struct LinearPhysics {
  static constexpr unsigned int n_components = n;

  template <typename Real>
  Values<Real, n> mass(const At &at, const Values<Real, n> &u, const Gradients<Real, n> &) const {
    return mass_times(at, {1, 0, 0}, u);
  }

  template <typename Real>
  Values<Real, n> damping(const At &at, const Values<Real, n> &u, const Gradients<Real, n> &) const {
    return mass_times(at, {0, 1, 0}, u);
  }

  template <typename Real>
  Gradients<Real, n> flux(const At &at, const Values<Real, n> &, const Gradients<Real, n> &g) const {
    return flux_times(at, {0, 0, 1}, g);
  }

  template <typename Real>
  Gradients<Real, n> viscous_flux(const At &at, const Values<Real, n> &, const Gradients<Real, n> &g) const {
    return flux_times(at, {0, 1, 0}, g);
  }

  template <typename Rows>
  static void pose(LawBlock<double> &block, Rows &rows, const unsigned int size, const At &at) {
    block.size = size;
    block.material = at.material;
    for (unsigned int p = 0; p < size; ++p) {
      for (unsigned int k = 0; k < size; ++k)
        rows[k][p] = k == p ? 1 : 0;
      for (unsigned int x = 0; x < 3; ++x)
        block.positions[x][p] = at.position[x];
    }
  }

  template <typename Real>
  Values<Real, n> mass_times(const At &at, const Weights &weights, const Values<Real, n> &u) const {
    LawBlock<double> block;
    pose(block, block.values, n, at);
    law->mass(block, law->fold_damping(weights, at.material).mass);
    Values<Real, n> result{};
    for (unsigned int k = 0; k < n * n; ++k)
      result[k / n] += block.values[k / n][k % n] * u[k % n];
    return result;
  }

  template <typename Real>
  Gradients<Real, n> flux_times(const At &at, const Weights &weights, const Gradients<Real, n> &g) const {
    LawBlock<double> block;
    pose(block, block.gradients, 3 * n, at);
    law->flux(block, law->fold_damping(weights, at.material).stiffness);
    Gradients<Real, n> result{};
    for (unsigned int i = 0; i < 3 * n; ++i)
      for (unsigned int j = 0; j < 3 * n; ++j)
        if (block.gradients[i][j] != 0)
          result[i / 3][i % 3] += block.gradients[i][j] * g[j / 3][j % 3];
    return result;
  }

  std::shared_ptr<const Law> law;
};

} // namespace

void Stored::refuse(const unsigned int index) const {
  throw InputError(concat("A function uses the number ", index, " of a point that stores ", count,
                          ". Raise the equation's n_coefficients or n_state. Nodes store none."));
}

Equation make_equation(std::shared_ptr<const Law> law) {
  const std::vector<Material> *const solids = law->elastic_materials();
  if (law->cell_materials() != nullptr ||
      (solids != nullptr &&
       std::any_of(solids->begin(), solids->end(), std::mem_fn(&Material::averaged_volume))))
    throw InputError(
        "An equation is pointwise, so it takes no averaged volumetric strain and no materials by cell. "
        "Use a LinearProblem, or a pressure as a field of its own.");
  Equation result =
      law->n_components() == 1 ? make_equation(LinearPhysics<1>{law}) : make_equation(LinearPhysics<3>{law});
  result.linear_law = std::move(law);
  return result;
}

} // namespace jiban
