#include "harness/engine/forecast.h"

#include <cmath>

#include "harness/spec/schema.h"
#include "support/checks.h"

namespace nomp::detail {
namespace {

bool is_within_twofold(double seconds, double truth) { return seconds > truth / 2 && seconds < truth * 2; }

TEST_CASE("forecast: a stage that is far slower than its estimate does not stretch the others") {
  Forecast forecast(2);
  // By the share that is done, this would be 60 s × 3000 / 2: a day.
  forecast.observe("whitening", 2, 60);
  CHECK(is_within_twofold(forecast.seconds_for({{"features", 3000}}), 1500));
}

TEST_CASE("forecast: after a minute of a stage, its own pace counts, however wrong its estimate") {
  for (const double slowness : {0.05, 0.3, 1.0, 4.0, 15.0}) {
    Forecast forecast(2);
    forecast.observe("dictionary", 1000, 500);
    forecast.observe("features", 2 * 60 / slowness, 60);
    CAPTURE(slowness);
    CHECK(is_within_twofold(forecast.seconds_for({{"features", 3000}}), 1500 * slowness));
  }
}

TEST_CASE("forecast: drawing samples is a larger share of a dictionary's stage in each higher layer") {
  Settings cell;
  cell.set("data.name", "stl10").set("data.unlabeled", 0).set("layer.1.patch", 10).set("layer.2.input_pool", 5);
  cell.set("layer.1.features", 3200).set("layer.2.features", 6400).set("layer.3.features", 6400);
  const Chosen<Experiment> experiment = resolve(cell).experiment;
  Graph graph;
  experiment->plan(graph, facts_from_catalogue(experiment->data.value_or(DataOptions())));

  std::vector<double> shares;
  for (size_t i = 0; i < graph.size(); ++i)
    if (graph[i].stage.kind == "dictionary") shares.push_back(graph[i].stage.drawing_share);
  REQUIRE(shares.size() == 3);
  CHECK(shares[0] < 0.1);
  // As measured in a run of Table 7.
  CHECK(std::abs(shares[1] - 0.5) < 0.1);
  CHECK(std::abs(shares[2] - 0.85) < 0.1);
}

}  // namespace
}  // namespace nomp::detail
