#include "harness/spec/idle_settings.h"

#include <algorithm>
#include <set>

#include "harness/spec/candidates.h"
#include "harness/spec/presentation.h"
#include "harness/spec/remedies.h"
#include "harness/spec/sweep.h"
#include "nomp/base/check.h"

namespace nomp::detail {
namespace {

/// One setting as its author wrote it.
struct Written {
  std::string key;
  Value value;
  std::string place;

  /// Whether it reached this cell, and nothing later replaced it.
  bool reaches(const Given& cell) const {
    return cell.values.has(key) && cell.values.at(key) == value && cell.places.at(key) == place;
  }
  bool is_used_by(const Given& cell) const { return applies(key, cell.values); }

  /// `cell` is one that it was meant for.
  std::string complaint(std::string_view where, Given cell) const {
    cell.set(key, value, place);
    return fmt::format("{}: {} applies to no {}. {}", place, key, where, describe_remedies(key, cell.values));
  }
};

/// Without the report's settings, which move no value, and the keys that nomp adds beside those of the user.
std::vector<Written> settings_in(const Given& given) {
  static const std::vector<Declaration> kOfReport = [] {
    Fields visit = Fields::describing();
    Presentation().fields(visit);
    return visit.declarations();
  }();
  std::vector<Written> all;
  for (const auto& [key, value] : given.values.values()) {
    if (is_declared(without_choose(key)) && std::ranges::count(kOfReport, key, &Declaration::key) == 0)
      all.push_back({key, value, given.places.at(key)});
  }
  return all;
}

using CellTest = std::function<bool(const Given&)>;

/// Goes through the spec's measured cells as they are without the command line, with and without [quick].
bool any_cell_as_written(const Spec& spec, const CellTest& test) {
  const std::vector<SweepPoint> points = points_of(spec.sweeps, spec.path);
  const auto any_under = [&](const std::vector<SpecColumn>& columns, const Given& quick) {
    for (const SpecRow& row : spec.rows) {
      for (const SpecColumn& column : columns) {
        const auto passes = [&](const SweepPoint& point) {
          return test(spec.cell(row, column, point.settings).merge(quick));
        };
        if (row.quoted.empty() && std::ranges::any_of(points, passes)) return true;
      }
    }
    return false;
  };
  return any_under(spec.columns_under(false), {}) ||
         (spec.has_quick && any_under(spec.columns_under(true), spec.quick));
}

std::string kind_in(const Given& cell) { return resolve(cell.values).experiment->name(); }

/// Judges what one spec's file sets.
class SpecJudge {
 public:
  SpecJudge(const Selection& selection, Mistakes& mistakes)
      : table_(*selection.table), selected_(selection.cells), mistakes_(mistakes) {
    for (size_t cell = 0; cell < table_.given.size(); ++cell) {
      if (table_.study.cells[cell].quoted.empty()) measured_.push_back(cell);
    }
  }

  void judge() {
    if (measured_.empty()) return;
    const Spec& spec = table_.spec;
    judge_shared(spec.settings, Effect::kRecorded);
    if (table_.is_quick) judge_shared(spec.quick, Effect::kRecorded);
    for (const Sweep& sweep : spec.sweeps) judge_shared(sweep.values.front().setting, Effect::kApplied);
    const std::vector<SpecColumn>& columns = spec.columns_under(table_.is_quick);
    for (const SpecColumn& column : columns) {
      if (columns.size() == 1) {
        judge_shared(column.settings, Effect::kRecorded);
      } else {
        judge_line(column.settings, fmt::format("cell of the column \"{}\"", column.label), &Cell::column);
      }
    }
    for (const SpecRow& row : spec.rows) {
      if (row.quoted.empty()) judge_line(row.settings, fmt::format("cell of the row \"{}\"", row.label), &Cell::row);
    }
  }

 private:
  bool any_cell(const CellTest& test) const {
    return std::ranges::any_of(measured_, [&](size_t cell) { return test(table_.given[cell]); });
  }

