#include "city/footings.h"

#include <jiban/mesh/ground_mesh.h>
#include <jiban/operators/probes.h>

namespace jiban {

namespace {

/// The footprints are sampled in batches of about this many points, which bounds the memory.
constexpr std::size_t points_per_batch = 100'000;

/// Shape functions that vanish on the surface are this small there.
constexpr double negligible_weight = 1e-7;

std::array<double, 3> gyration_of(const Footprint &footprint, const std::vector<AreaPoint> &points) {
  std::array<double, 3> moments{};
  for (const auto &[position, weight] : points) {
    const double x = position[0] - footprint.centroid[0], y = position[1] - footprint.centroid[1],
                 share = weight / footprint.area;
    moments = {moments[0] + share * x * x, moments[1] + share * y * y, moments[2] + share * x * y};
  }
  return moments;
}

/// Adds up the terms of each node.
void merge(std::vector<Footings::Term> &terms) {
  std::stable_sort(terms.begin(), terms.end(), [](const auto &a, const auto &b) { return a.node < b.node; });
  std::vector<Footings::Term> sums;
  for (const Footings::Term &term : terms)
    if (sums.empty() || sums.back().node != term.node)
      sums.push_back(term);
    else
      sums.back() = {term.node,
                     sums.back().mean + term.mean,
                     {sums.back().tilt[0] + term.tilt[0], sums.back().tilt[1] + term.tilt[1]}};
  terms = std::move(sums);
}

} // namespace

Footings::Footings(District &district, const Space &space, const double spacing)
    : communicator(space.communicator()), list(district.footprints.size()), mean_elevations(list.size()) {
  for (unsigned int next = 0; next < list.size();)
    sample(district, space, spacing, next);
  hand_over_ghost_terms(space);
  settle_sharing(district);
}

void Footings::sample(District &district, const Space &space, const double spacing, unsigned int &next) {
  std::vector<dealii::Point<2>> places;
  std::vector<std::pair<unsigned int, double>> owners;
  const unsigned int first = next;
  for (; next < list.size() && places.size() < points_per_batch; ++next)
    if (district.designs[next]) {
      const Footprint &footprint = district.footprints[next];
      const std::vector<AreaPoint> points = integration_points(footprint, spacing);
      list[next] = {next, false, gyration_of(footprint, points), {}};
      for (const auto &[position, weight] : points) {
        places.emplace_back(position[0], position[1]);
        owners.emplace_back(next, weight / footprint.area);
      }
    }

  const std::vector<double> elevations = boundary_elevations(space, boundary::surface, places);
  std::vector<dealii::Point<3>> points;
  for (std::size_t k = 0; k < places.size(); ++k)
    points.emplace_back(places[k][0], places[k][1], std::isfinite(elevations[k]) ? elevations[k] : 0);
  const Probes probes(space, points);
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto [b, share] = owners[k];
    mean_elevations[b] += share * points[k][2];
    if (!std::isfinite(elevations[k]) || !probes.material(k)) {
      district.designs[b].reset();
      district.footprints[b].status = Footprint::Status::dropped;
      district.footprints[b].reason = "not wholly on the surface of the mesh";
    }
  }

  for (const Probes::Term &term : probes.terms())
    if (const auto [b, share] = owners[term.point];
        district.designs[b] && std::abs(term.weight) > negligible_weight) {
      const auto [xx, yy, xy] = list[b].gyration;
      const double x = places[term.point][0] - district.footprints[b].centroid[0],
                   y = places[term.point][1] - district.footprints[b].centroid[1];
      const double mean = share * term.weight, scale = -mean / (xx * yy - xy * xy);
      list[b].terms.push_back({term.node, mean, {scale * (yy * x - xy * y), scale * (xx * y - xy * x)}});
    }
  for (unsigned int b = first; b < next; ++b)
    merge(list[b].terms);
}

// With owned nodes only, the solver's products need no further exchange of ghost values.
void Footings::hand_over_ghost_terms(const Space &space) {
  const auto &layout = *space.partitioner();
  std::vector<double> message;
  for (Footing &footing : list)
    for (; !footing.terms.empty() && footing.terms.back().node >= space.n_owned_nodes();
         footing.terms.pop_back()) {
      const Term &term = footing.terms.back();
      message.insert(message.end(), {double(footing.building), double(layout.local_to_global(3 * term.node)),
                                     term.mean, term.tilt[0], term.tilt[1]});
    }
  for (const std::vector<double> &terms : dealii::Utilities::MPI::all_gather(communicator, message))
    for (std::size_t k = 0; k < terms.size(); k += 5)
      if (const auto dof = static_cast<dealii::types::global_dof_index>(terms[k + 1]);
          layout.in_local_range(dof))
        list[static_cast<std::size_t>(terms[k])].terms.push_back(
            {layout.global_to_local(dof) / 3, terms[k + 2], {terms[k + 3], terms[k + 4]}});
  for (Footing &footing : list)
    merge(footing.terms);
}

void Footings::settle_sharing(const District &district) {
  const int rank = dealii::Utilities::MPI::this_mpi_process(communicator);
  std::vector<int> lowest(list.size()), highest(list.size());
  for (std::size_t b = 0; b < list.size(); ++b) {
    lowest[b] = list[b].terms.empty() ? std::numeric_limits<int>::max() : rank;
    highest[b] = list[b].terms.empty() ? 0 : rank;
  }
  MPI_Allreduce(MPI_IN_PLACE, lowest.data(), lowest.size(), MPI_INT, MPI_MIN, communicator);
  MPI_Allreduce(MPI_IN_PLACE, highest.data(), highest.size(), MPI_INT, MPI_MAX, communicator);

  std::vector<Footing> own;
  std::vector<unsigned int> straddling;
  std::map<unsigned int, unsigned int> local_of_building;
  for (std::size_t b = 0; b < list.size(); ++b) {
    // A building that stands on fixed nodes alone falls to rank 0.
    list[b].leads = rank == std::min(lowest[b], highest[b]);
    if (!district.designs[b] || (!list[b].leads && list[b].terms.empty()))
      continue;
    if (lowest[b] < highest[b]) {
      straddling.push_back(b);
      local_of_building[b] = own.size();
    }
    own.push_back(std::move(list[b]));
  }
  list = std::move(own);

  const auto of_all = dealii::Utilities::MPI::all_gather(communicator, straddling);
  for (std::size_t other = 0; other < of_all.size(); ++other)
    for (const unsigned int b : of_all[other])
      if (const auto found = local_of_building.find(b); found != local_of_building.end())
        for (unsigned int k = 0; k < 5; ++k)
          shared[other].push_back(5 * found->second + k);
}

Restriction Footings::make_restriction(const Space &space) const {
  Triplets terms;
  for (unsigned int f = 0; f < list.size(); ++f)
    for (const auto &[node, mean, tilt] : list[f].terms)
      for (unsigned int k = 0; k < 5; ++k)
        terms.push_back({5 * f + k, 3 * node + std::min(k, 2U), k < 3 ? mean : tilt[k - 3]});
  return {space.partitioner(), 5 * list.size(), std::move(terms), shared};
}

} // namespace jiban
