#include "dynamics/device_archive.h"

#include "dynamics/part_names.h"
#include "integrators/step_engine.h"

#include <jiban/base/text.h>

namespace jiban {

namespace {

/// Places in History::vectors.
constexpr unsigned int response_vector = 4, next_memory_vector = 5, previous_memory_vector = 6;

using HistoryFields = std::array<Vector<double>, std::tuple_size_v<decltype(device::History::vectors)>>;

/// That format has the device's own layout.
void read_format_1(Archive &archive, device::History &history, HistoryFields &fields,
                   std::optional<NominalStep> &clock) {
  for (unsigned int k = 0; k < fields.size(); ++k)
    archive.fields(concat("device vector ", k), {&fields[k]});
  if (clock)
    clock->serialize(archive);
  std::vector<unsigned int> cells;
  for (unsigned int cell = 0; cell < history.cells.size(); ++cell)
    if (history.cells[cell].n_variables > 0)
      cells.push_back(cell);
  archive.cells("device soil", cells, [&](const unsigned int item, ArchiveRecord &record) {
    const auto [first, peak, n_variables] = history.cells[cells[item]];
    record(history.peaks[peak]);
    for (unsigned int q = 0; q < 4; ++q)
      record.strided(&history.states[first + q], n_variables, history.stride);
  });
}

} // namespace

DeviceArchive::DeviceArchive(const device::Model &model) {
  for (const device::Soil &soil : model.soils)
    soils[soil.law ? 0 : 1].relaxes |= !soil.mechanisms.empty();
  for (unsigned int cell = 0; cell < model.material_ids.size(); ++cell)
    if (const device::Soil &soil = model.soils[model.material_ids[cell]];
        soil.law || !soil.mechanisms.empty()) {
      soils[soil.law ? 0 : 1].cells.push_back(cell);
      soils[soil.law ? 0 : 1].n_memories.push_back(6 * soil.mechanisms.size());
    }
}

void DeviceArchive::serialize(Archive &archive, device::History &history, std::optional<NominalStep> &clock,
                              const Vector<double> &layout) const {
  HistoryFields fields;
  for (unsigned int k = 0; k < fields.size(); ++k) {
    fields[k].reinit(layout);
    std::copy(history.vectors[k].begin(), history.vectors[k].end(), fields[k].begin());
  }
  archive.values("largest load", history.largest_load);

  if (archive.has("motion")) {
    archive.fields("motion", {&fields[0], &fields[1], &fields[2], &fields[3]});
    archive.fields("response", {&fields[response_vector]});
    bool is_first = true;
    for (unsigned int kind = 0; kind < soils.size(); ++kind) {
      const Soil &soil = soils[kind];
      Archive part = archive.section(section_of_part(kind == 0 ? yielding_part : elastic_part));
      part.cells("soil", soil.cells, [&](const unsigned int item, ArchiveRecord &record) {
        const auto [first, peak, n_variables] = history.cells[soil.cells[item]];
        const unsigned int of_law = n_variables - soil.n_memories[item];
        for (unsigned int q = 0; q < 4; ++q) {
          record(history.peaks[peak]);
          record.strided(history.states.data() + first + q, of_law, history.stride);
          record.strided(history.states.data() + first + of_law * history.stride + q, soil.n_memories[item],
                         history.stride);
        }
      });
      if (!soil.relaxes || !clock)
        continue;
      // Only the sum of both parts' forces matters, so the first stores it.
      clock->serialize(part);
      Vector<double> &previous = fields[previous_memory_vector], &next = fields[next_memory_vector];
      if (std::exchange(is_first, false)) {
        part.fields("memory forces", {&previous, &next});
      } else {
        std::array<Vector<double>, 2> more;
        part.fields("memory forces", {&more[0], &more[1]});
        add(previous, 1, more[0]);
        add(next, 1, more[1]);
      }
    }
  } else {
    read_format_1(archive, history, fields, clock);
  }

  for (unsigned int k = 0; k < fields.size(); ++k)
    std::copy_n(fields[k].begin(), history.vectors[k].size(), history.vectors[k].begin());
}

} // namespace jiban
