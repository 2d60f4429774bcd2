#include "integrators/explicit_plan.h"

namespace jiban {

namespace {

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

const Body &if_covered(const Body &body) {
  if (body.equation().law->elastic_materials() == nullptr ||
      body.space().discretization().element == Element::discontinuous_hexahedron)
    throw InputError("Explicit steps need an elastic law on continuous elements.");
  return body;
}

[[noreturn]] void refuse(const double step_size) {
  throw RunError(concat("No local steps make an explicit step of ", step_size,
                        " s stable. Set Discretization/Integrator = implicit."));
}

} // namespace

ExplicitPlan::ExplicitPlan(const Body &body, const SteppingSettings &settings,
                           const std::vector<Part *> &parts, const double stiffening)
    : lumping(if_covered(body)),
      local_steps(body), scheme{0, lead_gain(body, settings.spectral_radius), lumping.masses.mean_value()},
      parts(parts), least_stiffening(stiffening), longest_step(settings.longest_explicit_step),
      given_dissipation(dissipation_of(settings.spectral_radius)) {}

unsigned int ExplicitPlan::count_pieces(const double step_size) {
  if (step_size != divided_size || n_parts != parts.size()) {
    n_pieces = std::max(1., std::ceil(step_size / longest_step - 1e-6));
    for (unsigned int halvings = 0; !adapt(step_size / n_pieces); ++halvings, n_pieces *= 2)
      if (halvings == 6)
        refuse(step_size / n_pieces);
    divided_size = step_size;
  }
  return n_pieces;
}

void ExplicitPlan::prepare(const double step_size) {
  if ((step_size != scheme.h || n_parts != parts.size()) && !adapt(step_size))
    refuse(step_size);
}

// Free-field columns would ring if two half steps damped less than a whole one. A negative radius is as
// stable as a positive one.
double ExplicitPlan::spectral_radius() const {
  return std::min(dissipation_of(std::min(n_pieces, 2U) * given_dissipation), highest_radius_of_parts);
}

std::string ExplicitPlan::description() const {
  return concat("central differences in steps of ", scheme.h, " s", local_steps.description());
}

bool ExplicitPlan::adapt(const double step_size) {
  scheme.h = step_size;
  n_parts = parts.size();
  ++revision;
  Vector<double> diagonal = lumping.masses;
  add(diagonal, CentralDifferences::implicit_share * step_size, lumping.mass_damping);
  add(diagonal, CentralDifferences::implicit_share * step_size, lumping.dashpots);
  double stiffening = least_stiffening;
  std::vector<const Tangent *> tangents;
  std::vector<std::pair<const Restriction *, Triplets>> springs;
  for (Part *part : parts) {
    stiffening = std::max(stiffening, part->stiffening());
    if (const Tangent *tangent = part->tangent()) {
      tangents.push_back(tangent);
      const Weights weights = alternating_weights(generalized_alpha(step_size, spectral_radius()));
      Triplets &entries = springs.emplace_back(&tangent->restriction, tangent->matrix(weights)).second;
      for (const auto &[row, column, value] : tangent->matrix({1, 0, 0}))
        entries.push_back({row, column, -weights.mass * value});
    }
  }
  const Weights weights = scheme.explicit_weights();
  const auto add_rest = [&](Vector<float> &dst, const Vector<float> &src) {
    for_each_entry(dst, [to = dst.begin(), from = src.begin(), c = lumping.dashpots.begin(),
                         factor = weights.damping / scheme.unit](const std::size_t i) {
      to[i] += factor * c[i] * from[i];
    });
    for (const auto &[restriction, entries] : springs)
      restriction->add_product(weights.stiffness / scheme.unit, entries, dst, src);
  };
  return local_steps.adapt(lumping, diagonal, tangents, scheme.unit,
                           {0, weights.damping, stiffening * weights.stiffness}, add_rest);
}

} // namespace jiban
