#include "geo/gdal_access.h"

#include <algorithm>
#include <cstring>

namespace jiban::geo {
namespace {

void remove_driver(const char *name) {
  if (GDALDriverH driver = GDALGetDriverByName(name)) {
    GDALDeregisterDriver(driver);
    GDALDestroyDriver(driver);
  }
}

/// A local file can name a server as its source, so the means to reach one are removed.
void remove_remote_access() {
  for (const char *name :
       {"AmigoCloud", "Carto",    "CSW",          "DAAS",          "EEDA",       "EEDAI",  "Elasticsearch",
        "GPSBabel",   "HTTP",     "MSSQLSpatial", "MySQL",         "NGW",        "OAPIF",  "ODBC",
        "OGCAPI",     "OGR_OGDI", "PLMOSAIC",     "PostGISRaster", "PostgreSQL", "STACIT", "PLSCENES",
        "STACTA",     "WCS",      "WFS",          "WMS",           "WMTS"})
    remove_driver(name);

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

using Open = GDALDataset *(*)(GDALOpenInfo *);

/// Puts rule(info, open) in front of a driver, where it also holds for the sources of a VRT. Each rule must
/// be a lambda of its own, whose type gives it its own static variables.
template <typename Rule>
void guard_driver(const char *name, const Rule &given) {
  GDALDriver *const driver = GetGDALDriverManager()->GetDriverByName(name);
  if (driver == nullptr || driver->pfnOpen == nullptr)
    return remove_driver(name);
  static const Rule rule = given;
  static const Open original = driver->pfnOpen;
  driver->pfnOpen = [](GDALOpenInfo *info) { return rule(info, original); };
}

/// The netCDF and FITS libraries fetch a URL by themselves. They get only the name of a file that exists,
/// alone or as in NETCDF:"dem.nc":height, and without characters that they would take for a command.
GDALDataset *open_if_local(GDALOpenInfo *info, Open open, const char *prefix, const char *commands) {
  std::string file = info->pszFilename;
  const bool has_prefix = STARTS_WITH_CI(info->pszFilename, prefix);
  if (has_prefix) {
    const CPLStringList parts(
        CSLTokenizeString2(info->pszFilename, ":", CSLT_HONOURSTRINGS | CSLT_PRESERVEESCAPES));
    // GDAL would join a bare word such as "http" to what follows it.
    file = parts.size() >= 2 && parts.size() <= 3 && std::strpbrk(parts[1], "./") != nullptr ? parts[1] : "";
  }
  VSIStatBufL status;
  if (!file.empty() && (file[0] == '/' || file.find(':') == std::string::npos) &&
      file.find_first_of(commands) == std::string::npos && VSIStatL(file.c_str(), &status) == 0)
    return open(info);
  if (has_prefix)
    CPLError(CE_Failure, CPLE_OpenFailed, "only local files are read, and %s is none", info->pszFilename);
  return nullptr;
}

GDALDataset *open_with(GDALOpenInfo *info, Open open, const char *option, const char *value) {
  char **const given = info->papszOpenOptions;
  CPLStringList options(CSLDuplicate(given));
  info->papszOpenOptions = options.SetNameValue(option, value).List();
  GDALDataset *const dataset = open(info);
  info->papszOpenOptions = given;
  return dataset;
}

} // namespace

void register_local_drivers() {
  GDALAllRegister();
  remove_remote_access();
  // These cadastral formats cannot be read without writing an index. NAS files are GML too.
  for (const char *name : {"NAS", "VFK"})
    remove_driver(name);
  guard_driver("netCDF",
               [](GDALOpenInfo *info, Open open) { return open_if_local(info, open, "NETCDF:", ""); });
  guard_driver("FITS",
               [](GDALOpenInfo *info, Open open) { return open_if_local(info, open, "FITS:", "[("); });
  guard_driver("GML", [](GDALOpenInfo *info, Open open) { return open_with(info, open, "WRITE_GFS", "NO"); });
  // SQLite would create the files of its write-ahead log. If they exist, they hold changes that must be read.
  guard_driver("GPKG", [](GDALOpenInfo *info, Open open) {
    VSIStatBufL status;
    const bool has_log = VSIStatL((std::string(info->pszFilename) + "-wal").c_str(), &status) == 0;
    return has_log || info->eAccess == GA_Update ? open(info) : open_with(info, open, "IMMUTABLE", "YES");
  });
  // Lines of GeoJSON are published under names that end in .csv.
  guard_driver("CSV", [](GDALOpenInfo *info, Open open) {
    const std::string_view start(reinterpret_cast<const char *>(info->pabyHeader), info->nHeaderBytes);
    return starts_as_json(start) ? nullptr : open(info);
  });
}

bool starts_as_json(const std::string_view bytes) {
  constexpr std::string_view blank = "\xef\xbb\xbf\x1e \t\r\n";
  const std::size_t brace = bytes.find_first_not_of(blank);
  if (brace == std::string_view::npos || bytes[brace] != '{')
    return false;
  const std::size_t quote = bytes.find_first_not_of(blank, brace + 1);
  return quote != std::string_view::npos && bytes[quote] == '"';
}

} // namespace jiban::geo
