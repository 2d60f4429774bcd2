// Shows what Jiban reads from earthquake records, and their usual measures, as JSON.

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/signal/measures.h>
#include <jiban/signal/record.h>

#include <boost/program_options.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace {

using namespace jiban;
namespace options = boost::program_options;
using Json = nlohmann::ordered_json;

std::vector<double> parse_periods(const std::string &list) {
  constexpr std::size_t max_periods = 1000;
  std::vector<double> periods;
  for (const std::string &text : split(list, ',')) {
    const std::optional<double> period = to_number(text);
    if (!period || *period < 0.001 || *period > 1000)
      throw InputError(concat("--periods holds '", text, "', which is no period of 0.001 to 1000 s. ",
                              "Write a list such as 0.1,0.5,1."));
    periods.push_back(*period);
  }
  if (periods.size() > max_periods)
    throw InputError(concat("--periods holds ", periods.size(), " periods. Give at most ", max_periods, "."));
  return periods;
}

Json if_stated(const std::optional<double> value) {
  return value ? Json(*value) : Json();
}

Json describe(const std::string &file, const Channel &channel, const std::vector<double> &periods) {
  const Json sensor = channel.sensor == Sensor::surface ? "surface" : "borehole";
  return {{"file", file},
          {"channel", channel.name},
          {"samples", channel.acceleration.size()},
          {"time_step", channel.step},
          {"azimuth", if_stated(channel.direction.azimuth)},
          {"inclination", if_stated(channel.direction.inclination)},
          {"start", if_stated(channel.start)},
          {"sensor", channel.sensor == Sensor::unknown ? Json() : sensor},
          {"pga", peak(channel.acceleration)},
          {"pgv", peak_velocity(channel.acceleration, channel.step)},
          {"arias", arias_intensity(channel.acceleration, channel.step)},
          {"psa", response_spectrum(channel.acceleration, channel.step, periods)}};
}

// Where the files do not name their recording, an equal length or an equal end is the only evidence.
bool belong_together(const Channel &a, const Channel &b) {
  const std::vector<double> delays = start_delays({a, b});
  const double end_a = delays[0] + a.duration(), end_b = delays[1] + b.duration();
  return a.recording == b.recording && std::abs(a.step - b.step) < 1e-6 * a.step && delays[0] <= end_b &&
         delays[1] <= end_a &&
         (!a.recording.empty() || a.acceleration.size() == b.acceleration.size() ||
          std::abs(end_a - end_b) < a.step / 2);
}

// Why the channels are not two horizontal components and perhaps a vertical one, in this order; or null.
const char *obstacle_to_merging(const std::vector<Channel> &channels) {
  if (!std::all_of(channels.begin(), channels.end(),
                   [&](const Channel &c) { return belong_together(c, channels[0]); }))
    return "the channels differ in station, event, step or length";
  if (channels[1].vertical || (channels.size() == 3 && channels[2].direction.inclination == 90.))
    return "they need two horizontal components";
  const std::optional<double> first = channels[0].direction.azimuth, second = channels[1].direction.azimuth;
  if (first && second && std::abs(std::remainder(*first - *second, 180)) < 85)
    return "the horizontal components are not at a right angle";
  return nullptr;
}

// The measures that merge two horizontal components, and perhaps the vertical one.
void add_merged_measures(std::vector<Channel> channels, const std::vector<double> &periods, Json &report) {
  if (channels.size() != 2 && channels.size() != 3)
    return;
  // Of three components that the files do not tell apart, the last stays last and counts as vertical.
  std::stable_partition(channels.begin(), channels.end(),
                        [](const Channel &c) { return c.direction.inclination == 90.; });
  std::stable_partition(channels.begin(), channels.end(), [](const Channel &c) { return !c.vertical; });
  if (const char *const obstacle = obstacle_to_merging(channels)) {
    std::cerr << "Note: rotd50, si and jma_intensity are left out, because " << obstacle << ".\n";
    return;
  }

  const std::vector<double> delays = start_delays(channels);
  for (std::size_t c = 0; c < channels.size(); ++c)
    channels[c].acceleration.insert(channels[c].acceleration.begin(),
                                    std::lround(delays[c] / channels[c].step), 0.);
  channels.resize(3);
  const std::vector<double> &first = channels[0].acceleration;
  const std::vector<double> &second = channels[1].acceleration;
  const double step = channels[0].step;
  report["rotd50"] = rotd50(first, second, step, periods);
  report["si"] = spectrum_intensity(first, second, step);
  report["jma_intensity"] = jma_intensity(first, second, channels[2].acceleration, step);
}

Json inspect(const std::vector<std::string> &files, const GivenUnit &unit,
             const std::vector<double> &periods) {
  Json report = {{"channels", Json::array()}, {"periods", periods}};
  std::vector<Channel> channels;
  for (const std::string &file : files)
    for (Channel &channel : read_record(file, unit)) {
      report["channels"].push_back(describe(file, channel, periods));
      channels.push_back(std::move(channel));
    }
  add_merged_measures(std::move(channels), periods, report);
  return report;
}

void run(const int argc, const char *const *argv) {
  std::vector<std::string> files;
  GivenUnit unit{"", "--unit"};
  std::string periods;

  options::options_description visible("Options", 100);
  auto add = visible.add_options();
  add("unit", options::value(&unit.name)->value_name("UNIT"),
      "g, m/s2, gal, cm/s2 or nm/s2; required for files that state none");
  add("periods", options::value(&periods)->value_name("LIST"),
      "periods of the spectra in s, such as 0.1,0.5,1; by default 0.05 to 10");
  add("help,h", "print this help");
  add("version", "print the version");
  options::options_description all;
  all.add(visible).add_options()("record", options::value(&files));

  options::variables_map given;
  options::store(options::command_line_parser(argc, argv)
                     .options(all)
                     .positional(options::positional_options_description().add("record", -1))
                     .run(),
                 given);
  options::notify(given);

  if (given.count("help") != 0)
    std::cout
        << "Usage: inspect_motion RECORD... [--unit g] [--periods 0.1,0.5,1]\n\n"
           "Prints the channels of earthquake records as JSON, with peaks, Arias intensity and 5 % spectra\n"
           "in SI units. Two or three components of one recording add RotD50, SI value and JMA intensity.\n"
           "Reads PEER AT2, K-NET, KiK-net, JMA CSV, ESM, USGS SMC, CSMIP V2, COSMOS, SAC, miniSEED\n"
           "and columns of text.\n\n"
        << visible;
  else if (given.count("version") != 0)
    std::cout << "inspect_motion (Jiban) " JIBAN_VERSION "\n";
  else if (files.empty())
    throw InputError("No record is given. Name at least one file; --help shows the usage.");
  else {
    const Json report =
        inspect(files, unit, given.count("periods") != 0 ? parse_periods(periods) : default_periods());
    // Names of files and channels come in any encoding, but JSON must be UTF-8.
    std::cout << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  }
  if (!std::cout.flush())
    throw RunError("Cannot write to standard output. Check the space on the disk.");
}

} // namespace

int main(const int argc, const char *const *argv) {
  try {
    run(argc, argv);
    return 0;
  } catch (const options::error &error) {
    std::cerr << "Error: " << error.what() << ". --help shows the usage.\n";
    return 2;
  } catch (const InputError &error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 2;
  } catch (const std::exception &error) {
    std::cerr << "Error: " << error.what() << '\n';
    return 1;
  }
}
