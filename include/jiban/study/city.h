#pragma once

#include <jiban/city/buildings.h>
#include <jiban/study/run.h>

namespace jiban {

/// The parameters of the section `Buildings`, as the user gave them.
struct CitySettings {
  /// Declares them all. This object must then stay where it is.
  explicit CitySettings(Parameters &parameters);

  FootprintSettings footprints;
  std::filesystem::path types;
  std::string damping;              ///< For BuildingTypes::set_damping().
  std::string type_codes = "Hazus"; ///< For BuildingTypes::set_codes().
  std::string code_levels;          ///< For BuildingTypes::set_code_levels().
  std::string overrides;            ///< As typed. FootprintSettings::number_fields has the names.
  Coupling coupling = Coupling::two_way;
  double margin = 50;
};

struct City {
  Site site;
  District district;
};

/// Reads the footprints, and the site that lies around them. Throws InputError on all ranks.
City read_city(const SiteSettings &site_settings, const CitySettings &settings, Parameters &parameters,
               MPI_Comm communicator);

/// How many footprints became buildings, and of what heights.
void print_district(std::ostream &log, const District &district);

/// The buildings' tables and snapshots, and their expected damage in the summary. The arguments must outlive
/// it.
std::unique_ptr<Observer> observe_buildings(const Buildings &buildings, const Run &run);

} // namespace jiban
