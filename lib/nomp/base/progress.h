#pragma once

#include <string>
#include <string_view>

namespace nomp::detail {

/// How long work tells the user where it is. This base class says nothing. Called from any thread.
class Progress {
 public:
  virtual ~Progress() = default;
  /// A line that stays.
  virtual void say(std::string_view /*line*/) {}
  /// A solver gave less than was asked of it.
  virtual void fell_short(std::string_view what) { say("Warning: " + std::string(what) + "."); }
  void count_unconverged(size_t problems) {
    if (problems > 0)
      fell_short("a solver stopped short of its tolerance on " + std::to_string(problems) + " problems");
  }
  /// What is being done now, and the share of the whole that is done.
  virtual void update(std::string_view /*doing*/, double /*share*/) {}
  /// The same, from a caller that knows the time left better than the share tells it.
  virtual void forecast(std::string_view /*doing*/, double /*seconds_left*/) {}
  /// The whole is done; the next update starts a new one.
  virtual void finish() {}
};

}  // namespace nomp::detail
