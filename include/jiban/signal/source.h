#pragma once

#include <jiban/base/error.h>
#include <jiban/base/material.h>

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace jiban {

/// A force and a moment tensor at a point, such as a subfault. The axes are x east, y north and z up.
struct PointSource {
  double east = 0, north = 0;
  double depth = 0;               ///< Below the ground surface.
  double onset = 0;               ///< Not negative.
  double duration = 0;            ///< Positive.
  std::array<double, 3> force{};  ///< N.
  std::array<double, 6> moment{}; ///< N m: xx, yy, zz, xy, yz, xz.
  std::string where;              ///< "FILE, line 3"

  /// If the file gives this instead of a depth. `depth` then follows from it.
  std::optional<double> elevation = {};

  /// The source's own history, which replaces the common one: its factor by (time - onset) / duration.
  std::function<double(double)> history = {};
};

/// What a file of sources may need to know of the model. A file is refused if it needs a function that is
/// empty.
struct SourceGround {
  using Places = std::vector<std::array<double, 2>>;

  /// East and north for longitudes and latitudes on WGS 84.
  std::function<Places(Places)> project = {};

  /// The elevation of the ground surface at a source's east and north.
  std::function<double(const PointSource &)> surface = {};

  /// The solid at a source's east, north and depth.
  std::function<Material(const PointSource &)> material = {};

  double true_north = 0;       ///< From which strikes count, in degrees clockwise from the y axis.
  double impulse_duration = 0; ///< For a source that its file gives as a step. If zero, that is refused.
};

/// Reads a table, a CMTSOLUTION or an SRF file, as doc/sources.md describes them, or throws InputError. Rows
/// without strength, such as subfaults that do not slip, are left out. At least one source remains.
std::vector<PointSource> read_sources(const std::filesystem::path &file, Warnings &warnings,
                                      const SourceGround &ground = {});

/// The history of all sources: a named shape or a formula, as doc/sources.md describes.
class TimeFunction {
public:
  /// Empty text means `cosine`. Throws InputError if the text is neither a name nor a sound formula.
  explicit TimeFunction(const std::string &text);

  /// The factor on the force or the moment; zero before the onset. Throws InputError where a formula is not
  /// finite. A formula and its copies serve one thread at a time.
  double operator()(double time, double onset, double duration) const {
    return time < onset ? 0 : shape_(time - onset, duration);
  }

  /// The same for a source, whose own history comes first.
  double operator()(double time, const PointSource &source) const {
    if (source.history && time >= source.onset)
      return source.history((time - source.onset) / source.duration);
    return (*this)(time, source.onset, source.duration);
  }

private:
  std::function<double(double time_since_onset, double duration)> shape_;
};

} // namespace jiban
