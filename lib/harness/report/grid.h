// A study's table as lines of plain text, which Markdown, LaTeX and the terminal each escape and draw.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/results.h"

namespace nomp::detail {

struct Grid {
  using Line = std::vector<std::string>;

  /// The head has one line, or a second with each column's quantity.
  std::vector<Line> head{};
  std::vector<Line> body{};
  /// A column is aligned to the right if it holds numbers.
  std::vector<bool> aligns_right{};

  /// Returns whether this line of the body starts a row, in a table whose rows can take several lines.
  bool opens_group(size_t line) const;
};

/// In a narrow table the paper's value and the verdict stand beside ours; in a wide one, beneath. A table `for_latex`
/// is escaped already, has the best of each column in bold, and has no verdicts.
Grid lay_out(const Results& results, bool for_latex = false);

/// Passes every entry through `escape`, and pads it to the width of its column.
Grid align(Grid grid, const std::function<std::string(std::string_view)>& escape);

}  // namespace nomp::detail
