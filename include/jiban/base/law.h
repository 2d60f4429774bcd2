#pragma once

#include <jiban/base/material.h>

#include <array>
#include <memory>
#include <utility>
#include <vector>

namespace jiban {

/// The components of a field at a point, and their gradients as `[component][axis]`.
template <typename Real, unsigned int n_components>
using Values = std::array<Real, n_components>;
template <typename Real, unsigned int n_components>
using Gradients = std::array<std::array<Real, 3>, n_components>;

/// Where a law is evaluated.
template <typename Real>
struct Place {
  unsigned int material;
  std::array<Real, 3> position; ///< Only for a law that uses_position.
};

/// An isotropic material for a single cell. A scalar field has the conductivity `mu`.
struct CellMaterial : Material {
  /// The stiffness of a bed of springs under each component. Only continuous hexahedra have it.
  std::array<double, 3> support{};
};

/// Quadrature points of one material, as `[quantity][point]`.
template <typename Number>
struct alignas(64) LawBlock {
  static constexpr unsigned int capacity = 128;

  std::array<std::array<Number, capacity>, 3> positions, values;
  std::array<std::array<Number, capacity>, 9> gradients; ///< Component after component.
  unsigned int size = 0, material = 0;
};

/// A linear, symmetric equation `mass(u) - div flux(grad u) = f`, from which the operators on all elements
/// follow. It is called once for many points, so programs compile none of the element code.
/// make_law() writes this class from two pointwise functions.
class Law {
public:
  virtual ~Law() = default;

  /// One or three.
  virtual unsigned int n_components() const = 0;
  virtual bool uses_position() const = 0;

  /// Replaces the values by `factor` times their mass term.
  virtual void mass(LawBlock<double> &block, double factor) const = 0;
  virtual void mass(LawBlock<float> &block, float factor) const = 0;

  /// Replaces the gradients by `factor` times their flux.
  virtual void flux(LawBlock<double> &block, double factor) const = 0;
  virtual void flux(LawBlock<float> &block, float factor) const = 0;

  /// Both terms, with the positions whatever uses_position() says. It serves to check the law.
  virtual void probe(LawBlock<double> &block) const {
    mass(block, 1);
    flux(block, 1);
  }

  /// The materials if this is isotropic elasticity, which has inlined kernels and Rayleigh damping.
  virtual const std::vector<Material> *elastic_materials() const { return nullptr; }

  /// By the active index of a mesh's cells, if each has an isotropic material of its own. Operators then call
  /// neither mass() nor flux(), and coarser meshes get the averages.
  virtual const std::vector<CellMaterial> *cell_materials() const { return nullptr; }

  bool averages_volume(const unsigned int material) const {
    return elastic_materials() != nullptr && elastic_materials()->at(material).averaged_volume;
  }

  /// The weights of mass and stiffness in a material, with its damping shared out between them.
  Weights fold_damping(const Weights &weights, unsigned int material) const;
};

/// The Law of a class with the members `n_components` and `uses_position` (static constants), and
/// `mass(place, values)` and `flux(place, gradients)` (templates on float and double).
template <typename Physics>
class PointwiseLaw : public Law {
public:
  explicit PointwiseLaw(Physics physics) : physics(std::move(physics)) {}

  unsigned int n_components() const override { return n; }
  bool uses_position() const override { return Physics::uses_position; }
  void mass(LawBlock<double> &block, const double factor) const override { apply_mass(block, factor); }
  void mass(LawBlock<float> &block, const float factor) const override { apply_mass(block, factor); }
  void flux(LawBlock<double> &block, const double factor) const override { apply_flux(block, factor); }
  void flux(LawBlock<float> &block, const float factor) const override { apply_flux(block, factor); }

  void probe(LawBlock<double> &block) const override {
    apply_mass<true>(block, 1.);
    apply_flux<true>(block, 1.);
  }

protected:
  Physics physics;

private:
  static constexpr unsigned int n = Physics::n_components;
  static_assert(n == 1 || n == 3, "A field has one component or three.");

  template <bool with_position, typename Real>
  static Place<Real> place(const LawBlock<Real> &block, const unsigned int p) {
    if constexpr (with_position)
      return {block.material, {block.positions[0][p], block.positions[1][p], block.positions[2][p]}};
    else
      return {block.material, {}};
  }

  template <bool with_position = Physics::uses_position, typename Real>
  [[gnu::noinline, gnu::flatten]] void apply_mass(LawBlock<Real> &__restrict block, const Real factor) const {
    for (std::size_t p = 0, size = block.size; p < size; ++p) {
      Values<Real, n> u;
      for (unsigned int c = 0; c < n; ++c)
        u[c] = block.values[c][p];
      const Values<Real, n> result = physics.mass(place<with_position>(block, p), u);
      for (unsigned int c = 0; c < n; ++c)
        block.values[c][p] = factor * result[c];
    }
  }

  template <bool with_position = Physics::uses_position, typename Real>
  [[gnu::noinline, gnu::flatten]] void apply_flux(LawBlock<Real> &__restrict block, const Real factor) const {
    for (std::size_t p = 0, size = block.size; p < size; ++p) {
      Gradients<Real, n> g;
      for (unsigned int k = 0; k < 3 * n; ++k)
        g[k / 3][k % 3] = block.gradients[k][p];
      const Gradients<Real, n> result = physics.flux(place<with_position>(block, p), g);
      for (unsigned int k = 0; k < 3 * n; ++k)
        block.gradients[k][p] = factor * result[k / 3][k % 3];
    }
  }
};

template <typename Physics>
std::shared_ptr<const Law> make_law(Physics physics) {
  return std::make_shared<PointwiseLaw<Physics>>(std::move(physics));
}

/// Isotropic elasticity, with a material for each material id.
std::shared_ptr<const Law> make_elastic_law(std::vector<Material> materials);

/// Laplace's equation for each component, with a unit mass.
std::shared_ptr<const Law> make_identity_law(unsigned int n_components);

/// Conduction for one component and elasticity for three; see Law::cell_materials().
std::shared_ptr<const Law> make_cell_law(unsigned int n_components, std::vector<CellMaterial> materials);

} // namespace jiban
