#include "output/companion_columns.h"

#include "dynamics/soil_columns.h"

namespace jiban {

CompanionColumns solve_companion_columns(const Ground &ground, const SoilLaws &laws,
                                         const SteppingSettings &settings, const double time_step,
                                         const std::vector<TimeStepper::Acceleration> &motion,
                                         const std::size_t lead_steps,
                                         const std::vector<PlacedReceiver> &receivers,
                                         const ResultsFolder &folder) {
  ColumnChoice choice(*ground.plan);
  std::vector<unsigned int> column_of;
  column_of.reserve(receivers.size());
  for (const PlacedReceiver &placed : receivers)
    column_of.push_back(choice.at(placed.position[0], placed.position[1]).value());
  SoilColumns columns(ground, choice.rows(), laws, settings);
  const Columns &geometry = columns.geometry();

  std::vector<Columns::Place> places;
  for (std::size_t r = 0; r < receivers.size(); ++r)
    places.push_back(
        geometry.locate(column_of[r], choice.rows()[column_of[r]].back().top - receivers[r].receiver.depth));
  std::vector<std::vector<Columns::Place>> samples(choice.rows().size());
  ByDepth peaks(samples.size());
  for (unsigned int column = 0; column < samples.size(); ++column) {
    for (const MeshPlan::Row &row : choice.rows()[column])
      for (const double share : strain_samples)
        samples[column].push_back(geometry.locate(column, row.bottom + share * (row.top - row.bottom)));
    peaks[column].resize(choice.rows()[column].size());
  }

  CompanionColumns result{std::vector<MotionHistory>(receivers.size()), {}};
  HistoryFiles files(folder, receiver_files("columns", receivers), ReceiverOutput::header);
  std::vector<double> rows(9 * receivers.size());
  columns.time_loop().start(-time_step * lead_steps, motion.front());
  for (std::size_t step = 0; step < motion.size(); ++step) {
    if (step > 0)
      columns.time_loop().advance(time_step, motion[step]);
    if (step < lead_steps)
      continue;
    const State &state = columns.time_loop().state();
    for (std::size_t r = 0; r < receivers.size(); ++r) {
      double *next = &rows[9 * r];
      for (const Vector<double> *field : {&state.acceleration, &state.velocity, &state.displacement})
        next = std::copy_n(geometry.value(places[r], *field).begin(), 3, next);
      result.histories[r].add(&rows[9 * r], state.frame);
    }
    files.add((step - lead_steps) * time_step, rows);
    for (std::size_t column = 0; column < samples.size(); ++column)
      for (std::size_t k = 0; k < samples[column].size(); ++k) {
        double &peak = peaks[column][k / strain_samples.size()];
        peak = std::max(peak, shear_strain(geometry.strain(samples[column][k], state.displacement).data()));
      }
  }
  files.flush();
  for (const unsigned int column : column_of)
    result.peak_strains.push_back(peaks[column]);
  return result;
}

} // namespace jiban
