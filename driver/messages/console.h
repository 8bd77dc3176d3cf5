#pragma once

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

namespace aco {

/// In rising order of precedence, but for the last, which yields to every failure.
enum class ExitStatus : uint8_t { Success, BadInput, BadUsage, CannotTell };

/// A tool's standard error, and the exit status that its messages amount to.
class Console {
public:
  explicit Console(std::string_view tool);

  /// Prints "tool: error: message".
  template <typename... Args>
  void fail(ExitStatus status, fmt::format_string<Args...> text, const Args&... args) {
    print_error(fmt::vformat(text, fmt::make_format_args(args...)));
    raise(status);
  }
  /// Prints "tool: warning: message".
  void warn(std::string_view message) const;
  void raise(ExitStatus status) { status_ = std::max(status_, status); }
  /// A check could neither pass nor fail.
  void raise_doubt() { has_doubt_ = true; }
  /// Text for the user, which goes to standard error.
  static void show(std::string_view text);
  /// Results, which go to standard output. It is an error if they cannot be written.
  bool output(std::string_view text);
  /// Whether standard error is a terminal that knows escape sequences.
  static bool is_terminal();

  std::string_view tool() const { return tool_; }
  ExitStatus status() const { return has_doubt_ && !has_failed() ? ExitStatus::CannotTell : status_; }
  bool has_failed() const { return status_ != ExitStatus::Success; }
  /// Whether standard error is a terminal that wants colour.
  bool has_colour() const { return has_colour_; }

private:
  void print_error(std::string_view message) const;

  std::string_view tool_;
  bool has_colour_;
  bool has_doubt_ = false;
  ExitStatus status_ = ExitStatus::Success;
};

}  // namespace aco
