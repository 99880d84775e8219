#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nomp::detail {

std::string_view build_version();
/// The last commit that touched the code, with "-modified" if the tree differed from it.
std::string_view build_commit();

std::string processor_name();
/// The machine's memory, or its cgroup's limit if that is lower.
uint64_t memory_size();
uint64_t resident_memory();
/// Seconds since some fixed moment.
double now();
/// An environment variable, or nothing if it is not set.
std::string environment_variable(const char* name);

}  // namespace nomp::detail
