#include "compiler/support/diagnostics.h"

namespace aco {

Diagnostic& Diagnostics::report(Severity severity, Location location, fmt::string_view text, fmt::format_args args) {
  return add({severity, location, fmt::vformat(text, args), {}});
}

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
  error_count_ += diagnostic.severity == Severity::Error;
  return messages_.emplace_back(std::move(diagnostic));
}

}  // namespace aco
