#include "device/resident_multiplier.h"
#include "device/resident_stepper.h"

namespace jiban::device {

std::unique_ptr<Stepper> make_host_stepper(const Model &model) {
  return std::make_unique<on_host::ResidentStepper>(model, CellPlan(model));
}

std::unique_ptr<Multiplier> make_host_multiplier(const Model &model) {
  return std::make_unique<on_host::ResidentMultiplier>(model, CellPlan(model));
}

} // namespace jiban::device
