#include "algorithms/step_system.h"
#include "base/float_mode.h"
#include "integrators/local_steps.h"
#include "integrators/step_engine.h"
#include "parallel/vector_operations.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/dynamics/archive.h>

// Central differences with the step h and the inverse mass W of LocalSteps. From the time 0 to the time 1,
//
//     v = v0 + h a0 / 2,    e1 = r e0 + eps h^2 a0,    u1 = u0 + h v + e1 - e0,
//     a1 = W (f1 - K u1 - C (v - (m - 1/2) h a0)),    v1 = v + h a1 / 2.
//
// The lead e of the displacement damps what the step hardly resolves, and is of third order in the frequency,
// as in the explicit generalised-alpha method of Hulbert and Chung (1996). Dashpots can be far stiffer than
// any cell, so m h C is in the diagonal of W. With m = 1/2 they would leave no room for the cells beside
// them. With all mass on the left, the steps are stable if W (h^2 (1 + 4 eps / (1 + r)) K + 4 (1 - m) h C) is
// below 4.

namespace jiban {

namespace {

constexpr double retention = 0.5, implicit_share = 0.6; // r and m.

/// Parts take implicit steps of their own. With less dissipation their damping would act, at the highest
/// frequency, as a spring that is stiffer than the body.
constexpr double highest_radius_of_parts = 0.5;

/// eps. It is fitted to the peak accelerations of refined runs, at the default dissipation of yielding soil,
/// and more would only slow the waves. Spectral cells ring more than tetrahedra do.
double lead_gain(const Body &body, const double spectral_radius) {
  const double share = std::min(dissipation_of(spectral_radius) / dissipation_of(0.2), 1.);
  return (body.space().discretization().element == Element::tetrahedron ? 0.1 : 0.4) * share * share;
}

/// How the rates of a scheme grow with a displacement that changes its sign in each step.
Weights alternating_weights(const Scheme &scheme) {
  Kinematics motion{1};
  for (unsigned int k = 0; k < 100; ++k)
    motion = scheme.advance(motion, -2 * motion.displacement);
  return {motion.acceleration, motion.velocity, 1};
}

class ExplicitEngine : public StepEngine {
public:
  ExplicitEngine(const Body &body, const SteppingSettings &settings)
      : body(body), matrix(body.fine_operator()), lumping(body), local_steps(body), masses{lumping.masses},
        unit(lumping.masses.mean_value()), longest_step(settings.longest_explicit_step),
        force(matrix.partitioner()), scaled_force(matrix.partitioner()),
        given_dissipation(dissipation_of(settings.spectral_radius)),
        dissipation(lead_gain(body, settings.spectral_radius)) {
    for (const Material &solid : *body.equation().law->elastic_materials())
      has_rayleigh = has_rayleigh || solid.alpha != 0 || solid.beta != 0;
    for (Vector<double> *vector : vectors_of(committed))
      vector->reinit(force);
  }

  void start() override {
    move_state(
        committed, committed,
        [frame = committed.frame, m = lumping.masses.begin()](const Kinematics &, const std::size_t i) {
          return Kinematics{0, 0, m[i] == 0 ? 0 : -frame[i % 3].acceleration, 0};
        });
    alternations = 0;
  }

  unsigned int count_pieces(const double step_size) override {
    if (step_size != divided_size || n_parts != parts.size()) {
      n_pieces = std::max(1., std::ceil(step_size / longest_step - 1e-6));
      for (unsigned int halvings = 0; !adapt(step_size / n_pieces); ++halvings, n_pieces *= 2)
        if (halvings == 6)
          refuse(step_size / n_pieces);
      divided_size = step_size;
    }
    return n_pieces;
  }

  void prepare(const Scheme &scheme) override {
    if ((scheme.step_size() != h || n_parts != parts.size()) && !adapt(scheme.step_size()))
      refuse(scheme.step_size());
  }

  // The state moves only after the loads are found, which is the last that can fail.
  bool try_step(const Step &given) override {
    prepare(given.scheme);
    Step step = given;
    step.is_explicit = true;
    masses.set_inertia(force, step.frame);
    if (!std::all_of(parts.begin(), parts.end(), [&](Part *part) { return part->begin_step(step, force); }))
      return false;

    const FloatMode mode = FloatMode::without_denormals();
    double *const u = committed.displacement.begin(), *const v = committed.velocity.begin(),
                  *const a = committed.acceleration.begin(), *const e = committed.lagged.begin();
    // Until the end of the step, the velocity is the one that the damping sees.
    const double size = h, lag = (1 - implicit_share) * h, gain = dissipation * h * h;
    for_each_entry(force, [=](const std::size_t i) {
      const double lead = retention * e[i] + gain * a[i];
      u[i] += size * (v[i] + size / 2 * a[i]) + (lead - e[i]);
      v[i] += lag * a[i];
      e[i] = lead;
    });
    (plain_cells ? *plain_cells : matrix).add_product({0, 0, -1}, force, committed.displacement);
    if (has_rayleigh)
      matrix.add_product({0, -1, 0}, force, committed.velocity);
    else
      lumping.blocks.add_forces(-1, force, [v](const unsigned int node) { return v + 3UL * node; });
    for (Part *part : parts)
      part->add_response(committed.displacement, force);

    float *const x = scaled_force.begin();
    for_each_entry(force, [x, f = force.begin(), w = local_steps.inverse_diagonal().begin(),
                           scale = 1 / unit](const std::size_t i) { x[i] = scale * w[i] * f[i]; });
    local_steps.complete(scaled_force);
    const auto sums = sum_pieces<2>(force, [&](const std::size_t begin, const std::size_t end) {
      const std::array products = {
          sum_over(begin, end, [x](const std::size_t i) { return double(x[i]) * x[i]; }),
          sum_over(begin, end, [x, a](const std::size_t i) { return x[i] * a[i]; })};
      for_entries(begin, end, [=](const std::size_t i) {
        v[i] += (size / 2 - lag) * a[i] + size / 2 * x[i];
        a[i] = x[i];
      });
      return products;
    });
    watch_stability(sum_over_ranks(sums, force));
    return true;
  }

