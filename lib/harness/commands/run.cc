#include "harness/commands/run.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "harness/io/escape.h"
#include "harness/kinds/classification.h"
#include "harness/spec/idle_settings.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

bool matches(const std::string& glob, const std::string& label) {
  return glob == label || fnmatch(glob.c_str(), label.c_str(), 0) == 0;
}

bool is_selected(const std::vector<std::string>& globs, const std::string& label) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, label); });
}

std::vector<size_t> select_cells(const Table& table, const RunOptions& options) {
  std::vector<size_t> selected;
  for (size_t index = 0; index < table.study.cells.size(); ++index) {
    const Cell& cell = table.study.cells[index];
    const bool has_row = index >= table.first_added_cell || is_selected(options.rows, cell.row);
    if (cell.quoted.empty() && has_row && is_selected(options.columns, cell.column)) selected.push_back(index);
  }
  return selected;
}

void require_matches(const std::vector<Run::Part>& parts, std::string_view flag, const std::vector<std::string>& globs,
                     std::vector<std::string> Study::* labels) {
  std::vector<std::string> all;
  for (const auto& part : parts) std::ranges::copy(part.table.study.*labels, std::back_inserter(all));
  for (const std::string& glob : globs) {
    if (std::ranges::any_of(all, [&](const std::string& label) { return matches(glob, label); })) continue;
    refuse("{} {} matches no label.{} There are: {}", flag, shell_quote(glob), suggestion(glob, all), join(all, "; "));
  }
}

/// Results are shared, so the command in them has no path that only this machine knows.
std::string command_of(const Table& table, const RunOptions& options) {
  fs::path spec =
      options.typed_as.contains(table.spec.path) ? fs::path(options.typed_as.at(table.spec.path)) : table.spec.path;
  if (spec.is_absolute()) {
    const fs::path relative = spec.lexically_proximate(fs::current_path());
    spec = *relative.begin() == ".." ? relative.filename() : relative;
  }
  std::vector<std::string> words{"nomp run", shell_quote(spec.lexically_normal().string())};
  words.insert(words.end(), table.study.overrides.begin(), table.study.overrides.end());
  if (options.out.is_relative() && options.out != "out") words.push_back("--out " + shell_quote(options.out.string()));
  if (!options.name.empty()) words.push_back("--name " + shell_quote(options.name));
  return join(words, " ");
}

Run::Part read_part(const fs::path& path, const RunOptions& options) {
  Table table = tabulate(read_spec(path), options.overrides);
  if (!options.name.empty()) table.study.name = options.name;
  if (table.study.name.find('/') != std::string::npos || table.study.name.starts_with('.')) {
    refuse("\"{}\" cannot name a results folder: give --name a plain name, and --out the path", table.study.name);
  }
  table.study.command = command_of(table, options);
  if (!is_utf8(table.study.command))
    refuse("results record their command, so it must be UTF-8: {}", table.study.command);
  const fs::path folder = options.out / table.study.name;
  return {std::move(table), folder};
}

double seconds_alone(const CellPlan& plan, const Context& context) {
  Graph graph;
  const std::vector<Goal> goal{plan.plan_validation(graph), plan.plan(graph)};
  double seconds = 0;
  for (const Job& job : form_jobs(graph, stages_to_run(graph, goal, [](size_t) { return false; }), context))
    seconds += job.estimate.seconds;
  return seconds;
}

/// Pictures come and go, so a record must go stale with them as it does with any other setting.
void note_fingerprint(const DataOptions& data, const Dataset& dataset, Cell& cell) {
  const std::string found = fingerprint_of(dataset);
  require(data.fingerprint.empty() || data.fingerprint == found, "data.fingerprint", to_literal(data.fingerprint),
          "the pictures of {} now give \"{}\"", data.path, found);
  cell.settings.set("data.fingerprint", found);
}

std::map<Key, Receipt> receipts_of(std::span<const Entry> entries) {
  std::map<Key, Receipt> receipts;
  for (const Entry& entry : entries)
    receipts.insert(entry.provenance.receipts.begin(), entry.provenance.receipts.end());
  return receipts;
}

std::vector<StageCost> costs_by_kind(const std::map<Key, Receipt>& receipts) {
  std::vector<StageCost> costs;
  for (const auto& [key, receipt] : receipts) {
    if (costs.empty() || costs.back().kind != kind_of(key)) costs.push_back({std::string(kind_of(key))});
    ++costs.back().stages;
    costs.back().seconds += receipt.seconds;
    costs.back().peak_memory = std::max(costs.back().peak_memory, receipt.peak_memory);
  }
  for (StageCost& cost : costs) cost.seconds = std::round(cost.seconds * 10) / 10;
  return costs;
}

}  // namespace

