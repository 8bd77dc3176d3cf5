// Runs code that may crash or never end, in a process of its own.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <span>
#include <string>

namespace aco {

struct ProcessLimits {
  /// 0 is no limit.
  std::chrono::milliseconds time{};
  /// Once this is set, the process is killed.
  const std::atomic<bool>* is_interrupted = nullptr;
};

struct ProcessEnding {
  enum class Kind : uint8_t { Exited, Signalled, TimedOut, OutOfMemory, Interrupted, NotStarted };

  Kind kind;
  /// The exit status, the signal, or for `NotStarted` the error number.
  int code = 0;
  /// The end of what it wrote to standard output and standard error.
  std::string output;
};

/// Calls `work` in a copy of this process, which must have no other threads. It returns the exit status.
/// The limit is on CPU time. Only this function tells a lack of memory from a crash.
ProcessEnding run_forked(const std::function<int()>& work, ProcessLimits limits = {});

/// For `work`: the rest of it may take any time.
void lift_time_limit();

/// Runs a program, with no shell, on the file `input`. The limit is on elapsed time, and ends the program's own
/// children too.
ProcessEnding run_command(std::span<const std::string> arguments, ProcessLimits limits = {},
                          const char* input = "/dev/null");

}  // namespace aco
