#include "compiler/hw/lower/lanes/lane_builder.h"

#include <bit>

namespace aco {
namespace {

bool is_one_run(uint64_t lanes) {
  return lanes != 0 && lanes >> std::countr_zero(lanes) == low_bits(std::popcount(lanes));
}

/// The word of which `lanes` has every bit twice.
std::optional<uint32_t> halved(uint64_t lanes) {
  if ((lanes ^ lanes >> 1) & 0x5555555555555555) return std::nullopt;
  uint32_t word = 0;
  for (unsigned bit = 0; bit < 32; ++bit)
    word |= static_cast<uint32_t>(lanes >> 2 * bit & 1) << bit;
  return word;
}

}  // namespace

void LaneBuilder::save_exec(PhysReg saved) {
  saved_exec_ = saved;
  emit(for_lane_mask(target(), Opcode::s_mov_b64, Opcode::s_mov_b32), {mask_result(saved)}, {mask_operand(reg::exec)});
}

void LaneBuilder::save_exec_and_enable_all(PhysReg saved) {
  saved_exec_ = saved;
  exec_ = all_lanes;
  emit(for_lane_mask(target(), Opcode::s_or_saveexec_b64, Opcode::s_or_saveexec_b32),
       {mask_result(saved), result_at(reg::scc), mask_result(reg::exec)},
       {Operand::constant(all_lanes, target().lane_mask_bytes()), mask_operand(reg::exec)});
}

void LaneBuilder::set_exec(uint64_t lanes) {
  if (exec_ != lanes) set_mask(reg::exec, lanes);
  exec_ = lanes;
}

void LaneBuilder::restore_exec() {
  exec_.reset();
  emit(for_lane_mask(target(), Opcode::s_mov_b64, Opcode::s_mov_b32), {mask_result(reg::exec)},
       {mask_operand(saved_exec_)});
}

void LaneBuilder::set_mask(PhysReg to, uint64_t lanes) {
  const auto low = static_cast<uint32_t>(lanes);
  const auto high = static_cast<uint32_t>(lanes >> 32);
  if (!target().is_wave64()) return set_half(to, low);

  if (const Operand constant = Operand::constant(lanes, 8); !constant.is_literal()) {
    emit(Opcode::s_mov_b64, {mask_result(to)}, {constant});
  } else if (is_one_run(lanes)) {
    emit(Opcode::s_bfm_b64, {mask_result(to)},
         {Operand::constant(std::popcount(lanes)), Operand::constant(std::countr_zero(lanes))});
  } else if (const auto word = halved(lanes); word && is_available(Opcode::s_bitreplicate_b64_b32, target().chip())) {
    emit(Opcode::s_bitreplicate_b64_b32, {mask_result(to)}, {Operand::constant(*word)});
  } else {
    set_half(to, low);
    if (high == low)
      emit(Opcode::s_mov_b32, {result_at(to.plus_dwords(1))}, {operand_at(to)});
    else
      set_half(to.plus_dwords(1), high);
  }
}

void LaneBuilder::set_half(PhysReg to, uint32_t lanes) {
  const Operand constant = Operand::constant(lanes);
  if (constant.is_literal() && is_one_run(lanes))
    emit(Opcode::s_bfm_b32, {result_at(to)},
         {Operand::constant(std::popcount(lanes)), Operand::constant(std::countr_zero(lanes))});
  else
    emit(Opcode::s_mov_b32, {result_at(to)}, {constant});
}

Instruction& LaneBuilder::select(PhysReg to, Operand if_clear, Operand if_set, Operand mask) {
  return emit(Opcode::v_cndmask_b32, {result_at(to)}, {if_clear, if_set, mask});
}

void LaneBuilder::swizzle(PhysReg to, PhysReg from, uint16_t pattern) {
  emit(Opcode::ds_swizzle_b32, {result_at(to)}, {operand_at(from)}).memory().offset = pattern;
}

void LaneBuilder::permute(PhysReg to, PhysReg address, PhysReg from) {
  emit(Opcode::ds_bpermute_b32, {result_at(to)}, {operand_at(address), operand_at(from)});
}

void LaneBuilder::read_other_row(PhysReg to, PhysReg from) {
  const Operand all_fifteen = Operand::constant(0xffffffff);
  emit(Opcode::v_permlanex16_b32, {result_at(to)}, {operand_at(from), all_fifteen, all_fifteen});
}

void LaneBuilder::read_other_half(PhysReg to, PhysReg from) {
  emit(Opcode::v_permlane64_b32, {result_at(to)}, {operand_at(from)});
}

void LaneBuilder::read_lane(PhysReg to, PhysReg from, unsigned lane) {
  emit(available(Opcode::v_readlane_b32, Opcode::v_readlane_b32_e64), {result_at(to)},
       {operand_at(from), Operand::constant(lane)});
}

void LaneBuilder::write_lane(PhysReg to, Operand from, unsigned lane) {
  emit(available(Opcode::v_writelane_b32, Opcode::v_writelane_b32_e64), {result_at(to)},
       {from, Operand::constant(lane), operand_at(to)});
}

}  // namespace aco
