#include "signal/record_text.h"
#include "signal/source_formats.h"
#include "tables/spreadsheet.h"

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

// Moments in N m. The largest earthquake on record had about 2e23; the other is a magnitude of 7.9.
constexpr double max_total_moment = 1e24;
constexpr double max_point_moment = 1e21;

constexpr double max_source_depth = 1e6;

/// Depths and widths in km, and widths in degrees, are smaller numbers than this.
constexpr double small_distance = 100;

/// The radius of a circular rupture with the usual stress drop of 3 MPa.
double rupture_radius(const double moment) {
  return std::cbrt(7 * moment / (16 * 3e6));
}

/// Judges the file as a whole, as the edges of a fault may have tiny moments and depths.
void check_source_units(const std::string &file, const std::vector<PointSource> &sources,
                        Warnings &warnings) {
  double total = 0, largest = 0, depth = 0, width = 0;
  for (const PointSource &source : sources) {
    const double moment = scalar_moment(source.moment);
    total += moment;
    largest = std::max(largest, moment);
    depth = std::max(depth, source.depth);
    width = std::max(width, std::hypot(source.east - sources[0].east, source.north - sources[0].north));
  }
  if (!(total <= max_total_moment))
    refuse_at(file, "the moments add up to ", total,
              " N m, more than in any earthquake. If they are dyne cm, say so in the header.");
  if (largest > max_point_moment)
    warnings.push_back(concat(file, ": one point has a moment of ", largest,
                              " N m, that of a great earthquake. If it is dyne cm, say so in the header."));
  const double too_small = std::min(small_distance, rupture_radius(total));
  if (depth > 0 && depth < too_small)
    warnings.push_back(concat(file, ": no source is deeper than ", depth, " m, for a moment of ", total,
                              " N m. Check that the depths are metres, not km."));
  if (width > 0 && width < too_small)
    warnings.push_back(concat(file, ": all sources lie within ", width, " m of the first in plan. Check ",
                              "that east and north are metres, not km or degrees."));
}

std::vector<PointSource> read_any_sources(const std::filesystem::path &file, const SourceGround &ground,
                                          Warnings &warnings) {
  if (table::is_spreadsheet(file))
    return read_source_table(file, ground, warnings);
  std::vector<std::string> lines = read_lines(file);
  const auto has = [&](const char *pattern) {
    return std::any_of(lines.begin(), lines.begin() + std::min<std::size_t>(lines.size(), 200),
                       [&](const std::string &line) { return matches(line, pattern); });
  };
  if (has(R"(^\s*(half.?duration|mrr)\s*:)"))
    return read_cmtsolution(file, lines, ground, warnings);
  if (has(R"(^\s*(plane|points)\s+\d+\s*$)"))
    return read_srf(file, lines, ground);
  for (const auto &[pattern, format] : {std::pair{R"(^\s*<)", "QuakeML or other XML"},
                                        {R"(^centroid:\s)", "NDK"},
                                        {R"(^%.*finite-source rupture model)", "FSP"},
                                        {R"(^#\s*total number of fault.segments)", "the USGS's PARAM"}})
    if (has(pattern))
      throw InputError(concat(file.string(), " is in the format ", format,
                              ", which is not supported. Give a table, a CMTSOLUTION or an SRF file."));
  lines = {};
  return read_source_table(file, ground, warnings);
}

} // namespace

void project_sources(std::vector<PointSource> &sources, const SourceGround &ground) {
  SourceGround::Places places;
  for (const PointSource &source : sources) {
    const auto in_range = [](double x, double y) { return x >= -360 && x <= 360 && std::abs(y) <= 90; };
    if (!in_range(source.east, source.north))
      refuse_at(source.where, "longitude ", source.east, " and latitude ", source.north,
                " are out of range. ",
                in_range(source.north, source.east) ? "They seem to be swapped." : "Give decimal degrees.");
    if (!ground.project)
      refuse_at(source.where, "a source at a longitude and latitude needs a model on the map. Set "
                              "Ground/Projection and Ground/Origin.");
    places.push_back({source.east, source.north});
  }
  if (!places.empty())
    places = ground.project(std::move(places));
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i].east = places[i][0];
    sources[i].north = places[i][1];
  }
}

std::vector<PointSource> read_sources(const std::filesystem::path &file, Warnings &warnings,
                                      const SourceGround &ground) {
  std::vector<PointSource> sources = read_any_sources(file, ground, warnings);
  if (sources.empty())
    refuse_at(file, "no row has a force or a moment other than zero. Add one.");
  for (const PointSource &source : sources) {
    if (!(source.depth >= 0 && source.depth <= max_source_depth))
      refuse_at(source.where, "the depth of ", source.depth, " m is not from 0 to ", max_source_depth / 1000,
                " km. Give the depth below the ground surface, not an elevation.");
    if (!(source.onset >= 0 && source.duration > 0 && source.onset + source.duration < HUGE_VAL))
      refuse_at(source.where, "the source starts at ", source.onset, " s and lasts ", source.duration,
                " s. Give finite times from 0 on.");
  }
  check_source_units(file.string(), sources, warnings);
  return sources;
}

} // namespace jiban
