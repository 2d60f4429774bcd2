#pragma once

#include "gpu/block.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <future>
#include <numeric>

namespace jiban::test {

/// A model cut into ranks, which threads play.
class ThreadRanks {
public:
  ThreadRanks(const device::Model &whole, const std::vector<unsigned int> &rank_of_cell,
              const unsigned int n_ranks)
      : models(n_ranks, whole), n_entries(whole.masses.size()), posted(n_ranks) {
    for (unsigned int rank = 0; rank < n_ranks; ++rank) {
      device::Model &model = models[rank];
      model.vertices.clear();
      model.material_ids.clear();
      for (std::size_t cell = 0; cell < rank_of_cell.size(); ++cell)
        if (rank_of_cell[cell] == rank) {
          model.vertices.push_back(whole.vertices[cell]);
          model.material_ids.push_back(whole.material_ids[cell]);
        }
      model.sum = [this, rank](double *values, const std::size_t n) { sum(rank, values, n); };
    }
    if (whole.linear)
      split(*whole.linear, rank_of_cell,
            [&](const unsigned int rank, auto level) { models[rank].linear = level; });
    owned = split(whole.fine, rank_of_cell,
                  [&](const unsigned int rank, auto level) { models[rank].fine = level; });
    for (unsigned int rank = 0; rank < n_ranks; ++rank) {
      models[rank].masses.clear();
      for (std::size_t i = 0; i < 3 * owned[rank].size(); ++i)
        models[rank].masses.push_back(whole.masses[whole_entry(rank, i)]);
    }
  }

  /// Loads and outcome are those of the whole model.
  gpu::Outcome shake(const gpu::Shaking &shaking) {
    std::vector<std::future<gpu::Outcome>> runs(models.size());
    for (unsigned int rank = 0; rank < models.size(); ++rank)
      runs[rank] = std::async(std::launch::async, [&, rank] {
        const std::size_t n = models[rank].masses.size();
        gpu::Shaking own{shaking.n_steps, shaking.cuts, {}};
        for (unsigned int i = 0; i < n; ++i)
          for (const Triplet &load : shaking.loads)
            if (load.column == whole_entry(rank, i))
              own.loads.push_back({0, i, load.value});
        const auto stepper = device::make_host_stepper(models[rank]);
        gpu::Outcome outcome = gpu::shake(*stepper, n, own);
        if (rank == 0)
          counts = stepper->counts();
        return outcome;
      });

    gpu::Outcome whole{{}, gpu::Values(models[0].soils.size())};
    whole.motion.fill(gpu::Values(n_entries));
    for (unsigned int rank = 0; rank < models.size(); ++rank) {
      const gpu::Outcome part = runs[rank].get();
      for (unsigned int k = 0; k < 4; ++k)
        for (std::size_t i = 0; i < part.motion[k].size(); ++i)
          whole.motion[k][whole_entry(rank, i)] = part.motion[k][i];
      for (std::size_t k = 0; k < part.peak_strains.size(); ++k)
        whole.peak_strains[k] = std::max(whole.peak_strains[k], part.peak_strains[k]);
    }
    return whole;
  }

  IterationCounts counts;

private:
  using Lists = std::vector<std::vector<unsigned int>>;

  /// Where a node that is received lies in the sender's buffer.
  struct Origin {
    unsigned int rank;
    std::size_t place;
  };

  std::size_t whole_entry(const unsigned int rank, const std::size_t i) const {
    return 3 * owned[rank][i / 3] + i % 3;
  }

