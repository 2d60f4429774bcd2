#include "io/history_files.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/output/receiver_output.h>
#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

std::vector<dealii::Point<3>> positions_of(const std::vector<PlacedReceiver> &receivers) {
  std::vector<dealii::Point<3>> positions;
  positions.reserve(receivers.size());
  for (const PlacedReceiver &placed : receivers)
    positions.push_back(placed.position);
  return positions;
}

} // namespace

std::vector<std::string> receiver_files(const std::string &folder, const std::vector<Receiver> &receivers) {
  std::vector<std::string> result;
  result.reserve(receivers.size());
  for (const Receiver &receiver : receivers)
    result.push_back(folder + "/" + receiver.file_stem() + ".csv");
  return result;
}

std::vector<std::string> receiver_files(const std::string &folder,
                                        const std::vector<PlacedReceiver> &receivers) {
  std::vector<Receiver> plain(receivers.size());
  std::transform(receivers.begin(), receivers.end(), plain.begin(),
                 [](const auto &placed) { return placed.receiver; });
  return receiver_files(folder, plain);
}

void MotionHistory::add(double *motion, const FrameMotion &frame) {
  const auto finish = [](double &value, const double of_frame, double &peak) {
    value += of_frame;
    peak = std::max(peak, std::abs(value));
  };
  for (unsigned int c = 0; c < 3; ++c) {
    finish(motion[c], frame[c].acceleration, peak_acceleration[c]);
    finish(motion[3 + c], frame[c].velocity, peak_velocity[c]);
    finish(motion[6 + c], frame[c].displacement, peak_displacement[c]);
    acceleration[c].push_back(motion[c]);
  }
  peak_horizontal_velocity = std::max(peak_horizontal_velocity, std::hypot(motion[3], motion[4]));
}

ReceiverOutput::ReceiverOutput(const Space &space, const std::vector<PlacedReceiver> &receivers,
                               const ResultsFolder &folder)
    : communicator(space.communicator()), probes(space, positions_of(receivers)),
      files(std::make_unique<HistoryFiles>(folder, receiver_files("receivers", receivers), header)),
      kept(receivers.size()) {
  for (unsigned int r = 0; r < receivers.size(); ++r)
    if (!probes.material(r))
      throw InputError(concat("Output/Receivers: '", receivers[r].receiver.name,
                              "' lies outside the mesh, or in a cavity. Move it inside."));
}

ReceiverOutput::~ReceiverOutput() = default;

void ReceiverOutput::record(const double time, const State &state) {
  const std::array<std::vector<double>, 3> fields = {
      probes.values(state.acceleration), probes.values(state.velocity), probes.values(state.displacement)};
  on_first_rank(communicator, [&] {
    std::vector<double> rows(9 * kept.size());
    for (std::size_t r = 0; r < kept.size(); ++r) {
      for (unsigned int k = 0; k < 9; ++k)
        rows[9 * r + k] = fields[k / 3][3 * r + k % 3];
      kept[r].add(&rows[9 * r], state.frame);
    }
    files->add(time, rows);
  });
}

void ReceiverOutput::flush() {
  on_first_rank(communicator, [&] { files->flush(); });
}

void ReceiverOutput::serialize(Archive &archive) {
  if (dealii::Utilities::MPI::this_mpi_process(communicator) > 0)
    return;
  std::vector<Archive::Entry> entries;
  for (unsigned int r = 0; r < kept.size(); ++r)
    entries.push_back({{r, 0}, r});
  archive.records("receivers", entries, [&](const unsigned int r, ArchiveRecord &record) {
    auto &[acceleration, of_acceleration, of_velocity, of_displacement, horizontal] = kept[r];
    record(acceleration[0], acceleration[1], acceleration[2], of_acceleration, of_velocity, of_displacement,
           horizontal);
  });
  files->serialize(archive);
}

} // namespace jiban
