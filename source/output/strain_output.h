#pragma once

#include "dynamics/relaxation.h"
#include "io/history_files.h"
#include "soil/overburden.h"

#include <jiban/dynamics/ground.h>
#include <jiban/output/receiver_output.h>

namespace jiban {

class StaticStage;

/// A number for each row of the ground under each receiver, from the base up.
using ByDepth = std::vector<std::vector<double>>;

/// Where a row's peak strain is sought, as shares of its height. It is mostly at one end.
constexpr std::array<double, 5> strain_samples = {0.5, 0.002, 0.25, 0.75, 0.998};

/// The engineering shear strain sqrt(2 e:e) of the deviator e of a strain in the order of a TensorBlock.
double shear_strain(const double *strain);

/// Stress and strain at the receivers, and the peaks in the rows under them. All ranks make all calls.
///
/// A receiver need not be a quadrature point, so it has a piece of soil of its own that its strain drives.
class StrainOutput {
public:
  static constexpr const char *header = "time,strain_xx,strain_yy,strain_zz,strain_xy,strain_yz,strain_xz,"
                                        "stress_xx,stress_yy,stress_zz,stress_xy,stress_yz,stress_xz";

  /// The ground must outlive it.
  StrainOutput(const Ground &ground, SoilLaws laws, const Space &space,
               const std::vector<PlacedReceiver> &receivers, double time_step, const ResultsFolder &folder);

  /// Beside those of a ReceiverOutput for the same receivers.
  void select_nodes(NodeSelection &selection) const {
    at_rows.list_nodes(selection.displacement);
    at_middles.list_nodes(selection.rates);
  }

  /// Starts the receivers' soil from a static stage, and returns their static stresses on rank 0.
  std::vector<std::array<double, 6>> start(const StaticStage &stage,
                                           const std::vector<PlacedReceiver> &receivers);

  /// Once for each nominal step.
  void record(double time, const State &state);

  void serialize(Archive &archive);

  /// Completes `stress_strain/`, and writes `peak_strain/` with the peaks of the 1D columns, if there are
  /// any.
  void finish(const ByDepth &of_columns);

private:
  /// Up to a block of receivers in one layer.
  struct Group {
    unsigned int layer;
    std::vector<unsigned int> receivers;
    std::vector<float> state, memory;
    std::shared_ptr<const SoilLaw> law;
    TensorBlock relaxed{}; ///< What the next stress falls short by.
  };

  void find_stresses(Group &group, const std::vector<double> &strains, const std::vector<double> &rates,
                     std::vector<double> &table) const;

  MPI_Comm communicator;
  const ResultsFolder &folder;
  const Ground &ground;
  SoilLaws laws;
  Relaxations relaxations;
  double time_step;
  std::vector<std::string> profile_files;
  std::vector<std::vector<MeshPlan::Row>> rows; ///< By receiver.
  std::vector<Overburden> overburdens;
  Probes at_receivers, at_rows, at_middles;
  std::vector<Group> groups;
  std::vector<double> peaks, accelerations; ///< By receiver and row.
  HistoryFiles files;
};

} // namespace jiban
