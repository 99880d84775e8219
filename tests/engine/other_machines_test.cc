// File systems and control groups as clusters have them.
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

#include "harness/engine/cache.h"
#include "nomp/base/cgroup.h"
#include "nomp/base/machine.h"
#include "nomp/base/owner.h"
#include "support/checks.h"

namespace {

std::atomic<bool> has_locks = true;

}  // namespace

/// Takes the place of the C library's in this program.
extern "C" int flock(int file, int operation) noexcept {  // NOLINT(readability-inconsistent-declaration-parameter-name)
  if (has_locks) return static_cast<int>(syscall(SYS_flock, file, operation));
  errno = ENOSYS;
  return -1;
}

namespace nomp::detail {
namespace {

const Key kKey = "features-" + std::string(32, 'a');

void age(const fs::path& file) {
  fs::last_write_time(file, fs::file_time_type::clock::now() - kAbandonedAfter - std::chrono::hours(1));
}

TEST_CASE("cache: without locks, a live run keeps its inputs and the file that it is writing") {
  const struct WithoutLocks {
    WithoutLocks() { has_locks = false; }
    ~WithoutLocks() { has_locks = true; }
  } without_locks;
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  cache.store(kKey, {}, "input");
  {
    Lease lease(cache);
    lease.hold({kKey});
    AtomicFile file(folder / "entries/result");
    cache.prune(0);
    CHECK(cache.has(kKey));
    CHECK_NOTHROW(file.commit());
  }
  cache.prune(0);
  CHECK(!cache.has(kKey));
}

TEST_CASE("cache: a free lock does not show that a run on another node has ended, but a week's silence does") {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  cache.store(kKey, {}, "input");
  const std::string other = (machine_mark()[0] == '0' ? "1" : "0") + unique_name().substr(1);
  const fs::path lease = folder / "leases" / (other + ".keys");
  const fs::path result = folder / "entries" / ("." + other + ".unfinished");
  const fs::path checkpoint = folder / "partial" / kKey / result.filename();
  for (const fs::path& path : {lease, result, checkpoint}) write_sealed(path, {"", kKey});
  write_file(fs::path(lease).replace_extension(".alive"), "");
  cache.store(kKey, {}, "input");
  cache.prune(0);
  CHECK((cache.has(kKey) && fs::exists(result) && fs::exists(checkpoint)));

  for (const fs::path& path : {lease, result, checkpoint}) age(path);
  cache.prune(0);
  CHECK(!(cache.has(kKey) || fs::exists(lease) || fs::exists(result) || fs::exists(checkpoint)));
}

TEST_CASE("cgroups: the lowest limits on the way up count, in either version, and with colons in the path") {
  const TemporaryFolder root;
  const auto put = [&](const std::string& name, std::string_view text) {
    write_file(root / "sys/fs/cgroup" / name, text);
  };
  CHECK(read_quotas(root.path()).cores == UINT64_MAX);
  SUBCASE("version 2") {
    write_file(root / "proc/self/cgroup", "0::/pod:a:b/job\n");
    put("pod:a:b/job/memory.max", "max\n");
    put("pod:a:b/job/cpu.max", "250000 100000\n");
    put("pod:a:b/memory.max", "5000\n");
    put("pod:a:b/cpu.max", "max 100000\n");
  }
  SUBCASE("version 1") {
    write_file(root / "proc/self/cgroup", "4:memory:/a/b\n3:cpu,cpuacct:/a/b\n");
    put("memory/a/b/memory.limit_in_bytes", "5000\n");
    put("memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("cpu,cpuacct/a/b/cpu.cfs_quota_us", "-1\n");
    put("cpu,cpuacct/a/cpu.cfs_quota_us", "300\n");
    for (const char* group : {"a", "a/b"}) put(std::string("cpu,cpuacct/") + group + "/cpu.cfs_period_us", "100\n");
  }
  CHECK(read_quotas(root.path()).memory == 5000);
  CHECK(read_quotas(root.path()).cores == 3);
}

}  // namespace
}  // namespace nomp::detail
