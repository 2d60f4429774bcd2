#pragma once

#include <jiban/operators/space.h>

#include <cstdint>
#include <cstring>

namespace jiban {

class ArchiveStore;

/// The bytes that a checkpoint holds of one thing. The same calls write them and read them back.
class ArchiveRecord {
public:
  bool is_loading() const { return loading; }

  /// Takes numbers, structs and arrays of numbers without padding, and vectors of those.
  template <typename... T>
  void operator()(T &...values) {
    (transfer(values), ...);
  }

  /// Takes n numbers that lie `stride` apart. Zeros at their end need no space.
  template <typename T>
  void strided(T *first, const std::size_t n, const std::size_t stride) {
    std::uint32_t count = n;
    while (!loading && count > 0 && first[(count - 1) * stride] == 0)
      --count;
    transfer(count);
    require(count <= n);
    char *place = advance(count * sizeof(T));
    for (std::size_t k = 0; k < count; ++k)
      copy(first + k * stride, place + k * sizeof(T), sizeof(T));
    for (std::size_t k = count; loading && k < n; ++k)
      first[k * stride] = 0;
  }

  /// Refuses the checkpoint unless what was read fits the model.
  static void require(bool fits);

private:
  friend class ArchiveStore;

  ArchiveRecord(std::string &bytes, const bool loading) : bytes(bytes), loading(loading) {}

  template <typename T>
  void transfer(T &value) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    copy(&value, advance(sizeof(T)), sizeof(T));
  }

  template <typename T>
  void transfer(std::vector<T> &values) {
    std::uint64_t size = values.size();
    transfer(size);
    require(!loading || size <= bytes.size());
    values.resize(size);
    for (T &value : values)
      transfer(value);
  }

  char *advance(std::size_t size);
  void copy(void *value, char *place, const std::size_t size) const {
    std::memcpy(loading ? value : place, loading ? place : value, size);
  }

  std::string &bytes;
  bool loading;
  std::size_t position = 0;
};

/// A checkpoint that is being written or read. A `serialize` function makes the same calls for both.
///
/// Nothing is stored by rank or by position in an array, so any number of ranks can read it. Each call has a
/// name of its own. All ranks call fields(); the other calls need no other rank. A fault is reported only
/// after the last call.
class Archive {
public:
  /// Tells things apart in the same way on any number of ranks.
  using Key = std::array<std::uint64_t, 2>;

  /// One of this rank's items, and its key. Entries that follow each other may give an item several keys.
  struct Entry {
    Key key;
    unsigned int item;
  };

  /// Items are read in any order.
  using Visitor = std::function<void(unsigned int item, ArchiveRecord &record)>;

  bool is_loading() const;

  /// False if the checkpoint that is being read has nothing of this name, as an earlier release's may not.
  bool has(const std::string &name) const;

  /// The key of a cell, or of one of up to 1024 things in it.
  static Key key(const dealii::CellId &cell, unsigned int index = 0);

  /// The same archive with a prefix to all names.
  Archive section(const std::string &name) const;

  /// Things that are equal on all ranks that make this call.
  template <typename... T>
  void values(const std::string &name, T &...all) {
    records(name, {{{0, 0}, 0}}, [&](unsigned int, ArchiveRecord &record) { record(all...); });
  }

  /// A record for each item. Where several ranks store one key, any of them counts.
  void records(const std::string &name, const std::vector<Entry> &entries, const Visitor &visit);

  /// A record for each of some cells, which are ascending indices into Space::cells(). The item is a place in
  /// this list.
  void cells(const std::string &name, const std::vector<unsigned int> &chosen, const Visitor &visit);

  /// Vectors of the space. Empty ones become zero vectors first.
  void fields(const std::string &name, const std::vector<Vector<double> *> &vectors);

  /// A file in the results folder, from rank 0. It is put back once all else has been read.
  void file(const std::string &name);

private:
  friend class ArchiveStore;
  friend class SoilColumns;

  /// What cells() and fields() refer to.
  struct Cells {
    std::vector<Entry> entries;
    std::function<dealii::ArrayView<const unsigned int>(unsigned int cell)> nodes;
    unsigned int n_components;
    Partitioner layout;
  };

  Archive(ArchiveStore &store, const Space &space);

  /// For other cells than those of the space.
  Archive section(const std::string &name, Cells other) const;

  ArchiveStore *store;
  std::string prefix;
  std::shared_ptr<const Cells> own_cells;
};

} // namespace jiban
