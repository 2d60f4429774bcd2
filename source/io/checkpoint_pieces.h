#pragma once

#include "integrators/archive_store.h"
#include "io/disk.h"

#include <filesystem>
#include <fstream>

/// The files of a checkpoint that hold its records: one for each rank that wrote it. doc/restart.md has the
/// format.
namespace jiban {

/// What the manifest knows of a piece.
struct CheckpointPiece {
  Checksum checksum;
  std::array<double, 6> box{}; ///< The lowest and the highest corner of its cells.

  /// By name: where the index begins, and how many entries it has.
  std::map<std::string, std::array<std::uint64_t, 2>> sections;
};

std::string checkpoint_piece_name(unsigned int rank);

/// Throws RunError on its own rank.
class PieceWriter : public ArchiveStore {
public:
  PieceWriter(const std::filesystem::path &path, std::filesystem::path results, const Space &space);

  bool is_loading() const override { return false; }
  bool has(const std::string & /*name*/) const override { return true; }
  void records(const std::string &name, const std::vector<Archive::Entry> &entries,
               const Archive::Visitor &visit) override;
  void file(const std::string &name) override;

  CheckpointPiece finish();

private:
  void append(std::string_view bytes);

  std::filesystem::path path, results;
  std::ofstream out;
  CheckpointPiece piece;
};

/// Looks for each record in the pieces that lie nearest to this rank's cells first, so it seldom opens more
/// than a few.
class PieceReader : public ArchiveStore {
public:
  PieceReader(std::filesystem::path folder, const std::vector<CheckpointPiece> &pieces, const Space &space);

  bool is_loading() const override { return true; }
  bool has(const std::string &name) const override;

  /// It throws nothing, since other ranks may be waiting for this one. After a fault it does nothing.
  void records(const std::string &name, const std::vector<Archive::Entry> &entries,
               const Archive::Visitor &visit) override;
  void file(const std::string &name) override { file_names.push_back(name); }

  /// The first fault, or nothing.
  const std::string &fault() const { return first_fault; }

  /// Puts the files back, and returns their names. Throws RunError.
  std::vector<std::string> restore_files(const std::filesystem::path &results);

private:
  using Consumer = std::function<void(unsigned int item, std::string &bytes)>;

  void find(const std::string &name, std::vector<Archive::Entry> wanted, const Consumer &consume) const;

  std::filesystem::path folder;
  const std::vector<CheckpointPiece> &pieces;
  std::vector<unsigned int> nearest_first;
  std::vector<std::string> file_names;
  std::string first_fault;
};

} // namespace jiban
