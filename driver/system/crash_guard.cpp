#include "driver/system/crash_guard.h"

#include <atomic>
#include <csignal>
#include <memory>
#include <mutex>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

namespace aco {
namespace {

struct FatalSignal {
  int number;
  const char* name;
};
constexpr FatalSignal fatal_signals[] = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
                                         {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},   {SIGTRAP, "SIGTRAP"}};

/// The crash may have left a lock held that the listener needs.
constexpr unsigned patience_in_seconds = 30;

// Signals belong to the process, so this state cannot be anyone's member.
struct sigaction earlier_actions[std::size(fatal_signals)];
std::atomic_flag is_dying;
thread_local CrashListener* current_listener = nullptr;

void handle(int signal) {
  if (CrashListener* listener = std::exchange(current_listener, nullptr)) {
    // The thread that crashed first ends the process.
    while (is_dying.test_and_set())
      pause();
    alarm(patience_in_seconds);
    listener->crashed(signal);
    alarm(0);
  }
  for (size_t i = 0; i < std::size(fatal_signals); ++i)
    sigaction(fatal_signals[i].number, &earlier_actions[i], nullptr);
  std::raise(signal);
}

void install_handlers() {
  struct sigaction action{};
  action.sa_handler = handle;
  action.sa_flags = SA_ONSTACK;
  for (size_t i = 0; i < std::size(fatal_signals); ++i)
    sigaction(fatal_signals[i].number, &action, &earlier_actions[i]);
}

/// The crash may be an overflow of the thread's stack. These pages stay untouched until then.
class SpareStack {
public:
  SpareStack() {
    stack_t stack{};
    stack.ss_sp = memory_.get();
    stack.ss_size = size;
    sigaltstack(&stack, &earlier_);
  }
  ~SpareStack() { sigaltstack(&earlier_, nullptr); }

private:
  static constexpr size_t size = 1 << 20;

  std::unique_ptr<char[]> memory_ = std::make_unique_for_overwrite<char[]>(size);
  stack_t earlier_{};
};

}  // namespace

std::string name_of_signal(int signal) {
  for (const FatalSignal& known : fatal_signals)
    if (known.number == signal) return known.name;
  return fmt::format("signal {}", signal);
}

CrashGuard::CrashGuard(CrashListener& listener) {
  static std::once_flag once;
  std::call_once(once, install_handlers);
  thread_local const SpareStack stack;
  current_listener = &listener;
}

CrashGuard::~CrashGuard() { current_listener = nullptr; }

}  // namespace aco
