#include "signal/formats.h"
#include "signal/record_titles.h"

namespace jiban {

StoredChannels read_peer(const RecordText &text) {
  const std::size_t index = text.require(R"(NPTS.*DT)", "the line with NPTS and DT").line;
  // A comma between digits stays in the step, so that a decimal comma is refused rather than cut off.
  auto size = match(text.line(index),
                    R"(NPTS\s*=\s*([^\s,;]+)[\s,;]*DT\s*=\s*([-+.\dED]+(?:,\d+)?)\s*[(\[]?([a-z]*))");
  if (!size)
    size = match(text.line(index), R"(^\s*([^\s,]+)[\s,]+(\S+?)[\s,]+NPTS())");
  if (!size)
    text.fail(index, "the count and step of this PEER record are unreadable. Write them as in "
                     "'NPTS= 4000, DT= 0.005 SEC'.");

  StoredChannel channel = titled_channel(text.head(index + 1));
  channel.is_peer = true;
  const std::size_t count = text.count(index, size[1]);
  channel.step = text.number(index, size[2]) * unit_factor(size[3], Dimension::time).value_or(1);
  // Event, date, station, component, and perhaps a remark in brackets.
  if (const Match title =
          match(index < 2 ? "" : text.line(index - 2), R"(^(.*),\s*([^\s,()]+)([^,()]*)(\(.*)?$)")) {
    channel.recording = title[1];
    // After a single comma, or before further words, this may be a year or the name of a place.
    const bool is_component = matches(title[3], "^(deg.*)?$") &&
                              (matches(title[1], ",") || !to_number(title[2]) || title[2].size() == 3);
    if (is_component && !channel.direction.inclination)
      channel.direction = component_direction(title[2]);
  }
  channel.acceleration = text.free_values(index + 1, count);
  return {channel};
}

} // namespace jiban
