#include "geo/feature_values.h"

#include <cpl_string.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace jiban::geo {
namespace {

constexpr std::size_t max_fields = 20'000;
constexpr std::array<const char *, 4> field_parameters = {"Id", "Height", "Storeys", "Type"};

std::string comparable(const std::string &name) {
  return normalize_name(is_utf8(name) ? fold_case(name) : name);
}

/// "Height_Ft" for "HeightFt", in which a unit can be found.
std::string with_word_breaks(const std::string &name) {
  std::string result;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z' && !result.empty() && result.back() >= 'a' && result.back() <= 'z')
      result += '_';
    result += c;
  }
  return result;
}

/// How a field answers to a list of names that the user gave. The exact spelling comes first.
std::optional<HeadingMatch> match_named(const std::string &field, const std::vector<std::string> &wanted,
                                        Dimension dimension) {
  Heading heading = split_heading(field);
  for (std::size_t i = 0; i < wanted.size(); ++i)
    if (const std::string name = comparable(wanted[i]);
        name == comparable(field) || name == comparable(heading.name)) {
      const std::string words = normalize_name(with_word_breaks(heading.name));
      if (const std::size_t last = words.rfind(' '); heading.unit.empty() && last != std::string::npos &&
                                                     dimension == Dimension::length &&
                                                     unit_factor(words.substr(last + 1), dimension))
        heading.unit = words.substr(last + 1);
      return HeadingMatch{2 * i + (field == wanted[i] ? 0 : 1), heading.unit};
    }
  return std::nullopt;
}

/// Whether a field `type` tells the kind of feature, as exports have it, and not of structure.
bool is_kind_of_feature(const std::string &text) {
  return is_one_of(text, {"building", "building part", "multipolygon", "way", "relation"});
}

} // namespace

std::optional<HeadingMatch> match_field(const std::string &field, const Quantity &quantity) {
  const std::optional<HeadingMatch> match = match_heading(field, quantity);
  return match ? match : match_heading(with_word_breaks(field), quantity);
}

const Feature::Value &Feature::operator[](const Role role) const {
  static const Value none;
  const auto found = values.find(role);
  return found == values.end() ? none : found->second;
}

FieldRoles::FieldRoles(const FootprintSettings &settings)
    : settings_(settings), quantities_{names::building_id,    names::building_height,
                                       names::storeys,        names::building_type,
                                       names::footprint_area, names::building_use,
                                       names::underground,    names::building_location,
                                       names::map_layer,      names::basements,
                                       names::lowest_height,  names::lowest_storey,
                                       names::outline,        names::longitude,
                                       names::latitude,       names::east,
                                       names::north} {
  for (const std::string &name : settings.number_fields)
    quantities_.push_back(number_quantity(name));
  std::size_t role = 0;
  for (const auto *text :
       {&settings.id_field, &settings.height_field, &settings.storeys_field, &settings.type_field}) {
    // The whole text comes first, since a field's own name may hold a comma.
    if (text->has_value()) {
      named_[role] = split(text->value(), ',');
      named_[role].insert(named_[role].begin(), text->value());
    }
    ++role;
  }
}

std::vector<Quantity> FieldRoles::quantities() const {
  std::vector<Quantity> all = quantities_;
  for (const std::vector<std::string> &list : named_)
    for (const std::string &name : list)
      all.push_back({name});
  return all;
}

