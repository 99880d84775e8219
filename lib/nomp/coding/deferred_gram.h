#pragma once

#include <atomic>
#include <cmath>
#include <functional>
#include <optional>

namespace nomp::detail {

/// No encoder keeps a larger Gram matrix, nor one for fewer signals.
inline constexpr double kMostGramBytes = 1.62e9;
inline constexpr double kLeastGramSignals = 32;

/// A Gram matrix that is built once enough signals have come, or are about to, to pay for it. An encoder must give the
/// same bits with and without it.
template <class Gram>
class DeferredGram {
 public:
  /// The matrix is built after `paying_signals` signals, or at once if that is 0. `forced` means always, or never.
  DeferredGram(double paying_signals, std::optional<bool> forced, std::function<Gram()> build)
      : paying_signals_(paying_signals), build_(std::move(build)) {
    if (forced) paying_signals_ = *forced ? 0 : HUGE_VAL;
    expect(0);
  }

  /// Announces more signals, and builds the matrix if they pay for it. Other threads go on without it meanwhile.
  void expect(size_t signals) {
    if (static_cast<double>(served_ + signals) < paying_signals_ || is_claimed_.exchange(true)) return;
    try {
      ready_ = &gram_.emplace(build_());
    } catch (...) {
      is_claimed_ = false;
      throw;
    }
  }

  bool is_ready() const { return ready_ != nullptr; }
  /// Counts these signals as coded, and returns the matrix, or null if it is not built yet.
  const Gram* serve(size_t signals) {
    served_ += signals;
    return ready_;
  }

 private:
  double paying_signals_;
  std::function<Gram()> build_;
  std::optional<Gram> gram_;
  std::atomic<size_t> served_ = 0;
  std::atomic<bool> is_claimed_ = false;
  std::atomic<const Gram*> ready_ = nullptr;
};

}  // namespace nomp::detail
