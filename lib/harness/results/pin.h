#pragma once

#include "harness/results/results.h"
#include "harness/spec/tabulate.h"

namespace nomp::detail {

/// Refuses a spec with a sweep.
void require_pinnable(const Spec& spec);

/// Rewrites `expect` in the spec's file with the values of those `cells` that have a record, and on own data
/// `expect_classes`. An inherited row gets a [[pin]] for them. Every other byte stays.
void pin(const Table& table, const Results& results, const std::vector<size_t>& cells);

}  // namespace nomp::detail
