#pragma once

#include "geo/features.h"

/// Where the features of a file lie, in the file's own coordinates.
namespace jiban::geo {

/// The indices of the boxes that are not strays, and the centre of those.
std::pair<std::vector<std::size_t>, MapPoint> find_district(const std::vector<Box> &boxes,
                                                            const Projection &projection);

/// The projection of the features, and a place in their midst. Throws InputError if the coordinates belie it.
std::pair<Projection, MapPoint> find_projection(const std::filesystem::path &file, const Features &features,
                                                const Projection &assumed);

void scale_features(std::vector<Feature> &features, double factor);

/// Gives each point that has an area a square of that size around it. Returns whether any area states no
/// unit.
bool square_points(std::vector<Feature> &features, const Projection &projection, const MapPoint &middle,
                   double length_unit);

} // namespace jiban::geo
