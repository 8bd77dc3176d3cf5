#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "driver/batch/jobs.h"
#include "driver/messages/console.h"
#include "driver/messages/diagnostic_printer.h"

namespace aco {

/// Shows the diagnostics of a batch, or compares them with what the input's comments expect.
class Reporter {
public:
  /// Starts with the diagnostics of the parts themselves.
  Reporter(std::span<const Part> parts, bool checks_expectations, Console& console);

  /// What an earlier job has said about the same shader, on another GPU, is not repeated.
  void report(const Shader& shader, const Diagnostics& diagnostics) { report(shader, shader.part, diagnostics); }
  /// Likewise, about a shader in `part` that is joined to it.
  void report(const Shader& shader, size_t part, const Diagnostics& diagnostics);
  /// Checks the expectations.
  void finish();

private:
  void deliver(size_t part, std::span<const Diagnostic> messages);
  void print(size_t part, std::span<const Diagnostic> messages);

  std::span<const Part> parts_;
  Console& console_;
  /// For each part, if expectations are checked.
  std::vector<std::vector<Diagnostic>> collected_;
  std::optional<DiagnosticPrinter> printer_;
  const Shader* current_shader_ = nullptr;
  std::unordered_set<std::string> already_said_;
};

}  // namespace aco
