#pragma once

#include "column/column.h"

#include <jiban/study/site.h>

namespace jiban {

/// The ground under a place of the mesh, down to the top of the base margin. It has a cell for each of the
/// plan's rows, and a soil for each layer.
Column column_under(const Site &site, double x, double y);

} // namespace jiban
