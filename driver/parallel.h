#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace aco {

/// Calls `work(state, i)` for each i below `count` on up to `threads` threads, each of which has its own `State`.
/// The calling thread hands the results in order to `deliver(i, result)`, which returns false to end the run early.
template <typename State, typename Work, typename Deliver>
void map_in_order(size_t count, size_t threads, Work work, Deliver deliver) {
  threads = std::min(threads, count);
  if (threads <= 1) {
    State state;
    for (size_t i = 0; i < count; ++i)
      if (!deliver(i, work(state, i))) break;
    return;
  }

  using Value = std::invoke_result_t<Work, State&, size_t>;
  std::vector<std::optional<Value>> results(count);
  size_t next = 0;
  std::mutex mutex;  // Guards `next` and the slots of results that are not done.
  std::condition_variable one_done;

  const auto work_off = [&] {
    State state;
    for (std::unique_lock lock(mutex); next < count; one_done.notify_one()) {
      const size_t i = next++;
      lock.unlock();
      Value value = work(state, i);
      lock.lock();
      results[i] = std::move(value);
    }
  };
  std::vector<std::thread> workers;
  while (workers.size() < threads)
    workers.emplace_back(work_off);

  for (size_t i = 0; i < count; ++i) {
    std::unique_lock lock(mutex);
    one_done.wait(lock, [&] { return results[i].has_value(); });
    lock.unlock();
    if (deliver(i, std::move(*results[i]))) continue;
    lock.lock();
    next = count;
    break;
  }
  for (std::thread& worker : workers)
    worker.join();
}

}  // namespace aco
