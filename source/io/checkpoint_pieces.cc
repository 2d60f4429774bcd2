#include "io/checkpoint_pieces.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <deal.II/dofs/dof_accessor.h>

#include <numeric>

namespace jiban {

namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Checkpoints hold little-endian numbers.");

struct IndexEntry {
  Archive::Key key;
  std::uint64_t offset, size;
};

const std::vector<Archive::Entry> single_entry = {{{0, 0}, 0}};

std::array<double, 6> box_of_cells(const Space &space) {
  constexpr double far = 1e30;
  std::array<double, 6> box = {far, far, far, -far, -far, -far};
  for (const Space::Cell &cell : space.cells())
    for (const unsigned int v : cell->vertex_indices())
      for (unsigned int axis = 0; axis < 3; ++axis) {
        box[axis] = std::min(box[axis], cell->vertex(v)[axis]);
        box[3 + axis] = std::max(box[3 + axis], cell->vertex(v)[axis]);
      }
  return box;
}

/// The widest gap along an axis, which is negative if the boxes overlap.
double gap_between(const std::array<double, 6> &a, const std::array<double, 6> &b) {
  double gap = -HUGE_VAL;
  for (unsigned int axis = 0; axis < 3; ++axis)
    gap = std::max(gap, std::max(a[axis], b[axis]) - std::min(a[3 + axis], b[3 + axis]));
  return gap;
}

} // namespace

std::string checkpoint_piece_name(const unsigned int rank) {
  return concat("piece_", rank, ".bin");
}

PieceWriter::PieceWriter(const std::filesystem::path &path, std::filesystem::path results, const Space &space)
    : path(path), results(std::move(results)), out(path, std::ios::binary) {
  if (!out)
    fail_to_write(path);
  piece.box = box_of_cells(space);
}

void PieceWriter::append(const std::string_view bytes) {
  if (!out.write(bytes.data(), bytes.size()))
    fail_to_write(path);
  piece.checksum.add(bytes);
}

void PieceWriter::records(const std::string &name, const std::vector<Archive::Entry> &entries,
                          const Archive::Visitor &visit) {
  std::vector<IndexEntry> index;
  index.reserve(entries.size());
  std::string bytes;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (k == 0 || entries[k].item != entries[k - 1].item) {
      bytes.clear();
      transfer(visit, entries[k].item, bytes);
      append(bytes);
    }
    index.push_back({entries[k].key, piece.checksum.bytes - bytes.size(), bytes.size()});
  }
  if (!piece.sections.insert({name, {piece.checksum.bytes, index.size()}}).second)
    throw RunError("The program stores two things as '" + name + "' in its checkpoint. Rename one.");
  append({reinterpret_cast<const char *>(index.data()), index.size() * sizeof(IndexEntry)});
}

void PieceWriter::file(const std::string &name) {
  std::ostringstream content;
  content << std::ifstream(results / name, std::ios::binary).rdbuf();
  const std::uint64_t start = piece.checksum.bytes;
  append(content.str());
  const IndexEntry entry{single_entry[0].key, start, piece.checksum.bytes - start};
  piece.sections["files/" + name] = {piece.checksum.bytes, 1};
  append({reinterpret_cast<const char *>(&entry), sizeof(entry)});
}

CheckpointPiece PieceWriter::finish() {
  out.close();
  if (!out)
    fail_to_write(path);
  force_to_disk(path);
  return piece;
}

PieceReader::PieceReader(std::filesystem::path folder, const std::vector<CheckpointPiece> &pieces,
                         const Space &space)
    : folder(std::move(folder)), pieces(pieces), nearest_first(pieces.size()) {
  const std::array<double, 6> own = box_of_cells(space);
  std::iota(nearest_first.begin(), nearest_first.end(), 0);
  std::stable_sort(nearest_first.begin(), nearest_first.end(),
                   [&](const unsigned int a, const unsigned int b) {
                     return gap_between(own, pieces[a].box) < gap_between(own, pieces[b].box);
                   });
}

void PieceReader::find(const std::string &name, std::vector<Archive::Entry> wanted,
                       const Consumer &consume) const {
  const auto by_key = [](const Archive::Entry &a, const Archive::Entry &b) { return a.key < b.key; };
  std::sort(wanted.begin(), wanted.end(), by_key);
  std::vector<bool> missing;
  for (const Archive::Entry &entry : wanted) {
    missing.resize(std::max<std::size_t>(missing.size(), entry.item + 1));
    missing[entry.item] = true;
  }
  std::size_t n_missing = std::count(missing.begin(), missing.end(), true);

  std::string bytes;
  for (const unsigned int rank : nearest_first) {
    const auto section = pieces[rank].sections.find(name);
    if (n_missing == 0 || section == pieces[rank].sections.end())
      continue;
    const std::filesystem::path path = folder / checkpoint_piece_name(rank);
    std::ifstream in(path, std::ios::binary);
    std::uint64_t position = 0;
    const auto read = [&](const std::uint64_t offset, void *to, const std::size_t size) {
      // Seeking would empty the stream's buffer even where it moves nowhere.
      if (offset != position)
        in.seekg(offset);
      if (!in.read(static_cast<char *>(to), size))
        throw InputError(path.string() + " cannot be read");
      position = offset + size;
    };
    std::vector<IndexEntry> index(section->second[1]);
    read(section->second[0], index.data(), index.size() * sizeof(IndexEntry));
    for (const auto &[key, offset, size] : index) {
      const auto found = std::lower_bound(wanted.begin(), wanted.end(), Archive::Entry{key, 0}, by_key);
      if (found == wanted.end() || found->key != key || !missing[found->item])
        continue;
      bytes.resize(size);
      read(offset, bytes.data(), size);
      consume(found->item, bytes);
      missing[found->item] = false;
      --n_missing;
    }
  }
  if (n_missing > 0)
    throw InputError("records are missing");
}

bool PieceReader::has(const std::string &name) const {
  return std::any_of(pieces.begin(), pieces.end(),
                     [&](const CheckpointPiece &piece) { return piece.sections.count(name) > 0; });
}

void PieceReader::records(const std::string &name, const std::vector<Archive::Entry> &entries,
                          const Archive::Visitor &visit) {
  if (!first_fault.empty())
    return;
  try {
    find(name, entries, [&](const unsigned int item, std::string &bytes) { transfer(visit, item, bytes); });
  } catch (const InputError &error) {
    first_fault = concat("in '", name, "', ", error.what());
  }
}

std::vector<std::string> PieceReader::restore_files(const std::filesystem::path &results) {
  for (const std::string &name : file_names)
    find("files/" + name, single_entry, [&](unsigned int, const std::string &bytes) {
      std::error_code ignored;
      std::filesystem::create_directories((results / name).parent_path(), ignored);
      if (!(std::ofstream(results / name, std::ios::binary) << bytes << std::flush))
        fail_to_write(results / name);
    });
  return file_names;
}

} // namespace jiban
