#pragma once

#include "dynamics/device_archive.h"
#include "integrators/explicit_plan.h"
#include "integrators/step_engine.h"

#include <jiban/dynamics/device_ground.h>
#include <jiban/integrators/attachment.h>

namespace jiban {

/// The steps of a TimeStepper on a device. The host keeps a copy of the committed state at the watched nodes.
class DeviceGround::Engine : public StepEngine {
public:
  /// Comes before take(), if the steps are explicit. Gives the model its lumped masses.
  void plan_explicit_steps(const Body &body, const SteppingSettings &settings, double stiffening,
                           device::Model &model);

  void take(std::unique_ptr<device::Stepper> stepper, device::Model model, const Partitioner &partitioner);

  std::string description() const override;
  unsigned int count_pieces(double step_size) override;
  void start() override;
  void prepare(const Scheme &scheme) override;
  bool try_step(const Step &step) override;
  void commit() override;
  void watch(const NodeSelection &selection) override;
  void complete_state() override;
  std::array<double, 2> largest_rates() override { return resident->largest_rates(); }
  bool stayed_finite() const override { return resident->stayed_finite(); }
  void serialize(Archive &archive) override;

  std::unique_ptr<device::Stepper> resident;

private:
  void attach_parts();
  void send_plan();
  void update_state();

  Partitioner layout;
  std::optional<DeviceArchive> stored;
  std::optional<ExplicitPlan> plan;
  device::Model planned_model; ///< Kept only for explicit steps.
  unsigned int sent_revision = 0;
  std::vector<Attachment *> attachments;             ///< By part; empty after start().
  std::vector<std::unique_ptr<Attachment>> adapters; ///< For the parts that are none.
  std::vector<unsigned int> watched_rates;           ///< Owned entries.
  Scheme tried;
  bool watches = false, is_complete = false;
};

} // namespace jiban
