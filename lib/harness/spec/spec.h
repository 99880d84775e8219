// A spec as it was written, with what it extends merged in and every key and value checked.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/spec/study.h"
#include "nomp/base/files.h"

namespace nomp::detail {

inline constexpr size_t kMostSpecBytes = size_t{1} << 20;
inline constexpr size_t kMostExtends = 16;
inline constexpr size_t kMostCells = 2000;

/// Settings, each with the place where it was written.
struct Given {
  Settings values;
  std::map<std::string, std::string> places;
  /// Where `data.path` leads on this machine. Its value is only a name for that, fit for results that are shared.
  fs::path data_location;

  /// Each of `data.name` and `data.path` replaces the other, and so do a setting and its candidates.
  void set(const std::string& key, Value value, const std::string& place);
  /// Key by key; `later` wins.
  Given& merge(const Given& later);
};

struct SpecColumn {
  std::string label;
  Given settings;
};

struct SpecRow {
  std::string label{};
  Given settings{};
  std::string quoted{};
  std::string why{};
  /// By column label.
  std::map<std::string, double> paper{};
  std::map<std::string, double> paper_spread{};
  std::map<std::string, double> expect{};
  std::map<std::string, double> expect_classes{};
  /// The file that it stands in, and by column label what that file gave its cells. A spec that extends that file
  /// and changes them is no longer comparable with the paper.
  fs::path file{};
  std::map<std::string, Given> as_written{};
};

struct SweptValue {
  /// As a label shows it.
  std::string text;
  Given setting;
};

struct Sweep {
  std::string key;
  std::vector<SweptValue> values;
};

struct Spec {
  fs::path path{};
  /// The spec that it extends, as that is by itself.
  std::shared_ptr<const Spec> parent{};
  std::string title{};
  std::string note{};
  std::optional<double> order{};
  Given settings{};
  std::vector<SpecColumn> columns = std::vector<SpecColumn>(1);
  std::vector<SpecRow> rows = std::vector<SpecRow>(1);
  std::vector<Sweep> sweeps{};
  std::vector<Claim> claims{};
  bool has_quick = false;
  Given quick{};
  /// Replace `columns` under --quick, unless there are none.
  std::vector<SpecColumn> quick_columns{};

  const std::vector<SpecColumn>& columns_under(bool is_quick) const {
    return is_quick && !quick_columns.empty() ? quick_columns : columns;
  }
  /// What the file gives a cell, at one point of its sweeps.
  Given cell(const SpecRow& row, const SpecColumn& column, const Given& point = {}) const {
    return Given(settings).merge(column.settings).merge(row.settings).merge(point);
  }
};

/// What results may show of a value from the command line: of an absolute path, only the last name.
std::string shareable(const std::string& key, const std::string& value);

/// Refuses it with all the mistakes that reading finds.
Spec read_spec(const fs::path& path);

/// TOML, or else text without its quotes. Nothing for a type that no setting has.
std::optional<Value> parse_value(const std::string& text);

/// One setting from the command line.
Given parse_setting(const std::string& key, const std::string& value, const std::string& place,
                    const fs::path& folder = {});

}  // namespace nomp::detail
