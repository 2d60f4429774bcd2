#include "io/checkpoint_folder.h"

#include <jiban/base/text.h>
#include <jiban/io/results_folder.h>
#include <jiban/parallel/collective.h>

#include <deal.II/dofs/dof_accessor.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <regex>

namespace jiban {

namespace fs = std::filesystem;

namespace {

namespace mpi = dealii::Utilities::MPI;

const std::string manifest_name = "manifest";

/// The ranks of a job that was killed may live on for a moment.
constexpr unsigned int seconds_for_lock = 10;

std::vector<std::string> entries_like(const fs::path &folder, const char *pattern) {
  const std::regex form(pattern);
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, ignored))
    if (std::regex_match(entry.path().filename().string(), form))
      names.push_back(entry.path().filename());
  std::sort(names.rbegin(), names.rend());
  return names;
}

/// Anything in it that a checkpoint does not consist of stays, and the folder with it.
void remove_checkpoint(fs::path folder) {
  std::error_code error;
  if (!folder.has_extension()) {
    const fs::path retired = folder.string() + ".old";
    if (fs::rename(folder, retired, error); !error)
      folder = retired;
  }
  for (const std::string &name : entries_like(folder, R"(manifest|piece_\d+\.bin)"))
    fs::remove(folder / name, error);
  fs::remove(folder, error);
}

std::uint32_t manifest_crc(const unsigned int version, const std::string &body) {
  Checksum checksum;
  checksum.add(concat(version, '\n', body));
  return checksum.crc;
}

/// Cells, unknowns, and a sum that changes if any cell moves, turns, or has another key or material.
std::array<double, 3> fingerprint(const Space &space) {
  double sum = 0;
  for (const Space::Cell &cell : space.cells()) {
    const auto [coarse, path] = Archive::key(cell->id());
    const double weight = 1 + (coarse * 7919 + path * 31 + cell->material_id()) % 1009;
    for (const unsigned int v : cell->vertex_indices())
      sum += weight * (v + 1) *
             (std::abs(cell->vertex(v)[0]) + 2 * std::abs(cell->vertex(v)[1]) +
              4 * std::abs(cell->vertex(v)[2]));
  }
  return {double(space.dof_handler().get_triangulation().n_global_active_cells()),
          double(space.dof_handler().n_dofs()), mpi::sum(sum, space.communicator())};
}

} // namespace

CheckpointFolder::CheckpointFolder(const fs::path &results, MPI_Comm communicator)
    : results(fs::absolute(results)), root(this->results / "checkpoints"), communicator(communicator) {
  on_first_rank(communicator, [&] {
    if (std::error_code ignored; fs::exists(root, ignored) && !fs::is_directory(root, ignored))
      throw InputError(concat("Output/Directory: ", root.string(),
                              " is a file, and the run needs a folder of that name. Move it."));
    lock();
  });
}

CheckpointFolder::~CheckpointFolder() {
  if (lock_descriptor >= 0)
    close(lock_descriptor);
}

void CheckpointFolder::claim() {
  on_first_rank(communicator, [&] {
    std::error_code ignored;
    if (lock_descriptor >= 0)
      return;
    fs::create_directories(results, ignored);
    lock();
    if (fs::exists(results / ResultsFolder::list_name, ignored))
      throw InputError(concat("Output/Directory: another run has just written to ", results.string(),
                              ". Give each run a directory of its own."));
  });
}

