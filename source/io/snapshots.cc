#include "io/time_series.h"
#include "io/vtk_file.h"
#include "operators/model_checks.h"

#include <jiban/base/text.h>
#include <jiban/output/snapshots.h>
#include <jiban/parallel/collective.h>

#include <deal.II/dofs/dof_accessor.h>

#include <numeric>
#include <unordered_map>

// deal.II's DataOut repeats each node in every cell that has it, and evaluates shape functions to get
// there. For ten-node tetrahedra that means seven times the data, and the time of many steps.

namespace jiban {

namespace {

using Fields = std::vector<Snapshots::NamedField>;

/// The VTK cells of one of the space's, by their nodes. A hexahedron becomes the boxes between its nodes.
struct Pieces {
  explicit Pieces(const Space &space) {
    const auto [element, p] = space.discretization();
    if (element == Element::tetrahedron) {
      vtk_type = p == 2 ? vtk::quadratic_tetrahedron : vtk::tetrahedron;
      cells.emplace_back(space.nodes_per_cell());
      std::iota(cells[0].begin(), cells[0].end(), 0);
      return;
    }
    const unsigned int north = p + 1, up = north * north;
    for (unsigned int k = 0; k < p * p * p; ++k) {
      const unsigned int a = k % p + k / p % p * north + k / p / p * up, b = a + up;
      cells.push_back({a, a + 1, a + north + 1, a + north, b, b + 1, b + north + 1, b + north});
    }
  }

  std::uint8_t vtk_type = vtk::hexahedron;
  std::vector<std::vector<unsigned int>> cells;
};

const TimeSeries solution_series("solution", ".pvtu");

std::string piece_name(const std::size_t snapshot, const unsigned int rank) {
  return concat(solution_series.stem(snapshot), '.', rank, ".vtu");
}

void write_index(std::ostream &out, const std::vector<std::string> &pieces, const Fields &fields,
                 const unsigned int n_components) {
  out << vtk::file_header("PUnstructuredGrid") << "<PUnstructuredGrid GhostLevel=\"0\">\n"
      << "<PPoints><PDataArray " << vtk::attributes("Float64", "points", 3) << "/></PPoints>\n"
      << "<PCellData><PDataArray " << vtk::attributes("Int32", "layer", 1) << "/></PCellData>\n"
      << "<PPointData>\n";
  for (const auto &field : fields)
    out << "<PDataArray " << vtk::attributes("Float32", field.name, n_components) << "/>\n";
  out << "</PPointData>\n";
  for (const std::string &piece : pieces)
    out << "<Piece Source=\"" << piece << "\"/>\n";
  out << "</PUnstructuredGrid>\n</VTKFile>\n";
}

} // namespace

std::vector<std::string> Snapshots::file_names(const std::size_t n_snapshots, const unsigned int n_ranks) {
  std::vector<std::string> names = solution_series.file_names(n_snapshots);
  for (std::size_t snapshot = 0; snapshot < n_snapshots; ++snapshot)
    for (unsigned int rank = 0; rank < n_ranks; ++rank)
      names.push_back("snapshots/" + piece_name(snapshot, rank));
  return names;
}

Snapshots::Snapshots(const Space &space, const ResultsFolder &folder, const std::array<double, 2> &origin,
                     const CellSet &shown)
    : space(space), folder(folder), series(std::make_unique<TimeSeries>(solution_series)) {
  // Tied nodes share their values but not their places, so points follow the DoFHandler's own numbers.
  std::unordered_map<dealii::types::global_dof_index, std::int32_t> point_of_dof;
  vtk::Grid grid;
  std::vector<std::int32_t> layers;
  const Pieces pieces(space);
  for (unsigned int index = 0; index < space.cells().size(); ++index) {
    const Space::Cell &cell = space.cells()[index];
    if (shown && !shown(cell))
      continue;
    const auto dofs = space.first_dofs(cell);
    for (const auto &piece : pieces.cells) {
      for (const unsigned int i : piece) {
        const auto [place, is_new] = point_of_dof.try_emplace(dofs[i], node_of_point.size());
        if (is_new) {
          const dealii::Point<3> p = space.position(cell, i);
          grid.points.insert(grid.points.end(), {origin[0] + p[0], origin[1] + p[1], p[2]});
          node_of_point.push_back(space.nodes(index)[i]);
        }
        grid.connectivity.push_back(place->second);
      }
      grid.close_cell(pieces.vtk_type);
      layers.push_back(cell->material_id());
    }
  }
  n_cells = layers.size();
  geometry = grid.encode(vtk::field("layer", layers));
}

Snapshots::~Snapshots() = default;

void Snapshots::serialize(Archive &archive) {
  series->serialize(archive, space.communicator());
}

void Snapshots::write(const double time, const State &state) {
  const auto frame = [&](double Kinematics::*part) {
    return std::array<double, 3>{state.frame[0].*part, state.frame[1].*part, state.frame[2].*part};
  };
  write(time, {{"displacement", state.displacement, frame(&Kinematics::displacement)},
               {"velocity", state.velocity, frame(&Kinematics::velocity)},
               {"acceleration", state.acceleration, frame(&Kinematics::acceleration)}});
}

void Snapshots::write(const double time, const Fields &fields) {
  const unsigned int n = space.n_components();
  std::vector<std::vector<float>> values(fields.size());
  for (unsigned int f = 0; f < fields.size(); ++f) {
    check_vector(fields[f].values, space.partitioner());
    fields[f].values.update_ghost_values();
    values[f].reserve(n * node_of_point.size());
    for (const unsigned int node : node_of_point)
      for (unsigned int c = 0; c < n; ++c)
        values[f].push_back(fields[f].offset[c] + space.value(fields[f].values, node, c));
    fields[f].values.zero_out_ghost_values();
  }

  MPI_Comm communicator = space.communicator();
  const std::size_t snapshot = series->add(time);
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(communicator);
  collectively(communicator, [&] {
    if (n_cells > 0)
      folder.write("snapshots/" + piece_name(snapshot, rank), [&](std::ostream &out) {
        std::string arrays;
        for (unsigned int f = 0; f < fields.size(); ++f)
          arrays += vtk::field(fields[f].name, n, values[f]);
        vtk::write_grid(out, geometry, arrays);
      });
  });

  const auto cell_counts = dealii::Utilities::MPI::gather(communicator, n_cells);
  on_first_rank(communicator, [&] {
    std::vector<std::string> pieces;
    for (unsigned int owner = 0; owner < cell_counts.size(); ++owner)
      if (cell_counts[owner] > 0)
        pieces.push_back(piece_name(snapshot, owner));
    folder.write(series->file(snapshot), [&](std::ostream &out) { write_index(out, pieces, fields, n); });
    series->write_list(folder);
  });
}

} // namespace jiban
