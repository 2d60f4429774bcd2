#include "equations/field_solver.h"

#include "operators/discontinuous/discontinuous.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

namespace jiban {

namespace {

/// A multigrid serves until some cell's material has changed by this factor.
constexpr double tolerated_change = 3;

/// Above this ratio of convection to the rest, at any wave number, GMRES would take too many iterations.
constexpr double strongest_convection = 5;

/// For each component, of the stiffest wave of a cell.
double diagonal_density(const Material &solid, const double spacing) {
  return solid.density + 6 * (solid.mu + std::max(solid.lambda, 0.) / 3) / (spacing * spacing);
}

} // namespace

std::map<dealii::types::boundary_id, std::array<bool, 3>>
fixed_components(const std::vector<std::pair<dealii::types::boundary_id, Formulation::Given>> &conditions,
                 const FieldSet::Member &field) {
  std::map<dealii::types::boundary_id, std::array<bool, 3>> result;
  for (const auto &[id, given] : conditions)
    for (unsigned int c = 0; c < field.n_components(); ++c)
      if (given.components[field.first_component + c])
        result[id][c] = true;
  return result;
}

FieldSolver::FieldSolver(const Integrals &integrals, const unsigned int field)
    : form(integrals.form), field(field), member(integrals.fields.members[field]), space(*member.space) {
  const auto fixed = fixed_components(form.dirichlet, member);
  constraints.tie_key = form.settings.tie_key;
  for (const auto &[id, components] : fixed)
    if (std::count(components.begin(), components.end(), true) == space.n_components())
      constraints.fixed.insert(id);
    else
      constraints.rollers[id] = components;
  held = find_held_entries(space, fixed);
  for (unsigned int entry = 0; entry < member.size(); ++entry)
    if (held[entry])
      fixed_entries.push_back(member.first_entry + entry);
  const std::vector<dealii::Point<3>> &vertices = space.dof_handler().get_triangulation().get_vertices();
  extent = dealii::Utilities::MPI::max(
      vertices.empty() ? 0 : std::cbrt(dealii::BoundingBox<3>(vertices).volume()), space.communicator());
}

double FieldSolver::spacing(const CellFit &fit) const {
  const auto [element, degree] = space.discretization();
  return std::cbrt((element == Element::tetrahedron ? 6 : 1) * fit.volume) / degree;
}

// The diffusion of an upwind scheme keeps the multigrid's corrections from being too large.
std::vector<CellMaterial> FieldSolver::positive_materials() {
  std::array<double, 2> sums{};
  for (const CellFit &fit : fits) {
    sums[0] += fit.volume * fit.solid.mu;
    sums[1] += fit.volume * fit.solid.density;
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_DOUBLE, MPI_SUM, space.communicator());
  sign = (sums[0] != 0 ? sums[0] : sums[1]) < 0 ? -1 : 1;

  std::vector<CellMaterial> materials(space.dof_handler().get_triangulation().n_active_cells());
  double largest = 0;
  for (unsigned int cell = 0; cell < fits.size(); ++cell) {
    const auto &[given, speed, volume] = fits[cell];
    CellMaterial &own = materials[space.cells()[cell]->active_cell_index()];
    own.density = std::abs(given.density);
    own.mu = std::max(std::abs(given.mu), speed * spacing(fits[cell]) / 2);
    own.lambda = std::max(sign * given.lambda, -own.mu / 2);
    const double size = diagonal_density(own, spacing(fits[cell]));
    largest = std::isfinite(size) ? std::max(largest, size) : HUGE_VAL;
  }
  largest = dealii::Utilities::MPI::max(largest, space.communicator());
  if (largest == 0 || largest == HUGE_VAL)
    throw RunError(concat("The Jacobian of the field ", field,
                          largest == 0
                              ? " is zero. Start from another guess, give the field a term of its own, or "
                                "put it after the field that it constrains."
                              : " is not finite. Start from a guess at which the equation is defined."));
  for (unsigned int cell = 0; cell < fits.size(); ++cell)
    if (CellMaterial &own = materials[space.cells()[cell]->active_cell_index()];
        own.density == 0 && own.mu == 0)
      own = {{1e-6 * largest}};
  return materials;
}

bool FieldSolver::is_near(const std::vector<CellMaterial> &materials) const {
  bool holds = !in_use.empty();
  for (unsigned int cell = 0; cell < fits.size() && holds; ++cell)
    // The longest wave and the shortest, in shear and in compression.
    for (const double length : {extent, spacing(fits[cell])})
      for (const double of_lambda : {0, 1}) {
        const auto size = [&](const std::vector<CellMaterial> &all) {
          const CellMaterial &own = all[space.cells()[cell]->active_cell_index()];
          return own.density + 10 * (own.mu + of_lambda * own.lambda) / (length * length);
        };
        holds = holds && size(materials) < tolerated_change * size(in_use) &&
                size(in_use) < tolerated_change * size(materials);
      }
  return dealii::Utilities::MPI::min(holds ? 1 : 0, space.communicator()) == 1;
}

void FieldSolver::set_up_multigrid(std::vector<CellMaterial> materials) {
  in_use = materials;
  // The mass and the stiffness on the diagonal, and the number of nodes.
  std::array<double, 3> sums{};
  for (unsigned int cell = 0; cell < fits.size(); ++cell) {
    const CellMaterial &own = materials[space.cells()[cell]->active_cell_index()];
    const double volume = std::pow(spacing(fits[cell]), 3);
    sums[0] += volume * own.density;
    sums[1] += volume * (diagonal_density(own, spacing(fits[cell])) - own.density);
    sums[2] += 1;
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), 3, MPI_DOUBLE, MPI_SUM, space.communicator());
  const auto [mass, stiffness, count] = sums;
  unit = (mass + stiffness) / count;
  for (CellMaterial &own : materials)
    own = {{own.density / unit, own.lambda / unit, own.mu / unit}};

