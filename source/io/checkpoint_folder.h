#pragma once

#include "io/checkpoint_pieces.h"

#include <jiban/base/error.h>

#include <nlohmann/json.hpp>

namespace jiban {

/// The folder `checkpoints` among a run's results. It holds the latest checkpoint and the one before, each of
/// which appears whole or not at all. All ranks make all calls, and throw the same errors.
class CheckpointFolder {
public:
  using Json = nlohmann::ordered_json;
  using Content = std::function<void(Archive &)>;

  static constexpr unsigned int format_version = 2;

  /// Keeps other runs out of the results folder, if that exists. Throws InputError if one is in it.
  CheckpointFolder(const std::filesystem::path &results, MPI_Comm communicator);
  CheckpointFolder(const CheckpointFolder &) = delete;
  CheckpointFolder &operator=(const CheckpointFolder &) = delete;
  ~CheckpointFolder();

  /// Makes the results folder if there was none, and does the same for it.
  void claim();

  bool is_empty() const { return names().empty(); }

  /// Chooses the latest checkpoint whose checksums hold, and returns what write() was told of it. `damage`
  /// gets a clause for each that was passed over. Throws InputError for one of a later format.
  std::optional<Json> choose(Warnings &damage);

  /// Reads the chosen one, and puts its files back, whose names it returns on rank 0. If it does not fit the
  /// space or the content, this throws InputError and changes no file.
  std::vector<std::string> read(const Space &space, const Content &content) const;

  /// Throws RunError, and then leaves the earlier checkpoints as they are.
  void write(std::size_t step, const Json &run, const Space &space, const Content &content);

  /// Removes all checkpoints but these, and what interrupted writes have left.
  void remove_all_but(const std::vector<std::string> &kept = {}) const;

  /// The same on the calling rank alone, in a results folder that the caller has locked in another way.
  static void remove_from(const std::filesystem::path &results, const std::vector<std::string> &kept = {});

private:
  /// Those of the complete checkpoints, the latest first.
  std::vector<std::string> names() const;

  void lock(); ///< On rank 0.
  Json read_manifest(const std::string &name) const;
  void write_whole(const std::filesystem::path &folder, const Json &run, const Space &space,
                   const Content &content) const;

  std::filesystem::path results, root;
  MPI_Comm communicator;
  int lock_descriptor = -1;

  std::string latest; ///< The one that was chosen or written last.
  std::vector<CheckpointPiece> pieces;
  std::array<double, 3> mesh{};
};

} // namespace jiban
