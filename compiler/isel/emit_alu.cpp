// The emitter's arithmetic: any opcode with any sources, made legal by the opcode table.
#include <algorithm>

#include "compiler/ir/constraints.h"
#include "compiler/isel/emitter.h"

namespace aco::isel {
namespace {

using enum Opcode;

PhysReg register_of(Place place) {
  switch (place) {
  case Place::Scc: return reg::scc;
  case Place::Exec: return reg::exec;
  case Place::Vcc: return reg::vcc;
  case Place::M0: return reg::m0;
  default: return {};
  }
}

/// The hardware widens the float constants in these slots in ways that are not the bits that were asked for.
bool distorts_float_constants(ValueType type) {
  return type == ValueType::I16 || type == ValueType::I16x2 || type == ValueType::F16x2;
}

bool takes_vgpr(Slot slot) { return slot.place == Place::Any; }

RegClass class_for(Slot result, const Instruction& instruction, const Target& target) {
  const unsigned bytes = bytes_of(result.type, target);
  const bool is_vector = instruction.is_valu() && (result.place == Place::Vgpr || result.place == Place::Any);
  return is_vector ? RegClass::vgpr_bytes(bytes) : rc::s1.resized(bytes);
}

}  // namespace

void Emitter::fit_constant(Operand& operand, ValueType type) {
  if (operand.is_undefined()) operand = Operand::constant(0, std::min(operand.bytes(), 8U));
  const unsigned bytes = bytes_of(type, target());
  if (bytes > 8) return;
  if (bytes != 0 && bytes != operand.bytes()) {
    const uint64_t bits = sign_extend(operand.bits64(), 8 * operand.bytes());
    operand = bytes == 8 ? constant(bits, 8) : Operand::constant(target(), bits, bytes);
  }
  if (distorts_float_constants(type) && !operand.is_value() && !operand.is_literal() &&
      operand.code() >= constant_code::first_float)
    operand = in_sgprs(Operand::constant(operand.bits()));
}

void Emitter::fit_to_place(Operand& operand, Place place, bool is_salu) {
  switch (place) {
  case Place::Any:
  case Place::Literal:
  case Place::Exec: break;
  case Place::Vgpr: operand = in_vgprs(operand); break;
  case Place::Tied: operand = is_salu ? in_sgprs(operand) : in_vgprs(operand); break;
  case Place::Sgpr: operand = in_sgprs(operand); break;
  case Place::Scalar:
    if (operand.is_vgpr()) operand = in_sgprs(operand);
    break;
  default: operand = fixed(operand, register_of(place));
  }
}

/// One stays where every generation has room for it. `opt` knows better where the others pay.
void Emitter::limit_literals(Instruction& instruction, const Slot* slots) {
  const std::span<Operand> operands = instruction.operands();
  bool has_literal = !instruction.is_salu();
  for (size_t i = 0; i < operands.size(); ++i)
    if (operands[i].is_literal() && slots[i].place != Place::Literal && std::exchange(has_literal, true))
      operands[i] = in_sgprs(operands[i]);
}

void Emitter::limit_constant_bus(Instruction& instruction, const Slot* slots) {
  const std::span<Operand> operands = instruction.operands();
  const unsigned limit = constant_bus_limit(instruction.opcode(), target());
  for (size_t i = operands.size(); i-- > 0 && constant_bus_reads(instruction.opcode(), operands) > limit;)
    if (operands[i].is_sgpr() && takes_vgpr(slots[i])) operands[i] = in_vgprs(operands[i]);
}

/// Returns whether it has swapped the first two operands.
bool Emitter::legalize(Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  const Slot* slots = info.operands().data();
  const std::span<Operand> operands = instruction.operands();
  unsigned scalars = 0;
  bool has_constant = false;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].is_value()) {
      fit_constant(operands[i], slots[i].type);
      has_constant = true;
    }
    if (!takes_vgpr(slots[i])) fit_to_place(operands[i], slots[i].place, instruction.is_salu());
    scalars += !operands[i].is_vgpr();
  }
  if (scalars == 0) return false;

  bool is_swapped = false;
  const bool is_short = info.format == Format::Vop1 || info.format == Format::Vop2 || info.format == Format::Vopc;
  if (is_short && operands.size() > 1 && !operands[1].is_vgpr() && takes_vgpr(slots[1])) {
    is_swapped = operands[0].is_vgpr() && has(info.commuted);
    if (is_swapped) {
      std::swap(operands[0], operands[1]);
      instruction.set_opcode(info.commuted);
    } else if (info.has(Trait::NoVop3)) {
      operands[1] = in_vgprs(operands[1]);
      --scalars;
    }
  }
  if (has_constant) limit_literals(instruction, slots);
  if (scalars > 1 && !instruction.is_salu()) limit_constant_bus(instruction, slots);
  return is_swapped;
}