void CheckpointFolder::lock() {
  // A file system without locks gives another error, and so no protection.
  const int descriptor = open(results.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (unsigned int tenths = 0;
       descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tenths) {
    if (tenths == 10 * seconds_for_lock) {
      close(descriptor);
      throw InputError(concat("Output/Directory: another run is writing to ", results.string(),
                              ". Wait for it, or choose another directory."));
    }
    usleep(100'000);
  }
  lock_descriptor = descriptor;
}

std::vector<std::string> CheckpointFolder::names() const {
  std::vector<std::string> found;
  on_first_rank(communicator, [&] { found = entries_like(root, R"(step_\d{8})"); });
  return mpi::broadcast(communicator, found, 0);
}

// A RunError tells of damage here, and an InputError of what no earlier checkpoint would mend.
CheckpointFolder::Json CheckpointFolder::read_manifest(const std::string &name) const {
  std::string body;
  on_first_rank(communicator, [&] {
    std::ifstream in(root / name / manifest_name, std::ios::binary);
    std::string title;
    unsigned int version = 0;
    std::uint32_t crc = 0;
    std::ostringstream rest;
    if ((in >> title >> version >> crc).ignore())
      rest << in.rdbuf();
    body = rest.str();
    if (title != "jiban-checkpoint" || crc != manifest_crc(version, body))
      throw RunError("its manifest is missing or fails its checksum");
    if (version > format_version)
      throw InputError(concat("--resume: ", (root / name).string(), " has format version ", version,
                              ", and this Jiban reads up to ", format_version, ". Use a later release."));
  });
  return Json::parse(mpi::broadcast(communicator, body, 0));
}

std::optional<CheckpointFolder::Json> CheckpointFolder::choose(Warnings &damage) {
  for (const std::string &name : names())
    try {
      const Json manifest = read_manifest(name);
      pieces.clear();
      for (const Json &piece : manifest.at("pieces"))
        pieces.push_back({{piece.at("bytes"), piece.at("crc")}, piece.at("box"), piece.at("sections")});
      collectively(communicator, [&] {
        for (std::size_t k = mpi::this_mpi_process(communicator); k < pieces.size();
             k += mpi::n_mpi_processes(communicator)) {
          Checksum found;
          found.add_file(root / name / checkpoint_piece_name(k));
          if (!(found == pieces[k].checksum))
            throw RunError(checkpoint_piece_name(k) + " is missing or fails its checksum");
        }
      });
      latest = name;
      mesh = manifest.at("mesh");
      return manifest.at("run");
    } catch (const RunError &error) {
      damage.push_back(concat((root / name).string(), " is damaged: ", error.what()));
    }
  return std::nullopt;
}

std::vector<std::string> CheckpointFolder::read(const Space &space, const Content &content) const {
  const auto refuse = [&](const std::string &cause) {
    throw InputError(
        concat("--resume: ", (root / latest).string(), " does not fit this run: ", cause,
               ". Use the input and the program that wrote it, or pass --overwrite in place of --resume."));
  };
  const std::array<double, 3> own = fingerprint(space);
  if (own[0] != mesh[0] || own[1] != mesh[1] || std::abs(own[2] - mesh[2]) > 1e-9 * mesh[2])
    refuse("its mesh differs");

  PieceReader reader(root / latest, pieces, space);
  Archive archive = reader.open(space);
  content(archive);
  collectively(communicator, [&] {
    if (!reader.fault().empty())
      refuse(reader.fault());
  });
  std::vector<std::string> files;
  on_first_rank(communicator, [&] { files = reader.restore_files(results); });
  return files;
}

void CheckpointFolder::write_whole(const fs::path &folder, const Json &run, const Space &space,
                                   const Content &content) const {
  on_first_rank(communicator, [&] {
    remove_checkpoint(folder);
    std::error_code error;
    fs::create_directories(folder, error);
    if (errno = error.value(); error)
      fail_to_write(folder);
  });
  const auto text_of = [](const Json &json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  std::string own;
  collectively(communicator, [&] {
    PieceWriter writer(folder / checkpoint_piece_name(mpi::this_mpi_process(communicator)), results, space);
    Archive archive = writer.open(space);
    content(archive);
    const auto [checksum, box, sections] = writer.finish();
    own = text_of({{"bytes", checksum.bytes}, {"crc", checksum.crc}, {"box", box}, {"sections", sections}});
  });

  Json manifest = {{"run", run}, {"mesh", fingerprint(space)}};
  for (const std::string &piece : mpi::gather(communicator, own))
    manifest["pieces"].push_back(Json::parse(piece));
  on_first_rank(communicator, [&] {
    const std::string body = text_of(manifest) + '\n';
    if (!(std::ofstream(folder / manifest_name, std::ios::binary)
          << "jiban-checkpoint " << format_version << ' ' << manifest_crc(format_version, body) << '\n'
          << body << std::flush))
      fail_to_write(folder / manifest_name);
    force_to_disk(folder / manifest_name);
    force_to_disk(folder);
  });
}

void CheckpointFolder::write(const std::size_t step, const Json &run, const Space &space,
                             const Content &content) {
  const std::string name = "step_" + dealii::Utilities::int_to_string(step, 8);
  const fs::path partial = root / (name + ".partial");
  try {
    write_whole(partial, run, space, content);
    on_first_rank(communicator, [&] {
      // One of this name can only be a damaged one that the run passed over.
      remove_checkpoint(root / name);
      if (std::rename(partial.c_str(), (root / name).c_str()) != 0)
        fail_to_write(root / name);
      force_to_disk(root);
    });
  } catch (const RunError &) {
    on_first_rank(communicator, [&] { remove_checkpoint(partial); });
    throw;
  }
  remove_all_but({name, std::exchange(latest, name)});
}

void CheckpointFolder::remove_all_but(const std::vector<std::string> &kept) const {
  on_first_rank(communicator, [&] { remove_from(results, kept); });
}

void CheckpointFolder::remove_from(const fs::path &results, const std::vector<std::string> &kept) {
  const fs::path root = results / "checkpoints";
  for (const std::string &name : entries_like(root, R"(step_\d{8}(\.partial|\.old)?)"))
    if (std::count(kept.begin(), kept.end(), name) == 0)
      remove_checkpoint(root / name);
  if (kept.empty())
    rmdir(root.c_str());
}

} // namespace jiban
