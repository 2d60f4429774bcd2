// Records in columns or wrapped rows, under titles of free text.

#include "signal/record_fixture.h"

#include <jiban/base/text.h>

#include <gdal_priv.h>

#include <cmath>

namespace jiban {
namespace {

using testing::FieldsAre;

std::vector<double> wave(const std::size_t n = 200) {
  return sampled([](const double t) { return std::sin(17 * t) * std::exp(-t); }, 0.01, n);
}

std::string wrapped(const std::vector<double> &values, const std::size_t width,
                    const char *format = " %.15e") {
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i)
    text += printed(format, values[i]) + (i % width == width - 1 || i + 1 == values.size() ? "\n" : "");
  return text;
}

/// Channel c is the wave times c + 1.
std::string side_by_side(const std::size_t width) {
  std::vector<double> values;
  for (const double value : wave())
    for (std::size_t c = 1; c <= width; ++c)
      values.push_back(static_cast<double>(c) * value);
  return wrapped(values, width);
}

TEST_F(Record, ValuesWrappedOverRows) {
  for (const std::size_t width : {2, 3, 5, 8})
    for (const std::size_t n : {200, 203})
      for (const std::string &title :
           {std::string("dt = 0.01\n"), concat(n, " 0.01\n"), concat("Points: ", n, "\nStep: 0.01\n"),
            concat("TIMESERIES XX_A__HNE_D, ", n, " samples, 100 sps, SLIST, FLOAT\n")}) {
        // Above rows of two numbers, a count and a step are followed by times and values.
        if (width == 2 && title[0] == '2')
          continue;
        SCOPED_TRACE(concat(width, ' ', title));
        expect_channel(read(title + wrapped(wave(n), width), "m/s2"), 0.01, wave(n), 1);
      }
  expect_channel(read("dt = 0.01\n1 2 3 4\n5 6\n", "m/s2"), 0.01, {1, 2, 3, 4, 5, 6}, 1);
  expect_channel(read("# NPTS=6, DT=0.01\n1 2 3 4\n5 6 0 0\n", "m/s2"), 0.01, {1, 2, 3, 4, 5, 6}, 1);
  expect_channel(read("0 5 0.01 -6 0.02 7\n0.03 1 0.04 2\n", "m/s2"), 0.01, {5, -6, 7, 1, 2}, 1);
  EXPECT_THAT(reading("dt = 0.01\n5 2 3 4\n1 6 7 8\n", "g"),
              is_refused("wrapped", "several channels", "NPTS: 8"));
  EXPECT_THAT(reading("NPTS: 300\ndt = 0.01\n" + wrapped(wave(), 8), "g"),
              is_refused("300 samples", "200 follow"));
}

TEST_F(Record, ChannelsWithoutTimes) {
  for (const std::size_t width : {2, 3, 6})
    for (const char *title : {"dt = 0.01\n", "NUMBER OF DATA : 200\nSAMPLING INTERVAL (sec) : 0.01\n"})
      expect_channel(read(title + side_by_side(width), "m/s2", "2"), 0.01, wave(), 2);
  for (const auto &[headings, choice] : {std::pair{" N-S E-W U-D", "e-w"}, {"L T V", "t"}, {"N E Z", "2"}})
    expect_channel(read(concat("dt = 0.01\n", headings, "\n", side_by_side(3)), "m/s2", choice), 0.01, wave(),
                   2);
  expect_channel(read("dt = 0.01\nn,acc\n1,5.5\n2,3\n3,4\n", "m/s2"), 0.01, {5.5, 3, 4}, 1);
  EXPECT_THAT(reading(side_by_side(3), "g"), is_refused("no column of rising times", "no time step"));
}

TEST_F(Record, StepsInTitles) {
  for (const char *title : {"dt = 0.5D-02",
                            "DT=.5E-2 SEC",
                            "dt = 5 [ms]",
                            "dt (ms): 5",
                            "dt_ms=5",
                            "Time step: 0,005 s",
                            "delta = 1/200",
                            "Sampling interval = 5 msec",
                            "#SampleRate(Hz): 200",
                            "Sampling frequency 0.2 kHz",
                            "fs=200",
                            "3 points of data equally spaced at .005 sec",
                            "delta=0.005",
                            "200 sps",
                            "3 points at 0.005 s",
                            "Sampled at 200 Hz",
                            "Sampling rate: 200\nOriginal sampling rate: 50",
                            "200 sps, 3 samples",
                            "Recorded with 200 sps for 40 s",
                            "200 samples per second, 24 bits",
                            "NPTS=3 SPS=200",
                            "NPTS 3 SPS 200",
                            "sps,200"}) {
    SCOPED_TRACE(title);
    expect_channel(read(std::string(title) + "\n1.5\n-2\n3\n", "m/s2"), 0.005, {1.5, -2, 3}, 1);
  }
}

TEST_F(Record, UnitsInTitles) {
  for (const char *title :
       {"The units are (gal)", "Acceleration in cm/s/s", "#AmplitudeUnit:  gal. DCoffset(corr)",
        "Units: s, cm s-2", "All values [cm/sec^2]", "Acceleration: gal, peak 0.003 g", "単位：gal",
        "Units: gal\nPGA (g): 0.003", "Vs30 (m/s) of the site\nUnits = gal\nScaled to 0.003 g",
        "Units: gal\nSite velocity: 760 m/s"})
    for (const char *header : {"", "time,east\n"}) {
      SCOPED_TRACE(concat(title, ' ', header));
      expect_channel(read(concat(title, '\n', header, "0,1.5\n0.01,-2\n")), 0.01, {1.5, -2}, 0.01);
    }
  expect_channel(read("time,acc (nm/s2)\n0,1.5e9\n0.01,-2e9\n"), 0.01, {1.5, -2}, 1);
  for (const char *title : {"Units: 0.001 g", "Units: g/10", "Units: counts", "Acceleration in cm/s2 x 10"})
    EXPECT_THAT(reading(concat(title, "\n0,1.5\n0.01,-2\n"), "g"), is_refused("no known unit")) << title;
}

TEST_F(Record, OtherQuantitiesInTitles) {
  for (const char *header : {"", "time,east\n"}) {
    for (const char *title : {"Velocity record\nStation: Hill", "Units: cm/s", "Data in m/sec",
                              "Velocity, integrated from acceleration"})
      EXPECT_THAT(reading(concat(title, '\n', header, "0,1.5\n0.01,-2\n"), "g"), is_refused("velocity"))
          << title;
    for (const char *title : {"Ground displacement\nStation: Hill", "Values (cm)"})
      EXPECT_THAT(reading(concat(title, '\n', header, "0,1.5\n0.01,-2\n"), "g"), is_refused("displacement"))
          << title;
    for (const char *title :
         {"Peak velocity (cm/s) 12", "Shear wave velocity of the rock", "Station altitude (m)",
          "Step 1 of 2: scaled", "Delta: 35.2", "Mean removed; velocity and displacement checked"})
      expect_channel(read(concat(title, '\n', header, "0,1.5\n0.01,-2\n"), "m/s2"), 0.01, {1.5, -2}, 1);
  }
  expect_channel(read("time,depth 0.5 m\n0,1.5\n0.01,-2\n", "m/s2"), 0.01, {1.5, -2}, 1);
  expect_channel(read("time,velocity,east\n0,7,1.5\n0.01,7,-2\n", "m/s2"), 0.01, {1.5, -2}, 1);
}

TEST_F(Record, ColumnsNamedInTitles) {
  for (const char *title : {"#DataSequence: Time U(+); N(+); E(+)\n#Data: 4F10.3",
                            "# Columns: time, up, north, east", "Order = t | UD | NS | EW",
                            "# Column 1: time (s)\n# Column 2: vertical\n# Column 3: N-S\n# Column 4: E-W"}) {
    const auto channels =
        read_record(folder.write("named", concat(title, "\n0 1 2 3\n0.01 4 5 6\n")), {"g", ""});
    ASSERT_EQ(channels.size(), 3) << title;
    EXPECT_TRUE(channels[0].vertical) << title;
    EXPECT_EQ(channels[1].direction.azimuth, 0) << title;
    EXPECT_EQ(channels[2].direction.azimuth, 90) << title;
  }
}

TEST_F(Record, DirectionsInHeadingsAndTitles) {
  for (const auto &[heading, expected] :
       std::vector<std::pair<std::string, Direction>>{{"acc_EW (g)", {90, 90, true}},
                                                      {"North-South", {90, 0, true}},
                                                      {"west", {90, 270, true}},
                                                      {"N(-)", {90, 180, true}},
                                                      {"acc (270 deg)", {90, 270}},
                                                      {"N65E", {90, 65}},
                                                      {"up-down", {0}},
                                                      {"z (down)", {180}},
                                                      {"U(-)", {180}},
                                                      {"acc (down) (g)", {180}},
                                                      {"acc (g) (down)", {180}},
                                                      {"acc_g (down)", {180}},
                                                      {"acc (g) west", {90, 270, true}},
                                                      {"acc (NS; g)", {90, 0, true}},
                                                      {"WE", {90, 270, true}},
                                                      {"az", {0}},
                                                      {"H1", {90}},
                                                      {"ax", {}},
                                                      {"ch1", {}},
                                                      {"acc 120", {}},
                                                      {"east (-)", {90, 90, true}}})
    EXPECT_THAT(read("time," + heading + "\n0,1.5\n0.01,-2\n", "g").direction,
                FieldsAre(expected.inclination, expected.azimuth, expected.nominal))
        << heading;
  EXPECT_EQ(read("Orientation: 270\ntime,acc\n0,1.5\n0.01,-2\n", "g").direction.azimuth, 270);
  EXPECT_EQ(read("Component: 2\ntime,acc\n0,1.5\n0.01,-2\n", "g").direction.azimuth, std::nullopt);
  EXPECT_EQ(read("Sensor depth (m): 100\ntime,acc\n0,1.5\n0.01,-2\n", "g").sensor, Sensor::borehole);
  EXPECT_EQ(read("Start time (GMT+08): 1970-01-02T08:00:01.5\ntime (ms),acc\n250,1.5\n260,-2\n", "g").start,
            86401.75);
}

TEST_F(Record, AUnitBesideARemarkIsObeyed) {
  for (const char *heading : {"acc (down) (gal)", "acc [gal] (EW)", "acc (EW, cm/s2)"})
    expect_channel(read(concat("time,\"", heading, "\"\n0,1.5\n0.01,-2\n")), 0.01, {1.5, -2}, 0.01);
  EXPECT_THAT(reading("time,east (filtered) (cm/s)\n0,1.5\n0.01,-2\n", "g"), is_refused("velocity"));
}

TEST_F(Record, ComponentPolarityAndSensorInFreeText) {
  const auto titled = [&](const std::string &head) { return read(head + "\n0,1.5\n0.01,-2\n", "g"); };
  for (const char *title : {"# Component 270", "Quake, Hill, component 270 deg", "Station: Hill  Comp: W"})
    EXPECT_EQ(titled(concat(title, "\ntime,acc")).direction.azimuth, 270) << title;
  for (const char *title :
       {"Hill, component 2", "Each component is up to 40 s long", "Depth is positive down"})
    EXPECT_EQ(titled(concat(title, "\ntime,acc")).direction.inclination, std::nullopt) << title;
  for (const char *title : {"# polarity: down", "# Vertical, positive downward", "Down is positive"}) {
    for (const char *heading : {"acc", "z", "UD"})
      EXPECT_EQ(titled(concat(title, "\ntime,", heading)).direction.inclination, 180) << title << heading;
    EXPECT_EQ(titled(concat(title, "\ntime,up")).direction.inclination, 0) << title;
    const auto channels =
        read_record(folder.write("three", concat(title, "\nt,N,E,Z\n0,1,2,3\n0.01,4,5,6\n")), {"g", ""});
    EXPECT_EQ(channels.at(1).direction.azimuth, 90) << title;
    EXPECT_EQ(channels.at(2).direction.inclination, 180) << title;
  }
  for (const char *head : {"Sensor: borehole\ntime,acc", "time,EW_borehole", "time,down-hole EW"}) {
    EXPECT_EQ(titled(head).sensor, Sensor::borehole) << head;
    EXPECT_FALSE(titled(head).vertical) << head;
  }
  EXPECT_EQ(titled("time,surface (g)").sensor, Sensor::surface);
}

TEST_F(Record, ASeismometersCodeInTextMeansVelocityUnlessAUnitIsStated) {
  for (const char *head : {"time,HHE", "Channel: BHZ\ntime,value", "time,speed"})
    EXPECT_THAT(reading(concat(head, "\n0,1.5\n0.01,-2\n"), "m/s2"), is_refused("velocity")) << head;
  for (const char *head : {"time,HNE", "time,HHE (m/s2)", "Channel: BHZ\ntime,acc", "Units: m/s2\ntime,HHE"})
    expect_channel(read(concat(head, "\n0,1.5\n0.01,-2\n"), "m/s2"), 0.01, {1.5, -2}, 1);
}

TEST_F(Record, ObsPysListOfSamples) {
  const auto list = [](const std::string &code, const std::string &unit) {
    return "TIMESERIES XX_HILL__" + code +
           "_D, 7 samples, 100 sps, 1970-01-02T00:00:01.500000, SLIST, FLOAT, " + unit +
           "\n1\t2\t3\t4\t5\t6\n7\n";
  };
  const Channel channel = read(list("HNE", "CM/S**2"));
  expect_channel(channel, 0.01, {1, 2, 3, 4, 5, 6, 7}, 0.01);
  EXPECT_EQ(channel.start, 86401.5);
  EXPECT_EQ(channel.direction.azimuth, 90);
  expect_channel(read(list("HNE", ""), "m/s2"), 0.01, {1, 2, 3, 4, 5, 6, 7}, 1);
  EXPECT_THAT(reading(list("HNE", "M/S"), "m/s2"), is_refused("velocity"));
  EXPECT_THAT(reading(list("HHE", ""), "m/s2"), is_refused("velocity"));
}

TEST_F(Record, FortransNumbersAndClosingText) {
  for (const char *end : {"", "END\n", "*** end of record 1 ***", "\nPeak = 0.3 g\n-----\n", "/&\n"})
    expect_channel(read(concat("0.0D0 .15D+01\n.1d-01-.2D+01\n2.0D-2 3.0D0\n", end), "m/s2"), 0.01,
                   {1.5, -2, 3}, 1);
  for (const char *row : {"NaN", "#N/A", "1.x", "O.5"})
    EXPECT_THAT(reading(concat("dt = 0.01\n1.5\n-2\n", row, "\n"), "g"), is_refused("line 4")) << row;
}

TEST_F(Record, ColumnsInAWorkbook) {
  GDALAllRegister();
  const std::filesystem::path workbook = folder.path() / "record.xlsx";
  const GDALDatasetUniquePtr text(GDALDataset::Open(
      folder.write("record.csv", "time,east (gal)\n0,1.5\n0.01,-2\n").c_str(), GDAL_OF_VECTOR));
  GDALDatasetUniquePtr copy(GetGDALDriverManager()->GetDriverByName("XLSX")->Create(workbook.c_str(), 0, 0, 0,
                                                                                    GDT_Unknown, nullptr));
  copy->CopyLayer(text->GetLayer(0), "Sheet1");
  copy.reset();
  expect_channel(read_channel(workbook, "", {}), 0.01, {1.5, -2}, 0.01);
}

TEST_F(Record, AnUnknownFormatIsCalledThat) {
  for (const char *content :
       {"Report of a station\nwithout any samples\n", "Station 7\n3 1 4 1\n5 9 2 6\nComponent one\n1.5 2.5\n",
        "Station 7\n3 1.5 4 1\n1 9 2 6\n0 3 5 8\n", "1 2\n3 1\n0 0\n1.5 2.5 1.0\n0.5 1.5 2.0\n1.0 0.5 0.5\n",
        "{\"samples\": [1, 2, 3]}\n"})
    EXPECT_THAT(reading(content, "g"), is_refused("unknown", "format")) << content;
}

} // namespace
} // namespace jiban
