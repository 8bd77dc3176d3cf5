#include "compiler/wave/exec/survey.h"

#include <algorithm>

#include "compiler/ir/edges.h"

namespace aco {
namespace {

using enum Opcode;

bool only_leads_on(const Instruction* instruction) {
  return instruction->is(p_logical_start) || instruction->is(p_logical_end) || instruction->is(p_branch) ||
         instruction->is(s_endpgm);
}

BlockId find_idle_tail(const Program& program) {
  BlockId tail = program.blocks.next_id();
  if (falls_through(program.blocks.back())) return tail;
  for (auto block = program.blocks.rbegin(); block != program.blocks.rend(); ++block) {
    const bool goes_back = !block->linear_succs.empty() && block->linear_succs.front() <= block->id;
    if (goes_back || !std::ranges::all_of(block->instructions, only_leads_on)) break;
    tail = block->id;
  }
  return tail;
}

}  // namespace

LaneSurvey::LaneSurvey(const Program& program, Arena& scratch) : has_lane_control(scratch, program.blocks.size()) {
  bool exports = false;
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      switch (instruction->opcode()) {
      case p_discard_if: discards = terminates = true; break;
      case p_demote_to_helper: discards = true; break;
      case p_is_helper: asks_for_helpers = true; break;
      case p_elect:
      case p_end_wqm:
      case p_exit_early_if_not: break;
      case exp: exports = true; continue;
      default:
        if (!writes_exec_itself(*instruction)) continue;
        if (!exec_write) exec_write = instruction;
      }
      has_lane_control[block.id] = true;
    }
  }
  // A pixel shader with no export may get one at its end, which tells the hardware the surviving pixels.
  const bool may_gain_export = program.info.hardware_stage == HardwareStage::Pixel && !exports;
  idle_tail = may_gain_export ? program.blocks.next_id() : find_idle_tail(program);
}

}  // namespace aco
