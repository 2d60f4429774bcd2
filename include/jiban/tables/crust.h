#pragma once

#include <jiban/base/error.h>

#include <array>
#include <filesystem>
#include <vector>

/// The tables of crustal_deformation, whose README describes them. The readers throw InputError.
namespace jiban {

struct CrustLayer {
  double bottom; ///< The depth of its underside. That of the last is infinite.
  double shear_modulus, bulk_modulus;
  double viscosity; ///< Infinite if it is elastic.
};

/// A rectangle with a uniform dislocation. The axes are east, north and up.
struct Fault {
  using Triple = std::array<double, 3>;

  Triple top_centre;
  Triple along_strike, down_dip; ///< Its edges.
  Triple normal;                 ///< Into the hanging wall.
  Triple slip;                   ///< Of the hanging wall, with the opening.
};

/// A small sphere whose pressure rises.
struct Chamber {
  std::array<double, 3> centre;
  double radius, pressure;
};

std::vector<CrustLayer> read_crust_layers(const std::filesystem::path &file, Warnings &warnings);
std::vector<Fault> read_faults(const std::filesystem::path &file, Warnings &warnings);
std::vector<Chamber> read_chambers(const std::filesystem::path &file, Warnings &warnings);

} // namespace jiban
