#include "base/text_names.h"
#include "program/parameter_values.h"

#include <jiban/program/parameters.h>

#include <boost/algorithm/string.hpp>

#include <iomanip>
#include <utility>

namespace jiban {

namespace {

constexpr std::uintmax_t max_parameter_file_mebibytes = 4;

/// A null would cut a path short.
void refuse_control_characters(const std::string &text) {
  if (std::any_of(text.begin(), text.end(), [](const unsigned char c) { return c < ' ' && c != '\t'; }))
    throw InputError(excerpt(text) + " holds a control character. Remove it, and save files as UTF-8.");
}

/// What follows a keyword at the start of a line, in any letter case.
std::optional<std::string> after_keyword(const std::string &line, const std::string &keyword) {
  if (boost::iequals(line.substr(0, line.find(' ')), keyword))
    return trim(line.substr(keyword.size()));
  return std::nullopt;
}

/// Whether a line starts something new, or tries to, and so is never the rest of a value.
bool starts_statement(const std::string &line) {
  const auto is_in_name = [](const char c) {
    return std::isalpha(c, std::locale::classic()) || boost::is_any_of(" /_-")(c);
  };
  const auto end = std::find_if_not(line.begin(), line.end(), is_in_name);
  return end != line.end() ? *end == '=' && end != line.begin()
                           : boost::iequals(line, "end") || after_keyword(line, "subsection");
}

struct Statement {
  std::size_t line;
  std::string text;
};

/// The file without its comments, and with the lines joined that a backslash continues.
std::vector<Statement> split_statements(const std::vector<std::string> &lines) {
  std::vector<Statement> statements;
  bool may_go_on = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string text = trim(boost::replace_all_copy(lines[i], "\t", " "));
    std::size_t hash = text.find('#');
    if (hash == 0)
      continue;
    while (hash != std::string::npos && text[hash - 1] == '\\')
      hash = text.find('#', hash + 1);
    const bool ends_open = hash == std::string::npos && boost::ends_with(text, "\\");
    text = boost::replace_all_copy(text.substr(0, ends_open ? text.size() - 1 : hash), "\\#", "#");
    if (may_go_on && !starts_statement(trim(text)))
      statements.back().text += text;
    else if (ends_open || !text.empty())
      statements.push_back({i + 1, text});
    may_go_on = ends_open;
  }
  return statements;
}

void write_comment(const std::string &text, std::ostream &out) {
  constexpr std::size_t width = 78;
  std::string line;
  for (const std::string &word : split(boost::replace_all_copy(text, "\n", " "), ' ')) {
    if (!line.empty() && line.size() + 1 + word.size() > width) {
      out << line << '\n';
      line.clear();
    }
    if (!word.empty())
      line += (line.empty() ? "  # " : " ") + word;
  }
  out << line << (line.empty() ? "" : "\n");
}

} // namespace

Parameters::Parameters() = default;

Parameters::~Parameters() = default;

void Parameters::add(const std::string &name, const std::string &default_value,
                     const std::string &description, Reader reader, Resolver resolver) {
  const std::size_t slash = name.find('/');
  entries.push_back({name.substr(0, slash),
                     name.substr(slash + 1),
                     default_value,
                     description,
                     default_value,
                     std::move(reader),
                     std::move(resolver),
                     {}});
}

std::size_t Parameters::find(const std::string &full_name) const {
  const auto pieces = split(full_name, '/');
  std::vector<std::string> sections, neighbours;
  std::string elsewhere;
  for (const Entry &entry : entries) {
    const bool same_section =
        !pieces.empty() && normalize_name(entry.section) == normalize_name(pieces.front());
    const bool same_name = !pieces.empty() && normalize_name(entry.name) == normalize_name(pieces.back());
    if (same_section && same_name && pieces.size() == 2)
      return &entry - entries.data();
    if (same_name)
      elsewhere = entry.section + "/" + entry.name;
    if (same_section)
      neighbours.push_back(entry.name);
    if (std::count(sections.begin(), sections.end(), entry.section) == 0)
      sections.push_back(entry.section);
  }
  throw InputError(concat("unknown parameter ", excerpt(full_name), ". ",
                          !elsewhere.empty()    ? "Did you mean " + elsewhere + "?"
                          : !neighbours.empty() ? "That section has: " + boost::join(neighbours, ", ") + "."
                                                : "The sections are: " + boost::join(sections, ", ") + "."));
}

