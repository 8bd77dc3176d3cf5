#pragma once

#include <span>

#include "compiler/analysis/dominators.h"

namespace aco {

/// Tells which operand of a successor's phis belongs to a block, without a search among the predecessors.
class EdgeNumbers {
public:
  EdgeNumbers(const Program& program, Arena& arena) : first_(arena, program.blocks.size()) {
    uint32_t total = 0;
    for (const Block& block : program.blocks) {
      first_[block.id] = total;
      total += static_cast<uint32_t>(block.logical_succs.size() + block.linear_succs.size());
    }
    numbers_ = arena.make_array<uint32_t>(total);
    // Successors are listed in program order, so this meets each block's edges in the order of its list.
    IdTable<BlockId, uint32_t> seen(arena, program.blocks.size());
    for (const Cfg cfg : both_cfgs) {
      for (const Block& block : program.blocks) {
        uint32_t number = 0;
        for (BlockId pred : predecessors(block, cfg))
          numbers_[first_[pred] + seen[pred]++] = number++;
      }
    }
  }

  /// Calls `visit` with each successor, and the position of `block` among that one's predecessors.
  template <typename Visitor>
  void for_each_exit(const Block& block, Cfg cfg, Visitor visit) const {
    size_t slot = first_[block.id] + (cfg == Cfg::Linear ? block.logical_succs.size() : 0);
    for (BlockId successor : successors(block, cfg))
      visit(successor, numbers_[slot++]);
  }

private:
  IdTable<BlockId, uint32_t> first_;
  std::span<uint32_t> numbers_;
};

}  // namespace aco
