// CMTSOLUTION, of the Global CMT project and SPECFEM: for each source a line with the hypocentre, and then
// lines of `key: value` in km, s and dyne cm.

#include "signal/record_text.h"
#include "signal/source_formats.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace jiban {
namespace {

constexpr std::array<const char *, 11> cmt_keys = {"time shift", "half duration", "latitude", "longitude",
                                                   "depth",      "mrr",           "mtt",      "mpp",
                                                   "mrt",        "mrp",           "mtp"};

struct CmtEvent {
  std::string where;
  std::optional<double> origin_time;
  std::array<std::optional<double>, cmt_keys.size()> values = {};
  bool may_be_utm = false;
};

std::vector<CmtEvent> read_cmt_events(const std::filesystem::path &file,
                                      const std::vector<std::string> &lines) {
  // SPECFEM's other names for the keys.
  static const std::map<std::string, std::string> other_keys = {{"latorutm", "latitude"},
                                                                {"longorutm", "longitude"},
                                                                {"hdur", "half duration"},
                                                                {"hdurorf0", "half duration"}};
  std::vector<CmtEvent> events;
  std::optional<double> origin_time;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::size_t colon = lines[i].find(':');
    const std::string typed = normalize_name(lines[i].substr(0, colon));
    const auto other = other_keys.find(typed);
    const std::size_t key =
        std::find(cmt_keys.begin(), cmt_keys.end(), other == other_keys.end() ? typed : other->second) -
        cmt_keys.begin();
    if (colon == std::string::npos || key == cmt_keys.size()) {
      // Any other line is the hypocentre, the name or a comment. A misspelt key shows as a missing one.
      if (!typed.empty() && typed[0] != '#' && typed != "event name")
        origin_time = calendar_time(lines[i]);
      continue;
    }
    const std::string where = where_line(file, i);
    if (events.empty() || events.back().values[key]) {
      if (events.size() == max_sources)
        refuse_at(where, "there are more than the limit of ", max_sources, " sources. Give fewer.");
      events.push_back({where, origin_time});
    }
    const std::string value = lines[i].substr(colon + 1);
    events.back().values[key] = fortran_number(value.substr(0, value.find_first_of("#!")));
    if (!events.back().values[key])
      refuse_at(where, excerpt(trim(value)), " is not a number. Write one with a decimal point.");
    events.back().may_be_utm |= typed == "latorutm";
  }
  return events;
}

std::array<double, cmt_keys.size()> complete_values(const CmtEvent &event) {
  std::array<double, cmt_keys.size()> values{};
  std::string missing;
  for (std::size_t key = 0; key < values.size(); ++key) {
    values[key] = event.values[key].value_or(0);
    if (!event.values[key])
      missing += concat(missing.empty() ? "'" : ", '", cmt_keys[key], "'");
  }
  if (!missing.empty())
    refuse_at(event.where, "this source of the CMTSOLUTION lacks ", missing, ". Add what is missing.");
  return values;
}

} // namespace

std::vector<PointSource> read_cmtsolution(const std::filesystem::path &file,
                                          const std::vector<std::string> &lines, const SourceGround &ground,
                                          Warnings &warnings) {
  const std::vector<CmtEvent> events = read_cmt_events(file, lines);
  std::vector<PointSource> sources;
  bool in_metres = true, has_step = false;
  double earliest = 0;
  for (const CmtEvent &event : events) {
    const auto [shift, half_duration, latitude, longitude, depth, rr, tt, pp, rt, rp, tp] =
        complete_values(event);
    PointSource source{longitude, latitude, 1000 * depth, 0, 2 * half_duration, {}, {}, event.where};
    source.moment = turned(from_spherical({rr, tt, pp, rt, rp, tp}), ground.true_north);
    for (double &component : source.moment)
      component /= 1e7;
    if (source.moment == MomentTensor{})
      continue;
    if (half_duration == 0) {
      has_step = true;
      source.duration = ground.impulse_duration;
    }
    if (source.duration <= 0)
      refuse_at(event.where, "the half duration is ", half_duration, " s. Give a positive one.");

    // The shift is that of the centroid, from the source's own origin time.
    const std::optional<double> first_origin = events.front().origin_time;
    const double origin =
        event.origin_time && first_origin ? std::round((*event.origin_time - *first_origin) * 1e6) / 1e6 : 0;
    source.onset = origin + shift - source.duration / 2;
    earliest = std::min(earliest, source.onset);
    in_metres = in_metres && event.may_be_utm &&
                (!ground.project || std::abs(latitude) > 90 || std::abs(longitude) > 360);
    sources.push_back(std::move(source));
  }

  for (PointSource &source : sources)
    source.onset -= earliest;
  if (has_step)
    warnings.push_back(concat(
        file.string(), ": a half duration of 0 is a step, which no mesh resolves. It is taken to last ",
        ground.impulse_duration, " s."));
  if (!in_metres)
    project_sources(sources, ground);
  return sources;
}

} // namespace jiban
