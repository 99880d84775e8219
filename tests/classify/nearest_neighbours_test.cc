// tests/end_to_end/classifiers.py has the comparison with scikit-learn.
#include "classify/svm_problems.h"
#include "nomp/classify/classifier.h"

namespace nomp::detail {
namespace {

TrainedClassifier train(const TrainingSet& training, Settings settings, const TrainingOptions& options = {}) {
  return train_classifier(training, read_fields<ClassifierRecipe>(settings.set("method", "knn")), options);
}

TEST_CASE("knn: a score is a class's share of the votes of the rows at the smallest angles") {
  // The largest value of each feature is 1, so scaling changes nothing. The rows lie at 0°, 27°, 45°, 63° and 90°.
  const Matrix rows{{1, 0}, {0.2F, 0.1F}, {1, 1}, {0.5F, 1}, {0, 1}};
  const TrainingSet training{.features = 2, .classes = 2, .labels = {1, 0, 0, 0, 0}, .variants = {source_of(rows)}};
  const auto scores = [&](const Settings& settings) {
    return train(training, settings).score(2, source_of({{9, 1}, {1, 9}}));
  };
  CHECK(scores(Settings().set("neighbours", 1)) == Matrix{{0, 1}, {1, 0}});
  CHECK(scores(Settings().set("neighbours", 4)) == Matrix{{0.75, 0.25}, {1, 0}});
  CHECK(scores(Settings().set("neighbours", 99)) == Matrix{{0.8F, 0.2F}, {0.8F, 0.2F}});
  // The rare class's only row counts as much as four of the others.
  CHECK(scores(Settings().set("neighbours", 2).set("class_weights", "balanced")) == Matrix{{0.2F, 0.8F}, {1, 0}});
  CHECK_THROWS_WITH(train(training, {}, {.most_bytes = 1}), doctest::Contains("the neighbours need"));
}

TEST_CASE("knn: it chooses k and its variant on rows that are really held out, on any number of threads") {
  // The class is whether two features agree in sign, but a fifth of the labels are wrong, so one neighbour is too few.
  const Matrix rows = random_matrix(600, 2, 1);
  const auto twice = [](const Matrix& once) {
    Matrix both(2 * once.rows(), once.cols());
    for (const size_t half : {size_t{0}, once.rows()}) std::ranges::copy(once.values(), both.row(half).data());
    return source_of(both);
  };
  TrainingSet training{
      .features = 2, .classes = 2, .copies = 2, .variants = {twice(rows), twice(random_matrix(600, 2, 2))}};
  for (size_t row = 0; row < rows.rows(); ++row)
    training.labels.push_back((rows(row, 0) * rows(row, 1) > 0) != (row % 5 == 0) ? 1 : 0);
  const Settings settings = Settings().set("neighbours", std::vector{1.0, 31.0});
  TrainedClassifier alone;
  with_threads(1, [&] { alone = train(training, settings); });
  CHECK(alone.chosen.variant == 0);
  CHECK(alone.chosen.tuned == 31);
  CHECK(alone.chosen.accuracy > 0.75);
  REQUIRE(alone.trials.size() == 4);
  // The second variant is noise. Its one neighbour would always be right if a row or its copy were not held out.
  CHECK(alone.trials[2].accuracy < 0.6);
  with_threads(8, [&] { CHECK(stored(train(training, settings)) == stored(alone)); });
}

TEST_CASE("knn: it reads what it wrote, and refuses labels of classes that are not there") {
  const Matrix rows = random_matrix(6, 4, 1);
  const TrainingSet training{.features = 4, .classes = 3, .labels = {0, 1, 2, 0, 1, 2}, .variants = {source_of(rows)}};
  const TrainedClassifier classifier = train(training, Settings().set("neighbours", 3));
  const std::string bytes = stored(classifier);
  const auto read = [&](size_t classes) {
    PartReader in(bytes);
    return TrainedClassifier::read(in, 4, classes);
  };
  CHECK(read(3).score(6, source_of(rows)) == classifier.score(6, source_of(rows)));
  CHECK_THROWS_WITH(read(2), doctest::Contains("a centre's label"));
}

}  // namespace
}  // namespace nomp::detail
