#include "compiler/ra/assign/short_forms.h"

#include <algorithm>

#include "compiler/codec/size.h"
#include "compiler/ir/opcode_set.h"

namespace aco::ra {
namespace {

using enum Opcode;

/// The opcode that does the same with its result in the register of an operand.
constexpr Opcode accumulating_form(Opcode opcode) {
  switch (opcode) {
  case v_mad_f32: return v_mac_f32;
  case v_mad_legacy_f32: return v_mac_legacy_f32;
  case v_mad_f16:
  case v_mad_legacy_f16: return v_mac_f16;
  case v_fma_f32: return v_fmac_f32;
  case v_fma_legacy_f32: return v_fmac_legacy_f32;
  case v_fma_f16: return v_fmac_f16;
  case v_pk_fma_f16: return v_pk_fmac_f16;
  case v_dot2_f32_f16: return v_dot2c_f32_f16;
  case v_dot4_i32_i8: return v_dot4c_i32_i8;
  case s_add_i32:
  case s_add_u32: return s_addk_i32;
  case s_mul_i32: return s_mulk_i32;
  case s_cselect_b32: return s_cmovk_i32;
  default: return none;
  }
}

constexpr OpcodeSet accumulating = [] {
  OpcodeSet set{};
  for (unsigned index = 0; index < opcode_count; ++index)
    if (const auto opcode = static_cast<Opcode>(index); accumulating_form(opcode) != none)
      set = set | OpcodeSet{opcode};
  return set;
}();

bool is_short_literal(Operand operand) {
  return operand.is_literal() && sign_extend(operand.bits(), 16) == sign_extend(operand.bits(), 32);
}

const Operand* scalar_accumulator(const Instruction& instruction) {
  // s_addk sets scc on signed overflow, not on a carry.
  if (instruction.is(s_add_u32) && !instruction.definition(1).has(DefinitionFlag::Kill)) return nullptr;
  if (is_short_literal(instruction.operand(0))) return &instruction.operand(1);
  if (is_short_literal(instruction.operand(1)) && !instruction.is(s_cselect_b32)) return &instruction.operand(0);
  return nullptr;
}

const Operand* vector_accumulator(const Instruction& instruction, const Target& target) {
  const ValuFields& valu = instruction.valu();
  const bool is_packed = instruction.format() == Format::Vop3p;
  const bool is_plain = !valu.neg && !valu.abs && !valu.opsel && (!is_packed || valu.opsel_hi == 0b111) &&
                        !valu.clamp && valu.omod == OutputModifier::None && !valu.force_vop3;
  // With DPP the sources cannot trade places.
  const bool has_second = instruction.operand(1).is_vgpr() || (instruction.operand(0).is_vgpr() && !valu.is_dpp());
  // The short packed forms read a constant differently from one generation to the next.
  if (is_packed && (valu.is_dpp() ||
                    std::ranges::any_of(instruction.operands(), [](Operand source) { return source.is_constant(); })))
    return nullptr;
  return is_plain && has_second && is_available(accumulating_form(instruction.opcode()), target.chip())
             ? &instruction.operand(2)
             : nullptr;
}

void shorten_scalar(Instruction& instruction, size_t accumulator) {
  const auto immediate = static_cast<uint16_t>(instruction.operand(1 - accumulator).bits());
  instruction.remove_operand(1 - accumulator);
  instruction.set_opcode(accumulating_form(instruction.opcode()));
  instruction.salu().immediate = immediate;
}

void shorten_vector(Instruction& instruction) {
  const auto is_usual = [](Operand source) { return !source.is_value() || source.reg().byte() == 0; };
  if (!std::ranges::all_of(instruction.operands(), is_usual)) return;
  if (!instruction.operand(1).is_vgpr()) std::swap(instruction.operand(0), instruction.operand(1));
  instruction.set_opcode(accumulating_form(instruction.opcode()));
  instruction.valu().opsel_hi = 0;
}

/// With true16 the short encodings end at v127, and these two have no long one. v_fma_f16 takes a literal there.
void widen_out_of_reach(Instruction& instruction, const Target& target) {
  if (!target.has(Feature::True16) || !exceeds_short_encoding(instruction, target)) return;
  if (instruction.is(v_fmamk_f16)) std::swap(instruction.operand(1), instruction.operand(2));
  instruction.set_opcode(v_fma_f16);
}

bool has_only_short_encoding(const Instruction& instruction, const Target& target) {
  const ValuFields& valu = instruction.valu();
  if (valu.is_sdwa()) return instruction.format() == Format::Vop2 || !target.has(Feature::SdwaScalarSources);
  if (valu.is_dpp()) return !target.has(Feature::Vop3Dpp);
  return !target.has(Feature::Vop3Literal) && std::ranges::any_of(instruction.operands(), &Operand::is_literal);
}

}  // namespace

void pin_masks(Instruction& instruction, const Target& target) {
  const auto pin = [](auto& mask) {
    if (mask.is_temp() && !mask.has_reg()) mask.set_reg(reg::vcc);
  };
  const Format format = instruction.format();
  if (format == Format::PseudoBranch && !instruction.operands().empty()) return pin(instruction.operand(0));
  if (format != Format::Vop2 && format != Format::Vopc) return;
  const OpcodeInfo& info = instruction.info();
  if (instruction.definitions().empty()) return;
  const bool writes_mask = info.definitions().back().type == ValueType::LaneMask;
  const bool reads_mask = info.operands().back().type == ValueType::LaneMask;
  if ((!writes_mask && !reads_mask) || !has_only_short_encoding(instruction, target)) return;
  if (writes_mask) pin(instruction.definition(format == Format::Vopc ? 0 : 1));
  if (reads_mask) pin(instruction.operands().back());
}

const Operand* accumulator_of(const Instruction& instruction, const Target& target) {
  if (!accumulating.contains(instruction.opcode())) return nullptr;
  const Operand* operand =
      instruction.is_salu() ? scalar_accumulator(instruction) : vector_accumulator(instruction, target);
  return operand && operand->is_temp() && operand->is_vgpr() == instruction.definition().is_vgpr() ? operand : nullptr;
}

void choose_encoding(Instruction& instruction, const Target& target) {
  if (instruction.is(v_fmaak_f16) || instruction.is(v_fmamk_f16)) return widen_out_of_reach(instruction, target);
  const Operand* accumulator = accumulator_of(instruction, target);
  if (!accumulator || accumulator->reg() != instruction.definition().reg()) return;
  if (instruction.is_salu())
    shorten_scalar(instruction, accumulator - instruction.operands().data());
  else
    shorten_vector(instruction);
}

}  // namespace aco::ra
