#include "harness/engine/slurm/job_file.h"

#include <algorithm>
#include <array>
#include <set>
#include <thread>

#include "nomp/base/check.h"
#include "nomp/base/machine.h"

namespace nomp::detail {
namespace {

constexpr std::string_view kJobFormat = "job 1";
constexpr std::array<std::string_view, 4> kOutcomeNames{"unknown", "done", "lost input", "bad input"};

fs::path outcome_file(fs::path job_file) { return job_file.replace_extension(".outcome"); }

void leave_outcome(const fs::path& job_file, Outcome outcome) {
  write_sealed(outcome_file(job_file), {kJobFormat, kOutcomeNames.at(static_cast<size_t>(outcome))});
}

/// Waits for stages that another run is computing. Claiming in the keys' order keeps two waiting jobs from deadlock.
std::vector<FileLock> claim_uncached(const std::vector<Stage>& stages, const Cache& cache) {
  std::set<Key> keys;
  for (const Stage& stage : stages) keys.insert(stage.key());
  std::vector<FileLock> claims;
  for (const Key& key : keys) {
    while (!cache.has(key)) {
      if (const auto claim = cache.try_claim(key)) {
        claims.push_back(*claim);
        break;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
  }
  return claims;
}

bool has_lost_input(const fs::path& arrays) {
  return std::ranges::any_of(list_folder(arrays), [](const fs::path& array) {
    return std::ranges::any_of(list_folder(array), [](const fs::path& file) {
      return file.extension() == ".outcome" && outcome_of(file) == Outcome::kLostInput;
    });
  });
}

/// Waits for the inputs to appear, unless another task has found one damaged and removed it.
void await_inputs(const std::vector<Stage>& stages, const Cache& cache, const fs::path& arrays) {
  const double end = now() + kSecondsToAppear;
  for (const Stage& stage : stages) {
    while (!cache.has_all(stage.inputs) && now() < end && !has_lost_input(arrays))
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
}

/// Each new submission waits in the queue, so all damage should come to light in one.
void remove_damaged_inputs(const std::vector<Stage>& stages, const Cache& cache) {
  for (const Stage& stage : stages) {
    for (const Key& input : stage.inputs) cache.open(input);
  }
}

}  // namespace

void write_job_file(const fs::path& path, const std::vector<Stage>& stages) {
  ByteWriter writer;
  for (const Stage& stage : stages) stage.write(writer);
  write_sealed(path, {kJobFormat, writer.take()});
}

std::optional<std::vector<Stage>> read_job_file(const fs::path& path) {
  const auto sealed = open_sealed(path);
  if (!sealed || sealed->header != kJobFormat) return std::nullopt;
  std::vector<Stage> stages;
  for (ByteReader reader(sealed->body); !reader.rest().empty();) stages.push_back(Stage::read(reader));
  return stages;
}

void run_job_file(const fs::path& path, const Context& context) {
  auto stages = read_job_file(path);
  if (!stages) refuse("{} is missing, damaged, or not a job file of this version of nomp", path.string());
  const std::vector<FileLock> claims = claim_uncached(*stages, context.cache);
  std::erase_if(*stages, [&](const Stage& stage) { return context.cache.has(stage.key()); });
  await_inputs(*stages, context.cache, path.parent_path().parent_path());
  try {
    if (!stages->empty()) run_job(*stages, context, [](double) {});
  } catch (const LostInput&) {
    remove_damaged_inputs(*stages, context.cache);
    leave_outcome(path, Outcome::kLostInput);
    throw;
  } catch (const InputError&) {
    leave_outcome(path, Outcome::kBadInput);
    throw;
  }
  leave_outcome(path, Outcome::kDone);
}

Outcome outcome_of(const fs::path& job_file) {
  const auto sealed = open_sealed(outcome_file(job_file));
  const auto* name = sealed ? std::ranges::find(kOutcomeNames, sealed->body) : kOutcomeNames.end();
  return name == kOutcomeNames.end() ? Outcome::kUnknown : static_cast<Outcome>(name - kOutcomeNames.begin());
}

}  // namespace nomp::detail