Run::Run(const RunOptions& options, const Context& context) : context_(context), plan_(options.plan) {
  for (const fs::path& path : options.specs) {
    Part part = read_part(path, options);
    if (const auto other = std::ranges::find(parts_, part.folder, &Part::folder); other != parts_.end()) {
      refuse("{} and {} would both write to {}: run them apart", other->table.spec.path.string(), path.string(),
             part.folder.string());
    }
    parts_.push_back(std::move(part));
  }
  require_matches(parts_, "--row", options.rows, &Study::rows);
  require_matches(parts_, "--column", options.columns, &Study::columns);
  std::vector<Selection> selections;
  for (Part& part : parts_) selections.push_back({&part.table, part.selected = select_cells(part.table, options)});
  refuse_idle_settings(selections);
  Mistakes mistakes;
  for (size_t part = 0; part < parts_.size(); ++part) {
    const std::vector<Cell>& cells = parts_[part].table.study.cells;
    for (size_t index = 0; index < cells.size(); ++index) {
      if (cells[index].quoted.empty()) plan_cell(part, index, mistakes);
    }
  }
  mistakes.refuse_if_any();
}

DataFacts Run::find_data(Cell& cell, const Experiment& experiment, bool selected, bool is_first_trial) {
  if (!experiment.data) return {.is_full = true};
  const DataOptions& data = *experiment.data;
  try {
    const Dataset& dataset = context_.data.get(data);
    if (data.is_own() && is_first_trial) {
      note_fingerprint(data, dataset, cell);
      data_folders_.insert(data.location);
      if (const auto* classifying = dynamic_cast<const Classification*>(&experiment)) {
        const auto& labels = (classifying->protocol.folds ? dataset.train : dataset.test).labels();
        cell.scored_classes = std::set(labels.begin(), labels.end()).size();
      }
    }
    picture_folders_.insert(dataset.searched_folders.begin(), dataset.searched_folders.end());
    DataFacts facts = facts_of(dataset);
    const std::string images = digest_of_images(facts.fingerprints, !experiment.ignores("data.test_per_class"));
    if (!data.is_own() && std::ranges::count(cell.images, images) == 0) cell.images.push_back(images);
    return facts;
  } catch (const MissingData& error) {
    const std::string& name = data.name;
    cell.obstacle = fmt::format("the images of {0} were missing (nomp data fetch {0} brings them)", name);
    if (selected && std::ranges::count(missing_, name, &Missing::name) == 0) missing_.push_back({name, error.what()});
    return facts_from_catalogue(data);
  }
}

void Run::plan_cell(size_t part, size_t index, Mistakes& mistakes) {
  Part& owner = parts_[part];
  const bool selected = std::ranges::binary_search(owner.selected, index);
  Cell& cell = owner.table.study.cells[index];
  CellPlan plan(cell.settings, owner.table.given[index].data_location);
  const std::optional<DataOptions>& data = plan.first().experiment->data;
  bool has_data = false;
  const auto read_data = [&] {
    try {
      for (CellPlan::Trial& trial : plan.trials())
        trial.data = find_data(cell, *trial.experiment, selected, &trial == &plan.first());
      has_data = true;
    } catch (const InputError&) {
      if (selected || !data || !data->is_own()) throw;
      cell.obstacle = fmt::format("the pictures of {} could not be used", data->path);
    }
  };
  const auto check_feasible = [&] {
    try {
      plan.require_feasible();
    } catch (const OptionError& error) {
      // Leaving a cell out is how one runs the rest of a table on less data.
      if (selected) throw;
      cell.obstacle = OptionError(error.key(), error.value(), error.constraint()).what();
      return;
    }
    cell.estimated_seconds = seconds_alone(plan, context_);
  };
  // Every further cell would read the same data again, only to fail again.
  if (!owner.table.check_cell(index, read_data, mistakes)) mistakes.refuse_if_any();
  if (!has_data || !owner.table.check_cell(index, check_feasible, mistakes)) return;
  if (!selected || !cell.obstacle.empty()) return;
  Goal validation = plan.plan_validation(graph_);
  planned_.push_back({part, index, std::move(plan), std::move(validation), BallotBox(owner.folder, graph_, {})});
  goals_.emplace_back();
  plan_goal(goals_.size() - 1);
  owner.goals.push_back(goals_.back());
}

