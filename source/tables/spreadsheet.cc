#include "tables/spreadsheet.h"

#include "base/text_names.h"

#include <boost/algorithm/string/replace.hpp>
#include <ogrsf_frmts.h>

#include <algorithm>

namespace jiban::table {
namespace {

// GDAL holds a whole sheet in memory, at many times this size.
constexpr std::uintmax_t max_unpacked_mebibytes = 32;
constexpr std::size_t max_sheets = 100;

/// The bytes of a workbook's tables, which lie in a zip archive beside its pictures.
std::uintmax_t unpacked_size(const std::string &path) {
  // After a closing slash, GDAL would not list what lies in the folders.
  const std::string archive = "/vsizip/{" + path + "}";
  const CPLStringList members(VSIReadDirRecursive(archive.c_str()));
  std::uintmax_t sum = 0;
  for (int i = 0; i < members.size(); ++i)
    if (VSIStatBufL status; std::filesystem::path(members[i]).extension() == ".xml" &&
                            VSIStatL((archive + '/' + members[i]).c_str(), &status) == 0)
      sum += std::min<std::uintmax_t>(status.st_size, 1U << 30U);
  return sum;
}

std::string csv_line(const OGRFeature &row) {
  std::string line;
  for (int c = 0; c < row.GetFieldCount(); ++c) {
    std::string cell = row.GetFieldAsString(c);
    std::replace_if(
        cell.begin(), cell.end(), [](const char byte) { return byte == '\n' || byte == '\r'; }, ' ');
    if (cell.find_first_of(",;|\t\"") != std::string::npos || cell.find(" # ") != std::string::npos)
      cell = '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    line += cell + ',';
  }
  return line;
}

} // namespace

bool is_spreadsheet(const std::filesystem::path &file) {
  const std::string extension = normalize_name(file.extension().string());
  return extension == ".xlsx" || extension == ".xlsm" || extension == ".ods";
}

std::vector<Sheet> read_sheets(const std::filesystem::path &file) {
  // This refuses what is missing, too large or no regular file, in the words used for any table.
  read_file(file);
  const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
  // A second registration would bring back the remote drivers that the readers of maps remove.
  if (GDALGetDriverCount() == 0)
    GDALAllRegister();

  const std::string path = std::filesystem::absolute(file).string();
  const auto refuse_size = [&] {
    refuse_at(file, "the workbook is larger than the limit of ", max_sheets, " sheets and ",
              max_unpacked_mebibytes, " MiB unpacked. Save the table as CSV.");
  };
  if (unpacked_size(path) > max_unpacked_mebibytes << 20U)
    refuse_size();

  const CPLConfigOptionSetter options[] = {{"OGR_XLSX_HEADERS", "DISABLE", false},
                                           {"OGR_XLSX_FIELD_TYPES", "STRING", false},
                                           {"OGR_ODS_HEADERS", "DISABLE", false},
                                           {"OGR_ODS_FIELD_TYPES", "STRING", false}};
  const char *const drivers[] = {"XLSX", "ODS", nullptr};
  CPLErrorReset();
  const GDALDatasetUniquePtr book(GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR, drivers));
  std::vector<Sheet> sheets;
  std::uintmax_t size = 0;
  for (int s = 0; book && s < book->GetLayerCount(); ++s) {
    if (sheets.size() == max_sheets)
      refuse_size();
    OGRLayer &layer = *book->GetLayer(s);
    Sheet &sheet = sheets.emplace_back(Sheet{layer.GetName(), {}});
    for (const OGRFeatureUniquePtr &row : layer) {
      size += sheet.lines.emplace_back(csv_line(*row)).size() + 1;
      if (size > max_unpacked_mebibytes << 20U)
        refuse_size();
    }
  }
  if (sheets.empty() || CPLGetLastErrorType() == CE_Failure)
    refuse_at(file, "GDAL cannot read this as a workbook. Save it again without a "
                    "password, or save the table as CSV.");
  return sheets;
}

} // namespace jiban::table
