#include "nomp/opencl/atoms.h"

#include "nomp/base/hash.h"
#include "nomp/base/parallel.h"
#include "nomp/coding/pursuit/unit_atoms.h"
#include "nomp/opencl/bundles.h"

namespace nomp::detail::opencl {
namespace {

/// A whitening and the dictionaries of a deep stack.
constexpr size_t kKeptUnused = 6;

uint64_t checksum_of(const Vectors& atoms) {
  const uint64_t shape = checksum(bytes_of(std::array{atoms.rows(), atoms.cols()}));
  if (!atoms.is_sparse()) return checksum(bytes_of(atoms.dense().values()), shape);
  const SparseMatrix& sparse = atoms.sparse();
  return checksum(bytes_of(sparse.values),
                  checksum(bytes_of(sparse.indices), checksum(bytes_of(sparse.starts), shape)));
}

}  // namespace

bool ResidentAtoms::load(const Dictionary& dictionary) {
  const std::lock_guard lock(mutex_);
  if (dense_.memory || steps_) return true;
  size_ = dictionary.size();
  dimension_ = dictionary.dimension();
  if (dictionary.atoms().is_sparse()) return load_sparse(dictionary.atoms().sparse());
  const Rows dense = resident_rows(card_, size_, dimension_);
  if (!dense.memory) return false;
  card_.with_queue([&](Queue& queue) { upload(queue, dictionary.atoms().dense(), 0, size_, dense.memory); });
  dense_ = dense;
  return true;
}

bool ResidentAtoms::load_sparse(const SparseMatrix& atoms) {
  if (std::max(atom_stride(size_) * count_blocks(dimension_), atoms.values.size()) > INT32_MAX) return false;
  const Bundles bundles(atoms);
  const std::span<const Bundles::Steps> steps(bundles.steps.data(), bundles.steps.size());
  const Memory members_memory = card_.hold(std::span(bundles.members).size_bytes());
  const Memory starts_memory = card_.hold(std::span(bundles.run_starts).size_bytes());
  const Memory steps_memory = card_.hold(steps.size_bytes());
  if (!members_memory || !starts_memory || !steps_memory) return false;
  card_.with_queue([&](Queue& queue) {
    queue.upload<int32_t>(bundles.members, members_memory);
    queue.upload<int32_t>(bundles.run_starts, starts_memory);
    queue.upload(steps, steps_memory);
  });
  members_ = members_memory;
  run_starts_ = starts_memory;
  steps_ = steps_memory;
  return true;
}

size_t ResidentAtoms::correlation_bytes() const {
  return sizeof(float) * (atom_stride(size_) + (steps_ ? signal_stride(dimension_) : 0));
}

Rows ResidentAtoms::correlate(Queue& queue, const Rows& signals, size_t stride) const {
  Rows out = scratch_rows(queue, signals.count, size_, stride > 0 ? stride : atom_stride(size_));
  if (!steps_) {
    multiply(queue, signals, 0, dense_, 0, out);
    return out;
  }
  const size_t tiles = round_up(divide_up(signals.count, kTile), kTiles);
  const Memory transposed = queue.scratch(tiles * kTile * signals.row_bytes());
  queue.launch("transpose_tiles", tiles * signals.stride / kRowStep, signals.memory, signals.count, signals.stride,
               transposed);
  queue.launch("sparse_product", tiles / kTiles * out.stride / (kSparseGroup / 32 * kBundle), transposed, signals.count,
               signals.stride, members_, run_starts_, steps_, count_blocks(dimension_), out.memory, out.stride);
  return out;
}

std::optional<PursuitTables> ResidentAtoms::tables(const Dictionary& dictionary, const PursuitOptions& options) {
  const std::lock_guard lock(mutex_);
  if (!tables_.inverse_lengths && !load_lengths(dictionary)) return std::nullopt;
  if (options.residual > 0 && !tables_.atom_rows) {
    const Rows rows = resident_rows(card_, size_, dimension_);
    if (!rows.memory) return std::nullopt;
    card_.with_queue([&](Queue& queue) { upload(queue, dictionary.atoms().sparse(), 0, size_, rows.memory); });
    tables_.atom_rows = rows.memory;
  }
  if (std::min(options.sparsity, dimension_) > 1 && !tables_.exact_gram && !build_gram(dictionary)) return std::nullopt;
  return tables_;
}

bool ResidentAtoms::load_lengths(const Dictionary& dictionary) {
  const UnitAtoms unit(dictionary);
  std::vector<float> inverses(atom_stride(size_));
  for (size_t atom = 0; atom < size_; ++atom) inverses[atom] = unit.inverse_length(atom);
  if (std::ranges::any_of(inverses, [](float x) { return x > kMostScale || (x > 0 && x < 1 / kMostScale); }))
    return false;
  const Memory lengths = card_.hold(inverses.size() * sizeof(float));
  const Rows rows = unit.is_sparse() ? Rows() : resident_rows(card_, size_, dimension_);
  if (!lengths || (!unit.is_sparse() && !rows.memory)) return false;
  card_.with_queue([&](Queue& queue) {
    queue.upload<float>(inverses, lengths);
    if (unit.is_sparse()) return;
    upload(queue, rows,
           [&](size_t atom, std::span<float> out) { std::copy_n(unit.dense_atom(atom), out.size(), out.begin()); });
  });
  tables_ = {lengths, rows.memory, nullptr, nullptr, unit.product_error()};
  return true;
}

bool ResidentAtoms::build_gram(const Dictionary& dictionary) {
  const size_t stride = atom_stride(size_);
  const Memory exact = card_.hold(size_ * stride * sizeof(float));
  const Memory rough = exact ? card_.hold(size_ * stride * sizeof(uint16_t)) : nullptr;
  if (!rough) return false;
  const bool is_sparse = dictionary.atoms().is_sparse();
  const size_t batch = card_.batch_size(size_, correlation_bytes() + (3 * sizeof(float) * signal_stride(dimension_)));
  parallel_blocks(size_, batch, Card::kQueues, [&](size_t first, size_t count) {
    card_.with_queue([&](Queue& queue) {
      Rows products;
      if (is_sparse) {
        const Rows some = upload(queue, dictionary.atoms().sparse(), first, count);
        normalize(queue, some, lengths_of(queue, some), some);
        products = correlate(queue, some);
      } else {
        products = scratch_rows(queue, count, size_, stride);
        queue.launch("dense_gram", divide_up(count, 16) * stride / 16, tables_.atom_rows, size_, dense_.stride, first,
                     count, products.memory, stride);
      }
      queue.launch("store_gram", count, products.memory, stride, first, is_sparse, tables_.inverse_lengths, exact,
                   rough);
    });
  });
  tables_.exact_gram = exact;
  tables_.rough_gram = rough;
  return true;
}

std::shared_ptr<Fallback> ResidentAtoms::find_fallback(const CodingRule& rule) {
  const std::lock_guard lock(cpu_mutex_);
  const auto known = std::ranges::find(fallbacks_, rule, &Fallback::rule);
  const auto found = known != fallbacks_.end() ? *known : fallbacks_.emplace_front(new Fallback{rule, nullptr});
  size_t unused = 0;
  fallbacks_.remove_if([&](const auto& fallback) { return fallback.use_count() == 1 && ++unused > 1; });
  return found;
}

const Encoder& ResidentAtoms::encoder_of(Fallback& fallback, const Dictionary& dictionary) {
  const std::lock_guard lock(cpu_mutex_);
  if (!cpu_dictionary_) cpu_dictionary_.emplace(dictionary.atoms());
  if (!fallback.encoder) fallback.encoder = make_cpu_encoder(*cpu_dictionary_, fallback.rule);
  return *fallback.encoder;
}

AtomCache::AtomCache(Card& card) : card_(card) {
  card.evict = [this] { return evict(0); };
}

std::shared_ptr<ResidentAtoms> AtomCache::find(const Dictionary& dictionary) {
  const uint64_t key = checksum_of(dictionary.atoms());
  std::shared_ptr<ResidentAtoms> atoms;
  {
    const std::lock_guard lock(mutex_);
    auto entry = std::ranges::find(entries_, key, [](const auto& each) { return each.first; });
    if (entry == entries_.end()) entry = entries_.emplace(entry, key, std::make_shared<ResidentAtoms>(card_));
    entries_.splice(entries_.end(), entries_, entry);
    atoms = entry->second;
  }
  evict(kKeptUnused);
  return atoms->load(dictionary) ? atoms : nullptr;
}

bool AtomCache::evict(size_t kept) {
  const std::lock_guard lock(mutex_);
  const auto is_unused = [](const auto& entry) { return entry.second.use_count() == 1; };
  if (static_cast<size_t>(std::ranges::count_if(entries_, is_unused)) <= kept) return false;
  entries_.erase(std::ranges::find_if(entries_, is_unused));
  return true;
}

}  // namespace nomp::detail::opencl
