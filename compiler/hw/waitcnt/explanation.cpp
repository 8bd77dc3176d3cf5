#include "compiler/hw/waitcnt/explanation.h"

#include <optional>

#include "compiler/analysis/path_walk.h"
#include "compiler/ir/names.h"

namespace aco::waitcnt {
namespace {

std::string_view describe(Stream stream) {
  switch (stream) {
  case Stream::Vmem: return "a VMEM access";
  case Stream::FlatLds: return "a flat access";
  case Stream::Lds: return "an LDS access";
  case Stream::Gds: return "a GDS access";
  case Stream::Smem: return "an SMEM access";
  case Stream::Message: return "a message";
  case Stream::LdsDirect: return "a direct LDS load";
  default: return "an export";
  }
}

}  // namespace

std::string explain_wait(std::span<Instruction* const> waiting, const WaitCounts& counts, const Scoreboard& pending) {
  if (waiting.empty() || leaves_part(*waiting.front())) return "the next part of the shader knows of nothing pending";

  std::optional<std::string> reason;
  const auto consider = [&](const Instruction& instruction, RegRange range, bool is_written) {
    return pending.any_of([&](const Operation& operation) {
      const bool writes = operation.has(Effect::WritesRegisters);
      if (counts[operation.counter] == WaitCounts::no_wait || !operation.overlaps(range) || !(writes || is_written))
        return false;
      reason = fmt::format("{}{} {} {}, which {} has yet to {}", instruction.name(),
                           &instruction == waiting.front() ? "" : ", later in the burst,",
                           is_written ? "overwrites" : "reads", spell(range), describe(operation.stream),
                           writes ? "write" : "read");
      return true;
    });
  };
  for (const Instruction* instruction : waiting) {
    for (const Operand& source : instruction->operands())
      if (source.is_value() && consider(*instruction, source.range(), false)) return *reason;
    for (const Definition& result : instruction->definitions())
      if (consider(*instruction, result.range(), true)) return *reason;
  }
  if (waiting.front()->is_branch()) return fmt::format("{} must come after pending accesses", waiting.front()->name());
  return fmt::format("the memory model or the hardware orders earlier accesses before {}", waiting.front()->name());
}

}  // namespace aco::waitcnt
