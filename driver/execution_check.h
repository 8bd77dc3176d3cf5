#pragma once

#include <optional>

#include "compiler/pipeline/runner.h"

namespace aco {

/// Executes the program before and after each pass. The first pass that changes its behaviour is an error. The first
/// of which the emulator cannot tell is a warning, and the later ones are still checked. A pass that changes
/// nothing but waits and hints needs no execution.
class ExecutingObserver final : public PassObserver {
public:
  void before(const Pass& pass, const Program& program) override;
  void after(const Pass& pass, Program& program, PassContext& context) override;

  bool has_doubt() const { return has_doubt_; }

private:
  std::optional<Program> previous_;
  bool has_doubt_ = false;
};

}  // namespace aco
