#include "dynamics/device_engine.h"

namespace jiban {

namespace {

/// Any part as an attachment to all entries, so that whole vectors cross the bus for it.
class WholePart : public Attachment {
public:
  WholePart(Part &part, const State &committed)
      : part(part), committed(committed), displacement(committed.displacement), force(displacement) {
    Triplets identity;
    for (unsigned int entry = 0; entry < force.locally_owned_size(); ++entry)
      identity.push_back({entry, entry, 1});
    link = {force.get_partitioner(), identity.size(), identity};
  }

  bool responds() const override { return part.responds(); }
  void accept() override { part.commit(committed); }

  bool find_loads(const Step &step, Values &forces) override {
    set_zero(force);
    const bool succeeds = part.begin_step(step, force);
    forces.assign(force.begin(), force.end());
    return succeeds;
  }

  void find_response(const Values &displacements, Values &forces) override {
    std::copy(displacements.begin(), displacements.end(), displacement.begin());
    set_zero(force);
    part.add_response(displacement, force);
    forces.assign(force.begin(), force.end());
  }

private:
  Part &part;
  const State &committed;
  Vector<double> displacement, force;
};

device::Restriction for_device(const Restriction &restriction) {
  device::Restriction result{restriction.n_rows, restriction.terms, restriction.has_ghosts};
  if (!restriction.shared.empty())
    result.sum_shared = [&restriction](device::Values &values) { restriction.sum_shared(values); };
  return result;
}

std::vector<device::Tangent> for_device(const CarriedMasses &masses,
                                        const CarriedMasses::Selection *selection) {
  std::vector<device::Tangent> riders;
  for (auto &[restriction, matrix] : masses.matrices(selection))
    riders.push_back({for_device(*restriction), std::move(matrix), {}});
  return riders;
}

/// The owned entries of the nodes that any rank lists.
std::vector<unsigned int> owned_entries(const Partitioner &layout, const std::vector<unsigned int> &nodes) {
  Vector<float> marks(layout);
  for (const unsigned int node : nodes)
    marks.local_element(3 * node) = 1;
  marks.compress(dealii::VectorOperation::add);
  std::vector<unsigned int> entries;
  for (unsigned int entry = 0; entry < marks.locally_owned_size(); ++entry)
    if (marks.local_element(entry - entry % 3) > 0)
      entries.push_back(entry);
  return entries;
}

} // namespace

void DeviceGround::Engine::plan_explicit_steps(const Body &body, const SteppingSettings &settings,
                                               const double stiffening, device::Model &model) {
  plan.emplace(body, settings, parts, stiffening);
  model.masses.assign(plan->lumping.masses.begin(), plan->lumping.masses.end());
}

void DeviceGround::Engine::take(std::unique_ptr<device::Stepper> stepper, device::Model model,
                                const Partitioner &partitioner) {
  resident = std::move(stepper);
  layout = partitioner;
  stored.emplace(model);
  if (plan)
    planned_model = std::move(model);
  for (Vector<double> *vector : vectors_of(committed))
    vector->reinit(layout);
}

std::string DeviceGround::Engine::description() const {
  return (plan ? plan->description() + ", with " : "") + resident->description();
}

unsigned int DeviceGround::Engine::count_pieces(const double step_size) {
  if (!plan)
    return 1;
  const unsigned int n_pieces = plan->count_pieces(step_size);
  spectral_radius = plan->spectral_radius();
  return n_pieces;
}

void DeviceGround::Engine::send_plan() {
  spectral_radius = plan->spectral_radius();
  if (std::exchange(sent_revision, plan->revision) == plan->revision)
    return;
  const LocalSteps &local = plan->local_steps;
  device::ExplicitPlan copy{plan->scheme,
                            local.weights,
                            {local.inverse.begin(), local.inverse.end()},
                            for_device(local.carried, nullptr)};
  for (const LocalSteps::Class &own : local.classes) {
    copy.classes.push_back({own.steps, own.cells, {}, for_device(local.carried, &own.riders)});
    for (const auto &[begin, end] : own.runs)
      for (unsigned int entry = begin; entry < end; ++entry)
        copy.classes.back().entries.push_back(entry);
  }
  resident->prepare(copy, planned_model);
}

void DeviceGround::Engine::start() {
  resident->start(committed.frame);
  attachments.clear();
  is_complete = false;
  complete_state();
}

void DeviceGround::Engine::prepare(const Scheme &scheme) {
  if (plan) {
    plan->prepare(scheme.step_size());
    return send_plan();
  }
  std::vector<device::Tangent> tangents;
  for (Part *part : parts)
    if (const Tangent *tangent = part->tangent()) {
      const Triplets matrix = tangent->matrix(scheme.weights());
      tangents.push_back(
          {for_device(tangent->restriction), matrix, tangent->restriction.diagonal_blocks(matrix)});
    }
  resident->prepare(scheme, tangents);
}

void DeviceGround::Engine::attach_parts() {
  attachments.clear();
  adapters.clear();
  std::vector<device::Attachment> list;
  for (Part *part : parts) {
    auto *own = dynamic_cast<Attachment *>(part);
    if (own == nullptr)
      own = adapters.emplace_back(std::make_unique<WholePart>(*part, committed)).get();
    attachments.push_back(own);
    list.push_back({for_device(own->restriction()),
                    [own](const Step &step, device::Values &forces) { return own->find_loads(step, forces); },
                    [own] { return own->responds(); },
                    [own](const device::Values &values, device::Values &forces) {
                      own->find_response(values, forces);
                    }});
  }
  resident->attach(list);
}

bool DeviceGround::Engine::try_step(const Step &step) {
  if (attachments.size() != parts.size())
    attach_parts();
  if (plan)
    prepare(step.scheme);
  tried = step.scheme;
  const IterationCounts before = resident->counts();
  const bool found = resident->try_step(step);
  counts.equilibrium_iterations += resident->counts().equilibrium_iterations - before.equilibrium_iterations;
  counts.solver_iterations += resident->counts().solver_iterations - before.solver_iterations;
  if (plan && !resident->stayed_finite())
    throw_not_finite();
  return found;
}

void DeviceGround::Engine::commit() {
  resident->commit();
  update_state();
  for (std::size_t k = 0; k < attachments.size(); ++k) {
    if (attachments[k]->follows())
      resident->follow(k);
    attachments[k]->accept();
  }
}

void DeviceGround::Engine::watch(const NodeSelection &selection) {
  complete_state();
  watched_rates = owned_entries(layout, selection.rates);
  resident->watch(owned_entries(layout, selection.displacement), watched_rates);
  trial.acceleration.reinit(layout);
  watches = true;
}

// The velocities follow from the accelerations by the scheme, so they need not cross the bus.
void DeviceGround::Engine::update_state() {
  is_complete = false;
  if (!watches || !adapters.empty())
    return complete_state();
  resident->download_watched(committed.displacement.begin(), trial.acceleration.begin());
  double *const v = committed.velocity.begin(), *const a = committed.acceleration.begin(),
                *const lagged = committed.lagged.begin();
  for (const unsigned int i : watched_rates) {
    const double next = trial.acceleration.local_element(i);
    const Kinematics end = plan ? Kinematics{0, v[i] + tried.step_size() / 2 * (a[i] + next), next, 0}
                                : tried.advance_to({0, v[i], a[i], lagged[i]}, next);
    v[i] = end.velocity;
    a[i] = end.acceleration;
    lagged[i] = end.lagged;
  }
}

void DeviceGround::Engine::complete_state() {
  if (!std::exchange(is_complete, true))
    resident->download(committed.displacement.begin(), committed.velocity.begin(),
                       committed.acceleration.begin(), committed.lagged.begin());
}

void DeviceGround::Engine::serialize(Archive &archive) {
  device::History history = resident->history();
  stored->serialize(archive, history, layout);
  if (!archive.is_loading())
    return;
  resident->restore(history, committed.frame);
  is_complete = false;
  complete_state();
}

} // namespace jiban
