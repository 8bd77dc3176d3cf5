// Runs code that may crash or never end, in a process of its own.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <span>
#include <string>

namespace aco::reduce {

struct Limits {
  std::chrono::milliseconds time;
  /// Once this is set, the process is killed.
  const std::atomic<bool>* is_interrupted = nullptr;
};

struct Ending {
  enum class Kind : uint8_t { Exited, Signalled, TimedOut, Interrupted, NotStarted };

  Kind kind;
  /// The exit status, the signal, or for `NotStarted` the error number.
  int code = 0;
  /// The end of what it wrote to standard output and standard error.
  std::string output;
};

/// Calls `work` in a copy of this process, which must have no other threads. The limit is on CPU time.
Ending run_forked(const std::function<void()>& work, Limits limits);

/// For `work`: the rest of it may take any time.
void lift_time_limit();

/// Runs a program, with no shell. The limit is on elapsed time, and ends the program's own children too.
Ending run_command(std::span<const std::string> arguments, Limits limits);

}  // namespace aco::reduce
