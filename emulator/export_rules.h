// The hardware waits for a wave to say that its exports are over, and hangs if it never does.
#pragma once

#include <optional>

#include "compiler/ir/program.h"
#include "emulator/outputs.h"

namespace aco::emulator {

struct BrokenExportRule {
  ExportFault fault;
  uint32_t wave;
  /// Of the export at fault; 0 if there is none.
  uint32_t line;
};

class ExportRules {
public:
  ExportRules(const Program& first, const Program& second);

  /// A rule that a wave of the second program breaks, and that the first keeps or leaves to `lower-hw`.
  std::optional<BrokenExportRule> newly_broken(const Outputs& first, const Outputs& second, unsigned waves) const;

private:
  std::optional<uint32_t> line_of(ExportFault fault, const Outputs& outputs, unsigned wave) const;

  bool has_valid_mask_;
  bool must_export_;
  /// Before `lower-hw`, neither the bits nor the null export are there.
  bool is_second_lowered_;
  bool awaits_lowering_;
};

}  // namespace aco::emulator
