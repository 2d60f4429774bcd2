#pragma once

#include "base/text_names.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/geo/projection.h>

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <filesystem>
#include <optional>

namespace jiban {

struct Projection::Data {
  OGRSpatialReference reference;
  std::string name;
  std::string definition;
};

namespace geo {

/// Throws an InputError about a file.
template <typename... Pieces>
[[noreturn]] void refuse(const std::filesystem::path &file, const Pieces &...pieces) {
  throw InputError(concat(file.string(), ": ", pieces...));
}

/// While one exists, GDAL is ready, silent and off the network. Every call of GDAL needs one.
class QuietGdal {
public:
  QuietGdal();
  ~QuietGdal();
  QuietGdal(const QuietGdal &) = delete;
  QuietGdal &operator=(const QuietGdal &) = delete;

private:
  // These text formats would be rounded to single precision.
  CPLConfigOptionSetter arc_{"AAIGRID_DATATYPE", "Float64", false};
  CPLConfigOptionSetter grass_{"GRASSASCIIGRID_DATATYPE", "Float64", false};
  // A large compressed file would get a note of its size beside it.
  CPLConfigOptionSetter gzip_{"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO", false};
};

/// Copies a list that GDAL hands over, and frees it.
inline std::vector<std::string> take_strings(char **list) {
  const CPLStringList owner(list);
  return {list, list + owner.size()};
}

/// GDAL's last message in brackets after a space, or nothing.
std::string gdal_reason();

/// Registers GDAL's drivers for the process, such that they reach no server and write nothing beside a file
/// that they read.
void register_local_drivers();

/// Whether these first bytes of a file begin a JSON object, or a sequence of them.
bool starts_as_json(std::string_view bytes);

/// Opens a dataset by the name that GDAL knows it by; null if that fails.
std::shared_ptr<GDALDataset> try_dataset(const std::string &name, unsigned int kind,
                                         const char *const *options = nullptr);

/// The regular file at a path or above it, as the archive is in data.zip/dem.tif; empty if there is none.
std::filesystem::path enclosing_file(const std::filesystem::path &path);

/// Opens a local file, the one dataset in an archive, or a member of an archive, as GDAL_OF_RASTER or
/// GDAL_OF_VECTOR. Throws InputError.
std::shared_ptr<GDALDataset> open_dataset(const std::filesystem::path &file, unsigned int kind,
                                          const char *const *options = nullptr);

/// Throws InputError for a file of over 2 GiB, in a format that is read from end to end.
void check_file_size(const std::filesystem::path &file, const std::string &remedy);

/// The horizontal part of what a file states; none if that does not tie the file to the Earth.
Projection stated_projection(const OGRSpatialReference *reference);

/// Metres in the unit of a local system, such as a site's grid; 1 for any other. Throws InputError.
double local_unit(const std::filesystem::path &file, const OGRSpatialReference *reference);

/// Metres in the unit of a projection's coordinates; 1 for none, and for degrees.
double map_unit(const Projection &projection);

/// The factor from the coordinates of a local system with this unit to those of the assumed projection.
double local_scale(double unit, const Projection &assumed);

bool is_same(const OGRSpatialReference &a, const OGRSpatialReference &b);

/// What to do if the shift between two datums is unknown. Leaving it out can move a place by a kilometre.
enum class DatumShift {
  required, ///< Throw InputError.
  optional  ///< Leave it out. That is good enough for a scale, a direction or a zone.
};

/// Whether the datums are close together, or the shift between them is known.
bool knows_datum_shift(const Projection &from, const Projection &to);

/// Moves points between projections. A point that has no place in the target becomes NaN.
void transform_points(std::vector<MapPoint> &points, const Projection &from, const Projection &to,
                      DatumShift shift = DatumShift::required);

/// The same, but throws InputError for such a point.
std::vector<MapPoint> transformed(std::vector<MapPoint> points, const Projection &from, const Projection &to,
                                  DatumShift shift);

/// Whether the point could be a longitude and a latitude.
bool in_degree_range(const MapPoint &point);

/// Throws InputError if the coordinates of a file contradict its projection, or the lack of one.
void check_degrees(const std::filesystem::path &file, const Projection &projection, bool look_like_degrees,
                   bool can_be_degrees);

/// Throws InputError if a file's degrees or feet would be taken for the metres of a model without projection.
void check_model_projection(const std::filesystem::path &file, const Projection &own,
                            const Projection &model);

/// "(east, north)" and "east A to B, north C to D", with all the digits that matter.
std::string describe(const MapPoint &point);
std::string describe(const MapPoint &low, const MapPoint &high);

} // namespace geo
} // namespace jiban
