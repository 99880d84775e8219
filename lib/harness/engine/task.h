#pragma once

#include "harness/engine/work.h"
#include "nomp/base/fields.h"

namespace nomp::detail {

/// A task is a kind of stage. Its fields are the stage's settings, so they and the inputs must decide its result. Raise
/// its version when its result or the layout of its payload changes.
class Task : public Method {
 public:
  static constexpr std::string_view kFamily = "stage";

  /// Computes the stage, and returns the bytes that the cache is to keep for it.
  virtual std::string run(Work& work) const = 0;

  virtual Product product() const { return Product::kOther; }
  virtual DeviceUse device_use() const { return DeviceUse::kNone; }

  /// Returns a payload for each of the job's stages. A job has several only if they share a pass.
  virtual std::vector<std::string> run_together(Work& work) const;
};

Stage to_stage(Task& task, std::vector<Key> inputs = {}, Settings source = {});
Chosen<Task> to_task(const Stage& stage);

}  // namespace nomp::detail
