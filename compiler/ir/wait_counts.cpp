#include "compiler/ir/wait_counts.h"

#include <algorithm>
#include <span>

namespace aco {
namespace {

using enum Counter;
using enum Level;

/// Where a wait instruction keeps a counter.
struct Field {
  Opcode opcode;
  Counter counter;
  uint8_t shift = 0;
  LevelRange levels = {};
  /// Bits 5:4 of the count are in bits 15:14.
  bool is_split = false;
};

constexpr Field fields[] = {
    {Opcode::s_waitcnt, Vm, 0, {Gfx6, Gfx8}},
    {Opcode::s_waitcnt, Vm, 0, {Gfx9, Gfx10_3}, true},
    {Opcode::s_waitcnt, Exp, 4, {Gfx6, Gfx10_3}},
    {Opcode::s_waitcnt, Lgkm, 8, {Gfx6, Gfx10_3}},
    {Opcode::s_waitcnt, Exp, 0, {Gfx11, Gfx12}},
    {Opcode::s_waitcnt, Lgkm, 4, {Gfx11, Gfx12}},
    {Opcode::s_waitcnt, Vm, 10, {Gfx11, Gfx12}},
    {Opcode::s_waitcnt_expcnt, Exp},
    {Opcode::s_waitcnt_lgkmcnt, Lgkm},
    {Opcode::s_waitcnt_vmcnt, Vm},
    {Opcode::s_waitcnt_vscnt, Vs},
    {Opcode::s_wait_expcnt, Exp},
    {Opcode::s_wait_dscnt, Lgkm},
    {Opcode::s_wait_loadcnt, Vm},
    {Opcode::s_wait_storecnt, Vs},
    {Opcode::s_wait_samplecnt, Sample},
    {Opcode::s_wait_bvhcnt, Bvh},
    {Opcode::s_wait_kmcnt, Km},
    {Opcode::s_wait_loadcnt_dscnt, Lgkm},
    {Opcode::s_wait_loadcnt_dscnt, Vm, 8},
    {Opcode::s_wait_storecnt_dscnt, Lgkm},
    {Opcode::s_wait_storecnt_dscnt, Vs, 8},
};

struct Rows {
  uint8_t first = 0;
  uint8_t count = 0;
};

/// The fields of one opcode are neighbours.
constexpr std::array<Rows, opcode_count> rows_by_opcode = [] {
  std::array<Rows, opcode_count> result{};
  for (size_t row = std::size(fields); row-- > 0;) {
    Rows& rows = result[static_cast<size_t>(fields[row].opcode)];
    rows = {static_cast<uint8_t>(row), static_cast<uint8_t>(rows.count + 1)};
  }
  return result;
}();

std::span<const Field> fields_of(Opcode opcode) {
  const Rows rows = rows_by_opcode[static_cast<size_t>(opcode)];
  return {fields + rows.first, rows.count};
}

}  // namespace

unsigned counter_limit(Counter counter, Level level) {
  switch (counter) {
  case Exp: return 7;
  case Lgkm: return level >= Gfx10 ? 63 : 15;
  case Vm: return level >= Gfx9 ? 63 : 15;
  case Vs: return level >= Gfx10 ? 63 : 0;
  case Sample: return level >= Gfx12 ? 63 : 0;
  case Bvh: return level >= Gfx12 ? 7 : 0;
  case Km: return level >= Gfx12 ? 31 : 0;
  }
  return 0;
}

bool WaitCounts::is_wait(Opcode opcode) { return !fields_of(opcode).empty(); }

WaitCounts WaitCounts::decode(Opcode opcode, uint16_t immediate, Level level) {
  WaitCounts counts;
  for (const Field& field : fields_of(opcode)) {
    if (!field.levels.contains(level)) continue;
    const unsigned limit = counter_limit(field.counter, level);
    const unsigned count =
        field.is_split ? (immediate & 0xf) | (immediate >> 14 << 4) : immediate >> field.shift & limit;
    if (count < limit) counts[field.counter] = static_cast<uint8_t>(count);
  }
  return counts;
}

uint16_t WaitCounts::encode(Opcode opcode, Level level) const {
  unsigned immediate = 0;
  for (const Field& field : fields_of(opcode)) {
    if (!field.levels.contains(level)) continue;
    const unsigned count = std::min<unsigned>((*this)[field.counter], counter_limit(field.counter, level));
    immediate |= field.is_split ? (count & 0xf) | (count >> 4 << 14) : count << field.shift;
  }
  // Like Mesa, fill the bits by which later generations widen a field, so that "no wait" reads the same on all.
  if (opcode == Opcode::s_waitcnt && level < Gfx9 && (*this)[Vm] >= counter_limit(Vm, level)) immediate |= 0xc000;
  if (opcode == Opcode::s_waitcnt && level < Gfx10 && (*this)[Lgkm] >= counter_limit(Lgkm, level)) immediate |= 0x3000;
  return static_cast<uint16_t>(immediate);
}

}  // namespace aco
