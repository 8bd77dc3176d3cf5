#include "compiler/hw/lower/skip_cost.h"

#include <algorithm>

namespace aco {
namespace {

/// Every wave pays for a branch, and a wave that takes it waits for new instructions for longer than this.
constexpr uint32_t cheap_cycles = 16;

/// A vector instruction with no lanes only takes its turn to issue. Scalar ones still run, and tend to form chains.
uint32_t issue_cycles(bool is_masked, const Target& target) {
  if (!target.has(Feature::Wave32)) return 4;  // A wave issues every fourth cycle.
  return is_masked ? 1 : 2;
}

/// The way out of a divergent break or a discard tests a saved mask, which a wave with no lanes leaves as it was.
bool is_exit_for_last_lanes(const Instruction& branch, const Block& block, const Program& program) {
  const BlockId target = branch.branch().targets[0];
  if (branch.has(Trait::Terminator) || target <= block.id) return false;
  if (program.blocks[target].is(BlockKind::DiscardEarlyExit)) return true;
  return block.is(BlockKind::Break) && !block.is(BlockKind::Uniform);
}

bool is_harmful(const Instruction& instruction) {
  switch (instruction.format()) {
  case Format::Export:  // It can hang the GPU.
  case Format::Smem:    // Its address may be valid only if some lane came this way.
  case Format::PseudoBarrier: return true;
  case Format::Ds: return instruction.memory().has(MemoryFlag::Gds);  // Ordered counters and GWS act once per wave.
  case Format::Sopp: return !instruction.is(Opcode::s_nop) && instruction.info().cost != CostClass::Wait;
  case Format::Sop1:
  case Format::Sop2:
  case Format::Sopk:
  case Format::Sopc:
    // Those without a result change the wave's state, and calls and messages reach beyond the wave.
    return instruction.definitions().empty() || instruction.is(Opcode::s_swappc_b64) ||
           (instruction.info().cost != CostClass::Salu && instruction.info().cost != CostClass::SaluFloat);
  default: return false;
  }
}

bool is_masked_by_exec(const Instruction& instruction) {
  return !instruction.is_salu() && !instruction.is_pseudo() && !instruction.has(Trait::IgnoresExec) &&
         std::ranges::all_of(instruction.definitions(), &Definition::is_vgpr);
}

}  // namespace

EmptyWaveCost empty_wave_cost(const Block& block, const Program& program) {
  EmptyWaveCost cost;
  for (const Instruction* instruction : block.instructions) {
    if (instruction->is_branch() ? !is_exit_for_last_lanes(*instruction, block, program) : is_harmful(*instruction)) {
      cost.harmful = 1;
      break;
    }
    const bool is_masked = is_masked_by_exec(*instruction);
    cost.cycles += issue_cycles(is_masked, program.target);
    cost.unmasked += !is_masked;
    cost.accesses += instruction->is_memory() || instruction->format() == Format::LdsDir;
  }
  return cost;
}

bool is_skip_needless(const Block& block, const Block& target, EmptyWaveCost skipped) {
  if (skipped.harmful != 0) return false;
  if (block.instructions.back()->branch().rarely_taken) return true;
  // The sides of a divergent `if` are built so that their scalar code changes nothing when no lane is active.
  // Of other code that is not known.
  const bool guards_divergent_if = block.kind.has_any({BlockKind::Branch, BlockKind::Invert}) &&
                                   target.kind.has_any({BlockKind::Invert, BlockKind::Merge});
  return skipped.accesses == 0 && skipped.cycles <= cheap_cycles && (guards_divergent_if || skipped.unmasked == 0);
}

bool is_never_taken(const Block& block) {
  const Instruction& branch = *block.instructions.back();
  if (branch.branch().never_taken) return true;

  // Follows the mask back through moves, in search of a constant. One half that is not zero is enough.
  RegRange mask = branch.operand(0).range();
  for (auto position = block.instructions.rbegin(); position != block.instructions.rend(); ++position) {
    const Instruction& instruction = **position;
    if (instruction.is(Opcode::s_swappc_b64) || instruction.is(Opcode::s_call_b64)) return false;
    if (!instruction.writes(mask)) continue;
    if (!mask.contains(instruction.definition().range())) return false;
    switch (instruction.opcode()) {
    case Opcode::s_movk_i32: return instruction.salu().immediate != 0;
    case Opcode::s_bfm_b32:
    case Opcode::s_bfm_b64: return instruction.operand(0).is_constant() && instruction.operand(0).bits() % 32 != 0;
    case Opcode::s_mov_b32:
    case Opcode::s_mov_b64: break;
    default: return false;
    }
    const Operand source = instruction.operand(0);
    if (!source.has_reg()) return source.is_constant() && source.bits() != 0;
    mask = source.range();
  }
  return false;
}

}  // namespace aco
