#include "geo/raster_data.h"
#include "tables/table_cells.h"

#include <boost/algorithm/string.hpp>

#include <cstring>
#include <map>

namespace jiban::geo {
namespace {

constexpr const char *grid_spaces = " \t\f\v\x1a";
constexpr std::size_t max_header_lines = 30;
constexpr const char *grid_remedy = ". Correct the file, or export it again.";

using GridHeader = std::map<std::string, std::string>;

/// Degrees from text such as 9°30'15"E, 9d30', W 9.5 or 9:30E.
std::optional<double> sexagesimal(std::string text) {
  boost::to_lower(text);
  if (text.empty())
    return std::nullopt;
  const std::string_view hemispheres = "nesw";
  const bool leads = hemispheres.find(text.front()) != std::string_view::npos;
  const std::size_t side = hemispheres.find(leads ? text.front() : text.back());
  if (side != std::string_view::npos)
    text.erase(leads ? 0 : text.size() - 1, 1);
  for (const char *const mark : {"°", "º", "′", "″", "’", "”", "d", "'", "\"", ":"})
    boost::replace_all(text, mark, " ");
  std::istringstream words(text);
  double degrees = 0, unit = 1, sign = side == 2 || side == 3 ? -1 : 1;
  for (std::string word; words >> word; unit *= 60) {
    const std::optional<double> part = table::cell_number(word);
    if (!part || unit > 3600 || (unit > 1 && !(*part >= 0 && *part < 60)))
      return std::nullopt;
    sign = word[0] == '-' ? -1 : sign;
    degrees += std::abs(*part) / unit;
  }
  return unit > 1 && degrees <= 360 ? std::optional(sign * degrees) : std::nullopt;
}

/// Reads the header, and counts the values if `n_values` says how many there must be.
GridHeader scan_grid(const std::filesystem::path &file, const char *name,
                     std::optional<std::size_t> n_values) {
  const std::unique_ptr<VSILFILE, int (*)(VSILFILE *)> stream(VSIFOpenL(name, "rb"), VSIFCloseL);
  GridHeader header;
  std::size_t count = 0, line = 0;
  while (const char *word = stream && (n_values || count == 0) ? CPLReadLineL(stream.get()) : nullptr) {
    ++line;
    for (word += std::strspn(word, grid_spaces); *word != '\0';
         word += std::strspn(word, grid_spaces), ++count) {
      const std::string_view text(word, std::strcspn(word, grid_spaces));
      if (text.find_first_not_of("0123456789+-.,eE") != std::string_view::npos || text == "-")
        if (const std::string key = normalize_name(text.substr(0, text.find(':')));
            key != "nan" && key != "null") {
          if (count == 0 && line <= max_header_lines)
            header[key] = trim(word + std::min(text.find(':'), text.size() - 1) + 1);
          if (count == 0 || !n_values)
            break;
          refuse(file, "line ", line, " holds ", excerpt(text), ", which is not a number", grid_remedy);
        }
      word += text.size();
    }
  }
  if (n_values && count != *n_values)
    refuse(file, "the header announces ", *n_values, " values, but ", count, " follow", grid_remedy);
  return header;
}

} // namespace

void check_ascii_grid(RasterData &raster) {
  const std::filesystem::path &file = raster.file;
  GDALDataset &dataset = *raster.dataset;
  const bool is_arc = EQUAL(dataset.GetDriverName(), "AAIGrid");
  if (!is_arc && !EQUAL(dataset.GetDriverName(), "GRASSASCIIGrid"))
    return;
  check_file_size(file, "Convert it to GeoTIFF, which may have any size.");
  const auto [columns, rows] = raster.counts;
  const GridHeader header =
      scan_grid(file, dataset.GetDescription(), is_arc ? std::optional(1UL * columns * rows) : std::nullopt);

  bool is_misread = false;
  const auto stated = [&](const char *key) -> std::optional<double> {
    const auto found = header.find(key);
    if (found == header.end())
      return std::nullopt;
    const std::string &text = found->second;
    is_misread = is_misread || !to_number(text);
    if (const std::optional<double> plain = table::cell_number(text))
      return plain;
    if (const std::optional<double> angle = sexagesimal(text))
      return angle;
    // A remark or a unit may follow a number.
    if (const std::optional<double> first =
            table::cell_number(text.substr(0, text.find_first_of(grid_spaces)));
        first && text.find_first_of("0123456789", text.find_first_of(grid_spaces)) == std::string::npos)
      return first;
    refuse(file, "the ", key, " ", excerpt(text), " is neither a number nor an angle", grid_remedy);
  };
  const std::optional<double> cell = stated("cellsize");
  const double width = stated("dx").value_or(cell.value_or(NAN)),
               height = stated("dy").value_or(cell.value_or(NAN));
  const double west =
      stated(is_arc ? "xllcorner" : "west").value_or(stated("xllcenter").value_or(NAN) - width / 2);
  const double south =
      stated(is_arc ? "yllcorner" : "south").value_or(stated("yllcenter").value_or(NAN) - height / 2);
  const double east = stated("east").value_or(west + columns * width),
               north = stated("north").value_or(south + rows * height);
  if (is_misread)
    raster.affine = {west, (east - west) / columns, 0, north, 0, (south - north) / rows};
}

} // namespace jiban::geo
