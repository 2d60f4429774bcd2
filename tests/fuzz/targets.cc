#include "fuzz/targets.h"

#include "support/scratch_folder.h"

#include <jiban/base/error.h>

#include <cstring>

namespace jiban::fuzz {

const std::vector<Target> &targets() {
  static const std::vector<Target> all = {
      {"table", read_table, 900},
      {"layers", read_layers, 600},
      {"curve", read_curve, 600},
      {"receiver_list", read_receiver_list, 3000},
      {"receiver_table", read_receiver_table, 900},
      {"record", read_motion, 300},
      {"source_table", read_source_table, 900},
      {"time_function", read_time_function, 1500},
      {"building_types", read_building_types, 1500},
      {"suite", read_suite_table, 900},
      {"target", read_target_spectrum, 900},
      {"crust", read_crust_table, 900},
      {"faults", read_fault_table, 900},
      {"ascii_grid", read_ascii_grid, 180},
      {"footprint_table", read_footprint_table, 600},
      {"geojson", read_geojson, 180},
      {"citygml", read_city_model, 150},
      {"gmsh", read_gmsh, 1500},
      {"mesh_cells", read_mesh_cells, 3000},
      {"parameters", read_parameters, 900},
#ifdef JIBAN_FUZZ_DEAL_II
      {"formula", read_formula, 3000},
#endif
  };
  return all;
}

bool accepts(const Target &target, const std::string &bytes) {
  try {
    target.read(bytes);
    return true;
  } catch (const InputError &error) {
    require(std::strlen(error.what()) > 10, "a refusal has a message");
    return false;
  }
}

void require(bool holds, const char *promise) {
  if (!holds)
    throw std::logic_error(std::string("broken promise: ") + promise);
}

void skip_if(bool is_unsafe) {
  if (is_unsafe)
    throw InputError("The input may name another file or an address.");
}

std::filesystem::path as_file(const std::string &name, const std::string &bytes) {
  static const ScratchFolder folder;
  return folder.write(name, bytes);
}

} // namespace jiban::fuzz
