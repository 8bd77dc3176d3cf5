// The one loop that runs passes. Verifying, printing and timing are observers of it.
#pragma once

#include <span>

#include "compiler/pipeline/pass_table.h"
#include "compiler/verify/verify.h"

namespace aco {

class PassObserver {
public:
  virtual ~PassObserver() = default;

  virtual void before(const Pass& /*pass*/, const Program& /*program*/) {}
  /// Called if the pass succeeded. An error that is reported here stops the run.
  virtual void after(const Pass& /*pass*/, Program& /*program*/, PassContext& /*context*/) {}
};

/// Which of the hardware's rules are verified.
struct HardwareChecks {
  bool waits = true;
  bool hazards = true;
};

/// Verifies the program after every pass, and names the pass that broke it. Waits and hazards are verified from the
/// time that it has seen their pass run, or from the start if the input stands after that pass and satisfies them.
class VerifyingObserver final : public PassObserver {
public:
  explicit VerifyingObserver(HardwareChecks wanted = {}) : wanted_(wanted) {}

  /// The input has instructions that only other compilers may write, and no pass is to be blamed for keeping them.
  void tolerate_foreign_instructions() { author_ = Author::Other; }

  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

private:
  Author author_ = Author::ThisCompiler;
  HardwareChecks wanted_;
  HardwareChecks due_{false, false};
  bool has_started_ = false;
};

/// Runs passes on a verified program until one reports an error, and returns whether none did. Observers nest: the
/// first in the list is the first before a pass, and the last after it.
bool run_passes(Program& program, std::span<const Pass* const> passes, PassContext& context,
                std::span<PassObserver* const> observers = {});

}  // namespace aco
