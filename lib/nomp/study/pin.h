#pragma once

#include "nomp/study/results.h"
#include "nomp/study/spec.h"

namespace nomp::detail {

/// Refuses a spec whose rows stand in a file that it extends.
void require_pinnable(const Spec& spec);

/// Rewrites `expect` in the spec's file with the values of those `cells` that have a record. Every other byte stays.
void pin(const Spec& spec, const Results& results, const std::vector<size_t>& cells);

}  // namespace nomp::detail
