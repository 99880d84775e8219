#pragma once

#include "harness/commands.h"
#include "harness/commands/run.h"
#include "harness/commands/shipped_specs.h"

namespace nomp::commands {

inline detail::RunOptions options_of(const CellArguments& arguments) {
  return {.specs = {detail::find_spec(arguments.spec)},
          .overrides = detail::Overrides{.quick = arguments.quick, .sets = arguments.sets},
          .rows = arguments.rows,
          .columns = arguments.columns};
}

}  // namespace nomp::commands
