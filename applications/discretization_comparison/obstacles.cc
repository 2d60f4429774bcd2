#include "obstacles.h"

#include <jiban/base/machine.h>

#include <deal.II/base/mpi.h>

namespace comparison {

namespace {

using jiban::Element;

const char *const no_such_tetrahedra = "tetrahedra stop at degree 2";

/// The meshes, spaces and vectors of a matrix-free method. The factors are rounded up from measured peaks.
double matrix_free_bytes(const Element element, const double unknowns, const double boxes) {
  return (element == Element::discontinuous_hexahedron ? 700 : 500) * unknowns +
         (element == Element::tetrahedron ? 12000 : 4000) * boxes;
}

/// For the sparse matrix in Trilinos, the copy whose product is timed, and the algebraic multigrid or the
/// factors.
double matrix_bytes(const double entries, const double unknowns, const jiban::Method solver) {
  return 50 * entries +
         (solver == jiban::Method::direct ? 16 * entries + 160 * std::pow(unknowns, 4. / 3) : 0);
}

std::string lack_of_memory(const double bytes, const double unknowns, MPI_Comm communicator) {
  MPI_Comm machine;
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  namespace mpi = dealii::Utilities::MPI;
  const double for_each_rank = mpi::min(jiban::usable_memory() / mpi::n_mpi_processes(machine), communicator);
  MPI_Comm_free(&machine);
  constexpr double for_the_program = 3e8, most_indices = 2e9;
  return bytes / mpi::n_mpi_processes(communicator) + for_the_program > for_each_rank ||
                 unknowns > most_indices
             ? "it would not fit in memory"
             : "";
}

} // namespace

double count_unknowns(const jiban::Discretization &discretization, const unsigned int n_components,
                      const std::array<double, 3> &boxes) {
  const auto [element, degree] = discretization;
  double count = n_components;
  for (const double n : boxes)
    count *= n * degree + (element == Element::discontinuous_hexahedron ? n : 1);
  return count;
}

std::string find_obstacle(const Combination &combination, const Settings &settings, MPI_Comm communicator) {
  const auto [equation, approach, degree, geometry, precision, cells_per_edge] = combination;
  const bool condenses = approach == Approach::static_condensation || approach == Approach::hdg,
             assembles = condenses || approach == Approach::sparse_matrix;
  if (approach == Approach::tetrahedra && degree > 2)
    return no_such_tetrahedra;
  if (approach == Approach::tetrahedra && geometry == Geometry::curved)
    return "tetrahedra are straight-sided";
  if (settings.contrast != 1 && (geometry == Geometry::curved || cells_per_edge % 2 == 1))
    return "the coefficient would jump inside cells";
  if (condenses && equation == Equation::elasticity)
    return "static condensation and HDG solve only Poisson's equation";
  if (assembles && precision == Precision::single_precision)
    return "the sparse matrices exist only in double precision";

  const unsigned int n = equation == Equation::poisson ? 1 : 3;
  const double edge = cells_per_edge, boxes = std::pow(edge, 3), nodes = std::pow(degree + 1, 3);
  const double unknowns = count_unknowns({element_of(approach), degree}, n, {edge, edge, edge});
  if (unknowns > settings.most_unknowns)
    return "more than Sweep/Most unknowns";

  // A condensed cell couples its outer unknowns. HDG's faces each count in two cells.
  const double inner = approach == Approach::hdg ? nodes : std::pow(degree - 1., 3),
               outer = approach == Approach::hdg ? 6 * std::pow(degree + 1, 2) : nodes - inner;
  const double whole = n * n * std::pow(edge * degree * (degree + 2) + 1, 3);
  const double entries = !assembles                  ? 0
                         : approach == Approach::hdg ? boxes * outer * outer * 11 / 12
                         : condenses                 ? whole - boxes * (nodes * nodes - outer * outer)
                                                     : whole;
  if (entries > settings.most_entries)
    return "more than Sweep/Most matrix entries";

  double bytes = matrix_free_bytes(element_of(approach), unknowns, boxes);
  if (geometry == Geometry::curved)
    bytes +=
        boxes * (400 * nodes + (approach == Approach::discontinuous ? 2400 * std::pow(degree + 1, 2) : 0));
  if (assembles)
    bytes += matrix_bytes(entries, unknowns, settings.matrix_solver) + 64 * std::pow(n * nodes, 2);
  if (condenses)
    bytes += 8 * boxes * (inner * (inner + outer) + outer * outer);
  return lack_of_memory(bytes, unknowns, communicator);
}

std::string find_wave_obstacle(const jiban::Discretization &discretization,
                               const std::array<double, 3> &boxes, const Settings &settings,
                               MPI_Comm communicator) {
  if (discretization.element == Element::tetrahedron && discretization.degree > 2)
    return no_such_tetrahedra;
  const double unknowns = count_unknowns(discretization, 3, boxes);
  if (unknowns > settings.most_wave_unknowns)
    return "more than Waves/Most unknowns";
  return lack_of_memory(matrix_free_bytes(discretization.element, unknowns, boxes[0] * boxes[1] * boxes[2]),
                        unknowns, communicator);
}

} // namespace comparison
