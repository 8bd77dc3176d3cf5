#include "driver/system/isolation.h"

#include <cerrno>
#include <csignal>
#include <new>
#include <optional>
#include <stdexcept>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ;  // NOLINT(readability-redundant-declaration): not every system declares it.

namespace aco {
namespace {

using Clock = std::chrono::steady_clock;

/// Returns whether the pipe may have more.
bool read_some(int pipe, int wait_milliseconds, std::string& output) {
  constexpr size_t most_kept = 1 << 20;
  pollfd request{pipe, POLLIN, 0};
  if (poll(&request, 1, wait_milliseconds) <= 0) return wait_milliseconds != 0;
  char buffer[1 << 16];
  const ssize_t count = read(pipe, buffer, sizeof buffer);
  if (count <= 0) return false;
  if (output.size() > 2 * most_kept) output.erase(0, output.size() - most_kept);
  output.append(buffer, count);
  return true;
}

/// Collects the child's output until it ends. `victim` is what to kill if it must not go on: it, or its group.
ProcessEnding await(pid_t child, pid_t victim, int pipe, Clock::time_point deadline,
                    const std::atomic<bool>* is_interrupted) {
  constexpr int poll_milliseconds = 20;
  std::optional<ProcessEnding::Kind> cause;
  std::string output;
  int status = 0;
  for (bool is_open = true; waitpid(child, &status, cause ? 0 : WNOHANG) != child;) {
    if (is_interrupted && *is_interrupted) cause = ProcessEnding::Kind::Interrupted;
    if (Clock::now() > deadline) cause = ProcessEnding::Kind::TimedOut;
    if (cause)
      kill(victim, SIGKILL);
    else if (is_open)
      is_open = read_some(pipe, poll_milliseconds, output);
    else
      usleep(50);
  }
  read_some(pipe, 0, output);
  close(pipe);
  if (cause) return {*cause, 0, output};
  if (WIFEXITED(status)) return {ProcessEnding::Kind::Exited, WEXITSTATUS(status), output};
  return {WTERMSIG(status) == SIGPROF ? ProcessEnding::Kind::TimedOut : ProcessEnding::Kind::Signalled,
          WTERMSIG(status), output};
}

ProcessEnding fail_to_start(int error, const int (&ends)[2]) {
  close(ends[0]);
  close(ends[1]);
  return {ProcessEnding::Kind::NotStarted, error, {}};
}

/// Neither a trial nor a sanitizer exits with this.
constexpr int out_of_memory_status = 112;

/// An exception must not unwind into the parent's code.
int exit_status_of(const std::function<int()>& work) noexcept {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return out_of_memory_status;
  } catch (const std::length_error&) {
    return out_of_memory_status;
  }
}

/// No fault of a program raises SIGKILL, but the kernel does when it has no memory left.
bool shows_lack_of_memory(const ProcessEnding& ending) {
  return (ending.kind == ProcessEnding::Kind::Exited && ending.code == out_of_memory_status) ||
         (ending.kind == ProcessEnding::Kind::Signalled && ending.code == SIGKILL);
}

}  // namespace

ProcessEnding run_forked(const std::function<int()>& work, ProcessLimits limits) {
  int ends[2];
  if (pipe(ends) != 0) return {ProcessEnding::Kind::NotStarted, errno, {}};
  const pid_t child = fork();
  if (child < 0) return fail_to_start(errno, ends);
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    itimerval timer{};
    timer.it_value.tv_sec = limits.time.count() / 1000;
    timer.it_value.tv_usec = limits.time.count() % 1000 * 1000;
    setitimer(ITIMER_PROF, &timer, nullptr);
    _exit(exit_status_of(work));
  }
  close(ends[1]);
  ProcessEnding ending = await(child, child, ends[0], Clock::time_point::max(), limits.is_interrupted);
  if (shows_lack_of_memory(ending)) ending.kind = ProcessEnding::Kind::OutOfMemory;
  return ending;
}

void lift_time_limit() {
  const itimerval never{};
  setitimer(ITIMER_PROF, &never, nullptr);
}

ProcessEnding run_command(std::span<const std::string> arguments, ProcessLimits limits, const char* input) {
  std::vector<char*> pointers;
  for (const std::string& argument : arguments)
    pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);

  int ends[2];
  if (pipe(ends) != 0) return {ProcessEnding::Kind::NotStarted, errno, {}};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input, O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addclose(&files, ends[0]);
  posix_spawn_file_actions_addclose(&files, ends[1]);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // A group of its own can be killed as a whole, but does not get the terminal's interrupt.
  const bool is_limited = limits.time.count() != 0;
  if (is_limited) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &files, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error) return fail_to_start(error, ends);
  close(ends[1]);
  if (!is_limited) return await(child, child, ends[0], Clock::time_point::max(), limits.is_interrupted);
  return await(child, -child, ends[0], Clock::now() + limits.time, limits.is_interrupted);
}

}  // namespace aco