  void commit() override {
    for (Part *part : parts)
      part->commit(committed);
  }

  bool stayed_finite() const override { return true; }

  std::string description() const override {
    return concat("central differences in steps of ", h, " s", local_steps.description());
  }

  void serialize(Archive &archive) override {
    const auto vectors = vectors_of(committed);
    archive.fields("explicit motion", {vectors.begin(), vectors.end()});
  }

private:
  [[noreturn]] static void refuse(const double step_size) {
    throw RunError(concat("No local steps make an explicit step of ", step_size,
                          " s stable. Set Discretization/Integrator = implicit."));
  }

  void choose_plain_cells() {
    std::vector<Material> solids = *body.equation().law->elastic_materials();
    std::set<unsigned int> given;
    for (unsigned int m = 0; m < solids.size(); ++m)
      if (std::any_of(parts.begin(), parts.end(), [m](Part *part) { return part->gives_whole_stress(m); })) {
        given.insert(m);
        solids[m] = {0, 0, 0};
      }
    if (given.empty())
      return;
    const spectral::NodeMaterials within(body.space(), body.equation());
    plain_law = make_elastic_law(solids);
    plain_cells = body.make_operator(*plain_law, [&](const auto &cell) {
      return given.count(cell->material_id()) == 0 || !within.of(cell).empty();
    });
  }

  bool adapt(const double step_size) {
    h = step_size;
    // Free-field columns would ring if two half steps damped less than a whole one. A negative radius is as
    // stable as a positive one.
    spectral_radius =
        std::min(dissipation_of(std::min(n_pieces, 2U) * given_dissipation), highest_radius_of_parts);
    if (std::exchange(n_parts, parts.size()) != parts.size())
      choose_plain_cells();
    Vector<double> diagonal = lumping.masses;
    add(diagonal, implicit_share * h, lumping.mass_damping);
    add(diagonal, implicit_share * h, lumping.dashpots);
    double stiffening = 1;
    std::vector<const Tangent *> tangents;
    std::vector<std::pair<const Restriction *, Triplets>> springs;
    for (Part *part : parts) {
      stiffening = std::max(stiffening, part->stiffening());
      if (const Tangent *tangent = part->tangent()) {
        tangents.push_back(tangent);
        const Weights weights = alternating_weights(scheme(h));
        Triplets &entries = springs.emplace_back(&tangent->restriction, tangent->matrix(weights)).second;
        for (const auto &[row, column, value] : tangent->matrix({1, 0, 0}))
          entries.push_back({row, column, -weights.mass * value});
      }
    }
    const double of_stiffness = h * h * (1 + 4 * dissipation / (1 + retention)),
                 of_damping = 4 * (1 - implicit_share) * h;
    return local_steps.adapt(lumping, diagonal, tangents, unit, {0, of_damping, stiffening * of_stiffness},
                             [&](Vector<float> &dst, const Vector<float> &src) {
                               for_each_entry(dst, [to = dst.begin(), from = src.begin(),
                                                    c = lumping.dashpots.begin(),
                                                    factor = of_damping / unit](const std::size_t i) {
                                 to[i] += factor * c[i] * from[i];
                               });
                               for (const auto &[restriction, entries] : springs)
                                 restriction->add_product(of_stiffness / unit, entries, dst, src);
                             });
  }

  /// An unstable mode changes its sign in each step, and grows.
  void watch_stability(const std::array<double, 2> &sums) {
    const auto [square, with_last] = sums;
    constexpr unsigned int fewest_alternations = 20, fewest_in_overflow = 2;
    alternations = with_last < -0.5 * std::sqrt(square * last_square) ? alternations + 1 : 0;
    calm_square = alternations <= 1 ? square : calm_square;
    last_square = square;
    if ((alternations >= fewest_alternations && square > 100 * calm_square) ||
        (alternations >= fewest_in_overflow && square > 1e30))
      throw RunError(concat("The explicit steps became unstable at ", trial.time,
                            " s. A law or a part is stiffer than the elastic body. Set "
                            "Discretization/Integrator = implicit, or shorten Discretization/Time step."));
    if (!std::isfinite(square))
      throw_not_finite();
  }

  const Body &body;
  const Operator<double> &matrix;
  std::shared_ptr<const Law> plain_law;
  std::unique_ptr<Operator<double>> plain_cells; ///< Null unless parts give the whole stress of some.
  Lumping lumping;
  LocalSteps local_steps;
  NodalMasses<Vector<double>> masses;
  double unit, longest_step;
  Vector<double> force;
  Vector<float> scaled_force;
  double given_dissipation, dissipation; ///< The second is eps.
  bool has_rayleigh = false;

  double h = 0, divided_size = 0;
  unsigned int n_pieces = 1;
  std::size_t n_parts = 0;

  unsigned int alternations = 0;
  double last_square = 0, calm_square = 0; ///< Of the accelerations.
};

} // namespace

TimeStepper::TimeStepper(const Body &body, const SteppingSettings &settings,
                         const Acceleration &initial_frame_acceleration)
    : TimeStepper(
          [&] {
            if (body.equation().law->elastic_materials() == nullptr ||
                body.space().discretization().element == Element::discontinuous_hexahedron)
              throw InputError("Explicit steps need an elastic law on continuous elements.");
            return std::make_shared<ExplicitEngine>(body, settings);
          }(),
          settings, initial_frame_acceleration) {}

} // namespace jiban
