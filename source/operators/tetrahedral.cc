#include "operators/tetrahedral.h"

#include "kernels/cell_arithmetic.h"
#include "kernels/elastic_kernel.h"
#include "kernels/law_kernel.h"
#include "kernels/midpoint_kernel.h"
#include "kernels/stress_kernel.h"
#include "operators/ghost_exchange.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/dofs/dof_accessor.h>

namespace jiban::tetrahedral {

namespace {

using kernels::Stage;
static_assert(fixed_node == kernels::none);

kernels::CellList cell_list(const Space &space, const CellSet &set = {}) {
  return {space.nodes_per_cell(), space.n_owned_nodes(), space.all_nodes(),
          [&space](const unsigned int cell) {
            std::array<kernels::Vector3<double>, 4> vertices;
            for (unsigned int v = 0; v < 4; ++v)
              space.cells()[cell]->vertex(v).unroll(vertices[v].begin(), vertices[v].end());
            return kernels::CellShape(vertices);
          },
          [&space, set](const unsigned int cell) { return !set || set(space.cells()[cell]); }};
}

template <typename Number, typename Kernel>
class ElementByElement : public StagedOperator<Number> {
public:
  template <typename... Arguments>
  ElementByElement(const Space &space, const CellSet &cells, const Arguments &...arguments)
      : space(space), kernel(cell_list(space, cells), arguments...) {}

  unsigned int n_components() const override { return space.n_components(); }
  Partitioner partitioner() const override { return space.partitioner(); }
  std::string description() const override { return space.discretization().name() + " element by element"; }

  void for_each_local_matrix(const Weights &weights,
                             const typename Operator<Number>::MatrixVisitor &visit) const override {
    kernel.for_each_matrix(
        weights, [&](const unsigned int cell, const double *matrix) { visit(space.nodes(cell), matrix); });
  }

  std::size_t memory_consumption() const override { return kernel.memory_consumption(); }

private:
  void add_stage(const Stage stage, const Weights &weights, const Vectors<Number> &dst,
                 const ConstVectors<Number> &src) const override {
    if constexpr (std::is_same_v<Kernel, kernels::ElasticKernel<float>>)
      if (dst.size() == kernels::vectors_at_once) {
        kernels::Several<float> to;
        kernels::Several<const float> from;
        for (unsigned int k = 0; k < dst.size(); ++k) {
          to[k] = dst[k]->begin();
          from[k] = src[k]->begin();
        }
        kernel.add_products(stage, weights, to, from);
        return;
      }
    for (std::size_t k = 0; k < dst.size(); ++k)
      kernel.add_product(stage, weights, dst[k]->begin(), src[k]->begin());
  }

  const Space &space;
  Kernel kernel;
};

/// Exact for the mass matrix.
std::vector<kernels::RulePoint> mass_rule(const Space &space) {
  const dealii::QGaussSimplex<3> rule(space.discretization().degree + 1);
  std::vector<kernels::RulePoint> points;
  for (unsigned int q = 0; q < rule.size(); ++q) {
    const dealii::Point<3> p = rule.point(q);
    points.push_back({{1 - p[0] - p[1] - p[2], p[0], p[1], p[2]}, 6 * rule.weight(q)});
  }
  return points;
}

/// The cells of each material id, if `selected(id)`.
template <typename Selected>
std::vector<std::vector<unsigned int>> cells_by_material(const Space &space, const Selected &selected) {
  std::vector<std::vector<unsigned int>> groups;
  for (unsigned int cell = 0; cell < space.cells().size(); ++cell)
    if (const std::size_t material = space.cells()[cell]->material_id(); selected(material)) {
      groups.resize(std::max(groups.size(), material + 1));
      groups[material].push_back(cell);
    }
  return groups;
}

class GaussPoints : public StretchedPoints {
public:
  GaussPoints(const Space &space, const jiban::Law &law, const std::vector<bool> &selected,
              const CellSet &cells)
      : space(space),
        kernel(cell_list(space, cells),
               cells_by_material(space, [&](const std::size_t id) { return selected.at(id); }),
               [&](const unsigned int cell) {
                 const auto *solids = law.elastic_materials();
                 return solids == nullptr
                            ? 0
                            : kernels::averaged_share(solids->at(space.cells()[cell]->material_id()));
               }) {}

  std::size_t n_blocks() const override { return kernel.n_blocks(); }

  unsigned int material(const std::size_t block) const override {
    return space.cells()[kernel.cell_of(block)]->material_id();
  }

  std::optional<Place> place(const std::size_t block, const unsigned int point) const override {
    const auto [cell, q] = kernel.place(block, point);
    return cell == kernels::none ? std::nullopt : std::optional(Place{cell, q});
  }

  void integrate(Vector<double> &force, const Vector<double> &displacement, const Law &law) const override {
    GhostExchange<double>().overlap({&force}, {&displacement}, [&](const Stage stage) {
      kernel.integrate(stage, force.begin(), displacement.begin(), law, stretch);
    });
  }

  void read(const Vector<double> &displacement, const Reader &reader) const override {
    GhostExchange<double>().overlap(
        {}, {&displacement}, [&](const Stage stage) { kernel.read(stage, displacement.begin(), reader); });
  }

private:
  const Space &space;
  kernels::StressKernel kernel;
};

class MidpointTransfer : public Transfer {
public:
  MidpointTransfer(const Space &quadratic, const Space &linear)
      : kernel(cell_list(quadratic), cell_list(linear),
               linear.n_owned_nodes() + linear.partitioner()->n_ghost_indices() / linear.n_components(),
               linear.n_components()) {}

  void prolongate_and_add(Vector<float> &fine, const Vector<float> &coarse) const override {
    coarse.update_ghost_values();
    kernel.prolongate_and_add(fine.begin(), coarse.begin());
    coarse.zero_out_ghost_values();
  }

  void restrict_to(Vector<float> &coarse, const Vector<float> &fine) const override {
    kernel.restrict_to(coarse.begin(), fine.begin());
    coarse.compress(dealii::VectorOperation::add);
  }

private:
  kernels::MidpointKernel kernel;
};

} // namespace

template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Law &law, const CellSet &cells) {
  const std::function material = [&](const unsigned int index) -> Material {
    const Space::Cell &cell = space.cells()[index];
    return law.cell_materials() != nullptr      ? law.cell_materials()->at(cell->active_cell_index())
           : law.elastic_materials() != nullptr ? law.elastic_materials()->at(cell->material_id())
                                                : Material{1, 0, 1};
  };
  if (law.elastic_materials() != nullptr || (law.cell_materials() != nullptr && law.n_components() == 3))
    return std::make_unique<ElementByElement<Number, kernels::ElasticKernel<Number>>>(space, cells, material);
  return std::make_unique<ElementByElement<Number, kernels::LawKernel<Number>>>(
      space, cells, cells_by_material(space, [](std::size_t) { return true; }), law, mass_rule(space),
      material);
}

template std::unique_ptr<Operator<float>> make_operator(const Space &, const Law &, const CellSet &);
template std::unique_ptr<Operator<double>> make_operator(const Space &, const Law &, const CellSet &);

std::unique_ptr<StretchedPoints> make_material_points(const Space &space, const Law &law,
                                                      const std::vector<bool> &selected,
                                                      const CellSet &cells) {
  return std::make_unique<GaussPoints>(space, law, selected, cells);
}

std::unique_ptr<Transfer> make_transfer(const Space &quadratic, const Space &linear) {
  return std::make_unique<MidpointTransfer>(quadratic, linear);
}

} // namespace jiban::tetrahedral
