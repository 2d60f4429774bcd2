#include "signal/formats.h"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace jiban {
namespace {

constexpr std::size_t word_size = 4;
constexpr float undefined = -12345;
constexpr int is_acceleration = 8;

/// Positions in the header, in words, under the format's own names but for B.
enum Word : std::size_t {
  delta = 0,
  begin_time = 5,
  stdp = 34,
  cmpaz = 57,
  cmpinc = 58,
  nzyear = 70,
  nzjday = 71,
  nzhour = 72,
  nzmin = 73,
  nzsec = 74,
  nzmsec = 75,
  nvhdr = 76,
  npts = 79,
  iftype = 85,
  idep = 86,
  leven = 105,
  kstnm = 110,
  khole = 116,
  kcmpnm = 150,
  first_sample = 158
};

/// The words of a SAC file, which has the byte order of the machine that wrote it.
class Words {
public:
  explicit Words(const std::string_view bytes) : bytes(bytes) { is_big = !has_known_version(); }

  bool has_known_version() const { return integer(nvhdr) == 6 || integer(nvhdr) == 7; }

  std::int32_t integer(const std::size_t word) const { return read<std::int32_t>(word); }
  float real(const std::size_t word) const { return read<float>(word); }

  std::string text(const std::size_t word) const {
    const std::string_view field = bytes.substr(word * word_size, 8);
    const std::string value = trim(field.substr(0, field.find('\0')));
    return value == "-12345" ? "" : value;
  }

private:
  template <typename Number>
  Number read(const std::size_t word) const {
    using boost::endian::endian_load, boost::endian::order;
    const auto *const first = reinterpret_cast<const unsigned char *>(&bytes[word * word_size]);
    return is_big ? endian_load<Number, word_size, order::big>(first)
                  : endian_load<Number, word_size, order::little>(first);
  }

  std::string_view bytes;
  bool is_big = false;
};

/// The shortest decimal number that rounds to the value: 0.02 rather than 0.019999999553.
double as_typed(const float value) {
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size() - 1, value);
  return to_number(digits.data()).value_or(undefined);
}

} // namespace

bool is_sac(const std::string_view bytes) {
  return bytes.size() >= first_sample * word_size && Words(bytes).has_known_version();
}

StoredChannels read_sac(const std::filesystem::path &file, const std::string_view bytes) {
  const Words words(bytes);
  if (words.integer(iftype) != 1 || words.integer(leven) == 0)
    throw InputError(
        concat(file.string(), " is a SAC file, but no evenly sampled time series. Give one that is."));
  const long count = words.integer(npts);
  const auto stored = static_cast<long>(bytes.size() / word_size - first_sample);
  if (count > stored)
    throw InputError(concat(file.string(), " ends after ", stored, " of the ", count,
                            " samples that its header gives. Get a complete copy."));

  // The unit stays open: the format prescribes nm/s2, but producers store what they like.
  StoredChannel channel;
  channel.name = words.text(kcmpnm);
  channel.recording = words.text(kstnm) + "." + words.text(khole);
  channel.direction =
      measured_direction(as_typed(words.real(cmpinc)), as_typed(words.real(cmpaz)), channel.name);
  // Writers that know no depth leave 0, so that says nothing.
  if (words.real(stdp) > 0)
    channel.sensor = sensor_at_depth(words.real(stdp));

  if (words.real(begin_time) != undefined)
    channel.start = as_typed(words.real(begin_time));
  set_date(channel,
           calendar_time(words.integer(nzyear), 1, words.integer(nzjday), words.integer(nzhour),
                         words.integer(nzmin), words.integer(nzsec)),
           channel.start.value_or(0) + std::max(words.integer(nzmsec), 0) / 1000.);

  if (words.integer(idep) != is_acceleration)
    channel.other_quantity = seed_quantity(channel.name);
  for (const auto &[code, quantity] : {std::pair{6, "displacement"}, {7, "velocity"}, {50, "volts"}})
    if (words.integer(idep) == code)
      channel.other_quantity = quantity;
  channel.step = as_typed(words.real(delta));
  for (long i = 0; i < count; ++i)
    channel.acceleration.push_back(words.real(first_sample + i));
  return {channel};
}

} // namespace jiban
