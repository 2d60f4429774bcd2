#include "signal/formats.h"
#include "tables/spreadsheet.h"
#include "tables/table_layout.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace jiban {
namespace {

constexpr std::uintmax_t max_file_mebibytes = 64;
constexpr std::size_t max_lines = max_samples + 1000;

void refuse_binary(const std::filesystem::path &file, const std::string &bytes) {
  const auto begins = [&](const std::string_view magic) {
    return bytes.compare(0, magic.size(), magic) == 0;
  };
  if (begins("PK\3\4") || begins("\x1f\x8b"))
    refuse_format(file, "an archive", "Unpack it. The name of a workbook must end in .xlsx or .ods.");
  if (begins("\x89HDF"))
    refuse_format(file, "an HDF5 or ASDF file", "Convert it.");
  if (begins("\xff\xfe") || begins("\xfe\xff"))
    refuse_format(file, "UTF-16 text", "Save it as UTF-8.");
  if (begins("MS\3"))
    refuse_format(file, "miniSEED of version 3", "Convert it to version 2.");
  if (matches(bytes, R"(^\d{6}V)") && bytes.find('\0') != std::string::npos)
    refuse_format(file, "a full SEED volume", "Extract its miniSEED.");
  if (bytes.find('\0') != std::string::npos)
    refuse_format(file, "a binary file of an unknown format", "Convert it.");
}

std::string read_within_limits(const std::filesystem::path &file) {
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(file, missing);
  if (!missing && size > max_file_mebibytes << 20)
    throw InputError(concat(file.string(), " is larger than ", max_file_mebibytes,
                            " MiB. Cut the record to the shaking."));
  return read_file(file);
}

/// Counts the lines before the text is split, which takes time and memory for each.
void check_lines(const std::filesystem::path &file, const std::string &bytes) {
  const std::size_t n_lines =
      std::max(std::count(bytes.begin(), bytes.end(), '\n'), std::count(bytes.begin(), bytes.end(), '\r'));
  if (n_lines > max_lines)
    throw InputError(concat(file.string(), " has ", n_lines, " lines, but a record has at most ", max_samples,
                            " samples. Cut it to the shaking."));
}

StoredChannels read_any_format(const std::filesystem::path &file) {
  const std::string bytes = read_within_limits(file);
  if (table::is_spreadsheet(file))
    return read_columns(RecordText(file, table::read_table_lines(file, {}), false));
  if (is_miniseed(bytes))
    return read_miniseed(file, bytes);
  if (is_sac(bytes))
    return read_sac(file, bytes);
  refuse_binary(file, bytes);
  check_lines(file, bytes);
  if (bytes.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError(concat(file.string(), " is empty. Give a file that holds a record."));

  const RecordText text(file, read_lines(file), std::isspace(static_cast<unsigned char>(bytes.back())) == 0);
  const auto begins = [&](const char *pattern) { return text.find(pattern).line == 0; };
  if (begins("^Origin Time") && text.find("^Station Code"))
    return read_knet(text);
  if (begins("^SITE CODE *="))
    return read_jma(text);
  if (begins("^EVENT_NAME:"))
    return read_esm(text);
  if (begins(R"(^\d ((un)?corrected accelerogram|velocity|displacement|response spectra|fourier amp))"))
    return read_smc(text);
  if (text.find(R"(^\s*\d+\s+integer.header values follow)"))
    return read_cosmos(text);
  if (begins("^corrected accelerogram") && text.find(R"(chan\s*\d+\s*:)") && text.find("points of"))
    return read_csmip(text);
  if (begins("^uncorrected accelerogram data"))
    refuse_format(file, "an uncorrected record in CSMIP's format V1", "Use its V2 file.");
  if (begins(R"(^\s*<)"))
    refuse_format(file, "a web page or XML", "Download the record itself.");
  if (text.find(R"(^\s*NPTS\s*=.*DT|NPTS\s*,\s*DT)"))
    return read_peer(text);
  return read_columns(text);
}

double unit_size(const std::string &source, const StoredChannel &stored, const GivenUnit &given) {
  const std::optional<double> size = acceleration_unit(given.name);
  if (stored.unit.empty()) {
    if (!size)
      throw InputError(
          concat(source, " does not state its unit. Set ", given.parameter,
                 " to g, m/s2, gal, cm/s2 or nm/s2. A digitiser's counts must be scaled to one of them."));
    return *size;
  }
  const std::optional<double> stated = acceleration_unit(stored.unit);
  if (!stated)
    throw InputError(
        concat(source, " states the unit ", excerpt(stored.unit),
               ", which is no known unit of acceleration. Give a record in g, m/s2, gal or cm/s2."));
  if (size && std::abs(*size / *stated - 1) > 1e-12)
    throw InputError(concat(source, " states the unit ", stored.unit, ", but ", given.parameter, " is ",
                            given.name, ". Leave ", given.parameter, " out, or correct it."));
  return *stated;
}

Channel checked(const std::filesystem::path &file, const StoredChannel &stored, const GivenUnit &given) {
  const std::string source =
      file.string() + (stored.name.empty() ? "" : " (channel " + excerpt(stored.name) + ")");
  if (!stored.other_quantity.empty())
    throw InputError(concat(source, " holds ", stored.other_quantity, ". Give the acceleration instead."));
  if (stored.acceleration.size() < 2 || stored.acceleration.size() > max_samples)
    throw InputError(concat(source, " has ", stored.acceleration.size(), " samples. Give a record of 2 to ",
                            max_samples, "."));
  if (!(stored.step >= 1e-6 && stored.step < 1))
    throw InputError(concat(source, " has a time step of ", stored.step,
                            " s, which must be at least 1e-6 s and below 1 s. Give times in seconds."));

  const double size = unit_size(source, stored, given);
  Channel channel = static_cast<const Channel &>(stored);
  channel.vertical = channel.direction.inclination == 0. || channel.direction.inclination == 180.;
  if (!(std::abs(channel.start.value_or(0)) < 1e12))
    throw InputError(concat(source, " starts at ", channel.start.value_or(0), " s. Give times in seconds."));
  for (std::size_t i = 0; i < channel.acceleration.size(); ++i) {
    if (!(std::abs(channel.acceleration[i]) < 1e20))
      refuse_at(source, "sample ", i + 1, " is ", channel.acceleration[i],
                ", which is no acceleration. Repair the record.");
    channel.acceleration[i] *= size;
  }
  return channel;
}

/// The channels of acceleration; in a file without any, its first channel, which the checks then refuse.
std::vector<const StoredChannel *> candidates(const StoredChannels &channels) {
  std::vector<const StoredChannel *> result;
  for (const StoredChannel &channel : channels)
    if (channel.other_quantity.empty())
      result.push_back(&channel);
  if (result.empty())
    result.push_back(&channels.at(0));
  return result;
}

std::string list(const StoredChannels &channels) {
  constexpr std::size_t most = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(channels.size(), most); ++i)
    text +=
        concat(i == 0 ? "" : ", ", i + 1, channels[i].name.empty() ? "" : " or " + excerpt(channels[i].name));
  return channels.size() > most ? text + ", ..." : text;
}

const StoredChannel &choose(const std::filesystem::path &file, const StoredChannels &channels,
                            const std::string &choice) {
  if (choice.empty()) {
    const auto possible = candidates(channels);
    if (possible.size() > 1)
      throw InputError(concat(file.string(), " has several channels: ", list(channels),
                              ". Choose one by writing 'file, channel'."));
    return *possible.front();
  }

  // "acc" chooses "Acc (g)".
  const auto is_named = [&](const StoredChannel &channel) {
    return normalize_name(channel.name) == normalize_name(choice) ||
           normalize_name(channel.name.substr(0, channel.name.find_first_of("(["))) == normalize_name(choice);
  };
  const auto n_named = std::count_if(channels.begin(), channels.end(), is_named);
  if (n_named == 1)
    return *std::find_if(channels.begin(), channels.end(), is_named);
  for (std::size_t i = 0; i < channels.size(); ++i)
    if (choice == std::to_string(i + 1))
      return channels[i];
  throw InputError(concat(file.string(), n_named == 0 ? " has no channel " : " has several channels named ",
                          excerpt(choice), ". Choose from: ", list(channels), "."));
}

} // namespace

