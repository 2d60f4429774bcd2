#pragma once

#include "signal/source_tensor.h"

#include <jiban/signal/source.h>

namespace jiban {

constexpr std::size_t max_sources = 1'000'000;

/// Replaces the longitudes and latitudes in `east` and `north` by metres.
void project_sources(std::vector<PointSource> &sources, const SourceGround &ground);

// Each reader gives sources in the model's metres and axes, and throws InputError.
std::vector<PointSource> read_source_table(const std::filesystem::path &file, const SourceGround &ground,
                                           Warnings &warnings);
std::vector<PointSource> read_cmtsolution(const std::filesystem::path &file,
                                          const std::vector<std::string> &lines, const SourceGround &ground,
                                          Warnings &warnings);
std::vector<PointSource> read_srf(const std::filesystem::path &file, const std::vector<std::string> &lines,
                                  const SourceGround &ground);

} // namespace jiban
