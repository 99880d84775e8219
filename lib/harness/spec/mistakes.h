#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace nomp::detail {

inline constexpr size_t kMostMistakes = 20;

/// Gathers what is wrong with a spec, so that its author need not run it again to find each next mistake.
class Mistakes {
 public:
  /// Runs `check`, and keeps the message of an InputError instead of passing it on. Once there are enough mistakes it
  /// runs nothing.
  void attempt(const std::function<void()>& check);

  /// Of the messages that have one `cause`, only the first is kept.
  void add(const std::string& message, const std::string& cause);
  void add(const std::string& message) { add(message, message); }
  bool are_enough() const { return messages_.size() >= kMostMistakes; }

  /// Throws one InputError with them all.
  void refuse_if_any() const;

 private:
  std::vector<std::string> messages_;
  std::set<std::string> causes_;
};

}  // namespace nomp::detail
