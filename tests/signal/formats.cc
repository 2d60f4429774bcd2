#include "signal/record_fixture.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <random>

namespace jiban {
namespace {

using testing::DoubleNear;

std::string peer(const std::string &quantity, const std::string &size, const std::string &values) {
  return "PEER NGA STRONG MOTION DATABASE RECORD\nQuake, 1/2/2003, Hill, UP\n" + quantity + "\n" + size +
         "\n" + values;
}
constexpr const char *in_g = "ACCELERATION TIME SERIES IN UNITS OF G";
constexpr const char *four_samples = "NPTS=      4, DT=   .0200 SEC";

std::string knet(const std::string &direction = "N-S") {
  return "Origin Time       2020/02/03 04:05:00\nStation Code      ABC001\n"
         "Record Time       2020/02/03 04:05:10\nSampling Freq(Hz) 4Hz\nDuration Time(s)  1\n"
         "Dir.              " +
         direction + "\nScale Factor      300(gal)/6000\nMemo.\n    1020     1040      960      980 \n";
}

std::string jma() {
  return "SITE CODE= 123\x93\x8c\x8b\x9e,35.0,139.0\r\n LAT.= 35.0\r\n LON.= 139.0\r\n SAMPLING RATE= "
         "50Hz\r\n"
         " UNIT  = gal(cm/s/s)\r\nINITIAL TIME = 2020 02 03 04 05 06\r\n NS,EW,UD\r\n"
         "1.00,2.00,3.00\r\n-1.00,0.50,0.25\r\n0.00,0.00,1.25\r\n";
}

std::string esm(const std::string &type = "ACCELERATION") {
  return "EVENT_NAME: X\nEVENT_ID: 1\nSTATION_CODE: ABC\nSAMPLING_INTERVAL_S: 0.005\nNDATA: 3\nSTREAM: HGZ\n"
         "UNITS: cm/s^2\nDATA_TYPE: " +
         type + "\nUSER5: \n1.000\n-2.000\n3.500\n";
}

std::string smc(const std::string &title = "2 CORRECTED ACCELEROGRAM", const double rate = 200,
                const std::map<int, int> &changes = {}) {
  std::string text = title + "\n*\n*\n2020 Quake\n*\nstation = Hill component= 90\n*\n*\n*\n*\n*\n";
  std::vector<int> integers(48, -32768);
  integers[12] = 90;
  integers[15] = 1;
  integers[16] = 3;
  for (const auto &[number, value] : changes)
    integers[number - 1] = value;
  for (int i = 0; i < 48; ++i)
    text += printed(i % 8 == 7 ? "%10d\n" : "%10d", integers[i]);
  for (int i = 0; i < 50; ++i)
    text += printed(i % 5 == 4 ? "%15.7E\n" : "%15.7E", i == 1 ? rate : 1.7e38);
  if (integers[46] == 8)
    return text + "| remark\n 1.0000001E+00-2.0000000E+00 3.5000000E+00\n";
  return text + "| remark\n 1.0000E+0-2.0000E+0 3.5000E+0\n";
}

std::string csmip() {
  return "CORRECTED ACCELEROGRAM   1-A-2.01   CHAN  1:  90 DEG\n"
         "    3 POINTS OF ACCEL DATA EQUALLY SPACED AT  .020 SEC.  (UNITS: CM/SEC/SEC)\n"
         "     1.000-20000.000     3.500\n"
         "    3 POINTS OF VELOC DATA EQUALLY SPACED AT  .020 SEC.  (UNITS: CM/SEC)\n"
         "     7.000     7.000     7.000\n/&\n"
         "Corrected accelerogram   1-A-2.01   Chan  2: Up\n"
         "    2 points of accel data equally spaced at 0.005 sec, in cm/sec2. (8f9.6)\n"
         " 1.00000012.000000\n/&\n";
}

/// The changes are to the integers, by their numbers.
std::string cosmos(const std::string &samples, const std::map<int, int> &changes = {}) {
  std::map<int, int> integers = changes;
  integers.insert({{2, 1}, {40, 2020}, {41, 34}, {44, 4}, {45, 5}, {54, 340}});
  const std::map<int, double> reals = {{22, 2}, {30, 6.25}, {42, 0.5}, {47, 4}, {62, 5}};
  std::string text =
      "Corrected acceleration    (Format v01.20 with 3 text lines)\nRecord of a quake\n"
      "Statn No: 01-234 Code:XX-HILL\n 60 Integer-header values follow on 6 lines, Format= (10I8)\n";
  for (int i = 1; i <= 60; ++i)
    text += printed(i % 10 == 0 ? "%8d\n" : "%8d", integers.count(i) != 0 ? integers.at(i) : -999);
  text += " 65 Real-header values follow on 13 lines, Format= (5F15.6)\n";
  for (int i = 1; i <= 65; ++i)
    text += printed(i % 5 == 0 ? "%15.6f\n" : "%15.6f", reals.count(i) != 0 ? reals.at(i) : -999.);
  return text + " 1 Comment line(s) follow, each starting with a \"|\":\n| remark\n" + samples +
         "End-of-data\n";
}
constexpr const char *cosmos_acceleration =
    " 3 acceleration pts, approx 0 secs, units=cm/sec2(04),Format=(2F6.3)\n 1.000-2.000\n 3.500\n";

std::string sac(const bool swapped, const int quantity = 8) {
  std::string bytes(632 + 12, ' ');
  const auto put = [&](const int word, const auto value) {
    std::memcpy(&bytes[4 * word], &value, 4);
    if (swapped)
      std::reverse(bytes.begin() + 4 * word, bytes.begin() + 4 * word + 4);
  };
  for (const auto &[word, value] : {std::pair{0, 0.02F}, {58, 90.F}, {158, 1.F}, {159, -2.F}, {160, 3.5F}})
    put(word, value);
  for (const auto &[word, value] : {std::pair{76, 6}, {79, 3}, {85, 1}, {86, quantity}, {105, 1}})
    put(word, value);
  put(5, -12345.F);
  put(57, -12345.F);
  return bytes.replace(600, 3, "HNE");
}

std::string without_last(const std::string &text, const std::size_t n) {
  return text.substr(0, text.size() - n);
}

TEST_F(Record, PeerInAllHeaderStylesWithTouchingNumbers) {
  for (const char *size : {four_samples, "4    0.0200    NPTS, DT", "npts=4,dt=2E-2",
                           "NPTS=   4, DT=   .0200 SEC,   0 POLE @    30.00000 HZ"})
    for (const char *quantity : {in_g, "ACCELERATION TIME HISTORY IN UNITS OF G. FILTER POINTS: HP=0.1 Hz"}) {
      const Channel channel = read(peer(quantity, size, " .1E-02-.2E-02\n .3D-02+.4E-02"));
      expect_channel(channel, 0.02, {1e-3, -2e-3, 3e-3, 4e-3}, 9.80665);
      EXPECT_TRUE(channel.vertical);
    }
}

TEST_F(Record, PeerOfWrongLength) {
  EXPECT_THAT(reading(peer(in_g, four_samples, "1 2 3\n")), is_refused("3 of the 4"));
  EXPECT_THAT(reading(peer(in_g, four_samples, "1 2 3 4\n5\n")), is_refused("line 6", "more than the 4"));
  EXPECT_EQ(read(peer(in_g, four_samples, "1 2 3 4 0\n")).acceleration.size(), 4);
  for (std::size_t cut = 1; cut < 8; ++cut)
    EXPECT_THAT(reading(without_last(peer(in_g, four_samples, "1.00E-03 2.00E-03 3.00E-03 4.00E-03"), cut)),
                is_refused("line 5", "complete"));
}

TEST_F(Record, PeerOfVelocityOrDisplacement) {
  EXPECT_THAT(reading(peer("VELOCITY TIME SERIES IN UNITS OF CM/S", four_samples, "1 2 3 4"), "g"),
              is_refused("velocity"));
  EXPECT_THAT(reading(peer("DISPLACEMENT TIME HISTORY IN UNITS OF CM", four_samples, "1 2 3 4")),
              is_refused("displacement"));
}

TEST_F(Record, PeerWithDecimalCommas) {
  EXPECT_THAT(reading(peer(in_g, "NPTS= 4, DT= 0,02 SEC", "1 2 3 4")), is_refused("decimal point"));
  EXPECT_THAT(reading(peer(in_g, four_samples, "1,5 2 3 4")), is_refused("line 5", "decimal point"));
}

TEST_F(Record, PeerWithClosingText) {
  for (const char *end : {"*** last ***\n", "\nEND", "4 points written\n/&\n", "Peak: 4 g\n-----\n"})
    expect_channel(read(peer(in_g, four_samples, "1 2 3 4\n") + end), 0.02, {1, 2, 3, 4}, 9.80665);
  EXPECT_THAT(reading(peer(in_g, four_samples, "1 2 3\nEND\n")), is_refused("3 of the 4"));
  EXPECT_THAT(reading(peer(in_g, four_samples, "1 2 3 4\nSecond record\n5 6 7 8\n")),
              is_refused("more than the 4"));
}

TEST_F(Record, PeerWithOtherSpellingsOfUnitAndStep) {
  for (const char *unit : {"The units are (g)", "Acceleration [g]", "ACCELERATION IN G'S", "unit=g"})
    for (const char *size : {"NPTS= 4, DT= 0.2D-01", "NPTS= 4, DT= 20 MSEC"}) {
      expect_channel(read(peer(unit, size, "1 2 3 4\n")), 0.02, {1, 2, 3, 4}, 9.80665);
      EXPECT_THAT(reading(peer(unit, size, "1 2 3 4\n"), "gal"), is_refused("the unit is gal"));
    }
}

TEST_F(Record, PeerComponents) {
  const auto direction = [&](const std::string &title) {
    return read("PEER\n" + title + "\n" + in_g + "\n" + four_samples + "\n1 2 3 4\n").direction;
  };
  const auto none = std::nullopt;
  for (const auto &[component, expected] :
       std::vector<std::pair<std::string, Direction>>{{"090 (CUE)", {90, 90}},
                                                      {"270 (STATION 12, DAM)", {90, 270}},
                                                      {"S48W", {90, 228}},
                                                      {"N30W", {90, 330}},
                                                      {"S00E", {90, 180}},
                                                      {"E", {90, 90, true}},
                                                      {"W", {90, 270, true}},
                                                      {"HNN", {90, 0, true}},
                                                      {"UP", {0}},
                                                      {"DWN", {180}},
                                                      {"BHZ00", {0}},
                                                      {"V", {0}},
                                                      {"BH100", {90}},
                                                      {"T", {90}},
                                                      {"North Hall", {none}},
                                                      {"1995", {none}}})
    EXPECT_THAT(direction("Quake, 1/2/2003, Hill, " + component),
                testing::FieldsAre(expected.inclination, expected.azimuth, expected.nominal))
        << component;
  EXPECT_EQ(direction("Quake of January 17, 94").azimuth, none);
}

TEST_F(Record, AgenciesStateSensorDirectionAndStart) {
  constexpr double date = 1580702700; // 2020-02-03 04:05:00 UTC
  EXPECT_EQ(read(knet("2")).sensor, Sensor::borehole);
  EXPECT_EQ(read(knet("5")).sensor, Sensor::surface);
  EXPECT_EQ(read(knet("5")).direction.azimuth, 90);
  EXPECT_EQ(read(knet()).start, date + 10 - 15 - 9 * 3600);

  const Channel deep = read(
      esm().insert(14, "SENSOR_DEPTH_M: 80\nDATE_TIME_FIRST_SAMPLE_YYYYMMDD_HHMMSS: 20200203_040506.250\n"));
  EXPECT_EQ(deep.sensor, Sensor::borehole);
  EXPECT_EQ(deep.start, date + 6.25);

  const char *const title = "2 CORRECTED ACCELEROGRAM";
  const Channel turned =
      read(smc(title, 200, {{2, 2020}, {3, 34}, {4, 4}, {5, 5}, {6, 6}, {7, 250}, {14, 135}}));
  EXPECT_EQ(turned.direction.azimuth, 135);
  EXPECT_EQ(turned.start, date + 6.25);
  EXPECT_EQ(read(smc(title, 200, {{13, 180}})).direction.inclination, 180);

  std::string timed = csmip();
  timed.insert(timed.find('\n') + 1, "Start time:  2/03/20, 04:05: 6.25 UTC (GPS)\n");
  EXPECT_EQ(read(timed, "", "1").start, date + 6.25);
  EXPECT_EQ(read(timed, "", "1").direction.azimuth, 90);
  EXPECT_EQ(read(cosmos(cosmos_acceleration)).start, date + 6.25);
}

TEST_F(Record, Cosmos) {
  const std::string velocity =
      cosmos(" 2 velocity pts, approx 0 secs, units=cm/sec(05),Format=(2F6.3)\n 1.000 1.000\n", {{2, 2}});
  const std::string two = cosmos(cosmos_acceleration) + velocity + cosmos(cosmos_acceleration, {{54, 401}});
  expect_channel(read(two, "", "1"), 0.005, {1, -2, 3.5}, 0.01);
  EXPECT_EQ(read(two, "", "1").direction.azimuth, 340);
  EXPECT_EQ(read(two, "", "2").direction.inclination, 180);
  EXPECT_EQ(read(cosmos(cosmos_acceleration, {{54, -999}, {21, 300}, {55, 90}})).direction.azimuth, 30);
  expect_channel(
      read(cosmos(" 2 raw accel. pts, approx 0 secs, units=counts (50),Format=(10I8)\n     900    1100\n")),
      0.005, {-1e-4, 1e-4}, 9.80665);
  EXPECT_THAT(reading(velocity), is_refused("velocity"));
  EXPECT_THAT(reading(without_last(cosmos(cosmos_acceleration), 19)), is_refused("2 of the 3"));
}

TEST_F(Record, KnetIsScaledAndLosesItsMean) {
  expect_channel(read(knet(), "", "NS"), 0.25, {1, 2, -2, -1}, 0.01);
  EXPECT_EQ(read(knet("3")).name, "UD1");
  EXPECT_EQ(read(knet("5")).name, "EW2");
  EXPECT_NE(read(knet("2")).recording, read(knet("5")).recording);
  EXPECT_THAT(reading(without_last(knet(), 3)), is_refused("cut off"));
}

TEST_F(Record, Jma) {
  expect_channel(read(jma(), "", "ew"), 0.02, {2, 0.5, 0}, 0.01);
  expect_channel(read(jma() + "END OF DATA", "", "ew"), 0.02, {2, 0.5, 0}, 0.01);
  EXPECT_THAT(reading(jma()), is_refused("several channels", "'NS'"));
  EXPECT_THAT(reading(without_last(jma(), 3), "", "UD"), is_refused("cut off"));
}

TEST_F(Record, Esm) {
  expect_channel(read(esm(), "GAL"), 0.005, {1, -2, 3.5}, 0.01);
  EXPECT_TRUE(read(esm()).vertical);
  EXPECT_THAT(reading(esm("VELOCITY")), is_refused("velocity"));
}

TEST_F(Record, Smc) {
  expect_channel(read(smc(), "", "90"), 0.005, {1, -2, 3.5}, 0.01);
  expect_channel(read(smc("2 CORRECTED ACCELEROGRAM", 200, {{47, 8}})), 0.005, {1.0000001, -2, 3.5}, 0.01);
  EXPECT_THAT(reading(smc("3 VELOCITY")), is_refused("velocity"));
  EXPECT_THAT(reading(smc("1 UNCORRECTED ACCELEROGRAM", 1.7e38)), is_refused("uneven"));
  EXPECT_THAT(reading(without_last(smc(), 4)), is_refused("complete"));
}

TEST_F(Record, CsmipInBothLayouts) {
  expect_channel(read(csmip(), "", "chan1"), 0.02, {1, -20000, 3.5}, 0.01);
  expect_channel(read(csmip(), "", "2"), 0.005, {1, 12}, 0.01);
  EXPECT_TRUE(read(csmip(), "", "2").vertical);
}

TEST_F(Record, SacInBothByteOrders) {
  for (const bool swapped : {false, true})
    expect_channel(read(sac(swapped), "m/s2", "HNE"), 0.02, {1, -2, 3.5}, 1);
  expect_channel(read(sac(false), "nm/s2"), 0.02, {1, -2, 3.5}, 1e-9);
  EXPECT_THAT(reading(sac(false, 5).replace(600, 3, "BHE"), "g"), is_refused("velocity", "BHE"));
  EXPECT_EQ(read(sac(false).replace(600, 3, "BHE"), "g").name, "BHE");
  EXPECT_THAT(reading(sac(false)), is_refused("does not state its unit"));
  EXPECT_THAT(reading(sac(false, 7), "g"), is_refused("velocity"));
  EXPECT_THAT(reading(without_last(sac(false), 1), "g"), is_refused("2 of the 3"));
}

TEST_F(Record, ColumnsAsPeopleWriteThem) {
  for (const char *content :
       {"time,acc (gal)\n0,1.5\n0.01,-2\n0.02,3\n",
        "\xEF\xBB\xBFTIME;ACC [CM/S²]\r\n0;1,5\r\n\r\n0,01;-2\r\n0,02;3\r\n",
        "A title\nTime[s] Accel[gal]\n5\t1.5\n5.01\t-2\n5.02\t3", "time_ms,acc_cm_s2\n0,1.5\n10,-2\n20,3\n",
        "Time (s)  Ground acceleration (cm/sec/sec)\n0 1.5\n.01 -2\n.02 3\n",
        "Time （s）,Acc （gal）\n0,1.5\n0.01,-2\n0.02,3\n", "t (s),a (gal)\ns,\n0,1.5\n0.01,-2\n0.02,3\n",
        ",time,gal\n0,0,1.5\n1,0.01,-2\n2,0.02,3\n", "acc (gal),time\n1.5,0\n-2,0.01\n3,0.02\n",
        "# Units: gal\n# dt = 0.01\n1.5\n-2\n3\n", "time,vel,acc (gal)\n0,9.5,1.5\n0.01,9,-2\n0.02,9,3\n"}) {
    SCOPED_TRACE(content);
    expect_channel(read(content), 0.01, {1.5, -2, 3}, 0.01);
  }
}

TEST_F(Record, ColumnsUnderCountAndStep) {
  expect_channel(read(" 3  0.01\n0.01 1\n0.02 2\n0.03 3\n", "m/s2"), 0.01, {1, 2, 3}, 1);
  expect_channel(read("3 0.01\n1\n2\n3\n", "m/s2"), 0.01, {1, 2, 3}, 1);
  expect_channel(read("3 0.01\n3.01 2\n3.02 3\n", "m/s2"), 0.01, {0.01, 2, 3}, 1);
  EXPECT_THAT(reading("4 0.01\n0.01 1\n0.02 2\n0.03 3\n", "g"), is_refused("4 samples", "3 follow"));
  EXPECT_THAT(reading("3 0.02\n0.01 1\n0.02 2\n0.03 3\n", "g"), is_refused("0.02 s", "0.01 s apart"));
}

TEST_F(Record, ChannelByNameOrNumber) {
  const std::string content = "time,East,North,vx\n0,1,2,0\n0.1,3,4,0\n";
  for (const char *choice : {"north", " NORTH", "2"})
    expect_channel(read(content, "m/s2", choice), 0.1, {2, 4}, 1);
  expect_channel(read("dt = 0.1\nns,ew\n3.5,2\n1,4\n", "m/s2", "2"), 0.1, {2, 4}, 1);
  EXPECT_THAT(reading(content, "g", "up"), is_refused("no channel 'up'", "2 or 'North'"));
  EXPECT_THAT(reading(content, "g", "vx"), is_refused("velocity"));
  EXPECT_EQ(read_record(folder.write("all", content), {"g", ""}).size(), 2);
}

TEST_F(Record, ColumnsOfOtherQuantities) {
  for (const char *header :
       {"time Velocity", "t x(cm/s)", "Time  Ground velocity", "Velocity history (cm/s)"})
    EXPECT_THAT(reading(std::string(header) + "\n0 1\n0.1 2\n", "g"), is_refused("velocity")) << header;
  for (const char *header : {"time disp", "t x[m]"})
    EXPECT_THAT(reading(std::string(header) + "\n0 1\n0.1 2\n", "g"), is_refused("displacement")) << header;
}

TEST_F(Record, ColumnsWithoutAnEvenStep) {
  EXPECT_THAT(reading("0 1\n0.01 1\n0.02 1\n0.04 1\n0.05 1\n", "g"), is_refused("line 4", "uneven"));
  EXPECT_THAT(reading("0 1\n0.01 1\n0.01 1\n", "g"), is_refused("line 3"));
  EXPECT_THAT(reading("0.1\n0.2\n0.3\n", "g"), is_refused("no time step"));
  EXPECT_THAT(reading("1 0.1\n2 0.2\n3 0.3\n", "g"), is_refused("in seconds"));
}

TEST_F(Record, RoundedTimesAreEvenAndACutShows) {
  std::string content;
  for (int i = 0; i <= 1280; ++i)
    content += printed("%.3f %.3E\n", i / 128., 1e-3);
  EXPECT_DOUBLE_EQ(read(content, "g").step, 1. / 128);
  EXPECT_THAT(reading(without_last(content, 2), "g"), is_refused("line 1281", "cut off"));
}

TEST_F(Record, UnsupportedFilesAreNamed) {
  using namespace std::string_literals;
  for (const auto &[content, name] : {std::pair{"PK\3\4"s, "archive"},
                                      {"MS\3\0\0"s, "miniSEED of version 3"},
                                      {"\xff\xfe"
                                       "0\0"s,
                                       "UTF-16"},
                                      {"<!DOCTYPE html>\n1 2\n"s, "web page"},
                                      {"UNCORRECTED ACCELEROGRAM DATA\n"s, "V1"},
                                      {"a\0b"s, "binary"}})
    EXPECT_THAT(reading(content, "g"), is_refused(name, "not supported"));
  EXPECT_THAT(reading("\n"), is_refused("empty"));
}

TEST_F(Record, Limits) {
  EXPECT_THAT(reading(peer(in_g, "NPTS= 99999999999, DT= .01", "1 2")), is_refused("1000000"));
  EXPECT_THAT(reading(std::string(1'100'000, '\n')), is_refused("1000000"));
  EXPECT_THAT(reading(jma() + std::string(70'000, ',')), is_refused("line 11", "65536"));
  std::string channels;
  for (int i = 0; i < 51; ++i)
    channels += csmip();
  EXPECT_THAT(reading(channels), is_refused("100 channels"));
  const auto file = folder.write("large", "");
  std::filesystem::resize_file(file, 65 << 20);
  EXPECT_THAT([&] { read_record(file, {}); }, is_refused("64 MiB"));
}

TEST_F(Record, DamagedFilesGiveARecordOrAnInputError) {
  std::mt19937 random(1);
  const std::string characters = std::string("0123456789+-.,;:eE \n\t(#\"\xff") + '\0';
  for (const std::string &original :
       {peer(in_g, four_samples, " .1E-02-.2E-02\n .3E-02 .4E-02\n"), knet(), jma(), esm(), smc(), csmip(),
        sac(true), cosmos(cosmos_acceleration), std::string("time,a (gal),b\n0,1.5,1\n0.01,-2,1\n0.02,3,1\n"),
        std::string("3 .01\n.01 1\n.02 2\n.03 3\n")})
    for (int trial = 0; trial < 150; ++trial) {
      std::string content = original;
      const std::size_t at = random() % content.size();
      if (trial % 3 == 0)
        content.resize(at);
      else
        content.replace(at, random() % 3, random() % 3, characters[random() % characters.size()]);
      try {
        for (const Channel &channel :
             read_record(folder.write("damaged", content), {original[0] == 'P' ? "g" : "gal", ""})) {
          EXPECT_GT(channel.step, 0) << content;
          EXPECT_GE(channel.acceleration.size(), 2) << content;
          EXPECT_THAT(channel.acceleration, testing::Each(DoubleNear(0, 1e22))) << content;
        }
      } catch (const InputError &error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("damaged")) << content;
      }
    }
}

TEST_F(Record, AHeadingOfThousandsOfWordsKeepsItsUnit) {
  std::string words;
  for (int i = 0; i < 30'000; ++i)
    words += "s ";
  expect_channel(read("time," + words + "gal\n0,1.5\n0.01,-2\n"), 0.01, {1.5, -2}, 0.01);
}

} // namespace
} // namespace jiban