  /// Hands each rank's level to `take`, and returns the nodes that each owns.
  template <typename Take>
  Lists split(const device::Level &whole, const std::vector<unsigned int> &rank_of_cell, const Take &take) {
    // Odd nodes go to the rank of their last cell, and even ones of their first: data flows both ways.
    std::vector<unsigned int> owner(whole.n_nodes, device::fixed), place(whole.n_nodes);
    for (std::size_t k = 0; k < whole.cell_nodes.size(); ++k)
      if (const unsigned int node = whole.cell_nodes[k];
          node != device::fixed && (node % 2 == 1 || owner[node] == device::fixed))
        owner[node] = rank_of_cell[k / whole.nodes_per_cell];
    Lists nodes(models.size());
    for (unsigned int node = 0; node < whole.n_nodes; ++node) {
      place[node] = nodes[owner[node]].size();
      nodes[owner[node]].push_back(node);
    }

    std::vector<device::Level> levels(models.size());
    std::vector<std::vector<Origin>> of_ghosts(models.size()), of_shared(models.size());
    for (unsigned int rank = 0; rank < models.size(); ++rank) {
      device::Level &level = levels[rank];
      level.nodes_per_cell = whole.nodes_per_cell;
      level.n_nodes = level.n_owned_nodes = nodes[rank].size();
      std::vector<unsigned int> ghost(whole.n_nodes, device::fixed);
      const auto local = [&](const unsigned int node) {
        if (owner[node] != rank && ghost[node] == device::fixed) {
          of_ghosts[rank].push_back({owner[node], of_shared[owner[node]].size()});
          of_shared[owner[node]].push_back({rank, level.n_nodes - level.n_owned_nodes});
          levels[owner[node]].shared_nodes.push_back(place[node]);
          ghost[node] = level.n_nodes++;
        }
        return owner[node] == rank ? place[node] : ghost[node];
      };
      for (std::size_t k = 0; k < whole.cell_nodes.size(); ++k)
        if (rank_of_cell[k / whole.nodes_per_cell] == rank)
          level.cell_nodes.push_back(whole.cell_nodes[k] == device::fixed ? device::fixed
                                                                          : local(whole.cell_nodes[k]));
      for (const NodeBlock &dashpot : whole.dashpots)
        if (owner[dashpot.node] == rank)
          level.dashpots.push_back({place[dashpot.node], dashpot.matrix});
    }
    for (unsigned int rank = 0; rank < models.size(); ++rank) {
      levels[rank].send_to_ghosts = exchange(rank, of_ghosts[rank]);
      levels[rank].send_to_owners = exchange(rank, of_shared[rank]);
      take(rank, levels[rank]);
    }
    return nodes;
  }

  device::Exchange exchange(const unsigned int rank, const std::vector<Origin> &origins) {
    return [this, rank, origins](const void *from, void *to, const std::size_t bytes) {
      posted[rank] = from;
      meet();
      for (std::size_t k = 0; k < origins.size(); ++k)
        std::memcpy(static_cast<char *>(to) + k * bytes,
                    static_cast<const char *>(posted[origins[k].rank]) + origins[k].place * bytes, bytes);
      meet();
    };
  }

  void sum(const unsigned int rank, double *values, const std::size_t n) {
    const gpu::Values own(values, values + n);
    posted[rank] = own.data();
    meet();
    for (std::size_t i = 0; i < n; ++i)
      values[i] =
          std::accumulate(posted.begin(), posted.end(), 0., [&](const double total, const void *part) {
            return total + static_cast<const double *>(part)[i];
          });
    meet();
  }

  /// Waits for all ranks. Ranks that fall out of step fail the test, and do not hang it.
  void meet() {
    std::unique_lock lock(mutex);
    const std::size_t everybody = (arrivals++ / models.size() + 1) * models.size();
    if (arrivals == everybody)
      arrived.notify_all();
    else if (!arrived.wait_for(lock, std::chrono::minutes(5), [&] { return arrivals >= everybody; }))
      throw RunError("A rank did not come.");
  }

  std::vector<device::Model> models;
  Lists owned;
  std::size_t n_entries;

  std::vector<const void *> posted;
  std::mutex mutex;
  std::condition_variable arrived;
  std::size_t arrivals = 0;
};

} // namespace jiban::test
