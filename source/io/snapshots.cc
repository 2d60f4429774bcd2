#include "io/time_series.h"
#include "io/vtk_file.h"
#include "operators/mesh_watch.h"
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

/// Each with its number of components.
using Arrays = std::vector<std::pair<std::string, unsigned int>>;

void write_index(std::ostream &out, const std::vector<std::string> &pieces, const Arrays &of_points,
                 const Arrays &of_cells) {
  const auto list = [&](const Arrays &arrays) {
    for (const auto &[name, n_components] : arrays)
      out << "<PDataArray " << vtk::attributes("Float32", name, n_components) << "/>\n";
  };
  out << vtk::file_header("PUnstructuredGrid") << "<PUnstructuredGrid GhostLevel=\"0\">\n"
      << "<PPoints><PDataArray " << vtk::attributes("Float64", "points", 3) << "/></PPoints>\n"
      << "<PCellData><PDataArray " << vtk::attributes("Int32", "layer", 1) << "/>\n";
  list(of_cells);
  out << "</PCellData>\n<PPointData>\n";
  list(of_points);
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
    : folder(folder), origin(origin), shown(shown), series(std::make_unique<TimeSeries>(solution_series)) {
  set_space(space);
}

void Snapshots::set_space(const Space &next) {
  space = &next;
  of_points.clear();
  cell_of_piece.clear();
  // Tied nodes share their values but not their places, so points follow the DoFHandler's own numbers.
  std::unordered_map<dealii::types::global_dof_index, std::int32_t> point_of_dof;
  vtk::Grid grid;
  std::vector<std::int32_t> materials;
  const Pieces pieces(next);
  for (unsigned int index = 0; index < next.cells().size(); ++index) {
    const Space::Cell &cell = next.cells()[index];
    if (shown && !shown(cell))
      continue;
    const auto dofs = next.first_dofs(cell);
    for (const auto &piece : pieces.cells) {
      for (const unsigned int i : piece) {
        const auto [place, is_new] = point_of_dof.try_emplace(dofs[i], of_points.size());
        if (is_new) {
          const dealii::Point<3> p = next.position(cell, i);
          grid.points.insert(grid.points.end(), {origin[0] + p[0], origin[1] + p[1], p[2]});
          of_points.push_back({index, i});
        }
        grid.connectivity.push_back(place->second);
      }
      grid.close_cell(pieces.vtk_type);
      materials.push_back(cell->material_id());
      cell_of_piece.push_back(index);
    }
  }
  mesh_has_changed = watch_mesh(next.dof_handler().get_triangulation());
  geometry = grid.encode();
  layers = vtk::field("layer", materials);
}

Snapshots::~Snapshots() = default;

void Snapshots::serialize(Archive &archive) {
  series->serialize(archive, space->communicator());
}

void Snapshots::write(const double time, const State &state) {
  const auto frame = [&](double Kinematics::*part) {
    return std::array<double, 3>{state.frame[0].*part, state.frame[1].*part, state.frame[2].*part};
  };
  write(time, {{"displacement", state.displacement, frame(&Kinematics::displacement)},
               {"velocity", state.velocity, frame(&Kinematics::velocity)},
               {"acceleration", state.acceleration, frame(&Kinematics::acceleration)}});
}

std::vector<float> Snapshots::at_points(const NamedField &field) const {
  const Space &own = field.space != nullptr ? *field.space : *space;
  if (&own.dof_handler().get_triangulation() != &space->dof_handler().get_triangulation())
    throw InputError("The field '" + field.name + "' of a snapshot lies on another mesh.");
  check_vector(field.values, own.partitioner());
  // By node of the snapshot's cells: the nodes of the field's that give its value.
  std::vector<std::vector<std::pair<unsigned int, double>>> weights(space->nodes_per_cell());
  for (unsigned int i = 0; i < weights.size(); ++i)
    if (&own == space)
      weights[i] = {{i, 1}};
    else
      for (unsigned int j = 0; j < own.nodes_per_cell(); ++j)
        if (const double weight =
                own.scalar_element().shape_value(j, space->scalar_element().unit_support_point(i));
            std::abs(weight) > 1e-12)
          weights[i].emplace_back(j, weight);

  std::vector<float> values;
  values.reserve(own.n_components() * of_points.size());
  field.values.update_ghost_values();
  for (const auto &[cell, i] : of_points)
    for (unsigned int c = 0; c < own.n_components(); ++c) {
      double sum = field.offset[c];
      for (const auto &[j, weight] : weights[i])
        sum += weight * own.value(field.values, own.nodes(cell)[j], c);
      values.push_back(sum);
    }
  field.values.zero_out_ghost_values();
  return values;
}

void Snapshots::write(const double time, const Fields &fields, const std::vector<CellField> &of_cells) {
  if (*mesh_has_changed)
    throw InputError("The mesh of the snapshots has changed. Give them its new space with set_space().");
  MPI_Comm communicator = space->communicator();
  Arrays point_arrays, cell_arrays;
  std::string point_data, cell_data = layers;
  for (const NamedField &field : fields) {
    point_arrays.emplace_back(field.name, (field.space != nullptr ? field.space : space)->n_components());
    point_data += vtk::field(field.name, point_arrays.back().second, at_points(field));
  }
  for (const auto &[name, values] : of_cells) {
    const std::size_t n = dealii::Utilities::MPI::max(
        values.size() / std::max<std::size_t>(space->cells().size(), 1), communicator);
    collectively(communicator, [&, &own = name, size = values.size()] {
      if (n == 0 || size != n * space->cells().size())
        throw InputError("The field '" + own + "' of a snapshot needs equally many numbers for each cell.");
    });
    std::vector<float> of_pieces;
    for (const unsigned int cell : cell_of_piece)
      of_pieces.insert(of_pieces.end(), &values[n * cell], &values[n * cell] + n);
    cell_arrays.emplace_back(name, n);
    cell_data += vtk::field(name, n, of_pieces);
  }

  const std::size_t n_cells = cell_of_piece.size();
  const std::size_t snapshot = series->add(time);
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(communicator);
  collectively(communicator, [&] {
    if (n_cells > 0)
      folder.write("snapshots/" + piece_name(snapshot, rank),
                   [&](std::ostream &out) { vtk::write_grid(out, geometry, point_data, cell_data); });
  });

  const auto cell_counts = dealii::Utilities::MPI::gather(communicator, n_cells);
  on_first_rank(communicator, [&] {
    std::vector<std::string> pieces;
    for (unsigned int owner = 0; owner < cell_counts.size(); ++owner)
      if (cell_counts[owner] > 0)
        pieces.push_back(piece_name(snapshot, owner));
    folder.write(series->file(snapshot),
                 [&](std::ostream &out) { write_index(out, pieces, point_arrays, cell_arrays); });
    series->write_list(folder);
  });
}

} // namespace jiban