void Parameters::read_statements(const std::filesystem::path &file) {
  if (std::error_code missing;
      std::filesystem::file_size(file, missing) > max_parameter_file_mebibytes << 20U && !missing)
    throw InputError(concat(file.string(), ": the file is larger than the limit of ",
                            max_parameter_file_mebibytes,
                            " MiB. Check the path, or put receivers in a table."));
  std::string section;
  for (const auto &[number, text] : split_statements(read_lines(file))) {
    try {
      const std::string line = trim(text);
      refuse_control_characters(line);
      const auto title = after_keyword(line, "subsection"), setting = after_keyword(line, "set");
      if (title && section.empty() && !title->empty()) {
        section = *title;
      } else if (title) {
        throw InputError(
            "a section starts here without a name, or inside another. Close the last one with 'end'.");
      } else if (boost::iequals(line, "end") && !section.empty()) {
        section.clear();
      } else if (const std::size_t equals = setting.value_or("").find('='); equals != std::string::npos) {
        entries[find((section.empty() ? "" : section + "/") + trim(setting->substr(0, equals)))].value =
            trim(setting->substr(equals + 1));
      } else if (!line.empty()) {
        throw InputError(concat("cannot read ", excerpt(line),
                                ". Write 'subsection NAME', then 'set NAME = VALUE', then 'end'."));
      }
    } catch (const InputError &error) {
      throw InputError(concat(file.string(), ", line ", number, ": ", error.what()));
    }
  }
  if (!section.empty())
    throw InputError(concat(file.string(), ": the section ", excerpt(section), " is not closed. Add 'end'."));
}

void Parameters::read(const std::optional<std::filesystem::path> &file,
                      const std::vector<std::string> &settings) {
  if (file) {
    read_statements(*file);
    for (Entry &entry : entries)
      entry.base = std::filesystem::absolute(*file).parent_path();
  }

  for (const std::string &setting : settings)
    try {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos || setting.find_first_of("\r\n") != std::string::npos)
        throw InputError("write it as 'Section/Name=value', on one line.");
      refuse_control_characters(setting);
      Entry &entry = entries[find(trim(setting.substr(0, equals)))];
      entry.value = trim(setting.substr(equals + 1));
      entry.base = std::filesystem::current_path();
    } catch (const InputError &error) {
      throw InputError(concat("--set '", setting, "': ", error.what()));
    }

  for (Entry &entry : entries)
    try {
      if (entry.resolver && !entry.base.empty())
        entry.value = entry.resolver(entry.value, entry.base);
      entry.reader(entry.value);
    } catch (const InputError &error) {
      throw InputError(concat(entry.section, '/', entry.name, ": ", error.what()));
    }
}

void Parameters::set_effective(const std::string &name, const double value) {
  set_effective(name, shortest_text(value));
}

void Parameters::set_effective(const std::string &name, const std::array<double, 2> &value) {
  set_effective(name, shortest_text(value[0]) + ", " + shortest_text(value[1]));
}

void Parameters::set_effective(const std::string &name, const std::string &value) {
  entries[find(name)].value = value;
}

std::string Parameters::value(const std::string &name) const {
  return entries[find(name)].value;
}

std::vector<Parameters::Value> Parameters::values() const {
  std::vector<Value> all;
  all.reserve(entries.size());
  for (const Entry &entry : entries)
    all.push_back({entry.section + '/' + entry.name, entry.value, entry.value == entry.default_value});
  return all;
}

std::string Parameters::text() const {
  std::ostringstream out;
  out << "# Listing of Parameters\n# ---------------------\n" << std::left;
  std::vector<std::string> sections;
  for (const Entry &entry : entries)
    if (std::count(sections.begin(), sections.end(), entry.section) == 0)
      sections.push_back(entry.section);
  for (const std::string &section : sections) {
    std::size_t width = 0;
    for (const Entry &entry : entries)
      width = entry.section == section ? std::max(width, entry.name.size()) : width;
    const char *gap = "";
    out << (section == sections[0] ? "" : "\n") << "subsection " << section << '\n';
    for (const Entry &entry : entries)
      if (entry.section == section) {
        write_comment(entry.description, out << std::exchange(gap, "\n"));
        out << "  set " << std::setw(static_cast<int>(width)) << entry.name << " = "
            << boost::replace_all_copy(entry.value, "#", "\\#");
        // The comment also keeps a backslash at the end of a value from continuing the line.
        if (entry.value != entry.default_value || boost::ends_with(entry.value, "\\"))
          out << " # default: " << entry.default_value;
        out << '\n';
      }
    out << "end\n";
  }
  return out.str();
}

} // namespace jiban
