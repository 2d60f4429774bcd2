#pragma once

#include <deal.II/grid/tria.h>

namespace jiban {

/// A flag that is set once the mesh changes.
inline std::shared_ptr<const bool> watch_mesh(const dealii::Triangulation<3> &mesh) {
  const auto watch = std::make_shared<std::pair<bool, boost::signals2::scoped_connection>>();
  watch->second = mesh.signals.any_change.connect([flag = &watch->first] { *flag = true; });
  return {watch, &watch->first};
}

} // namespace jiban
