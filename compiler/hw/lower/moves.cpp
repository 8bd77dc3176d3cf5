#include "compiler/hw/lower/moves.h"

#include <bit>
#include <optional>

namespace aco {
namespace {

constexpr uint64_t reverse_bits(uint64_t value, unsigned bytes) {
  constexpr uint64_t masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
                                0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};
  unsigned distance = 1;
  for (uint64_t mask : masks) {
    value = (value & mask) << distance | (value >> distance & mask);
    distance *= 2;
  }
  return value >> (64 - 8 * bytes);
}

/// The 32 bits that s_bitreplicate turns into `value` by doubling each.
constexpr std::optional<uint32_t> halve_bits(uint64_t value) {
  if ((value ^ value >> 1) & 0x5555555555555555) return std::nullopt;
  uint32_t halved = 0;
  for (unsigned i = 0; i < 32; ++i)
    halved |= static_cast<uint32_t>(value >> 2 * i & 1) << i;
  return halved;
}

/// Opcodes differ in how they extend a literal to 64 bits, so its top bit must be clear.
constexpr bool fits_wide_literal(uint64_t value) { return value <= INT32_MAX; }

bool try_inline(Builder& builder, Opcode opcode, Definition to, uint64_t source) {
  const Operand operand = Operand::constant(builder.target(), source, to.bytes());
  if (operand.is_literal()) return false;
  builder.emit(opcode, {to}, {operand});
  return true;
}

/// For a value that is neither zero nor all ones.
bool try_bit_field_mask(Builder& builder, Opcode opcode, Definition to, uint64_t value) {
  const unsigned offset = std::countr_zero(value);
  const unsigned width = std::popcount(value);
  if (value >> offset != low_bits(width)) return false;
  builder.emit(opcode, {to}, {Operand::constant(width), Operand::constant(offset)});
  return true;
}

bool try_pack(Builder& builder, Definition to, uint32_t value) {
  const Operand low = Operand::constant(sign_extend(value, 16));
  const Operand high = Operand::constant(sign_extend(value >> 16, 16));
  if (low.is_literal() || high.is_literal() || !is_available(Opcode::s_pack_ll_b32_b16, builder.target().chip()))
    return false;
  builder.emit(Opcode::s_pack_ll_b32_b16, {to}, {low, high});
  return true;
}

/// Each of these forms saves the literal's dword, and none writes scc.
bool try_scalar_without_literal(Builder& builder, Definition to, uint32_t value) {
  if (sign_extend(value, 16) == sign_extend(value, 32)) {
    builder.emit_immediate(Opcode::s_movk_i32, value, {to});
    return true;
  }
  return try_inline(builder, Opcode::s_brev_b32, to, reverse_bits(value, 4)) ||
         try_bit_field_mask(builder, Opcode::s_bfm_b32, to, value) || try_pack(builder, to, value);
}

bool try_vector_without_literal(Builder& builder, Definition to, uint32_t value) {
  // Only a plain move can be half of a dual instruction, which gains more.
  if (builder.target().has(Feature::Vopd) && !builder.target().is_wave64()) return false;
  return try_inline(builder, Opcode::v_bfrev_b32, to, reverse_bits(value, 4)) ||
         try_inline(builder, Opcode::v_not_b32, to, ~value);
}

void load_constant(Builder& builder, Definition to, uint32_t value) {
  const bool is_vector = to.is_vgpr();
  const Operand constant = Operand::constant(builder.target(), value);
  if (constant.is_literal() &&
      (is_vector ? try_vector_without_literal(builder, to, value) : try_scalar_without_literal(builder, to, value)))
    return;
  builder.emit(is_vector ? Opcode::v_mov_b32 : Opcode::s_mov_b32, {to}, {constant});
}

bool try_load_scalar_pair(Builder& builder, Definition to, uint64_t value) {
  const uint64_t reversed = reverse_bits(value, 8);
  if (try_inline(builder, Opcode::s_mov_b64, to, value) || try_bit_field_mask(builder, Opcode::s_bfm_b64, to, value) ||
      try_inline(builder, Opcode::s_brev_b64, to, reversed))
    return true;

  if (fits_wide_literal(value)) {
    builder.emit(Opcode::s_mov_b64, {to}, {Operand::constant(value, 8)});
  } else if (fits_wide_literal(reversed)) {
    builder.emit(Opcode::s_brev_b64, {to}, {Operand::constant(reversed, 8)});
  } else {
    const std::optional<uint32_t> halved = halve_bits(value);
    if (!halved || !is_available(Opcode::s_bitreplicate_b64_b32, builder.target().chip())) return false;
    builder.emit(Opcode::s_bitreplicate_b64_b32, {to}, {Operand::constant(builder.target(), *halved)});
  }
  return true;
}

/// There is no 64-bit vector move, but a shift by nothing is one.
void emit_vector_pair(Builder& builder, PhysReg to, Operand from) {
  builder.emit(Opcode::v_lshrrev_b64, {write_whole(to, 2)}, {Operand::constant(0), from});
}

Opcode available_of(Opcode first, Opcode second, const Builder& builder) {
  return is_available(first, builder.target().chip()) ? first : second;
}

}  // namespace

