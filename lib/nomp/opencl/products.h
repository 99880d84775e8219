// The classifiers' large products.
#pragma once

#include "nomp/classify/dense_rows.h"
#include "nomp/linalg/sliced_rows.h"
#include "nomp/opencl/card.h"

namespace nomp::detail::opencl {

/// Device::sliced_rows
std::unique_ptr<SlicedRows> make_sliced_rows(Card& card, size_t rows, bool is_used_often);

/// Device::hold
std::unique_ptr<HeldRows> hold_rows(Card& card, const DenseRows& rows);

}  // namespace nomp::detail::opencl