void refuse_format(const std::filesystem::path &file, const std::string &what, const std::string &remedy) {
  throw InputError(
      concat(file.string(), " is ", what, ", which is not supported. ", remedy,
             " Records are read from PEER AT2, K-NET, KiK-net, JMA CSV, ESM, USGS SMC, CSMIP V2, "
             "COSMOS, binary SAC and miniSEED files, and from columns of numbers."));
}

void check_given_unit(const GivenUnit &unit) {
  if (!trim(unit.name).empty() && !acceleration_unit(unit.name))
    throw InputError(concat(unit.parameter, " is ", excerpt(unit.name),
                            ", which is no unit of acceleration. Use g, m/s2, gal or cm/s2."));
}

std::vector<Channel> read_record(const std::filesystem::path &file, const GivenUnit &unit) {
  check_given_unit(unit);
  const StoredChannels stored = read_any_format(file);
  std::vector<Channel> channels;
  for (const StoredChannel *channel : candidates(stored))
    channels.push_back(checked(file, *channel, unit));
  return channels;
}

Channel read_channel(const std::filesystem::path &file, const std::string &choice, const GivenUnit &unit) {
  check_given_unit(unit);
  const StoredChannels stored = read_any_format(file);
  return checked(file, choose(file, stored, trim(choice)), unit);
}

std::vector<double> start_delays(const std::vector<Channel> &channels) {
  std::vector<double> delays;
  for (const Channel &channel : channels) {
    double delay = 0;
    for (const Channel &other : channels)
      if (channel.start && other.start && channel.dated == other.dated)
        delay = std::max(delay, *channel.start - *other.start);
    // A date has no digits below a microsecond.
    delays.push_back(std::round(delay * 1e6) / 1e6);
  }
  return delays;
}

} // namespace jiban
