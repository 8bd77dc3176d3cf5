// Which temporaries are live where, and how many registers that takes, in the SSA forms.
#pragma once

#include <span>

#include "compiler/analysis/demand.h"
#include "compiler/analysis/dominators.h"

namespace aco {

/// A value lives on the CFG of its class. A phi's operand lives to the end of the predecessor that it stands for.
///
/// The analysis also marks the instructions:
///   - `Kill` on each result that nothing reads;
///   - `Kill` on the last read of a value. Of several in one instruction just one has it: the tied one, else the first.
///     On a phi it means that the value is not live into the block;
///   - `LateKill` on the reads of a value that the results may not overlap.
class Liveness {
public:
  Liveness(Program& program, Arena& arena);

  /// The values of one CFG that are live before the block's phis. Their order does not depend on their numbers.
  /// Blocks that only pass values on may share their successor's span.
  std::span<const TempId> live_in(BlockId block, Cfg cfg) const { return blocks_[block].on(cfg).values; }
  /// What `live_in` takes, on both CFGs.
  RegisterDemand demand_in(BlockId block) const {
    return blocks_[block].on(Cfg::Logical).demand + blocks_[block].on(Cfg::Linear).demand;
  }
  /// The registers in use while each instruction executes. All phis of a block act at once.
  std::span<const RegisterDemand> demands(BlockId block) const { return blocks_[block].instructions; }
  RegisterDemand max_demand(BlockId block) const { return blocks_[block].max; }
  /// It also reaches up to the highest numbered register that an instruction asks for.
  RegisterDemand max_demand() const { return max_; }

private:
  class Builder;
  struct LiveSet {
    std::span<const TempId> values;
    RegisterDemand demand;
  };
  struct BlockFacts {
    LiveSet live_in[2];
    RegisterDemand max;
    std::span<RegisterDemand> instructions;

    LiveSet& on(Cfg cfg) { return live_in[static_cast<unsigned>(cfg)]; }
    const LiveSet& on(Cfg cfg) const { return live_in[static_cast<unsigned>(cfg)]; }
  };

  IdTable<BlockId, BlockFacts> blocks_;
  RegisterDemand max_;
};

/// What an instruction other than a phi does to the demand, by its marks.
struct DemandEffect {
  /// What is live after it, less what is live before.
  RegisterDemand change;
  /// What is in use while it executes, less what is live after it.
  RegisterDemand excess;
};
DemandEffect effect_of(const Instruction& instruction);

/// At least `Liveness::max_demand`, and far quicker to find.
RegisterDemand bound_on_demand(const Program& program, Arena& arena);

/// Removes the `Kill` marks, which go stale as soon as a pass changes anything, and which would be printed.
void forget_kills(Program& program);

}  // namespace aco
