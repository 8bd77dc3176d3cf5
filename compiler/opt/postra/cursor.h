// A position in a block, with the history of the registers up to it, and the edits that keep that history true.
#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "compiler/opt/postra/census.h"
#include "compiler/support/pass_context.h"

namespace aco::postra {

/// An instruction before the cursor, in the same block.
struct Earlier {
  Instruction* instruction = nullptr;
  uint32_t time = 0;

  explicit operator bool() const { return instruction != nullptr; }
  Instruction* operator->() const { return instruction; }
  Instruction& operator*() const { return *instruction; }
};

/// The clock ticks once for each instruction and never goes back, so entering a block clears no table.
class Cursor {
public:
  Cursor(Program& program, PassContext& context, Census& census);

  void enter(Block& block);
  /// Whether no rewrite applies to the rest of the block.
  bool is_at_end() const { return index_ == end_; }
  void advance();
  void leave();

  Program& program() const { return program_; }
  const Target& target() const { return program_.target; }
  const Block& block() const { return *block_; }
  Instruction& current() const { return *block_->instructions[index_]; }
  /// The rest of the block, after the current instruction.
  std::span<Instruction* const> rest() const { return std::span(block_->instructions).subspan(index_ + 1); }
  bool allow(std::string_view rule) const { return context_.allow_rewrite(rule, current().location()); }

  // ---- Values ----

  /// The instruction that computes the operand, unless it is in another block or behind one with unknown effects.
  Earlier definer_of(Operand operand) const;
  /// `many` where that cannot be known.
  uint32_t uses_of(Operand value) const;
  bool is_unused(Definition result) const { return uses_of(Operand(result)) == 0; }
  bool is_used_once(Operand value) const { return uses_of(value) == 1; }
  bool gets_phi_copies(const Block& block) const { return census_.blocks[block.id].gets_phi_copies; }
  static constexpr uint32_t many = UINT32_MAX;

  // ---- Registers ----

  /// Whether no later instruction than `since` has written the registers.
  bool is_intact(RegRange range, Earlier since) const;
  /// Whether the instruction would compute the same here, if it were taken from its place.
  bool can_sink(Earlier earlier) const;
  /// Whether an instruction after `since` reads or writes exec, or works under it.
  bool is_exec_used_after(Earlier since) const;
  /// Whether scc is known to hold nothing that this or a later instruction reads.
  bool is_scc_free() const;
  Earlier last_writer(PhysReg reg) const { return at(written_at_[reg.index()]); }
  Earlier previous() const { return at(now() - 1); }
  bool follows_lane_move() const { return lane_move_at_ >= horizon_; }

  bool is_exec(Operand operand) const { return operand.has_reg() && operand.range() == exec().range(); }
  Definition exec() const { return {reg::exec, program_.lane_mask()}; }

  // ---- Edits. They keep the counts of uses. ----

  /// A new instruction that is in no block yet, with the line of the current one.
  Instruction& make(Opcode opcode, std::initializer_list<Definition> results, std::initializer_list<Operand> sources);
  void replace_current(Instruction& replacement);
  /// The rewrite must then return.
  void remove_current() { remove({&current(), now()}); }
  /// At most once at each position. The new instruction feeds no other rewrite.
  void insert_before_current(Instruction& instruction);
  void replace(Earlier earlier, Instruction& replacement);
  /// Replaces an instruction with one that also writes exec.
  void replace_with_exec_write(Earlier earlier, Instruction& replacement);
  void remove(Earlier earlier);
  /// Takes one pair out of a parallel copy, and the copy out of the block if that was its last.
  void remove_copy(Earlier copy, size_t slot);
  void remove_copy_from_current(size_t slot) { remove_copy({&current(), now()}, slot); }
  /// Removes an instruction from a block that the cursor has yet to enter.
  void remove_from(Block& later, size_t index);
  void set_operand(Instruction& instruction, size_t index, Operand operand);

private:
  struct Insertion {
    uint32_t index;
    Instruction* instruction;
  };

  uint32_t now() const { return start_ + index_; }
  Earlier at(uint32_t time) const {
    return time < horizon_ ? Earlier() : Earlier{block_->instructions[time - start_], time};
  }
  void record(const Instruction& instruction);
  bool has_unknown_effects(const Instruction& instruction) const;
  void count_uses(const Instruction& instruction, int change);

  Program& program_;
  PassContext& context_;
  Census& census_;
  Block* block_ = nullptr;
  uint32_t index_ = 0;
  size_t end_ = 0;
  /// The time of the block's first instruction.
  uint32_t start_ = 1;
  /// Nothing is known of earlier times.
  uint32_t horizon_ = 1;
  uint32_t lane_move_at_ = 0;
  std::array<uint32_t, PhysReg::count> written_at_{};
  ArenaVector<Insertion> insertions_;
  bool has_gaps_ = false;
};

/// Rewrites that search the block look no further than this, which keeps the pass linear.
inline constexpr uint32_t search_limit = 64;

}  // namespace aco::postra
