#pragma once

#include <jiban/base/faults.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace jiban {

/// The Ramberg-Osgood backbone: G/G0 is 1/2 at the reference strain, and loops damp by hmax (1 - G/G0).
struct RambergOsgood {
  double hmax = 0;
  double reference_strain = 0;
};

/// One row of a curve table.
struct CurvePoint {
  double strain = 0;             ///< Engineering shear strain, as a fraction.
  double modulus_ratio = 1;      ///< G/G0.
  std::optional<double> damping; ///< The target for the loops, with the small-strain damping included.
};

/// Published curves of modulus and damping, and the index properties that select among them.
struct BuiltInCurve {
  enum Family { darendeli, menq, vucetic_dobry, seed_idriss_sand } family = darendeli;
  double plasticity_index = 0; ///< In per cent.
  double ocr = 1;
  double uniformity = 10;   ///< D60 / D10.
  double grain_size = 5e-3; ///< D50.
};

/// Coulomb's parameters. An undrained strength is a cohesion without friction.
struct Strength {
  double cohesion = 0;
  double friction_angle = 0; ///< In radians.
};

/// Under less, as at the very surface, the curves' laws of pressure and Coulomb's friction would leave no
/// soil.
inline constexpr double least_effective_stress = 200;

/// What the soil at a point depends on, beside its layer.
struct Burial {
  double effective_stress = 1e5; ///< The vertical one.
  double share = 0.5;            ///< Of the way from the top of the layer to its underside.
  bool is_saturated = false;
  double total_stress = 1e5;
};

/// One row of the layer table, in SI units. In a table with geometry, each layer has exactly one of
/// `thickness`, `bottom`, `depth` and their rasters.
struct Layer {
  std::string name;
  double thickness = 0; ///< Below the surface above it; zero if not given, and for the half-space.
  double vs = 0;
  double vp = 0;
  double density = 0;
  double damping = 0;                       ///< The small-strain ratio.
  std::optional<RambergOsgood> backbone;    ///< Absent for an elastic layer, and for one with a curve.
  std::vector<CurvePoint> curve = {};       ///< By ascending, positive strain; the ratio never rises.
  std::filesystem::path curve_file = {};    ///< Absolute.
  std::optional<double> bottom = {};        ///< The underside's elevation, if the top is not flat.
  std::filesystem::path bottom_raster = {}; ///< The same as a raster; absolute.
  std::optional<double> depth = {}; ///< The underside below the ground surface, if the top is not flat.
  std::filesystem::path depth_raster = {};     ///< The same as a raster; absolute.
  std::filesystem::path thickness_raster = {}; ///< The underside below the layer's top; absolute.
  std::optional<double> damping_p = {};        ///< The ratio of P waves, where Qp makes it differ.
  bool vp_is_assumed = false;                  ///< The table has no Vp or Poisson ratio for this layer.

  std::optional<BuiltInCurve> built_in = {};
  std::optional<Strength> strength = {};
  std::optional<double> k0 = {};                           ///< 0.5 unless it is given.
  std::optional<std::array<double, 2>> bottom_speeds = {}; ///< Vs and Vp at the underside, if they vary.
  bool damping_follows_curve = false;                      ///< It is then the least of the built-in curve.
  bool is_linear = false;                                  ///< The curve gives only that damping.
  double effective_stress = Burial().effective_stress;     ///< At which the curve and the strength hold.
  std::array<double, 2> incline = {}; ///< In an infinite slope: the shares of gravity along x and y.
  double total_stress = 0;            ///< The weight of the ground above, for each unit of area.
  bool slides = false; ///< Whether it lies under a slope, where its loops must become Masing's once it fails.
  unsigned int row = 0; ///< In the table, from zero.

  /// The uniform soil at one point of the layer.
  Layer at(const Burial &burial) const;

  /// Whether the curve, the strength or the static shear follows the depth.
  bool depends_on_stress() const;

  /// On level ground.
  std::optional<double> shear_strength() const;

  /// The stress along an infinite slope.
  double static_shear() const { return std::hypot(incline[0], incline[1]) * total_stress; }

  /// The damping ratio of the bulk modulus that gives P waves theirs.
  double bulk_damping() const;

  bool yields() const { return !is_linear && (backbone || !curve.empty() || built_in || strength); }
  double shear_modulus() const { return density * vs * vs; }
  double lame_lambda() const { return density * (vp * vp - 2 * vs * vs); }
};

/// Layers from the surface down, and the half-space under them.
struct Profile {
  std::vector<Layer> layers;
  Layer half_space;

  /// False for a table that lists materials only, with no thickness or bottom in any row: a caller without a
  /// mesh must refuse that.
  bool has_geometry() const;

  /// Whether every layer has a thickness. Under terrain, such layers follow the surface.
  bool is_flat() const;
};

/// Reads and checks a layer table, as doc/input.md describes it. Throws InputError.
/// A numeric bottom becomes a thickness unless terrain or a raster lies above it. Rasters are not opened.
/// If there are `headings`, all other columns are ignored. If there are `faults`, those of curves and
/// strengths go there, and such a layer stays elastic.
Profile read_profile(const std::filesystem::path &file, Warnings &warnings, bool has_terrain = false,
                     const std::vector<std::string> &headings = {}, Faults *faults = nullptr,
                     bool has_water_table = false);

} // namespace jiban
