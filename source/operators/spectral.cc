#include "operators/spectral.h"

#include "kernels/spectral_kernel.h"
#include "operators/ghost_exchange.h"
#include "operators/hanging_cells.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_q.h>

namespace jiban::spectral {

namespace {

using kernels::Stage;

bool is_box(const Space &space, const Space::Cell &cell) {
  const dealii::Tensor<1, 3> diagonal = cell->vertex(7) - cell->vertex(0);
  for (unsigned int v = 1; v < 7; ++v)
    for (unsigned int axis = 0; axis < 3; ++axis)
      if (std::abs(cell->vertex(v)[axis] - cell->vertex(0)[axis] - (v >> axis & 1) * diagonal[axis]) >
          1e-10 * diagonal.norm())
        return false;
  return dynamic_cast<const dealii::MappingQ<3> &>(space.mapping()).get_degree() == 1;
}

/// Two kernels: for the cells without hanging nodes, and for those with. A cell of several materials is
/// listed once for each.
template <typename Number>
class Cells {
public:
  Cells(const Space &space, const Model &model, const std::vector<Material> &solids,
        const std::vector<bool> &selected, const CellSet &set) {
    std::array<std::vector<unsigned int>, 2> nodes;
    std::array<std::vector<kernels::SpectralGroup>, 2> groups;
    for (auto &list : groups)
      for (std::size_t k = 0; k < 2 * solids.size(); ++k)
        list.push_back({solids[k / 2], k % 2 == 1, {}});
    const NodeMaterials materials(space, model);
    for (unsigned int index = 0; index < space.cells().size(); ++index)
      if (const Space::Cell &cell = space.cells()[index]; !set || set(cell)) {
        const auto own = space.nodes(index);
        const bool hangs = std::any_of(own.begin(), own.end(),
                                       [&](const unsigned int node) { return space.is_hanging(node); });
        const std::vector<unsigned int> within = materials.of(cell);
        for (const unsigned int material :
             within.empty() ? std::set{cell->material_id()} : std::set(within.begin(), within.end()))
          if (selected.at(material)) {
            for (const unsigned int node : own)
              nodes[hangs].push_back(hangs ? hanging.add(space, node) : node);
            groups[hangs][2 * material + (within.empty() && is_box(space, cell) ? 1 : 0)].cells.push_back(
                listed[hangs].size());
            listed[hangs].push_back({index, material});
          }
      }

    const dealii::QGaussLobatto<1> line(space.discretization().degree + 1);
    std::vector<double> points;
    for (const dealii::Point<1> &point : line.get_points())
      points.push_back(point[0]);
    dealii::FEValues<3> values(space.mapping(), space.scalar_element(), dealii::Quadrature<3>(line),
                               dealii::update_inverse_jacobians);
    for (const unsigned int kind : {0, 1})
      all.emplace_back(
          kernels::CellList{
              space.nodes_per_cell(), kind == 0 ? space.n_owned_nodes() : hanging.size(), nodes[kind], {}},
          groups[kind], kernels::LobattoRule<Number>(points, line.get_weights()),
          [&](const unsigned int cell) {
            const auto [index, material] = listed[kind][cell];
            return shapes_of(space, space.cells()[index], materials.of(space.cells()[index]), material,
                             values);
          });
  }

  /// Calls `work(kind, stage, dst, src)` for the kernels that have cells in a stage.
  template <typename Work>
  void run(const Stage stage, Number *dst, const Number *src, const Work &work) const {
    work(0, stage, dst, src);
    if (stage == Stage::with_ghosts && hanging.size() > 0)
      hanging.apply(dst, src, [&](Number *forces, const Number *values) {
        work(1, Stage::before_ghosts, forces, values);
      });
  }

  std::vector<kernels::SpectralKernel<Number>> all;
  struct Listed {
    unsigned int cell, material; ///< The first is in the space.
  };

  std::array<std::vector<Listed>, 2> listed; ///< By kernel.

private:
  static std::vector<kernels::PointShape<double>> shapes_of(const Space &space, const Space::Cell &cell,
                                                            const std::vector<unsigned int> &within,
                                                            const unsigned int material,
                                                            dealii::FEValues<3> &values) {
    if (within.empty() && is_box(space, cell)) {
      const dealii::Tensor<1, 3> d = cell->vertex(7) - cell->vertex(0);
      return {{{{{1 / d[0], 0, 0}, {0, 1 / d[1], 0}, {0, 0, 1 / d[2]}}}, d[0] * d[1] * d[2], 1}};
    }
    values.reinit(dealii::Triangulation<3>::cell_iterator(cell));
    std::vector<kernels::PointShape<double>> shapes(values.n_quadrature_points);
    for (unsigned int q = 0; q < shapes.size(); ++q) {
      for (unsigned int k = 0; k < 9; ++k)
        shapes[q].gradients[k / 3][k % 3] = values.inverse_jacobian(q)[k / 3][k % 3];
      shapes[q].volume = 1 / values.inverse_jacobian(q).determinant();
      shapes[q].presence = within.empty() || within[q] == material ? 1 : 0;
    }
    return shapes;
  }

