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

constexpr TimingModel::Table four_cycle_table(bool has_fast_fma, bool has_fast_float64) {
  TimingModel::Table table;
  std::ranges::transform(class_timings, table.begin(), [&](const ClassTiming& row) {
    uint16_t cycles = row.cycles;
    if (row.cost == ValuFma && has_fast_fma) cycles = 4;
    if ((row.cost == ValuDoubleAdd || row.cost == ValuDouble) && has_fast_float64) cycles /= 4;
    return Timing{row.unit, cycles, cycles, cycles};
  });
  return table;
}

constexpr TimingModel::Table pipelined_table(bool has_fast_wmma, bool is_wave64) {
  TimingModel::Table table;
  std::ranges::transform(class_timings, table.begin(), [&](const ClassTiming& row) {
    Timing timing{row.unit, row.issue, row.issue, row.latency};
    if (row.cost == Wmma && has_fast_wmma) timing = {row.unit, 16, 16, 20};
    if (row.cost == ValuTrans) timing = {Unit::Trans, trans_busy_cycles, row.issue, row.latency};

    const bool is_per_lane = row.unit != Unit::None && row.unit != Unit::Scalar && row.unit != Unit::Branch;
    if (is_wave64 && is_per_lane && row.cost != ValuScalarTrans) {
      timing.latency += timing.busy;
      timing.issue += timing.busy;
      timing.busy *= 2;
    }
    return timing;
  });
  return table;
}

// Indexed by the arguments.
constexpr TimingModel::Table four_cycle_tables[2][2] = {{four_cycle_table(false, false), four_cycle_table(false, true)},
                                                        {four_cycle_table(true, false), four_cycle_table(true, true)}};
constexpr TimingModel::Table pipelined_tables[2][2] = {{pipelined_table(false, false), pipelined_table(false, true)},
                                                       {pipelined_table(true, false), pipelined_table(true, true)}};

}  // namespace

TimingModel::TimingModel(const Target& target) {
  if (!target.has(Feature::Wave32)) {
    table_ = &four_cycle_tables[target.has(Feature::FastFma32)][target.has(Feature::FastFloat64)];
    return;
  }
  const auto& tables = pipelined_tables[target.level() >= Level::Gfx12];
  table_ = &tables[target.is_wave64()];
  if (target.is_wave64() && target.has(Feature::Vopd)) one_pass_ = &tables[0];
}

/// It takes common float and 16-bit operations.
bool TimingModel::suits_second_alu(const Instruction& instruction) {
  const CostClass cost = instruction.info().cost;
  if ((cost != Valu && cost != ValuFma) || instruction.definitions().empty()) return false;
  const ValueType type = instruction.info().definitions().front().type;
  return is_float(type) || type == ValueType::I16 || instruction.is(Opcode::v_mov_b32) ||
         instruction.is(Opcode::v_cndmask_b32);
}

uint16_t TimingModel::memory_latency(const Instruction& instruction) {
  switch (instruction.format()) {
  case Format::Smem: return is_likely_cached(instruction) ? 30 : 200;
  case Format::Ds: return 20;
  case Format::Export: return 16;
  case Format::LdsDir: return 13;
  default: return 320;
  }
}

}  // namespace aco
