// Which figure a spec asks for, and where its cells stand in it.
#pragma once

#include "harness/spec/presentation.h"
#include "harness/spec/tabulate.h"

namespace nomp::detail {

/// Sets the cell's place in the figure. `settings` are all that the cell was given or has by default.
void place_on_axes(const Presentation& shown, const Settings& settings, Cell& cell);

/// Fills in the study's axes. Refuses settings that make no one figure.
void choose_figure(Table& table);

}  // namespace nomp::detail
