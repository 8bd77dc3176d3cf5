// VALU instructions that move values between lanes or registers.
#include "emulator/alu/sources.h"

namespace aco::emulator {
namespace {

Dword scalar_operand(const Step& step, size_t index) {
  return AluSource(step.wave, step.operand(index), ValueType::I32).low(0);
}

void read_lane(Step& step, Dword lane) {
  Dword value = step.wave.read(step.operand(0), lane.bits % step.wave.size());
  if (lane.undefined % step.wave.size()) value.undefined = ~0U;
  step.wave.write_scalar(step.result(), value);
}

void write_lane(Step& step) {
  Lanes& result = step.wave.vector(step.result());
  const Dword value = scalar_operand(step, 0);
  if (step.instruction.operands().size() > 2 && step.wave.layout().is_virtual(step.result()))
    for (const unsigned lane : LanesIn(step.wave.all_lanes()))
      result[lane] = step.wave.read(step.operand(2), lane);
  result[scalar_operand(step, 1).bits % step.wave.size()] = value;
}

/// Each lane names one of its own row of 16, or with `other_row` one of the row beside it.
void permute_rows(Step& step, bool other_row, bool has_lane_operand) {
  const bool fetch_inactive = step.instruction.valu().opsel & 1;
  const bool bound_ctrl = step.instruction.valu().opsel & 2;
  const uint64_t choices = has_lane_operand ? 0 : Qword::of(scalar_operand(step, 1), scalar_operand(step, 2)).bits;
  Lanes result = step.wave.vector(step.result());
  for (const unsigned lane : LanesIn(step.exec)) {
    const uint64_t column = has_lane_operand ? step.wave.read(step.operand(1), lane).bits : choices >> lane % 16 * 4;
    const unsigned source = ((lane & ~15U) ^ (other_row ? 16 : 0)) | (column & 15);
    if (fetch_inactive || (step.exec >> source & 1))
      result[lane] = step.wave.read(step.operand(0), source);
    else if (bound_ctrl)
      result[lane] = {};
  }
  step.wave.vector(step.result()) = result;
}

void swap_halves(Step& step) {
  if (step.wave.size() == 32) return;
  Lanes result = step.wave.vector(step.result());
  for (const unsigned lane : LanesIn(step.exec))
    result[lane] = step.wave.read(step.operand(0), lane ^ 32);
  step.wave.vector(step.result()) = result;
}

void swap_values(Step& step, unsigned bytes) {
  for (const unsigned lane : LanesIn(step.exec)) {
    const Dword first = step.wave.read_bytes(step.operand(0), lane, 0, bytes);
    const Dword second = step.wave.read_bytes(step.operand(1), lane, 0, bytes);
    step.wave.write_bytes(step.result(0), lane, 0, bytes, first);
    step.wave.write_bytes(step.result(1), lane, 0, bytes, second);
  }
}

/// m0 is added to the number of the source's register, of the result's, or of both.
bool move_relative(Step& step, bool indexes_source, bool indexes_result) {
  if (step.wave.layout().is_virtual(step.result())) return false;
  const uint64_t distance = scalar_operand(step, 1).bits;
  const uint64_t from = indexes_source ? step.operand(0).reg().number() + distance : 0;
  const uint64_t to = step.result().reg().number() + (indexes_result ? distance : 0);
  if (to >= step.wave.vgpr_count()) return true;
  const Source source = indexes_source ? Source(step.wave.vgpr(from < step.wave.vgpr_count() ? from : 0))
                                       : step.wave.source(step.operand(0));
  for (const unsigned lane : LanesIn(step.exec))
    step.wave.vgpr(to)[lane] = source[lane];
  return true;
}

/// "v0 = v0 ^ sN ^ sN", which cures a hazard, leaves v0 as defined as it was, whatever sN holds.
bool cancels_itself(const Step& step) {
  const auto is_same = [](const auto& a, const auto& b) {
    return a.has_reg() && b.has_reg() && a.range() == b.range();
  };
  return !step.instruction.valu().is_dpp() && !step.wave.layout().is_virtual(step.result()) &&
         is_same(step.result(), step.operand(0)) && is_same(step.operand(1), step.operand(2));
}

}  // namespace

bool move_between_lanes(Step& step) {
  switch (step.instruction.opcode()) {
  case Opcode::v_readfirstlane_b32:
    read_lane(step, {step.exec ? static_cast<uint32_t>(std::countr_zero(step.exec)) : 0});
    break;
  case Opcode::v_readlane_b32:
  case Opcode::v_readlane_b32_e64: read_lane(step, scalar_operand(step, 1)); break;
  case Opcode::v_writelane_b32:
  case Opcode::v_writelane_b32_e64: write_lane(step); break;
  case Opcode::v_permlane16_b32: permute_rows(step, false, false); break;
  case Opcode::v_permlanex16_b32: permute_rows(step, true, false); break;
  case Opcode::v_permlane16_var_b32: permute_rows(step, false, true); break;
  case Opcode::v_permlanex16_var_b32: permute_rows(step, true, true); break;
  case Opcode::v_permlane64_b32: swap_halves(step); break;
  case Opcode::v_swap_b32: swap_values(step, 4); break;
  case Opcode::v_swap_b16: swap_values(step, 2); break;
  case Opcode::v_movrels_b32: return move_relative(step, true, false);
  case Opcode::v_movreld_b32: return move_relative(step, false, true);
  case Opcode::v_movrelsd_b32: return move_relative(step, true, true);
  case Opcode::v_xor3_b32: return cancels_itself(step);
  case Opcode::v_nop:
  case Opcode::v_pipeflush:
  case Opcode::v_clrexcp: break;
  default: return false;
  }
  return true;
}

}  // namespace aco::emulator
