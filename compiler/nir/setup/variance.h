// Which values change from one iteration of a loop to the next.
#pragma once

#include "compiler/nir/structure.h"

namespace aco::nir {

bool has_loop(const Shader& shader);

/// Whether the API promises that all active lanes agree on a source, so that the first of them may speak for all.
bool is_promised_uniform(const Instruction& reader, size_t source);

/// Loops are named by their first blocks.
class Variance {
public:
  Variance(const Shader& shader, const Structure& structure, Arena& scratch);

  /// The innermost loop in which the value may change. It then changes in the loops around that one too.
  BlockId loop_of(const Instruction& value) const { return facts_[value.id].loop; }
  /// The innermost loop that the value can leave only through a phi. A comparison clears the bits of the lanes that
  /// have left, so a boolean needs one even if it does not change.
  BlockId confinement_of(const Instruction& value) const;

private:
  struct Facts {
    BlockId loop;
    /// A rough guess, on the safe side, at divergence.
    bool may_diverge = false;
  };

  Facts compute(const Instruction& value, BlockId block) const;

  const Structure& structure_;
  IdTable<ValueId, Facts> facts_;
};

/// Calls `visit(source)` for all that is read in a block, in order. The block's end reads the condition of the if that
/// follows, or its own source of each phi of its successor.
template <typename Visit>
void for_each_read(const Structure& structure, BlockId block, Visit visit) {
  for (Instruction* reader : structure.instructions(block))
    if (!reader->is(Op::phi))
      for (Source& source : reader->sources)
        visit(source);
  const auto& [first, second] = structure[block].succs;
  if (!first) return;
  if (second) {
    visit(structure[first].marker->sources[0]);
    for (Instruction* phi : structure.phis(second))
      visit(phi->sources[0]);
  }
  for (Instruction* phi : structure.phis(first))
    visit(phi->sources[structure.position_among_preds(block)]);
}

}  // namespace aco::nir