const FieldRoles::Field &FieldRoles::add(const std::string &name) {
  const auto [entry, is_new] = known_.try_emplace(name);
  Field &field = entry->second;
  if (!is_new)
    return field;
  if (known_.size() > max_fields)
    refuse(settings_.file, "the file has more than the limit of ", max_fields,
           " fields and tags. Export only those that are needed.");
  fields_.push_back(name);
  field.holds_tags = match_heading(name, names::tags).has_value();
  for (std::size_t r = 0; r < quantities_.size(); ++r) {
    const Quantity &quantity = quantities_[r];
    const auto role = static_cast<Role>(r);
    const std::optional<HeadingMatch> match = r < named_.size() && !named_[r].empty()
                                                  ? match_named(name, named_[r], quantity.dimension)
                                                  : match_field(name, quantity);
    if (!match)
      continue;
    if ((role == Role::height || role >= Role::first_number) && !match->unit.empty() &&
        !unit_factor(match->unit, quantity.dimension))
      throw InputError(concat(settings_.file.string(), ", field ", excerpt(name), ": the unit ",
                              excerpt(match->unit), " is not one of ", quantity.name, ". Give ",
                              usual_units(quantity.dimension), "."));
    field.roles[role] = {static_cast<unsigned int>(match->rank), {}, match->unit};
    present_.insert(role);
  }
  return field;
}

void FieldRoles::assign(Feature &feature, const std::string &name, const std::string &text,
                        const std::string &unit) {
  const Field &field = add(name);
  if (field.holds_tags)
    assign_tags(feature, text);
  for (auto [role, value] : field.roles) {
    // Text may be a word for "no value", but an id or a type may be called "none".
    if (role == Role::id || role == Role::type
            ? text.empty()
            : is_one_of(text, {"", "null", "nan", "na", "n/a", "none", "unknown"}))
      continue;
    value.text = text;
    value.unit = unit.empty() ? value.unit : unit;
    if ((role == Role::type && is_kind_of_feature(text)) ||
        ((role == Role::height || role == Role::storeys) && means_unknown(value)))
      value.rank = std::numeric_limits<unsigned int>::max();
    if (Feature::Value &known = feature.values.try_emplace(role, value).first->second;
        value.rank < known.rank)
      known = std::move(value);
  }
}

/// Tags are a JSON object, or a list such as "building"=>"yes","height"=>"12".
void FieldRoles::assign_tags(Feature &feature, const std::string &text) {
  const auto assign_tag = [&](const std::string &key, const std::string &value) {
    if (!add(key).holds_tags)
      assign(feature, key, trim(value));
  };
  if (starts_as_json(text)) {
    const nlohmann::json tags = nlohmann::json::parse(text, nullptr, false);
    for (auto tag = tags.begin(); tags.is_object() && tag != tags.end(); ++tag)
      if (tag->is_primitive())
        assign_tag(tag.key(), tag->is_string() ? tag->get<std::string>() : tag->dump());
  } else if (text.find("\"=>\"") != std::string::npos) {
    const CPLStringList words(CSLTokenizeString2(text.c_str(), ",=", CSLT_HONOURSTRINGS));
    for (int i = 0; i + 1 < words.size(); i += 2)
      assign_tag(words[i], words[i + 1] + 1);
  }
}

void FieldRoles::check() const {
  std::string list, missing, parameters;
  for (std::size_t f = 0; f < std::min<std::size_t>(fields_.size(), 40); ++f)
    list += (f == 0 ? "" : ", ") + excerpt(fields_[f]);
  list = list.empty() ? "it has no fields" : "its fields are " + list;
  for (std::size_t r = 0; r < named_.size(); ++r)
    if (!named_[r].empty() && normalize_name(named_[r].back()) != "none" && !has(static_cast<Role>(r))) {
      missing += concat("the field ", excerpt(named_[r][0]), " is missing; ");
      parameters += concat(parameters.empty() ? "" : " and ", "Buildings/", field_parameters.at(r), " field");
    }
  if (!missing.empty())
    refuse(settings_.file, missing, list, ". Correct ", parameters, ".");
  if (!has(Role::height) && !has(Role::storeys) && !settings_.default_height)
    refuse(settings_.file, "the file has no field 'height' or 'storeys'; ", list,
           ". Set Buildings/Height field or Buildings/Storeys field, or assume a height with "
           "Buildings/Default height.");
}

} // namespace jiban::geo
