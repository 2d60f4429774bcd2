#include "operators/short_messages.h"

#include "kernels/short_formats.h"
#include "operators/ghost_exchange.h"
#include "operators/operator_sum.h"

#include <numeric>

namespace jiban {

namespace {

/// The numbers are scaled by the largest of each vector in each message. All vectors share a message.
class ShortExchange : public GhostExchange<float> {
public:
  explicit ShortExchange(const Partitioner &layout) : communicator(layout->get_mpi_communicator()) {
    std::vector<unsigned int> shared, foreign(layout->n_ghost_indices());
    for (const auto &[begin, end] : layout->import_indices())
      for (unsigned int entry = begin; entry < end; ++entry)
        shared.push_back(entry);
    std::iota(foreign.begin(), foreign.end(), layout->locally_owned_size());
    const auto split = [](const auto &targets, auto next) {
      std::vector<Neighbour> neighbours;
      for (const auto &[rank, count] : targets) {
        neighbours.push_back({int(rank), {next, next + count}, {}});
        next += count;
      }
      return neighbours;
    };
    users = split(layout->import_targets(), shared.begin());
    owners = split(layout->ghost_targets(), foreign.begin());
  }

private:
  struct Neighbour {
    int rank;
    std::vector<unsigned int> entries;
    std::vector<std::uint16_t>
        message; ///< For each vector its scale, which takes two places, and its entries.
  };

  void start_values(const ConstVectors<float> &src) override { start(src, users, owners); }

  void finish_values(const ConstVectors<float> &src) override {
    // deal.II, too, counts the ghosts of a constant vector as changeable.
    finish(src, owners, [](const Vector<float> &vector, const unsigned int entry, const float value) {
      const_cast<float *>(vector.begin())[entry] = value;
    });
  }

  void start_sums(const Vectors<float> &dst) override { start(dst, owners, users); }

  void finish_sums(const Vectors<float> &dst) override {
    finish(dst, users, [](Vector<float> &vector, const unsigned int entry, const float value) {
      vector.begin()[entry] += value;
    });
    for (const Vector<float> *vector : dst)
      vector->zero_out_ghost_values();
  }

  template <typename List>
  void start(const List &vectors, std::vector<Neighbour> &receivers, std::vector<Neighbour> &senders) {
    constexpr int tag = 9016;
    for (auto &[rank, entries, message] : senders) {
      message.resize(vectors.size() * (2 + entries.size()));
      MPI_Irecv(message.data(), message.size(), MPI_UINT16_T, rank, tag, communicator,
                &requests.emplace_back());
    }
    for (auto &[rank, entries, message] : receivers) {
      message.resize(vectors.size() * (2 + entries.size()));
      std::uint16_t *next = message.data();
      for (const Vector<float> *vector : vectors) {
        float largest = 1e-30;
        for (const unsigned int entry : entries)
          largest = std::max(largest, std::abs(vector->begin()[entry]));
        const float unit = largest / 32768;
        std::memcpy(next, &unit, sizeof(unit));
        next = std::transform(entries.begin(), entries.end(), next + 2, [&](const unsigned int entry) {
          return kernels::to_fp16(vector->begin()[entry] / unit);
        });
      }
      MPI_Isend(message.data(), message.size(), MPI_UINT16_T, rank, tag, communicator,
                &requests.emplace_back());
    }
  }

  template <typename List, typename Use>
  void finish(const List &vectors, const std::vector<Neighbour> &senders, const Use &use) {
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
    requests.clear();
    for (const Neighbour &sender : senders) {
      const std::uint16_t *next = sender.message.data();
      for (auto *vector : vectors) {
        float unit = 0;
        std::memcpy(&unit, next, sizeof(unit));
        next += 2;
        for (const unsigned int entry : sender.entries)
          use(*vector, entry, unit * kernels::from_fp16(*next++));
      }
    }
  }

  MPI_Comm communicator;
  std::vector<Neighbour> users, owners; ///< Of this rank's shared entries, and of its ghosts.
  std::vector<MPI_Request> requests;
};

} // namespace

void shorten_messages(const Operator<float> &matrix) {
  if (const auto *sum = dynamic_cast<const OperatorSum<float> *>(&matrix))
    shorten_messages(*sum->first);
  else if (const auto *staged = dynamic_cast<const StagedOperator<float> *>(&matrix))
    staged->exchange = std::make_unique<ShortExchange>(matrix.partitioner());
}

} // namespace jiban
