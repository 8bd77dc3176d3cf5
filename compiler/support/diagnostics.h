#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace aco {

/// A place in the input. Both numbers count from 1; 0 means unknown.
struct Location {
  uint32_t line = 0;
  uint32_t column = 0;
};

enum class Severity : uint8_t { Note, Warning, Error };

struct Diagnostic {
  Severity severity;
  Location location;
  std::string message;
  /// Instructions know only their line. Where there is no column, the caret goes to this text in the line.
  std::string anchor;

  Diagnostic& at(std::string text) {
    anchor = std::move(text);
    return *this;
  }
};

/// The messages about one input, in the order in which they arose. A note belongs to the message before it.
class Diagnostics {
public:
  template <typename... Args>
  Diagnostic& error(Location location, fmt::format_string<Args...> text, const Args&... args) {
    return report(Severity::Error, location, text, fmt::make_format_args(args...));
  }
  template <typename... Args>
  Diagnostic& warning(Location location, fmt::format_string<Args...> text, const Args&... args) {
    return report(Severity::Warning, location, text, fmt::make_format_args(args...));
  }
  template <typename... Args>
  Diagnostic& note(Location location, fmt::format_string<Args...> text, const Args&... args) {
    return report(Severity::Note, location, text, fmt::make_format_args(args...));
  }
  [[gnu::cold]] Diagnostic& report(Severity severity, Location location, fmt::string_view text, fmt::format_args args);
  Diagnostic& add(Diagnostic diagnostic);

  unsigned error_count() const { return error_count_; }
  bool has_errors() const { return error_count_ != 0; }
  const std::vector<Diagnostic>& messages() const { return messages_; }

private:
  std::vector<Diagnostic> messages_;
  unsigned error_count_ = 0;
};

}  // namespace aco
