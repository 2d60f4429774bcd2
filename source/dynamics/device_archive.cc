#include "dynamics/device_archive.h"

#include "dynamics/part_names.h"
#include "integrators/step_engine.h"

#include <jiban/base/text.h>

namespace jiban {

namespace {

using HistoryFields = std::array<Vector<double>, std::tuple_size_v<decltype(device::History::vectors)>>;

/// That format has the device's own layout.
void read_format_1(Archive &archive, device::History &history, HistoryFields &fields) {
  for (unsigned int k = 0; k < fields.size(); ++k)
    archive.fields(concat("device vector ", k), {&fields[k]});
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

DeviceArchive::DeviceArchive(const device::Model &model)
    : relaxations{model.usual_step}, is_explicit(model.is_explicit) {
  for (const device::Soil &soil : model.soils)
    soils[soil.law ? 0 : 1].relaxes |= soil.relaxation.state_size() > 0;
  for (unsigned int cell = 0; cell < model.material_ids.size(); ++cell)
    if (const device::Soil &soil = model.soils[model.material_ids[cell]];
        soil.law || soil.relaxation.state_size() > 0) {
      soils[soil.law ? 0 : 1].cells.push_back(cell);
      soils[soil.law ? 0 : 1].n_memories.push_back(soil.relaxation.state_size());
    }
}

void DeviceArchive::serialize(Archive &archive, device::History &history, const Partitioner &layout) const {
  HistoryFields fields;
  for (unsigned int k = 0; k < fields.size(); ++k) {
    fields[k].reinit(layout);
    std::copy(history.vectors[k].begin(), history.vectors[k].end(), fields[k].begin());
  }
  if (!is_explicit)
    archive.values("largest load", history.largest_load);

  if (is_explicit || archive.has("motion")) {
    archive.fields(is_explicit ? "explicit motion" : "motion",
                   {&fields[0], &fields[1], &fields[2], &fields[3]});
    if (!is_explicit)
      archive.fields("response", {&fields[4]});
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
      if (soil.relaxes)
        relaxations.serialize_step(part, history.step_of_memories);
    }
  } else {
    read_format_1(archive, history, fields);
    history.step_of_memories = relaxations.usual_step;
  }

  for (unsigned int k = 0; k < fields.size(); ++k)
    std::copy_n(fields[k].begin(), history.vectors[k].size(), history.vectors[k].begin());
}

} // namespace jiban
