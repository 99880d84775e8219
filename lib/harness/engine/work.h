#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/data/loader.h"
#include "harness/engine/cache.h"
#include "nomp/base/device.h"
#include "nomp/error.h"

namespace nomp::detail {

/// An input turned out to be damaged, or was evicted. Computing it again puts that right.
class LostInput : public Error {
 public:
  explicit LostInput(const Key& key) : Error("the cache entry " + key + " is damaged or gone"), key_(key) {}
  const Key& key() const { return key_; }

 private:
  Key key_;
};

/// These are the resources that all jobs of a run share.
struct Context {
  const Cache& cache;
  DataLoader& data;
  uint64_t memory_limit;
  /// This is a name from choose_device. Only a running job opens it, so a machine without it can plan and submit.
  std::string device = "cpu";

  bool has_device() const { return device != "cpu"; }
};

/// This is a running job as its task sees it: one stage, or several that share a pass. Any thread may call it.
class Work {
 public:
  Work(std::span<const Stage> stages, const Context& context, std::function<void(double)> progress)
      : stages_(stages),
        context_(context),
        progress_(std::move(progress)),
        key_(stages.front().key()),
        unconverged_(stages.size()) {}

  std::span<const Stage> stages() const { return stages_; }
  const Stage& stage() const { return stages_.front(); }
  uint64_t memory_limit() const { return context_.memory_limit; }

  Entry input(const Key& key);
  const Dataset& dataset() const { return context_.data.get(DataOptions::from_source(stage().source)); }
  /// Throws if the split's fingerprint is no longer the one that the stage was planned with.
  const ImageSet& images(std::string_view split, const std::string& fingerprint) const;

  void report(double share) const { progress_(reported_ = share); }
  double reported() const { return reported_; }

  /// Counts problems that a solver left short of its tolerance, for the records that rest on one of the job's stages.
  void add_unconverged(size_t count, size_t stage = 0);
  size_t unconverged(size_t stage) const { return unconverged_.at(stage); }

  /// Returns the checkpoint of this name if an earlier run left one. Otherwise it calls `compute`, and may save that.
  std::string checkpointed(const std::string& name, const std::function<std::string()>& compute) const;
  /// Returns whether a result of this size, which took `seconds` to compute, is worth a checkpoint.
  static bool is_worth_saving(double seconds, size_t bytes);
  std::optional<SealedFile> open_checkpoint(const std::string& name) const {
    return context_.cache.open_checkpoint(key_, name);
  }
  void store_checkpoint(const std::string& name, std::string_view bytes) const {
    context_.cache.store_checkpoint(key_, name, bytes);
  }

  /// Returns the receipts of all the stages that this one rests on.
  std::map<Key, Receipt> receipts_behind(const Stage& stage) const;
  /// Returns the devices, other than the CPU, that computed any stage that this job rests on.
  const std::set<std::string>& devices_behind() const { return devices_; }

 private:
  std::span<const Stage> stages_;
  Context context_;
  std::function<void(double)> progress_;
  mutable std::atomic<double> reported_ = 0;
  Key key_;
  std::vector<size_t> unconverged_;
  std::mutex mutex_;
  std::map<Key, std::map<Key, Receipt>> receipts_;
  std::set<std::string> devices_;
};

size_t count_unconverged(const std::map<Key, Receipt>& receipts);

/// Runs the stages as one job and stores their results. Returns by how many bytes the cache is then over its limit,
/// because all that it holds is still needed.
uint64_t run_job(std::span<const Stage> stages, const Context& context, const std::function<void(double)>& progress);

}  // namespace nomp::detail
