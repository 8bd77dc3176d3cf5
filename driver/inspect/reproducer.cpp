#include "driver/inspect/reproducer.h"

#include <algorithm>
#include <filesystem>

#include "compiler/nir/module.h"
#include "driver/inspect/rewrite_counter.h"
#include "driver/messages/console.h"
#include "driver/messages/diagnostic_printer.h"
#include "driver/system/files.h"
#include "printer/ir_printer.h"

namespace aco {

Diagnostic Reproducer::save(const ReproducerRequest& request) const {
  std::string path;
  std::error_code error;
  if (!request.folder.empty()) std::filesystem::create_directories(request.folder, error);
  if (!error) error = create_unique_file(request.folder, pass, extension, text, path);
  if (error) return {Severity::Warning, {}, fmt::format("cannot write a test for '{}': {}", pass, error.message())};
  return {Severity::Note, {}, fmt::format("a test with the program from before '{}' is in {}", pass, path)};
}

FailureWatch::FailureWatch(const ReproducerRequest& request, const Source& source, const ShaderText& shader,
                           Options& options, std::optional<uint64_t> rewrite_limit, const std::string& printouts,
                           bool colour)
    : request_(request),
      source_(source),
      shader_(shader),
      options_(options),
      rewrite_limit_(rewrite_limit),
      printouts_(printouts),
      colour_(colour) {
  options.watcher = &tracker_;
  guard_.emplace(static_cast<CrashListener&>(*this));
}

void FailureWatch::finish(const Result& result) {
  guard_.reset();
  left_invalid_program_ = !result.program && tracker_.has_returned();
}

std::optional<Reproducer> FailureWatch::reproducer(std::string_view changed_behaviour) const {
  const PassList& passes = tracker_.started();
  if (left_invalid_program_) return make(passes.size() - 1, "leave an invalid program", "");
  const auto culprit = std::ranges::find(passes, changed_behaviour, &Pass::name);
  if (culprit == passes.end()) return std::nullopt;
  return make(culprit - passes.begin(), "change what this program does", " --check-exec");
}

void FailureWatch::crashed(int signal) {
  const PassList& passes = tracker_.started();
  if (passes.empty()) return;
  DiagnosticPrinter printer(source_, colour_);
  Console::show(printouts_);
  Console::show(
      printer.format({Severity::Error,
                      {},
                      fmt::format("{}'{}' crashed with {}", tracker_.has_returned() ? "looking at the result of " : "",
                                  passes.back()->name, name_of_signal(signal))}));
  if (const std::optional<Reproducer> test = make(passes.size() - 1, "crash", ""))
    Console::show(printer.format(test->save(request_)));
}

std::optional<Reproducer> FailureWatch::make(size_t position, std::string_view failure, std::string_view flags) const {
  RewriteCounter counter(rewrite_limit_.value_or(RewriteCounter::no_limit));
  const Result result = compile_partly(shader_, options_, position, counter);
  if (!result.program) return std::nullopt;

  const std::string_view pass = tracker_.started()[position]->name;
  std::string command = fmt::format("{} --run-pass={} --verify-each{}", request_.command, pass, flags);
  if (options_.passes.pipeline() == Pipeline::Mali) command += " --nir-pipeline=mali";
  if (!options_.hardware_checks.waits) command += " --no-verify-waits";
  if (!options_.hardware_checks.hazards) command += " --no-verify-hazards";
  if (rewrite_limit_) command += fmt::format(" --bisect-limit={}", *rewrite_limit_ - counter.count());
  // lit reads no further than "END.", so nothing in the program can become a command.
  std::string text = fmt::format("; '{}' must not {}.\n; RUN: {} %s\n; END.\n\n", pass, failure, command);
  print_program(text, *result.program);
  return Reproducer{pass, std::move(text), nir::module_of(*result.program) ? ".nir" : ".aco"};
}

Result compile_partly(const ShaderText& shader, Options options, size_t passes, RewriteGate& gate) {
  options.pass_limit = passes;
  options.gate = &gate;
  options.remarks = nullptr;
  options.watcher = nullptr;
  options.verify_each = false;
  options.timed_runs = 0;
  return Compiler().compile(shader, options);
}

}  // namespace aco
