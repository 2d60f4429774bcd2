#include "signal/formats.h"

#include <libmseed.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace jiban {
namespace {

/// The samples of one of the file's records, which may come in any order.
struct SeedPiece {
  hptime_t start;
  double rate;
  std::vector<double> samples;
};

struct SeedTrace {
  std::string station, location, code;
  std::vector<SeedPiece> pieces = {};
  std::size_t n_samples = 0;
};

/// libmseed reports some damage, such as a wrong check value in compressed samples, only by a message.
thread_local std::string seed_messages;

void keep_seed_message(char *message) {
  seed_messages += message;
}

bool samples_fit(const MSRecord &record) {
  const int encoding = record.encoding; // NOLINT(bugprone-signed-char-misuse)
  if (encoding == DE_STEIM1 || encoding == DE_STEIM2 || encoding == DE_ASCII)
    return true;
  const int width = encoding == DE_FLOAT64 ? 8 : encoding == DE_INT32 || encoding == DE_FLOAT32 ? 4 : 2;
  return record.fsdh->data_offset + width * record.numsamples <= record.reclen;
}

/// Decodes one record after the other, and shows each to `visit`.
template <typename Visit>
void decode_records(const std::filesystem::path &file, std::string bytes, const Visit &visit) {
  ms_loginit(keep_seed_message, nullptr, keep_seed_message, nullptr);
  const std::size_t size = bytes.size();
  // libmseed trusts a header's 16-bit offsets and its count of samples, so it reads past a damaged record.
  bytes.resize(size + (1U << 20U));
  MSRecord *record = nullptr;
  const std::unique_ptr<MSRecord *, decltype(&msr_free)> owner(&record, msr_free);
  for (std::size_t at = 0; at < size;) {
    // Writers pad files with zeros or blank records.
    if (bytes.substr(at, MINRECLEN).find_first_not_of(std::string_view(" \0", 2), 6) == std::string::npos) {
      at += MINRECLEN;
      continue;
    }
    const auto refuse = [&](const auto &...fault) {
      refuse_at(file, "the miniSEED record at byte ", at, " ", fault..., ". Get a complete copy.");
    };
    seed_messages.clear();
    const int status = msr_parse(&bytes[at], static_cast<int>(size - at), &record, 0, 1, 0);
    if (status > 0)
      refuse("is cut off");
    if (status < 0)
      refuse("cannot be decoded (", ms_errorstr(status), ")");
    if (record->numsamples != record->samplecnt || !samples_fit(*record) ||
        seed_messages.find("integrity") != std::string::npos)
      refuse("has damaged samples");
    visit(*record);
    at += record->reclen;
  }
}

template <typename Sample>
std::vector<double> seed_samples(const MSRecord &record) {
  const auto *const first = static_cast<const Sample *>(record.datasamples);
  return {first, first + record.numsamples};
}

StoredChannel joined(const std::filesystem::path &file, SeedTrace &trace) {
  std::stable_sort(trace.pieces.begin(), trace.pieces.end(),
                   [](const SeedPiece &a, const SeedPiece &b) { return a.start < b.start; });
  StoredChannel channel;
  channel.name = trace.code;
  channel.recording = trace.station + "." + trace.location;
  channel.direction = named_direction(trace.code);
  channel.other_quantity = seed_quantity(trace.code);
  const SeedPiece &first = trace.pieces.front();
  channel.step = 1 / first.rate;
  set_date(channel, static_cast<double>(first.start) / HPTMODULUS);

  const SeedPiece *last = nullptr;
  for (const SeedPiece &piece : trace.pieces) {
    // Data centres send some records twice.
    if (last != nullptr && piece.start == last->start && piece.samples == last->samples)
      continue;
    const double gap = last == nullptr ? 0
                                       : static_cast<double>(piece.start - last->start) / HPTMODULUS -
                                             static_cast<double>(last->samples.size()) * channel.step;
    const bool same_rate = std::abs(piece.rate / first.rate - 1) < 1e-4;
    if ((std::abs(gap) > channel.step / 2 || !same_rate) && channel.other_quantity.empty())
      throw InputError(concat(file.string(), " (channel ", excerpt(trace.code), ") has ",
                              !same_rate
                                  ? "a change of its sampling rate"
                                  : concat(gap > 0 ? "a gap of " : "an overlap of ", std::abs(gap), " s"),
                              " after ", static_cast<double>(channel.acceleration.size()) * channel.step,
                              " s. Cut the record to one piece, or merge its pieces."));
    channel.acceleration.insert(channel.acceleration.end(), piece.samples.begin(), piece.samples.end());
    last = &piece;
  }
  trace.pieces.clear();
  return channel;
}

} // namespace

bool is_miniseed(const std::string &bytes) {
  return bytes.size() >= sizeof(fsdh_s) && MS_ISVALIDHEADER(bytes.data());
}

StoredChannels read_miniseed(const std::filesystem::path &file, std::string bytes) {
  std::vector<SeedTrace> traces;
  decode_records(file, std::move(bytes), [&](const MSRecord &record) {
    // Logs and timing reports have no samples to speak of.
    if (record.numsamples == 0 || record.sampletype == 'a' || !(record.samprate > 0))
      return;
    const std::string station = std::string(record.network) + "." + record.station;
    auto trace = std::find_if(traces.begin(), traces.end(), [&](const SeedTrace &t) {
      return t.code == record.channel && t.location == record.location && t.station == station;
    });
    if (trace == traces.end())
      trace = traces.insert(trace, {station, record.location, record.channel});
    trace->n_samples += record.numsamples;
    if (traces.size() > max_channels || trace->n_samples > max_samples)
      throw InputError(concat(file.string(), " has more than ", max_channels, " channels, or more than ",
                              max_samples, " samples in one. Cut it to one station and to the shaking."));
    trace->pieces.push_back({record.starttime, record.samprate,
                             record.sampletype == 'i'   ? seed_samples<std::int32_t>(record)
                             : record.sampletype == 'f' ? seed_samples<float>(record)
                                                        : seed_samples<double>(record)});
  });
  if (traces.empty())
    throw InputError(file.string() + " is a miniSEED file without samples. Give one that holds a record.");

  StoredChannels channels;
  for (SeedTrace &trace : traces) {
    StoredChannel &channel = channels.emplace_back(joined(file, trace));
    if (std::count_if(traces.begin(), traces.end(),
                      [&](const SeedTrace &t) { return t.code == trace.code; }) > 1)
      channel.name = channel.recording + "." + trace.code;
  }
  return channels;
}

} // namespace jiban
