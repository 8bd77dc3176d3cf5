#pragma once

#include <span>

#include "compiler/analysis/edge_numbers.h"
#include "compiler/analysis/liveness.h"
#include "compiler/ra/spill/bank.h"

namespace aco::spill {

/// How far it is from the start of a block to a value's next use. The upper bits count the loops around the block that
/// are left on the way, and the lower ones instructions. A phi is no use: it passes the question on to its result.
using Distance = uint32_t;
inline constexpr Distance beyond_loop = 1 << 24;
inline constexpr Distance never = UINT32_MAX;

class NextUses {
public:
  NextUses(const Program& program, const Liveness& liveness, const EdgeNumbers& edges,
           const IdTable<BlockId, uint32_t>& loop_depths, Bank bank, Arena& arena);

  /// Makes the two questions below refer to `block`.
  void measure(const Block& block);
  /// For a value that is live into the block, or the result of one of its phis.
  Distance first_use(TempId value) const { return next_[value]; }
  /// For each operand and then each result of each instruction after the phis, the use that follows the instruction.
  std::span<const Distance> later_uses() const { return later_uses_; }

private:
  template <typename Visitor>
  void for_each_live_out(const Block& block, Visitor visit) const;
  bool update(const Block& block);

  const Program& program_;
  const Liveness& liveness_;
  const EdgeNumbers& edges_;
  const IdTable<BlockId, uint32_t>& loop_depths_;
  Bank bank_;
  IdTable<BlockId, std::span<Distance>> live_in_;  // In the order of the lists of `liveness_`.
  IdTable<TempId, Distance> phi_results_;
  IdTable<TempId, Distance> next_;
  ArenaVector<Distance> later_uses_;
};

}  // namespace aco::spill
