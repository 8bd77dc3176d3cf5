// The layers of `verify_program`, in order. Each may trust that the ones before it passed.
#pragma once

#include "compiler/analysis/dominators.h"
#include "compiler/verify/reporter.h"

namespace aco::verify {

// ---- Temporaries, in the SSA forms ----

/// Where a temporary is defined.
struct Origin {
  const Instruction* instruction = nullptr;
  BlockId block;
  uint32_t position = 0;  ///< In the block.
  PhysReg reg;
};
using Origins = IdTable<TempId, Origin>;

/// Every temporary that is used has one definition, and one class.
Origins check_definitions(Reporter& reporter, Arena& scratch);

// ---- One instruction at a time ----

/// The chip has it, the form allows it, and its operands and results are of the right number, kind and size.
bool check_shape(Reporter& reporter, const Instruction& instruction);
/// Its values are in registers of their banks that the chip has.
bool check_registers_exist(Reporter& reporter, const Instruction& instruction);
/// Its registers exist, are aligned and overlap only as they may.
bool check_registers(Reporter& reporter, const Instruction& instruction);
/// Some encoding on the chip holds its operands, modifiers and fields.
bool check_scalar_alu(Reporter& reporter, const Instruction& instruction);
bool check_vector_alu(Reporter& reporter, const Instruction& instruction);
bool check_dual_issue(Reporter& reporter, const Instruction& instruction);
bool check_memory(Reporter& reporter, const Instruction& instruction);
bool check_attribute(Reporter& reporter, const Instruction& instruction);
bool check_export(Reporter& reporter, const Instruction& instruction);

// ---- The whole program ----

/// Edges, branches, markers and phis agree.
void check_cfg(Reporter& reporter, Arena& scratch);

/// What the checks of values need to know about a program in SSA form.
struct SsaFacts {
  SsaFacts(const Program& program, const Origins& origins, Arena& scratch);

  const Dominators& dominators(Cfg cfg) const { return cfg == Cfg::Logical ? logical : linear; }
  /// How many instructions of `pred` run before a phi of its successor reads its operand.
  uint32_t edge_position(const Block& pred, const Instruction& phi) const {
    return phi.definition().reg_class().is_linear() ? static_cast<uint32_t>(pred.instructions.size())
                                                    : logical_ends[pred.id];
  }

  const Origins& origins;
  Dominators logical;
  Dominators linear;
  IdTable<BlockId, uint32_t> logical_ends;
};

/// Every path to a use passes the definition.
void check_dominance(Reporter& reporter, const SsaFacts& facts);
/// On every path, each use finds its value in its register.
void check_assignment(Reporter& reporter, const SsaFacts& facts, Arena& scratch);

}  // namespace aco::verify
