#include "compiler/wave/phis/inactive_lanes.h"

#include <algorithm>

#include "compiler/ir/edges.h"

namespace aco::phis {

InactiveLanes::InactiveLanes(Editor& editor)
    : editor_(editor), regions_(editor.scratch(), editor.program().blocks.size()), agreements_(editor.scratch()) {
  for (const Block& block : editor.program().blocks)
    regions_[block.id] = region_of(block);
}

BlockId InactiveLanes::region_of(const Block& block) const {
  if (block.logical_preds.empty()) return block.id;
  if (const Block* branch = branch_closed_by(block)) return regions_[branch->id];
  // A back edge comes from a block that has no region yet.
  const BlockId region = regions_[block.logical_preds.front()];
  const auto passes_all_lanes_on = [&](BlockId id) {
    const Block& pred = editor_.program().blocks[id];
    return regions_[id] == region && pred.logical_succs == pred.linear_succs;
  };
  const bool inherits =
      region && is_uniform_merge(block) && std::ranges::all_of(block.logical_preds, passes_all_lanes_on);
  return inherits ? region : block.id;
}

/// The block with a divergent branch whose two arms lead all their lanes to `merge`, in order; else null.
const Block* InactiveLanes::branch_closed_by(const Block& merge) const {
  const IdVector<BlockId, Block>& blocks = editor_.program().blocks;
  if (merge.logical_preds.size() != 2 || is_uniform_merge(merge)) return nullptr;
  const Block* branch = nullptr;
  for (size_t arm = 0; arm < 2; ++arm) {
    const BlockId last = merge.logical_preds[arm];
    if (last >= merge.id || blocks[last].logical_succs.size() != 1) return nullptr;
    const Block& first = blocks[regions_[last]];
    if (first.logical_preds.size() != 1 || first.logical_preds[0] >= first.id) return nullptr;
    if (!branch) branch = &blocks[first.logical_preds[0]];
    if (branch->logical_succs.size() != 2 || branch->logical_succs[arm] != first.id) return nullptr;
  }
  const bool is_divergent = branch->logical_succs != branch->linear_succs;
  return is_divergent && editor_.dominators().dominates(branch->id, merge.id) ? branch : nullptr;
}

Operand InactiveLanes::lanes_from_first(const Block& merge) const {
  const Block* block = branch_closed_by(merge);
  const Instruction* branch = block ? pseudo_branch_of(*block) : nullptr;
  if (!branch || branch->operands().empty()) return {};
  const Operand condition = branch->operand(0);
  const bool is_mask = condition.is_temp() && condition.reg() != reg::scc;
  return is_mask && condition.reg_class() == editor_.program().lane_mask() ? editor_.resolve(condition) : Operand();
}

void InactiveLanes::record_agreement(TempId mask, Operand other, BlockId block) {
  agreements_.resize(editor_.program().temp_count());
  agreements_[mask.index()] = {other, regions_[block]};
}

bool InactiveLanes::agree(Operand mask, Operand other, BlockId block, unsigned depth) {
  mask = editor_.resolve_constant(mask);
  other = editor_.resolve_constant(other);
  if (is_same(mask, other)) return true;
  if (mask.temp().index() < agreements_.size()) {
    const Agreement& known = agreements_[mask.temp().index()];
    if (known.region == regions_[block] && is_same(editor_.resolve_constant(known.other), other)) return true;
  }
  const Editor::Origin origin = editor_.origin_of(mask.temp());
  if (!origin.instruction || depth == 0 || origin.instruction->definition().temp() != mask.temp()) return false;

  const Instruction& instruction = *origin.instruction;
  const Operand zero = Operand::constant(0, mask.bytes());
  const bool has_same_lanes = regions_[origin.block] == regions_[block];
  // A comparison clears the bits of inactive lanes.
  if (instruction.format() == Format::Vopc) return has_same_lanes && is_same(other, zero);

  const auto source_is = [&](size_t index, Operand wanted) {
    const Operand source = instruction.operand(index);
    if (!source.is_temp() && source.reg() == reg::exec) return has_same_lanes && is_same(wanted, zero);
    return source.bytes() == mask.bytes() && agree(source, wanted, block, depth - 1);
  };
  switch (instruction.opcode()) {
  case Opcode::p_parallelcopy: return source_is(0, other);
  case Opcode::s_and_b32:
  case Opcode::s_and_b64: return is_same(other, zero) && (source_is(1, zero) || source_is(0, zero));
  case Opcode::s_andn2_b32:
  case Opcode::s_andn2_b64: return source_is(0, other) && (is_same(other, zero) || source_is(1, zero));
  case Opcode::s_or_b32:
  case Opcode::s_or_b64:
  case Opcode::s_xor_b32:
  case Opcode::s_xor_b64: return source_is(1, zero) ? source_is(0, other) : source_is(0, zero) && source_is(1, other);
  default: return false;
  }
}

}  // namespace aco::phis