void emit_move(Builder& builder, Definition to, Operand from) {
  if (to.reg() == reg::scc) {
    if (from.is_constant()) from = Operand::constant(from.bits() != 0);
    builder.emit(Opcode::s_cmp_lg_i32, {to}, {from, Operand::constant(0)});
  } else if (from.is_constant()) {
    load_constant(builder, to, from.bits());
  } else {
    builder.emit(to.is_vgpr() ? Opcode::v_mov_b32 : Opcode::s_mov_b32, {to}, {from});
  }
}

void emit_pair_move(Builder& builder, PhysReg to, PhysReg from) {
  if (to.is_vgpr())
    emit_vector_pair(builder, to, read_whole(from, 2));
  else
    builder.emit(Opcode::s_mov_b64, {write_whole(to, 2)}, {read_whole(from, 2)});
}

bool try_load_pair(Builder& builder, PhysReg to, uint64_t value) {
  if (!to.is_vgpr()) return starts_pair(to) && try_load_scalar_pair(builder, write_whole(to, 2), value);
  if (!builder.target().has(Feature::CheapWideShifts)) return false;
  const Operand constant = Operand::constant(builder.target(), value, 8);
  if (constant.is_literal() && !fits_wide_literal(value)) return false;
  emit_vector_pair(builder, to, constant);
  return true;
}

void emit_swap(Builder& builder, PhysReg a, PhysReg b, unsigned dwords) {
  if (a.is_vgpr() && is_available(Opcode::v_swap_b32, builder.target().chip())) {
    builder.emit(Opcode::v_swap_b32, {write_whole(a), write_whole(b)}, {read_whole(b), read_whole(a)});
    return;
  }
  for (PhysReg to : {a, b, a}) {
    if (a.is_vgpr())
      builder.emit(Opcode::v_xor_b32, {write_whole(to)}, {read_whole(a), read_whole(b)});
    else
      builder.emit(dwords == 2 ? Opcode::s_xor_b64 : Opcode::s_xor_b32,
                   {write_whole(to, dwords), write_whole(reg::scc)}, {read_whole(a, dwords), read_whole(b, dwords)});
  }
}

void emit_write_lane(Builder& builder, PhysReg vgpr, unsigned lane, Operand value) {
  builder.emit(available_of(Opcode::v_writelane_b32, Opcode::v_writelane_b32_e64, builder), {write_whole(vgpr)},
               {value, Operand::constant(lane), read_whole(vgpr)});
}

void emit_read_lane(Builder& builder, PhysReg sgpr, PhysReg vgpr, unsigned lane) {
  builder.emit(available_of(Opcode::v_readlane_b32, Opcode::v_readlane_b32_e64, builder), {write_whole(sgpr)},
               {read_whole(vgpr), Operand::constant(lane)});
}

}  // namespace aco
