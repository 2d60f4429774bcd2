#include "base/text_names.h"
#include "city/models/code_levels.h"
#include "city/models/hazus_classes.h"
#include "city/models/storey_stiffness.h"
#include "city/models/type_table.h"

#include <jiban/base/text.h>
#include <jiban/city/building_types.h>

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

// A count of storeys that leaves less than this for each includes basements, or is wrong.
constexpr double min_storey_height = 2;

double checked(const std::string &quantity, const double value) {
  if (const std::string reason = objection(quantity, value); !reason.empty())
    throw InputError("The " + quantity + " " + reason);
  return value;
}

void add_note(std::string &note, const std::string &sentence) {
  note += (note.empty() || sentence.empty() ? "" : " ") + sentence;
}

double height_as(const BuildingType &type, const BuildingTypes::Description &description) {
  return description.height.value_or(description.storeys.value_or(0) * type.storey_height);
}

unsigned int count_storeys(const BuildingType &type, const double height, const unsigned int given,
                           std::string &note) {
  const bool fits = given == 1 || (given > 1 && given * min_storey_height <= height);
  const unsigned int storeys = fits ? given : std::max(1L, std::lround(height / type.storey_height));
  if (storeys > BuildingTypes::max_storeys)
    throw InputError(concat("It has ", storeys, " storeys, and the limit is ", BuildingTypes::max_storeys,
                            ". Check its height and storeys."));
  if (given > 0 && !fits)
    add_note(note, concat(given, " storeys do not fit into ", height, " m, so it has ", storeys, "."));
  return storeys;
}

double strength_as(const BuildingType &type, const BuildingDesign &design) {
  const double limit = type.strength.value_or(std::numeric_limits<double>::infinity());
  if (!type.yield_drift)
    return limit;
  const double shear = storey_stiffnesses(design.storeys, design.period)[0] * *type.yield_drift *
                       design.height / design.storeys;
  return std::min(limit, shear / (design.storeys * weight_per_mass));
}

/// The entries of a list such as "a: 1; b: 2", each cut at its last colon. One without a colon has no key.
std::vector<std::pair<std::string, std::string>> entries_of(const std::string &list) {
  std::vector<std::pair<std::string, std::string>> entries;
  for (const std::string &entry : split(list, ';'))
    if (const std::size_t colon = entry.rfind(':'); colon != std::string::npos)
      entries.emplace_back(trim(entry.substr(0, colon)), trim(entry.substr(colon + 1)));
    else if (!entry.empty())
      entries.emplace_back("", entry);
  return entries;
}

} // namespace

const char *to_string(const Damage damage) {
  constexpr std::array<const char *, 5> names{"none", "slight", "moderate", "extensive", "complete"};
  return names.at(static_cast<std::size_t>(damage));
}

Damage damage_state(const BuildingDesign &design, const double peak_drift) {
  const std::array<double, 4> &limits = design.drift_limits;
  return static_cast<Damage>(std::upper_bound(limits.begin(), limits.end(), peak_drift) - limits.begin());
}

std::array<double, 4> damage_probabilities(const BuildingDesign &design, const double peak_drift) {
  std::array<double, 4> reached{};
  double before = 1;
  for (std::size_t state = 0; state < reached.size(); ++state) {
    const double excess = std::log(peak_drift / design.drift_limits[state]),
                 dispersion = design.dispersions[state];
    const double probability = dispersion > 0 ? std::erfc(-excess / (dispersion * M_SQRT2)) / 2
                               : excess >= 0  ? 1
                                              : 0;
    // Curves with different dispersions cross in their tails.
    reached[state] = before = std::min(before, probability);
  }
  return reached;
}

std::array<double, 5> damage_distribution(const BuildingDesign &design, const double peak_drift) {
  const std::array<double, 4> p = damage_probabilities(design, peak_drift);
  return {1 - p[0], p[0] - p[1], p[1] - p[2], p[2] - p[3], p[3]};
}

BuildingTypes::BuildingTypes(const std::filesystem::path &file, Warnings &warnings)
    : types_(file.empty() ? built_in_types() : read_types(file, warnings)) {
  for (std::size_t i = 0; i < types_.size(); ++i)
    index_[normalize_name(types_[i].name)] = i;
}

std::size_t BuildingTypes::index_of(const std::string &name) const {
  if (const auto found = index_.find(normalize_name(name)); found != index_.end())
    return found->second;
  std::string names;
  for (std::size_t i = 0; i < std::min<std::size_t>(types_.size(), 20); ++i)
    names += (i == 0 ? "" : ", ") + excerpt(types_[i].name);
  throw InputError(concat("the type ", excerpt(name), " is unknown; the table has ", names,
                          ". Separate entries by semicolons."));
}

void BuildingTypes::set_damping(const std::string &list) {
  auto entries = entries_of(list);
  std::stable_partition(entries.begin(), entries.end(),
                        [](const auto &entry) { return entry.first.empty(); });
  for (const auto &[name, text] : entries) {
    const std::optional<double> ratio = to_number(text);
    if (!ratio)
      throw InputError(excerpt(text) + " is not a number. Write a list such as '0.05; tower: 0.02'.");
    if (const std::string reason = objection("damping", *ratio); !reason.empty())
      throw InputError(reason);
    if (name.empty())
      for (BuildingType &type : types_)
        type.damping = *ratio;
    else
      types_[index_of(name)].damping = *ratio;
  }
}

