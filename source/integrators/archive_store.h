#pragma once

#include <jiban/dynamics/archive.h>

namespace jiban {

/// Where an Archive's bytes go or come from. No call communicates.
class ArchiveStore {
public:
  virtual ~ArchiveStore() = default;

  virtual bool is_loading() const = 0;
  virtual bool has(const std::string &name) const = 0;
  virtual void records(const std::string &name, const std::vector<Archive::Entry> &entries,
                       const Archive::Visitor &visit) = 0;
  virtual void file(const std::string &name) = 0;

  Archive open(const Space &space) { return {*this, space}; }

protected:
  /// Fills the bytes from an item, or the item from the bytes.
  void transfer(const Archive::Visitor &visit, const unsigned int item, std::string &bytes) const {
    ArchiveRecord record(bytes, is_loading());
    visit(item, record);
    ArchiveRecord::require(record.position == bytes.size());
  }
};

} // namespace jiban
