#include "dynamics/smoothed_gradients.h"

#include <jiban/dynamics/point_sources.h>

namespace jiban {

namespace {

using Moment = std::array<double, 6>;

/// More subfaults than this lie so close that they smooth the load themselves.
constexpr std::size_t most_smoothed = 10'000;

dealii::Tensor<1, 3> times(const Moment &m, const dealii::Tensor<1, 3> &g) {
  return dealii::Point<3>(m[0] * g[0] + m[3] * g[1] + m[5] * g[2], m[3] * g[0] + m[1] * g[1] + m[4] * g[2],
                          m[5] * g[0] + m[4] * g[1] + m[2] * g[2]);
}

bool are_smoothed(const std::vector<PointSource> &sources) {
  return sources.size() <= most_smoothed &&
         std::any_of(sources.begin(), sources.end(),
                     [](const PointSource &source) { return source.moment != Moment{}; });
}

} // namespace

// A source loads the nodes of the cells that touch it or, if it is smoothed, its ball.
double PointSources::estimate_memory(const std::vector<PointSource> &sources,
                                     const Discretization &discretization, const unsigned int n_ranks) {
  constexpr double bytes_on_each_rank = 1200, bytes_per_node = 200;
  const double p = discretization.degree,
               repeats =
                   discretization.element == Element::discontinuous_hexahedron ? std::pow(1 + 1 / p, 3) : 1;
  const double n_nodes =
      are_smoothed(sources)
          ? 0.65 * repeats * std::pow(2 * smoothing_reach(discretization.degree) + 1.4 * p, 3)
          : std::pow(p + 1, 3);
  return sources.size() * (n_ranks * bytes_on_each_rank + n_nodes * bytes_per_node);
}

PointSources::PointSources(const Space &space, const std::vector<PointSource> &sources,
                           const std::vector<dealii::Point<3>> &positions, TimeFunction history)
    : history(std::move(history)), sources(sources) {
  assert(sources.size() == positions.size() && space.n_components() == 3);
  const Probes probes(space, positions);
  for (unsigned int s = 0; s < sources.size(); ++s)
    if (!probes.material(s))
      throw InputError(sources[s].where +
                       ": the source lies outside the mesh, or in a cavity. Move it inside.");

  const bool smooth = are_smoothed(sources);
  Triplets terms;
  const auto add_force = [&](const unsigned int source, const unsigned int node,
                             const dealii::Tensor<1, 3> &force) {
    for (unsigned int c = 0; c < 3; ++c)
      if (force[c] != 0)
        terms.push_back({source, 3 * node + c, force[c]});
  };
  for (const Probes::Term &term : probes.terms()) {
    const auto [x, y, z] = sources[term.point].force;
    add_force(term.point, term.node,
              term.weight * dealii::Tensor<1, 3>({x, y, z}) +
                  times(smooth ? Moment{} : sources[term.point].moment, term.gradient));
  }
  const auto gradients = smooth ? smooth_gradients(space, positions, probes) : std::vector<NodeGradients>();
  for (unsigned int s = 0; s < gradients.size(); ++s)
    for (const auto &[node, gradient] : gradients[s])
      add_force(s, node, times(sources[s].moment, gradient));
  link = {space.partitioner(), sources.size(), std::move(terms)};
}

// Every rank evaluates every history, so that all of them notice a formula that fails.
bool PointSources::find_loads(const Step &step, Values &factors) {
  for (std::size_t s = 0; s < sources.size(); ++s)
    factors[s] = history(step.end_time, sources[s]);
  return true;
}

} // namespace jiban
