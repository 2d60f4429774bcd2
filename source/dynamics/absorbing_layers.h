#pragma once

#include "dynamics/soil_columns.h"
#include "operators/stretched_points.h"

#include <deal.II/base/aligned_vector.h>

namespace jiban {

/// The forces of the cells in a ground's absorbing layers, for explicit steps.
///
/// They are a multiaxial perfectly matched layer (Meza-Fajardo and Papageorgiou 2008) with a frequency shift.
/// Each derivative along an axis j is divided by s_j = 1 + d_j / (shift + i omega):
///
///     strain = sym(sum_j e_j (du/dx_j) / s_j),    density a = sum_j (d stress_j / dx_j) / s_j.
///
/// The first division is a filter at the quadrature points, and the second one at the nodes, so mass and
/// stable step stay those of plain cells. The soil yields and relaxes under the stretched strain as it does
/// inside. The free field does not vary sideways, and is spared by the vertical filters.
class AbsorbingLayers : public Part {
public:
  /// The body must outlive it.
  AbsorbingLayers(const Ground &ground, const Body &body, const SoilLaws &laws,
                  const SteppingSettings &settings);

  void start(const State &state) override;
  bool begin_step(const Step &step, Vector<double> &load) override;
  bool responds() const override { return true; }
  double stiffening() const override { return soil->stiffening(); }
  void add_response(const Vector<double> &displacement, Vector<double> &force) override;
  void commit(const State &state) override;
  void serialize(Archive &archive) override;

private:
  static constexpr unsigned int n_lanes = kernels::lanes<double>;
  using Floats = kernels::Pack<float, n_lanes>;

  /// At one point or node of each cell in a batch.
  struct Filter {
    std::array<Floats, 3> rates; ///< d_j.
    std::array<kernels::Vector3<Floats>, 3> memories;
    Floats weight;                                ///< On the free field: 1, or the node's mass in the cell.
    std::array<unsigned int, n_lanes> references; ///< Into `free_values`.
  };

  /// Where the free field gives its vertical derivative, or at a node its acceleration.
  struct Reference {
    Columns::Place place;
    bool at_node;
  };

  /// A cell of several materials lies in several batches.
  struct Lane {
    unsigned int cell, material;
    std::size_t first_filter;
    unsigned int lane;
  };

  void find_lanes();
  void set_filters(const Ground &ground, const Body &body,
                   const std::vector<std::optional<unsigned int>> &columns);
  void apply_filters(std::size_t block, bool at_nodes, kernels::Vector3<kernels::Pack<double>> *fields);

  const Space &space;
  unsigned int n_points, n_nodes, blocks_per_batch;
  std::shared_ptr<StretchedPoints> points;
  std::unique_ptr<InelasticSoil> soil;
  FreeField free_field;

  std::vector<Lane> lanes;               ///< Sorted by cell.
  dealii::AlignedVector<Filter> filters; ///< By batch: its points, and then its nodes.
  std::vector<Reference> references;
  std::vector<kernels::Vector3<float>> free_values; ///< Zero, and then those of the references.
  bool is_shaken = false;
  float shift, half_step = 0;
  float filter_time = 0; ///< Half the step while the filters advance, and otherwise zero.
};

/// Tells which cells reach into the absorbing layers of a plan. Empty if it has none.
CellSet absorbing_cells(const MeshPlan &plan);

} // namespace jiban
