#pragma once

#include <jiban/base/error.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace jiban {

/// The standard deviation of the logarithm of the drift at which a state of damage begins, after Hazus.
inline constexpr std::array<double, 4> usual_dispersions{0.4, 0.4, 0.4, 0.4};

/// A row of the table of building types. doc/buildings.md describes the columns.
struct BuildingType {
  std::string name;
  std::optional<double> default_from; ///< The height from which this is the default, up to the next one's.
  double storey_height = 0;
  double floor_mass = 0;    ///< kg/m2
  double period_factor = 0; ///< The period is period_factor * height^period_exponent.
  double period_exponent = 0;
  double damping = 0;
  std::optional<double> yield_drift; ///< Storeys yield at this drift or at `strength`, whichever is first.
  std::optional<double> strength;
  double hardening = 0;
  std::optional<double> overstrength;
  std::array<double, 4> drift_limits{};
  std::array<double, 4> dispersions = usual_dispersions;
};

/// The seismic design levels of Hazus.
enum class CodeLevel : std::uint8_t { pre, low, moderate, high };

const char *to_string(CodeLevel level);

/// All that the model of one building needs beside its footprint.
struct BuildingDesign {
  std::string type;
  unsigned int storeys = 0;
  double height = 0;
  double floor_mass = 0; ///< kg per storey
  double period = 0;     ///< Of the first mode on a fixed base.
  double damping = 0;    ///< Of the first mode.
  double strength = 0;   ///< Base shear at yield over weight. Infinite for a building that never yields.
  double hardening = 0;  ///< Stiffness after yield over that before.
  std::array<double, 4> drift_limits{}; ///< The medians of slight, moderate, extensive and complete damage.
  double overstrength = std::numeric_limits<double>::infinity(); ///< Where hardening ends, over `strength`.
  std::array<double, 4> dispersions = usual_dispersions;         ///< Of the logarithms of the drift limits.
  CodeLevel code_level = CodeLevel::high;
};

enum class Damage : std::uint8_t { none, slight, moderate, extensive, complete };

const char *to_string(Damage damage);

/// The median state: the highest whose limit the drift reaches.
Damage damage_state(const BuildingDesign &design, double peak_drift);

/// The probabilities of reaching slight, moderate, extensive and complete damage, from lognormal fragilities:
/// Phi(ln(drift / limit) / dispersion). None is above that of the state before it.
std::array<double, 4> damage_probabilities(const BuildingDesign &design, double peak_drift);

/// The probability of ending in each state, from `none` to `complete`. Their sum is 1.
std::array<double, 5> damage_distribution(const BuildingDesign &design, double peak_drift);

/// Turns what a map knows of a building into a design.
class BuildingTypes {
public:
  static constexpr unsigned int max_storeys = 200;

  struct Description {
    double area = 0;
    std::optional<double> height;
    std::optional<unsigned int> storeys; ///< Zero counts as unknown.
    std::string type;
    std::map<std::string, double> overrides; ///< By override_names(). `floor_mass` is in kg/m2 here.
    std::optional<double> year = {};         ///< Of construction.
  };

  /// Reads a table. An empty path gives the built-in one, which equals parameter_files/building_types.csv.
  BuildingTypes(const std::filesystem::path &file, Warnings &warnings);

  const std::vector<BuildingType> &types() const { return types_; }

  /// Replaces damping ratios, by a list such as "0.05; tower: 0.02". An entry without a name is for all the
  /// types that are not named. Throws InputError.
  void set_damping(const std::string &list);

  /// Sets the codes that stand for types, by a list such as "Hazus; 601: wood". The entry "Hazus" stands for
  /// the classes of Hazus, which alone are known at first. Throws InputError.
  void set_codes(const std::string &list);

  /// Sets code levels by a list such as "low; wood: moderate; 1981: high": for all buildings, for a type, and
  /// for those built from a year on. The later kinds win, and a level in a Hazus class wins over all. Throws
  /// InputError.
  void set_code_levels(const std::string &list);

  bool needs_years() const { return !levels_from_year_.empty(); }

  /// The attributes by which one building departs from its type. They fit a shapefile's ten letters.
  static std::vector<std::string> override_names();

  /// An empty or unknown type gets the default for the height. `note` is replaced by one line on what was
  /// assumed or is doubtful, usually nothing. Throws InputError with a one-line reason if the description is
  /// senseless or has neither height nor storeys.
  BuildingDesign design(const Description &description, std::string &note) const;

private:
  /// Throws InputError for an unknown name.
  std::size_t index_of(const std::string &name) const;
  const BuildingType &choose_type(const Description &description, std::optional<CodeLevel> &level,
                                  std::string &note) const;
  CodeLevel usual_level(const BuildingType &type, const Description &description) const;
  const BuildingType &default_type(const Description &description) const;

  std::vector<BuildingType> types_;
  std::map<std::string, std::size_t> index_; ///< By normalised name.
  std::map<std::string, std::size_t> codes_; ///< The same by normalised code.
  bool knows_hazus_ = true;
  std::map<std::string, CodeLevel> levels_of_type_; ///< That for all has no name.
  std::map<double, CodeLevel> levels_from_year_;
};

} // namespace jiban
