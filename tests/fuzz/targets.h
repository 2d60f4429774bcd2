#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

namespace jiban::fuzz {

/// A reader of users' input. Its seeds are the files in seeds/NAME.
struct Target {
  const char *name;
  void (*read)(const std::string &bytes); ///< Calls the reader, and checks what its header promises.
  unsigned int n_mutations;               ///< Of each seed in the quick test: about a second in all.
};

const std::vector<Target> &targets();

/// Whether the reader accepts the bytes. Any exception that leaves this function is a fault.
bool accepts(const Target &target, const std::string &bytes);

/// Throws std::logic_error unless the promise holds.
void require(bool holds, const char *promise);

template <typename Numbers>
bool all_finite(const Numbers &numbers) {
  return std::all_of(std::begin(numbers), std::end(numbers), [](double x) { return std::isfinite(x); });
}

/// Ends a target, as a refusal would, if the input could lead the reader out of the scratch folder.
void skip_if(bool is_unsafe);

/// Writes a file into a scratch folder that lasts as long as the process.
std::filesystem::path as_file(const std::string &name, const std::string &bytes);

void read_table(const std::string &bytes);
void read_layers(const std::string &bytes);
void read_curve(const std::string &bytes);
void read_receiver_list(const std::string &bytes);
void read_receiver_table(const std::string &bytes);
void read_motion(const std::string &bytes);
void read_source_table(const std::string &bytes);
void read_time_function(const std::string &bytes);
void read_building_types(const std::string &bytes);

void read_suite_table(const std::string &bytes);
void read_target_spectrum(const std::string &bytes);
void read_crust_table(const std::string &bytes);
void read_fault_table(const std::string &bytes);

void read_ascii_grid(const std::string &bytes);
void read_footprint_table(const std::string &bytes);
void read_geojson(const std::string &bytes);
void read_city_model(const std::string &bytes);
void read_gmsh(const std::string &bytes);
void read_mesh_cells(const std::string &bytes);

void read_formula(const std::string &bytes);
void read_parameters(const std::string &bytes);

} // namespace jiban::fuzz
