#pragma once

#include <jiban/city/building_types.h>
#include <jiban/geo/footprints.h>

namespace jiban {

/// All footprints of a file, and the buildings on those that are not dropped.
struct District {
  District() = default;

  /// Drops the footprints whose attributes give no design. Those with neither height nor storeys get
  /// `default_height`, or else the median of the others, and count as repaired.
  District(const MapFrame &frame, std::vector<Footprint> all, const BuildingTypes &types, Warnings &warnings,
           std::optional<double> default_height = {});

  std::size_t count(Footprint::Status status) const;

  /// About how many bytes a run needs for the buildings, over all ranks.
  double memory_estimate(unsigned int n_ranks, bool has_snapshots) const;

  MapFrame frame;
  std::vector<Footprint> footprints;
  std::vector<std::optional<BuildingDesign>> designs; ///< By footprint.
};

} // namespace jiban
