// What goes wrong when a program is compiled, and whether that is what went wrong with another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/compiler.h"
#include "driver/input/pattern.h"
#include "driver/output.h"
#include "driver/system/isolation.h"

namespace aco::reduce {

struct Failure {
  enum class Kind : uint8_t { None, Error, Crash, Hang, Difference, Match, Script };

  Kind kind = Kind::None;
  /// The pass at fault. Empty if it is the input, or the passes only together.
  std::string pass;
  /// The errors, the last words of a crash, the output that differs, or the line that matches.
  std::vector<std::string> messages;

  explicit operator bool() const { return kind != Kind::None; }
  /// Whether this is the same kind of failure in the same pass, and has the first message of `original`. A behaviour
  /// may differ in any output.
  bool repeats(const Failure& original) const;
  /// "'ra' crashes: Segmentation fault"
  std::string describe() const;
};

/// A message without its names of temporaries and blocks, its registers and its numbers.
std::string gist_of(std::string_view message);

/// How to tell that a program fails. With neither a script nor a pattern, it is any error, crash, hang or change of
/// behaviour.
struct Trial {
  Options options;
  /// The program and its arguments, to which a file's name is added. It exits with 0 for a program that fails.
  std::vector<std::string> script;
  std::string script_file;
  /// A program fails if its output in `format` has a match.
  std::optional<Pattern> pattern;
  const OutputFormat* format = nullptr;

  /// Looks at single passes even if the whole run keeps the behaviour.
  bool executes_each_pass = false;
  ProcessLimits limits;
  /// Once the failure is known, only that is looked for.
  const Failure* wanted = nullptr;
  /// If not 0, behaviour must first differ within so many steps. That is quick to refute where a loop never ends.
  uint64_t quick_steps = 0;

  /// Sets `problem` if the trial itself cannot be run.
  Failure run(const std::string& text, std::string& problem) const;
};

/// Compiles bare IR, in this process.
Result compile_text(const std::string& text, const Options& options, std::span<PassObserver* const> observers = {});

}  // namespace aco::reduce
