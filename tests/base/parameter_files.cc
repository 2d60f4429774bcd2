#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/program/parameters.h>

#include <gmock/gmock.h>

namespace jiban {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

struct Settings {
  Settings(const std::filesystem::path &file, const std::vector<std::string> &changes) {
    parameters.add_path("Run/Folder", folder, "A path.");
    parameters.add_number("Run/Scale", scale, {0, 1e6}, "A number.");
    parameters.add_pair("Run/Size", size, {0, 1e6}, "A pair.");
    parameters.add_list("Run/Periods", periods, {0, 1e6}, "A list.");
    parameters.add("Run/Points", "", "Text.", [this](const std::string &value) { points = value; });
    parameters.read(file, changes);
  }

  std::filesystem::path folder;
  double scale = 1;
  std::optional<std::array<double, 2>> size;
  std::vector<double> periods;
  std::string points;
  Parameters parameters;
};

class ParameterFile : public testing::Test {
protected:
  Settings read(const std::string &body, const std::vector<std::string> &changes = {}) const {
    return {scratch.write("case.prm", "subsection Run\n" + body + "\nend\n"), changes};
  }

  ScratchFolder scratch;
};

TEST_F(ParameterFile, ABackslashSwallowsNoStatement) {
  for (const char *line :
       {"# the records are in D:\\kobe\\", "set Folder = results\\", "set Folder = a # b\\",
        "set Folder = results\\  \r", "set Points = a; \\", "set Folder = a\\\n# note", "\\"}) {
    EXPECT_EQ(read(concat(line, "\n  SET scale = 0.5")).scale, 0.5) << line;
    EXPECT_EQ(read(concat(line, "\nend\nsubsection Run\nset Scale = 2")).scale, 2) << line;
  }
  EXPECT_THAT(refusal([&] { read("set Folder = results\\\nScale = 2"); }), HasSubstr("line 3: cannot read"));
}

TEST_F(ParameterFile, ABackslashContinuesAValue) {
  EXPECT_EQ(read("set Points = a: 1; \\\n  # b: 2; \\\n  set 3: 4; \\\n end: 5 # last").points,
            "a: 1; set 3: 4; end: 5");
  EXPECT_EQ(read("set Points =\\\n  well \\#2").points, "well #2");
}

TEST_F(ParameterFile, PathsAreReadAsPeopleTypeThem) {
  setenv("HOME", "/home/someone", 1);
  setenv("JIBAN_TEST_FOLDER", "/scratch", 1);
  const std::string here = scratch.path().string();
  for (const auto &[typed, path] : Cases{{"results\\", here + "/results"},
                                         {"data\\site b\\run", here + "/data/site b/run"},
                                         {"~", "/home/someone"},
                                         {"~/results", "/home/someone/results"},
                                         {"\"~\\my results\"", "/home/someone/my results"},
                                         {"$HOME/a", "/home/someone/a"},
                                         {"${JIBAN_TEST_FOLDER}/a", "/scratch/a"},
                                         {"~draft.csv", here + "/~draft.csv"}})
    EXPECT_EQ(read("set Folder = " + typed).folder, path);
  EXPECT_EQ(read("set Folder = D:\\kobe", {"Run/Folder=~/a"}).folder, "/home/someone/a");
  const std::filesystem::path odd = scratch.write("a\\b", "");
  EXPECT_EQ(read("set Folder = a\\b").folder, odd);
}

TEST_F(ParameterFile, DoubtfulValuesAreRefused) {
  for (const auto &bad : Cases{{"Size = 1,000", "grouped thousands"},
                               {"Size = 12,000", "grouped thousands"},
                               {"Size = 2,500", "grouped thousands"},
                               {"Size = 0,05", "decimal comma"},
                               {"Scale = 1,000", "grouped thousands"},
                               {"Periods = 1,5, 2,5", "decimal commas"},
                               {"Periods = 0.5, 1,200", "grouped thousands"},
                               {"Folder = C:\\kobe", "Run/Folder: 'C:\\kobe' starts with a drive"},
                               {"Folder = $JIBAN_UNSET/a", "'JIBAN_UNSET', which is not set"}})
    EXPECT_THAT(refusal([&] { read("set " + bad.first); }), HasSubstr(bad.second));
}

TEST_F(ParameterFile, PlainCommasSeparate) {
  for (const char *typed : {"100,200", "100, 200", "100;200", "100.0,200"})
    EXPECT_THAT(read(concat("set Size = ", typed)).size.value(), ElementsAre(100, 200));
  EXPECT_THAT(read("set Size = 0,0").size.value(), ElementsAre(0, 0));
  EXPECT_THAT(read("set Periods = 1,2,100").periods, ElementsAre(1, 2, 100));
  EXPECT_THAT(read("set Periods = 0,5; 1,5").periods, ElementsAre(0.5, 1.5));
}

TEST_F(ParameterFile, TheWrittenFileRepeatsTheValues) {
  const Settings first = read("set Folder = a \\#1\nset Size = 3, 4", {"Run/Points=a\\#b #c\\"});
  const Settings second(scratch.write("other/again.prm", first.parameters.text()), {});
  EXPECT_EQ(second.points, "a\\#b #c\\");
  EXPECT_EQ(second.folder, scratch.path() / "a #1");
  EXPECT_EQ(second.parameters.text(), first.parameters.text());
  EXPECT_THAT(first.parameters.text(), HasSubstr("  # A number.\n  set Scale   = 1\n"));
}

} // namespace
} // namespace jiban
