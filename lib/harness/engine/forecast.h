#pragma once

#include <map>
#include <string>

namespace nomp::detail {

/// Predicts the time that a run has left. Estimates can be off by any factor, so each kind of work is corrected by its
/// own pace. Otherwise a short stage that starts slowly would stretch the hours of work behind it.
class Forecast {
 public:
  explicit Forecast(size_t threads) : threads_(static_cast<double>(threads)) {}

  /// Notes that work of this kind, estimated at `work` seconds of one core, took `seconds` on the whole machine.
  void observe(const std::string& kind, double work, double seconds);
  /// Predicts the seconds that the given amounts of work, by kind, will take.
  double seconds_for(const std::map<std::string, double>& work) const;

 private:
  struct Times {
    double expected = 0;
    double taken = 0;
  };

  double threads_;
  Times all_;
  std::map<std::string, Times> by_kind_;
};

}  // namespace nomp::detail