void BuildingTypes::set_codes(const std::string &list) {
  codes_.clear();
  knows_hazus_ = false;
  for (const auto &[code, name] : entries_of(list))
    if (!code.empty())
      codes_[normalize_name(code)] = index_of(name);
    else if (normalize_name(name) == "hazus")
      knows_hazus_ = true;
    else if (normalize_name(name) != "none")
      throw InputError(excerpt(name) + " has no code. Write a list such as 'Hazus; 601: wood'.");
}

void BuildingTypes::set_code_levels(const std::string &list) {
  for (const auto &[key, word] : entries_of(list)) {
    const std::optional<CodeLevel> level = code_level_named(word);
    if (!level)
      throw InputError(excerpt(word) +
                       " is not pre, low, moderate or high. Write a list such as 'low; 1981: high'.");
    if (const std::optional<double> year = to_number(key))
      levels_from_year_[*year] = *level;
    else
      levels_of_type_[key.empty() ? key : types_[index_of(key)].name] = *level;
  }
}

CodeLevel BuildingTypes::usual_level(const BuildingType &type, const Description &description) const {
  // Inventories mark an unknown year as 1 or 9999.
  if (const double year = description.year.value_or(0); year > 1000 && year < 2200)
    if (const auto later = levels_from_year_.upper_bound(year); later != levels_from_year_.begin())
      return std::prev(later)->second;
  for (const std::string &key : {type.name, std::string()})
    if (const auto found = levels_of_type_.find(key); found != levels_of_type_.end())
      return found->second;
  return own_code_level(type.name);
}

std::vector<std::string> BuildingTypes::override_names() {
  return {"period", "damping", "strength", "hardening", "floor_mass"};
}

const BuildingType &BuildingTypes::default_type(const Description &description) const {
  const auto rank = [&](const BuildingType &type) {
    const double from = type.default_from.value_or(-1);
    return from <= height_as(type, description) ? from : -1;
  };
  return *std::max_element(types_.begin(), types_.end(),
                           [&](const BuildingType &a, const BuildingType &b) { return rank(a) < rank(b); });
}

const BuildingType &BuildingTypes::choose_type(const Description &description,
                                               std::optional<CodeLevel> &level, std::string &note) const {
  const std::string name = normalize_name(description.type);
  for (const auto *names : {&codes_, &index_})
    if (const auto found = names->find(name); found != names->end())
      return types_[found->second];
  const BuildingType &usual = default_type(description);
  if (const auto hazus = knows_hazus_ ? hazus_type(name, height_as(usual, description)) : std::nullopt)
    if (const auto found = index_.find(hazus->name); found != index_.end()) {
      level = hazus->level;
      if (!hazus->is_source)
        add_note(note, concat("The nearest type to the class ", excerpt(description.type), " is ",
                              excerpt(hazus->name), "."));
      return types_[found->second];
    }
  if (!name.empty())
    add_note(note, concat("The type ", excerpt(name), " is unknown, so it is ", excerpt(usual.name), "."));
  return usual;
}

BuildingDesign BuildingTypes::design(const Description &description, std::string &note) const {
  note.clear();
  if (!description.height && description.storeys.value_or(0) == 0)
    throw InputError("It has neither a height nor storeys. Give one of them.");
  const std::vector<std::string> known = override_names();
  for (const auto &[name, value] : description.overrides) {
    if (std::find(known.begin(), known.end(), name) == known.end())
      throw InputError(concat("The override ", excerpt(name), " is unknown. Remove it."));
    checked(name, value);
  }
  const auto overridden = [&](const char *name, const double usual) {
    const auto found = description.overrides.find(name);
    return found == description.overrides.end() ? usual : found->second;
  };

  std::optional<CodeLevel> level;
  const BuildingType &type = choose_type(description, level, note);

  BuildingDesign design;
  design.type = type.name;
  design.height = checked("height", height_as(type, description));
  design.storeys = count_storeys(type, design.height, description.storeys.value_or(0), note);
  design.floor_mass = checked("area", description.area) * overridden("floor_mass", type.floor_mass);
  if (description.overrides.count("floor_mass") > 0)
    add_note(note, doubt_about_floor_mass(description.overrides.at("floor_mass")));
  design.period = checked(
      "period", overridden("period", type.period_factor * std::pow(design.height, type.period_exponent)));
  design.damping = overridden("damping", type.damping);
  design.strength = strength_as(type, design);
  design.hardening = overridden("hardening", type.hardening);
  design.overstrength = type.overstrength.value_or(design.overstrength);
  design.drift_limits = type.drift_limits;
  design.dispersions = type.dispersions;
  apply_code_level(level.value_or(usual_level(type, description)), design);
  design.strength = overridden("strength", design.strength);
  return design;
}

} // namespace jiban
