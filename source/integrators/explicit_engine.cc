#include "base/float_mode.h"
#include "integrators/explicit_plan.h"
#include "integrators/step_engine.h"

#include <jiban/dynamics/archive.h>

namespace jiban {

namespace {

/// Explicit steps on the processor.
class ExplicitEngine final : public StepEngine, ExplicitSystem<Vector<double>, Vector<float>> {
public:
  ExplicitEngine(const Body &body, const SteppingSettings &settings)
      : body(body), matrix(body.fine_operator()), plan(body, settings, parts), masses{plan.lumping.masses},
        steps(*this, masses, Vector<float>(matrix.partitioner())) {
    for (const Material &solid : *body.equation().law->elastic_materials())
      has_rayleigh = has_rayleigh || solid.alpha != 0 || solid.beta != 0;
    for (Vector<double> *vector : vectors_of(committed))
      vector->reinit(masses.values);
  }

  void start() override { steps.start(committed); }

  unsigned int count_pieces(const double step_size) override {
    const unsigned int n_pieces = plan.count_pieces(step_size);
    spectral_radius = plan.spectral_radius();
    return n_pieces;
  }

  void prepare(const Scheme &scheme) override {
    plan.prepare(scheme.step_size());
    spectral_radius = plan.spectral_radius();
    if (std::exchange(n_parts, parts.size()) != parts.size())
      choose_plain_cells();
  }

  bool try_step(const Step &step) override {
    prepare(step.scheme);
    const FloatMode mode = FloatMode::without_denormals();
    const bool succeeds = steps.try_step(step, plan.scheme, committed);
    if (!steps.stayed_finite())
      throw_not_finite();
    return succeeds;
  }

  void commit() override {
    for (Part *part : parts)
      part->commit(committed);
  }

  bool stayed_finite() const override { return true; }
  std::string description() const override { return plan.description(); }

  void serialize(Archive &archive) override {
    const auto vectors = vectors_of(committed);
    archive.fields("explicit motion", {vectors.begin(), vectors.end()});
  }

private:
  bool add_loads(const Step &step, Vector<double> &force) override {
    return std::all_of(parts.begin(), parts.end(), [&](Part *part) { return part->begin_step(step, force); });
  }

  void add_own_forces(Vector<double> &force, const Vector<double> &u, const Vector<double> &v) override {
    (plain_cells ? *plain_cells : matrix).add_product({0, 0, -1}, force, u);
    if (has_rayleigh)
      matrix.add_product({0, -1, 0}, force, v);
    else
      plan.lumping.blocks.add_forces(
          -1, force, [first = v.begin()](const unsigned int node) { return first + 3UL * node; });
    for (Part *part : parts)
      part->add_response(u, force);
  }

  const Vector<float> &inverse_diagonal() const override { return plan.local_steps.inverse; }
  void complete(Vector<float> &x) override { plan.local_steps.complete(x); }

  void choose_plain_cells() {
    std::vector<Material> solids = *body.equation().law->elastic_materials();
    std::set<unsigned int> given;
    for (unsigned int m = 0; m < solids.size(); ++m)
      if (std::any_of(parts.begin(), parts.end(), [m](Part *part) { return part->gives_whole_stress(m); })) {
        given.insert(m);
        solids[m] = {0, 0, 0};
      }
    const CellSet &absorbs = body.equation().absorbing_cells;
    if (given.empty() && !absorbs)
      return;
    const spectral::NodeMaterials within(body.space(), body.equation());
    plain_law = make_elastic_law(solids);
    plain_cells = body.make_operator(*plain_law, [&](const auto &cell) {
      return !(absorbs && absorbs(cell)) &&
             (given.count(cell->material_id()) == 0 || !within.of(cell).empty());
    });
  }

  const Body &body;
  const Operator<double> &matrix;
  std::shared_ptr<const Law> plain_law;
  std::unique_ptr<Operator<double>> plain_cells; ///< Null unless parts give the whole stress of some.
  ExplicitPlan plan;
  NodalMasses<Vector<double>> masses;
  ExplicitStep<Vector<double>, Vector<float>> steps;
  bool has_rayleigh = false;
  std::size_t n_parts = 0;
};

} // namespace

TimeStepper::TimeStepper(const Body &body, const SteppingSettings &settings,
                         const Acceleration &initial_frame_acceleration)
    : TimeStepper(std::make_shared<ExplicitEngine>(body, settings), settings, initial_frame_acceleration) {}

} // namespace jiban
