#include "base/text_names.h"

#include <jiban/base/text.h>
#include <jiban/city/district.h>

#include <algorithm>
#include <iomanip>

namespace jiban {
namespace {

void add_reason(Footprint &footprint, const std::string &reason) {
  footprint.reason += (footprint.reason.empty() ? "" : "; ") + reason;
}

std::optional<double> median_height(const std::vector<std::optional<BuildingDesign>> &designs) {
  std::vector<double> heights;
  for (const std::optional<BuildingDesign> &design : designs)
    if (design)
      heights.push_back(design->height);
  if (heights.empty())
    return std::nullopt;
  std::sort(heights.begin(), heights.end());
  return (heights[(heights.size() - 1) / 2] + heights[heights.size() / 2]) / 2;
}

} // namespace

District::District(const MapFrame &frame, std::vector<Footprint> all, const BuildingTypes &types,
                   Warnings &warnings, const std::optional<double> default_height)
    : frame(frame), footprints(std::move(all)), designs(footprints.size()) {
  std::size_t n_notes = 0;
  std::string first_note;
  const auto design = [&](const std::size_t b) {
    Footprint &footprint = footprints[b];
    std::string note;
    BuildingTypes::Description description{footprint.area, footprint.height, footprint.storeys,
                                           footprint.type, footprint.numbers};
    if (const auto year = description.overrides.extract("year"))
      description.year = year.mapped();
    try {
      designs[b] = types.design(description, note);
    } catch (const InputError &error) {
      footprint.status = Footprint::Status::dropped;
      note = error.what();
    }
    if (note.empty())
      return;
    add_reason(footprint, note);
    if (n_notes++ == 0)
      first_note = concat(excerpt(footprint.id), ": ", note);
  };

  std::vector<std::size_t> heightless;
  for (std::size_t b = 0; b < footprints.size(); ++b)
    if (footprints[b].status == Footprint::Status::dropped)
      continue;
    else if (footprints[b].height || footprints[b].storeys)
      design(b);
    else
      heightless.push_back(b);

  if (!heightless.empty()) {
    const std::optional<double> height = default_height ? default_height : median_height(designs);
    if (!height)
      throw InputError(
          "No building has a usable height or number of storeys. Check Buildings/Height field and "
          "Buildings/Storeys field, or assume a height with Buildings/Default height.");
    const std::string assumption = concat("a height of ", std::setprecision(4), *height, " m is assumed");
    for (const std::size_t b : heightless) {
      footprints[b].height = height;
      footprints[b].status = Footprint::Status::repaired;
      add_reason(footprints[b], "no height and no storeys, so " + assumption);
      design(b);
    }
    warnings.push_back(
        concat(heightless.size(), " building(s) have neither a height nor storeys, so ", assumption,
               default_height ? " (Buildings/Default height)."
                              : ", the median of the others. Buildings/Default height sets another."));
  }
  if (n_notes > 0)
    warnings.push_back(concat("The attributes of ", n_notes,
                              " building(s) are doubtful; buildings.csv gives the reasons. The first is ",
                              first_note));
}

double District::memory_estimate(const unsigned int n_ranks, const bool has_snapshots) const {
  double corners = 0, walls = 0, storeys = 0, built = 0;
  for (std::size_t b = 0; b < footprints.size(); ++b) {
    double own = 0;
    for (const Polygon &polygon : footprints[b].shape) {
      own += polygon.outer.size();
      for (const Ring &hole : polygon.holes)
        own += hole.size();
    }
    corners += own;
    if (const std::optional<BuildingDesign> &design = designs[b]) {
      ++built;
      storeys += design->storeys;
      walls += own * std::min(design->storeys, 4U); // A picture has up to four bands.
    }
  }
  // Fitted to peak_memory_bytes. Every rank reads the whole map, the ranks share the models, and the first
  // writes the tables and the pictures.
  const double rows = footprints.size();
  const double map = 1000 * rows + 50 * corners, models = 2000 * built + 330 * storeys;
  const double output = 2000 * rows + 200 * corners + (has_snapshots ? 400 * walls : 0);
  return n_ranks * map + models + output;
}

std::size_t District::count(const Footprint::Status status) const {
  return std::count_if(footprints.begin(), footprints.end(),
                       [&](const Footprint &f) { return f.status == status; });
}

} // namespace jiban
