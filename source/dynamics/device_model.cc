#include "dynamics/device_model.h"

#include "dynamics/relaxation.h"
#include "operators/dashpots.h"

#include <jiban/base/error.h>

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

namespace {

/// Ranks, each with a number of entries.
using Targets = std::vector<std::pair<unsigned int, unsigned int>>;

device::Exchange make_exchange(const Targets &receivers, const Targets &senders, MPI_Comm communicator) {
  return [=](const void *from, void *to, const std::size_t bytes_per_node) {
    constexpr int tag = 9008;
    std::vector<MPI_Request> requests;
    char *in = static_cast<char *>(to);
    for (const auto &[rank, entries] : senders) {
      MPI_Irecv(in, entries / 3 * bytes_per_node, MPI_BYTE, rank, tag, communicator,
                &requests.emplace_back());
      in += entries / 3 * bytes_per_node;
    }
    const char *out = static_cast<const char *>(from);
    for (const auto &[rank, entries] : receivers) {
      MPI_Isend(out, entries / 3 * bytes_per_node, MPI_BYTE, rank, tag, communicator,
                &requests.emplace_back());
      out += entries / 3 * bytes_per_node;
    }
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  };
}

device::Level make_device_level(const Space &space, const ImpedanceMap &impedance) {
  static_assert(fixed_node == device::fixed);
  const auto &layout = *space.partitioner();
  device::Level level;
  level.nodes_per_cell = space.nodes_per_cell();
  level.n_owned_nodes = space.n_owned_nodes();
  level.n_nodes = level.n_owned_nodes + layout.n_ghost_indices() / 3;
  level.cell_nodes = space.all_nodes();
  const Dashpots<double> dashpots(space, impedance);
  for (const auto &[node, matrix] : dashpots.blocks())
    level.dashpots.push_back({node, matrix});

  for (const auto &[begin, end] : layout.import_indices())
    for (unsigned int entry = begin; entry < end; entry += 3)
      level.shared_nodes.push_back(entry / 3);
  if (layout.n_mpi_processes() > 1) {
    level.send_to_ghosts =
        make_exchange(layout.import_targets(), layout.ghost_targets(), space.communicator());
    level.send_to_owners =
        make_exchange(layout.ghost_targets(), layout.import_targets(), space.communicator());
  }
  return level;
}

std::vector<device::Soil> make_device_soils(const Relaxations &relaxations, const SoilLaws &laws) {
  std::vector<device::Soil> soils;
  for (std::size_t l = 0; l < relaxations.materials.size(); ++l) {
    device::Soil &soil =
        soils.emplace_back(device::Soil{relaxations.materials[l], {}, relaxations.by_material[l]});
    if (const auto *iwan = dynamic_cast<const IwanSoil *>(laws.at(l).get()))
      soil.law = *iwan;
    else if (laws[l])
      throw InputError("Solver/Device: a program's own soil law runs only on the cpu.");
  }
  return soils;
}

} // namespace

device::Model make_device_model(const Ground &ground, const Body &body, const SoilLaws &laws,
                                const bool is_explicit) {
  const Space &space = body.space();
  const Model elastic = ground.elastic_model();
  device::Model model;
  model.soils = make_device_soils(relaxations_of(ground), laws);
  model.is_explicit = is_explicit;
  model.usual_step = ground.damping.time_step;
  model.n_unknowns = space.partitioner()->size();
  for (const Space::Cell &cell : space.cells()) {
    auto &vertices = model.vertices.emplace_back();
    for (unsigned int v = 0; v < 4; ++v)
      cell->vertex(v).unroll(vertices[v].begin(), vertices[v].end());
    model.material_ids.push_back(cell->material_id());
  }

  model.fine = make_device_level(space, elastic.impedance);
  if (space.discretization().degree == 2 && !is_explicit)
    model.linear = make_device_level(
        Space(space.dof_handler().get_triangulation(), {Element::tetrahedron, 1}, 3, elastic.constraints),
        elastic.impedance);
  const Vector<double> masses = body.nodal_masses();
  model.masses.assign(masses.begin(), masses.end());
  if (space.partitioner()->n_mpi_processes() > 1)
    model.sum = [communicator = space.communicator()](double *values, const std::size_t n) {
      MPI_Allreduce(MPI_IN_PLACE, values, n, MPI_DOUBLE, MPI_SUM, communicator);
    };
  return model;
}

} // namespace jiban
