#pragma once

#include "signal/oscillator.h"

#include <jiban/city/buildings.h>
#include <jiban/io/results_folder.h>

namespace jiban {

/// What risk tools need of each building, as `demands/ROW.csv` in the layout of pelicun, and the measures of
/// the motion of its base. All ranks make all calls.
class Demands {
public:
  /// The buildings must outlive it.
  Demands(const Buildings &buildings, double time_step, MPI_Comm communicator);

  std::vector<std::string> file_names() const;

  /// At time zero and after each step.
  void record();

  void serialize(Archive &archive);

  /// By footprint, on rank 0: the peaks of the horizontal vectors of acceleration, of velocity, and of the
  /// pseudo acceleration at the building's period and 5 % damping.
  std::vector<double> at_bases() const;

  void write(const ResultsFolder &folder) const;

private:
  struct Base {
    std::array<double, 3> peaks{};
    std::array<double, 2> acceleration{};
    std::array<Oscillator::Mode, 2> modes{};
  };

  const Buildings &buildings;
  MPI_Comm communicator;
  std::vector<Archive::Entry> entries; ///< These three are by building of this rank.
  std::vector<Oscillator> oscillators;
  std::vector<Base> bases;
};

} // namespace jiban
