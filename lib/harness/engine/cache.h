#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/engine/sealed_file.h"
#include "harness/engine/stage.h"

namespace nomp::detail {

struct Receipt {
  double seconds;
  uint64_t peak_memory;
  /// The problems that the stage's solver left short of its tolerance.
  uint64_t unconverged = 0;
};

/// Where an entry came from. It covers all stages that led to it, so a record outlives their eviction.
struct Provenance {
  std::map<Key, Receipt> receipts{};
  Settings environment{};
};

struct Entry {
  Provenance provenance;
  std::string_view payload;
  MappedFile file;
};

/// A folder of results by key, which any number of runs may share.
///
///     entries/KEY         a finished stage
///     partial/KEY/NAME    checkpoints of an unfinished one
///     locks/KEY           held by whoever is computing it
///     leases/NAME         the keys that some run still needs
class Cache {
 public:
  static constexpr uint64_t kDefaultLimit = uint64_t{30} << 30;

  explicit Cache(const fs::path& folder, uint64_t limit = kDefaultLimit)
      : folder_(fs::absolute(folder)), limit_(limit) {}

  /// NOMP_CACHE, or else `nomp` in the user's cache folder.
  static fs::path default_folder();
  const fs::path& folder() const { return folder_; }
  uint64_t limit() const { return limit_; }
  /// The same cache, with its limit lowered to what its disk has room for.
  Cache within_free_space() const;
  /// Whether the folder is a cache, or has nothing in it yet.
  bool is_own_folder() const;

  /// Without checking it for damage.
  bool has(const Key& key) const;
  bool has_all(const std::vector<Key>& keys) const;
  /// Nothing if it is missing. A damaged entry is removed, and is missing from then on.
  std::optional<Entry> open(const Key& key) const;
  /// Also drops the stage's checkpoints.
  void store(const Key& key, const Provenance& provenance, std::string_view payload) const;
  /// Takes in a copy of an entry's file. Like any entry, it is checked when it is opened.
  void adopt(const Key& key, const fs::path& copy) const;

  std::optional<SealedFile> open_checkpoint(const Key& key, const std::string& name) const;
  void store_checkpoint(const Key& key, const std::string& name, std::string_view bytes) const;

  /// Nothing if another run is computing the stage.
  std::optional<FileLock> try_claim(const Key& key) const { return FileLock::try_acquire(folder_ / "locks" / key); }

  struct Item {
    Key key;
    fs::path path;
    bool is_partial;
    Product product;
    uint64_t bytes;
    fs::file_time_type last_used;
  };
  std::vector<Item> list() const;
  /// The keys in all leases that are in force.
  std::set<Key> leased() const;

  struct Pruned {
    uint64_t freed = 0;
    uint64_t kept = 0;
  };
  /// Removes what killed runs left, and then what no run needs until at most `bytes` remain: features before the
  /// small results that they went into, and the least recently used first.
  Pruned prune(uint64_t bytes, bool only_image_rows = false) const;
  /// Prunes so that `bytes` more fit the limit. Returns by how much they do not, because all else is needed.
  uint64_t make_room(uint64_t bytes) const;

 private:
  /// What it held when it was last listed, with what this process has stored since.
  struct SizeEstimate {
    std::mutex mutex;
    uint64_t bytes = 0;
    double trusted_until = 0;
  };

  fs::path folder_;
  uint64_t limit_;
  std::shared_ptr<SizeEstimate> size_ = std::make_shared<SizeEstimate>();
};

/// Keeps entries from being evicted for as long as this process lives.
class Lease {
 public:
  explicit Lease(const Cache& cache);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  void hold(const std::vector<Key>& keys);

 private:
  fs::path path_;
  std::optional<FileLock> alive_;
  std::vector<Key> held_;
};

/// A lease that outlives the process, for queued jobs. No keys ends it; a forgotten one ends after a month.
void hold_standing_lease(const Cache& cache, const std::string& name, const std::vector<Key>& keys);

}  // namespace nomp::detail
