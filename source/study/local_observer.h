#pragma once

#include <jiban/study/run.h>

namespace jiban {

/// An observer that reads the state only at the nodes that it selects.
class LocalObserver : public Observer {
public:
  bool reads_all_nodes(std::size_t /*step*/) const override { return false; }
};

} // namespace jiban
