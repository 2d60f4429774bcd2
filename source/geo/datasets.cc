// Opens local files and the datasets in archives.

#include "geo/gdal_access.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/scope_exit.hpp>
#include <fcntl.h>
#include <ogrsf_frmts.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace jiban::geo {
namespace {

constexpr std::size_t max_archive_members = 1000;

/// The prefix under which GDAL looks into a packed file; empty for any other.
std::string packing_of(const std::filesystem::path &file) {
  for (const auto &[ending, prefix] : {std::pair{".zip", "/vsizip/"},
                                       {".tar", "/vsitar/"},
                                       {".tar.gz", "/vsitar/"},
                                       {".tgz", "/vsitar/"},
                                       {".gz", "/vsigzip/"}})
    if (boost::iends_with(file.string(), ending))
      return prefix;
  return {};
}

/// Whether a dataset has a place on the map, unlike a preview picture or a table of contents.
bool is_map(GDALDataset &dataset) {
  std::array<double, 6> affine{};
  bool placed = dataset.GetRasterCount() > 0 && dataset.GetGeoTransform(affine.data()) == CE_None;
  for (OGRLayer *layer : dataset.GetLayers())
    placed = placed || layer->GetGeomType() != wkbNone;
  return placed;
}

/// The one dataset in an archive, at any depth and whatever else lies there; null if there is
/// none.
std::shared_ptr<GDALDataset> open_member(const std::filesystem::path &file, const std::string &root,
                                         unsigned int kind, const char *const *options) {
  const std::vector<std::string> listed = take_strings(VSIReadDirRecursive(root.c_str()));
  if (listed.size() > max_archive_members)
    refuse(file, "the archive has more than the limit of ", max_archive_members, " members. Name one, as in ",
           (file.filename() / "folder/name").string(), ".");
  // A folder comes before its files, so a dataset that is a folder claims them.
  std::set<std::string> members;
  for (const std::string &entry : listed)
    if (const std::string name = "/" + entry;
        name.find("/__MACOSX") == std::string::npos && name.find("/.") == std::string::npos)
      members.insert(root + name.substr(0, name.find_last_not_of('/') + 1));

  std::vector<std::string> found;
  std::set<std::string> claimed;
  for (const std::string &member : members)
    if (const auto dataset = claimed.count(member) + claimed.count(CPLGetPath(member.c_str())) > 0
                                 ? nullptr
                                 : try_dataset(member, kind, options);
        dataset && is_map(*dataset)) {
      // A mosaic stands for its tiles, and a raster for its overviews.
      for (const std::string &part : take_strings(dataset->GetFileList())) {
        found.erase(std::remove(found.begin(), found.end(), part), found.end());
        claimed.insert(part);
      }
      claimed.insert(member);
      found.push_back(member);
    }
  if (found.size() > 1) {
    std::string list;
    for (std::size_t i = 0; i < std::min<std::size_t>(found.size(), 10); ++i)
      list += (i == 0 ? "" : ", ") + excerpt(found[i].substr(root.size() + 1));
    refuse(file, "the archive holds ", found.size(), " datasets: ", list,
           ". Name one after the archive, as in ",
           excerpt(file.filename().string() + found[0].substr(root.size())), ".");
  }
  return found.empty() ? nullptr : try_dataset(found[0], kind, options);
}

} // namespace

std::shared_ptr<GDALDataset> try_dataset(const std::string &name, unsigned int kind,
                                         const char *const *options) {
  // HDF5 reports a damaged file straight to standard error, past GDAL's handler.
  const int saved = dup(STDERR_FILENO);
  if (const int null = saved < 0 ? -1 : open("/dev/null", O_WRONLY); null >= 0) {
    dup2(null, STDERR_FILENO);
    close(null);
  }
  BOOST_SCOPE_EXIT_ALL(saved) {
    dup2(saved, STDERR_FILENO);
    close(saved);
  };
  static std::once_flag once;
  std::call_once(once, register_local_drivers);
  CPLErrorReset();
  GDALDataset *const dataset = GDALDataset::Open(name.c_str(), kind, nullptr, options);
  if (dataset == nullptr)
    return nullptr;
  return {dataset, [](GDALDataset *open) {
            const QuietGdal quiet;
            GDALClose(open);
          }};
}

std::filesystem::path enclosing_file(const std::filesystem::path &path) {
  std::error_code error;
  for (std::filesystem::path part = path; part.has_relative_path(); part = part.parent_path())
    if (std::filesystem::is_regular_file(part, error))
      return part;
  return {};
}

std::shared_ptr<GDALDataset> open_dataset(const std::filesystem::path &file, unsigned int kind,
                                          const char *const *options) {
  const std::string packing = packing_of(enclosing_file(file));
  std::error_code error;
  const auto status = std::filesystem::status(file, error);
  if (error && packing.empty())
    refuse(file, "cannot open the file (", error.message(), "). Check the path; only local files are read.");
  if (!error && !std::filesystem::is_regular_file(status) && !std::filesystem::is_directory(status))
    refuse(file, "this is a pipe or device. Name a regular file.");

  // GDAL would take some relative names for connection strings.
  const std::string path = std::filesystem::absolute(file).string();
  std::shared_ptr<GDALDataset> dataset = try_dataset(path, kind, options);
  const std::string reason = gdal_reason();
  if (!dataset && !packing.empty())
    dataset = try_dataset(packing + path, kind, options);
  if (!packing.empty() && !(dataset && is_map(*dataset)))
    if (auto member = open_member(file, packing + path, kind, options))
      dataset = std::move(member);
  if (!dataset)
    refuse(file, "GDAL cannot read this as a ", kind == GDAL_OF_RASTER ? "raster" : "vector file", reason,
           ". Check that it is complete and readable, or export it as ",
           kind == GDAL_OF_RASTER ? "GeoTIFF." : "GeoPackage.");
  return dataset;
}

} // namespace jiban::geo
