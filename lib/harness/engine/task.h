#pragma once

#include "harness/engine/work.h"
#include "nomp/base/fields.h"

namespace nomp::detail {

/// A kind of stage. Its fields are the stage's settings, so they hold all that decides its result but for its inputs.
/// Raise its version too when its payload's layout changes.
class Task : public Method {
 public:
  static constexpr std::string_view kFamily = "stage";

  /// Returns the payload.
  virtual std::string run(Work& work) const = 0;

  virtual Product product() const { return Product::kOther; }
  virtual DeviceUse device_use() const { return DeviceUse::kNone; }

  /// One payload for each of the job's stages. Only stages that share a pass are ever more than one.
  virtual std::vector<std::string> run_together(Work& work) const;
};

Stage to_stage(Task& task, std::vector<Key> inputs = {}, Settings source = {});
Chosen<Task> to_task(const Stage& stage);

}  // namespace nomp::detail
