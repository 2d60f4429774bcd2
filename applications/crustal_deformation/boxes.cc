#include "boxes.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/grid/grid_generator.h>

namespace crust {

namespace {

/// Of p4est's octrees.
constexpr int deepest_level = 18;

double edge_of(const dealii::Triangulation<3>::cell_iterator &cell) {
  return cell->vertex(1)[0] - cell->vertex(0)[0];
}

/// Of a source at a point. The boxes on the two sides of a face take half each, so their errors cancel.
double share_of(const jiban::Space::Cell &cell, const Point &p, const Crust &crust) {
  double share = 1;
  for (unsigned int x = 0; x < 3; ++x) {
    const double inside = std::min(p[x] - cell->vertex(0)[x], cell->vertex(7)[x] - p[x]);
    share *= std::abs(inside) < 1e-11 * crust.reach ? 0.5 : inside > 0 ? 1 : 0;
  }
  return share;
}

} // namespace

std::unique_ptr<dealii::Triangulation<3>> make_boxes(const Crust &crust, const double grading,
                                                     MPI_Comm communicator) {
  // The faces of all boxes that are small enough lie on the interface at which the rock begins to flow, or
  // else on the one with the highest contrast.
  const auto rank = [&](const std::size_t l) {
    const jiban::CrustLayer &above = crust.layers[l], &below = crust.layers[l + 1];
    const auto flows = [&](const jiban::CrustLayer &layer) {
      return crust.steps.back().first * layer.shear_modulus / layer.viscosity > 0.1;
    };
    return std::pair(flows(above) != flows(below),
                     std::abs(std::log(above.shear_modulus / below.shear_modulus)));
  };
  std::size_t main = 0;
  for (std::size_t l = 1; l + 1 < crust.layers.size(); ++l)
    main = rank(l) > rank(main) ? l : main;
  const double unit = crust.layers.size() > 1 ? crust.layers[main].bottom : crust.reach,
               edge = unit * std::exp2(std::ceil(std::log2(30 * crust.reach / unit)));

  auto mesh = std::make_unique<dealii::parallel::distributed::Triangulation<3>>(communicator);
  dealii::GridGenerator::subdivided_hyper_rectangle(*mesh, {2, 2, 1}, {-edge, -edge, -edge}, {edge, edge, 0});
  for (const auto &face : mesh->active_face_iterators())
    if (face->at_boundary() && face->center()[2] < 0)
      face->set_boundary_id(far_boundary);

  // Where a fault breaks the surface, the distances vanish.
  double area = 0;
  for (const jiban::Fault &fault : crust.faults)
    area += point(fault.along_strike).norm() * point(fault.down_dip).norm();
  double finest = area > 0 ? std::sqrt(area) / 20 : HUGE_VAL;
  for (const jiban::Chamber &chamber : crust.chambers)
    finest = std::min(finest, -chamber.centre[2]);

  const auto is_coarse = [&](const auto &cell) {
    const Point centre = cell->center();
    double to_results = -centre[2];
    for (const Point &place : crust.places)
      to_results = std::min(to_results, centre.distance(place));
    // The sources act on the strain, whose error is larger than the displacement's. A fault averages that
    // error over many cells, but a point does not.
    const double size = edge_of(cell), to_sources = crust.distance(centre);
    double allowed =
        grading * std::max(finest, to_sources + std::min(to_results, to_sources + to_results / 2));
    for (const jiban::Chamber &chamber : crust.chambers)
      allowed = std::min(
          allowed, 2 * grading * std::max(-chamber.centre[2] / 24, centre.distance(point(chamber.centre))));
    const bool is_cut =
        &crust.layer_at(-centre[2] - 0.499 * size) != &crust.layer_at(-centre[2] + 0.499 * size);
    return size > (is_cut && centre.norm() < 3 * crust.reach ? allowed / 2 : allowed) &&
           cell->level() < deepest_level;
  };
  for (bool refines = true; refines;) {
    refines = false;
    for (const auto &cell : mesh->active_cell_iterators())
      if (cell->is_locally_owned() && is_coarse(cell)) {
        cell->set_refine_flag();
        refines = true;
      }
    refines = dealii::Utilities::MPI::logical_or(refines, communicator);
    mesh->execute_coarsening_and_refinement();
  }
  return mesh;
}

double mean_modulus(const Crust &crust, double jiban::CrustLayer::*modulus, const jiban::Space &space,
                    const unsigned int cell, const double elevation) {
  const double top = -space.cells()[cell]->vertex(7)[2], size = edge_of(space.cells()[cell]);
  if (&crust.layer_at(top) == &crust.layer_at(top + 0.999 * size))
    return crust.layer_at(top).*modulus;
  const dealii::QGauss<1> rule(space.discretization().degree + 1);
  double upper = top, lower = top;
  for (unsigned int q = 0; lower < -elevation; ++q)
    upper = std::exchange(lower, lower + rule.weight(q) * size);
  double sum = 0, above = 0;
  for (const jiban::CrustLayer &layer : crust.layers)
    sum += layer.*modulus * (std::clamp(layer.bottom, upper, lower) -
                             std::clamp(std::exchange(above, layer.bottom), upper, lower));
  return sum / (lower - upper);
}

Eigenstrain::Eigenstrain(const Crust &crust, const jiban::Space &space)
    : space(space), amplitudes(space.cells().size()) {
  for (unsigned int index = 0; index < amplitudes.size(); ++index) {
    const jiban::Space::Cell &cell = space.cells()[index];
    const double size = edge_of(cell);
    if (crust.distance(cell->center()) > size)
      continue;
    // Mogi's point source, for the volume by which the pressure would widen a cavity.
    for (const auto &[centre, radius, pressure] : crust.chambers)
      if (const double share = share_of(cell, point(centre), crust); share > 0) {
        const jiban::CrustLayer &rock = crust.layer_at(-centre[2]);
        deposit(index, point(centre),
                share * M_PI * std::pow(radius, 3) * pressure / rock.shear_modulus *
                    (1. / 3 + 4 * rock.shear_modulus / (9 * rock.bulk_modulus)) *
                    dealii::unit_symmetric_tensor<3>());
      }

    // A piece of a fault is halved until it lies in one box, or is too small to matter.
    const std::function<void(const jiban::Fault &, const Point &, const Point &, const Point &)> add_piece =
        [&](const jiban::Fault &fault, const Point &middle, const Point &a, const Point &b) {
          bool is_within = true;
          for (unsigned int x = 0; x < 3; ++x) {
            const double spread = (std::abs(a[x]) + std::abs(b[x])) / 2,
                         offset = std::abs(middle[x] - cell->center()[x]);
            if (offset - spread > 0.5001 * size)
              return;
            is_within = is_within && (offset + spread <= size / 2 || spread < 1e-6 * size);
          }
          const Point &longer = a.norm() > b.norm() ? a : b, &shorter = a.norm() > b.norm() ? b : a;
          if (longer.norm() > size / (is_within ? 4 : 32)) {
            for (const double side : {-0.25, 0.25})
              add_piece(fault, middle + side * longer, longer / 2, shorter);
            return;
          }
          const double gauss = 0.5 / std::sqrt(3.);
          for (unsigned int q = 0; q < 4; ++q) {
            const Point p = middle + (q % 2 == 0 ? -gauss : gauss) * a + (q < 2 ? -gauss : gauss) * b;
            if (const double share = share_of(cell, p, crust); share > 0)
              deposit(index, p,
                      share * a.norm() * b.norm() / 4 *
                          dealii::symmetrize(dealii::outer_product(point(fault.slip), point(fault.normal))));
          }
        };
    for (const jiban::Fault &fault : crust.faults)
      add_piece(fault, point(fault.top_centre) + point(fault.down_dip) / 2, point(fault.along_strike),
                point(fault.down_dip));
  }
}

std::vector<double> Eigenstrain::modes(const unsigned int cell, const Point &p) const {
  const unsigned int n = space.discretization().degree + 1;
  const jiban::Space::Cell &box = space.cells()[cell];
  const dealii::Tensor<1, 3> unit = (p - box->vertex(0)) / edge_of(box);
  std::vector<double> values = {1};
  for (unsigned int x = 0; x < 3; ++x) {
    const std::vector<double> before = std::exchange(values, {});
    for (unsigned int k = 0; k < n; ++k) {
      const double factor =
          std::sqrt((2 * k + 1) / edge_of(box)) * std::legendre(k, std::clamp(2 * unit[x] - 1, -1., 1.));
      for (const double value : before)
        values.push_back(factor * value);
    }
  }
  return values;
}

void Eigenstrain::deposit(const unsigned int cell, const Point &p,
                          const dealii::SymmetricTensor<2, 3> &potency) {
  const std::vector<double> values = modes(cell, p);
  amplitudes[cell].resize(values.size());
  for (std::size_t k = 0; k < values.size(); ++k)
    amplitudes[cell][k] += values[k] * potency;
}

dealii::SymmetricTensor<2, 3> Eigenstrain::at(const unsigned int cell, const Point &p) const {
  dealii::SymmetricTensor<2, 3> sum;
  if (amplitudes[cell].empty())
    return sum;
  const std::vector<double> values = modes(cell, p);
  for (std::size_t k = 0; k < values.size(); ++k)
    sum += values[k] * amplitudes[cell][k];
  return sum;
}

} // namespace crust
