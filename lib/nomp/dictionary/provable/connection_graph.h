// What the clustering of Arora, Ge and Moitra has in common with that of Agarwal, Anandkumar and Netrapalli: a graph
// that joins signals which seem to share an atom, and the way from clusters in it to atoms.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "nomp/dictionary/provable/support_fit.h"

namespace nomp::detail {

/// A set of the graph's signals.
class SignalSet {
 public:
  explicit SignalSet(size_t signals = 0) : words_((signals + 63) / 64) {}

  void insert(size_t signal) { words_[signal / 64] |= uint64_t{1} << (signal % 64); }
  bool contains(size_t signal) const { return ((words_[signal / 64] >> (signal % 64)) & 1) != 0; }
  std::vector<size_t> members() const;
  size_t size() const { return count_shared(*this); }
  size_t count_shared(const SignalSet& other) const;
  SignalSet shared_with(SignalSet other) const;

 private:
  std::vector<uint64_t> words_;
};

class ConnectionGraph {
 public:
  using Edge = std::pair<size_t, size_t>;

  /// Takes the sparsity, the number of atoms and the seed from `options`.
  ConnectionGraph(const Vectors& signals, const SupportLearner& options);

  size_t size() const { return signals_.rows(); }
  const SignalSet& neighbours(size_t signal) const { return neighbours_[signal]; }
  SignalSet common_neighbours(Edge edge) const { return neighbours_[edge.first].shared_with(neighbours_[edge.second]); }
  /// Draws enough random edges to meet every atom, or none if the graph has none.
  std::vector<Edge> draw_edges() const;

  /// Returns the share of the set's pairs that are joined, lowered for a small set, which chance easily joins.
  double tightness(const SignalSet& set) const;

  /// Takes the first singular vector of each cluster in turn as an atom, unless it is near an earlier one, until there
  /// are enough. Random atoms make up for a shortfall.
  Vectors atoms_of(const std::vector<SignalSet>& clusters) const;

 private:
  std::vector<float> first_singular_vector(const std::vector<size_t>& members) const;

  DictionaryOptions options_;
  /// These signals are scaled to unit length.
  Matrix signals_;
  std::vector<SignalSet> neighbours_;
};

}  // namespace nomp::detail
