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
  /// This counts the problems that the stage's solver left short of its tolerance.
  uint64_t unconverged = 0;
};

/// This says how an entry was made. It covers every stage behind it, so a record can be written after they are evicted.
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

  /// Returns NOMP_CACHE if that is set, and otherwise `nomp` in the user's cache folder.
  static fs::path default_folder();
  const fs::path& folder() const { return folder_; }
  uint64_t limit() const { return limit_; }
  /// Returns this cache with its limit lowered to what its disk has room for.
  Cache within_free_space() const;
  /// Returns whether the folder is a cache, or is still empty.
  bool is_own_folder() const;

  /// These look only for the entries' files, and do not check them for damage.
  bool has(const Key& key) const;
  bool has_all(const std::vector<Key>& keys) const;
  /// Returns nothing if the entry is missing. A damaged entry is removed, and counts as missing.
  std::optional<Entry> open(const Key& key) const;
  /// Stores the entry, and removes the stage's checkpoints.
  void store(const Key& key, const Provenance& provenance, std::string_view payload) const;
  /// Takes in a copy of an entry's file. Like any entry, it is checked when it is opened.
  void adopt(const Key& key, const fs::path& copy) const;

  std::optional<SealedFile> open_checkpoint(const Key& key, const std::string& name) const;
  void store_checkpoint(const Key& key, const std::string& name, std::string_view bytes) const;

  /// Locks a stage for this run to compute. Returns nothing if another run is computing it.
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
  /// Returns the keys in all leases that are in force.
  std::set<Key> leased() const;

  struct Pruned {
    uint64_t freed = 0;
    uint64_t kept = 0;
  };
  /// Removes what killed runs left, and then entries that no run needs until at most `bytes` remain. Rows of images go
  /// before other results, large entries before small ones, and the least recently used first.
  Pruned prune(uint64_t bytes, bool only_image_rows = false) const;
  /// Prunes so that `bytes` more fit the limit. Returns how many bytes still do not fit, because all else is needed.
  uint64_t make_room(uint64_t bytes) const;

 private:
  /// This is the cache's size when it was last listed, plus what this process has stored since.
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

/// Holds a lease that outlives the process, for queued jobs. It ends when `keys` is empty, or else after a month.
void hold_standing_lease(const Cache& cache, const std::string& name, const std::vector<Key>& keys);

}  // namespace nomp::detail
