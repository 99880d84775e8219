#pragma once

#include "nomp/network/device_pass.h"
#include "nomp/opencl/atoms.h"

namespace nomp::detail::opencl {

/// Device::prepare_pass
std::unique_ptr<DevicePass> make_pass(Card& card, AtomCache& cache, const Stack& stack, Shape image,
                                      std::span<const Tap> taps);

}  // namespace nomp::detail::opencl