void Run::plan_goal(size_t goal) {
  Planned& task = planned_[goal];
  const CellPlan::Trial& first = task.plan.first();
  const Goal own = plan_ ? plan_(graph_, *first.experiment, first.data) : task.plan.plan(graph_);
  task.ballots = BallotBox(parts_[task.part].folder, graph_, own);
  goals_[goal] = task.validation;
  goals_[goal].insert(goals_[goal].end(), own.begin(), own.end());
}

std::vector<Entry> Run::open_all(const Goal& goal) const {
  std::vector<Entry> entries;
  for (const Key& key : goal) {
    const auto entry = context_.cache.open(key);
    if (!entry) throw LostInput(key);
    entries.push_back(*entry);
  }
  return entries;
}

std::vector<size_t> Run::choose(const Executor& executor, const decltype(GoalEvents::failed)& failed) {
  std::vector<size_t> settled;
  std::vector<size_t> choosing;
  std::vector<Goal> validations;
  for (size_t goal = 0; goal < goals_.size(); ++goal) {
    (planned_[goal].validation.empty() ? settled : choosing).push_back(goal);
    if (!planned_[goal].validation.empty()) validations.push_back(planned_[goal].validation);
  }
  if (choosing.empty()) return settled;
  const auto reached = [&](size_t index) {
    planned_[choosing[index]].plan.choose(open_all(validations[index]));
    settled.push_back(choosing[index]);
  };
  executor(graph_, validations,
           {reached, [&](size_t index, const Failure& failure) { failed(choosing[index], failure); }});
  std::ranges::sort(settled);
  for (const size_t goal : settled) {
    if (!planned_[goal].validation.empty()) plan_goal(goal);
  }
  return settled;
}

bool Run::has_result(size_t node) const {
  const Key& key = graph_[node].key;
  return context_.cache.has(key) ||
         std::ranges::any_of(planned_, [&](const Planned& task) { return task.ballots.has(key); });
}

void Run::require_room() const {
  for (size_t goal = 0; goal < goals_.size(); ++goal) {
    const auto pending = stages_to_run(graph_, goals_[goal], [&](size_t node) { return has_result(node); });
    parts_[planned_[goal].part].table.check_cell(planned_[goal].cell, [&] {
      for (const size_t index : pending) {
        const Node& node = graph_[index];
        if (node.estimate.memory > static_cast<double>(context_.memory_limit)) {
          refuse("the {} would need about {} of memory, but the limit is {}: lower {}, or raise --memory", node.label,
                 format_size(node.estimate.memory), format_size(static_cast<double>(context_.memory_limit)),
                 node.estimate.driven_by);
        }
        double disk = node.estimate.disk;
        for (const size_t input : node.inputs) disk += graph_[input].estimate.disk;
        if (disk > static_cast<double>(context_.cache.limit())) {
          refuse(
              "the {} would need about {} in the cache at once, but its limit is {}: lower {}, or raise --cache-limit "
              "and make room on its disk",
              node.label, format_size(disk), format_size(static_cast<double>(context_.cache.limit())),
              node.estimate.driven_by);
        }
      }
    });
  }
}

void Run::protect_pictures() const {
  for (const Part& part : parts_) {
    const auto holds = [&](const fs::path& folder) { return lies_within(part.folder, folder); };
    const auto is_same = [&](const fs::path& folder) { return holds(folder) && lies_within(folder, part.folder); };
    if (std::ranges::any_of(picture_folders_, holds) || std::ranges::any_of(data_folders_, is_same))
      refuse("the results would go to {}, among the data: give an --out that lies outside it", part.folder.string());
  }
}

void Run::protect_full_records() const {
  std::vector<Results> stored;
  stored.reserve(parts_.size());
  for (const Part& part : parts_) {
    Study on_any_images = part.table.study;
    for (Cell& cell : on_any_images.cells) cell.images.clear();
    stored.push_back(match_records(part.folder, std::move(on_any_images)));
  }
  for (const Planned& task : planned_) {
    const auto& record = stored[task.part].cells[task.cell].record;
    if (!record || !record->full_data || task.plan.first().data.is_full) continue;
    refuse(
        "{} holds a record of {} from the full data, and {} has only a sample or another copy: give another --out or "
        "--name",
        parts_[task.part].folder.string(), name_of(parts_[task.part].table.study.cells[task.cell]),
        context_.data.root().string());
  }
}

