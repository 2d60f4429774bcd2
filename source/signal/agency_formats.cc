#include "signal/corrections.h"
#include "signal/formats.h"
#include "tables/table_cells.h"

#include <boost/algorithm/string/replace.hpp>

#include <array>
#include <cmath>

namespace jiban {
namespace {

/// Finds the line that begins with a key, and has its value as the one group. Only brackets need an escape.
std::string field_pattern(const std::string &key) {
  return R"(^\s*)" + boost::replace_all_copy(boost::replace_all_copy(key, "(", "\\("), ")", "\\)") +
         R"(\s*[:=]?(.*))";
}

Match field(const RecordText &text, const std::string &key) {
  return text.require(field_pattern(key), "'" + key + "'");
}

/// The time in a line such as `Start time:  2/13/12, 21:06:45.0 UTC` at the top of a channel.
std::optional<double> csmip_start(const RecordText &text, const std::size_t first, const std::size_t end) {
  const Match parts =
      text.find(R"((?:start|trigger) time: *(\d+)/ ?(\d+)/ ?(\d+), *(\d+): ?(\d+): ?([\d.]+))", first, end);
  const auto part = [&](const std::size_t i) { return to_number(parts[i]).value_or(-1); };
  // The first accelerogram is from 1933.
  const double century = part(3) >= 100 ? 0 : part(3) < 33 ? 2000 : 1900;
  return calendar_time(century + part(3), part(1), part(2), part(4), part(5), part(6));
}

/// The number that a value such as "100Hz" begins with.
double leading_number(const RecordText &text, const Match &field) {
  return text.number(field.line, field[1].substr(0, field[1].find_first_not_of("0123456789.")));
}

} // namespace

StoredChannels read_knet(const RecordText &text) {
  StoredChannel channel;
  channel.recording = field(text, "Station Code")[1] + " " + field(text, "Origin Time")[1];
  // The header has Japan's time, and that of the trigger, before which the logger keeps 15 s.
  set_date(channel, calendar_time(field(text, "Record Time")[1]), -9 * 3600 - 15);
  channel.sensor = Sensor::surface;

  // KiK-net numbers its channels: three in the borehole, then three at the surface.
  const std::string direction = field(text, "Dir.")[1];
  if (direction.size() == 1 && direction[0] >= '1' && direction[0] <= '6') {
    const std::string sensor = direction[0] <= '3' ? "1" : "2";
    channel.name = std::array{"NS", "EW", "UD"}[(direction[0] - '1') % 3] + sensor;
    channel.recording += " " + sensor;
    channel.sensor = sensor == "1" ? Sensor::borehole : Sensor::surface;
  } else
    for (const std::string &letter : split(direction, '-'))
      channel.name += letter;
  channel.direction = named_direction(channel.name);

  const Match scale = field(text, "Scale Factor");
  const auto parts = match(scale[1], R"(^(.+)\((.+)\)/(.+)$)");
  if (!parts)
    text.fail(scale.line, "the scale factor is not of the form 7845(gal)/8223790. Get an unedited copy.");
  const double factor = text.number(scale.line, parts[1]) / text.number(scale.line, parts[3]);
  channel.unit = parts[2];

  const double rate = leading_number(text, field(text, "Sampling Freq(Hz)"));
  const Match duration = field(text, "Duration Time(s)");
  const double count = std::round(rate * leading_number(text, duration));
  channel.step = 1 / rate;
  channel.acceleration =
      text.free_values(field(text, "Memo.").line + 1, text.count(duration.line, std::to_string(count)));

  // Whole numbers do not show a cut, but their fields of a space and eight characters do.
  const std::string &last = text.line(text.size() - 1);
  if (text.ends_abruptly() && last.size() % 9 != 8)
    text.fail_cut(last.substr(last.rfind(' ') + 1));

  // The counts include the digitiser's offset; the peak in the header is that without the mean.
  remove_mean(channel.acceleration);
  for (double &value : channel.acceleration)
    value *= factor;
  return {channel};
}

StoredChannels read_jma(const RecordText &text) {
  const std::size_t names = text.require(R"(^\s*NS\s*,\s*EW\s*,\s*UD)", "the line 'NS,EW,UD'").line;
  const std::string unit = field(text, "UNIT")[1];
  StoredChannels channels(3);
  for (std::size_t c = 0; c < 3; ++c) {
    channels[c].name = std::array{"NS", "EW", "UD"}[c];
    channels[c].direction = named_direction(channels[c].name);
    channels[c].sensor = Sensor::surface;
    channels[c].step = 1 / leading_number(text, field(text, "SAMPLING RATE"));
    channels[c].unit = unit.substr(0, unit.find_first_of("(,"));
  }

  std::vector<std::string> last_column;
  const std::size_t end = text.data_end();
  for (std::size_t i = names + 1; i < end; ++i) {
    std::vector<std::string> cells = split(text.line(i), ',');
    // A spreadsheet pads the rows to the width of the first line.
    table::drop_trailing(cells);
    if (cells.empty())
      continue;
    if (cells.size() != 3)
      text.fail(i, "there are ", cells.size(),
                " values instead of NS, EW and UD. Get a complete, unedited copy.");
    for (std::size_t c = 0; c < 3; ++c)
      channels[c].acceleration.push_back(text.number(i, cells[c]));
    last_column.push_back(cells[2]);
  }
  if (text.ends_abruptly() && last_is_cut({last_column.begin(), last_column.end()}))
    text.fail_cut(last_column.back());
  return channels;
}

StoredChannels read_esm(const RecordText &text) {
  StoredChannel channel;
  channel.name = field(text, "STREAM")[1];
  channel.direction = named_direction(channel.name);
  set_date(channel, calendar_time(text.find(field_pattern("DATE_TIME_FIRST_SAMPLE_YYYYMMDD_HHMMSS"))[1]));
  if (const auto depth = to_number(text.find(field_pattern("SENSOR_DEPTH_M"))[1]))
    channel.sensor = sensor_at_depth(std::abs(*depth));
  channel.recording = field(text, "EVENT_ID")[1] + " " + field(text, "STATION_CODE")[1];
  channel.unit = field(text, "UNITS")[1];
  const std::string type = normalize_name(field(text, "DATA_TYPE")[1]);
  if (type != "acceleration")
    channel.other_quantity = "data of the type " + excerpt(type);

  const Match step = field(text, "SAMPLING_INTERVAL_S");
  const Match count = field(text, "NDATA");
  channel.step = text.number(step.line, step[1]);
  const std::size_t first = text.require("^[^:]+$", "an end", count.line).line;
  channel.acceleration = text.free_values(first, text.count(count.line, count[1]));
  return {channel};
}

StoredChannels read_smc(const RecordText &text) {
  // 11 lines of text, 48 integers on 6 lines, 50 reals on 10 lines, comments, samples.
  const std::vector<double> integers = text.fixed_values(11, 48, 10);
  const std::vector<double> reals = text.fixed_values(17, 50, 15);
  const std::size_t width = integers[46] == 8 ? 14 : 10;
  const double n_comments = integers[15];
  const double count = integers[16];
  const double rate = reals[1];
  if (!(rate > 0 && rate < 1e38))
    text.fail(17,
              "this SMC file gives no sampling rate, so its samples are uneven. Use the corrected record.");
  if (n_comments < 0 || n_comments > text.size())
    text.fail(12, "the header gives ", n_comments, " lines of comment. Get a complete, unedited copy.");

  StoredChannel channel;
  if (const Match station = match(text.line(5), "^(.*)component *=(.*)")) {
    channel.recording = trim(text.line(3)) + " " + station[1];
    channel.name = station[2];
  }
  channel.direction = measured_direction(integers[12], integers[13], channel.name);
  set_date(channel, calendar_time(integers[1], 1, integers[2], integers[3], integers[4], integers[5]),
           std::max(integers[6], 0.) / 1000);
  if (!matches(text.line(0), "accelerogram"))
    channel.other_quantity = "data of the type " + excerpt(normalize_name(text.line(0)));
  channel.unit = "cm/s2";
  channel.step = 1 / rate;
  channel.acceleration = text.fixed_values(27 + static_cast<std::size_t>(n_comments),
                                           text.count(13, std::to_string(count)), width);
  return {channel};
}

StoredChannels read_csmip(const RecordText &text) {
  StoredChannels channels;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (normalize_name(text.line(i).substr(0, 22)) != "corrected accelerogram")
      continue;
    if (channels.size() == max_channels)
      text.fail(i, "there are more than ", max_channels, " channels. Split the file.");
    StoredChannel &channel = channels.emplace_back();
    const Match name = text.require(R"(chan\s*(\d+)\s*:\s*(\S*))", "the channel's number", i);
    channel.name = "chan" + name[1];
    channel.direction = component_direction(name[2]);
    channel.recording = match(text.line(i), R"(accelerogram\s*(\S*))")[1];

    const Match size = text.require(R"(^\s*(\d+) points of accel data equally spaced at\s+(\S+) sec(.*))",
                                    "the line 'points of accel data equally spaced at'", i);
    set_date(channel, csmip_start(text, i, size.line));
    i = size.line;
    const auto unit = match(size[3], R"((?:units:|\bin)\s*([^\s).]+))");
    const auto layout = match(size[3], R"(\(\d+[fe]([1-9]\d?)\.)");
    channel.step = text.number(i, size[2]);
    channel.unit = unit ? unit[1] : "cm/s2";
    channel.acceleration =
        text.fixed_values(i + 1, text.count(i, size[1]), layout ? std::stoul(layout[1]) : 10);
  }
  return channels;
}

} // namespace jiban
