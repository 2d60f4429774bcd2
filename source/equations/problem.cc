#include "equations/problem_core.h"
#include "operators/model_checks.h"

#include <numeric>

namespace jiban {

namespace {

ProblemSettings with_fields(ProblemSettings settings, const Discretization &discretization,
                            const Equation &equation) {
  const unsigned int n = equation.n_components;
  if (!equation.in_cells)
    throw InputError("A problem needs an equation from make_equation().");
  if (settings.fields.empty())
    settings.fields.assign(n == 3 ? 1 : n, {n == 3 ? 3U : 1U, discretization.degree});
  const unsigned int sum =
      std::accumulate(settings.fields.begin(), settings.fields.end(), 0U,
                      [](const unsigned int count, const auto &field) { return count + field.n_components; });
  if (sum != n)
    throw InputError(concat("The fields have ", sum, " components, and the equation has ", n, "."));
  if (discretization.element == Element::discontinuous_hexahedron && equation.has_convection &&
      !equation.has_numerical_flux)
    throw InputError("On discontinuous elements, an equation with a convection needs a numerical_flux().");
  return settings;
}

void check_index(const unsigned int index, const unsigned int count, const char *what, const char *constant) {
  if (index >= count)
    throw InputError(
        concat("There is no ", what, " ", index, ", as the equation's ", constant, " is ", count, "."));
}

void check_count(const unsigned int n, const Equation &equation) {
  if (n != equation.n_components)
    throw InputError(
        concat("A function of ", n, " components was given to an equation of ", equation.n_components, "."));
}

} // namespace

void Problem::Core::check_mesh() const {
  if (*integrals->mesh_has_changed)
    throw InputError("The mesh of a problem has changed. Change it only by that problem's refine(), or make "
                     "the problem anew.");
}

void Problem::Core::check(const Weights &weights) const {
  check_mesh();
  if (const auto unset = std::find(has_coefficient.begin(), has_coefficient.end(), false);
      unset != has_coefficient.end())
    throw InputError(concat("The coefficient ", unset - has_coefficient.begin(),
                            " has no values. Call set_coefficient()."));
  if (weights.mass != 0 && !form.equation.has_mass && (weights.damping == 0 || !form.equation.has_damping))
    throw InputError("The equation has no mass(), which time steps and eigenmodes need.");
}

Newton &Problem::Core::newton() {
  check_mesh();
  if (!solver)
    solver = std::make_unique<Newton>(*integrals);
  return *solver;
}

void Problem::Core::store(const unsigned int index, const GivenField &values) {
  check_mesh();
  if (values.is_vector)
    throw InputError("A coefficient and a variable of the state are single numbers, and no vectors.");
  integrals->store(index, [&](const auto &, const auto &, unsigned int, unsigned int, const At &at) {
    return values(at)[0];
  });
}

std::vector<bool> Problem::Core::flags_of(const Components &components, const GivenField &values) const {
  std::vector<bool> flags(form.equation.n_components, components.empty());
  for (const unsigned int c : components) {
    check_index(c, flags.size(), "component", "n_components");
    flags[c] = true;
  }
  for (const FieldSet::Member &member : integrals->fields.members)
    if (values.is_vector && member.n_components() == 1 && flags[member.first_component])
      throw InputError(concat("The component ", member.first_component,
                              " is a scalar, and was given a vector. Name the components that are meant."));
  return flags;
}

Problem::Problem(const dealii::Triangulation<3> &mesh, const Discretization &discretization,
                 Equation equation, const ProblemSettings &settings) {
  if (equation.linear_law)
    check_law(*equation.linear_law, mesh);
  ProblemSettings all = with_fields(settings, discretization, equation);
  std::vector<bool> has_coefficient(equation.n_coefficients);
  core = std::make_unique<Core>(
      Core{mesh, {discretization.element, std::move(equation), std::move(all)}, std::move(has_coefficient)});
  core->integrals = std::make_unique<Integrals>(mesh, core->form);
}

Problem::~Problem() = default;

const Space &Problem::space(const unsigned int field) const {
  check_index(field, core->form.settings.fields.size(), "field", "number of fields");
  return *core->integrals->fields.members[field].space;
}

Vector<double> Problem::zero() const {
  return Vector<double>(core->integrals->fields.layout);
}

Vector<double> Problem::field(const Vector<double> &u, const unsigned int field) const {
  check_vector(u, core->integrals->fields.layout);
  Vector<double> part(space(field).partitioner());
  std::copy_n(u.begin() + core->integrals->fields.members[field].first_entry, part.locally_owned_size(),
              part.begin());
  return part;
}

void Problem::interpolate(Vector<double> &u, const GivenField &values, const Components &components) const {
  const FieldSet &fields = core->integrals->fields;
  core->check_mesh();
  check_vector(u, fields.layout);
  const std::vector<bool> flags = core->flags_of(components, values);
  fields.for_each_entry([](std::size_t) { return true; },
                        [&](const std::size_t entry, const unsigned int c, At at) {
                          at.time = time();
                          if (flags[c])
                            u.local_element(entry) = values(at)[fields.axis_of(c)];
                        });
}

void Problem::fix(const dealii::types::boundary_id boundary, const GivenField &values,
                  const Components &components) {
  check_boundary(boundary, core->mesh);
  const Formulation::Given given{values, core->flags_of(components, values)};
  auto &conditions = core->form.dirichlet;
  // New values on the same entries need no new solver, unless a later condition meets them.
  if (!conditions.empty() && conditions.back().first == boundary &&
      conditions.back().second.components == given.components) {
    conditions.back().second = given;
    return;
  }
  conditions.erase(std::remove_if(conditions.begin(), conditions.end(),
                                  [&](const auto &old) {
                                    return old.first == boundary && old.second.components == given.components;
                                  }),
                   conditions.end());
  conditions.emplace_back(boundary, given);
  core->solver.reset();
}

void Problem::add_traction(const dealii::types::boundary_id boundary, const GivenField &traction,
                           const Components &components) {
  const unsigned int n = core->form.equation.n_components;
  const std::vector<bool> flags = core->flags_of(components, traction);
  std::vector<std::array<unsigned int, 2>> rows;
  for (unsigned int c = 0; c < n; ++c)
    if (flags[c])
      rows.push_back({4 * c, core->integrals->fields.axis_of(c)});
  add_boundary_term(boundary, n,
                    [traction, rows, size = std::size_t(4) * n](
                        const At &at, const Weights &weights, const double *, double *out, double *jacobian) {
                      std::fill_n(out, size, 0);
                      std::fill_n(jacobian, jacobian != nullptr ? size * size : 0, 0);
                      const std::array<double, 3> values = traction(at);
                      for (const auto [row, axis] : rows)
                        out[row] = -weights.stiffness * values[axis];
                    });
}

void Problem::add_boundary_term(const dealii::types::boundary_id boundary, const unsigned int n_components,
                                PointFunction term) {
  check_boundary(boundary, core->mesh);
  check_count(n_components, core->form.equation);
  core->form.boundaries[boundary].terms.push_back(std::move(term));
}

void Problem::set_outer_values(const dealii::types::boundary_id boundary, const GivenField &values,
                               const Components &components) {
  check_boundary(boundary, core->mesh);
  if (!core->form.equation.has_convection)
    throw InputError("Only a convection sees outer values, and the equation has none. Use fix().");
  core->form.boundaries[boundary].outer_values.push_back({values, core->flags_of(components, values)});
}

void Problem::set_coefficient(const unsigned int index, const GivenField &values) {
  check_index(index, core->form.equation.n_coefficients, "coefficient", "n_coefficients");
  core->store(index, values);
  core->formulas.insert_or_assign(index, values);
  core->has_coefficient[index] = true;
}

void Problem::set_coefficient(const unsigned int index, const Space &space, const Vector<double> &values) {
  check_index(index + space.n_components() - 1, core->form.equation.n_coefficients, "coefficient",
              "n_coefficients");
  core->check_mesh();
  check_vector(values, space.partitioner());
  if (&space.dof_handler().get_triangulation() != &core->mesh)
    throw InputError("The field of a coefficient must lie on the problem's mesh.");
  values.update_ghost_values();
  std::map<const PointSet *, kernels::PointBasis<double>> bases;
  for (const PointSet &set : core->integrals->sets)
    bases.emplace(&set, make_basis<double>(space.discretization(), set.rule));
  std::vector<double> at_nodes(space.nodes_per_cell()), at_points;
  for (unsigned int c = 0; c < space.n_components(); ++c) {
    core->formulas.erase(index + c);
    core->has_coefficient[index + c] = true;
    core->integrals->store(
        index + c, [&](const PointSet &set, const auto &, unsigned int, const unsigned int q, const At &at) {
          if (q == 0) {
            for (unsigned int i = 0; i < at_nodes.size(); ++i)
              at_nodes[i] = space.value(values, space.nodes(at.cell)[i], c);
            at_points.resize(set.n_points());
            bases.at(&set).evaluate(at_nodes.data(), at_points.data(), false);
          }
          return at_points[q];
        });
  }
  values.zero_out_ghost_values();
}

void Problem::set_state(const unsigned int variable, const GivenField &values) {
  check_index(variable, core->form.equation.n_state, "variable of the state", "n_state");
  core->store(core->form.equation.n_coefficients + variable, values);
}

double Problem::time() const {
  return core->form.time;
}

void Problem::set_time(const double time, const std::optional<double> time_step) {
  if (time_step)
    core->form.time_of_state = time - *time_step;
  if (std::exchange(core->form.time, time) != time)
    for (const auto &[index, values] : core->formulas)
      if (values.has_time)
        core->store(index, values);
}

void Problem::commit(const Vector<double> &u) {
  core->check({});
  core->integrals->commit(u);
  core->form.time_of_state = time();
}

Vector<double> Problem::product(const Weights &weights, const Vector<double> &u) const {
  core->check(weights);
  Vector<double> result = zero();
  core->integrals->product(weights, result, u);
  return result;
}

Convergence Problem::solve(const Weights &weights, Vector<double> &u, const Vector<double> &load) {
  core->check(weights);
  check_vector(u, core->integrals->fields.layout);
  check_vector(load, core->integrals->fields.layout);
  return core->newton().solve(weights, u, load);
}

void Problem::linearize(const Weights &weights, const Vector<double> &u) {
  core->check(weights);
  core->newton().linearize(weights, u);
}

Vector<double> Problem::jacobian_product(const Vector<double> &direction) const {
  Vector<double> result = zero();
  core->newton().jacobian().multiply(result, direction);
  return result;
}

Vector<double> Problem::solve_jacobian(const Vector<double> &load) {
  check_vector(load, core->integrals->fields.layout);
  return core->newton().solve_jacobian(load);
}

void Problem::clear_fixed_entries(Vector<double> &vector) {
  check_vector(vector, core->integrals->fields.layout);
  core->newton().system.clear_fixed_entries(vector);
}

std::vector<double> Problem::integrate_cells(const Vector<double> &u, const unsigned int n_components,
                                             const bool by_cell, const Sampler &quantity) const {
  check_count(n_components, core->form.equation);
  core->check({});
  const Integrals &integrals = *core->integrals;
  std::vector<double> sums(quantity.size * (by_cell ? space().cells().size() : 1)),
      in(4 * std::size_t(n_components));
  integrals.for_each_batch({}, u, [&](const PointSet &set, const PointSet::Batch &batch) {
    const auto weight = [&](const unsigned int q) {
      return set.rule.weights[q] * batch.geometry.shape(q).measure;
    };
    PointSet::Real volume{};
    for (unsigned int q = 0; q < set.n_points(); ++q)
      volume += weight(q);
    integrals.for_each_point(set, batch, [&](const unsigned int lane, const unsigned int q, const At &at) {
      for (unsigned int k = 0; k < in.size(); ++k)
        in[k] = integrals.evaluator.inputs[k * set.n_points() + q][lane];
      quantity.add(at, in.data(), weight(q)[lane] / (by_cell ? volume[lane] : 1),
                   &sums[by_cell ? quantity.size * at.cell : 0]);
    });
  });
  if (!by_cell)
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), sums.size(), MPI_DOUBLE, MPI_SUM, space().communicator());
  return sums;
}

} // namespace jiban
