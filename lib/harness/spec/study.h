// A spec with everything resolved: a table of cells, each with all of its settings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nomp/base/settings.h"

namespace nomp::detail {

/// What a cell's value is.
struct Quantity {
  std::string name = "accuracy, %";
  int decimals = 1;
  /// A value of this kind is the share of so many test images, in percent.
  bool is_accuracy = true;
  /// 1 if the highest value is the best, −1 if the lowest is, and else 0.
  int best = 1;
};

struct Cell {
  /// Labels. A spec without rows, or without columns, has one with an empty label.
  std::string row{};
  std::string column{};
  /// Every setting that applies. Empty if the cell is quoted.
  Settings settings{};
  Quantity quantity{};
  /// The source of someone else's number. Such a cell is shown, never run.
  std::string quoted{};
  std::optional<double> paper{};
  std::optional<double> paper_spread{};
  /// How far the value may lie from the paper's, or from the pinned one. None: only claims count.
  std::optional<double> tolerance{};
  std::optional<double> expect{};
  /// On own data: how many classes were scored when it was pinned, and how many will be now. Neither is stored.
  std::optional<double> expect_classes{};
  std::optional<size_t> scored_classes{};
  /// The row that its gain is shown over: "first", "previous", or empty for none.
  std::string gain_over{};
  /// Its settings are not those that the paper's value was written beside.
  bool overridden = false;
  /// Where the cell stands on the x axis of a figure.
  std::optional<double> x{};
  /// In a heat map, where it stands on the y axis. Its row without the swept axes names its panel, or its line.
  std::optional<double> y{};
  std::string panel{};
  /// What the cell alone costs from an empty cache, in seconds of one core.
  double estimated_seconds = 0;
  /// What kept it from running last time: missing data, or an error.
  std::string obstacle{};
  /// The row's label as the spec has it, if a sweep has extended that.
  std::string unswept_row{};
  /// The likely cause, should it miss the paper's value.
  std::string why{};
  /// On a published set: digests of the images that the last run found, of which a record must have one. There are
  /// several if its candidates read other images, and none if they are unknown.
  std::vector<std::string> images{};
};

struct Claim {
  enum class Rule : uint8_t {
    kRising,  ///< each value exceeds the one before by more than the margin, which is negative to allow ties
    kNear,    ///< the largest and the smallest value differ by at most the margin
  };

  std::string says{};
  Rule rule = Rule::kRising;
  /// Row labels, compared in each column; or column labels, compared in each row.
  std::vector<std::string> labels{};
  bool compares_rows = true;
  double margin = 0;
  /// The columns, or rows, that it is checked in. Empty: all. Under --quick a label may be absent from the table.
  std::vector<std::string> only{};
  /// The margin is the noise between the two values.
  bool is_against_noise = false;
  /// The likely cause, should it fail.
  std::string why{};
};

struct Study {
  /// The name of its results folder.
  std::string name{};
  std::string title{};
  /// The spec's own remark, for under the table.
  std::string note{};
  /// The command that runs it.
  std::string command{};
  /// For the caption: "--quick", "--set layer.1.features=800".
  std::vector<std::string> overrides{};
  std::vector<std::string> rows{};
  std::vector<std::string> columns{};
  /// Row by row.
  std::vector<Cell> cells{};
  std::vector<Claim> claims{};
  /// The title of a figure's x axis. Empty if the study is a table, or a scatter plot's column gives the title.
  std::string x_label{};
  bool log_x = false;
  /// The same for the y axis of a heat map or a scatter plot.
  std::string y_label{};
  /// The labels of the columns that a scatter plot sets against each other. Empty if the study has none.
  std::string scatter_x{};
  std::string scatter_y{};
  /// Its place among the tables and figures of the paper that is reproduced. None for any other study.
  std::optional<double> order{};
  /// The x axis is a setting that is swept, so a line runs across rows.
  bool sweeps_x = false;

  size_t index(size_t row, size_t column) const { return (row * columns.size()) + column; }
};

}  // namespace nomp::detail
