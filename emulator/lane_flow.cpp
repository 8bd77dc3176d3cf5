#include "emulator/lane_flow.h"

#include <algorithm>
#include <utility>

#include "compiler/analysis/wqm.h"

namespace aco::emulator {
namespace {

bool is_logical_phi(const Instruction& instruction) {
  return instruction.is_phi() && !instruction.is(Opcode::p_linear_phi);
}

/// scc and exec are the same for all lanes; any other condition is a lane mask.
bool is_uniform(Operand condition) {
  return condition.has_reg() && (condition.reg() == reg::scc || (condition.reg() == reg::exec && !condition.is_temp()));
}

/// Copies what `lanes` bring for a phi to the registers behind its result.
void collect(Wave& wave, const Instruction& phi, Operand value, LaneMask lanes) {
  const Definition result = phi.definition();
  const unsigned behind = result.dwords();
  for (unsigned dword = 0; dword < result.dwords(); ++dword) {
    const Source source = wave.source(value, dword);
    if (result.is_vgpr()) {
      for (const unsigned lane : LanesIn(lanes))
        wave.vector(result, behind + dword)[lane] = source[lane];
    } else if (phi.is(Opcode::p_boolean_phi)) {
      const Dword collected = wave.read(Operand(result), 0, behind + dword);
      wave.write_scalar(result, collected.merged(wave.read_mask(value).dword(dword), Qword{lanes}.dword(dword).bits),
                        behind + dword);
    } else if (!value.is_undefined()) {
      // Lanes that bring nothing leave the value of those that did.
      wave.write_scalar(result, source[std::countr_zero(lanes)], behind + dword);
    }
  }
}

void deliver(Wave& wave, const Instruction& phi, LaneMask lanes) {
  const Definition result = phi.definition();
  for (unsigned dword = 0; dword < result.dwords(); ++dword) {
    const unsigned behind = result.dwords() + dword;
    if (result.is_vgpr()) {
      for (const unsigned lane : LanesIn(lanes))
        wave.vector(result, dword)[lane] = wave.vector(result, behind)[lane];
    } else {
      wave.write_scalar(result, wave.read(Operand(result), 0, behind), dword);
      wave.write_scalar(result, Dword::poison(), behind);
    }
  }
}

}  // namespace

Destinations destinations_of(const Instruction& branch, const BlockList& successors) {
  const BlockId* targets = branch.branch().targets;
  if (!targets[0] || (branch.operands().size() == 1 && !targets[1])) return {successors.front(), successors.back()};
  if (branch.operands().empty()) return {targets[0], targets[0]};
  return branch.is(Opcode::p_cbranch_z) ? Destinations{targets[1], targets[0]} : Destinations{targets[0], targets[1]};
}

LaneFlow::LaneFlow(const Program& program, Wave& wave)
    : program_(program), wave_(wave), runs_helpers_(needs_wqm(program)), waiting_(program.blocks.size()) {
  waiting_.front() = runs_helpers_ ? whole_quads(wave.exec()) : wave.exec();
}

void LaneFlow::enter(const Block& block) {
  const auto is_back_edge = [&](BlockId pred) { return pred >= block.id; };
  while (!loops_.empty() && block.id > std::ranges::max(program_.blocks[loops_.back()].linear_preds))
    loops_.pop_back();
  if (std::ranges::any_of(block.linear_preds, is_back_edge) && (loops_.empty() || loops_.back() != block.id))
    loops_.push_back(block.id);

  wave_.set_exec(std::exchange(waiting_[block.id], 0) & alive_);
  for (const Instruction* instruction : block.instructions) {
    if (!instruction->is_phi()) break;
    if (is_logical_phi(*instruction)) deliver(wave_, *instruction, wave_.exec());
  }
}

void LaneFlow::send(const Block& from, BlockId to, LaneMask lanes) {
  if (!lanes) return;
  waiting_[to] |= lanes;
  const Block& successor = program_.blocks[to];
  const size_t edge = std::ranges::find(successor.logical_preds, from.id) - successor.logical_preds.begin();
  for (const Instruction* instruction : successor.instructions) {
    if (!instruction->is_phi()) break;
    if (is_logical_phi(*instruction) && edge < instruction->operands().size())
      collect(wave_, *instruction, instruction->operand(edge), lanes);
  }
}

BlockId LaneFlow::leave(const Block& block, Step& step) {
  const Instruction& branch = step.instruction;
  const LaneMask active = step.exec;
  if (branch.operands().empty()) {
    if (block.logical_succs.size() == 1) send(block, block.logical_succs.front(), active);
    return choose_successor(block);
  }

  const Operand condition = branch.operand(0);
  const bool is_scc = condition.has_reg() && condition.reg() == reg::scc;
  const Qword value = is_scc ? Qword::of(wave_.read(condition, 0), {}) : wave_.read_mask(condition);
  if (active && (is_scc ? value.undefined : value.undefined & active)) step.choose_by_undefined();
  const LaneMask set = !is_uniform(condition) ? value.bits & active : value.bits ? active : 0;
  if (!block.logical_succs.empty()) {
    const Destinations logical = block.logical_succs == block.linear_succs
                                     ? destinations_of(branch, block.logical_succs)
                                     : Destinations{block.logical_succs.front(), block.logical_succs.back()};
    send(block, logical.if_set, set);
    send(block, logical.if_clear, active & ~set);
  }
  if (!is_uniform(condition)) return choose_successor(block);
  const Destinations linear = destinations_of(branch, block.linear_succs);
  return value.bits ? linear.if_set : linear.if_clear;
}

LaneMask LaneFlow::waiting_in_loop(const Block& block) const {
  const BlockId header = loops_.empty() ? BlockId() : loops_.back();
  BlockId last = header ? std::ranges::max(program_.blocks[header].linear_preds) : block.id;
  LaneMask lanes = header && !block.is(BlockKind::Continue) ? waiting_[header] : 0;
  // A body that ends in a break goes on after its last way back, if it has one at all.
  if (block.is(BlockKind::Break) && block.logical_succs.size() == 1) {
    const BlockId exit = block.logical_succs.front();
    if (last >= exit) lanes = 0;  // That was a loop further out.
    last = BlockId(exit.index() - 1);
  }
  for (size_t index = block.id.index() + 1; index <= last.index(); ++index)
    lanes |= waiting_[BlockId(index)];
  return lanes;
}

/// Of two linear successors, the first is the block that the lanes asked for: the arm of an if, or the way out of a
/// loop's body. The second passes it by, for as long as other lanes come first.
BlockId LaneFlow::choose_successor(const Block& block) const {
  const BlockId first = block.linear_succs.front();
  const BlockId second = block.linear_succs.back();
  if (first == second) return first;
  const bool leaves_body = block.kind.has_any({BlockKind::Break, BlockKind::Continue, BlockKind::ContinueOrBreak});
  if (!leaves_body || !program_.blocks[first].logical_preds.empty()) return waiting_[first] & alive_ ? first : second;
  return waiting_in_loop(block) & alive_ ? second : first;
}

bool LaneFlow::discard(Step& step) {
  const Qword condition = wave_.read_mask(step.operand(0));
  if (condition.undefined & step.exec) step.choose_by_undefined();
  const LaneMask leaving = condition.bits & step.exec;
  wave_.live &= ~leaving;
  // A demoted lane goes on as a helper while its quad has a live lane.
  const bool keeps_helpers = step.instruction.is(Opcode::p_demote_to_helper) && runs_helpers_;
  alive_ &= keeps_helpers ? whole_quads(wave_.live) : ~leaving;
  wave_.set_exec(step.exec & alive_);
  return wave_.live != 0;
}

}  // namespace aco::emulator
