// Kills, damage, rivals and a full disk: none may change a number.
#include <csignal>
#include <functional>
#include <thread>

#include "end_to_end/lab.h"
#include "nomp/base/random.h"

namespace nomp::detail {
namespace {

constexpr std::string_view kManyStages = "depth = 2\nvote = 2\nprotocol = { labels_per_class = 8, repeats = 3 }\n";

/// A stage's lock is there from its start until its entry is.
std::set<std::string> kinds_under_way(const Lab& lab) {
  std::set<std::string> kinds;
  for (const fs::path& lock : list_folder(lab / "cache/locks")) {
    if (!fs::exists(lab / "cache/entries" / lock.filename())) kinds.emplace(kind_of(lock.filename().string()));
  }
  return kinds;
}

TEST_CASE_FIXTURE(Lab, "mishaps: killed at twenty random moments, a run ends as an undisturbed one") {
  write_spec(std::string(kManyStages) + std::string(kTwoRows));
  run();
  const std::string undisturbed = table();
  const auto bits = payloads();
  const auto finish = [&] {
    run();
    CHECK(table() == undisturbed);
    CHECK(payloads() == bits);
    forget();
  };
  forget();

  // Moments are counted in finished stages, so that they fall inside the run on a machine of any speed. Whenever the
  // kills have let it get to the end, it starts afresh.
  Random random(1, "kills");
  size_t kills = 0;
  std::set<std::string> kinds;
  for (size_t round = 0; round < 200 && (kills < 20 || kinds.size() < 3); ++round) {
    const size_t moment = std::min(bits.size(), entries().size() + 1 + (random.bits() % 2));
    Process process(run_command(), path());
    wait_until([&] { return entries().size() >= moment; });
    std::this_thread::sleep_for(std::chrono::microseconds(random.bits() % 3000));
    process.signal(SIGKILL);
    const int status = process.wait().status;
    REQUIRE((status == 0 || status == 128 + SIGKILL));
    if (entries().size() == bits.size()) {
      finish();
    } else {
      ++kills;
      kinds.merge(kinds_under_way(*this));
    }
  }
  finish();
  CHECK(kills >= 20);
  CHECK(kinds.size() >= 3);
}

TEST_CASE_FIXTURE(Lab, "mishaps: Ctrl-C gives 130, and the same command goes on from there") {
  run();
  const std::string undisturbed = table();
  const auto all = entries();
  const Key classifier = std::ranges::find(all, "classifier", [](const auto& item) { return kind_of(item.key); })->key;
  forget();
  {
    // While we hold its last stage, the run cannot end before the signal comes.
    const auto claim = Cache(path() / "cache").try_claim(classifier);
    Process process(run_command(), path());
    wait_until([&] { return entries().size() == all.size() - 1; });
    CHECK(Cache(path() / "cache").leased().contains(classifier));
    process.signal(SIGINT);
    const Finished finished = process.wait();
    CHECK(finished.status == 130);
    CHECK_MENTIONS(finished.err, "Interrupted");
    CHECK(Cache(path() / "cache").leased().empty());
  }
  CHECK(computed_by() == Counts{{"classifier", 1}});
  CHECK(table() == undisturbed);
}

TEST_CASE_FIXTURE(Lab, "mishaps: a damaged entry of any kind is computed again") {
  run();
  const std::string sound = table();
  const auto bits = payloads();
  constexpr size_t kFormatAt = std::string_view("nomp cache").size();
  const std::vector<std::function<void(std::string&)>> damages{
      [](std::string& bytes) { bytes.back() ^= 1; }, [](std::string& bytes) { bytes.resize(bytes.size() / 2); },
      [](std::string& bytes) { bytes.clear(); }, [](std::string& bytes) { ++bytes[kFormatAt]; }};
  // An entry is read only when something that follows from it is missing.
  const Words kinds{"whitening", "dictionary", "features", "classifier", "atoms"};
  for (auto kind = kinds.begin(); kind != kinds.end(); ++kind) {
    for (const auto& damage : damages) {
      CAPTURE(*kind);
      for (const Cache::Item& item : entries()) {
        std::string bytes = read_file(item.path);
        damage(bytes);
        if (kind_of(item.key) == *kind) write_file(item.path, bytes);
        if (std::find(kind + 1, kinds.end(), kind_of(item.key)) != kinds.end()) fs::remove(item.path);
      }
      fs::remove_all(path() / "out");
      run();
      CHECK(table() == sound);
      CHECK(payloads() == bits);
    }
  }
}

TEST_CASE_FIXTURE(Lab, "mishaps: two runs share a cache at once") {
  write_spec(std::string(kManyStages) + std::string(kTwoRows));
  run({"--cache", "alone"});
  Process one(run_command({"--name", "one"}), path());
  Process other(run_command({"--name", "other"}), path());
  CHECK(one.wait().status == 0);
  CHECK(other.wait().status == 0);
  CHECK(table("one") == table());
  CHECK(table("other") == table());
  CHECK(payloads() == payloads("alone"));
}

TEST_CASE_FIXTURE(Lab, "mishaps: a full disk is named, and damages nothing") {
  run({"--cache", "roomy", "--name", "roomy"});
  for (const std::string blocks : {"1", "40"}) {
    Words words = run_command();
    words.insert(words.begin(), {"sh", "-c", "ulimit -f " + blocks + " && exec \"$@\"", "sh"});
    const Finished full = run_program(words, path());
    CHECK(full.status == 3);
    CHECK_MENTIONS(full.err, "The disk is full");
  }
  run();
  CHECK(table() == table("roomy"));
  CHECK(payloads() == payloads("roomy"));
  CHECK(list_folder(path() / "cache/entries").size() == entries().size());
}

TEST_CASE_FIXTURE(Lab, "mishaps: one failed cell does not stop the others") {
  // Patches as large as the image: there are only as many as there are images.
  write_spec(R"(data.size = 8
[[row]]
label = "Greedy"
layer.1 = { patch = 8, grid = 1, features = 400 }
[[row]]
label = "Modest"
layer.1.stride = 1
)");
  const Finished finished = run({}, 2);
  CHECK_MENTIONS(finished.err, "only 100 are distinct");
  CHECK_MENTIONS(finished.err, "1 of 2 cells failed");
  CHECK_MENTIONS(table(), "Greedy,,,,,not run,");
  CHECK_MENTIONS(table(), ",reduced,1,");
}

}  // namespace
}  // namespace nomp::detail
