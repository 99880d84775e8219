#include "harness/engine/cache.h"

#include "support/checks.h"

namespace nomp::detail {
namespace {

Key key_of(const std::string& kind, int number) { return Stage{kind, Settings().set("number", number)}.key(); }

struct Shelf {
  TemporaryFolder folder;
  Cache cache{folder.path()};

  fs::path path_of(const Key& key) const { return folder / "entries" / key; }
  Key add(const std::string& kind, int hours_old) const {
    const Key key = key_of(kind, hours_old);
    cache.store(key, {}, std::string(1000, 'x'));
    fs::last_write_time(path_of(key), fs::file_time_type::clock::now() - std::chrono::hours(hours_old));
    return key;
  }
};

TEST_CASE("cache: a key follows settings, inputs and versions, but not where the data lies") {
  const Stage stage{"features", Settings().set("seed", 1), {"a", "b"}, Settings().set("stage.features", 1)};
  std::vector<Stage> changed(5, stage);
  changed[0].settings.set("seed", 2);
  changed[1].inputs = {"b", "a"};
  changed[2].versions.set("stage.features", 2);
  changed[3].kind = "dictionary";
  changed[4].source.set("name", "elsewhere");
  for (size_t i = 0; i < 4; ++i) CHECK(changed[i].key() != stage.key());
  CHECK(changed[4].key() == stage.key());
}

TEST_CASE_FIXTURE(Shelf, "cache: an entry comes back whole, or not at all") {
  const Key key = key_of("features", 1);
  cache.store(key, {{{key, {1.5, 7}}}, Settings().set("commit", "abc")}, "payload");
  const auto entry = cache.open(key);
  REQUIRE(entry);
  CHECK(entry->payload == "payload");
  CHECK(entry->provenance.receipts.at(key).seconds == 1.5);
  CHECK(entry->provenance.environment.text("commit") == "abc");

  const std::string whole = read_file(path_of(key));
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 0x40;
    CHECK(!unseal(flipped));
    CHECK(!unseal(whole.substr(0, at)));
  }
  const Key other = key_of("features", 2);
  fs::copy(path_of(key), path_of(other));
  CHECK(!cache.open(other));
  CHECK(!cache.has(other));
}

TEST_CASE_FIXTURE(Shelf, "cache: checkpoints last until their stage is stored") {
  const Key key = key_of("dictionary", 1);
  cache.store_checkpoint(key, "rounds", "half");
  CHECK(!cache.has(key));
  CHECK(cache.open_checkpoint(key, "rounds").value().body == "half");
  cache.store(key, {}, "all");
  CHECK(!cache.open_checkpoint(key, "rounds"));
}

TEST_CASE_FIXTURE(Shelf, "cache: eviction takes features first, and the least recently used of them") {
  const Key dictionary = add("dictionary", 9);
  const Key reread = add("features", 8);
  const Key unused = add("features", 2);
  CHECK(cache.open(reread));
  cache.prune(2500);
  CHECK(!cache.has(unused));
  CHECK(cache.has(reread));
  cache.prune(1500);
  CHECK(!cache.has(reread));
  CHECK(cache.has(dictionary));
}

TEST_CASE_FIXTURE(Shelf, "cache: eviction spares what is leased, and files that are not its own") {
  const Key running = add("features", 1);
  const Key queued = add("features", 2);
  write_file(folder / "entries/thesis.tex", "mine");
  hold_standing_lease(cache, "queue", {queued});
  {
    Lease lease(cache);
    lease.hold({running});
    CHECK(cache.prune(0).freed == 0);
  }
  cache.prune(0);
  CHECK(!cache.has(running));
  CHECK(cache.has(queued));
  fs::last_write_time(folder / "leases/queue.standing", fs::file_time_type::clock::now() - std::chrono::days(31));
  CHECK(cache.prune(0).kept == 0);
  CHECK(read_file(folder / "entries/thesis.tex") == "mine");
}

TEST_CASE_FIXTURE(Shelf, "cache: the limit follows the room on the disk, and results are made room for within it") {
  const uint64_t free = fs::space(folder.path()).available;
  const uint64_t limit = Cache(folder / "not yet", UINT64_MAX).within_free_space().limit();
  CHECK(limit > free / 2);
  CHECK(limit < free);
  const Cache small = Cache(folder.path(), 2500).within_free_space();
  CHECK(small.limit() == 2500);
  for (int i = 0; i < 5; ++i) {
    CHECK(small.make_room(1100) == 0);
    add("features", i);
    CHECK(cache.list().size() == std::min(i + 1, 2));
  }
}

}  // namespace
}  // namespace nomp::detail
