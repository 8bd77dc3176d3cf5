#include "compiler/ir/jump_threader.h"

#include <algorithm>

#include "compiler/ir/edges.h"

namespace aco {
namespace {

bool copies_onto_itself(const Instruction& copy) {
  return std::ranges::equal(copy.definitions(), copy.operands(), [](Definition to, Operand from) {
    return from.is_undefined() || (from.has_reg() && from.range() == to.range());
  });
}

/// Whether it lowers to nothing, or to no more than the way into the block's only successor.
bool does_nothing(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::p_logical_start:
  case Opcode::p_logical_end:
  case Opcode::p_branch: return true;
  case Opcode::p_parallelcopy: return copies_onto_itself(instruction);
  default: return false;
  }
}

bool is_reached_backward(const Block& block) {
  return is_loop_header(block) ||
         std::ranges::any_of(block.logical_preds, [&](BlockId pred) { return pred >= block.id; });
}

}  // namespace

void make_unconditional(Instruction& branch, BlockId target) {
  while (!branch.operands().empty())
    branch.remove_operand(0);
  branch.set_opcode(Opcode::p_branch);
  branch.branch() = {.targets = {target}};
}

JumpThreader::JumpThreader(Program& program, const PassContext& context)
    : program_(program), context_(context), destinations_(context.scratch, program.blocks.size()) {
  for (const Block& block : program.blocks)
    destinations_[block.id] = {block.id, block.id};
}

void JumpThreader::thread_branches(Block& block) const {
  const auto is_removed = [&](BlockId id) { return destinations_[id].linear != id; };
  if (std::ranges::any_of(block.linear_succs, is_removed)) {
    for (Instruction* instruction : block.instructions) {
      if (!instruction->is_branch()) continue;
      for (BlockId& target : instruction->branch().targets)
        if (target) target = destinations_[target].linear;
    }
  }
  if (Instruction* branch = pseudo_branch_of(block)) {
    const auto& targets = branch->branch().targets;
    if (targets[0] == targets[1]) make_unconditional(*branch, targets[0]);
  }
}

bool JumpThreader::must_stay(const Block& block, BlockId successor) const {
  // Entry points are reached by their address. The branches back to a loop header have already been visited.
  if (block.id.index() == 0 || block.is(BlockKind::Resume) || !successor || is_reached_backward(block)) return true;
  // A preheader that falls into its loop is free, and is the place for what is done once before the loop.
  if (successor == next_block_) return block.is(BlockKind::LoopPreheader);
  // The block before has no branch that could be pointed elsewhere.
  return falls_through(program_.blocks[BlockId(block.id.index() - 1)]);
}

bool JumpThreader::remove_if_empty(const Block& block) {
  const auto keep = [&] {
    next_block_ = block.id;
    return false;
  };
  if (!std::ranges::all_of(block.instructions, [](const Instruction* each) { return does_nothing(*each); }))
    return keep();
  const Instruction* branch = pseudo_branch_of(block);
  Destination destination{branch ? branch->branch().targets[0] : next_block_, {}};
  if (must_stay(block, destination.linear)) return keep();

  for (BlockId successor : block.logical_succs) {
    const BlockId logical = destinations_[successor].logical;
    if (logical && destination.logical && logical != destination.logical) return keep();  // Lanes part ways here.
    if (logical) destination.logical = logical;
  }
  if (!context_.allow_rewrite("empty-block", {block.line})) return keep();
  destinations_[block.id] = destination;
  ++removed_;
  return true;
}

void JumpThreader::finish() {
  if (removed_ != 0) {
    for (Block& block : program_.blocks) {
      block.logical_preds.clear();
      block.linear_preds.clear();
    }
    BlockList order(context_.scratch);
    order.reserve(program_.blocks.size() - removed_);
    for (const Block& block : program_.blocks) {
      if (destinations_[block.id].linear != block.id) continue;
      order.push_back(block.id);
      for (BlockId successor : block.logical_succs) {
        const BlockId destination = destinations_[successor].logical;
        if (!destination) continue;
        BlockList& preds = program_.blocks[destination].logical_preds;
        if (preds.empty() || preds.back() != block.id) preds.push_back(block.id);
      }
    }
    program_.reorder_blocks(order, context_.scratch);
  }
  derive_linear_edges(program_);
}

}  // namespace aco
