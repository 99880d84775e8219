// Real patches and learned dictionaries at the paper's sizes, each made when it is first asked for.
#pragma once

#include <string>

#include "nomp/classify/svm_rows.h"
#include "nomp/network/stack.h"

namespace nomp::detail {

struct Workload {
  Dictionary dictionary;
  Matrix signals;
};

/// CIFAR-10 from NOMP_DATA or `datasets`; its sample will do.
const ImageSet& benchmark_images();

/// 3200 atoms over split patches of 216 values.
const Workload& split_patches();
/// 1600 atoms over patches of 108 values.
const Workload& signed_patches();
/// 6400 sparse atoms over fields of 12,800 values.
const Workload& second_layer();
/// The first layer with the atoms of split_patches().
const Stack& first_layer();

struct SvmWorkload {
  SvmRows rows;
  /// A row for each class against the rest.
  Matrix labels;
};

/// The max-pooled OMP-5 features of 5000 images.
const SvmWorkload& pooled_features();

}  // namespace nomp::detail
