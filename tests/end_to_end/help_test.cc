#include <algorithm>
#include <iomanip>
#include <sstream>

#include "harness/engine/environment.h"
#include "nomp/base/text.h"
#include "support/checks.h"
#include "support/sandbox.h"

namespace nomp::detail {
namespace {

using Words = std::vector<std::string>;

/// As a shell reads them, up to a pipe.
Words words_of(const std::string& line) {
  Words words;
  std::istringstream stream(line);
  for (std::string word; stream >> std::quoted(word, '\'') && word != "|";) words.push_back(word);
  return words;
}

std::string help_of(const Sandbox& sandbox, Words command) {
  command.emplace_back("--help");
  const Finished finished = sandbox.nomp(command);
  CHECK(finished.status == 0);
  return finished.out;
}

/// Every command and subcommand that the help lists below `parent`.
void find_commands(const Sandbox& sandbox, const Words& parent, std::vector<Words>& found) {
  bool in_list = false;
  for (const std::string& line : split(help_of(sandbox, parent), '\n')) {
    if (in_list && line.find_first_not_of(' ') == 2) {
      Words command = parent;
      command.push_back(words_of(line).front());
      found.push_back(command);
      find_commands(sandbox, command, found);
    }
    in_list = to_lower(line) == "subcommands:" || (in_list && !line.empty());
  }
}

/// In an empty folder a command that parses ends at once, for want of its files.
bool parses(Words words) {
  // Without its catalogue, `data fetch` has no address to go to.
  if (words.front() == "data") words.insert(words.end(), {"--catalogue", "absent.toml"});
  const Finished finished = Sandbox().nomp(words);
  return finished.status == 0 || finished.err.starts_with("nomp: ");
}

TEST_CASE_FIXTURE(Sandbox, "help: every command has an example of itself, whose flags parse") {
  std::vector<Words> commands{{"work"}};
  find_commands(*this, {}, commands);
  for (const Words& listed : {Words{"train"}, Words{"predict"}, Words{"features"}, Words{"cache", "prune"}})
    REQUIRE(std::ranges::count(commands, listed) == 1);
  for (const Words& command : commands) {
    const std::string help = help_of(*this, command);
    INFO(help);
    const size_t at = help.find("\nExample: nomp " + join(command, " "));
    REQUIRE(at != std::string::npos);
    const Words example = words_of(split(help.substr(at + 1), '\n').front());
    CHECK(parses({example.begin() + 2, example.end()}));
  }
  CHECK(!parses({"predict", "m.model", "photos", "--quick"}));
  CHECK(!parses({"features", "m.model", "photos"}));
}

TEST_CASE_FIXTURE(Sandbox, "help: the program says where to start, and its version") {
  CHECK_MENTIONS(help_of(*this, {}), "nomp run ");
  const Finished version = nomp({"--version"});
  CHECK(version.status == 0);
  CHECK(version.out == "nomp " + std::string(build_version()) + " (" + std::string(build_commit()) + ")\n");
}

TEST_CASE("help: the program and the library start without OpenBLAS, and so in 300 MB of address space") {
  for (const fs::path& file : {fs::path(NOMP_PROGRAM), fs::path(NOMP_PROGRAM).replace_filename("libnomp.so")}) {
    const std::string loaded = run_program({"ldd", file}).out;
    CHECK_MENTIONS(loaded, "libtbb");
    CHECK(loaded.find("blas") == std::string::npos);
  }
#ifdef NOMP_SANITIZE
  MESSAGE("skipped: the limit on address space, since AddressSanitizer reserves terabytes");
#else
  CHECK(run_program({"sh", "-c", "ulimit -v 300000 && exec timeout 60 \"$0\" --version", NOMP_PROGRAM}).status == 0);
#endif
}

}  // namespace
}  // namespace nomp::detail
