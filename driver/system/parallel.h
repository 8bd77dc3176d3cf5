#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace aco {

/// Does tasks on threads that each have their own `State`, and hands the results back in the order of the tasks.
/// Whoever asks for a result is one of the threads, and works while it waits, so no thread has to be woken for a
/// result. Tasks that have not begun by the end are dropped.
template <typename State, typename Value>
class OrderedWorkers {
public:
  explicit OrderedWorkers(size_t threads) : helper_limit_(std::max<size_t>(threads, 1) - 1) {}
  OrderedWorkers(const OrderedWorkers&) = delete;
  OrderedWorkers& operator=(const OrderedWorkers&) = delete;

  ~OrderedWorkers() {
    std::unique_lock lock(mutex_);
    is_closing_ = true;
    lock.unlock();
    has_news_.notify_all();
    for (std::thread& thread : helpers_)
      thread.join();
  }

  template <typename Work>
  void add(Work work) {
    const std::lock_guard lock(mutex_);
    results_.push_back(tasks_.emplace_back(std::move(work)).get_future());
    if (helpers_.size() < helper_limit_) helpers_.emplace_back(&OrderedWorkers::work_off, this);
    has_news_.notify_one();
  }

  Value take() {
    std::future<Value> result = take_first(results_);
    while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      std::unique_lock lock(mutex_);
      if (tasks_.empty()) break;
      do_next_task(lock, own_state_);
    }
    return result.get();
  }

private:
  using Task = std::packaged_task<Value(State&)>;

  template <typename T>
  static T take_first(std::deque<T>& queue) {
    T first = std::move(queue.front());
    queue.pop_front();
    return first;
  }

  void do_next_task(std::unique_lock<std::mutex>& lock, State& state) {
    Task task = take_first(tasks_);
    lock.unlock();
    task(state);
  }

  void work_off() {
    State state;
    for (std::unique_lock lock(mutex_);; lock.lock()) {
      has_news_.wait(lock, [&] { return is_closing_ || !tasks_.empty(); });
      if (is_closing_) return;
      do_next_task(lock, state);
    }
  }

  size_t helper_limit_;
  State own_state_;
  std::deque<std::future<Value>> results_;
  std::vector<std::thread> helpers_;

  std::mutex mutex_;  // Guards what follows.
  std::condition_variable has_news_;
  std::deque<Task> tasks_;
  bool is_closing_ = false;
};

/// Calls `work(state, i)` for each i below `count` on up to `threads` threads, each of which has its own `State`.
/// The calling thread hands the results in order to `deliver(i, result)`, which returns false to end the run early.
template <typename State, typename Work, typename Deliver>
void map_in_order(size_t count, size_t threads, Work work, Deliver deliver) {
  OrderedWorkers<State, std::invoke_result_t<Work, State&, size_t>> workers(std::min(threads, count));
  for (size_t i = 0; i < count; ++i)
    workers.add([&work, i](State& state) { return work(state, i); });
  for (size_t i = 0; i < count; ++i)
    if (!deliver(i, workers.take())) break;
}

}  // namespace aco
