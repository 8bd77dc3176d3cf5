#include "compiler/analysis/register_liveness.h"

#include <utility>

namespace aco {
namespace {

/// What a block does to the set of live registers.
struct Transfer {
  ScalarSet reads;   ///< Before any write.
  ScalarSet writes;  ///< On the way to every successor.
  bool is_queued = true;
};

ScalarSet writes_of(const Instruction& instruction) {
  ScalarSet writes;
  for (const Definition& definition : instruction.definitions())
    if (!definition.reg().is_vgpr()) writes.add(definition.range());
  return writes;
}

/// The text may leave out a last operand whose register the opcode fixes, such as the scc of `s_cbranch_scc0`.
void add_unlisted_reads(ScalarSet& reads, const Instruction& instruction) {
  const auto slots = instruction.info().operands();
  if (slots.size() <= instruction.operands().size()) return;
  switch (slots.back().place) {
  case Place::Scc: reads.add({reg::scc, 4}); break;
  case Place::Vcc: reads.add({reg::vcc, 8}); break;
  case Place::M0: reads.add({reg::m0, 4}); break;
  default: break;
  }
}

}  // namespace

RegisterLiveness::RegisterLiveness(const Program& program, Arena& scratch)
    : ends_read_everything_(program.form == Form::Hardware), live_in_(scratch, program.blocks.size()) {
  IdTable<BlockId, Transfer> transfers(scratch, program.blocks.size());
  ArenaVector<BlockId> worklist(scratch);
  worklist.reserve(program.blocks.size());
  for (const Block& block : program.blocks) {
    if (block.linear_preds.empty()) continue;  // It counts as queued, so it never joins the list.
    Transfer& transfer = transfers[block.id];
    bool has_branched = false;
    ScalarSet written;
    for (const Instruction* instruction : block.instructions) {
      transfer.reads |= reads_of(*instruction) - written;
      written |= writes_of(*instruction);
      has_branched |= instruction->is_branch();
      if (!has_branched) transfer.writes = written;
    }
    worklist.push_back(block.id);
  }

  // The sets only grow, so a block returns to the list at most once for each register.
  while (!worklist.empty()) {
    const Block& block = program.blocks[worklist.back()];
    worklist.pop_back();
    Transfer& transfer = transfers[block.id];
    transfer.is_queued = false;
    ScalarSet live = transfer.reads | (live_out(block) - transfer.writes);
    live.add({reg::exec, 8});
    if (std::exchange(live_in_[block.id], live) == live) continue;
    for (BlockId pred : block.linear_preds)
      if (!std::exchange(transfers[pred].is_queued, true)) worklist.push_back(pred);
  }
}

ScalarSet RegisterLiveness::live_out(const Block& block) const {
  if (ends_read_everything_ && block.is(BlockKind::EndWithRegs)) return ScalarSet::everything();
  ScalarSet live;
  live.add({reg::exec, 8});
  for (BlockId successor : block.linear_succs)
    live |= live_in_[successor];
  return live;
}

ScalarSet RegisterLiveness::live_before(const Instruction& instruction, ScalarSet live_after) const {
  ScalarSet live = (live_after - writes_of(instruction)) | reads_of(instruction);
  live.add({reg::exec, 8});
  // A branch in the middle of a block leaves before the writes that follow it.
  if (instruction.is_branch() && instruction.branch().targets[0]) live |= live_in_[instruction.branch().targets[0]];
  return live;
}

ScalarSet RegisterLiveness::reads_of(const Instruction& instruction) const {
  switch (instruction.opcode()) {
  case Opcode::s_setpc_b64:
    if (!ends_read_everything_) break;
    [[fallthrough]];
  case Opcode::s_rfe_b64:
  case Opcode::s_swappc_b64:
  case Opcode::s_movrels_b32:
  case Opcode::s_movrels_b64:
  case Opcode::s_movrelsd_2_b32: return ScalarSet::everything();
  default: break;
  }
  ScalarSet reads;
  for (const Operand& operand : instruction.operands())
    if (!operand.reg().is_vgpr() && operand.has_reg())
      reads.add(operand.reg() == reg::vccz ? RegRange{reg::vcc, 8} : operand.range());
  add_unlisted_reads(reads, instruction);
  return reads;
}

}  // namespace aco
