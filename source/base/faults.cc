#include <jiban/base/faults.h>
#include <jiban/base/text.h>

#include <algorithm>

namespace jiban {

namespace {

constexpr std::size_t most_listed_faults = 50;

struct FaultList : InputError {
  FaultList(const std::string &text, std::vector<std::string> list)
      : InputError(text), list(std::move(list)) {}

  std::vector<std::string> list;
};

} // namespace

bool Faults::attempt(const std::function<void()> &check, const std::string &subject) {
  try {
    check();
    return true;
  } catch (const FaultList &faults) {
    for (const std::string &fault : faults.list)
      add(subject + fault);
  } catch (const InputError &error) {
    add(subject + error.what());
  }
  return false;
}

void Faults::add(const std::string &fault) {
  if (std::find(list.begin(), list.end(), fault) == list.end())
    list.push_back(fault);
}

void Faults::refuse() const {
  if (list.empty())
    return;
  if (list.size() == 1)
    throw InputError(list[0]);
  std::string text = concat("The input has ", list.size(), " faults.");
  for (std::size_t k = 0; k < std::min(list.size(), most_listed_faults); ++k)
    text += concat("  (", k + 1, ") ", list[k]);
  throw FaultList(text, list);
}

} // namespace jiban
