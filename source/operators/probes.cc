#include "operators/cell_strain.h"
#include "operators/model_checks.h"

#include <jiban/operators/probes.h>

#include <deal.II/numerics/rtree.h>

namespace jiban {

namespace {

template <int dim>
auto index_points(const std::vector<dealii::Point<dim>> &points) {
  std::vector<std::pair<dealii::Point<dim>, unsigned int>> entries;
  entries.reserve(points.size());
  for (const auto &point : points)
    entries.emplace_back(point, entries.size());
  return dealii::pack_rtree(entries);
}

/// Calls `visit(index)` for the points in or very near a box.
template <typename Tree, int dim, typename Visit>
void for_each_near(const Tree &tree, dealii::BoundingBox<dim> box, const Visit &visit) {
  box.extend(1e-6 * (box.side_length(0) + box.side_length(1)));
  std::vector<typename Tree::value_type> hits;
  tree.query(boost::geometry::index::intersects(box), std::back_inserter(hits));
  for (const auto &hit : hits)
    visit(hit.second);
}

/// Where a vertical line meets a triangle or a bilinear quadrilateral, by Newton's method.
std::optional<double> elevation_on(const dealii::Triangulation<3>::face_iterator &face,
                                   const dealii::Point<2> &place) {
  const bool triangle = face->n_vertices() == 3;
  const dealii::Tensor<1, 3> a = face->vertex(1) - face->vertex(0), b = face->vertex(2) - face->vertex(0),
                             twist = triangle ? 0 * a : face->vertex(3) - face->vertex(1) - b;
  double s = 0.5, t = 0.5;
  for (unsigned int iteration = 0; iteration < (triangle ? 1 : 8); ++iteration) {
    const dealii::Tensor<1, 3> offset = s * a + t * b + s * t * twist, along = a + t * twist,
                               across = b + s * twist;
    const double x = place[0] - face->vertex(0)[0] - offset[0], y = place[1] - face->vertex(0)[1] - offset[1],
                 area = along[0] * across[1] - along[1] * across[0];
    if (std::abs(area) < 1e-9 * a.norm() * b.norm())
      return std::nullopt;
    s += (x * across[1] - y * across[0]) / area;
    t += (y * along[0] - x * along[1]) / area;
  }
  if (!(std::min(s, t) > -5e-9 && (triangle ? s + t : std::max(s, t)) < 1 + 5e-9))
    return std::nullopt;
  return face->vertex(0)[2] + s * a[2] + t * b[2] + s * t * twist[2];
}

} // namespace

Probes::Probes(const Space &space, const std::vector<dealii::Point<3>> &points,
               const std::vector<Material> &solids, const MaterialsWithin &within)
    : communicator(space.communicator()), layout(space.partitioner()), n_components(space.n_components()),
      materials(points.size(), -1) {
  struct Hit {
    unsigned int point, cell, material;
    dealii::Point<3> unit;
  };
  std::vector<Hit> hits;
  const auto tree = index_points(points);
  for (unsigned int index = 0; index < space.cells().size(); ++index)
    for_each_near(tree, space.cells()[index]->bounding_box(), [&](const unsigned int point) {
      if (const auto unit = space.reference_point(space.cells()[index], points[point])) {
        hits.push_back({point, index, material_at(space.cells()[index], *unit, within), *unit});
        materials[point] = std::max<int>(materials[point], hits.back().material);
      }
    });
  MPI_Allreduce(MPI_IN_PLACE, materials.data(), materials.size(), MPI_INT, MPI_MAX, communicator);

  const auto gives_strain = [&](const Hit &hit) { return int(hit.material) == materials[hit.point]; };
  std::vector<unsigned int> counts(2 * points.size());
  for (const Hit &hit : hits) {
    ++counts[2 * hit.point];
    counts[2 * hit.point + 1] += gives_strain(hit) ? 1 : 0;
  }
  MPI_Allreduce(MPI_IN_PLACE, counts.data(), counts.size(), MPI_UNSIGNED, MPI_SUM, communicator);

  std::stable_sort(hits.begin(), hits.end(), [](const Hit &a, const Hit &b) { return a.point < b.point; });
  std::size_t first_of_point = 0;
  for (const Hit &hit : hits) {
    const Space::Cell &cell = space.cells()[hit.cell];
    const auto gradients = shape_gradients(space, cell, hit.unit);
    const auto divergences = smoothed_shape_gradients(
        space, cell, hit.unit, solids.empty() ? Material() : solids.at(hit.material), gradients);
    if (!term_list.empty() && term_list.back().point != hit.point)
      first_of_point = term_list.size();
    const double strain_share = gives_strain(hit) ? 1. / counts[2 * hit.point + 1] : 0;
    for (unsigned int i = 0; i < space.nodes_per_cell(); ++i)
      space.for_each_share(space.nodes(hit.cell)[i], [&](const unsigned int node, const double weight) {
        auto term = std::find_if(term_list.begin() + first_of_point, term_list.end(),
                                 [&](const Term &other) { return other.node == node; });
        if (term == term_list.end())
          term = term_list.insert(term, {hit.point, node, 0, {}, {}});
        term->weight += weight * space.scalar_element().shape_value(i, hit.unit) / counts[2 * hit.point];
        term->gradient += weight * strain_share * gradients[i];
        term->divergence += weight * strain_share * divergences[i];
      });
  }
}

std::optional<unsigned int> Probes::material(const unsigned int point) const {
  assert(point < materials.size());
  return materials[point] < 0 ? std::nullopt : std::optional<unsigned int>(materials[point]);
}

template <typename Add>
std::vector<double> Probes::gather(const Vector<double> &field, const unsigned int size,
                                   const Add &add) const {
  check_vector(field, layout);
  std::vector<double> sums(size * materials.size());
  field.update_ghost_values();
  for (const Term &term : term_list)
    add(term, field.begin() + n_components * term.node, &sums[size * term.point]);
  field.zero_out_ghost_values();
  const bool first = dealii::Utilities::MPI::this_mpi_process(communicator) == 0;
  if (!sums.empty())
    MPI_Reduce(first ? MPI_IN_PLACE : sums.data(), sums.data(), sums.size(), MPI_DOUBLE, MPI_SUM, 0,
               communicator);
  return sums;
}

std::vector<double> Probes::values(const Vector<double> &field) const {
  return gather(field, n_components, [&](const Term &term, const double *u, double *sum) {
    for (unsigned int c = 0; c < n_components; ++c)
      sum[c] += term.weight * u[c];
  });
}

std::vector<double> Probes::strains(const Vector<double> &displacement) const {
  if (n_components != 3)
    throw InputError("Strains need a field of three components.");
  return gather(displacement, 6, [](const Term &term, const double *u, double *sum) {
    add_node_strain(term.gradient, term.divergence, u, sum);
  });
}

std::vector<double> boundary_elevations(const Space &space, const dealii::types::boundary_id boundary,
                                        const std::vector<dealii::Point<2>> &places) {
  std::vector<double> elevations(places.size(), -HUGE_VAL);
  const auto tree = index_points(places);
  for (const auto &cell : space.cells())
    for (const auto &face : cell->face_iterators())
      if (face->at_boundary() && face->boundary_id() == boundary)
        for_each_near(tree, face->bounding_box().cross_section(2), [&](const unsigned int k) {
          elevations[k] = std::max(elevations[k], elevation_on(face, places[k]).value_or(-HUGE_VAL));
        });
  MPI_Allreduce(MPI_IN_PLACE, elevations.data(), elevations.size(), MPI_DOUBLE, MPI_MAX,
                space.communicator());
  return elevations;
}

} // namespace jiban
