#pragma once

#include <string>

namespace nomp::detail::opencl {

/// The files of kernels/, after the definitions of the constants that they share with the C++ code.
std::string program_source();

}  // namespace nomp::detail::opencl
