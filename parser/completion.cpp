#include "parser/completion.h"

#include <algorithm>

#include "compiler/ir/builder.h"
#include "compiler/ir/edge_block.h"
#include "compiler/ir/edges.h"
#include "parser/symbols.h"

namespace aco {
namespace {

/// A machine branch, and the pseudo-branch that stands for it until branches are lowered.
struct BranchPair {
  Opcode machine;
  Opcode pseudo;
  PhysReg condition;
};

constexpr BranchPair branch_pairs[] = {
    {Opcode::s_branch, Opcode::p_branch, {}},
    {Opcode::s_cbranch_scc0, Opcode::p_cbranch_z, reg::scc},
    {Opcode::s_cbranch_scc1, Opcode::p_cbranch_nz, reg::scc},
    {Opcode::s_cbranch_vccz, Opcode::p_cbranch_z, reg::vcc},
    {Opcode::s_cbranch_vccnz, Opcode::p_cbranch_nz, reg::vcc},
    {Opcode::s_cbranch_execz, Opcode::p_cbranch_z, reg::exec},
    {Opcode::s_cbranch_execnz, Opcode::p_cbranch_nz, reg::exec},
};

bool ends_block(const Instruction& instruction) {
  return instruction.format() == Format::PseudoBranch || instruction.has(Trait::Terminator);
}

bool is_closed(const Block& block) {
  return std::ranges::any_of(block.instructions,
                             [](const Instruction* instruction) { return ends_block(*instruction); });
}

bool contains(const Block& block, Opcode opcode) {
  return std::ranges::find(block.instructions, opcode, &Instruction::opcode) != block.instructions.end();
}

/// The entry has no predecessors, so a program that opens with a loop needs a block before it.
void add_entry_before_loop(Program& program, IdVector<BlockId, bool>& has_comment) {
  const auto targets_first_block = [](const Instruction* instruction) {
    return instruction->is_branch() && std::ranges::count(instruction->branch().targets, BlockId(0));
  };
  const auto returns = [&](const Block& block) { return std::ranges::any_of(block.instructions, targets_first_block); };
  if (has_comment.front() || std::ranges::none_of(program.blocks, returns)) return;

  const uint32_t line = program.blocks.front().line;
  Block& entry = program.add_block(unnumbered);
  entry.line = line;
  const BlockInsertion insertion{entry.id, BlockId(0)};
  Arena scratch;
  insert_blocks(program, {&insertion, 1}, scratch);
  has_comment.insert(has_comment.begin(), false);
}

class Completer {
public:
  Completer(Program& program, const IdVector<BlockId, bool>& has_comment, Diagnostics& diagnostics)
      : program_(program), has_comment_(has_comment), diagnostics_(diagnostics) {}

  void complete() {
    const bool has_markers = std::ranges::any_of(
        program_.blocks, [](const Block& block) { return contains(block, Opcode::p_logical_start); });
    const bool is_hand_written = std::ranges::count(has_comment_, false) != 0;
    // Mesa does not end a ray tracing shader that always leaves early.
    const bool may_stay_open = program_.info.software_stages.has(SoftwareStage::RayTracing);
    for (Block& block : program_.blocks)
      if (!has_comment_[block.id] || (is_last(block) && !may_stay_open)) close(block);
    if (is_hand_written) {
      add_edges();
      infer_kinds();
    }
    for (Block& block : program_.blocks) {
      const bool is_logical = block.id == BlockId(0) || !block.logical_preds.empty();
      const bool needs_markers =
          has_comment_[block.id] ? is_logical && !has_markers && program_.form < Form::OutOfSsa : !is_hardware();
      if (needs_markers) add_markers(block);
    }
    if (is_hand_written && program_.form < Form::OutOfSsa) split_critical_edges();
    number_blocks();
  }

private:
  bool is_hardware() const { return program_.form == Form::Hardware; }
  bool is_last(const Block& block) const { return &block == &program_.blocks.back(); }
  static BlockId next(const Block& block) { return BlockId(block.id.index() + 1); }

