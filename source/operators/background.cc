#include "operators/background.h"

#include "base/isotropic_fit.h"
#include "operators/coarsening.h"
#include "operators/octree.h"
#include "operators/transfers.h"

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

namespace {

/// A box then holds about ten nodes of the tetrahedra. Smaller ones cost more and save no iteration.
constexpr unsigned int most_cells_in_box = 250;

/// The springs of a fixed face, in units of the modulus over the size of the box.
constexpr double fixed_face_stiffness = 4;

/// Finds the isotropic material that is nearest to a law in a cell.
class MaterialFinder {
public:
  explicit MaterialFinder(const Law &law) : law(law), block(std::make_unique<LawBlock<double>>()) {}

  CellMaterial of(const Space::Cell &cell) const {
    if (law.cell_materials() != nullptr)
      return (*law.cell_materials())[cell->active_cell_index()];
    if (law.elastic_materials() != nullptr)
      return {(*law.elastic_materials())[cell->material_id()]};
    const unsigned int n = law.n_components();
    const dealii::Point<3> centre = cell->center();
    block->size = 3 * n;
    block->material = cell->material_id();
    for (unsigned int p = 0; p < block->size; ++p)
      for (unsigned int k = 0; k < 9; ++k) {
        block->positions[k % 3][p] = centre[k % 3];
        block->values[k % 3][p] = k % 3 == p ? 1 : 0;
        block->gradients[k][p] = k == p ? 1 : 0;
      }
    law.probe(*block);
    CellMaterial result{
        fit_isotropic(n, [&](const unsigned int a, const unsigned int b) { return block->gradients[a][b]; })};
    for (unsigned int c = 0; c < n; ++c)
      result.density += block->values[c][c] / n;
    return result;
  }

private:
  const Law &law;
  std::unique_ptr<LawBlock<double>> block;
};

/// Some material at a point. Its supports are yet to be divided by the size of their box.
struct Deposit {
  dealii::Point<3> position;
  MaterialAmounts amounts;
};

/// What the boundary conditions on a face add to each of its corners.
MaterialAmounts amounts_on(const Space::Cell &cell, const unsigned int f, const CellMaterial &material,
                           const Model &model) {
  const auto face = cell->face(f);
  const auto rollers = model.constraints.rollers.find(face->boundary_id());
  CellMaterial on_face;
  for (unsigned int c = 0; c < 3; ++c)
    if (model.constraints.fixed.count(face->boundary_id()) > 0 ||
        (rollers != model.constraints.rollers.end() && rollers->second[c]))
      on_face.support[c] =
          fixed_face_stiffness * (material.mu + std::clamp(material.lambda, 0., material.mu));
  MaterialAmounts third = amounts_of(on_face, face->measure() / 3);
  if (model.impedance) {
    const auto [normal, tangential] = model.impedance(face->boundary_id(), cell->material_id());
    third[3] += (normal + 2 * tangential) / 3 * face->measure() / 3;
  }
  return third;
}

// Half of a cell goes to its corners, so that the box of any node has the stiffness that moving it takes.
std::vector<Deposit> deposits_of(const Space &fine, const Law &law, const Model &model) {
  const MaterialFinder finder(law);
  std::vector<Deposit> list;
  std::vector<unsigned int> of_vertex(fine.dof_handler().get_triangulation().n_vertices(), fixed_node);
  const auto add_to_corner = [&](const auto &object, const unsigned int v, const MaterialAmounts &amounts) {
    unsigned int &index = of_vertex[object->vertex_index(v)];
    if (index == fixed_node) {
      index = list.size();
      list.push_back({object->vertex(v), {}});
    }
    accumulate(list[index].amounts, amounts);
  };
  for (const Space::Cell &cell : fine.cells()) {
    const CellMaterial material = finder.of(cell);
    const double volume = cell->measure();
    list.push_back({cell->center(), amounts_of(material, volume / 2)});
    for (unsigned int k = 0; k < 4; ++k) {
      add_to_corner(cell, k, amounts_of(material, volume / 8));
      for (unsigned int v = 0; v < 3 && cell->at_boundary(k); ++v)
        add_to_corner(cell->face(k), v, amounts_on(cell, k, material, model));
    }
  }
  return list;
}

std::vector<CellMaterial> materials_of_boxes(const Octree &tree, const Space &fine, const Law &law,
                                             const Model &model) {
  std::vector<MaterialAmounts> sums(tree.mesh.n_active_cells());
  tree.deliver(deposits_of(fine, law, model), [&](const Octree::Box &box, const Deposit &deposit) {
    accumulate(sums[box->active_cell_index()], deposit.amounts);
  });
  std::vector<CellMaterial> materials(sums.size());
  for (const Octree::Box &box : tree.mesh.active_cell_iterators()) {
    const double size = box->vertex(1)[0] - box->vertex(0)[0];
    CellMaterial &own = materials[box->active_cell_index()] =
        material_of(sums[box->active_cell_index()], size * size * size);
    for (double &support : own.support)
      support /= size;
  }
  return materials;
}

std::unique_ptr<Transfer> transfer_from_boxes(const Octree &tree, const Space &fine, const Space &coarse) {
  struct Request {
    dealii::Point<3> position;
    unsigned int node, rank;
  };
  std::vector<Request> requests;
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(fine.communicator());
  for_each_free_node(fine, [&](const unsigned int cell, const unsigned int i, const unsigned int node) {
    requests.push_back({fine.cells()[cell]->vertex(i), node, rank});
  });
  std::vector<std::vector<Share>> replies(dealii::Utilities::MPI::n_mpi_processes(fine.communicator()));
  tree.deliver(requests, [&](const Octree::Box &box, const Request &request) {
    const dealii::Point<3> unit((request.position - box->vertex(0)) /
                                (box->vertex(1)[0] - box->vertex(0)[0]));
    add_shares(request.node, coarse, coarse.cell_of(box), unit, replies[request.rank]);
  });
  return make_point_transfer(fine, coarse, all_to_all(std::move(replies), fine.communicator()));
}

} // namespace

Hierarchy::Extension make_background(const Space &fine, const Law &law, const Model &model) {
  std::vector<dealii::Point<3>> centres;
  std::array<double, 6> reach; // The lowest coordinates with their signs changed, and the highest.
  reach.fill(-HUGE_VAL);
  for (const Space::Cell &cell : fine.cells()) {
    centres.push_back(cell->center());
    for (unsigned int k = 0; k < 24; ++k)
      reach[k % 6] = std::max(reach[k % 6], (k % 6 < 3 ? -1 : 1) * cell->vertex(k / 6)[k % 3]);
  }
  MPI_Allreduce(MPI_IN_PLACE, reach.data(), 6, MPI_DOUBLE, MPI_MAX, fine.communicator());
  const dealii::BoundingBox<3> bounds(std::pair(dealii::Point<3>(-reach[0], -reach[1], -reach[2]),
                                                dealii::Point<3>(reach[3], reach[4], reach[5])));

  struct Boxes {
    Octree tree;
    std::optional<Body> body = {};
  };
  const std::shared_ptr<Boxes> boxes(new Boxes{{bounds, centres, most_cells_in_box, fine.communicator()}});
  const Body &body = boxes->body.emplace(
      boxes->tree.mesh, Discretization{Element::hexahedron, 1},
      Model{make_cell_law(fine.n_components(), materials_of_boxes(boxes->tree, fine, law, model))});
  return {{boxes, &body}, transfer_from_boxes(boxes->tree, fine, body.space())};
}

} // namespace jiban
