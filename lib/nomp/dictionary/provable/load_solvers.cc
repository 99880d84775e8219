#include "nomp/dictionary/provable/load_solvers.h"

#include <dlfcn.h>
#include <sched.h>

#include "nomp/base/check.h"

namespace nomp::detail {
namespace {

/// OpenBLAS starts a thread for each processor that the loading thread may run on, and the solvers use only one. Its
/// environment variable would do the same, but setting that is not safe while other threads run.
void* open_on_one_processor(const char* name) {
  cpu_set_t all{};
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  const bool is_narrowed = sched_getaffinity(0, sizeof all, &all) == 0 && sched_setaffinity(0, sizeof one, &one) == 0;
  void* module = dlopen(name, RTLD_NOW);
  if (is_narrowed) sched_setaffinity(0, sizeof all, &all);
  return module;
}

}  // namespace

const Solvers& load_solvers() {
  static const Solvers* const kLoaded = [] {
    // The run path of whatever this file is linked into leads to it.
    void* module = open_on_one_processor(NOMP_SOLVERS);
    const void* table = module == nullptr ? nullptr : dlsym(module, "nomp_solvers");
    if (table == nullptr) fail("this learner needs {}, beside nomp's libraries: {}", NOMP_SOLVERS, dlerror());
    return static_cast<const Solvers*>(table);
  }();
  return *kLoaded;
}

}  // namespace nomp::detail