  multigrid.reset();
  inverse_mass = {};
  if (stiffness == 0 && form.element == Element::discontinuous_hexahedron) {
    inverse_mass = discontinuous::make_inverse_mass(
        space, [&](const Space::Cell &cell) { return materials[cell->active_cell_index()].density; });
    load.reinit(space.partitioner());
  } else {
    const auto law = make_cell_law(space.n_components(), std::move(materials));
    if (body)
      body->change_law(law);
    else
      body = std::make_unique<Body>(space.dof_handler().get_triangulation(), space.discretization(),
                                    Model{law, constraints});
    multigrid = std::make_unique<SinglePrecision>(
        *body,
        SolverSettings{Method::automatic, mass > 0.01 * stiffness ? Cycle::additive : Cycle::multiplicative,
                       form.settings.coarse_solver});
    multigrid->set_weights({mass > 0 ? 1. : 0., 0, stiffness > 0 ? 1. : 0.});
    load.reinit(body->space().partitioner());
  }
  solution.reinit(load);
}

bool FieldSolver::convection_dominates() const {
  std::array<double, 2> volumes{};
  for (const CellFit &fit : fits) {
    const double mass = std::abs(fit.solid.density), mu = std::abs(fit.solid.mu), highest = 2 / spacing(fit);
    const double wave_number =
        std::min(std::max(mu > 0 ? std::sqrt(mass / mu) : highest, M_PI / extent), highest);
    volumes[fit.speed * wave_number > strongest_convection * (mass + mu * wave_number * wave_number) ? 1
                                                                                                     : 0] +=
        fit.volume;
  }
  MPI_Allreduce(MPI_IN_PLACE, volumes.data(), 2, MPI_DOUBLE, MPI_SUM, space.communicator());
  return volumes[1] > 0.01 * volumes[0];
}

void FieldSolver::update(const Jacobian &jacobian, Vector<double> &scales) {
  std::vector<CellMaterial> materials = positive_materials();
  Vector<double> &diagonal = member.out = 0;
  for (unsigned int cell = 0; cell < fits.size(); ++cell) {
    const double share =
        fits[cell].volume / space.nodes_per_cell() *
        diagonal_density(materials[space.cells()[cell]->active_cell_index()], spacing(fits[cell]));
    for (const unsigned int listed : space.nodes(cell))
      space.for_each_share(listed, [&](const unsigned int node, const double weight) {
        diagonal.local_element(space.n_components() * node) += weight * weight * share;
      });
  }
  diagonal.compress(dealii::VectorOperation::add);
  for (unsigned int entry = 0; entry < member.size(); ++entry) {
    const double size = diagonal.local_element(entry - entry % space.n_components());
    scales.local_element(member.first_entry + entry) = size > 0 ? 1 / std::sqrt(size) : 1;
  }

  if (!is_near(materials))
    set_up_multigrid(std::move(materials));
  factors.reset();
  if (convection_dominates()) {
    factors = std::make_unique<Factors>();
    with_held_entries(jacobian.make_block(field), held)->assemble({}, factors->matrix);
    factors->inverse.initialize(factors->matrix);
  }
}

void FieldSolver::solve(double *z, const double *residual) {
  std::copy_n(residual, member.size(), load.begin());
  if (multigrid)
    multigrid->solve(solution, load, 0.1);
  else
    inverse_mass(solution, load);
  assign(solution, sign / unit, solution);
  if (factors) {
    Vector<double> &rest = member.out, &correction = member.in;
    correction.zero_out_ghost_values();
    factors->matrix.vmult(rest, solution);
    rest.sadd(-1, load);
    factors->inverse.vmult(correction, rest);
    add(solution, 1, correction);
  }
  std::copy_n(solution.begin(), member.size(), z);
}

} // namespace jiban
