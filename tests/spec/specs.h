#pragma once

#include <string>
#include <string_view>

#include "harness/spec/tabulate.h"
#include "support/checks.h"

namespace nomp::detail {

/// A folder to write specs into.
class Specs {
 public:
  fs::path write(const fs::path& name, std::string_view text) const {
    write_file(folder_ / name, text);
    return folder_ / name;
  }

  Study study(std::string_view text, const Overrides& overrides = {}) const {
    return tabulate(read_spec(write("spec.toml", text)), overrides).study;
  }
  Settings first_cell(std::string_view text, const Overrides& overrides = {}) const {
    return study(text, overrides).cells.front().settings;
  }
  std::string complaint(std::string_view text, const Overrides& overrides = {}) const {
    return refusal([&] { study(text, overrides); });
  }

 private:
  TemporaryFolder folder_;
};

/// The one line that a spec cannot do without, and then `rest`.
inline std::string on_cifar(std::string_view rest = "") { return "data.name = \"cifar10\"\n" + std::string(rest); }

}  // namespace nomp::detail
