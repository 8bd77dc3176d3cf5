#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "compiler/ir/program.h"

namespace aco {

/// One of a program's two control-flow graphs.
enum class Cfg : uint8_t { Logical, Linear };
inline constexpr Cfg both_cfgs[] = {Cfg::Logical, Cfg::Linear};

constexpr std::string_view name_of(Cfg cfg) { return cfg == Cfg::Logical ? "logical" : "linear"; }
/// The graph on which values of this class live.
constexpr Cfg cfg_of(RegClass reg_class) { return reg_class.is_linear() ? Cfg::Linear : Cfg::Logical; }
/// The graph whose predecessors a phi's operands stand for.
inline Cfg cfg_of(const Instruction& phi) { return phi.is(Opcode::p_linear_phi) ? Cfg::Linear : Cfg::Logical; }

inline const BlockList& predecessors(const Block& block, Cfg cfg) {
  return cfg == Cfg::Logical ? block.logical_preds : block.linear_preds;
}
inline const BlockList& successors(const Block& block, Cfg cfg) {
  return cfg == Cfg::Logical ? block.logical_succs : block.linear_succs;
}

/// Whether the CFG leads back to the block from itself or from a later one.
inline bool has_back_edge(const Block& block, Cfg cfg) {
  return std::ranges::any_of(predecessors(block, cfg), [&](BlockId pred) { return pred >= block.id; });
}
inline bool has_back_edge(const Block& block) {
  return has_back_edge(block, Cfg::Linear) || has_back_edge(block, Cfg::Logical);
}

/// Whether execution can start at the block: it is the first, or a ray-tracing shader resumes there.
inline bool is_entry(const Block& block) { return block.id.index() == 0 || block.is(BlockKind::Resume); }

/// The dominator tree of one CFG, which may be irreducible and in any order. Every query takes constant time.
class Dominators {
public:
  Dominators(const Program& program, Cfg cfg, Arena& arena);

  /// Whether a path leads from an entry to the block. Many blocks are not on the logical CFG at all.
  bool is_reachable(BlockId block) const { return nodes_[block].subtree_size != 0; }
  /// None for an entry, an unreachable block, and a block that two entries reach by separate paths.
  BlockId immediate_dominator(BlockId block) const { return nodes_[block].parent; }
  /// Whether every path to `block` passes `dominator`. A block dominates itself; false if either is unreachable.
  bool dominates(BlockId dominator, BlockId block) const {
    return nodes_[block].preorder - nodes_[dominator].preorder < nodes_[dominator].subtree_size;
  }

private:
  struct Node {
    BlockId parent;
    uint32_t preorder = 0;  // In the dominator tree, from 1, so that a subtree is a range of numbers.
    uint32_t subtree_size = 0;
  };

  bool find_in_one_sweep(const Program& program, Cfg cfg);
  void find_for_any_graph(const Program& program, Cfg cfg, Arena& arena);

  IdTable<BlockId, Node> nodes_;
};

}  // namespace aco
