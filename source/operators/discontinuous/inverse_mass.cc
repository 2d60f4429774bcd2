#include "operators/discontinuous/discontinuous.h"
#include "operators/model_checks.h"
#include "operators/point_geometry.h"

namespace jiban::discontinuous {

namespace {

/// With as many Gauss points as nodes, the mass matrix of a cell is B^T W B, where B is square and W
/// diagonal.
class CellMasses {
public:
  CellMasses(const Space &space, const std::function<double(const Space::Cell &)> &density)
      : layout(space.partitioner()), n_components(space.n_components()),
        line(space.discretization().degree + 1), rule(cell_rule(Element::hexahedron, line)),
        from_gauss(lagrange_table(gauss_points(line), lobatto_nodes(line - 1))),
        back(from_gauss.transposed()) {
    Mapper mapper(space);
    const CellNodes nodes(space);
    auto maker = access_maker<double>(space);
    for (const std::vector<unsigned int> &cells :
         form_batches(space, kernels::lanes<double>, [](unsigned int) { return 0; })) {
      std::vector<Mapper::CellMap> maps(cells.size());
      std::vector<Mapper::Lane> lanes;
      std::vector<std::optional<kernels::NodeShares>> shares;
      for (const unsigned int cell : cells) {
        lanes.push_back({&(maps[lanes.size()] = mapper.map_of(space.cells()[cell]))});
        shares.emplace_back(nodes.own(cell));
      }
      Cells &batch = batches.emplace_back();
      batch.access = maker.make(shares, space.nodes_per_cell());
      for (const auto &shape : mapper.geometry<double>(lanes, rule, false).shapes) {
        Real &factor = batch.factors.emplace_back();
        for (unsigned int lane = 0; lane < cells.size(); ++lane)
          if (const double mass = shape.measure[lane] * density(space.cells()[cells[lane]]); mass > 0)
            factor[lane] = 1 / mass;
      }
    }
    for (double &weight : rule.weights)
      weight = 1 / weight;
  }

  void operator()(Vector<double> &dst, const Vector<double> &src) const {
    check_vector(dst, layout);
    check_vector(src, layout);
    const unsigned int size = rule.weights.size();
    std::vector<Real> values(std::size_t(n_components) * size);
    const auto along_axes = [&](const kernels::LineTable<double> &table) {
      for (unsigned int before = 1; before < size; before *= line)
        kernels::sweep(table, before, values.size() / before / line, values.data(), values.data());
    };
    std::fill(dst.begin(), dst.end(), 0);
    src.update_ghost_values();
    for (const auto &[access, factors] : batches) {
      access.read(src.begin(), values.data());
      along_axes(back);
      for (unsigned int c = 0; c < n_components; ++c)
        for (unsigned int q = 0; q < size; ++q)
          values[c * size + q] *= rule.weights[q] * factors[factors.size() == 1 ? 0 : q];
      along_axes(from_gauss);
      access.add(values.data(), dst.begin());
    }
    dst.compress(dealii::VectorOperation::add);
    src.zero_out_ghost_values();
  }

private:
  using Real = kernels::Pack<double>;

  struct Cells {
    kernels::LaneAccess<double> access;
    std::vector<Real> factors;
  };

  Partitioner layout;
  unsigned int n_components, line;
  PointRule rule; ///< With the inverses of its weights.
  kernels::LineTable<double> from_gauss, back;
  std::vector<Cells> batches;
};

} // namespace

InverseMass make_inverse_mass(const Space &space, const std::function<double(const Space::Cell &)> &density) {
  return CellMasses(space, density);
}

} // namespace jiban::discontinuous
