#include "harness/data/data_options.h"

#include <fmt/format.h>

#include "nomp/images/resize.h"

namespace nomp::detail {

void DataOptions::fields(Fields& visit) {
  std::optional<Value> published = name.empty() ? std::nullopt : std::optional(Value(name));
  visit.value("name", published, {.type = Domain::Type::kWord, .words = dataset_names()}, "A published data set.",
              "none: give this or `path`");
  if (published) name = std::get<std::string>(*published);
  visit("path", path, any(),
        "A folder, table or .npz file of [your own pictures](own-data.md), relative to the file that names it. Setting "
        "`path` overrides an earlier `name`, and the other way round.",
        "none: give this or `name`");
  visit("train_per_class", train_per_class, at_least(1), "Use only the first N training images of each class.", "all");
  visit("test_per_class", test_per_class, at_least(1), "Use only the first N test images of each class.", "all");
  visit("unlabeled", unlabeled, at_least(0),
        "The most unlabelled images to read. With 0, dictionaries learn from the training images.", "all");
  visit("size", size, between(1, 1024),
        "Resize images to a square with this many pixels a side. They shrink by averaging areas.",
        fmt::format("as stored; but your own pictures get `{}`, or their median side if that is less, unless all have "
                    "one size of at most {}",
                    kDefaultSide, kLargestKeptSide));
  enlarging_field(visit, enlarging);

  visit.when(is_own(), "with path", [&] {
    visit("train", layout.train, any(),
          "Where the training pictures are: a folder of classes or a table under `path`, or the name that the data "
          "gives that split. `\".\"` means `path` itself.",
          "[by the layout](own-data.md#layouts)");
    visit("validation", layout.validation, any(),
          "Where the validation pictures are, written as for `train`. Settings such as C are chosen on them.",
          "by the layout; none if `train` is a path");
    visit("test", layout.test, any(), "Where the test pictures are, written as for `train`.",
          "by the layout; drawn from `train` if that is a path");
    visit("picture_column", layout.picture_column, any(),
          "The column of [a table](own-data.md#tables) that names the pictures.", "detected");
    visit("label_column", layout.label_column, any(),
          "The column that gives each picture's class. `\"one-hot\"` means a column of 0 and 1 for each class. "
          "`\"folder name\"` and `\"file name\"` take the class from the picture's path.",
          "detected");
    visit("split_column", layout.split_column, any(),
          "The column that gives each picture's split, or `\"none\"` to use no such column.", "detected");
    visit("group_column", layout.group_column, any(),
          "The column that gives each picture's [group](own-data.md#groups-and-copies), such as its patient. `\"folder "
          "name\"` and `\"file name\"` take the group from the picture's path, and `\"none\"` uses no groups.",
          "detected, or else the folders inside the classes");
    constexpr std::array<std::string_view, 3> kOverlaps{"refuse", "drop", "keep"};
    visit.word("overlap", overlap, kOverlaps,
               "What to do if the data's own splits share a group or copies of a picture. `refuse` stops, `drop` "
               "leaves those pictures out of training and validation, and `keep` uses the splits as they are.");
    visit("range", range, between(-1e9, 1e9), "The pixel values of black and white, as `[BLACK, WHITE]`.",
          "[found from the training pictures](own-data.md#black-and-white)");
    visit.word("fit", framing, kFramings,
               "How a picture of other proportions is made to fit. `crop` keeps its centre, `pad` puts all of it on "
               "grey, and `stretch` distorts it.");
    visit("split_per_class", split_per_class, at_least(1),
          "The number of pictures of each class that are drawn for training. The rest are for testing.",
          "by `test_fraction`");
    visit.when(!split_per_class, "", [&] {
      visit("test_fraction", test_fraction, between(0.001, 0.999),
            "The share of each class that is held out for testing, if the data has no test split.");
    });
    visit("split_seed", split_seed, between(0, 9e15), "The seed that decides which pictures are held out for testing.",
          "`seed`");
    visit("splits", splits, between(1, 100),
          "The number of [replicates](specs.md#replicates), each of which splits the pictures by the next split seed.",
          "one");
    visit("skip_broken", layout.skip_broken, any(),
          "Name the pictures that are missing or cannot be read, and go on without them. A picture whose label is "
          "missing is then unlabelled.");
    visit("fingerprint", fingerprint, any(),
          "A hash of the pictures and their labels. Records keep it, and become stale when it changes. If a spec gives "
          "it, any other pictures are refused.",
          "that of the pictures found");
  });
}

OwnRequest DataOptions::own_request() const {
  OwnLocation where = layout;
  where.path = location;
  return {.location = where,
          .size = size.value_or(0),
          .framing = framing,
          .enlarging = enlarging,
          .unlabeled = unlabeled.value_or(SIZE_MAX),
          .range = range.empty() ? std::nullopt : std::optional(to_scale("data.range", range))};
}

Settings DataOptions::to_source() const {
  DataOptions unchecked = *this;
  unchecked.fingerprint.clear();
  return write_fields(unchecked).set("location", location);
}

DataOptions DataOptions::from_source(const Settings& source) {
  return read_fields(source, DataOptions{.location = source.text("location")});
}

}  // namespace nomp::detail
