#include "study/statistics.h"

#include "geo/raster.h"
#include "io/history_files.h"
#include "signal/target_spectrum.h"

#include <boost/algorithm/string/predicate.hpp>

#include <fstream>

namespace jiban {

namespace {

using Numbers = std::vector<double>;

/// The running mean and sample standard deviation, by Welford's method.
class Moments {
public:
  void add(const double value) {
    const double change = value - average;
    average += change / ++count;
    squares += change * (value - average);
  }

  double mean() const { return average; }
  double deviation() const { return std::sqrt(squares / (count - 1)); }

private:
  double count = 0, average = 0, squares = 0;
};

struct Lognormal {
  void add(const double value) {
    of_values.add(value);
    of_logarithms.add(std::log(value));
    has_zero = has_zero || value == 0;
  }

  double geometric_mean() const { return has_zero ? 0 : std::exp(of_logarithms.mean()); }
  double sigma_ln() const { return of_logarithms.deviation(); }

  Moments of_values, of_logarithms;
  bool has_zero = false;
};

/// Shows some columns of a table that a run has written, row by row.
void for_each_row(const std::filesystem::path &file, const std::vector<std::string> &names,
                  const std::function<void(const Numbers &)> &visit) {
  std::ifstream in(file);
  std::string line;
  std::getline(in, line);
  const std::vector<std::string> header = split(line, ',');
  std::vector<std::size_t> places;
  places.reserve(names.size());
  for (const std::string &name : names)
    places.push_back(std::find(header.begin(), header.end(), name) - header.begin());
  Numbers values(names.size());
  for (bool is_first = true; std::getline(in, line) || is_first; is_first = false) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells.size() != header.size() || std::count(places.begin(), places.end(), header.size()) > 0)
      throw RunError(concat(file.string(),
                            " is missing or damaged. Remove that record's folder, and go on with --resume."));
    for (std::size_t k = 0; k < places.size(); ++k)
      values[k] = to_number(cells[places[k]]).value_or(NAN);
    visit(values);
  }
}

} // namespace

std::vector<Statistics::Branch> Statistics::branches() const {
  std::vector<Branch> all = {{"", "statistics/"}};
  if (settings.variation.profiles > 0)
    all = {{"variation/", "statistics/"}, {"", "statistics/listed_profile/"}};
  const std::vector<std::string> names = ResultsFolder::earlier_names(records[0]);
  if (std::any_of(names.begin(), names.end(),
                  [](const std::string &name) { return boost::starts_with(name, "equivalent_linear/"); }))
    all.push_back({"equivalent_linear/", "statistics/equivalent_linear/"});
  return all;
}

std::vector<std::string> Statistics::demand_files() const {
  std::vector<std::string> names = ResultsFolder::earlier_names(records[0]);
  names.erase(std::remove_if(names.begin(), names.end(),
                             [](const std::string &name) { return !boost::starts_with(name, "demands/"); }),
              names.end());
  return names;
}

std::vector<std::string> Statistics::file_names() const {
  if (records.empty())
    return {};
  std::vector<std::string> names = {"statistics/input_spectrum.csv"};
  for (const Branch &branch : branches())
    for (const char *kind : {"spectra", "profiles"})
      for (const std::string &name : receiver_files(branch.target + kind, site.receivers))
        names.push_back(name);
  for (const SurfaceMaps::Written &map : maps)
    for (const char *ending : {".tif", "_sigma.tif"})
      names.push_back("statistics/maps/" + map.name + ending);
  for (const std::string &name : demand_files())
    names.push_back("statistics/" + name);
  return names;
}

void Statistics::write_spectra(const ResultsFolder &folder, const Branch &branch,
                               const std::string &file) const {
  std::map<double, std::array<Lognormal, 2>> by_period;
  for (const std::filesystem::path &record : records) {
    std::map<double, double> input;
    for_each_row(record / "input_spectrum.csv", {"period", "horizontal"},
                 [&](const Numbers &row) { input[row[0]] = row[1]; });
    for_each_row(record / (branch.source + "spectra" + file), {"period", "horizontal"},
                 [&](const Numbers &row) {
                   by_period[row[0]][0].add(row[1]);
                   by_period[row[0]][1].add(row[1] / input[row[0]]);
                 });
  }
  folder.write(branch.target + "spectra" + file, [&](std::ostream &out) {
    out << "period,geometric_mean,sigma_ln,mean,amplification,amplification_sigma_ln\n";
    for (const auto &[period, own] : by_period)
      write_row(out, {period, own[0].geometric_mean(), own[0].sigma_ln(), own[0].of_values.mean(),
                      own[1].geometric_mean(), own[1].sigma_ln()});
  });
}

