#include "geo/shapes.h"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>

namespace jiban {
namespace {

/// The shortest text that reads back as the number, with whole numbers in full.
std::string digits(double number) {
  std::array<char, 32> text{};
  char *const begin = text.data(), *const end = begin + text.size();
  const bool whole = number == std::floor(number) && std::abs(number) < 1e15;
  return {begin, (whole ? std::to_chars(begin, end, static_cast<long long>(number))
                        : std::to_chars(begin, end, number))
                     .ptr};
}

std::string json_text(const std::string &text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool is_formula(std::string_view piece) {
  const std::string text = trim(piece.substr(std::min(piece.find_first_not_of("\" "), piece.size())));
  // East Asian spreadsheets take the wide forms of the signs too.
  for (const char *const sign : {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"})
    if (text.rfind(sign, 0) == 0)
      return !to_number(text);
  return false;
}

/// A spreadsheet that splits at semicolons or tabs misses the quotes after a comma, and so starts a new cell
/// at each of these and at each line break.
std::string without_formulas(std::string_view text) {
  std::string result;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = std::min(text.find_first_of(";\t\r\n", begin), text.size() - 1) + 1;
    const std::string_view piece = text.substr(begin, end - begin);
    result.append(is_formula(piece) ? "'" : "").append(piece);
  }
  return result;
}

std::string csv_text(const std::string &given) {
  std::string text =
      without_formulas(is_utf8(given) ? given : nlohmann::json::parse(json_text(given)).get<std::string>());
  // "-1\n+2" is a sum, though each of its lines is a number.
  if (is_formula(text))
    text.insert(0, "'");
  // Spreadsheets in some languages split at semicolons too.
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos && trim(text) == text)
    return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string cell(const Attribute &attribute, std::string (*encode)(const std::string &), const char *empty) {
  if (const auto *text = std::get_if<std::string>(&attribute))
    return encode(*text);
  const auto *number = std::get_if<double>(&attribute);
  return number != nullptr && std::isfinite(*number) ? digits(*number) : empty;
}

/// The text of each index from 0 to below `n`, with commas between.
template <typename Text>
std::string join(std::size_t n, const Text &text) {
  std::string joined;
  for (std::size_t i = 0; i < n; ++i)
    joined.append(i == 0 ? "" : ",").append(text(i));
  return joined;
}

/// Coordinates are rounded to 1 / `precision`.
std::string json_geometry(const geo::Shape &shape, double precision) {
  if (shape.empty() || !geo::is_finite(shape))
    return "null";
  const auto rounded = [&](double x) { return digits(std::round(x * precision) / precision); };
  const auto ring_text = [&](const Ring &ring) {
    std::string text = "[";
    for (const MapPoint &point : ring)
      text += '[' + rounded(point[0]) + ',' + rounded(point[1]) + "],";
    return text + '[' + rounded(ring.at(0)[0]) + ',' + rounded(ring.at(0)[1]) + "]]";
  };
  const std::string polygons = join(shape.size(), [&](std::size_t p) {
    std::string text = '[' + ring_text(shape[p].outer);
    for (const Ring &hole : shape[p].holes)
      text += ',' + ring_text(hole);
    return text + ']';
  });
  return shape.size() == 1 ? R"({"type":"Polygon","coordinates":)" + polygons + "}"
                           : R"({"type":"MultiPolygon","coordinates":[)" + polygons + "]}";
}

} // namespace

std::string encode_geojson(const MapFrame &frame, const std::vector<Footprint> &footprints,
                           const std::vector<std::string> &names,
                           const std::vector<std::vector<Attribute>> &rows) {
  std::vector<geo::Shape> shapes(footprints.size());
  for (std::size_t f = 0; f < shapes.size(); ++f) {
    shapes[f] = footprints[f].shape;
    geo::shift(shapes[f], frame.origin);
  }
  const bool on_map = !frame.projection.empty();
  if (on_map)
    geo::transform_shapes(shapes, frame.projection, Projection::longitude_latitude(),
                          geo::DatumShift::optional);

  const std::string features = join(shapes.size(), [&](std::size_t f) {
    const std::string properties = join(names.size(), [&](std::size_t n) {
      return json_text(names[n]) + ':' + cell(rows.at(f).at(n), json_text, "null");
    });
    return concat('\n', R"({"type":"Feature","properties":{)", properties, R"(},"geometry":)",
                  json_geometry(shapes[f], on_map ? 1e11 : 1e6), '}');
  });
  return R"({"type":"FeatureCollection","features":[)" + features + "\n]}\n";
}

std::string encode_csv(const std::vector<std::string> &names,
                       const std::vector<std::vector<Attribute>> &rows) {
  std::string text = join(names.size(), [&](std::size_t n) { return csv_text(names[n]); }) + '\n';
  for (const std::vector<Attribute> &row : rows)
    text += join(names.size(), [&](std::size_t n) { return cell(row.at(n), csv_text, ""); }) + '\n';
  return text;
}

} // namespace jiban