  Builder builder_at_end(Block& block) {
    Builder builder(program_, block.instructions);
    builder.set_line(block.instructions.empty() ? block.line : block.instructions.back()->line());
    return builder;
  }

  /// Makes explicit where execution goes after the block.
  void close(Block& block) {
    if (!is_hardware() && !has_comment_[block.id]) raise_branch(block);
    if (contains(block, Opcode::p_end_with_regs)) block.kind.set(BlockKind::EndWithRegs);
    if (!is_closed(block)) {
      if (block.is(BlockKind::EndWithRegs)) return;
      if (is_last(block))
        builder_at_end(block).emit(Opcode::s_endpgm);
      else if (!is_hardware())
        builder_at_end(block).emit_branch(Opcode::p_branch, next(block));
      return;
    }
    Instruction& last = *block.instructions.back();
    if (last.format() != Format::PseudoBranch || has_comment_[block.id]) return;
    BlockId* targets = last.branch().targets;
    BlockId& open_target = last.is(Opcode::p_branch) ? targets[0] : targets[1];
    if (!targets[0] && (!last.is(Opcode::p_branch) || is_last(block)))
      diagnostics_.error(last.location(), "{} needs the label of its target", last.name());
    else if (!open_target && !is_last(block))
      open_target = next(block);
  }

  void raise_branch(Block& block) {
    if (block.instructions.empty()) return;
    const Instruction& machine = *block.instructions.back();
    const BranchPair* pair = std::ranges::find(branch_pairs, machine.opcode(), &BranchPair::machine);
    if (pair == std::end(branch_pairs) || !machine.definitions().empty()) return;
    Builder builder = builder_at_end(block);
    block.instructions.pop_back();
    Instruction& pseudo = builder.emit_blank(pair->pseudo, 0, pair->condition ? 1 : 0);
    pseudo.branch() = machine.branch();
    if (pair->condition)
      pseudo.operand(0) = Operand(pair->condition, pair->condition == reg::scc ? rc::s1 : program_.lane_mask());
  }

  /// Gives blocks with no comment their predecessors, in the order of the text. A lane takes every edge.
  void add_edges() {
    for (const Block& block : program_.blocks) {
      const auto add_edge_to = [&](BlockId id) {
        if (!id || has_comment_[id]) return;
        Block& successor = program_.blocks[id];
        if (!successor.linear_preds.empty() && successor.linear_preds.back() == block.id) return;
        successor.linear_preds.push_back(block.id);
        successor.logical_preds.push_back(block.id);
      };
      for (const Instruction* instruction : block.instructions)
        if (instruction->is_branch()) std::ranges::for_each(instruction->branch().targets, add_edge_to);
      if (!is_closed(block) && !is_last(block)) add_edge_to(next(block));
    }
    program_.link_successors();
  }

  static bool branches_uniformly(const Block& block) {
    if (block.instructions.empty() || block.instructions.back()->format() != Format::PseudoBranch) return true;
    const std::span<const Operand> condition = block.instructions.back()->operands();
    return condition.empty() || condition[0].reg() == reg::scc;
  }

  /// A loop reaches from the target of a backward edge to its source. Blocks outside loops that no edge passes
  /// over are at the top level.
  void infer_kinds() {
    BlockId loop_end;
    BlockId farthest_target;
    for (Block& block : program_.blocks) {
      Flags<BlockKind, uint16_t> kind;
      kind.set(BlockKind::LoopExit, loop_end && loop_end.index() + 1 == block.id.index());
      for (const BlockId pred : block.linear_preds) {
        if (pred < block.id) continue;
        kind.set(BlockKind::LoopHeader);
        loop_end = std::max(loop_end, pred);
      }
      kind.set(BlockKind::TopLevel, loop_end < block.id && farthest_target <= block.id);
      kind.set(branches_uniformly(block) ? BlockKind::Uniform : BlockKind::Branch);
      for (const BlockId successor : block.linear_succs) {
        farthest_target = std::max(farthest_target, successor);
        const BlockList& preds = program_.blocks[successor].linear_preds;
        if (successor <= block.id)
          kind.set(BlockKind::Continue);
        else if (successor == next(block) && *std::ranges::max_element(preds) >= successor)
          kind.set(BlockKind::LoopPreheader);
      }
      kind.set(BlockKind::ExportEnd, block.linear_succs.empty() && contains(block, Opcode::exp));
      if (!has_comment_[block.id]) block.kind |= kind;
    }
  }