void Statistics::write_profiles(const ResultsFolder &folder, const Branch &branch,
                                const std::string &file) const {
  const std::vector<std::string> names = {"depth", "strain", "stress", "csr", "acceleration", "vs"};
  std::map<double, std::array<Lognormal, 5>> by_depth;
  for (const std::filesystem::path &record : records)
    for_each_row(record / (branch.source + "peak_strain" + (branch.source == "variation/" ? ".csv" : file)),
                 names, [&](const Numbers &row) {
                   for (std::size_t k = 1; k < row.size(); ++k)
                     by_depth[row[0]][k - 1].add(row[k]);
                 });
  folder.write(branch.target + "profiles" + file, [&](std::ostream &out) {
    out << names[0];
    for (std::size_t k = 1; k < names.size(); ++k)
      out << ',' << names[k] << ',' << names[k] << "_sigma_ln," << names[k] << "_mean";
    out << '\n';
    for (const auto &[depth, all] : by_depth) {
      Numbers row = {depth};
      for (const Lognormal &own : all)
        row.insert(row.end(), {own.geometric_mean(), own.sigma_ln(), own.of_values.mean()});
      write_row(out, row);
    }
  });
}

// An intensity is a logarithm already, and a settlement has either sign.
std::array<SurfaceMaps::Written, 2> Statistics::write_maps(const ResultsFolder &folder,
                                                           const SurfaceMaps::Written &map) const {
  const bool is_arithmetic = map.name == "jma_intensity" || map.name == "settlement";
  std::vector<Lognormal> pixels;
  for (const std::filesystem::path &record : records) {
    const std::vector<float> own = read_pixels(record / map.file);
    if (!pixels.empty() && own.size() != pixels.size())
      throw RunError(concat((record / map.file).string(),
                            " is of another mesh than the maps before it. Run the suite with --overwrite."));
    pixels.resize(own.size());
    for (std::size_t k = 0; k < own.size(); ++k)
      pixels[k].add(own[k]);
  }
  const std::string stem = "statistics/maps/" + map.name;
  std::array<SurfaceMaps::Written, 2> written{
      {{map.name, map.unit, map.description + (is_arithmetic ? ", mean" : ", geometric mean"), stem + ".tif",
        -HUGE_VAL},
       {map.name + "_sigma", "", map.description + (is_arithmetic ? ", sigma" : ", sigma of ln"),
        stem + "_sigma.tif", -HUGE_VAL}}};
  for (SurfaceMaps::Written &own : written) {
    std::vector<float> values;
    for (const Lognormal &pixel : pixels) {
      if (&own == written.data())
        values.push_back(is_arithmetic ? pixel.of_values.mean() : pixel.geometric_mean());
      else
        values.push_back(is_arithmetic ? pixel.of_values.deviation() : pixel.sigma_ln());
      own.largest = std::fmax(own.largest, values.back());
    }
    const std::string image = encode_geotiff_like(records[0] / map.file, values, own.description, own.unit);
    folder.write(own.file, [&](std::ostream &out) { out << image; });
  }
  return written;
}

std::vector<SurfaceMaps::Written> Statistics::write(const ResultsFolder &folder) const {
  if (records.empty())
    return {};
  std::map<double, Lognormal> input;
  for (const std::filesystem::path &record : records)
    for_each_row(record / "input_spectrum.csv", {"period", "horizontal"},
                 [&](const Numbers &row) { input[row[0]].add(row[1]); });
  folder.write("statistics/input_spectrum.csv", [&](std::ostream &out) {
    out << "period,geometric_mean,sigma_ln,mean,target\n";
    for (const auto &[period, own] : input)
      write_row(out, {period, own.geometric_mean(), own.sigma_ln(), own.of_values.mean(),
                      site.target ? site.target->at(period) : NAN});
  });
  for (const Branch &branch : branches())
    for (const std::string &file : receiver_files("", site.receivers)) {
      write_spectra(folder, branch, file);
      write_profiles(folder, branch, file);
    }

  // A building's table has its header, its units, and then a row for each record.
  for (const std::string &name : demand_files())
    folder.write("statistics/" + name, [&](std::ostream &out) {
      for (std::size_t k = 0; k < records.size(); ++k) {
        const std::vector<std::string> lines = read_lines(records[k] / name);
        out << (k == 0 ? lines.at(0) + '\n' + lines.at(1) + '\n' : "") << k << lines.at(2).substr(1) << '\n';
      }
    });

  std::vector<SurfaceMaps::Written> written;
  for (const SurfaceMaps::Written &map : maps)
    for (const SurfaceMaps::Written &own : write_maps(folder, map))
      written.push_back(own);
  return written;
}

} // namespace jiban
