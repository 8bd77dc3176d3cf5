#include "compiler/analysis/timing.h"

#include <algorithm>

namespace aco {
namespace {

using enum CostClass;

/// Descriptors and constants at fixed addresses are read by every wave, so they are in the scalar cache.
bool is_likely_cached(const Instruction& load) {
  const std::span<const Operand> operands = load.operands();
  return operands.empty() || operands[0].bytes() == 8 || std::ranges::none_of(operands.subspan(1), &Operand::is_value);
}

/// From the end of its issue. 0 for an instruction that no wait counter tracks.
uint16_t memory_latency(const Instruction& instruction) {
  if (instruction.is_vmem()) return 320;
  switch (instruction.format()) {
  case Format::Smem: return is_likely_cached(instruction) ? 30 : 200;
  case Format::Ds: return 20;
  case Format::Export: return 16;
  case Format::LdsDir: return 13;
  default: return 0;
  }
}

/// From gfx11 on, the second ALU takes the upper lanes of common float and 16-bit operations.
bool runs_in_one_pass(const Instruction& instruction, const Target& target) {
  const CostClass cost = instruction.info().cost;
  if (!target.has(Feature::Vopd) || (cost != Valu && cost != ValuFma) || instruction.definitions().empty())
    return false;
  const ValueType type = instruction.info().definitions().front().type;
  return is_float(type) || type == ValueType::I16 || instruction.is(Opcode::v_mov_b32) ||
         instruction.is(Opcode::v_cndmask_b32);
}

Timing four_cycle_timing(const ClassTiming& row, const Target& target) {
  uint16_t cycles = row.cycles;
  if (row.cost == ValuFma && target.has(Feature::FastFma32)) cycles = 4;
  if ((row.cost == ValuDoubleAdd || row.cost == ValuDouble) && target.has(Feature::FastFloat64)) cycles /= 4;
  return {row.unit, cycles, cycles, cycles};
}

Timing pipelined_timing(const ClassTiming& row, const Instruction& instruction, const Target& target) {
  Timing timing{row.unit, row.issue, row.issue, row.latency};
  if (row.cost == Wmma && target.level() >= Level::Gfx12) timing = {row.unit, 16, 16, 20};
  if (row.cost == ValuTrans) timing = {Unit::Trans, trans_busy_cycles, row.issue, row.latency};

  const bool is_per_lane = row.unit != Unit::None && row.unit != Unit::Scalar && row.unit != Unit::Branch;
  if (target.is_wave64() && is_per_lane && row.cost != ValuScalarTrans && !runs_in_one_pass(instruction, target)) {
    timing.latency += timing.busy;
    timing.issue += timing.busy;
    timing.busy *= 2;
  }
  return timing;
}

}  // namespace

Timing timing_of(const Instruction& instruction, const Target& target) {
  const ClassTiming& row = timing_of(instruction.info().cost);
  Timing timing =
      target.has(Feature::Wave32) ? pipelined_timing(row, instruction, target) : four_cycle_timing(row, target);
  if (const uint16_t latency = memory_latency(instruction)) timing.latency = timing.issue + latency;
  return timing;
}

}  // namespace aco
