// The waits that order memory accesses, as opposed to those that protect registers.
#pragma once

#include <optional>

#include "compiler/hw/waitcnt/scoreboard.h"
#include "compiler/ir/program.h"

namespace aco::waitcnt {

/// What must be waited for at some point.
struct Demand {
  WaitCounts counts;
  /// Pending VMEM instructions must have left for the cache, which `s_waitcnt_depctr vm_vsrc(0)` proves.
  bool vmem_sent = false;
};

class MemoryOrder {
public:
  MemoryOrder(const Program& program, const Scoreboard& scoreboard);

  /// Adds what must finish before the instruction, be it an access, a barrier, an export or a message.
  void before(const Instruction& instruction, Demand& demand);
  /// Adds what must finish after a memory instruction has issued, and before the next instruction does.
  void after(const Instruction& instruction, Demand& demand) const;

private:
  void synchronise(MemorySync sync, Flags<Effect> effects, Demand& demand) const;
  void before_access(const Instruction& instruction, Demand& demand) const;
  void before_export(const ExportFields& fields, Demand& demand);
  void finish_accesses(Demand& demand) const;
  bool exports_parameters();

  const Program& program_;
  const Target& target_;
  const Scoreboard& scoreboard_;
  bool workgroup_is_one_wave_;
  std::optional<bool> exports_parameters_;
};

}  // namespace aco::waitcnt
