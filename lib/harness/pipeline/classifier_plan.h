#pragma once

#include "harness/pipeline/classifier_stage.h"
#include "harness/pipeline/stack_plan.h"

namespace nomp::detail {

/// Tells a task what it learns from, and by which protocol.
void set_training(ClassifierTask& task, const Training& training, const Protocol& protocol, const DataFacts& data);

/// For one fit of rows with so many features, without the memory of the program and its images.
Estimate estimate_classifier(const ClassifierTask& task, const DataOutline& data, double features, double row_nonzeros,
                             bool for_weights = false);

/// Adds the task for each fold and repeat. All else is as in `node`.
std::vector<Key> add_folds(Graph& graph, ClassifierTask& task, const Protocol& protocol, const DataOutline& data,
                           Node node);

/// Adds a stage for each fold and repeat of the protocol, with the features that they need.
std::vector<Key> add_classifier_stages(const StackPlan& stack, const Training& training, const Protocol& protocol);

/// For one of those.
Key add_weights_stage(const StackPlan& stack, const Key& classifier);

}  // namespace nomp::detail
