// Whatever a table holds and however it is divided, nothing that is held out has a tie to what is learned from.
#include <fmt/core.h>

#include <set>

#include "harness/data/loader.h"
#include "harness/pipeline/protocol.h"
#include "nomp/base/random.h"
#include "nomp/classify/held_out.h"
#include "nomp/model/training.h"
#include "support/checks.h"
#include "support/pictures.h"

namespace nomp::detail {
namespace {

using Ties = std::set<std::string>;

constexpr Shape kShape{16, 16, 1};

/// A random table of patients' pictures, with the truth about each file.
struct MadeUp {
  explicit MadeUp(uint64_t seed) : random(seed, "table") {
    const size_t classes = 2 + random.below(2);
    const bool has_mixed_patients = random.below(2) == 0;
    const std::vector<std::string> splits{
        "train", "train", "train", "train", seed % 2 == 0 ? "test" : "train", seed % 4 < 2 ? "val" : "train"};
    std::string table = "path,label,split,patient_id\n";
    std::vector<std::pair<size_t, size_t>> scenes;
    for (size_t patient = 0; patient < 24 * classes; ++patient) {
      const std::string& usual_split = splits[patient / classes % splits.size()];
      for (size_t shots = 1 + random.below(3); shots > 0; --shots) {
        // Now and then the table is at fault: it has a picture again, or puts a patient's picture in another split.
        const bool is_copy = !scenes.empty() && random.below(12) == 0;
        const size_t own_label = has_mixed_patients && shots > 1 ? random.below(classes) : patient % classes;
        const auto [scene, label] =
            is_copy ? scenes[random.below(scenes.size())] : scenes.emplace_back(scenes.size(), own_label);
        const std::string split = random.below(25) == 0 ? splits[random.below(splits.size())] : usual_split;
        const std::string name = save("images", scene, is_copy && random.below(2) == 0);
        table += fmt::format("{},{},{},p{}\n", name, label, split, patient);
        ties[name].insert(fmt::format("patient {}", patient));
        split_of_file[name] = split;
      }
    }
    for (size_t i = 0; i < 12; ++i) save("unlabeled", random.below(2 * scenes.size()), true);
    write_file(folder / "labels.csv", table);
  }

  std::string save(const char* place, size_t scene, bool as_jpeg) {
    const std::string name = fmt::format("{}/{}.{}", place, ties.size(), as_jpeg ? "jpg" : "png");
    write_file(folder / name, as_jpeg ? to_jpeg(noise(kShape, scene)) : to_png(noise(kShape, scene)));
    ties[name] = {fmt::format("scene {}", scene)};
    ties_by_pixels[read_as_model(folder / name, kShape, Framing::kStretch)] = ties[name];
    return name;
  }

  Ties ties_of(const Dataset& data, const std::string& split, const std::vector<size_t>& images) const {
    Ties all;
    for (const size_t image : images) all.merge(Ties(ties.at(name_of_image(data, split, image).path)));
    return all;
  }
  Ties ties_of(const Dataset& data, const std::string& split) const {
    return ties_of(data, split, first_numbers(split_of(data, split).size()));
  }

  Random random;
  TemporaryFolder folder;
  std::map<std::string, Ties> ties;
  std::map<std::vector<float>, Ties> ties_by_pixels;
  std::map<std::string, std::string> split_of_file;
};

bool are_apart(const Ties& one, const Ties& other) {
  return !one.empty() && std::ranges::none_of(one, [&](const std::string& tie) { return other.contains(tie); });
}

void check_splits(const MadeUp& truth, const Dataset& data) {
  Ties held_out = truth.ties_of(data, "test");
  CHECK(are_apart(held_out, truth.ties_of(data, "validation")));
  held_out.merge(truth.ties_of(data, "validation"));
  CHECK(are_apart(truth.ties_of(data, "train"), held_out));
  for (size_t image = 0; image < data.train.size(); ++image)
    CHECK(truth.split_of_file.at(name_of_image(data, "train", image).path) == "train");
  // These are what the dictionary learns from.
  std::vector<float> pixels(kShape.size());
  for (size_t image = 0; image < data.unlabeled.size(); ++image) {
    data.unlabeled.read(image, pixels);
    CHECK(are_apart(truth.ties_by_pixels.at(pixels), held_out));
  }
}

/// The rows that choose C are held out by the classifier itself.
void check_choice_of_c(const MadeUp& truth, const Dataset& data, const std::vector<size_t>& learned, uint64_t seed) {
  const TrainingSet rows = label_rows(data.train, learned, data.class_names.size());
  const HeldOut held_out(rows, {}, {.seed = seed});
  std::vector<size_t> held;
  std::vector<size_t> others;
  for (size_t row = 0; row < learned.size(); ++row)
    (held_out.fold_of(row) == 0 ? held : others).push_back(learned[row]);
  CHECK(are_apart(truth.ties_of(data, "train", held), truth.ties_of(data, "train", others)));
}

TEST_CASE("leaks: no group, copy or test row reaches training, over random tables, folds and draws") {
  for (uint64_t seed = 0; seed < 16; ++seed) {
    CAPTURE(seed);
    MadeUp truth(seed);
    DataLoader loader("no data");
    const Dataset& data = loader.get(
        {.path = "made up", .overlap = Overlap::kDropped, .split_seed = seed, .location = truth.folder.path()});
    REQUIRE(data.train.size() > truth.split_of_file.size() / 4);
    check_splits(truth, data);

    const size_t folds = 2 + truth.random.below(3);
    for (const Protocol& outer : {Protocol{}, Protocol{.folds = folds}, Protocol{.labels_per_class = 6},
                                  Protocol{.folds = folds, .label_fraction = 0.6}}) {
      for (const Protocol& protocol : {outer, outer.for_choosing(facts_of(data), seed)}) {
        const size_t fold = truth.random.below(protocol.count_folds());
        const size_t draw = truth.random.below(5);
        const auto [learned, scored] = protocol.divide(data, seed, fold, draw);
        Ties held_out = truth.ties_of(data, protocol.scored_split(), scored);
        CHECK(are_apart(truth.ties_of(data, "train", learned), held_out));
        check_choice_of_c(truth, data, learned, seed);
        // A choice does not see what the cell is scored on, either.
        const Ties final = truth.ties_of(data, outer.scored_split(), outer.divide(data, seed, fold, draw).scored);
        CHECK(are_apart(truth.ties_of(data, "train", learned), final));
        if (protocol.is_choosing()) CHECK(are_apart(held_out, final));
      }
    }
  }
}

}  // namespace
}  // namespace nomp::detail
