#include "harness/report/foreign_files.h"

#include <array>

#include "harness/report/plots/plot_script.h"
#include "nomp/base/check.h"
#include "nomp/base/text.h"

namespace nomp::detail {
namespace {

struct OwnFile {
  std::string_view name;
  std::string_view start;
  /// If the start of the file says too little, this mark must stand further down in it.
  std::string_view mark{};
  /// nomp writes the file only after this other one.
  std::string_view after = "study.toml";
};

constexpr std::array kOwnFiles{OwnFile{"study.toml", "# The resolved cells and claims, written by nomp run."},
                               OwnFile{"table.md", "# ", "\n|-"},
                               OwnFile{"table.csv", "row,column,value,spread,"},
                               OwnFile{"table.tex", "\\begin{tab", "\\toprule"},
                               OwnFile{"tidy.csv", "row,column,method,replicate,"},
                               OwnFile{"candidates.csv", "row,column,split,fold,draw,"},
                               OwnFile{"classes.md", "# ", "As CSV: [accuracy by class]"},
                               OwnFile{"classes.csv", "row,column,class,scored,"},
                               OwnFile{"confusion.csv", "row,column,class,taken_for,"},
                               OwnFile{kPlotScript, "# Written by nomp report."},
                               OwnFile{kPlotSvg, "<?xml", "Produced by GNUPLOT", kPlotScript},
                               OwnFile{kPlotPdf, "%PDF", "", kPlotScript}};

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(fs::symlink_status(path, unreadable));
}

bool is_own(const fs::path& folder, const OwnFile& own) {
  if (!fs::is_regular_file(folder / own.name) || !is_there(folder / own.after)) return false;
  const MappedFile file(folder / own.name);
  return file.bytes().empty() ||
         (file.bytes().starts_with(own.start) && file.bytes().find(own.mark) != std::string::npos);
}

}  // namespace

void require_no_foreign_files(const fs::path& results_folder) {
  if (is_there(results_folder) && !fs::is_directory(results_folder))
    refuse("the results would go to {}, which is not a folder: give another --out or --name", results_folder.string());
  std::vector<std::string> foreign;
  for (const OwnFile& own : kOwnFiles) {
    if (is_there(results_folder / own.name) && !is_own(results_folder, own)) foreign.emplace_back(own.name);
  }
  // In a folder of its own, nomp touches only those files in these whose names are its hashes.
  for (const char* name : {"records", "atoms", "ballots"}) {
    if (is_there(results_folder / name) && !is_there(results_folder / "study.toml")) foreign.emplace_back(name);
  }
  if (foreign.empty()) return;
  refuse("{} holds {}, which nomp did not write and must not replace: move that away, or give another --out or --name",
         results_folder.string(), join(foreign));
}

}  // namespace nomp::detail
