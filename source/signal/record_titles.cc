#include "signal/record_titles.h"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

/// What one line says of the samples.
struct Statement {
  std::string quantity;       ///< "acceleration", "velocity", "displacement" or empty.
  std::string unit;           ///< Not always a known one.
  bool calls_it_unit = false; ///< Whether the word "unit" comes before it.
};

/// Colons, equals signs and opening brackets are words of their own.
std::vector<std::string> title_words(std::string line) {
  for (const auto &[from, to] : {std::pair{"（", "("}, {"）", ")"}, {"：", ":"}})
    boost::replace_all(line, from, to);
  for (const auto &[from, to] : {std::pair{"[", "("}, {"=", ":"}, {"(", " ( "}, {":", " : "}})
    boost::replace_all(line, from, to);
  std::vector<std::string> words;
  boost::split(words, line, boost::is_any_of(" \t,;)]\"#|"));
  for (std::string &word : words)
    boost::trim_right_if(word, boost::is_any_of("."));
  words.erase(std::remove(words.begin(), words.end(), ""), words.end());
  return words;
}

/// Joins the words of a unit such as `m s-2` or `cm per second squared`.
void join_units(std::vector<std::string> &words) {
  for (auto word = words.begin(); word != words.end(); ++word)
    for (std::ptrdiff_t n = std::min<std::ptrdiff_t>(5, words.end() - word); n > 1; --n)
      if (const std::string unit = boost::join(std::vector(word, word + n), " ");
          !other_quantity(*word).empty() && unit.find('(') == std::string::npos &&
          matches(word[1], "^(s|/|per)") && (acceleration_unit(unit) || other_quantity(unit) == "velocity")) {
        *word = unit;
        words.erase(word + 1, word + n);
        break;
      }
}

std::string quantity_word(const std::string &word) {
  if (matches(word, "^(acc|accel|acceleration|accelerogram)s?$|加速度"))
    return "acceleration";
  if (matches(word, "^(vel|velocity|velocities)$|速度"))
    return "velocity";
  return matches(word, "^(disp|displ|displacements?)$|変位") ? "displacement" : "";
}

Statement statement_of(const std::string &line) {
  // What follows these words is about a peak, the instrument, the site or several quantities.
  const std::string about_samples =
      match(line, R"(^([\s\S]*?)(\b(peak|max|min\b|pg[avd]\b|vs(30)?\b|shear|wave\b|initial|full.?scale|)"
                  R"(velocit\w* and|sensitiv|original|depth|elevation|altitude|)"
                  R"(height|distance|coordinate)|$))")[1];
  std::vector<std::string> words = title_words(about_samples);
  join_units(words);
  const auto word_at = [&](const std::size_t i) { return i < words.size() ? words[i] : std::string(); };
  const auto is_number = [&](const std::size_t i) { return to_number(word_at(i)).has_value(); };

  Statement statement;
  bool after_unit = false;
  for (std::size_t i = 0; i < words.size() && !acceleration_unit(statement.unit); ++i) {
    const std::string &word = words[i], before = word_at(i - 1);
    // A word that a number follows is the key of that number.
    if (word_at(i + 1) == ":" && is_number(i + 2) && !matches(word, "units?$"))
      continue;
    if (statement.quantity.empty() && !is_number(i + 1))
      statement.quantity = quantity_word(word);
    after_unit = after_unit || matches(word, "units?$|単位");

    const bool is_announced = after_unit || before == "(" || matches(before, "^in$") ||
                              !quantity_word(before).empty() ||
                              (before == ":" && !statement.quantity.empty());
    const bool is_length =
        dimension_of(word) == Dimension::length && (!matches(word, "^in$") || i + 1 == words.size());
    const bool is_unit =
        acceleration_unit(word) || dimension_of(word) == Dimension::speed ||
        (is_length && (after_unit || matches(about_samples, "data|values|amplitude|motion"))) ||
        matches(word, R"(^(counts?|volts?|g/\d+|\S*m/s\S+)$)");
    if (!is_announced || !is_unit || (!statement.unit.empty() && !acceleration_unit(word)))
      continue;
    // A factor makes it another unit, which must not pass for the plain one.
    statement.unit = word;
    if (matches(before, R"(^[\d.]+([e/^][-+]?\d+)?$)") && before != "1")
      statement.unit = concat(before, ' ', word);
    else if (matches(word_at(i + 1), R"(^[x*/]([\d.]|$))"))
      statement.unit = concat(word, ' ', word_at(i + 1));
    statement.calls_it_unit = after_unit;
  }
  return statement;
}

