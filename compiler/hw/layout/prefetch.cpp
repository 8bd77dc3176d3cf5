#include "compiler/hw/layout/prefetch.h"

#include <algorithm>

#include "compiler/codec/placement.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

/// The operand of s_inst_prefetch: how many lines the wave fetches ahead. The rest of its four hold code behind it.
enum class PrefetchMode : uint8_t { Unchanged = 0, ThreeLineLoop = 1, TwoLineLoop = 2, Default = 3 };

bool contains(const InnermostLoop& loop, BlockId block) { return loop.header <= block && block <= loop.last; }

class PrefetchSetter {
public:
  PrefetchSetter(Program& program, Arena& scratch)
      : program_(program), scratch_(scratch), changes_(scratch, program.blocks.size()), preheaders_(scratch) {}

  void run() {
    for (const InnermostLoop& loop : place_blocks(program_, scratch_).loops)
      if (changes_prefetch_mode(loop, program_.target) && !has_mode(loop) && has_one_entry(loop)) plan(loop);

    for (size_t index = 0; index < changes_.size(); ++index) {
      const BlockId id(index);
      if (changes_[id].before_loop != PrefetchMode::Unchanged) emit(preheader_of(id), changes_[id].before_loop);
      if (changes_[id].restores_default) {
        InstructionList& instructions = emit(program_.blocks[id], PrefetchMode::Default);
        std::rotate(instructions.begin(), instructions.end() - 1, instructions.end());
      }
    }
    if (preheaders_.empty()) return;
    insert_blocks(program_, preheaders_, scratch_);
    derive_linear_edges(program_);
  }

private:
  struct Change {
    /// For a loop header: the mode to set on the ways in, outside the loop.
    PrefetchMode before_loop = PrefetchMode::Unchanged;
    /// The block itself starts by restoring the default.
    bool restores_default = false;
  };

  bool has_mode(const InnermostLoop& loop) const {
    if (loop.header.index() == 0) return false;
    const InstructionList& before = program_.blocks[BlockId(loop.header.index() - 1)].instructions;
    const auto last = std::find_if_not(before.rbegin(), before.rend(), [](auto* each) { return each->is_branch(); });
    return last != before.rend() && (*last)->is(Opcode::s_inst_prefetch);
  }

  bool has_one_entry(const InnermostLoop& loop) const {
    for (uint32_t index = loop.header.index() + 1; index <= loop.last.index(); ++index) {
      for (BlockId pred : program_.blocks[BlockId(index)].linear_preds)
        if (!contains(loop, pred)) return false;
    }
    return true;
  }

  void plan(const InnermostLoop& loop) {
    changes_[loop.header].before_loop = loop.cache_lines == 2 ? PrefetchMode::TwoLineLoop : PrefetchMode::ThreeLineLoop;
    for (uint32_t index = loop.header.index(); index <= loop.last.index(); ++index) {
      for (BlockId successor : program_.blocks[BlockId(index)].linear_succs)
        if (!contains(loop, successor)) plan_exit(loop, program_.blocks[successor]);
    }
  }

  void plan_exit(const InnermostLoop& loop, const Block& exit) {
    if (exit.is(BlockKind::DiscardEarlyExit)) return;
    if (exit.id > loop.last && is_loop_header(exit)) {
      changes_[exit.id].before_loop = PrefetchMode::Default;  // Unless that loop, planned later, has its own.
    } else {
      changes_[exit.id].restores_default = true;
    }
  }

  /// A block that every way into the loop ends with, and no other way.
  Block& preheader_of(BlockId header) {
    const BlockList& preds = program_.blocks[header].linear_preds;
    if (std::ranges::count_if(preds, [&](BlockId pred) { return pred < header; }) == 1) {
      Block& before = program_.blocks[BlockId(header.index() - 1)];
      const bool ends_in_branch = !before.instructions.empty() && before.instructions.back()->is_branch();
      if (falls_through(before) && !ends_in_branch && !branches_to(before, header)) return before;
    }

    Block& preheader = program_.add_block();
    const Block& first = program_.blocks[header];
    preheader.line = first.line;
    preheader.kind = {BlockKind::Uniform, BlockKind::LoopPreheader};
    preheaders_.push_back({preheader.id, header});
    for (BlockId pred : first.linear_preds) {
      if (pred >= header) continue;
      for (Instruction* instruction : program_.blocks[pred].instructions)
        if (instruction->is_branch()) std::ranges::replace(instruction->branch().targets, header, preheader.id);
    }
    return preheader;
  }

  static bool branches_to(const Block& block, BlockId target) {
    return std::ranges::any_of(block.instructions, [&](const Instruction* instruction) {
      return instruction->is_branch() && instruction->branch().targets[0] == target;
    });
  }

  InstructionList& emit(Block& block, PrefetchMode mode) {
    Builder builder(program_, block.instructions);
    builder.set_line(block.line);
    builder.emit_immediate(Opcode::s_inst_prefetch, static_cast<unsigned>(mode));
    return block.instructions;
  }

  Program& program_;
  Arena& scratch_;
  IdTable<BlockId, Change> changes_;
  ArenaVector<BlockInsertion> preheaders_;
};

}  // namespace

void set_prefetch_modes(Program& program, Arena& scratch) {
  if (std::ranges::any_of(program.blocks, is_loop_header)) PrefetchSetter(program, scratch).run();
}

}  // namespace aco
