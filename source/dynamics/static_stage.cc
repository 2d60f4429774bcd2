#include "dynamics/static_stage.h"

#include "dynamics/static_solver.h"
#include "kernels/tetrahedron.h"
#include "parallel/vector_operations.h"

#include <jiban/base/stopwatch.h>
#include <jiban/dynamics/archive.h>
#include <jiban/signal/record.h>

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_values.h>

namespace jiban {

namespace {

/// Ground that has found no equilibrium after the first of these is checked for a collapse.
constexpr unsigned int usual_iterations = 250, further_iterations = 1000;

/// Tension leaves at least this share of a soil's cohesion.
constexpr double least_share_of_cohesion = 0.1;

/// Where the material points of a cell lie in its reference shape.
std::vector<dealii::Point<3>> reference_points(const Body &body) {
  const auto [element, degree] = body.space().discretization();
  if (element != Element::tetrahedron)
    return body.equation().spectral ? dealii::QGaussLobatto<3>(degree + 1).get_points()
                                    : dealii::QGauss<3>(degree + 1).get_points();
  std::vector<dealii::Point<3>> points(4, dealii::Point<3>(1, 1, 1) * kernels::gauss_all);
  for (unsigned int axis = 0; axis < 3; ++axis)
    points[axis + 1][axis] += kernels::gauss_own;
  return points;
}

/// That of elastic, perfectly plastic soil, which has the same load of collapse as any backbone with its
/// strength.
TensorBlock plastic_deficit(const Layer &soil, const Prestress &state) {
  const double mu = soil.shear_modulus(), limit = soil.shear_strength().value() / mu;
  TensorBlock deficit;
  for (unsigned int p = 0; p < points_per_block; ++p) {
    const double mean = (state.strain[0][p] + state.strain[1][p] + state.strain[2][p]) / 3;
    double square = 1e-300;
    for (unsigned int c = 0; c < 6; ++c) {
      deficit[c][p] = c < 3 ? 2 * (state.strain[c][p] - mean) : state.strain[c][p];
      square += (c < 3 ? 0.5 : 1) * deficit[c][p] * deficit[c][p];
    }
    const double lost = mu * std::max(1 - state.scale[p] * limit / std::sqrt(square), 0.);
    for (unsigned int c = 0; c < 6; ++c)
      deficit[c][p] *= lost;
  }
  return deficit;
}

} // namespace

StaticStage::StaticStage(const Ground &ground, dealii::Triangulation<3> &mesh, const Body &body,
                         const MaterialPoints &points, Options given)
    : displacement(body.space().partitioner()), ground(ground), mesh(mesh), body(body), points(points),
      options(std::move(given)), geostatic(ground), materials(ground.materials()), laws(materials.size()),
      resting_stresses(points.n_blocks()) {
  for (std::size_t l = 0; l < materials.size(); ++l) {
    const Layer &layer = ground.profile.layers[l];
    // Drained soil has a Poisson ratio of at most a third.
    const double mu = layer.shear_modulus(), lambda = options.is_structure[l]
                                                          ? layer.lame_lambda()
                                                          : std::min(layer.lame_lambda(), 2 * mu);
    materials[l] = {layer.density, lambda, mu, 0, 0, materials[l].averaged_volume};
    // The first loading of an Iwan soil is its backbone, whatever its loops and its sets of elements are.
    laws[l] = options.laws[l];
    if (layer.yields() && dynamic_cast<const IwanSoil *>(laws[l].get()) != nullptr)
      laws[l] = std::make_shared<IwanSoil>(mu, layer, false, IwanResolution{ground.iwan.n_elements, 1});
    if (laws[l])
      zeros.resize(std::max(zeros.size(), laws[l]->state_size() * points_per_block));
  }
  const Space &space = body.space();
  const std::vector<dealii::Point<3>> units = reference_points(body);
  for (std::size_t block = 0; block < points.n_blocks(); ++block)
    for (unsigned int p = 0; p < points_per_block; ++p)
      if (const auto place = points.place(block, p))
        resting_stresses[block][p] = resting_stress(
            points.material(block),
            space.mapping().transform_unit_to_real_cell(space.cells()[place->cell], units[place->point]));
}

double StaticStage::resting_stress(const unsigned int layer, const dealii::Point<3> &position) const {
  const Layer &soil = ground.profile.layers[layer];
  return options.has_slope && soil.strength && soil.strength->friction_angle > 0
             ? geostatic(position).effective
             : soil.effective_stress;
}

double StaticStage::scale_of(const unsigned int layer, const double resting_stress,
                             const double volume_strain) const {
  const Layer &soil = ground.profile.layers[layer];
  if (!soil.strength)
    return 1;
  const double friction = std::tan(soil.strength->friction_angle), cohesion = soil.strength->cohesion,
               pressure = resting_stress - materials[layer].bulk_modulus() * volume_strain;
  return std::max(cohesion + friction * pressure,
                  least_share_of_cohesion * cohesion + friction * least_effective_stress) /
         (cohesion + friction * soil.effective_stress);
}

// All stresses of a solution grow with the load factor. So this is the strength under the true weight, and
// the factor at a collapse is that by which cohesion and friction could be divided.
Prestress StaticStage::prestress_of(const std::size_t block, const TensorBlock &strain,
                                    const double load_factor) const {
  Prestress state{strain};
  for (unsigned int p = 0, layer = points.material(block); p < points_per_block; ++p)
    state.scale[p] = scale_of(layer, resting_stresses[block][p],
                              (strain[0][p] + strain[1][p] + strain[2][p]) / load_factor);
  return state;
}

Vector<double> StaticStage::unbalanced_weight() const {
  const Space &space = body.space();
  const auto [element, degree] = space.discretization();
  const dealii::Quadrature<3> rule = element == Element::tetrahedron
                                         ? dealii::Quadrature<3>(dealii::QGaussSimplex<3>(2))
                                         : dealii::QGauss<3>(degree + 1);
  dealii::FEValues<3> values(space.mapping(), space.scalar_element(), rule,
                             dealii::update_values | dealii::update_gradients |
                                 dealii::update_quadrature_points | dealii::update_JxW_values);
  Vector<double> load(space.partitioner());
  for (unsigned int index = 0; index < space.cells().size(); ++index) {
    const dealii::Triangulation<3>::cell_iterator cell = space.cells()[index];
    values.reinit(cell);
    const std::vector<unsigned int> within = body.equation().spectral
                                                 ? ground.plan->layers_within(cell, rule.get_points())
                                                 : std::vector<unsigned int>();
    for (const unsigned int q : values.quadrature_point_indices()) {
      const unsigned int layer = within.empty() ? cell->material_id() : within[q];
      const std::array<double, 6> stress = options.is_structure[layer]
                                               ? std::array<double, 6>{}
                                               : geostatic(values.quadrature_point(q)).tensor;
      for (const unsigned int i : values.dof_indices())
        space.for_each_share(space.nodes(index)[i], [&](const unsigned int node, const double share) {
          for (unsigned int c = 0; c < 3; ++c)
            load.local_element(3 * node + c) -=
                share * values.JxW(q) *
                (stress[c] * values.shape_grad(i, q)[c] +
                 (c == 2 ? standard_gravity * materials[layer].density * values.shape_value(i, q) : 0));
        });
    }
  }
  load.compress(dealii::VectorOperation::add);
  return load;
}

dealii::Point<3> StaticStage::fastest_place(const Vector<double> &motion) const {
  const Space &space = body.space();
  std::array<double, 4> fastest{};
  motion.update_ghost_values();
  for (unsigned int index = 0; index < space.cells().size(); ++index) {
    double square = 0;
    for (unsigned int c = 0; c < 3; ++c)
      square += std::pow(space.value(motion, space.nodes(index).begin()[space.nodes_per_cell() / 2], c), 2);
    if (square > fastest[0]) {
      const dealii::Point<3> centre = space.cells()[index]->center();
      fastest = {square, centre[0], centre[1], centre[2]};
    }
  }
  motion.zero_out_ghost_values();
  const auto all =
      dealii::Utilities::MPI::all_gather(space.communicator(), std::vector(fastest.begin(), fastest.end()));
  const std::vector<double> &best = *std::max_element(all.begin(), all.end());
  return {best[1], best[2], best[3]};
}

void StaticStage::solve(const std::vector<const Part *> &parts, const bool finds_safety) {
  const Stopwatch clock;
  set_zero(displacement);
  collapse.reset();
  factor_of_safety.reset();
  Vector<double> load = unbalanced_weight();
  for (const Part *part : parts)
    part->add_weight(load);
  StaticSolver solver(ground, mesh, body, materials, std::move(load));
  const auto deficit_of = [&](const bool is_plastic) -> StaticSolver::Deficit {
    return [this, is_plastic](Vector<double> &force, const Vector<double> &u, const double factor) {
      points.integrate(force, u,
                       [&](const std::size_t block, const TensorBlock &strain, TensorBlock &deficit) {
                         const unsigned int layer = points.material(block);
                         const Layer &soil = ground.profile.layers[layer];
                         const Prestress state = prestress_of(block, strain, factor);
                         deficit = !laws[layer] || (is_plastic && !soil.strength) ? TensorBlock{}
                                   : is_plastic ? plastic_deficit(soil, state)
                                                : static_deficit(*laws[layer], state, zeros.data());
                       });
    };
  };

  Vector<double> mechanism(displacement);
  const auto stands = [&] {
    factor_of_safety = solver.find_collapse(deficit_of(true), mechanism);
    return factor_of_safety.value_or(HUGE_VAL) >= 1;
  };
  bool is_stable = !finds_safety || stands();
  if (is_stable && !solver.balance(deficit_of(false), displacement, usual_iterations))
    is_stable =
        (finds_safety || stands()) && solver.balance(deficit_of(false), displacement, further_iterations);
  if (!is_stable) {
    if (factor_of_safety.value_or(HUGE_VAL) < 1)
      displacement = mechanism;
    collapse = fastest_place(displacement);
  }
  iterations = solver.iterations;
  seconds = clock.elapsed();
}

void StaticStage::serialize(Archive &archive) {
  double factor = factor_of_safety.value_or(0);
  archive.values("static stage", factor, iterations, seconds);
  archive.fields("static displacement", {&displacement});
  factor_of_safety = factor > 0 ? std::optional(factor) : std::nullopt;
}

dealii::AlignedVector<Prestress> StaticStage::prestresses() const {
  dealii::AlignedVector<Prestress> all(points.n_blocks());
  points.read(displacement, [&](const std::size_t block, const TensorBlock &strain) {
    all[block] = prestress_of(block, strain, 1);
  });
  return all;
}

std::pair<Prestress, std::array<double, 6>> StaticStage::state_at(const unsigned int layer,
                                                                  const dealii::Point<3> &position,
                                                                  const double *const strain) const {
  const double volume = strain[0] + strain[1] + strain[2];
  Prestress state;
  state.scale[0] = scale_of(layer, resting_stress(layer, position), volume);
  for (unsigned int c = 0; c < 6; ++c)
    state.strain[c][0] = strain[c];
  const TensorBlock deficit = laws[layer] ? static_deficit(*laws[layer], state, zeros.data()) : TensorBlock{};
  std::array<double, 6> stress =
      options.is_structure[layer] ? std::array<double, 6>{} : geostatic(position).tensor;
  for (unsigned int c = 0; c < 6; ++c)
    stress[c] += (c < 3 ? materials[layer].lambda * volume + 2 * materials[layer].mu * strain[c]
                        : materials[layer].mu * strain[c]) -
                 deficit[c][0];
  return {state, stress};
}

} // namespace jiban
