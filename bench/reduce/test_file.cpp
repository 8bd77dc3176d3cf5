#include "bench/reduce/test_file.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "driver/messages/diagnostic_printer.h"

namespace aco::reduce {
namespace {

using Kind = Failure::Kind;

/// As a word for lit, which expands a percent sign and then gives the line to a shell.
std::string as_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-+=.,/:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string text = "'";
  for (const char c : printable(word))
    text += c == '\'' ? "'\"'\"'" : c == '%' ? "%%" : c == '\n' ? "\\n" : std::string(1, c);
  return text + "'";
}

std::string list_flag(std::string_view flag, const PassList& passes) {
  std::string text;
  for (const Pass* pass : passes)
    text += text.empty() ? fmt::format(" {}={}", flag, pass->name) : fmt::format(",{}", pass->name);
  return text;
}

/// The program's directives say the rest: the GPU, the limits and the start.
std::string compiler_command(const Request& request, const Options& options) {
  const PassSelection& passes = options.passes;
  std::string text = request.compiler + list_flag(request.added_pass_flag, passes.added);
  if (passes.pipeline() == Pipeline::Mali) text += " --nir-pipeline=mali";
  text += list_flag("--run-pass", passes.only) + list_flag("--disable-pass", passes.disabled);
  if (passes.only.empty() && passes.stop != Point::last(passes.pipeline())) {
    const auto added = std::find_if(passes.added.rbegin(), passes.added.rend(),
                                    [&](const Pass* pass) { return Point::after(*pass) == passes.stop; });
    text += fmt::format(" --stop-after={}", added == passes.added.rend() ? passes.stop.last_pass() : (*added)->name);
  }
  if (passes.skips_optional) text += " -O0";
  text += options.verify_each ? " --verify-each" : " --no-verify-each";
  if (!options.hardware_checks.waits) text += " --no-verify-waits";
  if (!options.hardware_checks.hazards) text += " --no-verify-hazards";
  return text;
}

std::string script_command(const std::vector<std::string>& script) {
  // lit runs a test in another folder.
  std::error_code ignored;
  const bool is_path = script.front().find('/') != std::string::npos;
  std::string text = as_word(is_path ? std::filesystem::absolute(script.front(), ignored).lexically_normal().string()
                                     : script.front());
  for (size_t i = 1; i < script.size(); ++i)
    text += " " + as_word(script[i]);
  return text;
}

std::string run_lines(const Request& request, const Options& options, const Failure& failure) {
  // The script gets the program alone, as during the reduction: a search for some text would find it in the RUN line.
  if (failure.kind == Kind::Script)
    return fmt::format("; RUN: sed '/^;/d' %s > %t.aco\n; RUN: not {} %t.aco\n", script_command(request.trial.script));
  const std::string command = "; RUN: " + compiler_command(request, options);
  const std::string message = printable(failure.messages.front());
  if (failure.kind == Kind::Match) {
    const std::string output = fmt::format("{} --emit={} %s", command, request.trial.format->name);
    // FileCheck's patterns are not RE2's, so a match of several lines is left to grep.
    if (message.empty()) return fmt::format("{} | not grep -Pzq -e {}\n", output, as_word(request.expression));
    return fmt::format("{} | FileCheck %s\n; CHECK-NOT{{LITERAL}}: {}\n", output, message);
  }
  // No pass can mend the input, so its test is that the verifier goes on finding the fault.
  if (failure.kind == Kind::Error && failure.pass.empty())
    return fmt::format("; RUN: not {} --emit=none %s 2>&1 | FileCheck %s\n; CHECK{{LITERAL}}: error: {}\n",
                       compiler_command(request, options), message);
  const bool needs_each = !failure.pass.empty() && options.passes.only.size() != 1;
  const std::string_view check = failure.kind != Kind::Difference ? ""
                                 : needs_each                     ? " --check-exec-each"
                                                                  : " --check-exec";
  return fmt::format("{}{} --emit=none %s\n", command, check);
}

}  // namespace

std::string test_header(const Request& request, const Options& options, const Failure& failure) {
  return fmt::format("; Reduced from a program on which {}\n{}\n", printable(failure.describe()),
                     run_lines(request, options, failure));
}

}  // namespace aco::reduce
