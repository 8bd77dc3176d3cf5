#include "compiler/ra/spill/lanes.h"

#include "compiler/analysis/loops.h"
#include "compiler/analysis/wqm.h"
#include "compiler/ir/edges.h"
#include "compiler/ra/spill/bank.h"

namespace aco::spill {
namespace {

/// Whether the VGPR is accessed after the logical end, where the copies for the next block's phis will stand.
bool is_used_in_tail(const Block& block, TempId vgpr) {
  for (auto each = block.instructions.rbegin(); each != block.instructions.rend(); ++each) {
    if ((*each)->is(Opcode::p_logical_end)) break;
    if (!(*each)->operands().empty() && (*each)->operand(0).temp() == vgpr) return true;
  }
  return false;
}

/// The position of the first instruction that passes the test, or the block's size.
template <typename Test>
size_t find_position(const Block& block, Test test) {
  return std::ranges::find_if(block.instructions, [&](const Instruction* each) { return test(*each); }) -
         block.instructions.begin();
}

size_t position_of(const Block& block, Opcode opcode) {
  return find_position(block, [&](const Instruction& each) { return each.is(opcode); });
}

/// Other VGPRs may have to make way for a linear one, so it starts where all their lanes are on. This finds such a
/// place in the logical part of a top-level block, not after `latest`.
size_t last_full_position(const Program& program, const Block& block, size_t latest) {
  const InstructionList& list = block.instructions;
  const size_t end = position_of(block, Opcode::p_logical_end);
  if (end <= latest) return end;
  const auto shows_full_exec = [](const Instruction& each) {
    return handles_vgprs(each) || each.is(Opcode::p_logical_start) || each.is(Opcode::p_end_linear_vgpr);
  };
  size_t position = latest;
  while (!shows_full_exec(*list[position - 1]))
    --position;
  return position > 1 && suspends_helpers(program, *list[position - 2], *list[position - 1]) ? position - 2 : position;
}

}  // namespace

LaneStorage::LaneStorage(Program& program, const Dominators& dominators, Arena& arena)
    : program_(program), dominators_(dominators), depths_(loop_depths(program, arena)), rows_(arena) {}

void LaneStorage::enter(const Block& block) {
  block_ = block.id;
  if (is_entry(block)) first_row_ = rows_.size();
}

Operand LaneStorage::access(uint32_t slot) {
  const size_t index = first_row_ + slot / row_dwords();
  if (index >= rows_.size()) rows_.resize(index + 1);
  Row& row = rows_[index];
  if (!row.vgpr) row = {program_.add_temp(rc::lv1), block_, block_};
  while (!dominators_.dominates(row.dominator, block_) && dominators_.is_reachable(block_)) {
    const BlockId parent = dominators_.immediate_dominator(row.dominator);
    if (!parent && dominators_.is_reachable(row.dominator)) break;
    row.dominator = parent ? parent : block_;
  }
  row.last = block_;
  return {row.vgpr, rc::lv1};
}

void LaneStorage::store(Builder& builder, uint32_t slot, Operand value) {
  builder.emit(Opcode::p_spill, {}, {access(slot), Operand::constant(slot % row_dwords()), value});
}

void LaneStorage::load(Builder& builder, uint32_t slot, Definition result) {
  builder.emit(Opcode::p_reload, {result}, {access(slot), Operand::constant(slot % row_dwords())});
}

void LaneStorage::finish(uint32_t slot_dwords) {
  vgprs_ = static_cast<int32_t>(divide_rounding_up(slot_dwords, row_dwords()));
  for (const Row& row : rows_)
    if (row.vgpr) end(row, start(row));
}

bool LaneStorage::is_top_level(BlockId block) const {
  return program_.blocks[block].is(BlockKind::TopLevel) && depths_[block] == 0;
}

void LaneStorage::insert(Block& block, size_t position, Opcode opcode, TempId vgpr) {
  const size_t results = opcode == Opcode::p_start_linear_vgpr ? 1 : 0;
  Instruction& marker = Instruction::create(program_.arena(), opcode, results, 1 - results, block.line);
  if (results)
    marker.definition() = {vgpr, rc::lv1};
  else
    marker.operand(0) = {vgpr, rc::lv1};
  block.instructions.insert(block.instructions.begin() + static_cast<ptrdiff_t>(position), &marker);
}

/// Returns the block of the start.
BlockId LaneStorage::start(const Row& row) {
  for (BlockId id = row.dominator;; id = dominators_.immediate_dominator(id)) {
    Block& block = program_.blocks[id];
    const bool is_root = !dominators_.immediate_dominator(id);
    if (!is_root && !is_top_level(id)) continue;
    const size_t first_access = find_position(
        block, [&](const Instruction& each) { return !each.operands().empty() && each.operand(0).temp() == row.vgpr; });
    if (position_of(block, Opcode::p_logical_start) < first_access) {
      insert(block, last_full_position(program_, block, first_access), Opcode::p_start_linear_vgpr, row.vgpr);
      return id;
    }
    if (!is_root) continue;
    const size_t arguments = position_of(block, Opcode::p_startpgm);
    insert(block, arguments < first_access ? arguments + 1 : 0, Opcode::p_start_linear_vgpr, row.vgpr);
    ++early_vgprs_;
    return id;
  }
}

/// Its register is not free for others until a top-level block, so it must count as live up to there.
void LaneStorage::end(const Row& row, BlockId first) {
  if (is_top_level(row.last) && !is_used_in_tail(program_.blocks[row.last], row.vgpr)) return;
  for (BlockId id(first.index() + 1); id != program_.blocks.next_id(); id = BlockId(id.index() + 1)) {
    Block& block = program_.blocks[id];
    if (!dominators_.dominates(first, id)) continue;
    if (id > row.last && is_top_level(id))
      return insert(block, phis_of(block).size(), Opcode::p_end_linear_vgpr, row.vgpr);
    if (block.linear_succs.empty() && !block.instructions.empty())
      insert(block, block.instructions.size() - 1, Opcode::p_end_linear_vgpr, row.vgpr);
  }
}

}  // namespace aco::spill
