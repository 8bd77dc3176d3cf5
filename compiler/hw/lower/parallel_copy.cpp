#include "compiler/hw/lower/parallel_copy.h"

#include <utility>

#include "compiler/hw/lower/moves.h"
#include "compiler/ir/names.h"

namespace aco {
namespace {

/// Flags such as vccz follow other registers, so they cannot take part.
constexpr bool holds_own_value(PhysReg reg) {
  return reg.is_vgpr() || reg.index() <= reg::exec_hi.index() || reg == reg::scc;
}

/// Code emitted while one of these exists may clobber scc: if scc is busy, it is saved before and restored after.
class SccGuard {
public:
  SccGuard(Builder& builder, FreeRegisters& free, const ScalarSet& busy) : builder_(builder) {
    if (!busy.contains(reg::scc)) return;
    keeper_ = free.find_sgprs(1, busy, Growth::Allowed);
    if (!keeper_) {
      keeper_ = PhysReg::sgpr(0);
      refuge_ = free.spare_vgpr();
      emit_write_lane(builder_, refuge_, 0, read_whole(keeper_));
    }
    emit_move(builder_, write_whole(keeper_), read_whole(reg::scc));
  }
  SccGuard(const SccGuard&) = delete;
  SccGuard& operator=(const SccGuard&) = delete;
  ~SccGuard() {
    if (keeper_) emit_move(builder_, write_whole(reg::scc), read_whole(keeper_));
    if (refuge_) emit_read_lane(builder_, keeper_, refuge_, 0);
  }

private:
  Builder& builder_;
  PhysReg keeper_;  ///< The SGPR that holds scc.
  PhysReg refuge_;  ///< If no SGPR is free, the VGPR whose first lane holds the keeper's own value.
};

}  // namespace

ParallelCopy::ParallelCopy(Builder& builder, FreeRegisters& free, PassContext& context)
    : builder_(builder),
      free_(free),
      diagnostics_(context.diagnostics),
      copies_(context.scratch),
      bytes_(builder, free, context.scratch),
      dwords_(builder, free) {
  copies_.reserve(16);
}

void ParallelCopy::add(Definition to, Operand from, unsigned offset) {
  if (from.is_undefined() || to.reg() == reg::null) return;
  Copy copy{to.reg(), {}, static_cast<uint16_t>(to.bytes()), to.reg_class().is_linear_vgpr(), 0};
  if (from.is_constant()) {
    copy.constant = from.bits64();
    copy.constant = copy.constant_from(offset);
  } else if (from.reg() != reg::null) {
    copy.from = from.reg().plus_bytes(static_cast<int>(offset));
    if (!copy.from.is_vgpr()) scalar_reads_.add({copy.from, copy.bytes});
  }
  if (!copy.to.is_vgpr()) scalar_writes_.add(to.range());
  if (copy.to != copy.from && check(copy)) copies_.push_back(copy);
}

bool ParallelCopy::check(const Copy& copy) {
  const char* fault = nullptr;
  if (!holds_own_value(copy.to) || (copy.from && !holds_own_value(copy.from.whole())))
    fault = "only VGPRs, SGPRs, vcc, m0, exec and scc can be copied";
  else if ((copy.is_linear || (!copy.to.is_vgpr() && copy.from)) && !copy.is_whole())
    fault = "SGPRs and linear VGPRs take only whole registers";
  if (fault)
    diagnostics_.error(free_.instruction().location(), "cannot copy to {}: {}", spell(RegRange{copy.to, copy.bytes}),
                       fault);
  return !fault;
}

/// Returns whether one move does the copy.
bool ParallelCopy::try_single_move(const Copy& copy) {
  if (!copy.is_whole() || copy.is_linear) return false;
  if (copy.bytes == 4)
    emit_move(builder_, write_whole(copy.to),
              copy.from ? read_whole(copy.from) : Operand::literal(static_cast<uint32_t>(copy.constant)));
  else if (copy.bytes == 8 && copy.from && can_move_pair(builder_.target(), copy.to, copy.from))
    emit_pair_move(builder_, copy.to, copy.from);
  else
    return false;
  return true;
}

void ParallelCopy::emit_all() {
  if (copies_.size() == 1 && try_single_move(copies_.front())) return;
  bool has_vector = false;
  bool has_parts = false;
  bool has_linear = false;
  for (const Copy& copy : copies_) {
    has_vector |= copy.to.is_vgpr();
    has_parts |= copy.to.is_vgpr() && !copy.is_whole();
    has_linear |= copy.is_linear;
  }
  if (has_vector) emit_vector(has_parts);
  if (has_linear) emit_inactive_lanes();
  if (!scalar_writes_.empty()) emit_scalar();
}

void ParallelCopy::add_dwords(const Copy& copy) {
  for (int offset = 0; offset < copy.bytes; offset += 4) {
    if (copy.from)
      dwords_.add(copy.to.plus_bytes(offset), copy.from.plus_bytes(offset));
    else
      dwords_.add_constant(copy.to.plus_bytes(offset), static_cast<uint32_t>(copy.constant_from(offset)));
  }
}

void ParallelCopy::emit_vector(bool has_parts) {
  for (const Copy& copy : copies_) {
    if (!copy.to.is_vgpr()) continue;
    if (!has_parts) {
      add_dwords(copy);
      continue;
    }
    for (int i = 0; i < copy.bytes; ++i)
      bytes_.add(copy.to.plus_bytes(i), copy.from ? ByteSource(copy.from.plus_bytes(i))
                                                  : ByteSource::constant(static_cast<uint8_t>(copy.constant_from(i))));
  }
  if (has_parts)
    bytes_.emit();
  else
    dwords_.emit({});
}

void ParallelCopy::invert_exec() {
  const RegClass mask = builder_.program().lane_mask();
  builder_.emit(for_lane_mask(builder_.target(), Opcode::s_not_b64, Opcode::s_not_b32),
                {Definition(reg::exec, mask), write_whole(reg::scc)}, {Operand(reg::exec, mask)});
}

void ParallelCopy::emit_inactive_lanes() {
  const ScalarSet busy = (free_.live_after() - scalar_writes_) | scalar_reads_;
  bool reads_scalars = false;
  for (const Copy& copy : copies_) {
    if (!copy.is_linear) continue;
    add_dwords(copy);
    reads_scalars |= copy.from && !copy.from.is_vgpr();
  }
  if (!reads_scalars) {
    const SccGuard guard(builder_, free_, busy);
    invert_exec();
    dwords_.emit({});
    invert_exec();
    return;
  }

  // A source may be scc, or the SGPR that the guard borrows, so each inversion is guarded alone.
  const auto invert_exec_alone = [&] {
    const SccGuard guard(builder_, free_, busy);
    invert_exec();
  };
  invert_exec_alone();
  dwords_.emit({});
  const RegRange inverted{reg::exec, builder_.target().lane_mask_bytes()};
  for (const Copy& copy : copies_)
    for (int offset = 0; copy.is_linear && copy.from && offset < copy.bytes; offset += 4)
      if (inverted.contains({copy.from.plus_bytes(offset), 4}))
        builder_.emit(Opcode::v_not_b32, {write_whole(copy.to.plus_bytes(offset))},
                      {read_whole(copy.to.plus_bytes(offset))});
  invert_exec_alone();
}

void ParallelCopy::emit_scalar() {
  // The small constants of a p_create_vector arrive in order, and fill their SGPR together.
  PhysReg assembled;
  uint32_t value = 0;
  for (const Copy& copy : copies_) {
    if (copy.to.is_vgpr()) continue;
    if (copy.is_whole()) {
      add_dwords(copy);
      continue;
    }
    for (int i = 0; i < copy.bytes; ++i) {
      const PhysReg byte = copy.to.plus_bytes(i);
      if (std::exchange(assembled, byte.whole()) != byte.whole()) value = 0;
      value |= static_cast<uint32_t>(copy.constant_from(i) & 0xff) << 8 * byte.byte();
      dwords_.add_constant(assembled, value);
    }
  }
  dwords_.emit(scalar_writes_);
}

}  // namespace aco
