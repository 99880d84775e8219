#pragma once

#include "harness/commands.h"
#include "harness/engine/agenda.h"
#include "harness/engine/work.h"
#include "nomp/base/machine.h"
#include "nomp/base/text.h"
#include "nomp/linalg/simd.h"

namespace nomp::commands {

using namespace detail;

inline Cache open_cache(const Resources& resources) {
  const std::string limit =
      resources.cache_limit.empty() ? environment_variable("NOMP_CACHE_LIMIT") : resources.cache_limit;
  return Cache(resources.cache.empty() ? Cache::default_folder() : fs::path(resources.cache),
               limit.empty() ? Cache::kDefaultLimit : parse_size(limit))
      .within_free_space();
}

inline uint64_t memory_limit(const Resources& resources) {
  return resources.memory.empty() ? memory_size() : parse_size(resources.memory);
}

/// The loader caches decoded pictures only if it `may_write`. A cache without room for them only slows the next run.
inline DataLoader open_data(const Resources& resources, const Cache& cache, Progress* progress, bool may_write) {
  PictureCache pictures{.find = [&cache](const std::string& hash) {
    const std::optional<Entry> entry = cache.open("pictures-" + hash);
    return entry ? std::optional(std::string(entry->payload)) : std::nullopt;
  }};
  if (may_write) {
    pictures.keep = [&cache](const std::string& hash, std::string_view bytes) {
      attempt([&] {
        if (cache.make_room(bytes.size()) == 0) cache.store("pictures-" + hash, {}, bytes);
      });
    };
  }
  return DataLoader(resources.data, progress, memory_limit(resources), std::move(pictures));
}

inline void use_chosen_instruction_set() {
  if (const std::string chosen = environment_variable("NOMP_INSTRUCTION_SET"); !chosen.empty())
    use_instruction_set(chosen);
}

}  // namespace nomp::commands
