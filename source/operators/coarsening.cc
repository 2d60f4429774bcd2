#include "operators/coarsening.h"

#include "operators/transfers.h"
#include "parallel/all_to_all.h"

#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/multigrid/mg_transfer_global_coarsening.h>

namespace jiban {

namespace {

/// A cell of a space on some rank.
struct RemoteCell {
  dealii::CellId id;
  unsigned int rank, index;
};

/// For each cell of the fine space, the coarse one that equals or holds it. Each rank keeps the directory of
/// a range of ids. deal.II's own would have an entry for every cell that the deepest level could have.
std::vector<RemoteCell> find_coarse_cells(const Space &fine, const Space &coarse) {
  namespace mpi = dealii::Utilities::MPI;
  MPI_Comm communicator = fine.communicator();
  const unsigned int rank = mpi::this_mpi_process(communicator), n_ranks = mpi::n_mpi_processes(communicator);
  const auto by_id = [](const RemoteCell &a, const RemoteCell &b) { return a.id < b.id; };
  const auto list = [&](const Space &space) {
    std::vector<RemoteCell> cells;
    for (const Space::Cell &cell : space.cells())
      cells.push_back({cell->id(), rank, unsigned(cells.size())});
    return cells;
  };
  std::vector<RemoteCell> directory = list(coarse), starts;
  if (!directory.empty())
    starts = {*std::min_element(directory.begin(), directory.end(), by_id)};
  starts = all_to_all(std::vector(n_ranks, starts), communicator);
  std::sort(starts.begin(), starts.end(), by_id);

  // An id comes before those of its children.
  const auto find = [&](const std::vector<RemoteCell> &sorted, const RemoteCell &cell) {
    return *std::prev(std::upper_bound(sorted.begin(), sorted.end(), cell, by_id));
  };
  const auto post = [&](const std::vector<RemoteCell> &cells) {
    std::vector<std::vector<RemoteCell>> by_rank(n_ranks);
    for (const RemoteCell &cell : cells)
      by_rank[find(starts, cell).rank].push_back(cell);
    return all_to_all(std::move(by_rank), communicator);
  };
  directory = post(directory);
  std::sort(directory.begin(), directory.end(), by_id);
  struct Reply {
    unsigned int fine_index;
    RemoteCell coarse;
  };
  std::vector<std::vector<Reply>> replies(n_ranks);
  for (const RemoteCell &cell : post(list(fine)))
    replies[cell.rank].push_back({cell.index, find(directory, cell)});
  std::vector<RemoteCell> result(fine.cells().size());
  for (const Reply &reply : all_to_all(std::move(replies), communicator))
    result[reply.fine_index] = reply.coarse;
  return result;
}

} // namespace

unsigned int count_coarsenings(const dealii::Triangulation<3> &mesh) {
  unsigned int count = mesh.n_global_levels() - 1;
  for (const auto &cell : mesh.active_cell_iterators())
    if (cell->is_locally_owned())
      for (dealii::Triangulation<3>::cell_iterator step = cell; step->level() > 0; step = step->parent())
        if (step->parent()->material_id() != cell->material_id())
          count = std::min<unsigned int>(count, cell->level() - step->level());
  return dealii::Utilities::MPI::min(count, mesh.get_communicator());
}

std::vector<std::shared_ptr<const dealii::Triangulation<3>>>
coarsen_repeatedly(const dealii::Triangulation<3> &mesh) {
  using Forest = dealii::parallel::distributed::Triangulation<3>;
  std::vector<std::shared_ptr<const dealii::Triangulation<3>>> meshes;
  if (dynamic_cast<const Forest *>(&mesh) == nullptr) {
    meshes = dealii::MGTransferGlobalCoarseningTools::create_geometric_coarsening_sequence(mesh);
    std::reverse(meshes.begin(), meshes.end());
    return meshes;
  }
  meshes.emplace_back(&mesh, [](const auto *) {});
  for (const unsigned int count = count_coarsenings(mesh); meshes.size() <= count;) {
    const auto coarser = std::make_shared<Forest>(mesh.get_communicator(), mesh.get_mesh_smoothing());
    coarser->copy_triangulation(*meshes.back());
    // p4est cannot merge siblings of several ranks, and a flag on one of them stops all that follow it.
    const auto is_own = [](const auto &cell) { return cell->is_active() && cell->is_locally_owned(); };
    for (const auto &cell : coarser->active_cell_iterators())
      if (cell->level() > 0) {
        const auto family = cell->parent()->child_iterators();
        if (std::all_of(family.begin(), family.end(), is_own) ||
            std::none_of(family.begin(), family.end(), is_own))
          cell->set_coarsen_flag();
      }
    coarser->execute_coarsening_and_refinement();
    meshes.push_back(coarser);
  }
  return meshes;
}

std::unique_ptr<Transfer> make_mesh_transfer(const Space &fine, const Space &coarse) {
  struct Request {
    dealii::Point<3> unit;
    unsigned int cell, node, rank;
  };
  MPI_Comm communicator = fine.communicator();
  const std::vector<RemoteCell> holders = find_coarse_cells(fine, coarse);
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(communicator);
  std::vector<std::vector<Request>> requests(dealii::Utilities::MPI::n_mpi_processes(communicator));
  for_each_free_node(fine, [&](const unsigned int index, const unsigned int i, const unsigned int node) {
    dealii::Point<3> unit = fine.scalar_element().unit_support_point(i);
    const int level = holders[index].id.get_child_indices().size();
    for (dealii::Triangulation<3>::cell_iterator cell = fine.cells()[index]; cell->level() > level;
         cell = cell->parent())
      unit = dealii::GeometryInfo<3>::child_to_cell_coordinates(
          unit, cell->parent()->child_iterator_to_index(cell), cell->parent()->refinement_case());
    requests[holders[index].rank].push_back({unit, holders[index].index, node, rank});
  });
  std::vector<std::vector<Share>> replies(requests.size());
  for (const Request &request : all_to_all(std::move(requests), communicator))
    add_shares(request.node, coarse, coarse.cells()[request.cell], request.unit, replies[request.rank]);
  return make_point_transfer(fine, coarse, all_to_all(std::move(replies), communicator));
}

MaterialAmounts amounts_of(const CellMaterial &material, const double volume) {
  MaterialAmounts amounts = {material.density,
                             material.lambda,
                             material.mu,
                             material.alpha * material.density,
                             material.beta * material.mu,
                             material.support[0],
                             material.support[1],
                             material.support[2]};
  for (double &amount : amounts)
    amount *= volume;
  return amounts;
}

CellMaterial material_of(const MaterialAmounts &amounts, const double volume) {
  const auto [mass, lambda, mu, of_mass, of_mu, x, y, z] = amounts;
  return {
      {mass / volume, lambda / volume, mu / volume, mass > 0 ? of_mass / mass : 0, mu > 0 ? of_mu / mu : 0},
      {x / volume, y / volume, z / volume}};
}

void accumulate(MaterialAmounts &sum, const MaterialAmounts &more) {
  std::transform(sum.begin(), sum.end(), more.begin(), sum.begin(), std::plus<>());
}

std::vector<CellMaterial> coarsen_materials(const Space &fine, const Space &coarse,
                                            const std::vector<CellMaterial> &materials) {
  struct Part {
    unsigned int cell;
    MaterialAmounts amounts;
  };
  const std::vector<RemoteCell> holders = find_coarse_cells(fine, coarse);
  std::vector<std::vector<Part>> parts(dealii::Utilities::MPI::n_mpi_processes(fine.communicator()));
  for (unsigned int index = 0; index < holders.size(); ++index) {
    const double volume = fine.cells()[index]->measure();
    CellMaterial own = materials[fine.cells()[index]->active_cell_index()];
    for (double &support : own.support)
      support *= std::cbrt(volume);
    parts[holders[index].rank].push_back({holders[index].index, amounts_of(own, volume)});
  }
  std::vector<MaterialAmounts> sums(coarse.cells().size());
  for (const Part &part : all_to_all(std::move(parts), fine.communicator()))
    accumulate(sums[part.cell], part.amounts);
  std::vector<CellMaterial> result(coarse.dof_handler().get_triangulation().n_active_cells());
  for (unsigned int index = 0; index < sums.size(); ++index) {
    const double volume = coarse.cells()[index]->measure();
    CellMaterial &own = result[coarse.cells()[index]->active_cell_index()] = material_of(sums[index], volume);
    for (double &support : own.support)
      support /= std::cbrt(volume);
  }
  return result;
}

} // namespace jiban
