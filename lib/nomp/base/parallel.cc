#include "nomp/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "nomp/base/buffer.h"
#include "nomp/base/cgroup.h"
#include "nomp/base/device.h"
#include "nomp/base/in_order.h"

namespace nomp::detail {

namespace {

thread_local const std::atomic<bool>* stop_of_thread = nullptr;
thread_local const Device* device_of_thread = nullptr;

/// Gives a variable another value for as long as this lives.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), outer_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  ~Override() { variable_ = outer_; }

 private:
  T& variable_;
  T outer_;
};

/// `work`, such that any thread runs it with the stop and the device of this one.
template <class Work>
auto with_surroundings(const Work& work) {
  return [&work, stop = stop_of_thread, device = device_of_thread](const auto&... arguments) {
    const Override its_stop(stop_of_thread, stop);
    const Override its_device(device_of_thread, device);
    stop_if_asked();
    work(arguments...);
  };
}

/// Runs one of TBB's loops, and returns only if all of it has run.
template <class Loop>
void run_whole(const Loop& loop) {
  tbb::task_group_context context;
  // Isolation keeps a waiting thread from stealing outer work, which would reuse its thread-local scratch or bury
  // this loop under a whole other stage.
  tbb::this_task_arena::isolate([&] { loop(context); });
  // TBB ends a loop silently when work beside it has thrown, and what that leaves must not pass for a result. The loop
  // that they are both part of throws that first exception, and not this one.
  if (context.is_group_execution_cancelled()) throw Stopped();
  stop_if_asked();
}

}  // namespace

void with_stop(const std::atomic<bool>* stop, const std::function<void()>& work) {
  const Override its_stop(stop_of_thread, stop);
  stop_if_asked();
  work();
}

void with_device(const Device* device, const std::function<void()>& work) {
  const Override its_device(device_of_thread, device);
  work();
}

const Device* current_device() { return device_of_thread; }

const std::atomic<bool>* current_stop() { return stop_of_thread; }

void stop_if_asked() {
  if (stop_of_thread != nullptr && *stop_of_thread) throw Stopped();
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  run_whole(
      [&](tbb::task_group_context& context) { tbb::parallel_for(size_t{0}, count, with_surroundings(body), context); });
}

void parallel_blocks(size_t count, size_t block, const std::function<void(size_t, size_t)>& body) {
  parallel_for(divide_up(count, block), [&](size_t i) { body(i * block, std::min(block, count - (i * block))); });
}

void parallel_blocks(size_t count, size_t block, size_t at_once, const std::function<void(size_t, size_t)>& body) {
  std::atomic<size_t> next = 0;
  parallel_for(std::min(at_once, divide_up(count, block)), [&](size_t /*worker*/) {
    try {
      for (size_t first = 0; (first = next.fetch_add(block)) < count; stop_if_asked())
        body(first, std::min(block, count - first));
    } catch (...) {
      next = count;
      throw;
    }
  });
}

void parallel_in_order(size_t count, size_t block, size_t at_once,
                       const std::function<InOrder(size_t, size_t)>& begin) {
  size_t next = 0;
  const auto cut = [&](tbb::flow_control& flow) {
    if (next >= count) flow.stop();
    return std::exchange(next, next + block);
  };
  const auto begin_into = [&](size_t first, InOrder* rest) { *rest = begin(first, std::min(block, count - first)); };
  // TBB never destroys the items of a cancelled pipeline, so they live here and only their addresses travel.
  std::vector<InOrder> waiting(at_once);
  const auto start = [&, surrounded = with_surroundings(begin_into)](size_t first) {
    InOrder* rest = &waiting[first / block % at_once];
    try {
      surrounded(first, rest);
    } catch (...) {
      *rest = [thrown = std::current_exception()] { std::rethrow_exception(thrown); };
    }
    return rest;
  };
  const auto end = [](InOrder* rest) { std::exchange(*rest, nullptr)(); };
  run_whole([&](tbb::task_group_context& context) {
    tbb::parallel_pipeline(
        at_once,
        tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, cut) &
            tbb::make_filter<size_t, InOrder*>(tbb::filter_mode::parallel, start) &
            tbb::make_filter<InOrder*, void>(tbb::filter_mode::serial_in_order, with_surroundings(end)),
        context);
  });
}

void with_threads(size_t threads, const std::function<void()>& work) {
  static const uint64_t kQuota = read_quotas().cores;
  if (threads == 0 && kQuota < thread_count()) threads = kQuota;
  if (threads == 0) {
    work();
    return;
  }
  std::optional<tbb::global_control> beyond_the_cores;
  if (threads > tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)) {
    beyond_the_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  tbb::task_arena(static_cast<int>(threads)).execute(with_surroundings(work));
}

size_t thread_count() { return static_cast<size_t>(tbb::this_task_arena::max_concurrency()); }

}  // namespace nomp::detail
