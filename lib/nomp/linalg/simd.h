#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nomp::detail {

/// Returns the instruction sets that both this build and this processor have, best first.
std::vector<std::string> instruction_sets();
/// Returns the set that kernels run on. A kernel that is not built for it runs on the next best.
std::string instruction_set();
/// Makes kernels run on `name`, to measure how results vary between processors. Do not call it while a kernel runs.
void use_instruction_set(std::string_view name);

}  // namespace nomp::detail
