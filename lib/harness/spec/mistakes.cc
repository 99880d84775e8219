#include "harness/spec/mistakes.h"

#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {

void Mistakes::attempt(const std::function<void()>& check) {
  if (are_enough()) return;
  try {
    check();
  } catch (const InputError& error) {
    add(error.what());
  }
}

void Mistakes::add(const std::string& message, const std::string& cause) {
  if (!are_enough() && causes_.insert(cause).second) messages_.push_back(message);
}

void Mistakes::refuse_if_any() const {
  if (messages_.empty()) return;
  if (messages_.size() == 1) throw InputError(messages_.front());
  refuse("there are {}{} mistakes:\n{}", are_enough() ? "at least " : "", messages_.size(), join(messages_, "\n"));
}

}  // namespace nomp::detail
