#include "geo/gdal_access.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <cpl_http.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <mutex>

namespace jiban::geo {
namespace {

/// A local file can name a server as its source, so the means to reach one are removed.
void remove_remote_access() {
  for (const char *name :
       {"AmigoCloud", "Carto",    "CSW",          "DAAS",          "EEDA",       "EEDAI",  "Elasticsearch",
        "GPSBabel",   "HTTP",     "MSSQLSpatial", "MySQL",         "NGW",        "OAPIF",  "ODBC",
        "OGCAPI",     "OGR_OGDI", "PLMOSAIC",     "PostGISRaster", "PostgreSQL", "STACIT", "PLSCENES",
        "STACTA",     "WCS",      "WFS",          "WMS",           "WMTS"})
    if (GDALDriverH driver = GDALGetDriverByName(name)) {
      GDALDeregisterDriver(driver);
      GDALDestroyDriver(driver);
    }

  // GDAL keeps pointers to the prefixes.
  static CPLStringList prefixes(VSIGetFileSystemsPrefixes());
  prefixes.AddString("/vsicurl?");
  const std::vector<std::string> local = {"/vsimem/", "/vsizip/",     "/vsigzip/",
                                          "/vsitar/", "/vsisubfile/", "/vsisparse/"};
  VSIFilesystemPluginCallbacksStruct *const nothing = VSIAllocFilesystemPluginCallbacksStruct();
  nothing->open = [](void *, const char *, const char *) -> void * { return nullptr; };
  nothing->stat = [](void *, const char *, VSIStatBufL *, int) { return -1; };
  for (int i = 0; i < prefixes.size(); ++i)
    if (std::find(local.begin(), local.end(), prefixes[i]) == local.end())
      VSIInstallPluginHandler(prefixes[i], nothing);
  VSIFreeFilesystemPluginCallbacksStruct(nothing);
}

CPLHTTPResult *refuse_download(const char *, CSLConstList, GDALProgressFunc, void *, CPLHTTPFetchWriteFunc,
                               void *, void *) {
  auto *const result = static_cast<CPLHTTPResult *>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("only local files are read");
  return result;
}

/// HDF5 reports a damaged file straight to standard error, past GDAL's handler.
class MutedStandardError {
public:
  MutedStandardError() : saved_(dup(STDERR_FILENO)) {
    if (const int null = saved_ < 0 ? -1 : open("/dev/null", O_WRONLY); null >= 0) {
      dup2(null, STDERR_FILENO);
      close(null);
    }
  }
  ~MutedStandardError() {
    if (saved_ >= 0) {
      dup2(saved_, STDERR_FILENO);
      close(saved_);
    }
  }
  MutedStandardError(const MutedStandardError &) = delete;
  MutedStandardError &operator=(const MutedStandardError &) = delete;

private:
  int saved_;
};

} // namespace

QuietGdal::QuietGdal() {
  CPLPushErrorHandler([](CPLErr, CPLErrorNum, const char *) {});
  CPLHTTPPushFetchCallback(refuse_download, nullptr);
  static std::once_flag once;
  std::call_once(once, [] { OSRSetPROJEnableNetwork(FALSE); });
  CPLErrorReset();
}

QuietGdal::~QuietGdal() {
  CPLHTTPPopFetchCallback();
  CPLPopErrorHandler();
}

std::string gdal_reason() {
  std::string message = trim(CPLGetLastErrorMsg()).substr(0, 300);
  std::replace(message.begin(), message.end(), '\n', ' ');
  return message.empty() ? "" : " (" + message + ")";
}

std::shared_ptr<GDALDataset> try_dataset(const std::string &name, unsigned int kind,
                                         const char *const *options) {
  const MutedStandardError muted;
  static std::once_flag once;
  std::call_once(once, [] {
    GDALAllRegister();
    remove_remote_access();
  });
  // These text formats would be rounded to single precision.
  const CPLConfigOptionSetter arc("AAIGRID_DATATYPE", "Float64", false);
  const CPLConfigOptionSetter grass("GRASSASCIIGRID_DATATYPE", "Float64", false);

  CPLErrorReset();
  GDALDataset *const dataset = GDALDataset::Open(name.c_str(), kind, nullptr, options);
  if (dataset == nullptr)
    return nullptr;
  return {dataset, [](GDALDataset *open) {
            const QuietGdal quiet;
            GDALClose(open);
          }};
}

std::shared_ptr<GDALDataset> open_dataset(const std::filesystem::path &file, unsigned int kind,
                                          const char *const *options) {
  std::error_code error;
  const auto status = std::filesystem::status(file, error);
  if (error)
    throw InputError(concat(file.string(), ": cannot open the file (", error.message(),
                            "). Check the path; only local files are read."));
  if (!std::filesystem::is_regular_file(status) && !std::filesystem::is_directory(status))
    throw InputError(concat(file.string(), ": this is a pipe or device. Name a regular file."));

  // GDAL would take some relative names for connection strings.
  const std::string path = std::filesystem::absolute(file).string();
  std::shared_ptr<GDALDataset> dataset = try_dataset(path, kind, options);
  const std::string reason = gdal_reason();
  const std::string extension = normalize_name(file.extension().string());
  if (dataset == nullptr && (extension == ".zip" || extension == ".gz"))
    dataset = try_dataset((extension == ".zip" ? "/vsizip/" : "/vsigzip/") + path, kind, options);
  if (dataset == nullptr)
    throw InputError(concat(file.string(), ": GDAL cannot read this as a ",
                            kind == GDAL_OF_RASTER ? "raster" : "vector file", reason,
                            ". Check that it is complete and readable, or export it as ",
                            kind == GDAL_OF_RASTER ? "GeoTIFF." : "GeoPackage."));
  return dataset;
}

void check_file_size(const std::filesystem::path &file, const std::string &remedy) {
  constexpr std::uintmax_t max_gibibytes = 2;
  std::error_code no_file;
  if (std::filesystem::file_size(file, no_file) > max_gibibytes << 30U && !no_file)
    throw InputError(
        concat(file.string(), ": the file is larger than the limit of ", max_gibibytes, " GiB. ", remedy));
}

bool in_degree_range(const MapPoint &point) {
  return point[0] >= -181 && point[0] <= 361 && std::abs(point[1]) <= 91;
}

void check_degrees(const std::filesystem::path &file, const Projection &projection, bool look_like_degrees,
                   bool can_be_degrees) {
  if (look_like_degrees && !projection.in_degrees())
    throw InputError(file.string() +
                     ": the coordinates look like degrees, but the file does not state a projection in "
                     "degrees. If they are longitude and latitude, set Ground/Input projection = EPSG:4326, "
                     "or correct the projection that the file states.");
  if (!can_be_degrees && projection.in_degrees())
    throw InputError(
        concat(file.string(), ": the coordinates cannot be the longitude and latitude of ", projection.name(),
               ". Correct the file's projection, or Ground/Input projection if it states none."));
}

void check_model_projection(const std::filesystem::path &file, const Projection &own,
                            const Projection &model) {
  if (model.empty() && !own.empty() && (own.in_degrees() || own.data().reference.GetLinearUnits() != 1))
    throw InputError(concat(file.string(), ": the file is in ", own.name(),
                            ", but the model has no place on the map. Set Ground/Projection."));
}

std::string describe(const MapPoint &point) {
  return concat(std::setprecision(9), "(", point[0], ", ", point[1], ")");
}

std::string describe(const MapPoint &low, const MapPoint &high) {
  return concat(std::setprecision(9), "east ", low[0], " to ", high[0], ", north ", low[1], " to ", high[1]);
}

} // namespace jiban::geo
