// Where the labels of a scatter plot go, so that they cover neither each other nor the points. All is in pixels.
#pragma once

#include <vector>

namespace nomp::detail {

struct Box {
  /// These are the coordinates of the centre.
  double x = 0;
  double y = 0;
  double half_width = 0;
  double half_height = 0;

  /// Returns the area that the two boxes share.
  double overlap(const Box& other) const;
};

struct Mark {
  /// The point, and the reach of its error bars.
  Box bars;
  double label_width;
};

struct LabelPlace {
  Box box{};
  /// Where a line from the point meets the box.
  double anchor_x = 0;
  double anchor_y = 0;
};

/// Places each mark's label inside [0, width] × [0, height], as near its point as the others allow.
std::vector<LabelPlace> place_labels(const std::vector<Mark>& marks, double width, double height);

}  // namespace nomp::detail
