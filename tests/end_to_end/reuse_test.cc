// A run pays only for what changed, and gets the same bits however it came by them.
#include <set>

#include "end_to_end/lab.h"
#include "harness/results/results.h"

namespace nomp::detail {
namespace {

Counts one_stack() { return {{"whitening", 1}, {"dictionary", 1}, {"atoms", 1}, {"features", 2}, {"classifier", 1}}; }

/// Counts the passes over a shard. The stages of one job split its time evenly, so equal times show a shared pass.
size_t count_passes(const Cache& cache) {
  std::set<double> times;
  for (const Cache::Item& item : cache.list()) {
    if (kind_of(item.key) == "features")
      times.insert(cache.open(item.key).value().provenance.receipts.at(item.key).seconds);
  }
  return times.size();
}

uint64_t bytes_held(const Lab& lab) {
  uint64_t bytes = 0;
  for (const Cache::Item& item : lab.entries()) bytes += item.bytes;
  return bytes;
}

TEST_CASE_FIXTURE(Lab, "reuse: one thread and two give the same bits") {
  write_spec("depth = 2\nclassifier.c = [0.1, 1]\nprotocol = { labels_per_class = 8, repeats = 2 }" +
             std::string(kTwoRows));
  const Finished one = run({"--threads", "1", "--cache", "one"});
  const std::string first = table();
  forget();
  CHECK(run({"--threads", "2"}).out == one.out);
  CHECK(table() == first);
  CHECK(payloads() == payloads("one"));
}

TEST_CASE_FIXTURE(Lab, "reuse: comments, titles, labels, touched files and idle settings recompute nothing") {
  CHECK(computed_by() == one_stack());
  edit("base.toml", "layer.2 = { features = 32", "noise.snr = 3\nlayer.2 = { features = 8");
  write_spec("# A remark\ntitle = 'Another'\n[[row]]\nlabel = 'New'");
  for (const fs::path& file : list_folder(path() / "datasets/cifar-10-batches-bin"))
    fs::last_write_time(file, fs::file_time_type::clock::now() + std::chrono::hours(1));
  fs::rename(path() / "datasets", path() / "moved");
  CHECK(computed_by({"--data", "moved"}).empty());
  CHECK(list_folder(path() / "out/spec/records").size() == 1);
  CHECK_MENTIONS(table(), "\nNew,,");
}

TEST_CASE_FIXTURE(Lab, "reuse: a changed setting or seed recomputes what follows from it, and no more") {
  run();
  CHECK(computed_by({"--set", "classifier.c=2"}) == Counts{{"classifier", 1}});
  CHECK(computed_by({"--set", "layer.1.pooling=max"}) == Counts{{"classifier", 1}});
  CHECK(computed_by({"--set", "layer.1.sparsity=5"}) == Counts{{"features", 2}, {"classifier", 1}});
  CHECK(computed_by({"--set", "layer.1.exact=false"}) == Counts{{"features", 2}, {"classifier", 1}});
  CHECK(computed_by({"--set", "layer.1.features=24"}) ==
        Counts{{"dictionary", 1}, {"atoms", 1}, {"features", 2}, {"classifier", 1}});
  CHECK(computed_by({"--set", "seed=2"}) == one_stack());
}

TEST_CASE_FIXTURE(Lab, "reuse: one changed pixel is noticed, even if the file keeps its size and date") {
  const auto change_pixel = [&](const std::string& name) {
    const fs::path file = path() / "datasets/cifar-10-batches-bin" / name;
    const auto date = fs::last_write_time(file);
    std::string bytes = read_file(file);
    bytes.back() ^= 1;
    write_file(file, bytes);
    fs::last_write_time(file, date);
  };
  run();
  change_pixel("test_batch.bin");
  CHECK(computed_by() == Counts{{"features", 1}, {"classifier", 1}});
  change_pixel("data_batch_3.bin");
  CHECK(computed_by() == one_stack());
}

TEST_CASE_FIXTURE(Lab, "reuse: a deeper cell builds on the shallower, with the bits of a shared pass") {
  run();
  CHECK(computed_by({"--set", "depth=2"}) == Counts{{"dictionary", 1}, {"features", 2}, {"classifier", 1}});
  CHECK(computed_by({"--set", "layer.1.sparsity=2"}) == Counts{{"features", 2}, {"classifier", 1}});

  write_spec("row = [{ label = 'A' }, { label = 'B', depth = 2 }, { label = 'C', layer.1.sparsity = 2 }]");
  run({"--cache", "together", "--threads", "1"});
  CHECK(payloads("together") == payloads());
  CHECK(count_passes(Cache(path() / "together")) == 2);
}

TEST_CASE_FIXTURE(Lab, "reuse: --dry-run tells what is left, and writes nothing") {
  CHECK_MENTIONS(run({"--dry-run"}).out, "Estimated cost of 6 stages");
  CHECK(!fs::exists(path() / "cache"));
  CHECK(!fs::exists(path() / "out"));
  run();
  CHECK_MENTIONS(run({"--dry-run"}).out, "Nothing is left to compute.");
  CHECK_MENTIONS(run({"--dry-run", "--set", "layer.1.sparsity=2"}).out, "Estimated cost of 3 stages");
  CHECK(entries().size() == 6);
  CHECK(list_folder(path() / "out").size() == 1);
}

TEST_CASE_FIXTURE(Lab, "reuse: a run ends within --cache-limit, and keeps the results that are small") {
  write_spec("layer.1.grid = 6");
  const Words sweep{"--sweep", "layer.1.sparsity=2,3,4,5", "--name", "spec"};
  run(sweep);
  const std::string unlimited = table();
  const uint64_t limit = bytes_held(*this) * 6 / 10;
  forget();

  Words limited = sweep;
  limited.insert(limited.end(), {"--cache-limit", std::to_string(limit)});
  run(limited);
  CHECK(table() == unlimited);
  CHECK(bytes_held(*this) <= limit);
  CHECK(computed_by(limited).empty());
  CHECK_MENTIONS(run({"--set", "seed=2", "--cache-limit", "10k"}, 2).err, "raise --cache-limit");
}

TEST_CASE_FIXTURE(Lab, "reuse: rows share their passes under a --cache-limit that holds all their features") {
  write_spec("layer.1.grid = 6\n[sweep]\nlayer.1.sparsity = [2, 3, 4, 5]");
  run();
  const uint64_t limit = 4 * bytes_held(*this);
  forget();
  run({"--threads", "1", "--cache-limit", std::to_string(limit)});
  CHECK(count_passes(Cache(path() / "cache")) == 2);
}

TEST_CASE_FIXTURE(Lab, "reuse: cache prune removes features, and with --all whatever no run holds") {
  run();
  CHECK_MENTIONS(nomp({"cache", "list"}).out, "features            2");
  CHECK(nomp({"cache", "prune"}).status == 0);
  CHECK(entries().size() == 4);
  CHECK(computed_by().empty());

  const Key held = entries().front().key;
  {
    Lease lease{Cache(path() / "cache")};
    lease.hold({held});
    CHECK(nomp({"cache", "prune", "--all"}).status == 0);
    REQUIRE(entries().size() == 1);
    CHECK(entries().front().key == held);
  }
  CHECK_MENTIONS(nomp({"cache", "prune", "--all"}).out, "0 B is left");
}

}  // namespace
}  // namespace nomp::detail
