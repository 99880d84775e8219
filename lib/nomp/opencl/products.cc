#include "nomp/opencl/products.h"

#include "nomp/base/parallel.h"
#include "nomp/opencl/rows.h"

namespace nomp::detail::opencl {
namespace {

/// A classifier leaves this much of the resident memory to the dictionaries of stages that run beside it.
size_t spare_bytes(const Card& card) { return card.resident_limit() / 4; }

/// The slices that find room stay on the device. The others are read again for each product.
class Slices final : public SlicedRows {
 public:
  Slices(Card& card, size_t rows, bool is_used_often) : card_(card), rows_(rows), is_used_often_(is_used_often) {}

  void add_slice(size_t first_row, size_t cols, Access read) override {
    Slice slice{first_row, cols, std::move(read), {}};
    if (is_used_often_) slice.held = resident_rows(card_, rows_ - first_row, cols, spare_bytes(card_));
    if (slice.held.memory) card_.with_queue([&](Queue& queue) { slice.upload_from(first_row, queue, slice.held); });
    slices_.push_back(std::move(slice));
  }

  void add_products(Range rows, const SlicedRows& other, Range cols, float sign, const Sums& sums) const override {
    // The sums of a block take most of a batch's memory, and its parts of two slices the rest.
    const size_t most_sums = std::min<size_t>(card_.batch_bytes() / 2 / sizeof(float), 8 << 20);
    const size_t width = std::min({cols.count, size_t{8192}, round_up(most_sums / 1024, kTile)});
    const size_t height = round_up(most_sums / std::max(width, slices_.front().cols), kTile);
    const size_t across = divide_up(cols.count, width);
    parallel_blocks(divide_up(rows.count, height) * across, 1, Card::kQueues, [&](size_t block, size_t /*count*/) {
      const auto part = [](Range whole, size_t size, size_t number) {
        return Range{whole.first + (number * size), std::min(size, whole.count - (number * size))};
      };
      card_.with_queue([&](Queue& queue) {
        add_block(queue, part(rows, height, block / across), dynamic_cast<const Slices&>(other),
                  part(cols, width, block % across), sign, sums);
      });
    });
  }

 private:
  struct Slice {
    size_t first_row;
    size_t cols;
    Access read;
    Rows held;

    void upload_from(size_t first, Queue& queue, const Rows& to) const {
      upload(queue, to, [&](size_t row, std::span<float> values) { read(first + row, values); });
    }

    /// Rows on the device that have this range, and where it starts among them.
    std::pair<Rows, size_t> find(Queue& queue, Range range) const {
      if (held.memory) return {held, range.first - first_row};
      Rows some = scratch_rows(queue, range.count, cols, signal_stride(cols));
      upload_from(range.first, queue, some);
      return {std::move(some), 0};
    }
  };

  void add_block(Queue& queue, Range rows, const Slices& other, Range cols, float sign, const Sums& sums) const {
    const Rows block = scratch_rows(queue, rows.count, cols.count, signal_stride(cols.count));
    upload(queue, block, [&](size_t row, std::span<float> values) {
      sums.load ? sums.load(rows.first + row, cols.first, values) : std::fill(values.begin(), values.end(), 0.0F);
    });
    for (size_t i = 0; i < slices_.size(); ++i) {
      const auto [left, first_left] = slices_[i].find(queue, rows);
      const auto [right, first_right] = other.slices_[i].find(queue, cols);
      opencl::multiply(queue, left, first_left, right, first_right, block, sign);
    }
    download(queue, block,
             [&](size_t row, std::span<float> values) { sums.store(rows.first + row, cols.first, values); });
  }

  Card& card_;
  size_t rows_;
  bool is_used_often_;
  std::vector<Slice> slices_;
};

/// In as many parts as the device's largest buffer makes necessary.
class Held final : public HeldRows {
 public:
  Held(Card& card, size_t count, std::vector<Rows> parts) : card_(card), count_(count), parts_(std::move(parts)) {}

  Matrix multiply(const Matrix& vectors) const override {
    return apply("multiply_rows", vectors, count_, [](const Rows& part) { return part.count; });
  }
  Matrix combine(const Matrix& coefficients) const override {
    return apply("combine_rows", coefficients, parts_.front().cols, [](const Rows& part) { return part.cols; });
  }

 private:
  /// Both kernels take the same arguments. `items_of` says how many work-items a part needs for five vectors.
  Matrix apply(const char* kernel, const Matrix& vectors, size_t out_cols, size_t (*items_of)(const Rows&)) const {
    Matrix results(vectors.rows(), out_cols);
    const size_t batch = std::max<size_t>(5, card_.batch_bytes() / sizeof(float) / (vectors.cols() + out_cols));
    parallel_blocks(vectors.rows(), batch, Card::kQueues, [&](size_t first_vector, size_t count) {
      card_.with_queue([&](Queue& queue) {
        const Rows given = upload(queue, vectors, first_vector, count);
        const Rows out = scratch_rows(queue, count, out_cols, signal_stride(out_cols));
        for (size_t first = 0; const Rows& part : parts_) {
          queue.launch(kernel, divide_up(items_of(part), kGroup) * divide_up(count, 5), part.memory, first, part.count,
                       part.cols, part.stride, given.memory, count, out.memory, signal_stride(count_));
          first += part.count;
        }
        download(queue, out, results.row(first_vector).data());
      });
    });
    return results;
  }

  Card& card_;
  size_t count_;
  std::vector<Rows> parts_;
};

}  // namespace

std::unique_ptr<SlicedRows> make_sliced_rows(Card& card, size_t rows, bool is_used_often) {
  return std::make_unique<Slices>(card, rows, is_used_often);
}

std::unique_ptr<HeldRows> hold_rows(Card& card, const DenseRows& rows) {
  const size_t count = rows.rows.size();
  const size_t fitting = std::min<size_t>(card.device().most_buffer_bytes, card.resident_limit() / 4) /
                         (signal_stride(rows.cols) * sizeof(float));
  // A block of rows is one chain, so no part may end inside one.
  const size_t most = fitting / DenseRows::kCombinedRows * DenseRows::kCombinedRows;
  if (count == 0 || most == 0) return nullptr;
  std::vector<Rows> parts;
  for (size_t first = 0; first < count; first += most) {
    if (!parts.emplace_back(resident_rows(card, std::min(most, count - first), rows.cols, spare_bytes(card))).memory)
      return nullptr;
  }
  card.with_queue([&](Queue& queue) {
    for (size_t i = 0; i < parts.size(); ++i) {
      upload(queue, parts[i], [&](size_t row, std::span<float> values) {
        std::copy_n(rows.rows[(i * most) + row], rows.cols, values.begin());
      });
    }
  });
  return std::make_unique<Held>(card, count, std::move(parts));
}

}  // namespace nomp::detail::opencl
