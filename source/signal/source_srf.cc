// The Standard Rupture Format of Graves, versions 1 and 2. Its units are km for depths, and otherwise cm, g
// and s.

#include "signal/record_text.h"
#include "signal/source_formats.h"

#include <jiban/signal/measures.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace jiban {
namespace {

/// The words of the file, whose division into lines means nothing.
class SrfWords {
public:
  SrfWords(const std::filesystem::path &file, const std::vector<std::string> &lines)
      : file(file), lines(lines) {}

  bool at_end() {
    for (; next == words.size() && n_read < lines.size(); ++n_read) {
      words.clear();
      next = 0;
      append_numbers(std::string_view(lines[n_read]).substr(0, lines[n_read].find('#')), words);
    }
    return next == words.size();
  }

  std::string word() {
    if (at_end())
      refuse("the SRF file ends before its last point does. Get a complete copy.");
    return std::string(words[next++]);
  }

  double number() {
    const std::string text = word();
    const std::optional<double> value = fortran_number(text);
    if (!value)
      refuse(excerpt(text), " stands where the SRF file needs a number. Check its version and its counts.");
    return *value;
  }

  std::size_t count(const char *what) {
    const double value = number();
    if (value < 0 || value > max_sources || value != std::floor(value))
      refuse(value, " is no count of ", what, " from 0 to ", max_sources,
             ". Check the SRF file's version and its counts.");
    return static_cast<std::size_t>(value);
  }

  std::string where() const { return concat(file.string(), ", line ", n_read); }

  template <typename... Pieces>
  [[noreturn]] void refuse(const Pieces &...pieces) const {
    refuse_at(where(), pieces...);
  }

private:
  const std::filesystem::path &file;
  const std::vector<std::string> &lines;
  std::vector<std::string_view> words;
  std::size_t next = 0, n_read = 0;
};

/// The integral of a rate that is linear between even samples, scaled to rise from 0 to 1.
struct SlipHistory {
  std::vector<double> rates, slips = integrate(rates, 1);

  double operator()(const double share) const {
    const double position = share * static_cast<double>(rates.size() - 1);
    if (!(position < static_cast<double>(rates.size() - 1)))
      return 1;
    const auto i = static_cast<std::size_t>(position);
    const double part = position - static_cast<double>(i);
    return (slips[i] + part * (rates[i] + part * (rates[i + 1] - rates[i]) / 2)) / slips.back();
  }
};

/// One of the three motions of a subfault: along the rake, across it, and opening.
struct SrfMotion {
  std::array<double, 3> angles; ///< Strike, dip and rake.
  bool opens;
  double potency;  ///< Area times slip, in m3.
  double rigidity; ///< Zero if the file gives none.
};

void read_srf_point(SrfWords &words, const bool has_material, std::vector<PointSource> &sources,
                    std::vector<SrfMotion> &motions) {
  PointSource source;
  source.east = words.number();
  source.where = words.where();
  source.north = words.number();
  source.depth = 1000 * words.number();
  const double strike = words.number(), dip = words.number(), area = words.number() / 1e4;
  source.onset = words.number();
  const double step = words.number();
  // Writers put -1 for a speed or a density that they do not know.
  const double speed = has_material ? std::max(words.number(), 0.) / 100 : 0;
  const double density = has_material ? std::max(words.number(), 0.) * 1000 : 0;
  const double rake = words.number();
  if (!(area > 0) || std::abs(dip) > 180 || std::abs(strike) > 720 || std::abs(rake) > 720)
    words.refuse("the area of this point is not positive, or its angles are out of range. Check the SRF "
                 "file's version.");
  if (speed > 0 && density > 0 && (speed < 50 || speed > 1e4 || density < 500 || density > 2e4))
    words.refuse("a shear wave speed of ", speed, " m/s and a density of ", density,
                 " kg/m3 are no rock's. SRF has cm/s and g/cm3.");

  std::array<std::pair<double, std::size_t>, 3> slips;
  for (auto &[slip, n_rates] : slips) {
    slip = words.number() / 100;
    n_rates = words.count("slip rates");
  }
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [slip, n_rates] = slips[k];
    std::vector<double> rates;
    while (rates.size() < n_rates)
      rates.push_back(words.number());
    if (slip == 0)
      continue;
    // The rate ends on one zero.
    rates.erase(
        std::find_if(rates.rbegin(), rates.rend(), [](const double rate) { return rate != 0; }).base(),
        rates.end());
    rates.push_back(0);
    const auto history = std::make_shared<const SlipHistory>(SlipHistory{rates});
    const double largest = peak(rates);
    if (!(std::abs(history->slips.back()) > 1e-6 * largest && largest < 1e20 && step > 0))
      refuse_at(
          source.where,
          "this point slips, but its slip rates add up to nothing. Give the rates, and a positive step.");
    if (sources.size() == max_sources)
      words.refuse("there are more than the limit of ", max_sources, " sources. Give fewer.");
    source.duration = step * static_cast<double>(rates.size() - 1);
    source.history = [history](const double share) { return (*history)(share); };
    sources.push_back(source);
    motions.push_back(
        {{strike, dip, rake + (k == 1 ? 90 : 0)}, k == 2, area * slip, density * speed * speed});
  }
}

MomentTensor srf_moment(const PointSource &source, const SrfMotion &motion, const SourceGround &ground) {
  Material solid;
  if (motion.rigidity == 0 || motion.opens) {
    if (!ground.material)
      refuse_at(source.where, "the SRF file lacks the moduli of this point. Give a model that has them.");
    solid = ground.material(source);
  }
  const double mu = motion.rigidity > 0 ? motion.rigidity : solid.mu;
  const auto [strike, dip, rake] = motion.angles;
  return turned(motion.opens ? opening_crack(strike, dip, motion.potency, solid.lambda, mu)
                             : double_couple(motion.angles, mu * motion.potency),
                ground.true_north);
}

} // namespace

std::vector<PointSource> read_srf(const std::filesystem::path &file, const std::vector<std::string> &lines,
                                  const SourceGround &ground) {
  SrfWords words(file, lines);
  const std::string version = words.word();
  if (to_number(version) != 1. && to_number(version) != 2.)
    words.refuse("the SRF file has the version ", excerpt(version), ". Give one of version 1.0 or 2.0.");

  std::vector<PointSource> sources;
  std::vector<SrfMotion> motions;
  while (!words.at_end()) {
    const std::string block = words.word();
    if (normalize_name(block) == "plane") {
      // The outlines of the planes say nothing that the points do not.
      for (std::size_t n = 11 * words.count("planes"); n > 0; --n)
        words.number();
    } else if (normalize_name(block) == "points") {
      for (std::size_t n = words.count("points"); n > 0; --n)
        read_srf_point(words, to_number(version) == 2., sources, motions);
    } else {
      words.refuse(excerpt(block),
                   " stands where the SRF file needs PLANE or POINTS. Check its version and its counts.");
    }
  }

  project_sources(sources, ground);
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i].moment = srf_moment(sources[i], motions[i], ground);
  return sources;
}

} // namespace jiban
