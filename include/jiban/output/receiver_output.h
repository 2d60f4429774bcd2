#pragma once

#include <jiban/dynamics/part.h>
#include <jiban/io/results_folder.h>
#include <jiban/operators/probes.h>
#include <jiban/tables/receiver.h>

namespace jiban {

/// A receiver, and where it lies in the coordinates of the mesh.
struct PlacedReceiver {
  Receiver receiver;
  dealii::Point<3> position;
};

/// `FOLDER/NAME.csv` for each receiver.
std::vector<std::string> receiver_files(const std::string &folder, const std::vector<Receiver> &receivers);
std::vector<std::string> receiver_files(const std::string &folder,
                                        const std::vector<PlacedReceiver> &receivers);

/// What is kept of the total motion at a place: east, north and up.
struct MotionHistory {
  std::array<std::vector<float>, 3> acceleration;
  std::array<double, 3> peak_acceleration{}, peak_velocity{}, peak_displacement{};
  double peak_horizontal_velocity = 0;

  /// Takes acceleration, velocity and displacement relative to a frame, and makes them total.
  void add(double *motion, const FrameMotion &frame);
};

class HistoryFiles;

/// The histories of the total motion at receivers, as `receivers/NAME.csv`. All ranks make all calls.
class ReceiverOutput {
public:
  static constexpr const char *header = "time,ax,ay,az,vx,vy,vz,ux,uy,uz";

  /// Throws InputError if a receiver lies in no cell. Writes nothing yet.
  ReceiverOutput(const Space &space, const std::vector<PlacedReceiver> &receivers,
                 const ResultsFolder &folder);
  ~ReceiverOutput();

  void select_nodes(NodeSelection &selection) const {
    probes.list_nodes(selection.displacement);
    probes.list_nodes(selection.rates);
  }

  /// Adds a row. Rows reach the files every few seconds.
  void record(double time, const State &state);

  /// Writes the rows that are still in memory.
  void flush();

  void serialize(Archive &archive);

  /// Three components of a field for each receiver, on rank 0.
  std::vector<double> values(const Vector<double> &field) const { return probes.values(field); }

  /// By receiver, on rank 0.
  const std::vector<MotionHistory> &histories() const { return kept; }

private:
  MPI_Comm communicator;
  Probes probes;
  std::unique_ptr<HistoryFiles> files;
  std::vector<MotionHistory> kept;
};

} // namespace jiban
