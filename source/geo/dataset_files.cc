#include "geo/dataset_files.h"

#include "geo/gdal_access.h"

#include <cpl_minixml.h>

#include <set>

namespace jiban {
namespace {

/// Appends the files that the elements of a VRT may name. GDAL's own list leaves out those of unions, and
/// those in a name such as NETCDF:"dem.nc":height.
void add_vrt_sources(const CPLXMLNode *node, const std::string &folder, std::vector<std::string> &names) {
  for (; node != nullptr; node = node->psNext)
    if (node->eType == CXT_Element &&
        (EQUAL(node->pszValue, "SrcDataSource") || EQUAL(node->pszValue, "SourceFilename"))) {
      const char *const name = CPLGetXMLValue(node, nullptr, "");
      const bool is_relative = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0"));
      CPLStringList pieces(CSLTokenizeString2(name, ":", CSLT_HONOURSTRINGS));
      pieces.AddString(name);
      for (int i = 0; i < pieces.size(); ++i)
        names.emplace_back(is_relative ? CPLProjectRelativeFilename(folder.c_str(), pieces[i]) : pieces[i]);
    } else if (node->eType == CXT_Element) {
      add_vrt_sources(node->psChild, folder, names);
    }
}

/// The names of all that a dataset reads directly.
std::vector<std::string> parts_of(GDALDataset &dataset) {
  std::vector<std::string> names = geo::take_strings(dataset.GetFileList());
  const std::string name = dataset.GetDescription();
  if (EQUAL(dataset.GetDriverName(), "OGR_VRT") || EQUAL(dataset.GetDriverName(), "VRT"))
    add_vrt_sources(CPLXMLTreeCloser(CPLParseXMLFile(name.c_str())).get(), CPLGetPath(name.c_str()), names);
  // Some drivers read these without listing them.
  for (const char *const extension : {"prj", "csvt", "cpg", "xsd", "gfs"})
    names.emplace_back(CPLResetExtension(name.c_str(), extension));
  return names;
}

/// The file on disk that holds what GDAL knows by a name such as /vsizip/data.zip/dem.tif; empty if none.
std::filesystem::path file_on_disk(std::string name) {
  while (STARTS_WITH(name.c_str(), "/vsi") && name.find('/', 1) != std::string::npos) {
    const bool has_range = STARTS_WITH(name.c_str(), "/vsisubfile/");
    name.erase(0, name.find(has_range ? ',' : '/', 1) + 1);
    if (name[0] == '{')
      name = name.substr(1, name.rfind('}') - 1);
  }
  std::error_code error;
  const std::filesystem::path file = geo::enclosing_file(name);
  return file.empty() ? file : std::filesystem::canonical(file, error);
}

} // namespace

std::vector<std::filesystem::path> dataset_files(const std::filesystem::path &file) {
  const geo::QuietGdal quiet;
  std::vector<std::string> names;
  for (const unsigned int kind : {GDAL_OF_RASTER, GDAL_OF_VECTOR})
    try {
      names = parts_of(*geo::open_dataset(file, kind));
      names.push_back(file.string());
      break;
    } catch (const InputError &) {
      continue;
    }

  std::set<std::filesystem::path> files, visited;
  while (!names.empty()) {
    const std::string name = std::move(names.back());
    names.pop_back();
    // A VRT may name itself, by ever longer paths.
    std::error_code error;
    const std::filesystem::path key = std::filesystem::weakly_canonical(name, error);
    if (!visited.insert(error ? std::filesystem::path(name) : key).second)
      continue;
    if (const std::filesystem::path found = file_on_disk(name); !found.empty())
      files.insert(found);
    else if (!std::filesystem::is_directory(name, error))
      continue;
    if (const auto part = geo::try_dataset(name, GDAL_OF_RASTER | GDAL_OF_VECTOR))
      for (std::string &inner : parts_of(*part))
        names.push_back(std::move(inner));
  }
  return {files.begin(), files.end()};
}

} // namespace jiban
