#include "compiler/opt/peephole/expression.h"

#include <algorithm>

#include "compiler/ir/constraints.h"
#include "compiler/ir/opcode_set.h"

namespace aco::opt {
namespace {

using enum Opcode;

bool fits_place(Operand operand, Slot slot, Format format) {
  if (operand.is_undefined()) return slot.optional;
  switch (slot.place) {
  case Place::Any: return true;
  case Place::Vgpr: return operand.is_vgpr();
  case Place::Sgpr: return operand.is_sgpr();
  case Place::Scalar: return !operand.is_vgpr();
  case Place::Literal: return operand.is_constant();
  case Place::Tied: return operand.is_temp() && operand.is_vgpr() == is_valu(format);
  case Place::Scc: return operand.is_sgpr() && operand.reg() == reg::scc;
  case Place::Exec:
  case Place::Vcc:
  case Place::M0: return operand.has_reg();
  }
  return false;
}

bool has_valid_sources(const Expression& expression, const Target& target) {
  const OpcodeInfo& info = expression.info();
  for (size_t i = 0; i < expression.count; ++i) {
    const Source& source = expression[i];
    const Slot slot = info.operands()[i];
    if (!fits_place(source.operand, slot, info.format)) return false;
    if (source.operand.is_vgpr() && is_salu(info.format)) return false;
    if (source.operand.is_value() && source.operand.dwords() != divide_rounding_up(bytes_of(slot.type, target), 4))
      return false;
    if ((source.neg || source.abs) && (!info.has(Trait::InputModifiers) || slot.type == ValueType::LaneMask))
      return false;
    if (source.abs && info.definition_count > 1) return false;
    if (source.opsel && info.format != Format::Vop3p && !supports_opsel(expression.opcode, slot, target)) return false;
  }
  return true;
}

bool has_valid_output(const Expression& expression, const Target& target) {
  const OpcodeInfo& info = expression.info();
  if (expression.omod != OutputModifier::None && !info.has(Trait::Omod)) return false;
  return !expression.clamp ||
         (info.has(Trait::Clamp) && (is_float(info.definitions()[0].type) || target.has(Feature::IntegerClamp)));
}

bool has_room_for_scalars(const Expression& expression, const Target& target) {
  const OpcodeInfo& info = expression.info();
  std::array<Operand, 4> operands;
  const Operand* literal = nullptr;
  for (size_t i = 0; i < expression.count; ++i) {
    const Operand& operand = expression[i].operand;
    operands[i] = operand;
    if (!operand.is_literal() && info.operands()[i].place != Place::Literal) continue;
    if (literal && (literal->bits() != operand.bits() || literal->bytes() != operand.bytes())) return false;
    literal = &operand;
  }
  if (is_salu(info.format)) return true;
  const bool is_long = !is_short(expression);
  if (is_long && (info.has(Trait::NoVop3) || (literal && !target.has(Feature::Vop3Literal)))) return false;
  if (literal && info.has(Trait::IgnoresExec)) return false;
  if (info.cost == CostClass::ValuScalarTrans && operands[0].is_constant() && !literal) return false;
  return constant_bus_reads(expression.opcode, std::span(operands).first(expression.count)) <=
         constant_bus_limit(expression.opcode, target);
}

/// A sum or difference needs no neg unless both terms are negative.
void absorb_negation(Expression& expression) {
  static constexpr OpcodeSet sums{v_add_f32, v_sub_f32, v_subrev_f32, v_add_f16, v_sub_f16, v_subrev_f16};
  if (!sums.contains(expression.opcode)) return;
  const bool is_half = expression.type_of(0) == ValueType::F16;
  const Opcode add = is_half ? v_add_f16 : v_add_f32;
  const Opcode sub = is_half ? v_sub_f16 : v_sub_f32;
  if (expression.opcode != add) expression[expression.opcode == sub ? 1 : 0].neg ^= true;
  if (expression[0].neg && !expression[1].neg) std::swap(expression[0], expression[1]);
  expression.opcode = expression[1].neg ? sub : add;
  expression[1].neg = false;
}

bool is_plain_valu(const Instruction& instruction) {
  const ValuFields& valu = instruction.valu();
  const bool has_odd_opsel =
      valu.opsel && instruction.format() != Format::Vop3p &&
      (valu.opsel & ValuFields::opsel_destination || instruction.info().operands()[0].place == Place::Vgpr);
  return valu.variant == Variant::Plain && !valu.force_vop3 && !has_odd_opsel && !instruction.has(Trait::Wmma);
}

}  // namespace

Expression::Expression(Opcode name, std::initializer_list<Source> sources)
    : opcode(name), count(static_cast<uint8_t>(sources.size())) {
  std::ranges::copy(sources, slots.begin());
}

std::optional<Expression> expression_of(const Instruction& instruction) {
  const Format format = instruction.format();
  const auto operands = instruction.operands();
  const bool is_scalar = format == Format::Sop1 || format == Format::Sop2 || format == Format::Sopc;
  const bool is_vector = format >= Format::Vop1 && format <= Format::Vop3p;
  std::optional<Expression> expression;  // The one result, so that it is built in place.
  if ((!is_scalar && !is_vector) || operands.empty() || operands.size() > 4 || instruction.definitions().empty())
    return expression;
  if (is_vector && !is_plain_valu(instruction)) return expression;

  expression.emplace();
  expression->opcode = instruction.opcode();
  expression->count = static_cast<uint8_t>(operands.size());
  for (size_t i = 0; i < operands.size(); ++i)
    expression->slots[i].operand = operands[i];
  if (is_scalar) return expression;

  const ValuFields& valu = instruction.valu();
  expression->clamp = valu.clamp;
  expression->omod = valu.omod;
  for (size_t i = 0; (valu.neg | valu.abs | valu.opsel | valu.opsel_hi) >> i && i < operands.size(); ++i) {
    const auto bit = [&](unsigned bits) { return (bits >> i & 1) != 0; };
    expression->slots[i] = {operands[i], bit(valu.neg), bit(valu.abs), bit(valu.opsel), bit(valu.opsel_hi)};
  }
  return expression;
}

std::optional<Operand> constant_for(uint64_t bits, ValueType type, const Target& target) {
  const unsigned bytes = bytes_of(type, target);
  if (bytes == 0 || bytes > 8) return std::nullopt;
  bits &= low_bits(8 * bytes);
  const Operand constant = Operand::constant(target, bits, bytes);
  if (!constant.is_literal()) {
    // A 16-bit integer would see an inline float as the low half of an f32.
    const bool is_float_code = constant.code() >= constant_code::first_float;
    return is_float_code && bytes < 4 && type != ValueType::F16 ? Operand::literal(bits, bytes) : constant;
  }
  if (bytes < 8) return constant;
  if (type == ValueType::F64) return bits << 32 == 0 ? std::optional(Operand::literal(bits >> 32, 8)) : std::nullopt;
  return bits >> 31 == 0 ? std::optional(constant) : std::nullopt;
}

bool is_short(const Expression& expression) {
  const OpcodeInfo& info = expression.info();
  if (is_salu(info.format)) return true;
  if (info.format > Format::Vopc || expression.has_output_modifier()) return false;
  if (!std::ranges::all_of(expression.sources(), &Source::is_plain)) return false;
  if (expression.count < 2 || info.operands()[1].place == Place::Scalar) return true;
  const bool has_constant_mask =
      expression.count > 2 && expression.type_of(2) == ValueType::LaneMask && expression[2].operand.is_constant();
  return expression[1].operand.is_vgpr() && !has_constant_mask;
}

bool make_encodable(Expression& expression, const Target& target) {
  expression.opcode = spelling_on(target.chip(), expression.opcode);
  absorb_negation(expression);
  const OpcodeInfo& info = expression.info();
  const bool wants_swap = (info.format == Format::Vop2 || info.format == Format::Vopc) && info.commuted != none &&
                          !expression[1].operand.is_vgpr() && expression[0].operand.is_vgpr();
  if (wants_swap) {
    std::swap(expression[0], expression[1]);
    expression.opcode = info.commuted;
  }
  return is_available(expression.opcode, target.chip()) && has_valid_sources(expression, target) &&
         has_valid_output(expression, target) && has_room_for_scalars(expression, target);
}

void write_into(Instruction& instruction, const Expression& expression) {
  instruction.set_opcode(expression.opcode);
  for (size_t i = 0; i < expression.count; ++i)
    instruction.operand(i) = expression[i].operand;
  if (!instruction.is_valu()) return;
  ValuFields valu;
  for (size_t i = 0; i < expression.count; ++i) {
    valu.neg |= expression[i].neg << i;
    valu.abs |= expression[i].abs << i;
    valu.opsel |= expression[i].opsel << i;
    valu.opsel_hi |= expression[i].opsel_hi << i;
  }
  valu.clamp = expression.clamp;
  valu.omod = expression.omod;
  instruction.valu() = valu;
}

}  // namespace aco::opt
