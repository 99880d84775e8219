#include "harness/pipeline/ballot_stage.h"

#include "nomp/classify/vote.h"

namespace nomp::detail {
namespace {

struct BallotTask final : Task {
  Product product() const override { return Product::kBallot; }
  std::string run(Work& work) const override {
    Predictions predictions = Predictions::from_payload(work.input(work.stage().inputs.front()).payload);
    const std::vector<uint8_t> ballot = to_ballot(predictions.scores);
    const uint64_t classes = predictions.scores.cols();
    predictions.scores = Matrix();
    return ByteWriter().put_text(predictions.to_payload()).put(classes).put(ballot).take();
  }
};

const Registered<BallotTask> kBallotTask("ballot", "", 1);

}  // namespace

Key add_ballot_stage(const StackPlan& stack, const Key& classifier) {
  BallotTask task = kBallotTask();
  const double score_bytes = stack.graph()[stack.graph().index_of(classifier)].estimate.disk;
  return stack.graph().add({.stage = to_stage(task, {classifier}),
                            .label = stack.label("ballot"),
                            .estimate = Estimate{.memory = kProgramBytes + (3 * score_bytes),
                                                 .disk = score_bytes / sizeof(float),
                                                 .width = 1,
                                                 .driven_by = "data.test_per_class"}});
}

Predictions read_ballot(std::string_view payload) {
  ByteReader reader(payload);
  Predictions predictions = Predictions::from_payload(reader.get_text());
  const auto classes = reader.get<uint64_t>();
  predictions.scores = from_ballot(reader.get_vector<uint8_t>(), classes);
  return predictions;
}

}  // namespace nomp::detail
