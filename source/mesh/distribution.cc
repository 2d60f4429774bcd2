#include "mesh/distribution.h"

#include "parallel/all_to_all.h"

#include <deal.II/distributed/fully_distributed_tria.h>
#include <deal.II/grid/tria_accessor.h>
#include <deal.II/grid/tria_iterator.h>

#include <boost/serialization/utility.hpp>

#include <algorithm>

namespace jiban {

namespace {

struct PlacedCell {
  Tetrahedron cell;
  std::uint64_t key; ///< Its place on the curve.
  unsigned int id, owner;
};

using PlacedCells = std::vector<PlacedCell>;

/// The curve halves along x and y before z, so that the ranks share the yielding soil at the top.
std::uint64_t curve_key(const Tetrahedron &cell, const std::array<Position, 2> &bounds) {
  const double extent =
      std::max({bounds[1][0] - bounds[0][0], bounds[1][1] - bounds[0][1], bounds[1][2] - bounds[0][2]});
  std::array<int, 3> point;
  for (unsigned int axis = 0; axis < 3; ++axis) {
    const auto &p = cell.positions;
    const double centre = (p[0][axis] + p[1][axis] + p[2][axis] + p[3][axis]) / 4;
    point[2 - axis] = static_cast<int>(std::clamp((centre - bounds[0][axis]) / extent, 0., 1.) * 0x1fffff);
  }
  return morton_key(point);
}

/// Gives each rank an equally costly stretch of the curve, judged by a sample of the cells, in the curve's
/// order.
PlacedCells sort_along_curve(PlacedCells cells, const std::size_t n_cells, const CellCost &cost,
                             MPI_Comm communicator) {
  const std::size_t n_ranks = dealii::Utilities::MPI::n_mpi_processes(communicator),
                    stride = 1 + n_cells / std::max<std::size_t>(1 << 16, 1024 * n_ranks);
  std::vector<std::pair<std::uint64_t, double>> own, samples;
  std::vector<std::uint64_t> splits;
  // An odd stride keeps the sample out of step with the cells' patterns, which repeat in powers of two.
  for (const PlacedCell &placed : cells)
    if (placed.id % (stride | 1) == 0)
      own.emplace_back(placed.key, cost ? cost(placed.cell.layer, placed.cell.thickness()) : 1);
  for (const auto &some : dealii::Utilities::MPI::all_gather(communicator, own))
    samples.insert(samples.end(), some.begin(), some.end());
  std::sort(samples.begin(), samples.end());
  double total = 0;
  for (auto &sample : samples)
    sample.second = total += sample.second;
  for (std::size_t rank = 1; rank < n_ranks; ++rank)
    splits.push_back(std::partition_point(samples.begin(), samples.end(), [&](const auto &sample) {
                       return sample.second * n_ranks <= total * rank;
                     })->first);

  std::vector<PlacedCells> by_owner(n_ranks);
  for (PlacedCell &placed : std::exchange(cells, {})) {
    placed.owner = std::upper_bound(splits.begin(), splits.end(), placed.key) - splits.begin();
    by_owner[placed.owner].push_back(placed);
  }
  cells = all_to_all(std::move(by_owner), communicator);
  std::sort(cells.begin(), cells.end(),
            [](const auto &a, const auto &b) { return std::tie(a.key, a.id) < std::tie(b.key, b.id); });
  return cells;
}

/// The cells of other ranks that share a vertex with these. A vertex's users meet on the rank that its number
/// names.
PlacedCells find_ghosts(const PlacedCells &cells, MPI_Comm communicator) {
  using Use = std::array<std::uint64_t, 2>; // A vertex, and a rank that has it.
  const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(communicator);
  std::vector<std::vector<Use>> questions(n_ranks), answers(n_ranks);
  std::unordered_map<std::uint64_t, std::vector<unsigned int>> users, others;
  for (const PlacedCell &placed : cells)
    for (const std::uint64_t vertex : placed.cell.vertices)
      if (others.try_emplace(vertex).second)
        questions[vertex % n_ranks].push_back({vertex, placed.owner});
  for (const auto &[vertex, rank] : all_to_all(std::move(questions), communicator)) {
    for (const unsigned int other : users[vertex]) {
      answers[rank].push_back({vertex, other});
      answers[other].push_back({vertex, rank});
    }
    users[vertex].push_back(rank);
  }
  for (const auto &[vertex, rank] : all_to_all(std::move(answers), communicator))
    others[vertex].push_back(rank);

  std::vector<PlacedCells> copies(n_ranks);
  for (const PlacedCell &placed : cells)
    for (const std::uint64_t vertex : placed.cell.vertices)
      for (const unsigned int rank : others[vertex])
        if (copies[rank].empty() || copies[rank].back().id != placed.id)
          copies[rank].push_back(placed);
  return all_to_all(std::move(copies), communicator);
}

} // namespace

LocalTetrahedra::LocalTetrahedra(MPI_Comm communicator)
    : rank(dealii::Utilities::MPI::this_mpi_process(communicator)) {
  description.comm = communicator;
  description.settings = dealii::TriangulationDescription::Settings::default_setting;
  description.smoothing = dealii::Triangulation<3>::none;
}

bool LocalTetrahedra::touches(const Tetrahedron &cell) const {
  return std::any_of(cell.vertices.begin(), cell.vertices.end(), [&](const std::uint64_t vertex) {
    const auto known = vertex_numbers.find(vertex);
    return known != vertex_numbers.end() && known->second < n_own_vertices;
  });
}

void LocalTetrahedra::add(const Tetrahedron &cell, const unsigned int id, const unsigned int owner) {
  dealii::CellData<3> data(4);
  for (unsigned int v = 0; v < 4; ++v) {
    const auto [place, is_new] = vertex_numbers.try_emplace(cell.vertices[v], vertex_ids.size());
    if (is_new) {
      const auto [x, y, z] = cell.positions[v];
      description.coarse_cell_vertices.emplace_back(x, y, z);
      vertex_ids.push_back(cell.vertices[v]);
    }
    data.vertices[v] = place->second;
  }
  if (owner == rank)
    n_own_vertices = vertex_ids.size();
  data.material_id = cell.layer;
  description.coarse_cells.push_back(data);
  description.coarse_cell_index_to_coarse_cell_id.push_back(id);

  dealii::TriangulationDescription::CellData<3> info;
  info.id = dealii::CellId(id, {}).to_binary<3>();
  info.subdomain_id = info.level_subdomain_id = owner;
  info.manifold_id = dealii::numbers::flat_manifold_id;
  info.manifold_line_ids.fill(dealii::numbers::flat_manifold_id);
  info.manifold_quad_ids.fill(dealii::numbers::flat_manifold_id);
  description.cell_infos.resize(1);
  description.cell_infos[0].push_back(info);
}

std::unique_ptr<dealii::Triangulation<3>> LocalTetrahedra::make_mesh(const BoundaryRule &boundary_of) {
  // A triangulation cannot be empty, and deal.II's own placeholder is a cube, which fits no simplex element.
  if (vertex_ids.empty())
    add({{0, 1, 2, 3}, {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, 0}, 0,
        dealii::numbers::artificial_subdomain_id);
  auto mesh = std::make_unique<dealii::parallel::fullydistributed::Triangulation<3>>(description.comm);
  mesh->create_triangulation(description);
  for (const auto &cell : mesh->active_cell_iterators())
    if (cell->is_locally_owned())
      for (const auto &face : cell->face_iterators())
        if (face->at_boundary())
          face->set_boundary_id(
              boundary_of(face, {vertex_ids[face->vertex_index(0)], vertex_ids[face->vertex_index(1)],
                                 vertex_ids[face->vertex_index(2)]}));
  return mesh;
}

std::unique_ptr<dealii::Triangulation<3>> distribute(const CellStream &stream,
                                                     const std::array<Position, 2> &bounds,
                                                     const BoundaryRule &boundary_of, const CellCost &cost,
                                                     MPI_Comm communicator) {
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(communicator),
                     n_ranks = dealii::Utilities::MPI::n_mpi_processes(communicator);
  constexpr unsigned int cells_per_turn = 1024;
  LocalTetrahedra local(communicator);
  {
    PlacedCells cells;
    unsigned int id = 0;
    stream([&](const Tetrahedron &cell) {
      if (id / cells_per_turn % n_ranks == rank)
        cells.push_back({cell, curve_key(cell, bounds), id, 0});
      ++id;
    });
    cells = sort_along_curve(std::move(cells), id, cost, communicator);
    for (const PlacedCell &placed : cells)
      local.add(placed.cell, placed.id, rank);
    for (const PlacedCell &placed : find_ghosts(cells, communicator))
      local.add(placed.cell, placed.id, placed.owner);
  }
  return local.make_mesh(boundary_of);
}

} // namespace jiban
