// What every kind of plot shares: its text, its colours, and the script around its data.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/results.h"

namespace nomp::detail {

/// Okabe and Ito's colours, which the colour-blind can tell apart, without the yellow that is faint on white.
inline constexpr std::array kColours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"};

// In pixels. The margins are ours, because gnuplot's own squeeze the data when labels are long.
inline constexpr size_t kLetterWidth = 8;
inline constexpr size_t kLineHeight = 20;
inline constexpr size_t kDataWidth = 500;
inline constexpr size_t kBottomMargin = 70;

struct PlotFrame {
  /// Data blocks, the commands that set up the axes, and the parts of the `plot` command.
  std::string data{};
  std::string axes{};
  std::vector<std::string> parts{};
  /// In pixels: the room on the left, the size of the data, and the room on the right.
  size_t left = 0;
  size_t width = 0;
  size_t height = 0;
  size_t right = 0;
};

/// Returns the whole script. It puts the study's title in the SVG.
std::string script_of(const Results& results, const PlotFrame& frame);

std::string in_quotes(std::string_view text);
/// Cuts a label to `longest` letters, since a much longer one would leave no room for the data.
std::string shortened(const std::string& label, size_t longest = 60);
/// Widens a range to make room for markers. The result is never empty, which gnuplot would refuse.
std::pair<double, double> padded(double low, double high);
/// The names of the study's quantities, for an axis.
std::string quantity_names(const Study& study);

}  // namespace nomp::detail
