#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Whether it is a DS instruction that touches no memory.
bool is_lane_shuffle(const Instruction& instruction);

/// Whether an instruction of an SSA form does more than compute its results, so that it must stay though none is read.
bool has_side_effects(const Instruction& instruction);

/// Whether it is a store or an atomic with no storage class, as in hand-written code.
inline bool is_unclassed_store(const Instruction& instruction) {
  return instruction.is_memory() && instruction.memory().sync.storage.empty() &&
         instruction.info().traits.has_any({Trait::Store, Trait::Atomic});
}
bool has_unclassed_store(const Program& program);

/// Whether a memory instruction without side effects gives the same wherever it stands. Loads of descriptors have no
/// storage class, so they are taken to, unless some store has none either.
bool reads_constant_memory(const Instruction& load, bool has_unclassed_store);

/// Whether it may change how later instructions round, or treat denormals.
bool changes_float_mode(const Instruction& instruction);

}  // namespace aco
