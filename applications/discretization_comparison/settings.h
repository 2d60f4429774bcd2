#pragma once

#include "formula.h"

#include <jiban/operators/discretization.h>
#include <jiban/program/parameters.h>
#include <jiban/solvers/solver.h>

namespace comparison {

enum class Equation { poisson, elasticity };
enum class Approach { continuous, discontinuous, tetrahedra, sparse_matrix, static_condensation, hdg };
enum class Geometry { affine, curved };
enum class Precision { double_precision, single_precision };

/// The words of the parameter file and of the tables.
const std::string &name(Equation equation);
const std::string &name(Approach approach);
const std::string &name(Geometry geometry);
const std::string &name(Precision precision);

/// On which its solution lives.
jiban::Element element_of(Approach approach);

struct Settings {
  /// Declares them all. This object must then stay where it is.
  explicit Settings(jiban::Parameters &parameters);

  std::vector<Equation> equations;
  Formula coefficient, solution;
  std::array<Formula, 3> displacement;
  double poisson_ratio = 0.3, contrast = 1;

  std::vector<Approach> approaches;
  std::vector<Geometry> geometries;
  std::vector<Precision> precisions;
  std::vector<unsigned int> degrees, cells_per_edge;
  double most_unknowns = 3e5, most_entries = 1e7;

  double tolerance = 1e-10;
  jiban::Method matrix_solver = jiban::Method::amg;

  std::vector<Approach> wave_approaches;
  std::vector<unsigned int> wave_degrees;
  std::vector<double> nodes_per_wavelength = {4, 6, 8, 12};
  double most_wave_unknowns = 1.5e5;
  bool explicit_waves = true;

  std::filesystem::path directory;
  bool report = true;
};

} // namespace comparison
