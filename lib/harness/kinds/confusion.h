#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "nomp/base/settings.h"

namespace nomp::detail {

/// One true class's row of a confusion matrix.
struct ClassOutcome {
  std::string name{};
  /// This counts the class's images by the class that was predicted for them. Zeros are left out.
  std::map<size_t, size_t> taken_for{};

  size_t images() const;
  size_t times_taken_for(size_t label) const;
  bool operator==(const ClassOutcome&) const = default;
};

using Confusion = std::vector<ClassOutcome>;

/// Returns the accuracy in percent, or nothing for a class that had no image to score.
std::optional<double> class_accuracy(const Confusion& confusion, size_t label);

size_t count_scored_classes(const Confusion& confusion);
/// Returns whether one class had a tenth more images to score than another that had any.
bool is_unbalanced(const Confusion& confusion);

/// Returns the mean accuracy, in percent, of the classes that had images to score.
double mean_class_accuracy(const Confusion& confusion);
/// Returns the mean of 2 TP / (2 TP + FP + FN), in percent, over the classes that had images or were predicted.
double macro_f1(const Confusion& confusion);

/// What the keys of a confusion matrix start with, in a record's details.
inline constexpr std::string_view kConfusionPrefix = "class.";

void write_confusion(const Confusion& confusion, Settings& details);
/// Returns an empty matrix if the details have none. Throws Error if theirs is incomplete.
Confusion read_confusion(const Settings& details);

}  // namespace nomp::detail
