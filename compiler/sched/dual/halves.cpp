#include "compiler/sched/dual/halves.h"

#include <algorithm>

#include "compiler/ir/opcode_set.h"

namespace aco::dual {
namespace {

using enum Opcode;

constexpr OpcodeSet only_second{v_dual_add_nc_u32, v_dual_lshlrev_b32, v_dual_and_b32};

/// gfx12 reads a second move through the third port. In return its first half may write before the second has read.
/// It would also read a register that both halves want only once, but LLVM's assembler refuses such a pair.
bool shares_ports(const Target& target) { return target.level() >= Level::Gfx12; }

constexpr unsigned result_port = 3;
constexpr uint16_t port_mask(unsigned port) { return static_cast<uint16_t>(0xf << 4 * port); }

constexpr Opcode dual_of(Opcode opcode) {
  switch (opcode) {
  case v_fmac_f32: return v_dual_fmac_f32;
  case v_fmaak_f32: return v_dual_fmaak_f32;
  case v_fmamk_f32: return v_dual_fmamk_f32;
  case v_mul_f32: return v_dual_mul_f32;
  case v_add_f32: return v_dual_add_f32;
  case v_sub_f32: return v_dual_sub_f32;
  case v_subrev_f32: return v_dual_subrev_f32;
  case v_mul_legacy_f32: return v_dual_mul_dx9_zero_f32;
  case v_mov_b32: return v_dual_mov_b32;
  case v_cndmask_b32: return v_dual_cndmask_b32;
  case v_max_f32: return v_dual_max_f32;
  case v_min_f32: return v_dual_min_f32;
  case v_dot2c_f32_f16: return v_dual_dot2acc_f32_f16;
  case v_add_u32: return v_dual_add_nc_u32;
  case v_lshlrev_b32: return v_dual_lshlrev_b32;
  case v_and_b32: return v_dual_and_b32;
  default: return none;
  }
}

/// They have no half of their own, but some of their uses equal one.
constexpr OpcodeSet convertible{v_fma_f32, v_sub_u32, v_subrev_u32};

bool is_plain(const Instruction& instruction) {
  const ValuFields& valu = instruction.valu();
  const auto is_whole = [](Operand operand) {
    return operand.bytes() == 4 && (operand.is_constant() || (operand.has_reg() && operand.reg().byte() == 0));
  };
  return !valu.neg && !valu.abs && !valu.opsel && !valu.clamp && !valu.force_vop3 &&
         valu.omod == OutputModifier::None && valu.variant == Variant::Plain &&
         is_whole(Operand(instruction.definition())) && std::ranges::all_of(instruction.operands(), is_whole);
}

/// fmamk's second operand is its addend, which goes through the third port.
Operand source_at(const Half& half, unsigned port) {
  return half.operands[half.opcode == v_dual_fmamk_f32 && port > 0 ? 3 - port : port];
}

bool conflict_in_banks(const Half& a, const Half& b, const Target& target) {
  const unsigned conflicts = a.banks & b.banks;
  if (conflicts == 0) return false;
  if (!shares_ports(target) || (conflicts & port_mask(result_port))) return true;
  return a.opcode != v_dual_mov_b32 || b.opcode != v_dual_mov_b32;
}

bool can_lead(const Half& x, const Half& y, const Target& target) {
  const auto is_overwritten = [&](Operand operand) { return operand.reg() == x.result.reg(); };
  return x.can_be_first && (!shares_ports(target) || std::ranges::none_of(y.operands, is_overwritten));
}

}  // namespace

bool may_be_half(const Instruction& instruction) {
  return instruction.is_valu() && (dual_of(instruction.opcode()) != none || convertible.contains(instruction.opcode()));
}

void Spellings::find(const Instruction& instruction, const Target& target) {
  count_ = 0;
  if (!is_plain(instruction)) return;
  target_ = &target;
  result_ = instruction.definition();
  const Opcode dual = dual_of(instruction.opcode());
  const auto operands = instruction.operands();
  const Operand a = operands[0];
  const Operand b = operands.size() > 1 ? operands[1] : Operand();
  const Operand third = operands.size() > 2 ? operands[2] : Operand();
  const auto add_negated = [&](Operand subtrahend, Operand minuend) {
    if (subtrahend.is_constant()) add(v_dual_add_nc_u32, Operand::constant(target, -subtrahend.bits()), minuend);
  };
  switch (instruction.opcode()) {
  case v_mov_b32:
    add(dual, a);
    if (a.is_vgpr()) add(v_dual_add_nc_u32, Operand::constant(0), a);
    break;
  case v_cndmask_b32:
    if (third.reg() == reg::vcc) add(dual, a, b, third);
    break;
  case v_fma_f32: add_fused(a, b, third); break;
  case v_sub_u32: add_negated(b, a); break;
  case v_subrev_u32: add_negated(a, b); break;
  default: add_either_way(dual, a, b, third);
  }
}

void Spellings::add_either_way(Opcode opcode, Operand a, Operand b, Operand third) {
  add(opcode, a, b, third);
  if (const Opcode commuted = info_of(opcode).commuted; commuted != none) add(commuted, b, a, third);
}

void Spellings::add_fused(Operand a, Operand b, Operand addend) {
  if (addend.reg() == result_.reg())
    add_either_way(v_dual_fmac_f32, a, b, addend);
  else if (addend.is_constant())
    add_either_way(v_dual_fmaak_f32, a, b, Operand::literal(addend.bits()));
  else if (b.is_constant())
    add(v_dual_fmamk_f32, a, addend, Operand::literal(b.bits()));
  else if (a.is_constant())
    add(v_dual_fmamk_f32, b, addend, Operand::literal(a.bits()));
}

void Spellings::add(Opcode opcode, Operand a, Operand b, Operand third) {
  if (opcode != v_dual_mov_b32 && !b.is_vgpr()) return;
  // A half reads one scalar at most, and a third operand that is no VGPR is one: vcc or the literal.
  const bool is_third_scalar = !third.is_undefined() && !third.is_vgpr();
  if (is_third_scalar && (a.is_sgpr() || a.is_literal())) return;

  Half& half = halves_[count_++];
  half = {opcode, info_of(opcode).operand_count, !only_second.contains(opcode), 0, {}, result_, {a, b, third}};
  if (a.is_literal() || third.is_constant()) half.literal = a.is_literal() ? a.bits() : third.bits();
  // Before gfx12, even the first two ports tell only odd registers from even ones.
  const unsigned wide = shares_ports(*target_) ? 3 : 1;
  const auto bank_of = [](Operand value, unsigned port, unsigned mask) {
    return value.is_vgpr() ? 1U << (4 * port + (value.reg().number() & mask)) : 0;
  };
  half.banks = static_cast<uint16_t>(bank_of(a, 0, wide) | bank_of(source_at(half, 1), 1, wide) |
                                     bank_of(source_at(half, 2), 2, 1) | bank_of(Operand(result_), result_port, 1));
}

std::optional<Pair> find_pair(const Spellings& first, const Spellings& second, const Target& target) {
  for (const Half& a : first.halves()) {
    for (const Half& b : second.halves()) {
      if (conflict_in_banks(a, b, target) || (a.literal && b.literal && a.literal != b.literal)) continue;
      if (can_lead(a, b, target)) return Pair{&a, &b};
      if (can_lead(b, a, target)) return Pair{&b, &a};
    }
  }
  return std::nullopt;
}

Instruction& create_instruction(Pair pair, Arena& arena, uint32_t line) {
  const Half& x = *pair.x;
  const Half& y = *pair.y;
  Instruction& instruction = Instruction::create(arena, x.opcode, 2, x.operand_count + y.operand_count, line);
  instruction.valu().opcode_y = y.opcode;
  instruction.definition(0) = x.result;
  instruction.definition(1) = y.result;
  std::copy_n(x.operands.begin(), x.operand_count, instruction.operands().begin());
  std::copy_n(y.operands.begin(), y.operand_count, instruction.operands().begin() + x.operand_count);
  return instruction;
}

}  // namespace aco::dual
