#include "harness/engine/task.h"

#include "harness/data/own/attachments.h"

namespace nomp::detail {

std::vector<std::string> Task::run_together(Work& work) const {
  std::vector<std::string> payloads;
  payloads.push_back(run(work));
  return payloads;
}

Product product_of(std::string_view key) {
  const std::string_view kind = kind_of(key);
  if (!has_method(Task::kFamily, kind)) return Product::kOther;
  return Chosen<Task>(find_method(Task::kFamily, "the stage", kind).make())->product();
}

Stage to_stage(Task& task, std::vector<Key> inputs, Settings source) {
  Fields visit = Fields::writing();
  visit.uses(task.registration());
  task.fields(visit);
  source.merge(locate_files(visit.resolved()));
  return {task.name(), visit.resolved(), std::move(inputs), visit.versions(), std::move(source), 0, task.device_use()};
}

Chosen<Task> to_task(const Stage& stage) {
  attach_files(stage.source);
  Chosen<Task> task(find_method(Task::kFamily, "the stage", stage.kind).make());
  Fields visit = Fields::reading(stage.settings);
  task->fields(visit);
  return task;
}

}  // namespace nomp::detail
