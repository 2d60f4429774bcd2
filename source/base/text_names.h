#pragma once

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace jiban {

/// Whether the bytes are valid UTF-8 without a null character.
bool is_utf8(std::string_view text);

/// Valid UTF-8 in lower case, also beyond ASCII.
std::string fold_case(std::string_view text);

/// Whether the text ends as a file name does: in a dot, a letter, and further letters or digits.
bool has_file_extension(std::string_view text);

/// A path as a user types it, relative to `base`: with `/` or `\` between folders, and perhaps starting with
/// `~` or `$NAME`. A file that has the very name wins. Throws InputError for a drive letter or an unset
/// variable.
std::filesystem::path typed_path(const std::string &text, const std::filesystem::path &base);

/// Whether a comma between numbers may instead group thousands or mark decimals, as in `1,000` and `0,05`.
bool has_doubtful_comma(std::string_view numbers);

/// The text in single quotes for a message: without control characters or invalid UTF-8, and cut short if
/// it is long.
std::string excerpt(std::string_view text);

/// "FILE, line 3", for a line that counts from zero.
std::string where_line(const std::filesystem::path &file, std::size_t line);

/// Throws an InputError about a place, such as a file, a line or a cell.
template <typename... Pieces>
[[noreturn]] void refuse_at(const std::string &where, const Pieces &...pieces) {
  throw InputError(concat(where, ": ", pieces...));
}

} // namespace jiban
