// A lit test that shows a pass's failure: the program from before that pass, and the command that runs it.
//
// Nothing is kept while all goes well. The passes are deterministic, so the program is made again after the failure.
#pragma once

#include <optional>
#include <string>

#include "driver/compiler.h"
#include "driver/input/source.h"
#include "driver/system/crash_guard.h"

namespace aco {

/// As `Options::watcher`, it knows how far a run has come.
class PassTracker final : public PassObserver {
public:
  void before(const Pass& pass, const Program& /*program*/) override {
    started_.push_back(&pass);
    has_returned_ = false;
  }
  void after(const Pass& /*pass*/, Program& /*program*/, PassContext& /*context*/) override { has_returned_ = true; }

  const PassList& started() const { return started_; }
  /// Whether the last pass ended without an error of its own.
  bool has_returned() const { return has_returned_; }

private:
  PassList started_;
  bool has_returned_ = false;
};

struct ReproducerRequest {
  /// Empty for the system's temporary folder.
  std::string folder;
  /// The start of the RUN line: the tool, and the flags that add its own passes.
  std::string command;
};

struct Reproducer {
  std::string_view pass;
  std::string text;
  std::string_view extension;

  /// Writes it under a new name, and returns a note with the path, or a warning.
  Diagnostic save(const ReproducerRequest& request) const;
};

/// Watches one compilation, and makes the test if that fails. After a crash it also writes it, and says so.
class FailureWatch final : CrashListener {
public:
  /// Becomes the watcher of `options`. `printouts` are shown after a crash, since they would be lost.
  FailureWatch(const ReproducerRequest& request, const Source& source, const ShaderText& shader, Options& options,
               std::optional<uint64_t> rewrite_limit, const std::string& printouts, bool colour);

  /// To be called when the passes are over. A later crash is not theirs.
  void finish(const Result& result);
  /// The test for a pass that left an invalid program, or else for the named one, which changed its behaviour.
  std::optional<Reproducer> reproducer(std::string_view changed_behaviour) const;

private:
  void crashed(int signal) override;
  std::optional<Reproducer> make(size_t position, std::string_view failure, std::string_view flags) const;

  const ReproducerRequest& request_;
  const Source& source_;
  const ShaderText& shader_;
  const Options& options_;
  std::optional<uint64_t> rewrite_limit_;
  const std::string& printouts_;
  bool colour_;
  bool left_invalid_program_ = false;
  PassTracker tracker_;
  std::optional<CrashGuard> guard_;
};

/// The program after the first `passes` of those that the options would run. Nothing is verified but the input.
Result compile_partly(const ShaderText& shader, Options options, size_t passes, RewriteGate& gate);

}  // namespace aco
