#pragma once

#include "dynamics/device_archive.h"
#include "integrators/step_engine.h"

#include <jiban/dynamics/device_ground.h>
#include <jiban/integrators/attachment.h>

namespace jiban {

/// The steps of a TimeStepper on a device. The host keeps a copy of the committed state at the watched nodes.
class DeviceGround::Engine : public StepEngine {
public:
  Engine(std::unique_ptr<device::Stepper> stepper, const device::Model &model, const Partitioner &layout);

  std::string description() const override { return resident->description(); }
  void start() override;
  void prepare(const Scheme &scheme) override;
  bool try_step(const Step &step) override;
  void commit() override;
  void watch(const NodeSelection &selection) override;
  void complete_state() override;
  std::array<double, 2> largest_rates() override { return resident->largest_rates(); }
  bool stayed_finite() const override { return resident->stayed_finite(); }
  void serialize(Archive &archive) override;

  const std::unique_ptr<device::Stepper> resident;

private:
  void attach_parts();
  void update_state();

  Partitioner layout;
  DeviceArchive stored;
  std::vector<Attachment *> attachments;             ///< By part; empty after start().
  std::vector<std::unique_ptr<Attachment>> adapters; ///< For the parts that are none.
  std::vector<unsigned int> watched_rates;           ///< Owned entries.
  Scheme tried;
  bool watches = false, is_complete = false;
};

} // namespace jiban
