#include "device/explicit_stepper.h"
#include "device/implicit_stepper.h"
#include "device/resident_multiplier.h"

namespace jiban::device {

std::unique_ptr<Stepper> make_host_stepper(const Model &model) {
  if (model.is_explicit)
    return std::make_unique<on_host::ExplicitStepper>(model, CellPlan(model));
  return std::make_unique<on_host::ImplicitStepper>(model, CellPlan(model));
}

std::unique_ptr<Multiplier> make_host_multiplier(const Model &model) {
  return std::make_unique<on_host::ResidentMultiplier>(model, CellPlan(model));
}

} // namespace jiban::device