/// The number in a title, which may have a decimal comma or Fortran's exponent.
std::optional<double> title_number(std::string text) {
  std::replace(text.begin(), text.end(), ',', '.');
  return fortran_number(text);
}

/// A pattern in the lowest line that has it.
Match find_title(const Titles &titles, const std::string &pattern) {
  for (auto line = titles.rbegin(); line != titles.rend(); ++line)
    // Such a line describes the record before it was processed.
    if (Match groups = match(*line, pattern); groups && !matches(*line, R"(^\W*original)"))
      return groups;
  return {};
}

/// A channel code, if there is one, serves where no component is named.
Direction titled_direction(const Titles &titles, const std::string &code) {
  auto component =
      find_title(titles, R"(^\W*(?:component|comp|orientation|direction|dir|(?:sensor |component )?azimuth))"
                         R"(\.?\s*(?:\(deg\w*\))?\s*[:=,]\s*([^,;"]+))");
  // Within a line, or without a colon, only a single word counts.
  if (!component)
    component = find_title(titles, R"(\bcomp(?:onent|\.)?[\s:=]+([^\s,;"]+)(?: deg\w*)?\s*(?:$|[,;"]))");
  Direction result;
  // A small number may count the components.
  if (component && !(matches(component[0], R"(^\W*comp)") && matches(component[1], "^[1-9]$")))
    result = component_direction(component[1]);
  if (!result.inclination)
    result = named_direction(code);
  // Depths are positive downward too.
  if (result.inclination.value_or(0) == 0 &&
      find_title(
          titles,
          R"(^(?!.*depth).*(?:(?:positive|polarity)(?: is)?[\s:=]+down|down(?:wards?)?(?: is)? positive))"))
    return {180};
  return result;
}

} // namespace

std::optional<double> titled_step(const Titles &titles) {
  // The groups are a unit after the key, as in `dt_ms` or `dt (ms)`; the number; its divisor; a unit after
  // it.
  const std::string unit = R"([\s_]*[(\[]?\s*([a-zµμ/]*)(?:\.(?!\d))?[)\]]?)",
                    number = R"(\s*(\d*[.,]?\d+\.?(?:[ed][-+]?\d+)?))";
  const std::string value = unit + R"(\s*[:=,;]?)" + number + R"((?:\s*/\s*(\d+))?)" + unit;
  // A bare delta may be a distance, and a bare step that of a procedure.
  const auto step = find_title(
      titles, R"((?:\bdt|\bdelta[ _]?t|Δt|\bdelta(?=\s*[:=]\s*(?:0?[.,]|1/)))"
              R"(|time[ _]?(?:step|increment|interval)|sampl(?:e|ing)[ _]?(?:interval|period|step))"
              R"(|^\W*(?:step|interval)(?=\D*[:=]))"
              R"(|(?:points|samples|spaced|sampled) (?:at|every)(?![\s\d.]*(?:k?hz|sps)))(?: size)?)" +
                  value);
  if (step) {
    if (matches(step[1] + ' ' + step[4], R"(\b(min|minutes?|hours?)\b)"))
      return HUGE_VAL;
    const double factor =
        unit_factor(step[4], Dimension::time).value_or(unit_factor(step[1], Dimension::time).value_or(1));
    return title_number(step[2]).value_or(0) / to_number(step[3]).value_or(1) * factor;
  }
  // In `100 sps, 4000 samples` the rate comes before its unit, so that is a key only in some places.
  for (const std::string &pattern :
       {R"((?:sampl(?:e|ing)[ _]?(?:rate|freq(?:uency)?)|\bfs|^\W*(?:rate|sps|samples per second))"
        R"(|(?:\bsps|samples per second)(?=\s*[:=]|\s+[\d.]+\s*$)))" +
            value,
        "()" + number + R"(()\s*(sps|samples(?: per |/)s))",
        "(?:points|samples|sampled) at()" + number + R"(()\s*(k?hz))"})
    if (const auto rate = find_title(titles, pattern))
      return 1 / (title_number(rate[2]).value_or(0) * (matches(rate[1] + rate[4], "khz") ? 1000 : 1));
  return std::nullopt;
}

