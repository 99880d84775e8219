#pragma once

#include "nomp/base/method.h"
#include "nomp/base/parts.h"
#include "nomp/classify/scaling.h"

namespace nomp::detail {

/// The fitted state of a classifier, which turns scaled rows into scores. The cache and the model file both store it
/// as its registered name followed by what `write` gives. Users' models must keep opening, so a scorer whose layout
/// changes needs a new name.
class Scorer : public Method {
 public:
  static constexpr std::string_view kFamily = "scorer";

  /// Returns a score for each of `count` rows and each class. A row's bits must not depend on the other rows.
  virtual Matrix score(size_t count, const RowSource& rows) const = 0;

  virtual void write(PartWriter& out) const = 0;
  /// Reads what `write` wrote. The bytes may be damaged, so it must refuse any that would be unsafe to score with.
  virtual void read(PartReader& in, size_t features, size_t classes) = 0;
};

/// Scores each class by a linear function of the features.
struct LinearScorer final : Scorer {
  /// It has a row for each feature and a last one for the bias, and a column for each class.
  Matrix weights;

  Matrix score(size_t count, const RowSource& rows) const override;
  void write(PartWriter& out) const override { out.array(weights.values()); }
  void read(PartReader& in, size_t features, size_t classes) override {
    weights = in.matrix("the weights", features + 1, classes);
  }
};

std::shared_ptr<const Scorer> make_linear_scorer(Matrix weights);

}  // namespace nomp::detail
