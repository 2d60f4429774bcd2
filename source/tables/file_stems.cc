#include "tables/file_stems.h"

#include "base/text_names.h"

namespace jiban {
namespace {

// File names have at most 255 bytes, and need room for extensions.
constexpr std::size_t max_stem_bytes = 200;

std::string percent_encoded(std::string_view name) {
  constexpr std::string_view unsafe = "%/\\:*?\"<>|\x7f";
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string stem;
  for (const char c : name) {
    const unsigned char byte = c;
    if (byte < ' ' || unsafe.find(c) != std::string_view::npos || (c == '.' && stem.empty()))
      stem += {'%', hex[byte / 16], hex[byte % 16]};
    else
      stem += c;
  }
  return stem;
}

void check_name(const std::string &name, const std::string &place) {
  if (name.empty())
    refuse_at(place, "the name is empty. Give one.");
  if (!is_utf8(name))
    refuse_at(place, "the name is not UTF-8 text. Save the file in UTF-8.");
  if (percent_encoded(name).size() > max_stem_bytes)
    refuse_at(place, "the name ", excerpt(name), " takes more than the limit of ", max_stem_bytes,
              " bytes as a file name. Shorten it.");
}

} // namespace

std::string FileStems::add(const std::string &name, const std::string &place) {
  check_name(name, place);
  if (const auto [earlier, is_new] = seen.emplace(fold_case(name), name); !is_new)
    refuse_at(place, "the name ", excerpt(name), " repeats ", excerpt(earlier->second),
              ". Names become file names, so make them differ by more than letter case.");
  return percent_encoded(name);
}

} // namespace jiban
