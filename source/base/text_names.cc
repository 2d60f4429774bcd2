#include "base/text_names.h"

#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <pwd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <locale>

namespace jiban {

using boost::locale::conv::utf_to_utf;

bool is_utf8(std::string_view text) {
  // The conversion drops what is invalid.
  return text.find('\0') == std::string_view::npos &&
         utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
}

std::string fold_case(std::string_view text) {
  static const std::locale unicode("C.UTF-8");
  std::wstring wide = utf_to_utf<wchar_t>(text.data(), text.data() + text.size());
  for (wchar_t &letter : wide)
    letter = std::tolower(letter, unicode);
  return utf_to_utf<char>(wide);
}

bool has_file_extension(std::string_view text) {
  const std::size_t dot = text.rfind('.');
  return dot != std::string_view::npos && dot + 1 < text.size() &&
         std::isalpha(static_cast<unsigned char>(text[dot + 1])) != 0 &&
         std::all_of(text.begin() + dot + 1, text.end(),
                     [](unsigned char c) { return std::isalnum(c) != 0; });
}

std::filesystem::path typed_path(const std::string &text, const std::filesystem::path &base) {
  const bool is_home = text == "~" || text.rfind("~/", 0) == 0;
  if (std::error_code ignored; !is_home && std::filesystem::exists(base / text, ignored))
    return base / text;
  std::string path = text;
  std::replace(path.begin(), path.end(), '\\', '/');
  const std::string first = path.substr(0, path.find('/'));
  if (first.size() == 2 && first[1] == ':')
    throw InputError(excerpt(text) + " starts with a drive of Windows. Give the path on this machine.");

  if (first == "~" || (first.size() > 1 && first[0] == '$')) {
    const std::string name = first == "~" ? "HOME" : boost::trim_copy_if(first, boost::is_any_of("${}"));
    const char *const folder = std::getenv(name.c_str());
    if (folder == nullptr || *folder == '\0')
      throw InputError(excerpt(text) + " needs the environment variable " + excerpt(name) +
                       ", which is not set. Write the path in full.");
    path.replace(0, first.size(), folder);
  } else if (const passwd *const user = first.rfind('~', 0) == 0 ? getpwnam(first.c_str() + 1) : nullptr) {
    path.replace(0, first.size(), user->pw_dir);
  }
  return base / path;
}

bool has_doubtful_comma(std::string_view numbers) {
  // Where all of several commas lack a space, that is the writer's way of separating.
  const bool are_all_tight =
      numbers.find(", ") == std::string_view::npos && std::count(numbers.begin(), numbers.end(), ',') > 1;
  const auto is_digit = [](const char c) { return c >= '0' && c <= '9'; };
  for (std::size_t at = numbers.find(',', 1); at != std::string_view::npos; at = numbers.find(',', at + 1)) {
    const std::string_view rest = numbers.substr(at + 1);
    const auto n_digits = std::find_if_not(rest.begin(), rest.end(), is_digit) - rest.begin();
    const bool follows_one_digit =
        numbers[at - 1] != '0' && (at == 1 || (!is_digit(numbers[at - 2]) && numbers[at - 2] != '.'));
    if (is_digit(numbers[at - 1]) && n_digits > 1 &&
        (rest[0] == '0' || (n_digits == 3 && follows_one_digit && !are_all_tight)))
      return true;
  }
  return false;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t max_bytes = 60;
  const std::string_view start = text.substr(0, max_bytes);
  std::string shown = utf_to_utf<char>(start.data(), start.data() + start.size());
  // A null would end the message, a line break split it, and an escape command the terminal.
  for (char &c : shown)
    if (std::iscntrl(c, std::locale::classic()))
      c = std::isspace(c, std::locale::classic()) ? ' ' : '?';
  return "'" + shown + (text.size() > max_bytes ? "...'" : "'");
}

std::string where_line(const std::filesystem::path &file, const std::size_t line) {
  return concat(file.string(), ", line ", line + 1);
}

} // namespace jiban
