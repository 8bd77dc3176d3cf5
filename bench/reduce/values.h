// Keeps every value defined while instructions go away.
#pragma once

#include <span>
#include <vector>

#include "compiler/ir/program.h"

namespace aco::reduce {

inline bool is_ssa(const Program& program) { return program.form <= Form::Allocated; }

/// A p_unit_test that only defines values, and one that only observes them.
bool is_source(const Instruction& instruction);
bool is_sink(const Instruction& instruction);
bool is_marker(const Instruction& instruction);
/// What any program has, whatever it does: markers, unconditional pseudo-branches and s_endpgm.
bool is_scaffolding(const Instruction& instruction);

/// The size that is reported to the user, which leaves out the scaffolding.
size_t count_instructions(const Program& program);

Instruction& make_test(Program& program, std::span<const Definition> results, std::span<const Operand> operands);

/// How often each temporary is read.
std::vector<uint32_t> count_uses(const Program& program);

/// A source with the results of `instruction` that are in use, or null if none is.
Instruction* source_for(Program& program, const Instruction& instruction, std::span<const uint32_t> uses);

/// Where code that stands for one of the block's phis can go, if its result has this class.
InstructionList::iterator place_after_phis(Block& block, RegClass reg_class);

/// The instructions that make exec follow the logical CFG, sorted. Register allocation relies on that, so they go only
/// with their if or loop.
std::vector<const Instruction*> find_mask_keepers(const Program& program);

/// The registers that some path reads, other than through a temporary in SSA form, before anything has written them.
RegSet registers_read_at_entry(const Program& program);

/// Adds a source for each register that may be read before it is written, and is not one of `arguments`.
void define_registers(Program& program, const RegSet& arguments);

}  // namespace aco::reduce
