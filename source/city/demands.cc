#include "city/demands.h"

#include "io/concatenate.h"
#include "io/history_files.h"

#include <jiban/base/text.h>
#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

std::string demand_file(const std::size_t footprint) {
  return concat("demands/", footprint, ".csv");
}

/// Columns are named event-type-location-direction, where floor 0 is the base and direction 1 is east.
void write_demands(std::ostream &out, const unsigned int storeys, const double *peaks) {
  std::string units = "Units";
  for (unsigned int direction = 1; direction <= 2; ++direction)
    for (unsigned int k = 0; k <= 2 * storeys; ++k) {
      out << (k <= storeys ? ",1-PFA-" : ",1-PID-") << (k <= storeys ? k : k - storeys) << '-' << direction;
      units += k <= storeys ? ",mps2" : ",rad";
    }
  out << '\n' << units << "\n0,";
  write_row(out, {peaks, peaks + 4 * storeys + 2});
}

} // namespace

Demands::Demands(const Buildings &buildings, const double time_step, MPI_Comm communicator)
    : buildings(buildings), communicator(communicator) {
  buildings.for_each_own([&](const unsigned int footprint, const ShearBuilding &model, const BaseMotion &) {
    entries.push_back({{footprint, 0}, static_cast<unsigned int>(entries.size())});
    oscillators.emplace_back(model.design().period, 0.05, time_step);
  });
  bases.resize(entries.size());
}

std::vector<std::string> Demands::file_names() const {
  std::vector<std::string> names;
  for (std::size_t b = 0; b < buildings.district().designs.size(); ++b)
    if (buildings.district().designs[b])
      names.push_back(demand_file(b));
  return names;
}

void Demands::record() {
  std::size_t k = 0;
  buildings.for_each_own([&](unsigned int, const ShearBuilding &, const BaseMotion &motion) {
    const Oscillator &oscillator = oscillators[k];
    Base &base = bases[k++];
    const auto note = [&](const unsigned int measure, const double east, const double north) {
      base.peaks[measure] = std::max(base.peaks[measure], std::sqrt(east * east + north * north));
    };
    note(0, motion[0].acceleration, motion[1].acceleration);
    note(1, motion[0].velocity, motion[1].velocity);
    const double omega_squared = std::norm(oscillator.root);
    for (int left = oscillator.parts; left > 0; --left) {
      for (unsigned int d = 0; d < 2; ++d) {
        const double start = base.acceleration[d];
        base.acceleration[d] += (motion[d].acceleration - start) / left;
        base.modes[d] = oscillator.advance(base.modes[d], start, base.acceleration[d]);
      }
      note(2, omega_squared * Oscillator::displacement(base.modes[0]),
           omega_squared * Oscillator::displacement(base.modes[1]));
    }
  });
}

void Demands::serialize(Archive &archive) {
  if (archive.has("motion of bases"))
    archive.records("motion of bases", entries,
                    [&](const unsigned int k, ArchiveRecord &record) { record(bases[k]); });
  else
    bases.assign(bases.size(), {{NAN, NAN, NAN}});
}

std::vector<double> Demands::at_bases() const {
  std::size_t k = 0;
  return buildings.gather(3, [&](const ShearBuilding &, const BaseMotion &, double *own) {
    std::copy_n(bases[k++].peaks.begin(), 3, own);
  });
}

void Demands::write(const ResultsFolder &folder) const {
  std::vector<double> own;
  buildings.for_each_own([&](const unsigned int footprint, const ShearBuilding &model, const BaseMotion &) {
    own.push_back(footprint);
    own.insert(own.end(), model.storey_peaks.begin(), model.storey_peaks.end());
  });
  const std::vector<double> all = concatenate(own, communicator);
  on_first_rank(communicator, [&] {
    for (const double *next = all.data(); next != all.data() + all.size();) {
      const auto footprint = static_cast<std::size_t>(*next++);
      const unsigned int storeys = buildings.district().designs[footprint].value().storeys;
      folder.write(demand_file(footprint), [&](std::ostream &out) { write_demands(out, storeys, next); });
      next += 4 * storeys + 2;
    }
  });
}

} // namespace jiban
