// What an instruction does beside computing its result, where its indices say more than its row.
#pragma once

#include "compiler/nir/instruction.h"

namespace aco::nir {

inline AccessFlags access_of(const Instruction& instruction) { return instruction.get<AccessFlags>(Index::access); }

/// It must run even if nothing reads its result.
inline bool has_effect(const Instruction& instruction) {
  return instruction.has(Property::Acts) ||
         (instruction.has(Property::Reads) && access_of(instruction).has(Access::Volatile));
}

/// It may give another result if it runs later.
inline bool reads_changing_state(const Instruction& instruction) {
  if (!instruction.has(Property::Reads)) return false;
  return !access_of(instruction).has(Access::Reorderable) || access_of(instruction).has(Access::Volatile);
}

inline bool is_termination(const Instruction& instruction) {
  return instruction.is(Op::terminate) || instruction.is(Op::terminate_if);
}

inline bool is_discard(const Instruction& instruction) {
  return instruction.is(Op::demote) || instruction.is(Op::demote_if) || is_termination(instruction);
}

/// It costs no instruction of the machine, as a rule.
inline bool is_free(const Instruction& instruction) {
  return instruction.is(Op::load_const) || instruction.is(Op::undefined) || instruction.is(Op::mov) ||
         instruction.is(Op::variable) || instruction.has(Property::Gathers);
}

}  // namespace aco::nir
