#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/support/diagnostics.h"
#include "driver/input/source.h"

namespace aco {

/// "error"
std::string_view name_of(Severity severity);

/// The text with everything that a terminal could take for a command, and all broken UTF-8, spelt as `\x1b`.
std::string printable(std::string_view text);

/// "where: error: message", and a newline.
std::string format_message(std::string_view where, Severity severity, std::string_view message, bool colour);

/// Shows the diagnostics of one file: `file:line:column: error: message`, the line, and a caret.
class DiagnosticPrinter {
public:
  DiagnosticPrinter(const Source& source, bool colour) : source_(source), colour_(colour) {}

  const Source& source() const { return source_; }
  std::string format(const Diagnostic& diagnostic);

private:
  const Source& source_;
  bool colour_;
  /// The file that was quoted last, and its lines.
  const Source* quoted_ = nullptr;
  std::vector<std::string_view> lines_;
};

}  // namespace aco
