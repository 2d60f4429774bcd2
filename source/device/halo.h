#pragma once

#include "device/stepper.h"
#include "device/vectors.h"

namespace jiban::device::JIBAN_BACK_END {

/// The exchanges of a level with other ranks, through pinned memory. The device works on whatever is queued
/// between a start and its finish while the host sends. Each finish waits for all earlier copies, so the host
/// never writes into memory that the device still reads.
class Halo {
public:
  Halo(Device &device, const Level &level)
      : device(device), n_owned(level.n_owned_nodes), n_ghosts(level.n_nodes - level.n_owned_nodes),
        send_to_ghosts(level.send_to_ghosts), send_to_owners(level.send_to_owners),
        shared_nodes(device, level.shared_nodes), staged(device, 3 * shared_nodes.size()),
        host_shared(staged.size() * sizeof(double)), host_ghosts(3 * n_ghosts * sizeof(double)) {}

  /// Gives the ghosts of a vector their owners' values, and queues `meanwhile()` in between.
  template <typename Number, typename Work>
  void update(const Nodes<Number> &vector, const Work &meanwhile) {
    start_update(vector.data, 3);
    meanwhile();
    finish_update(vector.data, 3);
  }

  template <typename Work>
  void update(const ShortNodes &vector, const Work &meanwhile) {
    vector.fp21 ? start_update(vector.packed, 1) : start_update(vector.plain.data, 3);
    meanwhile();
    vector.fp21 ? finish_update(vector.packed, 1) : finish_update(vector.plain.data, 3);
  }

  template <typename Number>
  void clear(Number *vector) {
    device.zero(vector + 3 * n_owned, 3 * n_ghosts * sizeof(Number));
  }

  template <typename Item>
  void start_update(const Item *vector, const unsigned int per_node) {
    if (!send_to_ghosts)
      return;
    const unsigned int *const nodes = shared_nodes.data();
    auto *const items = reinterpret_cast<Item *>(staged.data());
    device.for_each(shared_nodes.size(), [=] JIBAN_KERNEL(const std::size_t k) {
      for (unsigned int i = 0; i < per_node; ++i)
        items[k * per_node + i] = vector[std::size_t(nodes[k]) * per_node + i];
    });
    device.copy(host_shared.data(), items, shared_nodes.size() * per_node * sizeof(Item));
    device.mark();
  }

  template <typename Item>
  void finish_update(Item *vector, const unsigned int per_node) {
    if (!send_to_ghosts)
      return;
    device.wait_for_mark();
    send_to_ghosts(host_shared.data(), host_ghosts.data(), per_node * sizeof(Item));
    device.copy(vector + n_owned * per_node, host_ghosts.data(), n_ghosts * per_node * sizeof(Item));
  }

  /// Begins to add the ghosts of a vector to their owners.
  template <typename Number>
  void start_sum(const Number *vector) {
    if (!send_to_owners)
      return;
    device.copy(host_ghosts.data(), vector + 3 * n_owned, 3 * n_ghosts * sizeof(Number));
    device.mark();
  }

  template <typename Number>
  void finish_sum(Number *vector) {
    if (!send_to_owners)
      return;
    device.wait_for_mark();
    send_to_owners(host_ghosts.data(), host_shared.data(), 3 * sizeof(Number));
    const unsigned int *const nodes = shared_nodes.data();
    const Nodes<Number> from{reinterpret_cast<Number *>(staged.data())}, to{vector};
    device.copy(from.data, host_shared.data(), 3 * shared_nodes.size() * sizeof(Number));
    device.for_each(shared_nodes.size(),
                    [=] JIBAN_KERNEL(const std::size_t k) { to.add_atomically(nodes[k], from.get(k)); });
  }

private:
  Device &device;
  std::size_t n_owned, n_ghosts;
  Exchange send_to_ghosts, send_to_owners;
  Buffer<unsigned int> shared_nodes;
  Buffer<double> staged; ///< Room for the shared nodes in any format.
  Pinned host_shared, host_ghosts;
};

} // namespace jiban::device::JIBAN_BACK_END
