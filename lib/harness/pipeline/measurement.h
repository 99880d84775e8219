#pragma once

#include <optional>
#include <span>
#include <string>

#include "nomp/base/settings.h"

namespace nomp::detail {

struct Mean {
  double value;
  /// This is the standard error. A single value has none.
  std::optional<double> spread;
  size_t n;
};

Mean mean_of(std::span<const double> values);

/// Names this build and processor. A stage that measures a time has it among its settings, and so in its key.
std::string timing_platform();

/// The payload of a stage that measures: numbers by name, each as NAME.value, NAME.n and perhaps NAME.spread.
class Measurements {
 public:
  Measurements() = default;
  explicit Measurements(std::string_view payload);

  Measurements& add(const std::string& name, const Mean& mean);
  Measurements& add(const std::string& name, double value) { return add(name, {value, std::nullopt, 1}); }
  Measurements& add_series(const std::string& name, const std::vector<double>& values);
  Mean get(const std::string& name) const;
  const Settings& all() const { return numbers_; }
  std::string to_payload() const;

 private:
  Settings numbers_;
};

}  // namespace nomp::detail
