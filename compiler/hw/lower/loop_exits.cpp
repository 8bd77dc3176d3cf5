#include "compiler/hw/lower/loop_exits.h"

#include <algorithm>

#include "compiler/ir/edges.h"

namespace aco {
namespace {

bool sets_exec(const Instruction& instruction, const Target& target) {
  const RegRange exec{reg::exec, target.lane_mask_bytes()};
  return instruction.is(for_lane_mask(target, Opcode::s_mov_b64, Opcode::s_mov_b32)) &&
         instruction.definition().range() == exec && !instruction.reads(exec);
}

/// Whether the value that exec has on entry plainly does not matter.
bool ignores_exec(const Block& block, const Target& target) {
  const auto first = std::ranges::find_if(block.instructions, [](const Instruction* instruction) {
    return instruction->info().cost != CostClass::Salu || instruction->depends_on_exec() || instruction->writes_exec();
  });
  return first != block.instructions.end() && ((*first)->is(Opcode::s_endpgm) || sets_exec(**first, target));
}

bool only_restores_exec_and_repeats(const Block& block, const Target& target) {
  const InstructionList& list = block.instructions;
  return list.size() == 2 && sets_exec(*list[0], target) && list[1]->is(Opcode::s_branch) &&
         list[1]->branch().targets[0] < block.id;
}

}  // namespace

void sink_loop_exits(Program& program, const PassContext& context) {
  bool changed = false;
  for (size_t index = 1; index + 1 < program.blocks.size(); ++index) {
    Block& before = program.blocks[BlockId(index - 1)];
    Block& latch = program.blocks[BlockId(index)];
    const Block& exit = program.blocks[BlockId(index + 1)];
    if (!only_restores_exec_and_repeats(latch, program.target) || before.instructions.empty()) continue;
    if (latch.linear_preds.size() != 1 || latch.linear_preds[0] != before.id) continue;

    const Instruction& leave = *before.instructions.back();
    if (!leave.is(Opcode::s_cbranch_scc0) && !leave.is(Opcode::s_cbranch_scc1)) continue;
    if (leave.branch().targets[0] != exit.id || !ignores_exec(exit, program.target)) continue;
    if (!context.allow_rewrite("sink-loop-exit", leave.location())) continue;
    latch.instructions[1]->set_opcode(leave.is(Opcode::s_cbranch_scc0) ? Opcode::s_cbranch_scc1
                                                                       : Opcode::s_cbranch_scc0);
    before.instructions.pop_back();
    changed = true;
  }
  if (changed) derive_linear_edges(program);
}

}  // namespace aco
