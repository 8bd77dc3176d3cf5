// The phis of a block act at once, so each incoming edge gets one parallel copy.
//
// A logical phi is per lane. Its copy goes before the predecessor's p_logical_end, where exec still holds the lanes
// that take the edge. A linear phi is per wave, and its copy goes before the predecessor's branch.
//
// If that branch is conditional, a copy before it could overwrite the condition, or a value that only the other way
// needs. Such an edge gets a block of its own for the copy.
#include "compiler/ra/phi_copies.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/edge_block.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

using Phis = std::span<Instruction* const>;

bool needs_copy(const Instruction& phi, size_t edge) {
  const Operand source = phi.operand(edge);
  if (source.is_undefined() || phi.definition().has(DefinitionFlag::Kill)) return false;
  return source.is_constant() || source.reg() != phi.definition().reg();
}

/// Whether the lanes of a wave may leave the block by different logical edges.
bool is_divergent(const Block& block) {
  return block.is(BlockKind::Branch) || (!block.instructions.empty() && block.instructions.back()->depends_on_exec());
}

InstructionList::iterator branches_of(Block& block) {
  auto position = block.instructions.end();
  while (position != block.instructions.begin() && position[-1]->is_branch())
    --position;
  return position;
}

InstructionList::iterator logical_end_of(Block& block) {
  for (auto position = block.instructions.end(); position != block.instructions.begin();)
    if ((*--position)->is(Opcode::p_logical_end)) return position;
  return branches_of(block);
}

class PhiReplacer {
public:
  PhiReplacer(Program& program, Arena& scratch)
      : program_(program),
        scratch_(scratch),
        logical_phis_(scratch),
        linear_phis_(scratch),
        logical_edges_(scratch, program.blocks.size(), no_edge),
        detours_(scratch),
        lead_ins_(scratch) {}

  void run() {
    for (size_t index = 0; index < logical_edges_.size(); ++index)
      if (take_phis(program_.blocks[BlockId(index)])) replace_phis(BlockId(index));

    detours_.insert(detours_.end(), lead_ins_.begin(), lead_ins_.end());
    if (!detours_.empty()) insert_blocks(program_, detours_, scratch_);
  }

private:
  static constexpr uint32_t no_edge = UINT32_MAX;

  /// Moves the block's phis to the two lists, and returns whether it had any.
  bool take_phis(Block& block) {
    const Phis phis = phis_of(block);
    if (phis.empty()) return false;
    logical_phis_.clear();
    linear_phis_.clear();
    // Where both graphs agree, a p_phi of SGPRs must act at once with the linear phis that it may trade values with.
    const bool graphs_agree = block.logical_preds == block.linear_preds;
    for (Instruction* phi : phis) {
      const bool is_linear = phi->is(Opcode::p_linear_phi) || (graphs_agree && phi->definition().is_sgpr());
      (is_linear ? linear_phis_ : logical_phis_).push_back(phi);
    }
    block.instructions.erase(block.instructions.begin(), block.instructions.begin() + std::ssize(phis));
    return true;
  }

  void replace_phis(BlockId id) {
    split_edges(id);
    const Block& block = program_.blocks[id];
    for (size_t edge = 0; edge < block.logical_preds.size(); ++edge) {
      Block& pred = program_.blocks[block.logical_preds[edge]];
      if (Instruction* copy = make_copy(logical_phis_, edge)) pred.instructions.insert(logical_end_of(pred), copy);
    }
    for (size_t edge = 0; edge < block.linear_preds.size(); ++edge) {
      Block& pred = program_.blocks[block.linear_preds[edge]];
      if (Instruction* copy = make_copy(linear_phis_, edge)) pred.instructions.insert(branches_of(pred), copy);
    }
  }

  static size_t count_copies(Phis phis, size_t edge) {
    return std::ranges::count_if(phis, [&](const Instruction* phi) { return needs_copy(*phi, edge); });
  }

  Instruction* make_copy(Phis phis, size_t edge) {
    const size_t count = count_copies(phis, edge);
    if (count == 0) return nullptr;
    Instruction& copy = Instruction::create(program_.arena(), Opcode::p_parallelcopy, count, count, phis[0]->line());
    size_t slot = 0;
    for (const Instruction* phi : phis) {
      if (!needs_copy(*phi, edge)) continue;
      copy.definition(slot) = phi->definition();
      copy.operand(slot++) = phi->operand(edge);
    }
    return &copy;
  }

  /// Splits the edges into the block that need copies and come from conditional branches. Adding a block moves the
  /// others, so this holds no references to them.
  void split_edges(BlockId id) {
    auto& blocks = program_.blocks;
    // A uniform branch takes all lanes one way, so the logical edge goes through the new block too.
    for (uint32_t edge = 0; edge < blocks[id].logical_preds.size(); ++edge) {
      const BlockId pred = blocks[id].logical_preds[edge];
      if (blocks[pred].logical_succs.size() > 1 && !is_divergent(blocks[pred])) logical_edges_[pred] = edge;
    }
    for (size_t edge = 0; edge < blocks[id].linear_preds.size(); ++edge) {
      const BlockId pred = blocks[id].linear_preds[edge];
      const uint32_t logical_edge = std::exchange(logical_edges_[pred], no_edge);
      const bool is_logical = logical_edge != no_edge;
      if (blocks[pred].linear_succs.size() < 2) continue;
      if (count_copies(linear_phis_, edge) == 0 && (!is_logical || count_copies(logical_phis_, logical_edge) == 0))
        continue;
      const BlockId middle = add_block_between(pred, id, is_logical);
      blocks[id].linear_preds[edge] = middle;
      if (is_logical) blocks[id].logical_preds[logical_edge] = middle;
    }
    for (BlockId pred : blocks[id].logical_preds)
      if (pred.index() < logical_edges_.size()) logical_edges_[pred] = no_edge;
  }

  BlockId add_block_between(BlockId from, BlockId to, bool is_logical) {
    const BlockId middle = add_block_on_edge(program_, from, to, is_logical, program_.blocks[to].line);
    redirect(program_.blocks[from], to, middle);

    const BlockId after_source(from.index() + 1);
    const bool leads_in = to == after_source || (to > from && program_.blocks[to].linear_preds.size() == 1);
    if (leads_in) {
      lead_ins_.push_back({middle, to});
    } else {
      detours_.push_back({middle, after_source});
    }
    return middle;
  }

  void redirect(Block& block, BlockId old_target, BlockId new_target) {
    // Blocks are about to come between this one and the next.
    if (const BlockId next(block.id.index() + 1); falls_through(block) && next.index() < logical_edges_.size()) {
      Builder builder(program_, block.instructions);
      builder.set_line(block.line);
      builder.emit_branch(Opcode::p_branch, next);
    }
    for (Instruction* instruction : block.instructions) {
      if (instruction->is_branch()) std::ranges::replace(instruction->branch().targets, old_target, new_target);
    }
  }

  Program& program_;
  Arena& scratch_;
  InstructionList logical_phis_;
  InstructionList linear_phis_;
  /// For each original block that branches uniformly to the current one, its position among the logical predecessors.
  IdTable<BlockId, uint32_t> logical_edges_;
  /// New blocks that follow their predecessor and jump away, and new blocks that fall into their successor.
  ArenaVector<BlockInsertion> detours_;
  ArenaVector<BlockInsertion> lead_ins_;
};

}  // namespace

void replace_phis_with_copies(Program& program, Arena& scratch) { PhiReplacer(program, scratch).run(); }

}  // namespace aco
