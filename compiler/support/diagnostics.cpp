#include "compiler/support/diagnostics.h"

namespace aco {

Diagnostic& Diagnostics::report(Severity severity, Location location, fmt::string_view text, fmt::format_args args) {
  return add({severity, location, fmt::vformat(text, args), {}});
}

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
  // A message may quote a word of any length from the input.
  constexpr size_t kept_at_each_end = 2048;
  if (const size_t size = diagnostic.message.size(); size > 2 * kept_at_each_end)
    diagnostic.message.replace(kept_at_each_end, size - 2 * kept_at_each_end, "...");
  error_count_ += diagnostic.severity == Severity::Error;
  return messages_.emplace_back(std::move(diagnostic));
}

}  // namespace aco
