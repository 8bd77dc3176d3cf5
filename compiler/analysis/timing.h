// How long instructions take. The figures are estimates, taken from compilers and not from silicon.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "compiler/ir/instruction.h"

namespace aco {

/// The parts of a SIMD that instructions of different waves compete for.
enum class Unit : uint8_t { None, Valu, Trans, Scalar, Branch, Lds, Vmem, Export };
inline constexpr unsigned unit_count = 8;

struct Timing {
  Unit unit = Unit::None;
  /// Cycles for which it keeps its unit from other instructions.
  uint16_t busy = 0;
  /// Cycles until the same wave can issue again.
  uint16_t issue = 0;
  /// Cycles until its results can be read, or a memory access or export is complete.
  uint16_t latency = 0;
};

/// What all instructions of a cost class share, before the chip and the wave size are considered.
struct ClassTiming {
  CostClass cost;
  Unit unit;
  /// Up to gfx9, a wave issues nothing else for this long.
  uint8_t cycles;
  /// From gfx10 on, for 32 lanes.
  uint8_t issue;
  uint8_t latency;
};

// clang-format off
inline constexpr ClassTiming class_timings[] = {
//   class                       unit          6-9  10+
    {CostClass::None,            Unit::None,   0,   0,  0},
    {CostClass::Valu,            Unit::Valu,   4,   1,  5},
    {CostClass::ValuFma,         Unit::Valu,   16,  1,  5},
    {CostClass::ValuConvert,     Unit::Valu,   16,  1,  5},
    {CostClass::Valu64,          Unit::Valu,   8,   2,  6},
    {CostClass::ValuMultiply,    Unit::Valu,   16,  4,  8},
    {CostClass::ValuTrans,       Unit::Valu,   16,  1,  10},
    {CostClass::ValuDoubleAdd,   Unit::Valu,   32,  16, 22},
    {CostClass::ValuDouble,      Unit::Valu,   64,  16, 22},
    {CostClass::ValuDoubleTrans, Unit::Valu,   64,  16, 24},
    {CostClass::ValuScalarTrans, Unit::Valu,   0,   1,  7},
    {CostClass::Wmma,            Unit::Valu,   0,   32, 36},
    {CostClass::Salu,            Unit::Scalar, 4,   1,  2},
    {CostClass::SaluFloat,       Unit::Scalar, 0,   1,  4},
    {CostClass::Branch,          Unit::Branch, 4,   3,  3},
    {CostClass::Message,         Unit::Branch, 4,   1,  1},
    {CostClass::Barrier,         Unit::None,   4,   1,  1},
    {CostClass::Wait,            Unit::None,   4,   1,  1},
    {CostClass::Smem,            Unit::Scalar, 4,   1,  0},
    {CostClass::Ds,              Unit::Lds,    4,   1,  0},
    {CostClass::Vmem,            Unit::Vmem,   4,   1,  0},
    {CostClass::Export,          Unit::Export, 16,  1,  0},
    {CostClass::Other,           Unit::None,   4,   1,  1},
};
// clang-format on

static_assert(std::size(class_timings) == static_cast<size_t>(CostClass::Other) + 1 &&
              std::ranges::is_sorted(class_timings, {}, &ClassTiming::cost));

/// How long the transcendental unit is busy with an instruction, from gfx10 on.
inline constexpr uint16_t trans_busy_cycles = 4;

constexpr const ClassTiming& timing_of(CostClass cost) { return class_timings[static_cast<size_t>(cost)]; }

/// The timings of one target.
class TimingModel {
public:
  using Table = std::array<Timing, std::size(class_timings)>;

  explicit TimingModel(const Target& target);

  Timing of(const Instruction& instruction) const {
    const Table* table = one_pass_ && suits_second_alu(instruction) ? one_pass_ : table_;
    Timing timing = (*table)[static_cast<size_t>(instruction.info().cost)];
    if (instruction.format() >= Format::LdsDir) timing.latency = timing.issue + memory_latency(instruction);
    return timing;
  }

private:
  static bool suits_second_alu(const Instruction& instruction);
  /// From the end of the issue of an access or an export.
  static uint16_t memory_latency(const Instruction& instruction);

  const Table* table_;
  /// Only where a second ALU can take the upper lanes of a wave64.
  const Table* one_pass_ = nullptr;
};

}  // namespace aco
