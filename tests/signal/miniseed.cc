#include "signal/record_fixture.h"

#include <libmseed.h>

#include <cmath>

namespace jiban {
namespace {

constexpr std::size_t record_bytes = 256;
constexpr double seed_date = 1.6e9;

std::vector<double> counts() {
  return sampled([](const double t) { return std::round(9000 * std::sin(40 * t)); }, 0.01, 500);
}

template <typename Sample>
std::string miniseed(const int encoding, const char *code = "HNE", const double start = 0,
                     const int byte_order = 1) {
  const std::vector<double> values = counts();
  std::vector<Sample> samples(values.begin(), values.end());
  MSRecord *record = msr_init(nullptr);
  std::snprintf(record->station, sizeof record->station, "HILL");
  std::snprintf(record->channel, sizeof record->channel, "%s", code);
  record->starttime = std::llround((seed_date + start) * HPTMODULUS);
  record->samprate = 100;
  record->reclen = record_bytes;
  record->encoding = static_cast<std::int8_t>(encoding);
  record->byteorder = static_cast<std::int8_t>(byte_order);
  record->datasamples = samples.data();
  record->numsamples = static_cast<std::int64_t>(samples.size());
  record->sampletype = std::is_integral_v<Sample> ? 'i' : sizeof(Sample) == 4 ? 'f' : 'd';
  std::string bytes;
  const auto append = [](char *data, int size, void *to) {
    static_cast<std::string *>(to)->append(data, size);
  };
  msr_pack(record, append, &bytes, nullptr, 1, 0);
  record->datasamples = nullptr;
  msr_free(&record);
  return bytes;
}

TEST_F(Record, MiniseedInAllEncodingsAndByteOrders) {
  for (const int order : {0, 1})
    for (const std::string &bytes :
         {miniseed<float>(DE_FLOAT32, "HNE", 0, order), miniseed<double>(DE_FLOAT64, "HNE", 0, order),
          miniseed<int>(DE_INT16, "HNE", 0, order), miniseed<int>(DE_INT32, "HNE", 0, order),
          miniseed<int>(DE_STEIM1, "HNE", 0, order), miniseed<int>(DE_STEIM2, "HNE", 0, order)}) {
      expect_channel(read(bytes, "gal"), 0.01, counts(), 0.01);
      EXPECT_THAT(reading(bytes), is_refused("does not state its unit"));
    }
}

TEST_F(Record, MiniseedChannelsWithRecordsOutOfOrder) {
  const std::string east = miniseed<int>(DE_STEIM2), first = east.substr(0, record_bytes);
  const std::string bytes = east.substr(record_bytes) + miniseed<int>(DE_STEIM2, "HNZ", 1.5) + first + first +
                            miniseed<int>(DE_STEIM2, "BHZ") + std::string(record_bytes, '\0');
  const std::vector<Channel> channels = read_record(folder.write("all", bytes), {"gal", ""});
  ASSERT_EQ(channels.size(), 2);
  expect_channel(channels[0], 0.01, counts(), 0.01);
  EXPECT_EQ(channels[0].direction.azimuth, 90);
  EXPECT_TRUE(channels[1].vertical);
  EXPECT_THAT(start_delays(channels), testing::ElementsAre(0, 1.5));
  EXPECT_THAT(reading(bytes, "gal", "BHZ"), is_refused("velocity"));
}

TEST_F(Record, DamagedMiniseed) {
  const std::string whole = miniseed<int>(DE_STEIM2);
  EXPECT_THAT(reading(whole.substr(0, whole.size() - 100), "g"), is_refused("cut off"));
  EXPECT_THAT(reading(whole + miniseed<int>(DE_STEIM2, "HNE", 7), "g"), is_refused("a gap of 2 s after 5 s"));
  EXPECT_THAT(reading(whole + miniseed<int>(DE_STEIM2, "HNE", 4.25), "g"), is_refused("an overlap"));
  std::string flipped = whole;
  flipped[83] ^= 1;
  EXPECT_THAT(reading(flipped, "g"), is_refused("byte 0", "damaged samples"));
  // The count of samples, far beyond the record.
  EXPECT_THAT(reading(miniseed<double>(DE_FLOAT64).replace(30, 2, "\xff\xff"), "g"),
              is_refused("damaged samples"));
}

} // namespace
} // namespace jiban