Record Run::store(size_t goal) const {
  const Planned& task = planned_[goal];
  const Cell& cell = parts_[task.part].table.study.cells[task.cell];
  const auto& [experiment, data] = task.plan.first();
  const std::vector<Entry> entries = open_all(goals_[goal]);
  const auto receipts = receipts_of(entries);
  Record record{.row = cell.row,
                .column = cell.column,
                .settings = cell.settings,
                .full_data = data.is_full,
                .environment = entries.front().provenance.environment,
                .costs = costs_by_kind(receipts)};
  for (const size_t node : stages_to_run(graph_, goals_[goal], [](size_t) { return false; })) {
    // The picture of the atoms moves no number, so a change to it makes no record stale.
    if (graph_[node].stage.kind != "atoms") record.versions.merge(graph_[node].stage.versions);
  }
  std::string_view atoms;
  if (experiment->data) {
    record.data.merge(data.fingerprints, "fingerprint.")
        .set("images.train", data.outline.train)
        .set("images.test", data.outline.test);
  }
  if (kind_of(goals_[goal].back()) == "atoms") {
    atoms = entries.back().payload;
    record.atoms = atoms_file_name(atoms);
  }
  const auto [mean, details] = task.plan.read(
      std::span(entries).first(entries.size() - (atoms.empty() ? 0 : 1)).subspan(task.validation.size()));
  record.value = mean.value;
  record.spread = mean.spread;
  record.n = mean.n;
  record.details = details;
  if (const size_t unconverged = count_unconverged(receipts); unconverged > 0)
    record.details.set("unconverged", unconverged);
  store_record(parts_[task.part].folder, record, atoms);
  task.ballots.discard();
  return record;
}

std::vector<std::pair<size_t, size_t>> Run::stacks_to_keep(const std::vector<size_t>& goals) const {
  std::vector<std::pair<size_t, size_t>> stacks;
  for (const size_t goal : goals) {
    if (context_.cache.has_all(goals_[goal])) continue;
    for (size_t stack = 0; stack < planned_[goal].ballots.stacks().size(); ++stack) stacks.emplace_back(goal, stack);
  }
  return stacks;
}

std::vector<Failure> Run::execute(const Executor& executor, Progress& progress) {
  protect_pictures();
  protect_full_records();
  for (Part& part : parts_) {
    recall_images(part.folder, part.table.study);
    store_study(part.folder, part.table.study);
  }
  std::vector<Failure> failures;
  const auto cell_of = [&](size_t goal) -> Cell& {
    return parts_[planned_[goal].part].table.study.cells[planned_[goal].cell];
  };
  const auto tell = [&](size_t goal, const std::string& what) {
    progress.say(fmt::format("{}, {}: {}", parts_[planned_[goal].part].table.study.name, name_of(cell_of(goal)), what));
  };
  const auto keep = [&](size_t goal, size_t stack) {
    const BallotBox& ballots = planned_[goal].ballots;
    const auto failure = attempt([&] { ballots.keep(stack, context_.cache); });
    tell(goal, fmt::format("stack {} of {} is done{}", stack + 1, ballots.stacks().size(),
                           failure ? ", but only the cache has it: " + failure->message : ""));
  };

  const auto fail_cell = [&](size_t goal, const Failure& failure) {
    tell(goal, "failed: " + failure.message);
    cell_of(goal).obstacle = "failed: " + failure.message;
    failures.push_back(failure);
  };

  const std::vector<size_t> settled = choose(executor, fail_cell);
  for (const Planned& task : planned_) task.ballots.restore(context_.cache);
  // The stacks' goals come first, so that no ballot is kept after its vote has been counted.
  const auto stacks = stacks_to_keep(settled);
  std::vector<Goal> goals;
  goals.reserve(stacks.size() + goals_.size());
  for (const auto& [goal, stack] : stacks) goals.push_back(planned_[goal].ballots.stacks()[stack]);
  for (const size_t goal : settled) goals.push_back(goals_[goal]);

  const auto reached = [&](size_t index) {
    if (index < stacks.size()) {
      std::apply(keep, stacks[index]);
      return;
    }
    const size_t goal = settled[index - stacks.size()];
    tell(goal, fmt::format("{:.{}f}", store(goal).value, cell_of(goal).quantity.decimals));
  };
  const auto failed = [&](size_t index, const Failure& failure) {
    // A stack's failure is its vote's too.
    if (index >= stacks.size()) fail_cell(settled[index - stacks.size()], failure);
  };
  executor(graph_, goals, {reached, failed});
  for (const Part& part : parts_) store_study(part.folder, part.table.study);
  return failures;
}

}  // namespace nomp::detail
