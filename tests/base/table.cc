#include "tables/table.h"

#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace jiban {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Rows = std::vector<std::vector<double>>;

constexpr Quantity label{"name"}, size{"size", Dimension::length}, mass{"mass", Dimension::mass_per_area};

class Tables : public testing::Test {
protected:
  Table numeric(const std::string &content) const { return Table(folder.write("t.csv", content)); }

  Table named(const std::string &content) const {
    return Table::of(folder.write("t.csv", content), {label, size, mass}, 3);
  }

  Rows numbers(const std::string &content) const {
    const Table table = numeric(content);
    Rows rows(table.n_rows());
    for (std::size_t row = 0; row < rows.size(); ++row)
      for (std::size_t column = 0; column < table.columns().size(); ++column)
        rows[row].push_back(table.number(row, column));
    return rows;
  }

  /// The rows as `name|size|mass/`, with -1 for an empty cell.
  std::string items(const std::string &content) const {
    const Table table = named(content);
    std::string result;
    for (std::size_t row = 0; row < table.n_rows(); ++row)
      result += concat(table.text(row, table.field(label)), '|',
                       table.optional_number(row, table.field(size)).value_or(-1), '|',
                       table.optional_number(row, table.field(mass)).value_or(-1), '/');
    return result;
  }

  ScratchFolder folder;
};

TEST_F(Tables, SavedAndTypedFormsGiveOneResult) {
  for (const char *content : {
           "name,size,mass\na,1.5,1800\nb,,2\nc,3,\n",
           "\uFEFFName;SIZE;Mass\r\na;1,5;1800\r\nb;;2\r\nc;3\r\n",
           "sep=;\nname;size;mass;;\n;;;;\na;1.5;1800;;\n\nb;;2;;\nc;3;;;\n;;;;\n",
           "name\tsize\tmass\na\t1,5\t1800\nb\t\t2\nc\t3",
           "\"name\",\"size\",\"mass\"\n\"a\",\"1,5\",\"1800\"\n\"b\",\"\",\"2\"\n\"c\",\"3\",\"\"\n",
           "Size, mass and more\n\n# name, size, mass\nname, size, mass\na, 1.5, 1800\nb, , 2\nc, 3\n",
           "name,size,mass\na,1.5,1800 # dense\n# x,1,1\nb,,2\nc,3\n",
           "# name,size,mass\na,1.5,1800\nb,-,2\nc,3\n",
           "mass [kg/m2],\"size\n(metres)\",name\n1800,1.5,a\n2,,b\n,3,c\n",
           "name,size,mass\n-,m,[kg/m2]\na,1.5,\"1,800.0\"\nb,,2\nc,3\n",
           ",,,\n,name,size,mass\n,a,1.5,1\u00a0800\n,b,,2\n,c,3\n",
           "name   size (m)   mass\na      1.5        1800\nb                    2\nc      3\n",
           "name size mass\na 1.5 1800\nb  2\nc 3 \n",
           "name size mass\na 1,5 1800\nb - 2\nc 3\n",
           "| name | size | mass |\n|:---|---:|---|\n| a | 1.5 | 1800 |\n| b | --- | 2 |\n| c | 3 | |\n",
           "```csv\nname,size,mass\na,1.5,1800\nb,,2\nc,3\n```\n",
       })
    EXPECT_EQ(items(content), "a|1.5|1800/b|-1|2/c|3|-1/") << content;
}

TEST_F(Tables, QuotesProtectTheirText) {
  EXPECT_EQ(items("name,size,mass\n\"#1, \"\"old\"\"\",1,2\nWell #3,3,4\n6\" pipe,5,6\n"),
            "#1, \"old\"|1|2/Well #3|3|4/6\" pipe|5|6/");
}

TEST_F(Tables, NumberedRowsAreNoComments) {
  EXPECT_EQ(items("name,size,mass\n#1 fill,1,2\n#2a,3,4\n#see the log of 2020\n# old,7,7\n#B-2,5,6\n"),
            "#1 fill|1|2/#2a|3|4/#B-2|5|6/");
  EXPECT_EQ(items("\tname\tsize\tmass\n\t#1\t1\t2\n"), "#1|1|2/");
  EXPECT_EQ(items("name size mass\n#1 1 2\n#measured in 2020\nrock 3 4\n"), "#1|1|2/rock|3|4/");
}