Emitted Emitter::alu_list(Opcode opcode, std::span<const AluSource> sources, RegClass result) {
  assert(has(opcode) && sources.size() <= info_of(opcode).operand_count);
  Instruction& instruction =
      Instruction::create(program_.arena(), opcode, info_of(opcode).definition_count, sources.size(), line_);
  const std::span<Operand> operands = instruction.operands();
  bool has_modifiers = false;
  for (size_t i = 0; i < sources.size(); ++i) {
    operands[i] = sources[i].operand;
    has_modifiers |= sources[i].neg || sources[i].abs;
  }
  const bool is_swapped = legalize(instruction);
  for (size_t i = 0; has_modifiers && i < sources.size(); ++i) {
    const AluSource& source = sources[is_swapped && i < 2 ? 1 - i : i];
    instruction.valu().neg |= source.neg << i;
    instruction.valu().abs |= source.abs << i;
  }
  // Packed math reads the upper halves for the upper result unless it is told otherwise.
  if (instruction.format() == Format::Vop3p && !instruction.has(Trait::Mix))
    instruction.valu().opsel_hi = static_cast<uint8_t>(low_bits(sources.size()));

  const std::span<const Slot> slots = instruction.info().definitions();
  const std::span<Definition> results = instruction.definitions();
  for (size_t i = 0; i < slots.size(); ++i) {
    const RegClass reg_class = i == 0 && result != RegClass() ? result : class_for(slots[i], instruction, target());
    results[i] = temp(reg_class, register_of(slots[i].place));
  }
  if (!results.empty()) results[0].set(result_flags_);
  append(instruction);
  return Emitted(instruction);
}

Operand Emitter::add(Operand a, Operand b, Flags<DefinitionFlag> flags) {
  if (a.is_constant() && b.is_constant()) return Operand::constant(target(), a.bits() + b.bits());
  if (a.is_constant(0)) return b;
  if (b.is_constant(0)) return a;
  const Opcode opcode = !a.is_vgpr() && !b.is_vgpr() ? s_add_u32 : has(v_add_u32) ? v_add_u32 : v_add_co_u32;
  return alu(opcode, {a, b}).with(flags);
}

Operand Emitter::subtract(Operand a, Operand b) {
  if (a.is_constant() && b.is_constant()) return Operand::constant(target(), a.bits() - b.bits());
  if (b.is_constant(0)) return a;
  return alu(!a.is_vgpr() && !b.is_vgpr() ? s_sub_i32 : has(v_sub_u32) ? v_sub_u32 : v_sub_co_u32, {a, b});
}

Operand Emitter::add_wide(Operand a, Operand b) {
  if (b.is_constant() && b.bits64() == 0) return a;
  const bool is_vector = a.is_vgpr() || b.is_vgpr();
  const std::span<const Operand> left = split(a, 4);
  const Operand low_right = b.bytes() == 8 ? low(b) : b;
  const Operand high_right = b.bytes() == 8 ? high(b) : Operand::constant(0);
  const Opcode first = !is_vector ? s_add_u32 : has(v_add_co_u32) ? v_add_co_u32 : v_add_co_u32_e64;
  const Emitted sum = alu(first, {left[0], low_right});
  return concatenate({sum, alu(is_vector ? v_addc_co_u32 : s_addc_u32, {left[1], high_right, sum.flag()})});
}

Operand Emitter::extract(Operand value, unsigned index, unsigned bits, bool is_signed) {
  if (!value.is_value()) {
    const uint64_t field = value.is_constant() ? value.bits() >> index * bits & low_bits(bits) : 0;
    return Operand::constant(target(), is_signed ? sign_extend(field, bits) : field);
  }
  const std::initializer_list<Operand> operands = {value, Operand::constant(index), Operand::constant(bits),
                                                   Operand::constant(is_signed)};
  return value.is_vgpr() ? emit(p_extract, {temp(rc::v1)}, operands) : emit(p_extract, {temp(rc::s1), scc()}, operands);
}

}  // namespace aco::isel
