#include "compiler/codec/size.h"

#include <algorithm>

#include "compiler/codec/image_addresses.h"
#include "compiler/codec/valu_operands.h"

namespace aco {
namespace {

/// An undefined operand of a vector class counts too.
constexpr bool fits_vgpr_field(Operand operand) {
  return operand.is_vgpr() || (operand.is_undefined() && operand.reg_class().is_vgpr());
}

template <typename Value>
constexpr bool may_be_in(Value value, PhysReg reg) {
  return !value.has_reg() || value.reg() == reg;
}

/// Whether a short encoding can name a 16-bit value. With true16, the top bit of a VGPR's number picks the half.
template <typename Value>
bool fits_short_half(Value value, bool high, const Target& target) {
  if (!target.has(Feature::True16) || !value.is_vgpr()) return !high;
  return !value.has_reg() || value.reg().number() < 128;
}

bool halves_need_vop3(const Instruction& instruction, const Target& target) {
  // Nearly every instruction leaves here, with no look at the opcode table.
  const unsigned first_unnamed = target.has(Feature::True16) ? PhysReg::vgpr(128).index() : PhysReg::count;
  const auto is_unusual = [&](auto value) {
    return value.has_reg() && (value.reg().byte() != 0 || value.reg().index() >= first_unnamed);
  };
  const auto operands = instruction.operands();
  const auto results = instruction.definitions();
  if (!instruction.valu().opsel && std::ranges::none_of(operands, is_unusual) &&
      std::ranges::none_of(results, is_unusual))
    return false;

  const unsigned high = high_halves(instruction);
  const auto fits = [&](auto value, Slot slot, unsigned bit) {
    return is_16_bit(slot) ? fits_short_half(value, (high & bit) != 0, target) : (high & bit) == 0;
  };
  const auto operand_slots = instruction.info().operands();
  const auto result_slots = instruction.info().definitions();
  for (size_t i = 0; i < std::min({operands.size(), operand_slots.size(), size_t{3}}); ++i)
    if (!fits(operands[i], operand_slots[i], 1U << i)) return true;
  return !results.empty() && !result_slots.empty() && !fits(results[0], result_slots[0], ValuFields::opsel_destination);
}

/// The short encodings have a VGPR as their second source, and vcc as their mask, carry or comparison result.
bool registers_need_vop3(const Instruction& instruction) {
  if (instruction.format() == Format::Vop1) return false;
  const auto operands = instruction.operands();
  const auto results = instruction.definitions();
  const auto slots = instruction.info().operands();
  if (operands.size() > 1 && slots.size() > 1 && !fits_vgpr_field(operands[1]) && slots[1].place != Place::Scalar)
    return true;
  if (instruction.format() == Format::Vopc)
    return !results.empty() && !may_be_in(results[0], reg::vcc) && !writes_exec_alone(instruction);
  if (results.size() > 1 && !may_be_in(results[1], reg::vcc)) return true;
  const bool has_mask = operands.size() > 2 && slots.size() > 2 && slots[2].type == ValueType::LaneMask;
  return has_mask && (operands[2].is_constant() || !may_be_in(operands[2], reg::vcc));
}

/// The constant of v_fmaak and its kin follows the instruction even if an inline constant has its value.
std::optional<uint32_t> required_literal(Opcode opcode, std::span<const Operand> operands) {
  if (operands.empty() || !operands.back().is_constant()) return std::nullopt;
  const auto slots = info_of(opcode).operands();
  if (operands.size() > slots.size() || slots[operands.size() - 1].place != Place::Literal) return std::nullopt;
  return operands.back().bits();
}

unsigned smem_dwords(const Instruction& instruction, Level level) {
  if (level >= Level::Gfx8) return 2;
  // gfx7 takes a literal where the offset's dwords overflow the field.
  const auto operands = instruction.operands();
  return level == Level::Gfx7 && operands.size() > 1 && operands[1].is_constant() && operands[1].bits() >= 1024 ? 2 : 1;
}

}  // namespace

bool exceeds_short_encoding(const Instruction& instruction, const Target& target) {
  const ValuFields& valu = instruction.valu();
  if (valu.is_sdwa()) return false;
  // DPP16's word has neg and abs for two sources.
  const unsigned modified_sources = (valu.neg | valu.abs) & (valu.variant == Variant::Dpp16 ? ~0b11U : ~0U);
  return valu.clamp || valu.omod != OutputModifier::None || modified_sources != 0 || registers_need_vop3(instruction) ||
         halves_need_vop3(instruction, target);
}

bool uses_vop3(const Instruction& instruction, const Target& target) {
  const Format format = instruction.format();
  if (format != Format::Vop1 && format != Format::Vop2 && format != Format::Vopc) return format == Format::Vop3;
  return (instruction.valu().force_vop3 || exceeds_short_encoding(instruction, target)) &&
         !instruction.valu().is_sdwa() && !instruction.has(Trait::NoVop3);
}

bool is_vop3_interpolation(const Instruction& instruction, const Target& target) {
  constexpr unsigned short_opcodes = 4;
  return instruction.format() == Format::Vintrp &&
         instruction.info().numbers[static_cast<unsigned>(target.level())] >= short_opcodes;
}

uint8_t high_halves(const Instruction& instruction) {
  const auto is_high = [](auto value) { return value.has_reg() && value.reg().byte() == 2; };
  const auto has_16_bits = [](std::span<const Slot> slots, size_t i) {
    return i < slots.size() && is_16_bit(slots[i]);
  };
  const auto operands = instruction.operands();
  const auto results = instruction.definitions();
  uint8_t high = instruction.valu().opsel;
  for (size_t i = 0; i < std::min(operands.size(), size_t{3}); ++i)
    if (is_high(operands[i]) && has_16_bits(instruction.info().operands(), i)) high |= 1U << i;
  if (!results.empty() && is_high(results[0]) && has_16_bits(instruction.info().definitions(), 0))
    high |= ValuFields::opsel_destination;
  return high;
}

size_t vopd_x_operand_count(const Instruction& instruction) {
  return std::min(instruction.info().operands().size(), instruction.operands().size());
}

std::optional<uint32_t> literal_of(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::p_constaddr_getpc:
  case Opcode::p_resumeaddr_getpc: return std::nullopt;
  case Opcode::p_constaddr_addlo:
  case Opcode::p_resumeaddr_addlo:
  case Opcode::p_load_symbol: return 0;
  default: break;
  }
  const auto operands = instruction.operands();
  for (const Operand& operand : operands)
    if (operand.is_literal()) return operand.bits();
  switch (instruction.format()) {
  case Format::Sop2:
  case Format::Vop2: return operands.size() == 3 ? required_literal(instruction.opcode(), operands) : std::nullopt;
  case Format::Sopk: return required_literal(instruction.opcode(), operands);
  case Format::Vopd: {
    const size_t split = vopd_x_operand_count(instruction);
    const auto first = required_literal(instruction.opcode(), operands.first(split));
    return first ? first : required_literal(instruction.valu().opcode_y, operands.subspan(split));
  }
  default: return std::nullopt;
  }
}

