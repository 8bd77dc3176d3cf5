#pragma once

#include "compiler/wave/phis/editor.h"

namespace aco::phis {

/// Knows what lane masks hold in the lanes that are inactive in a block. Lanes that have been discarded do not count.
class InactiveLanes {
public:
  explicit InactiveLanes(Editor& editor);

  /// Whether `mask` equals `other` in every lane that is inactive in `block`.
  bool agree(Operand mask, Operand other, BlockId block) { return agree(mask, other, block, max_depth); }
  /// Records that `mask` equals `other` in every lane that is inactive in `block`.
  void record_agreement(TempId mask, Operand other, BlockId block);

  /// If the block takes back all the lanes of a divergent branch, the mask of those that come from its first logical
  /// predecessor; else undefined.
  Operand lanes_from_first(const Block& merge) const;

private:
  struct Agreement {
    Operand other;
    BlockId region;
  };

  /// How many instructions deep `agree` looks into the computation of a mask.
  static constexpr unsigned max_depth = 4;

  bool agree(Operand mask, Operand other, BlockId block, unsigned depth);
  BlockId region_of(const Block& block) const;
  const Block* branch_closed_by(const Block& merge) const;

  Editor& editor_;
  /// Blocks that run with the same lanes form a region, which has the name of its first block.
  IdTable<BlockId, BlockId> regions_;
  /// By the index of a temporary.
  ArenaVector<Agreement> agreements_;
};

}  // namespace aco::phis
