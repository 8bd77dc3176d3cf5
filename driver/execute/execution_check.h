#pragma once

#include <vector>

#include "driver/compiler.h"
#include "emulator/compare.h"

namespace aco {

/// Keeps each version of the program that the passes make, and then executes them to find a pass that changes the
/// behaviour. A pass that changes nothing but waits and hints makes no version. NIR is executed as selection leaves it.
class ExecutingObserver final : public PassObserver {
public:
  /// Unless it `checks_each_pass`, it looks at single passes only if the last version does not behave like the first.
  explicit ExecutingObserver(bool checks_each_pass) : checks_each_pass_(checks_each_pass) {}

  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

  /// If the run selects instructions for a log's NIR, they must also behave like the log's own, where it has them
  /// whole.
  void compare_with_log(const ShaderText& shader) { log_ = &shader; }

  /// To be called after the run, even a failed one. The first pass that changes the behaviour is an error. The first
  /// of which the emulator cannot tell is a warning, and the later ones are still checked.
  emulator::Verdict judge(Diagnostics& diagnostics);
  /// The pass that `judge` has blamed, if any.
  std::string_view culprit() const { return culprit_; }

private:
  struct Version {
    /// The pass that made it. The input has none.
    std::string_view pass;
    Program program;
  };

  emulator::Verdict select_versions(Diagnostics& diagnostics);
  emulator::Verdict judge_passes(Diagnostics& diagnostics);
  emulator::Verdict judge_each_pass(Diagnostics& diagnostics);
  emulator::Verdict judge_against_log(const Program& selected, Diagnostics& diagnostics) const;

  bool checks_each_pass_;
  const ShaderText* log_ = nullptr;
  std::vector<Version> versions_;
  std::string_view culprit_;
};

}  // namespace aco
