#include "harness/pipeline/ready_made.h"

#include <unordered_map>

#include "harness/data/pictures/picture_array.h"
#include "harness/io/npy_signals.h"
#include "harness/pipeline/classifier_plan.h"
#include "nomp/base/check.h"
#include "nomp/base/parallel.h"

namespace nomp::detail {
namespace {

std::vector<uint64_t> checksums_of(const ImageSource& images) {
  std::vector<uint64_t> sums(images.count);
  parallel_for(images.count, [&](size_t image) {
    std::vector<float> pixels(images.shape.size());
    images.read(image, pixels);
    sums[image] = checksum(bytes_of(pixels));
  });
  return sums;
}

class FeatureTable {
 public:
  explicit FeatureTable(const ReadyMade& given) : features_(given.features.array()) {
    const NpyReader images = given.images.array();
    const PictureArray pictures(images);
    if (features_.shape().size() != 2 || features_.rows() != pictures.size())
      refuse("ready_made.features must be a matrix with a row for each of the {} ready_made.images", pictures.size());
    shape_ = pictures.shape();
    const auto read = [&](size_t image, std::span<float> pixels) { images.read_item(image, pixels); };
    const std::vector<uint64_t> sums = checksums_of({pictures.size(), shape_, read});
    for (size_t row = 0; row < sums.size(); ++row) row_of_.emplace(sums[row], row);
  }

  const NpyReader& features() const { return features_; }

  /// The row of each image.
  std::vector<size_t> find(const ImageSet& images, std::string_view split) const {
    const Shape shape = images.shape();
    if (shape != shape_) {
      refuse("ready_made.images are {} × {} × {}, but the data's are {} × {} × {}", shape_.height, shape_.width,
             shape_.channels, shape.height, shape.width, shape.channels);
    }
    std::vector<size_t> rows;
    for (const uint64_t sum : checksums_of(images)) {
      if (const auto found = row_of_.find(sum); found != row_of_.end()) rows.push_back(found->second);
    }
    if (rows.size() == images.size()) return rows;
    refuse("ready_made.images lack {} of the {} {} images. Their pixels must be those that nomp reads, from 0 to 255",
           images.size() - rows.size(), images.size(), split);
  }

  RowSource source(const ImageSet& images, std::string_view split, std::span<const size_t> chosen) const {
    return [this, chosen, rows = find(images, split)](const RowVisitor& visitor) {
      parallel_for(chosen.size(), [&](size_t i) {
        std::vector<float> values(features_.cols());
        features_.read_item(rows[chosen[i]], values);
        SparseMatrix row;
        row.append(values);
        visitor(i, row.row(0));
      });
    };
  }

 private:
  NpyReader features_;
  Shape shape_;
  std::unordered_map<uint64_t, size_t> row_of_;
};

struct ReadyMadeTask final : ClassifierTask {
  ReadyMade given;

  void fields(Fields& visit) override {
    ClassifierTask::fields(visit);
    visit.uses(kClassifierTask);
    given.fields(visit);
  }

  std::string run(Work& work) const override {
    const FeatureTable table(given);
    const Split split = split_images(work);
    TrainingSet set = label_rows(split.train, split.learned, work.dataset().class_names.size());
    set.features = table.features().cols();
    set.variants = {table.source(split.train, "training", split.learned)};
    const TrainedClassifier classifier = train_classifier(set, training.classifier, options_in(work, split));
    if (length(classifier.scaling.inverse_maxima) == 0) refuse("every feature is zero in every training image");
    work.add_unconverged(classifier.unconverged);
    return score(classifier, split, table.source(split.test, "scored", split.scored), work).to_payload();
  }
};

const Registered<ReadyMadeTask> kReadyMadeTask("ready-made", "", 1);

}  // namespace

void ReadyMade::fields(Fields& visit) {
  features.fields(visit, "ready_made.features", "ready_made.features",
                  "An .npy file of [features from elsewhere](python.md#your-own-method), in place of the layers'.");
  images.fields(visit, "ready_made.images", "ready_made.images", "One with the image of each of their rows.");
}

void ReadyMade::require_feasible(const DataFacts& data, const Protocol& protocol) const {
  if (features.fingerprint.empty() || images.fingerprint.empty())
    refuse("ready_made.features and ready_made.images go together: the images tell which row is whose");
  const FeatureTable table(*this);
  require_finite(table.features());
  if (data.dataset == nullptr) return;
  table.find(data.dataset->train, "training");
  if (!protocol.folds) table.find(data.dataset->test, "test");
}

std::vector<Key> ReadyMade::plan(Graph& graph, const DataOptions& options, const DataFacts& data,
                                 const Training& training, const Protocol& protocol) const {
  ReadyMadeTask task = kReadyMadeTask();
  aim(task, training, protocol, data);
  task.training.classifier.method->shape.has_dense_codes = true;
  task.given = *this;
  const auto width = static_cast<double>(features.array().cols());
  Estimate estimate = estimate_classifier(task, data.outline, width, width);
  estimate.memory += resting_bytes(options, data);
  estimate.driven_by = "data.train_per_class";
  return add_folds(graph, task, protocol, data.outline,
                   {.stage = {.source = options.to_source()}, .label = "classifier", .estimate = estimate});
}

}  // namespace nomp::detail
