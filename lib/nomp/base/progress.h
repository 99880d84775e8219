#pragma once

#include <string>
#include <string_view>

namespace nomp::detail {

/// Long-running work reports its progress to this, from any thread. The base class shows nothing.
class Progress {
 public:
  virtual ~Progress() = default;
  /// Shows a line that later updates do not overwrite.
  virtual void say(std::string_view /*line*/) {}
  /// Warns that a solver gave less than was asked of it.
  virtual void fell_short(std::string_view what) { say("Warning: " + std::string(what) + "."); }
  void count_unconverged(size_t problems) {
    if (problems > 0)
      fell_short("a solver stopped short of its tolerance on " + std::to_string(problems) + " problems");
  }
  /// Shows what is being done now, and the share of the whole that is done.
  virtual void update(std::string_view /*doing*/, double /*share*/) {}
  /// Shows what is being done now, for a caller that knows the time left itself.
  virtual void forecast(std::string_view /*doing*/, double /*seconds_left*/) {}
  /// Ends the display of progress. The next update starts a new one.
  virtual void finish() {}
};

}  // namespace nomp::detail
