#pragma once

#include <jiban/base/error.h>

#include <functional>

namespace jiban {

/// Collects the faults of an input, so that the user learns of them all at once.
class Faults {
public:
  /// Notes the InputError of a check, with `subject` before it, and tells whether there was none.
  bool attempt(const std::function<void()> &check, const std::string &subject = {});

  void add(const std::string &fault);

  /// Throws an InputError that lists the faults, if there are any.
  void refuse() const;

private:
  std::vector<std::string> list;
};

} // namespace jiban
