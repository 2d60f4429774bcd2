#pragma once

#include <jiban/base/faults.h>
#include <jiban/signal/input_motion.h>

namespace jiban {

/// Splits `file, channel`, where `resolve` makes a path of a text. A comma belongs to the path if the whole
/// names a file, or if a slash follows.
RecordName parse_record_name(const std::string &text,
                             const std::function<std::filesystem::path(const std::string &)> &resolve);

/// Reads a table of records, and opens none of them. A faulty row goes to `faults`. Throws InputError for the
/// table as a whole.
std::vector<SuiteRecord> read_suite(const std::filesystem::path &file, Faults &faults, Warnings &warnings);

} // namespace jiban
