// The emitter's arithmetic: any opcode with any sources, made legal by the opcode table.
#include <algorithm>
#include <array>

#include "compiler/ir/constraints.h"
#include "compiler/isel/emitter.h"

namespace aco::isel {
namespace {

using enum Opcode;

constexpr size_t max_sources = 4;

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

}  // namespace

Operand Emitter::fit_to_slot(Operand operand, Slot slot, bool is_salu) {
  if (operand.is_undefined()) operand = Operand::constant(0, std::min(operand.bytes(), 8U));
  if (const unsigned bytes = bytes_of(slot.type, target()); operand.is_constant() && bytes <= 8) {
    const uint64_t bits = sign_extend(operand.bits64(), 8 * operand.bytes());
    if (bytes != 0 && bytes != operand.bytes())
      operand = bytes == 8 ? constant(bits, 8) : Operand::constant(target(), bits, bytes);
    if (!operand.is_value() && !operand.is_literal() && operand.code() >= constant_code::first_float &&
        distorts_float_constants(slot.type))
      operand = in_sgprs(Operand::constant(operand.bits()));
  }
  switch (slot.place) {
  case Place::Any:
  case Place::Literal: return operand;
  case Place::Vgpr: return in_vgprs(operand);
  case Place::Tied: return is_salu ? in_sgprs(operand) : in_vgprs(operand);
  case Place::Sgpr: return in_sgprs(operand);
  case Place::Scalar: return scalar(operand);
  case Place::Exec: return operand;
  default: return fixed(operand, register_of(slot.place));
  }
}

void Emitter::legalize(Opcode& opcode, std::span<AluSource> sources) {
  const OpcodeInfo& info = info_of(opcode);
  const std::span<const Slot> slots = info.operands();
  const bool is_scalar = is_salu(info.format);
  for (size_t i = 0; i < sources.size(); ++i)
    sources[i].operand = fit_to_slot(sources[i].operand, slots[i], is_scalar);

  const bool is_short = info.format == Format::Vop1 || info.format == Format::Vop2 || info.format == Format::Vopc;
  if (is_short && sources.size() > 1 && !sources[1].operand.is_vgpr() && takes_vgpr(slots[1])) {
    if (sources[0].operand.is_vgpr() && has(info.commuted)) {
      std::swap(sources[0], sources[1]);
      opcode = info.commuted;
    } else if (info.has(Trait::NoVop3)) {
      sources[1].operand = in_vgprs(sources[1].operand);
    }
  }

  // One literal stays where every generation has room for it. `opt` knows better where the others pay.
  bool has_literal = !is_scalar;
  for (size_t i = 0; i < sources.size(); ++i)
    if (sources[i].operand.is_literal() && slots[i].place != Place::Literal && std::exchange(has_literal, true))
      sources[i].operand = in_sgprs(sources[i].operand);
  if (is_scalar) return;

  std::array<Operand, max_sources> operands;
  const std::span<Operand> used(operands.data(), sources.size());
  std::ranges::transform(sources, used.begin(), &AluSource::operand);
  if (std::ranges::count_if(used, &Operand::is_vgpr) + 1 >= std::ssize(used)) return;
  const unsigned limit = constant_bus_limit(opcode, target());
  for (size_t i = sources.size(); i-- > 0 && constant_bus_reads(opcode, used) > limit;)
    if (used[i].is_sgpr() && takes_vgpr(slots[i])) sources[i].operand = used[i] = in_vgprs(used[i]);
}

Emitted Emitter::alu_list(Opcode opcode, std::span<const AluSource> given, RegClass result) {
  assert(has(opcode) && given.size() <= info_of(opcode).operand_count);
  std::array<AluSource, max_sources> room{0, 0, 0, 0};
  const std::span<AluSource> sources(room.data(), given.size());
  std::ranges::copy(given, sources.begin());
  legalize(opcode, sources);

  const std::span<const Slot> slots = info_of(opcode).definitions();
  Instruction& instruction = Instruction::create(program_.arena(), opcode, slots.size(), sources.size(), line_);
  for (size_t i = 0; i < slots.size(); ++i) {
    const unsigned bytes = bytes_of(slots[i].type, target());
    const bool is_vector = instruction.is_valu() && (slots[i].place == Place::Vgpr || slots[i].place == Place::Any);
    const RegClass natural = is_vector ? RegClass::vgpr_bytes(bytes) : rc::s1.resized(bytes);
    instruction.definition(i) = temp(i == 0 && result.bytes() ? result : natural, register_of(slots[i].place));
  }
  if (!slots.empty()) instruction.definition().set(result_flags_);
  for (size_t i = 0; i < sources.size(); ++i) {
    instruction.operand(i) = sources[i].operand;
    if (sources[i].neg) instruction.valu().neg |= 1 << i;
    if (sources[i].abs) instruction.valu().abs |= 1 << i;
  }
  // Packed math reads the upper halves for the upper result unless it is told otherwise.
  if (instruction.format() == Format::Vop3p && !instruction.has(Trait::Mix))
    instruction.valu().opsel_hi = static_cast<uint8_t>(low_bits(sources.size()));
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
