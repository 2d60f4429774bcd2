#include "equations/problem_core.h"
#include "operators/model_checks.h"
#include "operators/transfers.h"

#include <jiban/parallel/collective.h>

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/distributed/grid_refinement.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/grid/grid_refinement.h>
#include <deal.II/numerics/error_estimator.h>

#include <cstring>

namespace jiban {

namespace {

using Forest = dealii::parallel::distributed::Triangulation<3>;

/// All that a cell carries along, as polynomials: each component at its nodes, and each stored number at the
/// quadrature points.
using Cargo = std::vector<double>;

/// Takes a cargo from a cell to its children and back. Continuous fields are interpolated, and all others
/// projected, which keeps their integrals in affine cells.
class CargoMaps {
public:
  explicit CargoMaps(const Integrals &integrals) {
    for (const FieldSet::Member &member : integrals.fields.members)
      add(lobatto_nodes(member.space->discretization().degree), member.n_components(),
          integrals.form.element != Element::hexahedron);
    add(gauss_points(integrals.order), integrals.form.n_stored(), true);
  }

  /// To a child, or that child's part of the parent's.
  Cargo move(Cargo cargo, const unsigned int child, const bool to_child) const {
    double *next = cargo.data();
    for (const auto &[n_arrays, down, up] : groups) {
      const unsigned int line = down[0].rows, size = n_arrays * line * line * line;
      for (unsigned int axis = 0, before = 1; axis < 3; ++axis, before *= line)
        kernels::sweep((to_child ? down : up)[child >> axis & 1U], before, size / before / line, next, next);
      next += size;
    }
    return cargo;
  }

private:
  using Halves = std::array<kernels::LineTable<double>, 2>;

  void add(const std::vector<double> &nodes, const unsigned int n_arrays, const bool projects) {
    const unsigned int n = nodes.size();
    const std::vector<double> gauss = gauss_points(n), weights = dealii::QGauss<1>(n).get_weights(),
                              to_gauss = lagrange_values(nodes, gauss),
                              from_gauss = lagrange_values(gauss, nodes);
    Group &group = groups.emplace_back(Group{n_arrays, {}, {}});
    for (unsigned int half = 0; half < 2; ++half) {
      const auto in_parent = [half](std::vector<double> points) {
        for (double &x : points)
          x = (x + half) / 2;
        return points;
      };
      group.down[half] = lagrange_table(nodes, in_parent(nodes));
      const std::vector<double> tests = lagrange_values(gauss, in_parent(gauss));
      std::vector<double> up(std::size_t(n) * n);
      for (unsigned int i = 0; i < n; ++i) {
        const double x = 2 * nodes[i] - half, share = std::abs(nodes[i] - 0.5) < 1e-9 ? 0.5
                                                      : x > -1e-9 && x < 1 + 1e-9     ? 1
                                                                                      : 0;
        for (unsigned int j = 0; j < n; ++j) {
          up[i * n + j] = projects ? 0 : share * lagrange_values(nodes, {x})[j];
          for (unsigned int k = 0; k < n * n && projects; ++k)
            up[i * n + j] += from_gauss[i * n + k / n] / weights[k / n] * tests[k % n * n + k / n] *
                             weights[k % n] / 2 * to_gauss[k % n * n + j];
        }
      }
      group.up[half] = {n, n, up};
    }
  }

