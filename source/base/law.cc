#include <jiban/base/law.h>

namespace jiban {

namespace {

struct Elasticity {
  static constexpr unsigned int n_components = 3;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, 3> mass(const Place<Real> &at, const Values<Real, 3> &u) const {
    const Real density = materials[at.material].density;
    return {density * u[0], density * u[1], density * u[2]};
  }

  template <typename Real>
  Gradients<Real, 3> flux(const Place<Real> &at, const Gradients<Real, 3> &g) const {
    const Real lambda = materials[at.material].lambda, mu = materials[at.material].mu;
    Gradients<Real, 3> stress;
    for (unsigned int i = 0; i < 3; ++i) {
      for (unsigned int j = 0; j < 3; ++j)
        stress[i][j] = mu * (g[i][j] + g[j][i]);
      stress[i][i] += lambda * (g[0][0] + g[1][1] + g[2][2]);
    }
    return stress;
  }

  std::vector<Material> materials;
};

class ElasticLaw : public PointwiseLaw<Elasticity> {
public:
  using PointwiseLaw::PointwiseLaw;
  const std::vector<Material> *elastic_materials() const override { return &physics.materials; }
};

template <unsigned int n>
struct Identity {
  static constexpr unsigned int n_components = n;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, n> mass(const Place<Real> &, const Values<Real, n> &u) const {
    return u;
  }

  template <typename Real>
  Gradients<Real, n> flux(const Place<Real> &, const Gradients<Real, n> &g) const {
    return g;
  }
};

template <unsigned int n>
class CellLaw : public PointwiseLaw<Identity<n>> {
public:
  explicit CellLaw(std::vector<CellMaterial> materials)
      : PointwiseLaw<Identity<n>>({}), materials(std::move(materials)) {}
  const std::vector<CellMaterial> *cell_materials() const override { return &materials; }

private:
  std::vector<CellMaterial> materials;
};

} // namespace

std::shared_ptr<const Law> make_cell_law(const unsigned int n_components,
                                         std::vector<CellMaterial> materials) {
  if (n_components == 1)
    return std::make_shared<CellLaw<1>>(std::move(materials));
  return std::make_shared<CellLaw<3>>(std::move(materials));
}

std::shared_ptr<const Law> make_identity_law(const unsigned int n_components) {
  return n_components == 1 ? make_law(Identity<1>()) : make_law(Identity<3>());
}

Weights Law::fold_damping(const Weights &weights, const unsigned int material) const {
  const Material solid = elastic_materials() != nullptr ? elastic_materials()->at(material) : Material{};
  return {weights.mass + weights.damping * solid.alpha, 0, weights.stiffness + weights.damping * solid.beta};
}

std::shared_ptr<const Law> make_elastic_law(std::vector<Material> materials) {
  return std::make_shared<ElasticLaw>(Elasticity{std::move(materials)});
}

} // namespace jiban
