#include "support/scratch_folder.h"

#include <jiban/base/text.h>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <algorithm>

namespace jiban {
namespace {

using testing::HasSubstr;

class InspectMotion : public testing::Test {
protected:
  InspectMotion() {
    folder.write("a.csv", "time,up,east,north\n0,9,0,0\n0.1,-9,2,1\n0.2,0,0,0\n");
    folder.write("b.csv", "time,east,north\n0,0,0\n0.1,2,1\n0.2,0,0\n");
    folder.write("\xff.txt", "0 1\n0.2 2\n");
  }

  int run(const std::string &arguments) {
    const std::string command =
        concat("cd ", folder.path(), " && '" INSPECT_MOTION "' >out 2>err ", arguments);
    const int status = std::system(command.c_str());
    output = read_file(folder.path() / "out");
    errors = read_file(folder.path() / "err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  nlohmann::json report(const std::string &arguments) {
    EXPECT_EQ(run(arguments), 0) << errors;
    return nlohmann::json::parse(output);
  }

  ScratchFolder folder;
  std::string output, errors;
};

TEST_F(InspectMotion, ReportsChannelsAndMergesTheHorizontalOnes) {
  const auto three = report("a.csv --unit gal --periods 0.5,1");
  EXPECT_EQ(three["periods"], nlohmann::json({0.5, 1}));
  ASSERT_EQ(three["channels"].size(), 3);
  const auto &east = three["channels"][1];
  EXPECT_EQ(east["file"], "a.csv");
  EXPECT_EQ(east["channel"], "east");
  EXPECT_EQ(east["samples"], 3);
  EXPECT_EQ(east["time_step"], 0.1);
  EXPECT_DOUBLE_EQ(east["pga"], 0.02);
  EXPECT_DOUBLE_EQ(east["pgv"], 0.002);
  EXPECT_EQ(east["psa"].size(), 2);

  const auto two = report("b.csv --unit gal --periods 0.5,1");
  EXPECT_EQ(three.at("rotd50"), two.at("rotd50"));
  EXPECT_EQ(three.at("si"), two.at("si"));
  EXPECT_GT(three.at("jma_intensity"), two.at("jma_intensity"));
}

TEST_F(InspectMotion, ReportsAndObeysDirectionsAndStartTimes) {
  folder.write("e.csv", "time,east\n0,0\n0.1,2\n0.2,0\n");
  folder.write("n.csv", "time,south\n0.1,-1\n0.2,0\n");
  const auto shifted = report("e.csv n.csv --unit gal --periods 0.5");
  EXPECT_EQ(shifted["channels"][1]["azimuth"], 180);
  EXPECT_EQ(shifted["channels"][1]["inclination"], 90);
  EXPECT_EQ(shifted["channels"][1]["start"], 0.1);
  EXPECT_TRUE(shifted["channels"][1]["sensor"].is_null());
  EXPECT_NEAR(shifted.at("rotd50")[0], report("b.csv --unit gal --periods 0.5").at("rotd50")[0], 1e-12);
  EXPECT_FALSE(report("e.csv e.csv --unit gal").contains("rotd50"));
  EXPECT_THAT(errors, HasSubstr("right angle"));
}

TEST_F(InspectMotion, KeepsUnrelatedRecordsApartWhateverTheirNames) {
  const auto result = report("b.csv \xff.txt --unit g");
  EXPECT_EQ(result["channels"][2]["file"], "\uFFFD.txt");
  EXPECT_FALSE(result.contains("rotd50"));
  EXPECT_THAT(errors, HasSubstr("left out"));
}

TEST_F(InspectMotion, BadInputGivesOneMessageAndStatusTwo) {
  for (const auto &[arguments, cause] : {std::pair{"", "No record"},
                                         {"a.csv", "--unit"},
                                         {"a.csv --unit m", "--unit"},
                                         {"a.csv --unit g --periods 0", "--periods"},
                                         {"a.csv missing --unit g", "missing"},
                                         {"--frobnicate", "frobnicate"}}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_EQ(output, "");
    EXPECT_THAT(errors, HasSubstr(cause));
    EXPECT_EQ(std::count(errors.begin(), errors.end(), '\n'), 1);
  }
}

TEST_F(InspectMotion, HelpVersionAndAFullDisk) {
  EXPECT_EQ(run("--help"), 0);
  EXPECT_THAT(output, HasSubstr("--periods"));
  EXPECT_EQ(run("--version"), 0);
  EXPECT_THAT(output, HasSubstr(JIBAN_VERSION));
  EXPECT_EQ(run("a.csv --unit g >/dev/full"), 1);
}

} // namespace
} // namespace jiban