  struct Group {
    unsigned int n_arrays;
    Halves down, up;
  };
  std::vector<Group> groups;
};

/// By active index.
std::vector<Cargo> load_cells(const Integrals &integrals, const Vector<double> &u) {
  const Space &first = *integrals.fields.members[0].space;
  std::vector<Cargo> cargoes(first.dof_handler().get_triangulation().n_active_cells());
  integrals.fields.open(u);
  for (const FieldSet::Member &member : integrals.fields.members)
    for (unsigned int cell = 0; cell < first.cells().size(); ++cell)
      for (unsigned int c = 0; c < member.n_components(); ++c)
        for (const unsigned int node : member.space->nodes(cell))
          cargoes[first.cells()[cell]->active_cell_index()].push_back(
              member.space->value(member.in, node, c));
  const PointSet &set = integrals.sets[0];
  const unsigned int n_stored = integrals.form.n_stored();
  for (const PointSet::Batch &batch : set.batches)
    for (unsigned int lane = 0; lane < batch.cells.size(); ++lane)
      for (unsigned int k = 0; k < n_stored * set.n_points(); ++k)
        cargoes[first.cells()[batch.cells[lane]]->active_cell_index()].push_back(
            batch.stored[(lane * set.n_points() + k % set.n_points()) * n_stored + k / set.n_points()]);
  return cargoes;
}

void unload_cells(const std::vector<Cargo> &cargoes, Integrals &integrals, Vector<double> &u) {
  const Space &first = *integrals.fields.members[0].space;
  const auto cargo_of = [&](const unsigned int cell) {
    return cargoes[first.cells()[cell]->active_cell_index()].data();
  };
  u.reinit(integrals.fields.layout);
  std::size_t offset = 0;
  for (const FieldSet::Member &member : integrals.fields.members) {
    const std::size_t n = member.n_components(), size = member.space->nodes_per_cell();
    for_each_free_node(
        *member.space, [&](const unsigned int cell, const unsigned int i, const unsigned int node) {
          for (unsigned int c = 0; c < n; ++c)
            u.local_element(member.first_entry + n * node + c) = cargo_of(cell)[offset + c * size + i];
        });
    offset += n * size;
  }
  const std::vector<double> gauss = gauss_points(integrals.order);
  std::map<const PointSet *, kernels::PointBasis<double>> bases;
  for (const PointSet &set : integrals.sets)
    bases.emplace(&set, make_basis<double>({gauss, gauss, gauss}, set.rule.lines));
  std::vector<double> values(integrals.sets[0].n_points());
  for (unsigned int index = 0; index < integrals.form.n_stored(); ++index, offset += values.size())
    integrals.store(index,
                    [&](const PointSet &set, const auto &, unsigned int, const unsigned int q, const At &at) {
                      if (q == 0)
                        bases.at(&set).evaluate(cargo_of(at.cell) + offset, values.data(), false);
                      return values[q];
                    });
}

/// Carries out the mesh's flags, and returns the cargoes of the new cells.
std::vector<Cargo> refine_with(dealii::Triangulation<3> &mesh, const std::vector<Cargo> &cargoes,
                               const CargoMaps &maps) {
  // A cell with children is one that they merge into, or that they come from.
  const auto pack = [&](const MeshCell &cell) {
    if (cell->is_active())
      return cargoes[cell->active_cell_index()];
    Cargo sum(cargoes[cell->child(0)->active_cell_index()].size());
    for (unsigned int child = 0; child < 8; ++child) {
      const Cargo part = maps.move(cargoes[cell->child(child)->active_cell_index()], child, false);
      std::transform(sum.begin(), sum.end(), part.begin(), sum.begin(), std::plus<>());
    }
    return sum;
  };
  std::vector<Cargo> result;
  const auto unpack = [&](const MeshCell &cell, const Cargo &cargo) {
    result.resize(mesh.n_active_cells());
    if (cell->is_active())
      result[cell->active_cell_index()] = cargo;
    for (unsigned int child = 0; child < cell->n_children(); ++child)
      result[cell->child(child)->active_cell_index()] = maps.move(cargo, child, true);
  };

  mesh.prepare_coarsening_and_refinement();
  if (auto *const forest = dynamic_cast<Forest *>(&mesh)) {
    const unsigned int handle = forest->register_data_attach(
        [&](const MeshCell &cell, auto) {
          const Cargo cargo = pack(cell);
          std::vector<char> bytes(cargo.size() * sizeof(double));
          std::memcpy(bytes.data(), cargo.data(), bytes.size());
          return bytes;
        },
        false);
    forest->execute_coarsening_and_refinement();
    forest->notify_ready_to_unpack(handle, [&](const MeshCell &cell, auto, const auto &bytes) {
      Cargo cargo(bytes.size() / sizeof(double));
      std::memcpy(cargo.data(), &bytes.front(), bytes.size());
      unpack(cell, cargo);
    });
    return result;
  }
  std::map<dealii::CellId, Cargo> packed;
  for (const auto &cell : mesh.active_cell_iterators())
    if (const MeshCell kept = cell->coarsen_flag_set() ? cell->parent() : MeshCell(cell);
        packed.count(kept->id()) == 0)
      packed[kept->id()] = pack(kept);
  mesh.execute_coarsening_and_refinement();
  for (const auto &[id, cargo] : packed)
    unpack(mesh.create_cell_iterator(id), cargo);
  return result;
}

void require_hexahedra(const Formulation &form) {
  if (form.element == Element::tetrahedron)
    throw InputError(
        "Only hexahedra are refined by their errors. Mesh tetrahedra anew, with the sizes that they need.");
}

} // namespace

std::vector<double> Problem::estimate_errors(const Vector<double> &u) const {
  require_hexahedra(core->form);
  core->check_mesh();
  const std::size_t n_fields = core->form.settings.fields.size();
  std::vector<double> errors(core->mesh.n_active_cells());
  for (unsigned int f = 0; f < n_fields; ++f) {
    const Space &own = space(f);
    dealii::IndexSet visible;
    dealii::DoFTools::extract_locally_relevant_dofs(own.dof_handler(), visible);
    Vector<double> values(own.dof_handler().locally_owned_dofs(), visible, own.communicator());
    values.copy_locally_owned_data_from(field(u, f));
    own.affine_constraints().distribute(values);
    values.update_ghost_values();
    // The indicators are in single precision, whose range the field's unit must not leave.
    const double largest = values.linfty_norm();
    values *= largest > 0 ? 1 / largest : 1;
    dealii::Vector<float> of_field(errors.size());
    dealii::KellyErrorEstimator<3>::estimate(own.mapping(), own.dof_handler(),
                                             dealii::QGauss<2>(own.discretization().degree + 1), {}, values,
                                             of_field);
    for (std::size_t cell = 0; cell < errors.size(); ++cell)
      errors[cell] = std::hypot(errors[cell], (n_fields == 1 ? largest : 1) * of_field[cell]);
  }
  return errors;
}

void Problem::refine(dealii::Triangulation<3> &mesh, Vector<double> &u, const std::vector<double> &errors,
                     const double refined_share, const double coarsened_share) {
  require_hexahedra(core->form);
  core->check_mesh();
  auto *const forest = dynamic_cast<Forest *>(&mesh);
  collectively(mesh.get_communicator(), [&] {
    if (&mesh != &core->mesh || errors.size() != mesh.n_active_cells())
      throw InputError("refine() takes the problem's own mesh, and an error for each of its active cells.");
    if (!(refined_share >= 0 && coarsened_share >= 0 && refined_share + coarsened_share <= 1))
      throw InputError(
          "The shares of cells to refine and to coarsen must not be negative, or exceed one together.");
    if (forest == nullptr && dynamic_cast<dealii::parallel::TriangulationBase<3> *>(&mesh) != nullptr)
      throw InputError("refine() takes a serial mesh, or one that p4est distributes.");
  });
  const std::vector<Cargo> cargoes = load_cells(*core->integrals, u);
  const CargoMaps maps(*core->integrals);
  core->solver.reset();
  core->integrals.reset();

  const dealii::Vector<double> criteria(errors.begin(), errors.end());
  if (forest != nullptr)
    dealii::parallel::distributed::GridRefinement::refine_and_coarsen_fixed_number(
        *forest, criteria, refined_share, coarsened_share);
  else
    dealii::GridRefinement::refine_and_coarsen_fixed_number(mesh, criteria, refined_share, coarsened_share);
  const std::vector<Cargo> moved = refine_with(mesh, cargoes, maps);
  core->integrals = std::make_unique<Integrals>(mesh, core->form);
  unload_cells(moved, *core->integrals, u);
  for (const auto &[index, values] : core->formulas)
    core->store(index, values);
}

} // namespace jiban
