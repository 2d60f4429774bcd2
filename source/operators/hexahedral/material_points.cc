#include "operators/hexahedral/hexahedral.h"
#include "operators/hexahedral/setup.h"
#include "operators/hexahedral/volume_average.h"

namespace jiban::hexahedral {

namespace {

class GaussPoints : public MaterialPoints {
public:
  GaussPoints(const Space &space, const jiban::Law &law, const std::vector<bool> &selected) {
    if (std::count(selected.begin(), selected.end(), true) == 0)
      return;
    set_up(data, space, false);
    idle = false;
    if (data.n_cell_batches() > 0) {
      evaluator = Evaluator<double, 3>::make(data);
      n_points = data.get_n_q_points();
      volumes = std::make_unique<VolumeAverage<double>>(data);
    }
    for (unsigned int batch = 0; batch < data.n_cell_batches(); ++batch) {
      first_block.push_back(materials.size());
      averaged.push_back(law.averages_volume(material_of(data, batch)));
      if (selected.at(material_of(data, batch)))
        materials.insert(materials.end(), (n_points + per_block - 1) / per_block, material_of(data, batch));
    }
    first_block.push_back(materials.size());
    own_index.resize(space.dof_handler().get_triangulation().n_active_cells());
    for (unsigned int cell = 0; cell < space.cells().size(); ++cell)
      own_index[space.cells()[cell]->active_cell_index()] = cell;
  }

  std::size_t n_blocks() const override { return materials.size(); }
  unsigned int material(const std::size_t block) const override { return materials[block]; }

  std::optional<Place> place(const std::size_t block, const unsigned int point) const override {
    const unsigned int batch = std::upper_bound(first_block.begin(), first_block.end(), block) -
                               first_block.begin() - 1,
                       q = (block - first_block[batch]) * per_block + point / width;
    if (q >= n_points || point % width >= data.n_active_entries_per_cell_batch(batch))
      return std::nullopt;
    return Place{own_index[data.get_cell_iterator(batch, point % width)->active_cell_index()], q};
  }

  void integrate(Vector<double> &force, const Vector<double> &displacement, const Law &law) const override {
    if (idle)
      return;
    dealii::AlignedVector<TensorBlock> stresses((n_points + per_block - 1) / per_block);
    const auto on_block = [&](const std::size_t block, const unsigned int first, const TensorBlock &strain) {
      law(block, strain, stresses[first / per_block]);
    };
    data.cell_loop<Vector<double>, Vector<double>>(
        [&](const auto &, auto &, const auto &, const auto &range) {
          for (unsigned int batch = range.first; batch < range.second; ++batch)
            if (for_each_block(batch, displacement, on_block)) {
              submit(stresses, averaged[batch]);
              evaluator->integrate(dealii::EvaluationFlags::gradients);
              evaluator->access().distribute_local_to_global(force);
            }
        },
        force, displacement);
  }

  void read(const Vector<double> &displacement, const Reader &reader) const override {
    if (idle)
      return;
    displacement.update_ghost_values();
    for (unsigned int batch = 0; batch < data.n_cell_batches(); ++batch)
      for_each_block(
          batch, displacement,
          [&](const std::size_t block, unsigned int, const TensorBlock &strain) { reader(block, strain); });
    displacement.zero_out_ghost_values();
  }

private:
  static constexpr unsigned int width = Wide<double>::size(), per_block = points_per_block / width;

  void submit(const dealii::AlignedVector<TensorBlock> &stresses, const bool smoothed) const {
    const auto component = [&](const unsigned int c, const unsigned int q) {
      Wide<double> value;
      value.load(&stresses[q / per_block][c][q % per_block * width]);
      return value;
    };
    const auto pressure = [&](const unsigned int q) {
      return (component(0, q) + component(1, q) + component(2, q)) * (1. / 3);
    };
    if (smoothed) {
      for (unsigned int q = 0; q < n_points; ++q)
        volumes->values[q] = pressure(q);
      volumes->project(volumes->values);
    }
    for (unsigned int q = 0; q < n_points; ++q) {
      const Wide<double> change = smoothed ? volumes->values[q] - pressure(q) : Wide<double>(0.);
      dealii::Tensor<1, 3, dealii::Tensor<1, 3, Wide<double>>> tensor;
      for (unsigned int i = 0; i < 3; ++i) {
        tensor[i][i] = component(i, q) + change;
        tensor[i][(i + 1) % 3] = tensor[(i + 1) % 3][i] = component(3 + i, q);
      }
      evaluator->access().submit_gradient(tensor, q);
    }
  }

  /// Calls `visit(block, first point, strain)` for the blocks of a batch, and tells whether it has any.
  template <typename Visit>
  bool for_each_block(const unsigned int batch, const Vector<double> &displacement,
                      const Visit &visit) const {
    if (first_block[batch] == first_block[batch + 1])
      return false;
    evaluator->reinit(batch);
    evaluator->access().read_dof_values(displacement);
    evaluator->evaluate(dealii::EvaluationFlags::gradients);
    if (averaged[batch])
      volumes->smooth_strain(evaluator->access());
    for (unsigned int first = 0; first < n_points; first += per_block) {
      TensorBlock strain{};
      for (unsigned int q = first; q < std::min(first + per_block, n_points); ++q) {
        const auto g = evaluator->access().get_gradient(q);
        const Wide<double> change = averaged[batch]
                                        ? (volumes->values[q] - g[0][0] - g[1][1] - g[2][2]) * (1. / 3)
                                        : Wide<double>(0.);
        for (unsigned int i = 0; i < 3; ++i) {
          (g[i][i] + change).store(&strain[i][(q - first) * width]);
          (g[i][(i + 1) % 3] + g[(i + 1) % 3][i]).store(&strain[3 + i][(q - first) * width]);
        }
      }
      visit(first_block[batch] + first / per_block, first, strain);
    }
    return true;
  }

  bool idle = true; ///< No material is selected, on any rank.
  MatrixFree<double> data;
  std::unique_ptr<Evaluator<double, 3>> evaluator;
  std::unique_ptr<VolumeAverage<double>> volumes;
  unsigned int n_points = 0;
  std::vector<bool> averaged;           ///< By batch.
  std::vector<std::size_t> first_block; ///< By batch.
  std::vector<unsigned int> materials;  ///< By block.
  std::vector<unsigned int> own_index;  ///< By active cell.
};

} // namespace

std::unique_ptr<MaterialPoints> make_material_points(const Space &space, const Law &law,
                                                     const std::vector<bool> &selected) {
  return std::make_unique<GaussPoints>(space, law, selected);
}

} // namespace jiban::hexahedral
