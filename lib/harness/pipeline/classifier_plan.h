#pragma once

#include "harness/pipeline/classifier_stage.h"
#include "harness/pipeline/stack_plan.h"

namespace nomp::detail {

/// Tells a task what it learns from, and by which protocol.
void set_training(ClassifierTask& task, const Training& training, const Protocol& protocol, const DataFacts& data);

/// Estimates a classifier stage on rows of this many features. The memory of the program and its images is left out.
Estimate estimate_classifier(const ClassifierTask& task, const DataOutline& data, double features, double row_nonzeros,
                             bool for_weights = false);

/// Adds a stage of the task for each fold and repeat. Their inputs, label and estimate are those of `node`.
std::vector<Key> add_folds(Graph& graph, ClassifierTask& task, const Protocol& protocol, const DataOutline& data,
                           Node node);

/// Adds a stage for each fold and repeat of the protocol, with the features that they need.
std::vector<Key> add_classifier_stages(const StackPlan& stack, const Training& training, const Protocol& protocol);

/// Adds the stage that yields the weights of one such classifier.
Key add_weights_stage(const StackPlan& stack, const Key& classifier);

}  // namespace nomp::detail
