// Dictionaries on a device.
#pragma once

#include <list>

#include "nomp/coding/coding_rule.h"
#include "nomp/coding/encoder.h"
#include "nomp/opencl/rows.h"

namespace nomp::detail::opencl {

/// What a pursuit looks up. Its matrices have a row for each atom.
struct PursuitTables {
  Memory inverse_lengths;
  /// Dense atoms at unit length. Sparse ones are here, as they are, only for pursuits that stop at a residual.
  Memory atom_rows;
  /// The unit atoms' products, with the CPU's bits and in 16 bits. A pursuit of one round needs neither.
  Memory exact_gram;
  Memory rough_gram;
  double product_error = 0;
};

/// The CPU's encoder for a rule, which codes the signals that are handed back. Its tables can take seconds to build, so
/// it is made only when there is such a signal.
struct Fallback {
  CodingRule rule;
  std::unique_ptr<Encoder> encoder;
};

/// One dictionary, and all that is derived from it, for every encoder and stack that has the same atoms. Any thread may
/// call it. The `dictionary` that a call takes is any of those.
class ResidentAtoms {
 public:
  explicit ResidentAtoms(Card& card) : card_(card) {}

  /// Copies the atoms to the device, unless they are there. False if there is no room.
  bool load(const Dictionary& dictionary);

  size_t size() const { return size_; }
  /// The scratch memory that `correlate` takes for each signal.
  size_t correlation_bytes() const;
  /// Dictionary::correlate. Only the products with dense atoms can have another `stride` than the atoms' own.
  Rows correlate(Queue& queue, const Rows& signals, size_t stride = 0) const;

  /// Builds what is missing. Nothing if there is no room, or if an atom's length is beyond kMostScale.
  std::optional<PursuitTables> tables(const Dictionary& dictionary, const PursuitOptions& options);

  /// Coders with the same rule share one. Of those that no coder has, the latest is kept for the next shard.
  std::shared_ptr<Fallback> find_fallback(const CodingRule& rule);
  const Encoder& encoder_of(Fallback& fallback, const Dictionary& dictionary);

 private:
  bool load_sparse(const SparseMatrix& atoms);
  bool load_lengths(const Dictionary& dictionary);
  bool build_gram(const Dictionary& dictionary);

  Card& card_;
  size_t size_ = 0;
  size_t dimension_ = 0;
  Rows dense_;
  /// Sparse atoms, as Bundles has them.
  Memory members_;
  Memory run_starts_;
  Memory steps_;

  /// Guards the building of all above, and of the tables.
  std::mutex mutex_;
  PursuitTables tables_;

  /// A thread that has a queue takes this one. The other is held while waiting for a queue.
  std::mutex cpu_mutex_;
  std::optional<Dictionary> cpu_dictionary_;
  std::list<std::shared_ptr<Fallback>> fallbacks_;
};

/// Keeps the last few dictionaries on the device, since each shard of a run reads the same ones from the cache anew.
class AtomCache {
 public:
  explicit AtomCache(Card& card);

  /// Null if there is no room for the atoms.
  std::shared_ptr<ResidentAtoms> find(const Dictionary& dictionary);

 private:
  /// Forgets the oldest that nothing uses, if there are more than so many of those.
  bool evict(size_t kept);

  Card& card_;
  std::mutex mutex_;
  /// By their checksums, from the least recently asked for.
  std::list<std::pair<uint64_t, std::shared_ptr<ResidentAtoms>>> entries_;
};

}  // namespace nomp::detail::opencl
