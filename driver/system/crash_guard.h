#pragma once

#include <string>

namespace aco {

/// "SIGSEGV"
std::string name_of_signal(int signal);

class CrashListener {
public:
  virtual void crashed(int signal) = 0;

protected:
  ~CrashListener() = default;
};

/// While it lives, a crash of its thread goes to the listener, on a stack of its own. Then the process dies as it would
/// have. The listener may do what a signal handler should not: if it crashes or hangs, only its work is lost.
class CrashGuard {
public:
  explicit CrashGuard(CrashListener& listener);
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
};

}  // namespace aco
