// The blocks of a shader, their edges, and the ifs and loops that hold them.
#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

/// It describes the body as it was when this was made. The markers must nest, and jumps must end their blocks.
///
/// Blocks are numbered as Mesa numbers them: block 0 opens the body, and each marker starts the next. As in Mesa, an
/// edge leaves every block that does not jump, even one that nothing reaches.
class Structure {
public:
  struct Block {
    /// The one that starts it. Null for block 0.
    Instruction* marker = nullptr;
    /// Its instructions' positions in the body, without markers.
    uint32_t begin = 0;
    uint32_t end = 0;
    /// The first block of the innermost arm or body that holds it, and of the innermost loop. None outside any.
    BlockId arm;
    BlockId loop;
    /// For the first block of an arm or a body: the block after the whole if or loop.
    BlockId after;
    /// For a block after an if or loop: the first block inside. For one that starts an arm: that of the other arm.
    BlockId partner;
    /// In rising order, which is that of the sources of phis.
    std::span<BlockId> preds;
    /// The second is set only before an if. The last block has none.
    BlockId succs[2];
    bool is_reachable = false;

    bool starts_with(Op op) const { return marker && marker->is(op); }
  };

  Structure(const Shader& shader, Arena& scratch);

  size_t block_count() const { return blocks_.size(); }
  const Block& operator[](BlockId block) const { return blocks_[block]; }
  /// A marker counts for the block that it starts, though an if reads its condition at the end of the one before.
  BlockId block_of(const Instruction& instruction) const { return block_of_[instruction.id]; }
  std::span<Instruction* const> instructions(BlockId block) const {
    return body_.subspan(blocks_[block].begin, blocks_[block].end - blocks_[block].begin);
  }
  std::span<Instruction* const> phis(BlockId block) const;
  /// The break or continue that ends a block, or null.
  const Instruction* jump_of(BlockId block) const;
  /// Where `block` stands among the predecessors of its only successor.
  size_t position_among_preds(BlockId block) const { return positions_[block]; }
  /// Whether a block is inside the loop that starts with `header`.
  bool is_in_loop(BlockId block, BlockId header) const { return header <= block && block < blocks_[header].after; }

private:
  void find_blocks();
  void find_successors();
  void find_predecessors(Arena& scratch);

  std::span<Instruction* const> body_;
  IdTable<BlockId, Block> blocks_;
  IdTable<BlockId, uint32_t> positions_;
  IdTable<ValueId, BlockId> block_of_;
};

}  // namespace aco::nir