TEST_F(Tables, OtherNumbersShowTheDecimalMark) {
  EXPECT_EQ(items("name,size,mass\na,2,1.800\n"), "a|2|1.8/");
  EXPECT_EQ(items("name;size;mass\na;0.5;1.800\n"), "a|0.5|1.8/");
  EXPECT_EQ(items("name;size;mass\na;0,5;1,800\n"), "a|0.5|1.8/");
  for (const char *row : {"a;2;1.800", "a;2;1,800", "a;0,5;1.800", "a;0.5;1,800", "2.1;2;1.800"})
    EXPECT_THAT(refusal([&] { items(concat("name;size;mass\n", row)); }), HasSubstr("is ambiguous")) << row;
}

TEST_F(Tables, RefusalsNameThePlaceAndTheCause) {
  for (const auto &bad : std::vector<std::pair<std::string, std::string>>{
           {"", "t.csv: found no header"},
           {"name,size\na,1", "line 1: the column 'mass' is missing"},
           {"name,size,mass,Size\na,1,2,3", "line 1: the column 'size' appears twice"},
           {"name,size (kPa),mass\na,1,2", "'kPa'"},
           {"name,size,mass\n,s,\na,1,2", "'s'"},
           {"title\nname,size,Mass\n\na,1,two", "line 4, column 'Mass': 'two' is not a finite number"},
           {"name,size,mass\na,1,2%", "per cent"},
           {"name,size,mass\na,30 200", "not one plain number"},
           {"name,size,mass\na,\"1,20.5\"", "not one plain number"},
           {"name,size,mass\na,1,5,2", "line 2: the row has more cells"},
           {"name,size,mass\n\"a,1,2\nb,1,2", "line 2: a quotation mark"},
           {"name,size,mass\n#old,1,2", "line 2: this may be a comment"},
           {"name size mass\n#old 1 2", "line 2: this may be a comment"},
           {"name,size,mass\nL1,1,2\n#L2,1,2", "line 3: this may be a comment"},
           {"name,size,mass\nL\xf6ss,1,2", "line 2: this is not UTF-8"},
           {"name,size,mass\na,1,2\nTotal,1,2", "line 3: the last row looks like a sum"},
           {"name,size,mass\na\nb\nc\nd", "limit of 3 rows"},
           {std::string(70'000, ','), "limit of 65536 bytes"}})
    EXPECT_THAT(refusal([&] { items(bad.first); }), HasSubstr(bad.second));
}

TEST_F(Tables, RecordsReadWithAndWithoutHeader) {
  for (const char *content :
       {"0,0.5\n0.01,-2\n", "0;0,5\n0,01;-2\n", "  0   0,5\n 0,01 \t -2\n", "0,\t0.5\n0.01,\t\u22122\n",
        ",0,0.5,\n,0.01,-2,\n", "Kobe, 1995, north\n2 points at 0.01 s\n0 0.5\n# gap\n1e-2 -2 # peak\n",
        "time,acc\n-----\n0,0.5\n0.01,-2\n"})
    EXPECT_EQ(numbers(content), (Rows{{0, 0.5}, {0.01, -2}})) << content;
  for (const char *content :
       {"0.012\n-1\n", "0,012\n-1\n", "0\t\n", "Ground acceleration (g)\n0,012;;\n-1;;\n"})
    EXPECT_EQ(numeric(content).columns().size(), 1U) << content;
  EXPECT_EQ(numbers("0,012\n-1,5\n"), (Rows{{0.012}, {-1.5}}));
  EXPECT_EQ(numbers("t,a\n0,5\n1,7\n"), (Rows{{0, 5}, {1, 7}}));
}

TEST_F(Tables, RecordsKeepTheirNamesUnitsAndTitles) {
  for (const char *content : {"Kobe\nTime (s),Acc_X [g]\n0,0.5\n", "Kobe\n# time (s)  acc-x (g)\n0 0.5\n",
                              "Kobe\ntime;acc x\ns;g\n0;0,5\n"}) {
    const Table table = numeric(content);
    EXPECT_EQ(table.preamble().at(0), "Kobe");
    EXPECT_EQ(table.columns().at(table.field({"acc x"})).unit, "g") << content;
  }
  EXPECT_THAT(numeric("Kobe\n\n# north\n0,0.5\n").preamble(), ElementsAre("Kobe", "# north"));
}

TEST_F(Tables, DamagedSamplesAreNeverSkipped) {
  for (const char *row : {"0,abc", "nan,nan", "#DIV/0!,0.5", ",0.5", "0,", "0,0.5,remark"})
    EXPECT_THAT(refusal([&] { numbers(concat("time,acc\n", row, "\n0.01,0.5\n")); }), HasSubstr("line 2"))
        << row;
  EXPECT_THAT(refusal([&] { numbers("0.5\n#N/A\n0.5\n"); }), HasSubstr("line 2, column 1"));
  EXPECT_THAT(refusal([&] { numbers("0,5\n1,7\n"); }), HasSubstr("two numbers or one"));
  EXPECT_THAT(refusal([&] { numbers("time,acc\n"); }), HasSubstr("no row of numbers"));
}

TEST_F(Tables, ReadsAMillionRowsAndNoMore) {
  std::string content;
  for (int i = 0; i < 1'000'000; ++i)
    content += "0.5\n";
  EXPECT_EQ(numeric(content).n_rows(), 1'000'000U);
  EXPECT_THAT(refusal([&] { numeric(content + "0.5\n"); }), HasSubstr("limit of 1000000 rows"));
}

TEST_F(Tables, RandomNumbersSurviveEveryDialect) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const char separator = ",;\t "[random() % 4];
    const char mark = separator == ',' || random() % 2 ? '.' : ',';
    const std::string line_end = random() % 2 ? "\n" : "\r\n";
    Rows rows(1 + random() % 5, std::vector<double>(2 + random() % 3));
    std::string content = random() % 2 ? "A title" + line_end : "";
    for (auto &row : rows) {
      for (double &value : row) {
        value = (static_cast<int>(random() % 200'001) - 100'000) / 64.;
        std::string cell = std::to_string(value);
        std::replace(cell.begin(), cell.end(), '.', mark);
        content += cell + separator;
      }
      content.replace(content.size() - 1, 1, line_end);
    }
    EXPECT_EQ(numbers(content), rows) << content;
  }
}

TEST_F(Tables, RandomTypingErrorsAreReadOrRefusedByFileName) {
  std::mt19937 random(3);
  const std::string keys = ",;\t \n\"#()[]-.0e";
  for (int trial = 0; trial < 2000; ++trial) {
    std::string content = "name,size (m),mass\n1,1.5,1800\n2,0.25,3\n";
    for (auto n = 1 + random() % 12; n > 0; --n)
      content[random() % content.size()] = keys[random() % keys.size()];
    const auto outcome = testing::AnyOf("accepted", HasSubstr("t.csv"));
    EXPECT_THAT(refusal([&] { items(content); }), outcome) << content;
    EXPECT_THAT(refusal([&] { numbers(content); }), outcome) << content;
  }
}

TEST_F(Tables, TooManyColumnsAreRefused) {
  std::string header = "name,size,mass";
  for (int i = 3; i < 2000; ++i)
    header += ",x";
  EXPECT_EQ(named(header).columns().size(), 2000U);
  EXPECT_THAT(refusal([&] { named(header + ",x"); }),
              HasSubstr("line 1: the table has more than the limit of 2000"));
}

TEST_F(Tables, ALongHeaderIsNotReadAgainForEachLine) {
  const std::string header = "name size mass " + std::string(60'000, 'x');
  EXPECT_EQ(items(header + std::string(300'000, '\n') + "a     1    2\n"), "a|1|2/");
}

TEST_F(Tables, AnOpenQuoteJoinsNoMoreThanALongLine) {
  const std::string line = std::string(40'000, 'x') + "\n";
  EXPECT_THAT(refusal([&] { named("name,size,mass\n\"" + line + line + line + "\",1,2\n"); }),
              HasSubstr("line 2: a quotation mark is not closed"));
}

TEST_F(Tables, MessagesHoldNoControlCharacters) {
  EXPECT_THAT(refusal([&] { items("name,size,mass\na,\x1b[2J\v1,2\n"); }), HasSubstr("'?[2J 1' is not"));
}

} // namespace
} // namespace jiban
