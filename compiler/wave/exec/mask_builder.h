#pragma once

#include <cstdint>

#include "compiler/ir/builder.h"

namespace aco {

enum class MaskOp : uint8_t { And, AndNot, WholeQuads };

/// Emits the arithmetic of lane masks. A caller may compute any mask that it might need: `finish` removes those from
/// which no write of exec, branch or result of the program derives.
class MaskBuilder : public BlockRewriter {
public:
  struct Result {
    Operand mask;
    /// In scc: whether the mask has a lane.
    Operand any;
  };

  MaskBuilder(Program& program, Arena& scratch);

  void start(const Block& block) { block_ = block.id; }

  Operand exec() const { return {reg::exec, lane_mask_}; }
  Operand all_lanes() const { return Operand::constant(~uint64_t{0}, lane_mask_.bytes()); }
  Operand no_lanes() const { return Operand::constant(0, lane_mask_.bytes()); }

  Result compute(MaskOp op, Operand first, Operand second = {});
  /// Likewise, into exec or into one of the program's own results.
  Result compute_into(Definition result, MaskOp op, Operand first, Operand second = {});
  Result set_exec(MaskOp op, Operand first, Operand second = {});
  void set_exec(Operand mask);
  /// Returns a copy of exec.
  Operand save_exec();
  /// Likewise, at the end of a block that is complete.
  Operand save_exec_at_end(Block& block);
  /// Turns off the lanes that are not in `mask`, and returns what exec was.
  Operand save_and_narrow_exec(Operand mask);
  /// For an instruction whose results or effect are needed in any case.
  Instruction& emit_needed(Opcode opcode, std::initializer_list<Definition> results,
                           std::initializer_list<Operand> operands);

  /// The caller fills in the operands, and then calls `complete_phi`.
  Instruction& emit_phi(size_t operands);
  /// Replaces the phi with its operand, if it has but one beside itself.
  void complete_phi(const Instruction& phi);
  /// What stands for `mask` now that phis have been replaced.
  Operand resolve(Operand mask);
  bool is_same(Operand first, Operand second);

  void finish();

private:
  /// A temporary that is newer than the builder. Those that others made have no definition here.
  struct Value {
    Instruction* definition = nullptr;
    BlockId block;
    Operand replacement;
    bool is_needed = false;
  };

  Value* find(TempId temp);
  Definition add_temp(RegClass reg_class, PhysReg reg = {});
  Instruction& record(Instruction& instruction);
  void mark_needed();
  bool is_needless(const Instruction& instruction);

  Arena& scratch_;
  RegClass lane_mask_;
  size_t first_temp_;
  BlockId block_;
  ArenaVector<Value> values_;
  InstructionList needed_;
};

}  // namespace aco
