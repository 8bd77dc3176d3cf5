#pragma once

#include <span>

#include "compiler/analysis/demand.h"
#include "compiler/ir/program.h"

namespace aco::sched {

/// Follows the register demand of a stretch of instructions while some are issued ahead of their turn. It keeps a bound
/// for each that is left, on the terms that the rest go in their old order, so there is always a way to finish.
class Pressure {
public:
  Pressure(const Program& program, Arena& scratch)
      : values_(scratch, program.temp_count()), sgprs_(scratch), vgprs_(scratch) {}

  /// The instructions have the marks of `Liveness`.
  void start(std::span<Instruction* const> instructions, std::span<const RegisterDemand> demands,
             RegisterDemand budget);

  /// Whether the instruction at `index` may go before those from `front` on.
  bool allows(size_t front, size_t index) const;
  /// Whether its results alone would fit, for a quick answer about a load whose operands are yet to be made.
  bool has_room_for_results(size_t front, size_t index) const;
  void issue(size_t front, size_t index);

private:
  struct Value {
    uint32_t reads_left = 0;
    bool dies_here = false;
  };
  struct Effect {
    RegisterDemand born;
    RegisterDemand unused;
    RegisterDemand killed;
    bool needs_copy = false;
  };

  Effect effect_now(const Instruction& instruction) const;
  bool fits(size_t front, size_t index, RegisterDemand change) const;

  RegisterDemand budget_;
  IdTable<TempId, Value> values_;
  std::span<Instruction* const> instructions_;
  RegisterDemand live_;
  ArenaVector<int16_t> sgprs_;
  ArenaVector<int16_t> vgprs_;
};

}  // namespace aco::sched