  HangingCells<Number> hanging;
};

template <typename Number>
class SpectralOperator : public StagedOperator<Number> {
public:
  SpectralOperator(const Space &space, const Model &model, const std::vector<Material> &solids,
                   const std::vector<bool> &selected, const CellSet &set)
      : space(space), cells(space, model, solids, selected, set) {}

  unsigned int n_components() const override { return 3; }
  Partitioner partitioner() const override { return space.partitioner(); }
  std::string description() const override { return space.discretization().name() + " spectral"; }
  std::size_t memory_consumption() const override {
    return cells.all[0].memory_consumption() + cells.all[1].memory_consumption();
  }

  void for_each_local_matrix(const Weights &,
                             const typename Operator<Number>::MatrixVisitor &) const override {
    throw InputError("A spectral model is for explicit steps, and has no matrices for a solver. Set its "
                     "`spectral` to false.");
  }

private:
  void add_stage(const Stage stage, const Weights &weights, const Vectors<Number> &dst,
                 const ConstVectors<Number> &src) const override {
    for (std::size_t k = 0; k < dst.size(); ++k)
      cells.run(stage, dst[k]->begin(), src[k]->begin(),
                [&](const unsigned int kind, const Stage own, Number *to, const Number *from) {
                  cells.all[kind].add_product(own, weights, to, from);
                });
  }

  const Space &space;
  Cells<Number> cells;
};

class LobattoPoints : public StretchedPoints {
public:
  LobattoPoints(const Space &space, const Model &model, const std::vector<bool> &selected, const CellSet &set)
      : cells(space, model, *model.law->elastic_materials(), selected, set) {}

  std::size_t n_blocks() const override { return cells.all[0].n_blocks() + cells.all[1].n_blocks(); }

  unsigned int material(const std::size_t block) const override {
    const auto [kind, own] = find(block);
    return cells.listed[kind][cells.all[kind].first_cell(own)].material;
  }

  std::optional<Place> place(const std::size_t block, const unsigned int point) const override {
    const auto [kind, own] = find(block);
    const auto [cell, q] = cells.all[kind].place(own, point);
    return cell == kernels::none ? std::nullopt : std::optional(Place{cells.listed[kind][cell].cell, q});
  }

  void integrate(Vector<double> &force, const Vector<double> &displacement, const Law &law) const override {
    visit({&force}, displacement, law);
  }

  void read(const Vector<double> &displacement, const Reader &reader) const override {
    visit({}, displacement,
          [&](const std::size_t block, const TensorBlock &strain, TensorBlock &) { reader(block, strain); });
  }

private:
  /// The kernel of a block, and its number there.
  std::pair<unsigned int, std::size_t> find(const std::size_t block) const {
    const unsigned int kind = block < cells.all[0].n_blocks() ? 0 : 1;
    return {kind, block - kind * cells.all[0].n_blocks()};
  }

  void visit(const Vectors<double> &forces, const Vector<double> &displacement, const Law &law) const {
    const Law of_second = [&](const std::size_t block, const TensorBlock &strain, TensorBlock &stress) {
      law(cells.all[0].n_blocks() + block, strain, stress);
    };
    const kernels::Stretch stretch_of_second =
        !stretch ? stretch : [&](const std::size_t block, const bool at_nodes, auto *fields) {
          stretch(cells.all[0].n_blocks() + block, at_nodes, fields);
        };
    GhostExchange<double>().overlap(forces, {&displacement}, [&](const Stage stage) {
      cells.run(stage, forces.empty() ? nullptr : forces[0]->begin(), displacement.begin(),
                [&](const unsigned int kind, const Stage own, double *to, const double *from) {
                  cells.all[kind].integrate(own, to, from, kind == 0 ? law : of_second,
                                            kind == 0 ? stretch : stretch_of_second);
                });
    });
  }

  Cells<double> cells;
};

} // namespace

NodeMaterials::NodeMaterials(const Space &space, const Model &model) : model(model) {
  if (!model.spectral || !model.materials_within || space.discretization().element != Element::hexahedron)
    return;
  const dealii::QGaussLobatto<1> line(space.discretization().degree + 1);
  std::vector<dealii::Point<1>> along;
  double start = 0;
  for (const double weight : line.get_weights()) {
    along.emplace_back(start + weight / 2);
    start += weight;
  }
  middles = dealii::Quadrature<3>(dealii::Quadrature<1>(along, line.get_weights())).get_points();
}

template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Model &model,
                                                const std::vector<Material> &solids, const CellSet &cells) {
  std::vector<bool> selected(solids.size());
  std::transform(solids.begin(), solids.end(), selected.begin(), [](const Material &solid) {
    return solid.density != 0 || solid.lambda != 0 || solid.mu != 0;
  });
  return std::make_unique<SpectralOperator<Number>>(space, model, solids, selected, cells);
}

template std::unique_ptr<Operator<float>> make_operator(const Space &, const Model &,
                                                        const std::vector<Material> &, const CellSet &);
template std::unique_ptr<Operator<double>> make_operator(const Space &, const Model &,
                                                         const std::vector<Material> &, const CellSet &);

std::unique_ptr<StretchedPoints> make_material_points(const Space &space, const Model &model,
                                                      const std::vector<bool> &selected,
                                                      const CellSet &cells) {
  return std::make_unique<LobattoPoints>(space, model, selected, cells);
}

} // namespace jiban::spectral
