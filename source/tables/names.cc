#include "tables/names.h"

#include "base/text_names.h"

#include <jiban/base/text.h>

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <set>

namespace jiban {
namespace {

constexpr std::size_t max_heading_bytes = 120;
constexpr std::size_t max_words = 8;
constexpr std::size_t max_cells = 2000;

/// A name in lower case without spaces and punctuation.
std::string squeezed(std::string_view name) {
  std::string result = normalize_name(name);
  if (std::any_of(result.begin(), result.end(), [](unsigned char c) { return c >= 0x80; }))
    result = fold_case(boost::erase_all_copy(result, "’"));
  result.erase(std::remove_if(result.begin(), result.end(), boost::is_any_of(" .,:'/*")), result.end());
  return result;
}

std::vector<std::string> squeezed_names(const Quantity &quantity) {
  std::vector<std::string> result{squeezed(quantity.name)};
  if (!quantity.other_names.empty())
    for (const std::string &name : split(quantity.other_names, '|'))
      result.push_back(squeezed(name));
  return result;
}

/// The places in a heading at which its name may end and a unit or a symbol begin.
std::vector<std::size_t> name_ends(const std::string &name) {
  std::vector<std::size_t> ends;
  for (std::size_t at = 1; at < name.size() && ends.size() < max_words; ++at)
    if (std::string_view(" _-,/%").find(name[at]) != std::string_view::npos)
      ends.push_back(at);
  return ends;
}

/// Whether one insertion, removal, replacement or exchange of neighbours turns a into b.
bool is_one_slip(std::string_view a, std::string_view b) {
  const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  a.remove_prefix(in_a - a.begin());
  b.remove_prefix(in_b - b.begin());
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1))
    a.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

} // namespace

Heading split_heading(std::string_view heading) {
  std::string text = trim(heading);
  for (const auto &[from, to] : {std::pair{"（", "("}, {"）", ")"}, {"％", "%"}})
    boost::replace_all(text, from, to);
  const std::size_t open = text.find_first_of("([");
  if (open == std::string::npos || (text.back() != ')' && text.back() != ']'))
    return {text, ""};
  return {trim(text.substr(0, open)), trim(text.substr(open + 1, text.size() - open - 2))};
}

std::optional<HeadingMatch> match_heading(std::string_view heading, const Quantity &quantity) {
  const std::vector<std::string> known = squeezed_names(quantity);
  const auto rank = [&](std::string_view name) -> std::size_t {
    return std::find(known.begin(), known.end(), squeezed(name)) - known.begin();
  };
  const auto is_known = [&](std::string_view name) { return rank(name) < known.size(); };

  auto [name, unit] = split_heading(heading);
  // A symbol may stand in brackets, with or without a unit: `Shear wave velocity (Vs) [m/s]`.
  if (const std::size_t end = unit.find_first_of(")],");
      is_known(unit.substr(0, end)) && !unit_factor(unit, quantity.dimension))
    unit = end == std::string::npos ? ""
                                    : boost::trim_left_copy_if(unit.substr(end), boost::is_any_of(")],([ "));
  if (boost::istarts_with(unit, "in ") && unit_factor(unit.substr(3), quantity.dimension))
    unit.erase(0, 3);
  if (is_known(name))
    return HeadingMatch{rank(name), unit};
  if (heading.size() > max_heading_bytes)
    return std::nullopt;

  for (const std::size_t at : name_ends(name)) {
    const std::string head = name.substr(0, at);
    if (!is_known(head))
      continue;
    std::string tail = trim(name.substr(name[at] == '%' ? at : at + 1));
    // A symbol may also follow the name: `Unit weight, γ`.
    if (is_known(tail) && !unit_factor(tail, quantity.dimension))
      return HeadingMatch{rank(head), unit};
    if (normalize_name(tail).rfind("in ", 0) == 0 && !unit_factor(tail, quantity.dimension))
      tail.erase(0, 3);
    if (unit.empty() && tail != "1" && unit_factor(tail, quantity.dimension))
      return HeadingMatch{rank(head), tail};
  }
  if (quantity.keywords.empty())
    return std::nullopt;
  const auto holds = [whole = squeezed(name)](const std::string &word) {
    return whole.find(squeezed(word)) != std::string::npos;
  };
  if (const auto words = split(quantity.keywords, '|'); std::any_of(words.begin(), words.end(), holds))
    return HeadingMatch{known.size(),
                        unit.empty() && (holds("%") || holds("percent") || holds("pct")) ? "%" : unit};
  return std::nullopt;
}

Vocabulary::Vocabulary(const std::vector<Quantity> &quantities) {
  for (const Quantity &quantity : quantities)
    for (const std::string &name : squeezed_names(quantity))
      quantities_.emplace(name, quantity);
}

std::size_t Vocabulary::count_named(const std::vector<std::string> &cells) const {
  std::set<std::string_view> named;
  for (const std::string &cell : std::set(cells.begin(), cells.begin() + std::min(cells.size(), max_cells))) {
    if (cell.empty() || cell.size() > max_heading_bytes)
      continue;
    const std::string name = split_heading(cell).name;
    std::vector<std::size_t> ends = name_ends(name);
    ends.push_back(name.size());
    for (const std::size_t end : ends)
      for (auto [at, last] = quantities_.equal_range(squeezed(name.substr(0, end))); at != last; ++at)
        if (named.count(at->second.name) == 0 && match_heading(cell, at->second))
          named.insert(at->second.name);
  }
  return named.size();
}

bool resembles(std::string_view heading, const Quantity &quantity) {
  const std::string typed = squeezed(split_heading(heading).name);
  const std::vector<std::string> known = squeezed_names(quantity);
  // Short names are all alike, as vmax and hmax are.
  return std::any_of(known.begin(), known.end(), [&](const std::string &name) {
    return name.size() > 3 && is_one_slip(typed, name) && (name.size() > 4 || typed[0] == name[0]);
  });
}

} // namespace jiban
