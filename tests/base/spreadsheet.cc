#include "base/refusal.h"
#include "support/scratch_folder.h"
#include "tables/table.h"

#include <gmock/gmock.h>
#include <ogrsf_frmts.h>

namespace jiban {
namespace {

using testing::HasSubstr;

class Workbooks : public testing::Test {
protected:
  /// Each sheet is given as lines of cells between `|`. The writer puts a title row above them.
  std::filesystem::path write(const char *driver, const std::vector<std::vector<std::string>> &sheets) const {
    GDALAllRegister();
    std::filesystem::path file = folder.path() / ("book." + normalize_name(driver));
    std::filesystem::remove(file);
    const GDALDatasetUniquePtr book(
        GetGDALDriverManager()->GetDriverByName(driver)->Create(file.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    for (const std::vector<std::string> &lines : sheets) {
      OGRLayer &sheet = *book->CreateLayer(concat("Sheet", book->GetLayerCount() + 1).c_str());
      for (const char *title : {"Site", "B", "Survey"}) {
        OGRFieldDefn field(title, OFTString);
        sheet.CreateField(&field);
      }
      for (const std::string &line : lines) {
        OGRFeature row(sheet.GetLayerDefn());
        int column = 0;
        for (const std::string &cell : split(line, '|'))
          row.SetField(column++, cell.c_str());
        EXPECT_EQ(sheet.CreateFeature(&row), OGRERR_NONE);
      }
    }
    return file;
  }

  static Table read(const std::filesystem::path &file) {
    return Table::of(file, {names::name, names::thickness, names::vs}, 10);
  }

  ScratchFolder folder;
};

TEST_F(Workbooks, TheSheetWithTheHeaderIsRead) {
  for (const char *driver : {"XLSX", "ODS"}) {
    const Table table =
        read(write(driver, {{"Notes on vs"},
                            {"Name|Thickness\n(ft)|Vs", "clay, \"soft\"; grey|10|1.875", "rock||800"}}));
    ASSERT_EQ(table.n_rows(), 2U) << driver;
    EXPECT_EQ(table.text(0, table.field(names::name)), "clay, \"soft\"; grey");
    EXPECT_DOUBLE_EQ(table.number(0, table.field(names::thickness)), 3.048);
    EXPECT_EQ(table.number(0, table.field(names::vs)), 1.875);
    EXPECT_FALSE(table.optional_number(1, table.field(names::thickness)));
    EXPECT_THAT(table.where(1), HasSubstr("line 4"));
  }
}

TEST_F(Workbooks, ATableOfNumbersIsFoundToo) {
  const Table table(write("XLSX", {{"Notes"}, {"strain|G/G0|damping", "1E-4|0.7|0.05"}}));
  EXPECT_EQ(table.number(0, table.field(names::modulus_ratio)), 0.7);
}

TEST_F(Workbooks, DoubtfulOnesAreRefused) {
  const std::vector<std::string> sheet{"name|thickness|vs", "a|1|2"};
  EXPECT_THAT(refusal([&] { read(write("XLSX", {sheet, sheet})); }), HasSubstr("'Sheet1' and 'Sheet2'"));
  EXPECT_THAT(refusal([&] { read(folder.write("a.xlsx", "name,vs\n")); }),
              HasSubstr("cannot read this as a"));
  EXPECT_THAT(refusal([&] { read(folder.write("a.xls", "")); }), HasSubstr("old format"));
  EXPECT_THAT(refusal([&] { read(folder.path() / "none.xlsx"); }), HasSubstr("cannot open"));

  for (const std::string name : {"sheet.xml", "xl/worksheets/sheet1.xml"}) {
    const std::filesystem::path large = folder.path() / concat("large", name.size(), ".xlsx");
    VSILFILE *const member = VSIFOpenL(concat("/vsizip/", large.string(), '/', name).c_str(), "wb");
    const std::string spaces(33 << 20, ' ');
    VSIFWriteL(spaces.data(), 1, spaces.size(), member);
    VSIFCloseL(member);
    EXPECT_THAT(refusal([&] { read(large); }), HasSubstr("32 MiB unpacked")) << name;
  }
}

} // namespace
} // namespace jiban
