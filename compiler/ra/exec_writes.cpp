#include "compiler/ra/exec_writes.h"

#include <algorithm>

#include "compiler/ir/edges.h"

namespace aco {
namespace {

using Tracked = ExecWriteRemover::Tracked;
using TrackedSet = ExecWriteRemover::TrackedSet;

constexpr TrackedSet whole_exec{Tracked::ExecLow, Tracked::ExecHigh};
constexpr TrackedSet everything = whole_exec | Tracked::Scc;

template <typename Value>
TrackedSet tracked_in(const Value& value) {
  if (value.reg() < reg::exec || value.reg() > reg::scc || !value.has_reg()) return {};
  if (value.reg() == reg::scc) return Tracked::Scc;
  if (value.reg() == reg::exec) return value.bytes() > 4 ? whole_exec : Tracked::ExecLow;
  return value.reg() == reg::exec_hi ? Tracked::ExecHigh : TrackedSet();
}

inline TrackedSet written_by(const Instruction& instruction) {
  TrackedSet written;
  for (const Definition& definition : instruction.definitions())
    written |= tracked_in(definition);
  return written;
}

/// What an instruction observes without listing it as an operand.
TrackedSet read_implicitly_by(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::s_cbranch_scc0:
  case Opcode::s_cbranch_scc1: return Tracked::Scc;
  // Geometry messages speak for the active lanes.
  case Opcode::s_sendmsg:
  case Opcode::s_sendmsghalt: return whole_exec;
  // Other code takes over.
  case Opcode::s_swappc_b64:
  case Opcode::s_call_b64:
  case Opcode::s_trap: return everything;
  default: return {};
  }
}

/// Whether it only gives new names to the parts of a vector, and so lowers to nothing.
bool splits_in_place(const Instruction& instruction) {
  if (!instruction.is(Opcode::p_split_vector) || !instruction.operand(0).has_reg()) return false;
  PhysReg next = instruction.operand(0).reg();
  for (Definition part : instruction.definitions()) {
    if (part.reg() != next) return false;
    next = next.plus_bytes(static_cast<int>(part.bytes()));
  }
  return true;
}

/// `known` is already live, and need not be looked for.
inline TrackedSet read_by(const Instruction& instruction, TrackedSet known, const Target& target) {
  TrackedSet read = instruction.is_salu() ? read_implicitly_by(instruction) : TrackedSet();
  for (const Operand& operand : instruction.operands())
    read |= operand.reg() == reg::execz && operand.is_value() ? whole_exec : tracked_in(operand);
  const TrackedSet lanes = target.is_wave64() ? whole_exec : Tracked::ExecLow;
  if (!known.has_all(lanes) && instruction.depends_on_exec() && !splits_in_place(instruction)) read |= lanes;
  return read;
}

/// Whether it has no effect but on its results.
bool only_computes(const Instruction& instruction) {
  const Format format = instruction.format();
  const bool is_scalar_arithmetic = format == Format::Sop1 || format == Format::Sop2;
  return (is_scalar_arithmetic && instruction.info().cost == CostClass::Salu) || format == Format::Vopc;
}

/// Takes the dead writes of exec out of an instruction, and returns whether the rest of it is needless too.
bool strip_dead_writes(Instruction& instruction, TrackedSet live, const PassContext& context) {
  const auto is_allowed = [&] { return context.allow_rewrite("dead-exec-write", instruction.location()); };
  const auto is_dead = [&](Definition definition) {
    const TrackedSet written = tracked_in(definition);
    return !written.empty() && !live.has_any(written);
  };
  if (!instruction.is(Opcode::p_parallelcopy))
    return only_computes(instruction) && std::ranges::all_of(instruction.definitions(), is_dead) && is_allowed();

  for (size_t slot = instruction.definitions().size(); slot-- > 0;) {
    if (!is_dead(instruction.definition(slot)) || !is_allowed()) continue;
    instruction.remove_definition(slot);
    instruction.remove_operand(slot);
  }
  return instruction.definitions().empty();
}

/// lower-hw may give a pixel shader with no export one at its end, which tells the hardware the surviving pixels.
bool may_gain_export(const Program& program) {
  const auto is_export = [](const Instruction* instruction) {
    return instruction->is(Opcode::exp) || instruction->is(Opcode::p_dual_src_export_gfx11);
  };
  // Exports come last.
  return program.info.hardware_stage == HardwareStage::Pixel &&
         std::none_of(program.blocks.rbegin(), program.blocks.rend(), [&](const Block& block) {
           return std::any_of(block.instructions.rbegin(), block.instructions.rend(), is_export);
         });
}

}  // namespace

ExecWriteRemover::ExecWriteRemover(const Program& program, const PassContext& context)
    : program_(program),
      context_(context),
      live_in_(context.scratch, program.blocks.size()),
      live_at_end_(may_gain_export(program) ? whole_exec : TrackedSet()) {
  if (std::ranges::any_of(program.blocks, is_loop_header)) solve_loops(context.scratch);
}

/// What is live after the last instruction, apart from what the targets of branches need.
TrackedSet ExecWriteRemover::live_off_the_end(const Block& block) const {
  // Any way out but a branch or the program's end leads to another part of the shader.
  if (const Instruction* last = terminator_of(block)) {
    if (last->is(Opcode::s_endpgm)) return live_at_end_;
    return last->is_branch() ? TrackedSet() : everything;
  }
  const BlockId next(block.id.index() + 1);
  return next.index() < live_in_.size() && !block.is(BlockKind::EndWithRegs) ? live_in_[next] : everything;
}

/// Classic liveness. A block re-enters the worklist only when it gains one of the three members.
void ExecWriteRemover::solve_loops(Arena& scratch) {
  IdTable<BlockId, TrackedSet> overwritten(scratch, live_in_.size());
  BlockList worklist(scratch);
  worklist.reserve(live_in_.size());
  for (const Block& block : program_.blocks) {
    TrackedSet live;
    TrackedSet& written = overwritten[block.id];
    bool may_have_left = false;
    for (const Instruction* instruction : block.instructions) {
      live |= read_by(*instruction, live | written, program_.target).without(written);
      may_have_left |= instruction->is_branch();
      if (!may_have_left) written |= written_by(*instruction);
      if ((live | written) == everything) break;
    }
    live_in_[block.id] = live | live_off_the_end(block).without(written);
    worklist.push_back(block.id);
  }

  while (!worklist.empty()) {
    const BlockId id = worklist.back();
    worklist.pop_back();
    for (BlockId pred : program_.blocks[id].linear_preds) {
      const TrackedSet passed = live_in_[id].without(overwritten[pred]);
      if (live_in_[pred].has_all(passed)) continue;
      live_in_[pred] |= passed;
      worklist.push_back(pred);
    }
  }
}

void ExecWriteRemover::remove_dead_writes(Block& block) {
  TrackedSet live = live_off_the_end(block);
  bool removed_any = false;
  for (size_t index = block.instructions.size(); index-- > 0;) {
    Instruction& instruction = *block.instructions[index];
    if (instruction.is_branch()) {
      for (BlockId target : instruction.branch().targets)
        if (target) live |= live_in_[target];
    }
    TrackedSet written = written_by(instruction);
    if (!(written & whole_exec).without(live).empty()) {
      if (strip_dead_writes(instruction, live, context_)) {
        block.instructions[index] = nullptr;
        removed_any = true;
        continue;
      }
      written = written_by(instruction);
    }
    live = live.without(written);
    live |= read_by(instruction, live, program_.target);
  }
  if (removed_any) erase(block.instructions, nullptr);
  live_in_[block.id] = live;
}

}  // namespace aco
