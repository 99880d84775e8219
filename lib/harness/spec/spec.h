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
  /// This is where `data.path` leads on this machine. The setting itself holds only a name, since results are shared.
  fs::path data_location;

  /// Setting `data.name` removes `data.path`, and the reverse. The same holds for a setting and its `choose.` list.
  void set(const std::string& key, Value value, const std::string& place);
  /// Takes over every setting of `later`, in place of any that has the same key.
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
  /// These map a column's label to the row's number in that column.
  std::map<std::string, double> paper{};
  std::map<std::string, double> paper_spread{};
  std::map<std::string, double> expect{};
  std::map<std::string, double> expect_quick{};
  std::map<std::string, double> expect_classes{};
  /// This is the last file that gave the row or its pins.
  fs::path file{};
  /// These are the settings of each column's cell in the file that has `paper`. If a spec that extends the file changes
  /// them, the cell is no longer comparable with the paper.
  std::map<std::string, Given> as_written{};
};

struct SweptValue {
  /// This is the value as a label shows it.
  std::string text;
  Given setting;
};

struct Sweep {
  std::string key;
  std::vector<SweptValue> values;
};

struct Spec {
  fs::path path{};
  /// This is the spec that it extends, without this one's changes.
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
  /// If there are any, these replace `columns` under --quick.
  std::vector<SpecColumn> quick_columns{};

  const std::vector<SpecColumn>& columns_under(bool is_quick) const {
    return is_quick && !quick_columns.empty() ? quick_columns : columns;
  }
  /// Returns the settings that the file gives a cell, at one point of its sweeps.
  Given cell(const SpecRow& row, const SpecColumn& column, const Given& point = {}) const {
    return Given(settings).merge(column.settings).merge(row.settings).merge(point);
  }
};

/// Returns a value from the command line as results may show it. An absolute path is cut to its last name.
std::string shareable(const std::string& key, const std::string& value);

/// Reads a spec. If it is wrong, one refusal lists all the mistakes that reading finds.
Spec read_spec(const fs::path& path);

/// Reads a TOML value, or else takes the text as a string. Returns nothing for a type that no setting has.
std::optional<Value> parse_value(const std::string& text);

/// Reads and checks one setting from the command line.
Given parse_setting(const std::string& key, const std::string& value, const std::string& place,
                    const fs::path& folder = {});

}  // namespace nomp::detail