  /// For settings that all cells share. One cell that has such a key is enough, even if its row gives another value.
  /// A value that nothing is compared by need only be recorded: to take it out would make the cells' records stale.
  void judge_shared(const Given& given, Effect least) {
    for (const Written& setting : settings_in(given)) {
      // A file that is extended may hold settings for its other users.
      if (mistakes_.are_enough() || !setting.place.starts_with(table_.spec.path.string() + ":")) continue;
      const Effect needed = setting.key.starts_with(kChoose) ? Effect::kApplied : least;
      const auto uses = [&](const Given& cell) { return effect_of(setting.key, cell.values) >= needed; };
      if (!any_cell(uses) && !any_cell_as_written(table_.spec, uses))
        mistakes_.add(setting.complaint("cell", table_.given[measured_.front()]));
    }
  }

  /// Judges the settings of a row or a column. They must take effect, since its label stands for them.
  void judge_line(const Given& given, const std::string& where, std::string Cell::* label) {
    for (const Written& setting : settings_in(given)) {
      if (mistakes_.are_enough()) return;
      if (any_cell([&](const Given& cell) { return setting.reaches(cell) && setting.is_used_by(cell); }) ||
          was_used_before_narrowing(setting, label))
        continue;
      std::optional<Given> reached;
      const auto keep = [&](const Given& cell) { return setting.reaches(cell) && (reached = cell).has_value(); };
      const bool reaches_any = any_cell(keep) || any_cell_as_written(table_.spec, keep);
      // A row that extends another repeats its settings.
      mistakes_.add(reaches_any ? setting.complaint(where, *reached)
                                : fmt::format("{}: {} applies to no {}, because every row overrides it", setting.place,
                                              setting.key, where),
                    setting.place + setting.key + to_literal(setting.value));
    }
  }

  /// The command line, or a spec that extends another, may narrow a table so that some of its settings fall idle. But
  /// another `kind` is another experiment, in which several rows or columns would only seem to differ.
  bool was_used_before_narrowing(const Written& setting, std::string Cell::* label) const {
    std::set<std::string> lines;
    std::set<std::string> kinds;
    for (const size_t cell : selected_) {
      lines.insert(table_.study.cells[cell].*label);
      if (setting.reaches(table_.given[cell])) kinds.insert(kind_in(table_.given[cell]));
    }
    const auto used = [&](const Given& cell) {
      return setting.reaches(cell) && setting.is_used_by(cell) &&
             (lines.size() == 1 || kinds.empty() || kinds.contains(kind_in(cell)));
    };
    for (const Spec* spec = &table_.spec; spec != nullptr; spec = spec->parent.get()) {
      if (any_cell_as_written(*spec, used)) return true;
    }
    return false;
  }

  const Table& table_;
  const std::vector<size_t>& selected_;
  std::vector<size_t> measured_;
  Mistakes& mistakes_;
};

/// A setting on the command line must apply to some selected cell, of any spec in the run.
void judge_command_line(const std::vector<Selection>& selections, Mistakes& mistakes) {
  const auto first = std::ranges::find_if(selections, [](const Selection& each) { return !each.cells.empty(); });
  if (first == selections.end()) return;
  for (const Written& setting : settings_in(first->table->typed)) {
    const auto is_used_in = [&](const Selection& each) {
      return std::ranges::any_of(each.cells, [&](size_t cell) { return setting.is_used_by(each.table->given[cell]); });
    };
    if (std::ranges::none_of(selections, is_used_in))
      mistakes.add(setting.complaint("selected cell", first->table->given[first->cells.front()]));
  }
}

}  // namespace

void refuse_idle_settings(const std::vector<Selection>& selections) {
  Mistakes mistakes;
  for (const Selection& selection : selections) SpecJudge(selection, mistakes).judge();
  judge_command_line(selections, mistakes);
  mistakes.refuse_if_any();
}

}  // namespace nomp::detail
