#pragma once

#include <initializer_list>

#include "compiler/analysis/loops.h"
#include "compiler/analysis/ssa_builder.h"
#include "compiler/support/pass_context.h"

namespace aco::phis {

/// Whether two operands are one temporary, or equal constants.
inline bool is_same(Operand a, Operand b) {
  if (a.is_temp()) return a.temp() == b.temp();
  return a.is_constant() && b.is_constant() && a.bits64() == b.bits64();
}

/// Whether lanes enter the block just as the wave does: all together, from one predecessor.
inline bool is_uniform_merge(const Block& block) { return block.logical_preds == block.linear_preds; }

/// What the steps of `lower-phis` know about the program's SGPRs, and the changes that they make to it. Phis stay where
/// they are until `commit`, so the steps can walk over them while they edit.
class Editor {
public:
  struct Origin {
    const Instruction* instruction = nullptr;
    BlockId block;
  };

  Editor(Program& program, PassContext& context);

  Program& program() const { return program_; }
  Diagnostics& diagnostics() const { return context_.diagnostics; }
  Arena& scratch() const { return context_.scratch; }
  const Dominators& dominators() const { return dominators_; }
  SsaBuilder& ssa() { return ssa_; }

  // ---- Values ----

  Origin origin_of(TempId temp) const { return temp.index() < origins_.size() ? origins_[temp.index()] : Origin(); }
  /// Whether the wave has the value whenever it leaves the block.
  bool is_available(Operand value, BlockId block) const;
  /// The value that will stand for `value` after all replacements so far, without register or flags.
  Operand resolve(Operand value);
  /// Likewise, but the constant if the value is a copy of one.
  Operand resolve_constant(Operand value);

  // ---- Control flow ----

  /// The nearest linear dominator of both blocks, which must be reachable. None if they have different entries.
  BlockId common_dominator(BlockId a, BlockId b) const;
  /// Whether `block` lies in a loop that `other` is outside of.
  bool is_in_loop_without(BlockId block, BlockId other) const;
  /// The nearest dominator of `block` that lies only in loops around `other`.
  BlockId leave_loops_without(BlockId block, BlockId other) const;

  // ---- Changes ----

  /// Adds an instruction to the end of a block's logical part, and returns its result. An SALU operation also
  /// writes scc.
  Operand append(BlockId block, Opcode opcode, RegClass reg_class, std::initializer_list<Operand> operands,
                 uint32_t line);
  /// Finishes the variable of `ssa()`, and queues its phis for insertion.
  std::span<const SsaBuilder::NewPhi> finish_variable();
  /// Removes a logical phi, whose result is to be `value`. That may be the result itself, if a new phi defines it.
  void replace(BlockId block, const Instruction& phi, Operand value);
  /// Removes a logical phi, and computes its result with `opcode` instead.
  void replace(BlockId block, const Instruction& phi, Opcode opcode, Operand source);
  void commit();

private:
  struct Insertion {
    BlockId block;
    Instruction* instruction;
  };

  Instruction& make(Opcode opcode, Definition result, std::initializer_list<Operand> operands, uint32_t line);
  void record(const Instruction& instruction, BlockId block);
  void check_edges(const Block& block, const Instruction& phi);
  void rebuild_head(Block& block, std::span<const Insertion> insertions, InstructionList& head);
  void rename_uses();

  Program& program_;
  PassContext& context_;
  Dominators dominators_;
  SsaBuilder ssa_;
  ArenaVector<Loop> loops_;
  IdTable<BlockId, const Loop*> innermost_loops_;
  /// By the index of a temporary. It grows with the program.
  ArenaVector<Origin> origins_;
  /// What takes the place of a removed phi's result.
  IdTable<TempId, TempId> replacements_;
  bool has_replacements_ = false;
  /// For the heads of blocks: new phis, and instructions that stand for old ones.
  ArenaVector<Insertion> insertions_;
};

}  // namespace aco::phis
