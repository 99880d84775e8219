#include "harness/data/own/column_roles.h"

#include <set>

#include "harness/data/own/names.h"
#include "harness/io/readable_name.h"
#include "nomp/base/check.h"
#include "nomp/base/settings.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

using Places = std::vector<size_t>;
using Values = std::vector<std::string>;

constexpr size_t kMostColumnsShown = 30;
constexpr size_t kMostValuesShown = 4;
constexpr size_t kLongestValueShown = 40;

/// In the order in which they first come.
Values distinct_values(const Column& column) {
  std::set<std::string_view> seen;
  Values values;
  for (const std::string& value : column.values) {
    if (!is_missing(value) && seen.insert(value).second) values.push_back(value);
  }
  return values;
}

size_t count_given(const Column& column) {
  return static_cast<size_t>(std::ranges::count_if(column.values, std::not_fn(is_missing)));
}

bool repeats(const Column& column) { return distinct_values(column).size() < count_given(column); }

/// Most cells decide, so that one with a slip in it is reported by its line.
bool is_most(ptrdiff_t some, size_t all) { return 4 * static_cast<size_t>(some) > 3 * all; }

bool holds_flags(const Column& column) {
  const auto is_flag = [](const std::string& value) { return to_flag(value).has_value(); };
  return is_most(std::ranges::count_if(column.values, is_flag), count_given(column));
}

/// As "patient", "PatientID" and "video name" are, but not "patient_age".
bool is_group_heading(const std::string& heading) {
  static const std::set<std::string> kNouns{"group",  "patient", "subject", "participant", "person",   "individual",
                                            "donor",  "case",    "study",   "lesion",      "slide",    "specimen",
                                            "series", "session", "video",   "clip",        "sequence", "track"};
  const std::string name = join(words_of(heading), "");
  return std::ranges::any_of(std::array<std::string_view, 9>{"", "s", "id", "uid", "no", "nr", "num", "number", "name"},
                             [&](std::string_view ending) {
                               return name.ends_with(ending) &&
                                      kNouns.contains(name.substr(0, name.size() - ending.size()));
                             });
}

class RoleFinder {
 public:
  RoleFinder(const Sheet& sheet, const OwnLocation& given, bool for_training)
      : sheet_(sheet), given_(given), for_training_(for_training) {
    for (size_t place = 0; place < sheet.columns.size(); ++place) free_.push_back(place);
  }

  ColumnRoles find() {
    // What the spec names is taken first, so that it is found for nothing else.
    const auto picture = take_named("picture_column", given_.picture_column);
    const auto label = take_named("label_column", given_.label_column);
    roles_.split = take_named("split_column", given_.split_column);
    roles_.group = take_named("group_column", given_.group_column);
    roles_.picture = picture ? *picture : take(find_picture());
    if (given_.split_column.empty()) roles_.split = find_split();
    if (label) roles_.labels = {*label};
    if (!label && !is_stand_in(given_.label_column)) find_labels();
    if (given_.group_column.empty() && for_training_) roles_.group = find_group();
    return roles_;
  }

 private:
  static bool is_stand_in(const std::string& name) {
    return name == kFolderName || name == kFileName || name == kNoColumn;
  }

  const Column& column(size_t place) const { return sheet_.columns[place]; }

  size_t take(size_t place) {
    std::erase(free_, place);
    return place;
  }

  template <class Test>
  Places free_columns(const Test& passes) const {
    Places places;
    std::ranges::copy_if(free_, std::back_inserter(places), [&](size_t place) { return passes(column(place)); });
    return places;
  }

  std::string describe_columns() const {
    Values lines;
    for (const Column& each : sheet_.columns) {
      Values values = distinct_values(each);
      for (size_t i = 0; i < std::min(values.size(), kMostValuesShown); ++i) {
        if (values[i].size() > kLongestValueShown) values[i] = values[i].substr(0, kLongestValueShown) + "…";
      }
      lines.push_back(readable_name(each.name + ": " + join_some(values, kMostValuesShown)));
    }
    return "Its columns are:" + list_some(lines, kMostColumnsShown);
  }

  [[noreturn]] void ask(std::string_view problem, std::string_view key, std::string_view likely,
                        std::string_view otherwise = "") const {
    refuse("{}: {}. {}\nName the right one in the spec, as in\n  data.{} = {}{}", shown(sheet_.file), problem,
           describe_columns(), key, to_literal(std::string(likely)), otherwise);
  }

  std::optional<size_t> take_named(std::string_view key, const std::string& name) {
    if (name.empty() || name == kOneHot || is_stand_in(name)) return std::nullopt;
    Places places = free_columns([&](const Column& each) { return each.name == readable_name(name); });
    if (places.empty())
      places = free_columns([&](const Column& each) { return to_lower(each.name) == to_lower(name); });
    require(!places.empty() || !for_training_, fmt::format("data.{}", key), to_literal(name),
            "{} has no such column, or it has another role.{} {}", shown(sheet_.file),
            suggestion(name, names_of(sheet_.columns)), describe_columns());
    return places.empty() ? std::nullopt : std::optional(take(places.front()));
  }

  size_t find_picture() const {
    Places places = sheet_.picture_columns;
    const auto prefer = [&](const auto& passes) {
      if (std::ranges::any_of(places, passes)) std::erase_if(places, std::not_fn(passes));
    };
    prefer([&](size_t place) { return std::ranges::count(free_, place) > 0; });
    prefer([&](size_t place) { return is_picture_heading(column(place).name); });
    prefer([&](size_t place) { return !rank_as_label_heading(column(place).name); });
    // Beside a column of bare names, one of whole paths leaves less in doubt.
    const auto name_of_file = [&](size_t place) { return fs::path(column(place).values.front()).filename(); };
    if (std::ranges::all_of(places, [&](size_t place) { return name_of_file(place) == name_of_file(places[0]); }))
      return std::ranges::max(places, {}, [&](size_t place) { return column(place).values.front().size(); });
    ask("it is unclear which column names the pictures", "picture_column", column(places[0]).name);
  }

