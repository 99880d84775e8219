#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nomp/error.h"
#include "nomp/matrix.h"
#include "nomp/options.h"

namespace nomp {

/// The options of a spec's [classifier]. What is unset or empty takes the same default as there.
struct ClassifierOptions {
  /// "svm", "liblinear-svm", "logistic", "kernel-ridge" or "knn".
  std::string method{};
  /// The values of C to choose from on held-out training rows.
  std::vector<double> c{};
  std::optional<double> power{};
  /// Any other keys of [classifier].
  Options more{};
};

/// A classifier of any rows. It scales each column by its largest size in training.
class Classifier {
 public:
  /// Throws OptionError. For the `device`, see device.h.
  explicit Classifier(const ClassifierOptions& options = {}, uint64_t seed = 1, const std::string& device = {});

  /// The labels number the classes from 0, without gaps.
  Classifier& fit(const SparseMatrix& rows, std::span<const uint32_t> labels);

  std::vector<uint32_t> predict(const SparseMatrix& rows) const;

  /// A column for each class. Only "logistic" has probabilities.
  Matrix scores(const SparseMatrix& rows) const;
  Matrix probabilities(const SparseMatrix& rows) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace nomp