unsigned nsa_dwords(const Instruction& instruction, const Target& target) {
  if (instruction.format() != Format::Mimg || target.level() >= Level::Gfx12) return 0;
  const std::optional<ImageAddresses> addresses = image_addresses(instruction, target);
  return addresses ? addresses->nsa_dwords() : 0;
}

unsigned encoded_dwords(const Instruction& instruction, const Target& target) {
  const auto literal = [&] { return literal_of(instruction) ? 1U : 0U; };
  const auto variant = [&] { return instruction.valu().variant != Variant::Plain ? 1U : 0U; };
  const unsigned vmem = target.level() >= Level::Gfx12 ? 3 : 2;
  switch (instruction.format()) {
  case Format::Pseudo:
  case Format::PseudoBranch:
  case Format::PseudoBarrier:
  case Format::PseudoReduction: return 0;
  case Format::Sopp:
  case Format::LdsDir: return 1;
  case Format::Sop1:
  case Format::Sop2:
  case Format::Sopk:
  case Format::Sopc: return 1 + literal();
  case Format::Vop1:
  case Format::Vop2:
  case Format::Vopc: return (uses_vop3(instruction, target) ? 2 : 1) + variant() + literal();
  case Format::Vop3:
  case Format::Vop3p: return 2 + variant() + literal();
  case Format::Vopd: return 2 + literal();
  case Format::Vintrp: return is_vop3_interpolation(instruction, target) ? 2 : 1;
  case Format::Vinterp:
  case Format::Export:
  case Format::Ds: return 2;
  case Format::Smem: return smem_dwords(instruction, target.level());
  case Format::Mimg: return vmem + nsa_dwords(instruction, target);
  case Format::Mubuf:
  case Format::Mtbuf:
  case Format::Flat:
  case Format::Global:
  case Format::Scratch: return vmem;
  }
  return 0;
}

}  // namespace aco