  std::optional<size_t> find_split() {
    const Places places = free_columns([&](const Column& each) {
      if (rank_as_label_heading(each.name)) return false;
      const std::string heading = join(words_of(each.name), "");
      if (heading.starts_with("split") || heading.ends_with("split") || heading == "partition")
        return !distinct_values(each).empty();
      if (holds_flags(each)) return heading.starts_with("is") && split_in_name(each.name);
      // A class may be called "train", and a note may mention a test, but most rows would not.
      const auto marked = std::ranges::count_if(each.values, [&](const std::string& value) {
        return words_of(value).size() <= 2 && (split_in_name(value) || role_of(value, given_) == Split::kTrain);
      });
      return 2 * marked > std::ranges::count_if(each.values, std::not_fn(is_missing));
    });
    if (places.size() > 1) ask("several columns may give the split", "split_column", column(places[0]).name);
    return places.empty() ? std::nullopt : std::optional(take(places.front()));
  }

  /// The columns of flags, if most rows have one of them set.
  Places find_one_hot() const {
    const Places places = free_columns(holds_flags);
    ptrdiff_t rows_with_one = 0;
    for (size_t row = 0; row < sheet_.lines.size(); ++row) {
      const auto is_set = [&](size_t place) { return to_flag(column(place).values[row]) == true; };
      rows_with_one += std::ranges::count_if(places, is_set) == 1 ? 1 : 0;
    }
    return sheet_.has_headings && places.size() > 1 && is_most(rows_with_one, sheet_.lines.size()) ? places : Places();
  }

  void find_labels() {
    const Places headed = free_columns([](const Column& each) { return rank_as_label_heading(each.name).has_value(); });
    const Places others =
        free_columns([](const Column& each) { return !distinct_values(each).empty() && !is_group_heading(each.name); });
    const Places likely = free_columns([](const Column& each) {
      return repeats(each) && distinct_values(each).size() > 1 && !is_group_heading(each.name);
    });
    const Places one_hot = find_one_hot();
    // Beside a column that may be the label, flags such as male and female need not be.
    if (!one_hot.empty() &&
        (given_.label_column == kOneHot || (headed.empty() && std::ranges::includes(one_hot, likely)))) {
      roles_.labels = one_hot;
    } else if (!headed.empty()) {
      roles_.labels = {
          std::ranges::min(headed, {}, [&](size_t place) { return rank_as_label_heading(column(place).name); })};
    } else if (others.size() == 1 && (given_.label_column.empty() || !sheet_.has_headings)) {
      roles_.labels = others;
      roles_.is_label_assumed = true;
    } else if (for_training_ || (given_.label_column.empty() && !others.empty())) {
      ask("it is unclear which column has the classes", "label_column",
          !one_hot.empty() ? kOneHot : (likely.empty() ? kFolderName : column(likely.front()).name),
          fmt::format("\nWith \"{}\" or \"{}\", the classes come from the pictures' paths.", kFolderName, kFileName));
    }
    for (const size_t place : roles_.labels) take(place);
  }

  /// As a class's name is beside its number.
  bool restates_label(const Column& other) const {
    if (roles_.labels.size() != 1) return false;
    const Column& labels = column(roles_.labels.front());
    std::set<std::pair<std::string_view, std::string_view>> pairs;
    for (size_t row = 0; row < other.values.size(); ++row) pairs.emplace(other.values[row], labels.values[row]);
    return pairs.size() == distinct_values(other).size() && pairs.size() == distinct_values(labels).size();
  }

  std::optional<size_t> find_group() {
    Places plain =
        free_columns([&](const Column& each) { return is_group_heading(each.name) && !restates_label(each); });
    if (plain.size() > 1) std::erase_if(plain, [&](size_t place) { return !repeats(column(place)); });
    if (plain.size() == 1) return take(plain.front());
    const Places possible = free_columns([&](const Column& each) {
      const Values words = words_of(each.name);
      return !words.empty() && words.back() == "id" && repeats(each) && !restates_label(each);
    });
    if (plain.empty() && possible.empty()) return std::nullopt;
    ask("it is unclear which column, if any, has groups of pictures that must stay together, such as patients",
        "group_column", column(plain.empty() ? possible.front() : plain.front()).name,
        fmt::format("\nWith \"{}\", each picture stands alone.", kNoColumn));
  }

  const Sheet& sheet_;
  const OwnLocation& given_;
  bool for_training_;
  /// The columns that have no role yet.
  Places free_;
  ColumnRoles roles_;
};

}  // namespace

ColumnRoles find_roles(const Sheet& sheet, const OwnLocation& given, bool for_training) {
  return RoleFinder(sheet, given, for_training).find();
}

std::optional<bool> to_flag(const std::string& cell) {
  const std::string word = to_lower(cell);
  const std::optional<int64_t> number = to_whole_number(join(split(word, ','), "."));
  if (number == 1 || word == "true") return true;
  if (number == 0 || word == "false") return false;
  return std::nullopt;
}

bool is_missing(const std::string& cell) {
  static const std::set<std::string_view> kMarks{"",    "NA",  "N/A",  "n/a",  "#N/A", "<NA>",
                                                 "NaN", "nan", "NULL", "null", "?"};
  const bool is_spreadsheet_error = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));
  return kMarks.contains(cell) || is_spreadsheet_error;
}

}  // namespace nomp::detail
