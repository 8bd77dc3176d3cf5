#pragma once

#include <cstdint>

#include "compiler/ir/program.h"
#include "compiler/support/flags.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Removes writes of exec that nothing observes, such as the inversion for an empty `else` or the restoring of a mask
/// just before the next one is restored. Most of them write scc too, so its liveness is tracked along with exec's.
class ExecWriteRemover {
public:
  enum class Tracked : uint8_t { ExecLow, ExecHigh, Scc };
  using TrackedSet = Flags<Tracked>;

  ExecWriteRemover(const Program& program, const PassContext& context);

  /// Blocks must come from the last to the first. Between calls, the caller may point branches at later blocks and
  /// drop their conditions, which leaves more writes unobserved.
  void remove_dead_writes(Block& block);

private:
  TrackedSet live_off_the_end(const Block& block) const;
  void solve_loops(Arena& scratch);

  const Program& program_;
  const PassContext& context_;
  /// Exact for the blocks visited, and an upper bound for the loop headers before them.
  IdTable<BlockId, TrackedSet> live_in_;
  TrackedSet live_at_end_;
};

}  // namespace aco