  void add_markers(Block& block) {
    if (contains(block, Opcode::p_logical_start) || contains(block, Opcode::p_logical_end)) return;
    InstructionList& list = block.instructions;
    const auto insert = [&](InstructionList::iterator place, Opcode opcode) {
      const uint32_t line = place == list.end() ? block.line : (*place)->line();
      list.insert(place, &Instruction::create(program_.arena(), opcode, 0, 0, line));
    };
    insert(std::ranges::find_if(list,
                                [](const Instruction* instruction) {
                                  return !instruction->is_phi() && !instruction->is(Opcode::p_startpgm) &&
                                         !instruction->is(Opcode::p_init_scratch);
                                }),
           Opcode::p_logical_start);
    const bool ends_part = list.back()->is(Opcode::p_end_with_regs);
    insert(list.end() - (ends_part || ends_block(*list.back())), Opcode::p_logical_end);
  }

  /// The copies for phis need a block of their own where the predecessor has other successors.
  void split_critical_edges() {
    const size_t count = program_.blocks.size();
    std::vector<BlockInsertion> insertions;
    for (size_t index = 0; index < count; ++index) {
      const BlockId from(index);
      const BlockList successors = program_.blocks[from].linear_succs;
      if (has_comment_[from] || successors.size() < 2 || !program_.blocks[from].instructions.back()->is_branch())
        continue;
      for (const BlockId to : successors) {
        const InstructionList& list = program_.blocks[to].instructions;
        if (!has_comment_[to] && list.front()->is_phi())
          insertions.push_back({add_block_between(from, to), BlockId(index + 1)});
      }
    }
    Arena scratch;
    if (!insertions.empty()) insert_blocks(program_, insertions, scratch);
  }

  BlockId add_block_between(BlockId from, BlockId to) {
    Instruction& branch = *program_.blocks[from].instructions.back();
    Block& block = program_.blocks[add_block_on_edge(program_, from, to, true, branch.line())];
    program_.set_number(block, unnumbered);
    if (to <= from) {
      block.kind.set(BlockKind::Continue);
      program_.blocks[from].kind.set(BlockKind::Continue, false);
    }
    std::ranges::replace(branch.branch().targets, to, block.id);
    std::ranges::replace(program_.blocks[to].linear_preds, from, block.id);
    std::ranges::replace(program_.blocks[to].logical_preds, from, block.id);
    return block.id;
  }

  /// A block with no number takes its position if no label has that, and else the next free number.
  void number_blocks() {
    std::vector<uint32_t> taken;
    for (const Block& block : program_.blocks)
      if (block.number != unnumbered) taken.push_back(block.number);
    if (taken.size() == program_.blocks.size()) return;
    std::ranges::sort(taken);
    auto spare = std::max<uint32_t>(taken.empty() ? 0 : taken.back() + 1, program_.blocks.size());
    for (Block& block : program_.blocks)
      if (block.number == unnumbered)
        program_.set_number(block, std::ranges::binary_search(taken, block.id.index()) ? spare++ : block.id.index());
  }

  Program& program_;
  const IdVector<BlockId, bool>& has_comment_;
  Diagnostics& diagnostics_;
};

}  // namespace

void complete_program(Program& program, IdVector<BlockId, bool> has_comment, Diagnostics& diagnostics) {
  add_entry_before_loop(program, has_comment);
  Completer(program, has_comment, diagnostics).complete();
}

}  // namespace aco
