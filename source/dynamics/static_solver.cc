#include "dynamics/static_solver.h"

#include "parallel/vector_operations.h"

#include <jiban/operators/fields.h>

namespace jiban {

namespace {

/// The sides across x and across y.
constexpr std::array<dealii::types::boundary_id, 2> roller_sides = {4, 5};

/// Of the residual over the load, in the norm of the elastic energy.
constexpr double static_tolerance = 1e-3, collapse_tolerance = 4e-3;

constexpr double rough_solve = 0.3;

/// The search for a collapse goes on in stages that each double the displacement. It ends when the factor
/// grows by less than this share, or passes the largest one.
constexpr double least_growth = 4e-3, largest_safety = 50;
constexpr unsigned int most_stages = 24, iterations_per_stage = 100;

void copy_owned(Vector<double> &to, const Vector<double> &from) {
  std::copy_n(from.begin(), from.locally_owned_size(), to.begin());
}

} // namespace

StaticSolver::StaticSolver(const Ground &ground, dealii::Triangulation<3> &mesh, const Body &body,
                           const std::vector<Material> &materials, Vector<double> given_load)
    : mesh(mesh), law(make_elastic_law(materials)), stiffness(body.make_operator(*law)),
      load(std::move(given_load)) {
  relabel_sides(true);
  const auto has = [&](const dealii::types::boundary_id id) {
    int found = 0;
    for (const Space::Cell &cell : body.space().cells())
      for (const auto &face : cell->face_iterators())
        found = face->at_boundary() && face->boundary_id() == id ? 1 : found;
    return dealii::Utilities::MPI::max(found, body.space().communicator()) == 1;
  };
  Constraints supports = body.equation().constraints;
  if (!has(boundary::base))
    throw InputError("Ground/Gravity: the mesh has no base to stand on. Give it one, or turn gravity off.");
  supports.fixed.insert(boundary::base);
  if (ground.sides == Sides::free_field || ground.sides == Sides::absorbing) {
    if (has(boundary::side))
      supports.fixed.insert(boundary::side);
    for (unsigned int axis = 0; axis < 2; ++axis)
      if (has(roller_sides[axis]))
        supports.rollers[roller_sides[axis]] = {axis == 0, axis == 1, false};
  }
  supported = std::make_unique<Body>(mesh, ground.plan->discretization, Model{law, supports});
  solver = make_solver(*supported);
  solver->set_weights({0, 0, 1});
  is_free =
      interpolate(supported->space(), [](const dealii::Point<3> &) { return dealii::Point<3>(1, 1, 1); });
  supported->fine_operator().clear_held_entries(is_free);
  allocate_like(is_free, right_side, solution);
  allocate_like(load, elastic_response, work);
  descend(elastic_response, load, 1e-4);
}

StaticSolver::~StaticSolver() { // NOLINT(bugprone-exception-escape)
  relabel_sides(false);
}

void StaticSolver::relabel_sides(const bool for_rollers) {
  for (const auto &cell : mesh.cell_iterators())
    for (const auto &face : cell->face_iterators())
      for (unsigned int axis = 0; axis < 2 && face->at_boundary(); ++axis)
        if (!for_rollers && face->boundary_id() == roller_sides[axis])
          face->set_boundary_id(boundary::side);
        else if (for_rollers && face->boundary_id() == boundary::side &&
                 face->bounding_box().side_length(axis) < 1e-6 * face->diameter())
          face->set_boundary_id(roller_sides[axis]);
}

void StaticSolver::descend(Vector<double> &direction, const Vector<double> &residual,
                           const double reduction) {
  copy_owned(right_side, residual);
  right_side.scale(is_free);
  set_zero(solution);
  if (norm(right_side) > 0)
    solver->solve(solution, right_side, reduction);
  copy_owned(direction, solution);
  stiffness->vmult({0, 0, 1}, work, direction);
  if (const double energy = dot(direction, work); energy > 0)
    assign(direction, dot(direction, residual) / energy, direction);
}

bool StaticSolver::iterate(const Deficit &deficit, Vector<double> &displacement,
                           const unsigned int most_iterations, double *const factor) {
  Vector<double> ahead(displacement), residual, direction, change;
  allocate_like(load, residual, direction, change);
  const double compliance = dot(load, elastic_response);
  for (unsigned int iteration = 0, since_restart = 0; iteration < most_iterations;
       ++iteration, ++iterations) {
    set_zero(residual);
    deficit(residual, ahead, factor != nullptr ? *factor : 1);
    stiffness->add_product({0, 0, -1}, residual, ahead);
    if (factor != nullptr)
      *factor = -dot(residual, ahead) / dot(load, ahead);
    add(residual, factor != nullptr ? -dot(residual, elastic_response) / compliance : 1, load);
    descend(direction, residual, rough_solve);
    if (factor != nullptr)
      add(direction, -dot(load, direction) / compliance, elastic_response);

    combine(change, ahead, -1, displacement);
    add(change, 1, direction);
    add(displacement, 1, change);
    const double goal = factor != nullptr ? collapse_tolerance * *factor : static_tolerance,
                 energy = dot(residual, direction);
    if (!std::isfinite(energy))
      throw RunError("The static stage has diverged. Check the soil's strengths and the mesh, or set "
                     "Ground/Gravity = false.");
    if (energy <= goal * goal * compliance)
      return true;
    since_restart = dot(residual, change) < 0 ? 0 : since_restart + 1;
    combine(ahead, displacement, since_restart / (since_restart + 3.), change);
  }
  return false;
}

bool StaticSolver::balance(const Deficit &deficit, Vector<double> &displacement,
                           const unsigned int most_iterations) {
  return iterate(deficit, displacement, most_iterations, nullptr);
}

std::optional<double> StaticSolver::find_collapse(const Deficit &deficit, Vector<double> &mechanism) {
  Vector<double> displacement(elastic_response), earlier;
  allocate_like(load, earlier);
  double factor = 1, before = 0;
  for (unsigned int stage = 0; stage < most_stages && factor < largest_safety; ++stage) {
    iterate(deficit, displacement, iterations_per_stage, &factor);
    combine(mechanism, displacement, -1, earlier);
    if (factor < (1 + least_growth) * before)
      return factor;
    before = factor;
    earlier = displacement;
    add(displacement, dot(load, displacement) / dot(load, mechanism), mechanism);
  }
  return factor < largest_safety ? std::optional(factor) : std::nullopt;
}

} // namespace jiban
