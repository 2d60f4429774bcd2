// The COSMOS strong-motion format 1.20. Its header values are numbered from 1, as in the format's tables.

#include "signal/corrections.h"
#include "signal/formats.h"

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

/// A channel's text, integers, reals, comments and samples. Each block of numbers states its count and
/// layout.
class CosmosChannel {
public:
  CosmosChannel(const RecordText &text, const std::size_t first) : text(text), first(first), next(first) {
    integers = header_block("integer");
    reals = header_block("real");
    const Match comments =
        text.require(R"(^\s*(\d{1,5})\s+comment line)", "the count of comment lines", next);
    first_comment = comments.line;
    size_line = first_comment + 1 + std::stoul(comments[1]);
    const auto size = match(text.line(size_line), R"(^\s*(\d+)\s.*\bpts)");
    if (!size)
      text.fail(size_line, "the count of samples should follow the comments. Get a complete, unedited copy.");
    samples = block(size_line, text.count(size_line, size[1]));
  }

  /// The line after the samples.
  std::size_t end() const { return next; }

  StoredChannel channel(const std::size_t number) const {
    StoredChannel result;
    const std::string code = text.find(R"(<SCNL>[^.]*\.(\w+))", first_comment, size_line)[1];
    const std::string listed = from_header(R"(^sta chan?:?\s*(\d+))");
    result.name = !code.empty() ? code : concat("chan", listed.empty() ? std::to_string(number) : listed);
    result.recording = trim(text.line(first + 1)) + " " + from_header("^statn no:(.*)");
    result.direction = direction(code);
    set_date(result, calendar_time(integer(40), 1, integer(41), integer(44), integer(45), real(30)));
    if (!(real(62) > 0))
      text.fail(first, "this COSMOS record gives no sampling interval. Use an evenly sampled record.");
    result.step = real(62) / 1000;

    const auto quantity = match(text.line(size_line), R"(^\s*\d+\s+(.*?)\s*pts)");
    if (integer(2) > 1 || matches(quantity[1], "vel|disp"))
      result.other_quantity = integer(2) == 2   ? "velocity"
                              : integer(2) == 3 ? "displacement"
                                                : "no acceleration";
    result.unit = match(text.line(size_line), R"(units\s*=\s*([^(,]+))")[1];
    result.acceleration = samples;
    if (matches(result.unit, "^counts") && real(22) > 0 && real(42) > 0) {
      // Microvolts for each count, over volts for each g and the gain. Counts include the digitiser's offset.
      const double factor = real(22) * 1e-6 / real(42) / (real(47) > 0 ? real(47) : 1);
      remove_mean(result.acceleration);
      for (double &value : result.acceleration)
        value *= factor;
      result.unit = "g";
    }
    return result;
  }

private:
  static constexpr double absent = -999;

  double integer(const std::size_t n) const { return n <= integers.size() ? integers[n - 1] : absent; }
  double real(const std::size_t n) const { return n <= reals.size() ? reals[n - 1] : absent; }

  Direction direction(const std::string &code) const {
    const auto is_azimuth = [](const double angle) { return angle >= 1 && angle <= 360; };
    if (is_azimuth(integer(54)))
      return {90, integer(54)};
    if (integer(54) >= 400 && integer(54) <= 402)
      return {integer(54) == 401 ? 180 : 0};
    // In a structure, azimuths may count from its reference direction.
    if (is_azimuth(integer(55)) && is_azimuth(integer(21)))
      return {90, std::fmod(integer(55) + integer(21), 360)};
    const Direction listed = component_direction(from_header(R"(^sta chan?:?[^:]*:\s*(\w+))"));
    return listed.inclination ? listed : named_direction(code);
  }

  std::vector<double> header_block(const std::string &kind) {
    const Match title =
        text.require(R"(^\s*(\d{1,3})\s+)" + kind + ".header values follow", "its " + kind + " values", next);
    return block(title.line, std::stoul(title[1]));
  }

  /// The numbers under a line that gives their Fortran format.
  std::vector<double> block(const std::size_t index, const std::size_t count) {
    const auto format = match(text.line(index), R"(format\s*=\s*\(\s*([1-9]\d?)?[ifegd]s?([1-9]\d?))");
    if (!format)
      text.fail(index,
                "the layout of the numbers, such as Format=(8F10.5), is missing. Get an unedited copy.");
    const std::size_t per_line = format[1].empty() ? 1 : std::stoul(format[1]);
    next = index + 1 + (count + per_line - 1) / per_line;
    return text.fixed_values(index + 1, count, std::stoul(format[2]));
  }

  std::string from_header(const std::string &pattern) const {
    return text.find(pattern, first, first_comment)[1];
  }

  const RecordText &text;
  std::size_t first, next, first_comment = 0, size_line = 0;
  std::vector<double> integers, reals, samples;
};

} // namespace

StoredChannels read_cosmos(const RecordText &text) {
  StoredChannels channels;
  for (std::size_t first = 0; first < text.size();) {
    if (channels.size() == 3 * max_channels)
      text.fail(first, "there are more than ", max_channels, " channels. Split the file.");
    const CosmosChannel stored(text, first);
    channels.push_back(stored.channel(channels.size() + 1));
    first = text.find(R"(\(format v)", stored.end()).line;
  }

  // Each channel's velocity and displacement follow it under the same name.
  const auto others =
      std::stable_partition(channels.begin(), channels.end(),
                            [](const StoredChannel &channel) { return channel.other_quantity.empty(); });
  channels.erase(std::max(others, channels.begin() + 1), channels.end());
  if (channels.size() > max_channels)
    text.fail(0, "there are more than ", max_channels, " channels. Split the file.");
  return channels;
}

} // namespace jiban
