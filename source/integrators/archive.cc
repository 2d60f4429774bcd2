#include "integrators/archive_store.h"

#include <jiban/base/error.h>

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

void ArchiveRecord::require(const bool fits) {
  if (!fits)
    throw InputError("a record does not fit this model");
}

char *ArchiveRecord::advance(const std::size_t size) {
  if (!loading)
    bytes.resize(position + size);
  require(size <= bytes.size() - position);
  return bytes.data() + std::exchange(position, position + size);
}

Archive::Archive(ArchiveStore &store, const Space &space) : store(&store) {
  Cells all{{},
            [&space](const unsigned int cell) { return space.nodes(cell); },
            space.n_components(),
            space.partitioner()};
  for (unsigned int cell = 0; cell < space.cells().size(); ++cell)
    all.entries.push_back({key(space.cells()[cell]->id()), cell});
  own_cells = std::make_shared<Cells>(std::move(all));
}

bool Archive::is_loading() const {
  return store->is_loading();
}

bool Archive::has(const std::string &name) const {
  return store->has(prefix + name);
}

Archive::Key Archive::key(const dealii::CellId &cell, const unsigned int index) {
  assert(index < 1024);
  std::uint64_t path = 1;
  for (const std::uint8_t child : cell.get_child_indices())
    path = path << 3 | child;
  return {cell.get_coarse_cell_id(), path << 10 | index};
}

Archive Archive::section(const std::string &name) const {
  Archive inner = *this;
  inner.prefix += name + '/';
  return inner;
}

Archive Archive::section(const std::string &name, Cells other) const {
  Archive inner = section(name);
  inner.own_cells = std::make_shared<Cells>(std::move(other));
  return inner;
}

void Archive::records(const std::string &name, const std::vector<Entry> &entries, const Visitor &visit) {
  if (!entries.empty())
    store->records(prefix + name, entries, visit);
}

void Archive::cells(const std::string &name, const std::vector<unsigned int> &chosen, const Visitor &visit) {
  assert(std::is_sorted(chosen.begin(), chosen.end()));
  std::vector<Entry> entries;
  for (const auto &[key, cell] : own_cells->entries)
    if (const auto found = std::lower_bound(chosen.begin(), chosen.end(), cell);
        found != chosen.end() && *found == cell)
      entries.push_back({key, static_cast<unsigned int>(found - chosen.begin())});
  records(name, entries, visit);
}

// A node's values go with one cell that has it. Whichever rank owns that cell later hands them to the node's
// new owner.
void Archive::fields(const std::string &name, const std::vector<Vector<double> *> &vectors) {
  const Cells &all = *own_cells;
  const unsigned int n = all.n_components, n_owned = all.layout->locally_owned_size() / n,
                     n_local = n_owned + all.layout->n_ghost_indices() / n;
  for (Vector<double> *vector : vectors)
    if (is_loading() || vector->size() == 0)
      vector->reinit(all.layout);

  std::vector<bool> stored(n_owned);
  std::vector<std::uint32_t> listed;
  records(name, all.entries, [&](const unsigned int cell, ArchiveRecord &record) {
    const auto nodes = all.nodes(cell);
    listed.clear();
    for (unsigned int i = 0; !record.is_loading() && i < nodes.size(); ++i)
      if (nodes[i] < n_owned && !stored[nodes[i]]) {
        stored[nodes[i]] = true;
        listed.push_back(i);
      }
    record(listed);
    for (const unsigned int i : listed) {
      ArchiveRecord::require(i < nodes.size() && nodes[i] < n_local);
      for (Vector<double> *vector : vectors)
        for (unsigned int c = 0; c < n; ++c)
          record(vector->local_element(n * nodes[i] + c));
    }
  });
  if (is_loading())
    for (Vector<double> *vector : vectors)
      vector->compress(dealii::VectorOperation::add);
}

void Archive::file(const std::string &name) {
  store->file(name);
}

} // namespace jiban
