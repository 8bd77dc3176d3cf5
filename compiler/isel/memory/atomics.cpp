#include "compiler/isel/memory/atomics.h"

#include <algorithm>
#include <array>

namespace aco::isel {
namespace {

using enum Opcode;
using nir::AtomicOp;

struct AtomicRow {
  AtomicOp op;
  uint8_t bits;
  Opcode buffer, flat, global;
  /// With the old value as a result, and without.
  Opcode lds_returning, lds;
};

// clang-format off
#define VMEM(name) buffer_atomic_##name, flat_atomic_##name, global_atomic_##name
#define LDS(name, type) ds_##name##_rtn_##type, ds_##name##_##type
#define BOTH_SIZES(op, vmem, lds, kind) \
    {AtomicOp::op, 32, VMEM(vmem), LDS(lds, kind##32)}, {AtomicOp::op, 64, VMEM(vmem##_x2), LDS(lds, kind##64)}

constexpr AtomicRow atomic_rows[] = {
    BOTH_SIZES(IAdd,             add,      add,   u),
    BOTH_SIZES(IMin,             smin,     min,   i),
    BOTH_SIZES(UMin,             umin,     min,   u),
    BOTH_SIZES(IMax,             smax,     max,   i),
    BOTH_SIZES(UMax,             umax,     max,   u),
    BOTH_SIZES(IAnd,             and,      and,   b),
    BOTH_SIZES(IOr,              or,       or,    b),
    BOTH_SIZES(IXor,             xor,      xor,   b),
    BOTH_SIZES(CompareExchange,  cmpswap,  cmpst, b),
    BOTH_SIZES(FCompareExchange, fcmpswap, cmpst, f),
    BOTH_SIZES(FMin,             fmin,     min,   f),
    BOTH_SIZES(FMax,             fmax,     max,   f),
    BOTH_SIZES(IncrementWrap,    inc,      inc,   u),
    BOTH_SIZES(DecrementWrap,    dec,      dec,   u),
    {AtomicOp::Exchange,   32, VMEM(swap),    ds_wrxchg_rtn_b32, none},
    {AtomicOp::Exchange,   64, VMEM(swap_x2), ds_wrxchg_rtn_b64, none},
    {AtomicOp::FAdd,       32, VMEM(add_f32), LDS(add, f32)},
    {AtomicOp::OrderedAdd, 64, none, none, global_atomic_ordered_add_b64, none, none},
};
// clang-format on

const AtomicRow* find_row(AtomicOp op, unsigned bits) {
  const AtomicRow* row =
      std::ranges::find_if(atomic_rows, [&](const AtomicRow& each) { return each.op == op && each.bits == bits; });
  return row == std::end(atomic_rows) ? nullptr : row;
}

Opcode opcode_for(const AtomicRow& row, Path path, bool returns) {
  switch (path) {
  case Path::Lds: return returns ? row.lds_returning : row.lds;
  case Path::Flat: return row.flat;
  case Path::Global: return row.global;
  default: return row.buffer;
  }
}

}  // namespace

Opcode buffer_atomic_opcode(AtomicOp op, unsigned bits) {
  const AtomicRow* row = find_row(op, bits);
  return row ? row->buffer : none;
}

bool select_atomic(Selector& selector, const MemoryAccess& access, const nir::Instruction& atomic,
                   std::span<const nir::Source> sources) {
  const auto op = atomic.get<AtomicOp>(nir::Index::atomic_op);
  const AtomicRow* row = find_row(op, atomic.bits);
  const bool compares = op == AtomicOp::CompareExchange || op == AtomicOp::FCompareExchange;
  if (!row || sources.size() != (compares ? 2 : 1)) return false;
  const bool returns = selector.used_components(atomic) != 0 || opcode_for(*row, access.path, false) == none;
  const Opcode opcode = opcode_for(*row, access.path, returns);
  if (!selector.has(opcode)) return false;

  std::array<Operand, 2> room;
  const std::span<Operand> data(room.data(), access.path == Path::Lds ? sources.size() : 1);
  if (!compares) {
    data[0] = selector.vgprs(sources[0]);
  } else if (access.path != Path::Lds) {
    data[0] = selector.concatenate({selector.get(sources[1]), selector.get(sources[0])}, true);
  } else {
    const bool new_value_is_first = selector.target().level() >= Level::Gfx11;
    data[0] = selector.vgprs(sources[new_value_is_first]);
    data[1] = selector.vgprs(sources[!new_value_is_first]);
  }
  // A buffer atomic returns the old value in the registers of all its data.
  const RegClass result = RegClass::vgpr_bytes(is_buffer(info_of(opcode).format) ? data[0].bytes() : atomic.bytes());
  const Emitted emitted = emit_access(selector, access, 0, opcode, returns ? result : RegClass(), data);
  if (returns)
    selector.define(atomic, emitted);
  else
    selector.define_undefined(atomic);
  return true;
}

}  // namespace aco::isel
