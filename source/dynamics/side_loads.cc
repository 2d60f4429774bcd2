#include "dynamics/side_loads.h"

#include "dynamics/soil_columns.h"
#include "operators/dashpots.h"
#include "operators/quadrature.h"

#include <jiban/integrators/attachment.h>
#include <jiban/operators/fields.h>

#include <deal.II/dofs/dof_accessor.h>

#include <map>

namespace jiban {

namespace {

/// The operator's dashpots resist the motion relative to the frame. This adds the frame's own.
class AbsorbingSides : public Attachment {
public:
  AbsorbingSides(const Ground &ground, const Space &space) {
    const ImpedanceMap all = ground.elastic_model().impedance;
    const Dashpots<double> dashpots(
        space, [&](const dealii::types::boundary_id id, const dealii::types::material_id layer) {
          return id == boundary::side ? all(id, layer) : Impedance{};
        });
    Triplets terms;
    for (const auto &[node, matrix] : dashpots.blocks())
      for (unsigned int k = 0; k < 9; ++k)
        if (matrix[k] != 0)
          terms.push_back({k % 3, 3 * node + k / 3, matrix[k]});
    link = {space.partitioner(), 3, std::move(terms)};
  }

  bool find_loads(const Step &step, Values &forces) override {
    for (unsigned int c = 0; c < 3; ++c)
      forces[c] = -step.frame[c].velocity;
    return true;
  }
};

/// The traction of the free field's stress, and the free field's side of the dashpots. Each face has the
/// column under its middle, and each rank runs the columns of its own faces.
class FreeFieldSides : public Attachment {
public:
  FreeFieldSides(const Ground &ground, const Space &space, const SoilLaws &laws,
                 const SteppingSettings &settings)
      : free_field(ground) {
    const auto for_each_share = [&](const auto &use) {
      for_each_boundary_share(space, boundary::side, [&](const BoundaryShare &share) {
        // A vertical line on a curved wall would leave the ground on its way down, so the column lies a
        // little inside.
        const dealii::BoundingBox<3> box = share.face->bounding_box();
        const auto [narrow, wide] = std::minmax({box.side_length(0), box.side_length(1)});
        const dealii::Point<3> place = box.center() - (narrow > 1e-6 * wide ? wide / 3 : 0) * share.normal;
        if (const auto column = free_field.choose(
                place[0], place[1], Archive::key(space.cells()[share.cell]->id(), share.face_number)))
          use(share, *column);
      });
    };
    for_each_share([](const BoundaryShare &, unsigned int) {});
    free_field.set_up(ground, laws, settings);
    const SoilColumns *const columns = free_field.columns.get();

    const Vector<double> positions = interpolate(space, [](const dealii::Point<3> &p) { return p; });
    positions.update_ghost_values();
    const ImpedanceMap impedance = ground.elastic_model().impedance;
    std::map<Key, dealii::Tensor<1, 3>> areas;
    std::map<Key, Dashpot> dashpots;
    std::map<unsigned int, unsigned int> row_of_node;
    Triplets terms;
    for_each_share([&](const BoundaryShare &share, const unsigned int column) {
      const unsigned int row = row_of_node.try_emplace(share.node, terms.size()).first->second;
      for (unsigned int c = 0; terms.size() < row + 3; ++c)
        terms.push_back({row + c, 3 * share.node + c, 1});

      // Within an element the column's stress is the line through its two Gauss points.
      const auto [element, fraction] = columns->geometry().locate(column, share.position[2], share.material);
      const auto [first, second] = Columns::gauss_points;
      const double upper = (fraction - first) / (second - first);
      areas[{row, 2 * element}] += (1 - upper) * share.area * share.normal;
      areas[{row, 2 * element + 1}] += upper * share.area * share.normal;

      const auto [dashpot, is_new] = dashpots.try_emplace({row, column});
      if (is_new)
        dashpot->second.place =
            columns->geometry().locate(column, positions.local_element(3 * share.node + 2));
      dashpot->second.matrix +=
          share.area * impedance_tensor(impedance(boundary::side, share.material), share.normal);
    });
    area_list.assign(areas.begin(), areas.end());
    dashpot_list.assign(dashpots.begin(), dashpots.end());
    link = {space.partitioner(), terms.size(), terms};
  }

  void start(const State &state) override { free_field.start(state); }

  bool find_loads(const Step &step, Values &forces) override {
    if (!free_field.try_step(step, link.communicator))
      return false;
    SoilColumns *const columns = free_field.columns.get();
    if (columns == nullptr)
      return true;
    const auto add_force = [&](const unsigned int row, const dealii::Tensor<1, 3> &force) {
      for (unsigned int c = 0; c < 3; ++c)
        forces[row + c] += force[c];
    };
    const auto stresses = columns->trial_stresses();
    for (const auto &[key, area] : area_list)
      add_force(key.first, stresses[key.second] * area);
    for (const auto &[key, dashpot] : dashpot_list) {
      const auto [x, y, z] =
          columns->geometry().value(dashpot.place, columns->time_loop().trial_state().velocity);
      add_force(key.first, dashpot.matrix * dealii::Tensor<1, 3>({x, y, z}));
    }
    return true;
  }

  void accept() override { free_field.commit(); }
  void serialize(Archive &archive) override { free_field.serialize(archive); }

private:
  using Key = std::pair<unsigned int, unsigned int>;

  struct Dashpot {
    Columns::Place place;
    dealii::Tensor<2, 3> matrix;
  };

  FreeField free_field;

  /// By a node's first row and a Gauss point of a column: what turns the stress there into a force on the
  /// node.
  std::vector<std::pair<Key, dealii::Tensor<1, 3>>> area_list;
  std::vector<std::pair<Key, Dashpot>> dashpot_list; ///< By that row and column.
};

} // namespace

std::unique_ptr<Part> make_side_loads(const Ground &ground, const Space &space, const SoilLaws &laws,
                                      const SteppingSettings &settings) {
  const bool has_sides = !ground.plan->uniform[0] || !ground.plan->uniform[1];
  if (has_sides && ground.sides == Sides::free_field)
    return std::make_unique<FreeFieldSides>(ground, space, laws, settings);
  if (has_sides && ground.sides == Sides::absorbing)
    return std::make_unique<AbsorbingSides>(ground, space);
  return std::make_unique<Attachment>();
}

} // namespace jiban
