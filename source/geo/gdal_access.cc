#include "geo/gdal_access.h"

#include <cpl_http.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <mutex>

namespace jiban::geo {
namespace {

CPLHTTPResult *refuse_download(const char *, CSLConstList, GDALProgressFunc, void *, CPLHTTPFetchWriteFunc,
                               void *, void *) {
  auto *const result = static_cast<CPLHTTPResult *>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("only local files are read");
  return result;
}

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

void check_file_size(const std::filesystem::path &file, const std::string &remedy) {
  constexpr std::uintmax_t max_gibibytes = 2;
  std::error_code no_file;
  if (std::filesystem::file_size(file, no_file) > max_gibibytes << 30U && !no_file)
    refuse(file, "the file is larger than the limit of ", max_gibibytes, " GiB. ", remedy);
}

double local_unit(const std::filesystem::path &file, const OGRSpatialReference *reference) {
  if (reference == nullptr)
    return 1;
  OGRSpatialReference horizontal = *reference;
  if (horizontal.IsCompound())
    horizontal.StripVertical();
  // GeoPackage's placeholder for no system at all may be in degrees.
  if (!horizontal.IsLocal() || STARTS_WITH(horizontal.GetName() ? horizontal.GetName() : "", "Undefined"))
    return 1;
  const double unit = horizontal.GetLinearUnits();
  if (!(unit >= 1e-6 && unit <= 1e4))
    refuse(file, "the local coordinate system has a unit of ", unit, " m. Correct it.");
  return unit;
}

double map_unit(const Projection &projection) {
  return projection.empty() || projection.in_degrees() ? 1 : projection.data().reference.GetLinearUnits();
}

double local_scale(const double unit, const Projection &assumed) {
  return unit == 1 || assumed.in_degrees() || std::abs(unit / map_unit(assumed) - 1) < 1e-4
             ? 1
             : unit / map_unit(assumed);
}

bool in_degree_range(const MapPoint &point) {
  return point[0] >= -181 && point[0] <= 361 && std::abs(point[1]) <= 91;
}

void check_degrees(const std::filesystem::path &file, const Projection &projection, bool look_like_degrees,
                   bool can_be_degrees) {
  if (look_like_degrees && !projection.in_degrees())
    refuse(file, "the coordinates look like degrees, but the file does not state a projection in degrees. If "
                 "they are longitude and latitude, set Ground/Input projection = EPSG:4326, or correct the "
                 "projection that the file states.");
  if (!can_be_degrees && projection.in_degrees())
    refuse(file, "the coordinates cannot be the longitude and latitude of ", projection.name(),
           ". Correct the file's projection, or Ground/Input projection if it states none.");
}

void check_model_projection(const std::filesystem::path &file, const Projection &own,
                            const Projection &model) {
  if (model.empty() && !own.empty() && (own.in_degrees() || map_unit(own) != 1))
    refuse(file, "the file is in ", own.name(),
           ", but the model has no place on the map. Set Ground/Projection.");
}

std::string describe(const MapPoint &point) {
  return concat(std::setprecision(9), "(", point[0], ", ", point[1], ")");
}

std::string describe(const MapPoint &low, const MapPoint &high) {
  return concat(std::setprecision(9), "east ", low[0], " to ", high[0], ", north ", low[1], " to ", high[1]);
}

} // namespace jiban::geo