std::optional<double> titled_count(const Titles &titles) {
  auto count = find_title(titles, R"((?:\bn(?:pts|data|points|samples)|^\W*(?:samples|points))"
                                  R"(|(?:number|no\.?) of (?:data points|data|samples|points|values)))"
                                  R"(\s*[:=,;]?\s*(\d+)(?!\.?\d))");
  if (!count)
    count = find_title(titles, R"((?:^\W*|, )(\d+) (?:samples|points|values)\s*(?:$|[,;.@]|at\b|of\b))");
  return to_number(count[1]);
}

StoredChannel titled_channel(const Titles &titles) {
  // The line nearest to the samples decides, but one that speaks of their unit outranks a passing mention.
  StoredChannel channel;
  Statement nearest, with_unit;
  for (auto line = titles.rbegin(); line != titles.rend(); ++line) {
    const Statement statement = statement_of(*line);
    if (nearest.quantity.empty() && nearest.unit.empty())
      nearest = statement;
    if (with_unit.unit.empty() || (statement.calls_it_unit && !with_unit.calls_it_unit))
      with_unit = statement;
  }
  channel.unit = with_unit.unit;
  channel.other_quantity = nearest.quantity.empty() || nearest.quantity == "acceleration"
                               ? other_quantity(channel.unit)
                               : nearest.quantity;

  // ObsPy's text formats end their title with the unit.
  if (const auto unit = find_title(titles, R"(^\W*timeseries .*, (?:float|integer), (\S+)$)")) {
    channel.unit = unit[1];
    channel.other_quantity = other_quantity(channel.unit);
  }

  const auto code = find_title(titles, R"(^\W*(?:(?:channel|stream)\s*[:=,]\s*|)"
                                       R"(timeseries \w*?_\w*?_\w*?_)([a-z]{2}[a-z0-9])(?![a-z0-9]))");
  channel.direction = titled_direction(titles, code[1]);
  if (code && channel.unit.empty() && nearest.quantity.empty())
    channel.other_quantity = seismometer_quantity(code[1]);
  if (const auto place =
          find_title(titles, R"(^\W*(?:sensor|instrument)(?:[ _]?(?:location|position))?\s*[:=,](.*))"))
    channel.sensor = named_sensor(place[1]);
  if (const auto depth = find_title(titles, R"(sensor[ _]?depth[ _(\[m)\]]*[:=,]\s*-?([\d.]+))"))
    channel.sensor = sensor_at_depth(to_number(depth[1]).value_or(0));
  if (const auto start = find_title(
          titles, R"((?:start[ _]?time|record[ _]?time|first[ _]?sample|^\W*timeseries .* sps,)(.*))")) {
    const auto zone = match(start[1], R"((?:gmt|utc) ?([-+]\d\d?)\b)");
    set_date(channel, calendar_time(start[1]), zone ? -3600 * std::stod(zone[1]) : 0);
  }
  return channel;
}

} // namespace jiban
