#include "emulator/promises.h"

#include "compiler/ir/opcode_set.h"
#include "emulator/alu/sources.h"
#include "emulator/search.h"
#include "emulator/uses.h"

namespace aco::emulator {
namespace {

constexpr OpcodeSet additions = {Opcode::s_add_u32, Opcode::s_add_i32, Opcode::v_add_u32, Opcode::v_add_co_u32,
                                 Opcode::v_add_co_u32_e64};

template <typename Predicate>
LaneMask lanes_where(const Instruction& instruction, const Wave& wave, Predicate predicate) {
  if (instruction.is_salu()) return predicate(0) ? wave.all_lanes() : 0;
  LaneMask lanes = 0;
  for (const unsigned lane : LanesIn(wave.exec()))
    lanes |= LaneMask{predicate(lane)} << lane;
  return lanes;
}

struct Care {
  bool keeps_nan;
  bool keeps_infinity;
};

Care care_of(const Instruction& instruction) {
  if (instruction.definitions().empty()) return {true, true};
  const Definition result = instruction.definition();
  const bool is_precise = result.has(DefinitionFlag::Precise);
  return {is_precise || result.has(DefinitionFlag::PreserveNan),
          is_precise || result.has(DefinitionFlag::PreserveInfinity)};
}

LaneMask careless_lanes(const Instruction& instruction, const Wave& wave, Operand value, ValueType type) {
  const Care care = care_of(instruction);
  if (!is_float(type) || (care.keeps_nan && care.keeps_infinity)) return 0;
  const auto is_careless = [&](uint64_t magnitude, uint64_t infinity) {
    return magnitude == infinity ? !care.keeps_infinity : magnitude > infinity && !care.keeps_nan;
  };
  const AluSource source(wave, value, type);
  const LaneMask lanes = lanes_where(instruction, wave, [&](unsigned lane) {
    const uint64_t bits = source[lane].bits;
    if (type == ValueType::F64) return is_careless(bits & low_bits(63), uint64_t{0x7ff} << 52);
    if (type == ValueType::F32) return is_careless(bits & low_bits(31), 0x7f800000);
    // Modifiers may choose either half.
    return is_careless(bits & 0x7fff, 0x7c00) || is_careless(bits >> 16 & 0x7fff, 0x7c00);
  });
  const bool crosses_lanes = instruction.format() == Format::PseudoReduction ||
                             instruction.format() == Format::Vinterp ||
                             (instruction.is_valu() && instruction.valu().is_dpp());
  return lanes && crosses_lanes ? wave.all_lanes() : lanes;
}

}  // namespace

bool preserves_special_floats(const Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    const Care care = care_of(instruction);
    return !instruction.definitions().empty() && (care.keeps_nan || care.keeps_infinity);
  });
}

LaneMask breaks_integer_promise(const Instruction& instruction, const Wave& wave) {
  if (!instruction.is_salu() && !instruction.is_valu()) return 0;
  LaneMask lanes = 0;
  for (const Operand operand : instruction.operands()) {
    if (!operand.has(OperandFlag::Is16Bit) && !operand.has(OperandFlag::Is24Bit)) continue;
    const unsigned bits = operand.has(OperandFlag::Is16Bit) ? 16 : 24;
    const Source source = wave.source(operand);
    lanes |= lanes_where(instruction, wave, [&](unsigned lane) { return source[lane].bits >> bits != 0; });
  }
  if (additions.contains(instruction.opcode()) && instruction.definition().has(DefinitionFlag::NoUnsignedWrap)) {
    const Source a = wave.source(instruction.operand(0));
    const Source b = wave.source(instruction.operand(1));
    lanes |= lanes_where(instruction, wave, [&](unsigned lane) { return a[lane].bits > ~b[lane].bits; });
  }
  return lanes;
}

LaneMask has_careless_source(const Instruction& instruction, const Wave& wave) {
  LaneMask lanes = 0;
  for (size_t index = 0; index < instruction.operands().size(); ++index)
    lanes |= careless_lanes(instruction, wave, instruction.operand(index), source_type(instruction, index));
  return lanes;
}

LaneMask has_careless_result(const Instruction& instruction, const Wave& wave) {
  if (instruction.definitions().empty()) return 0;
  return careless_lanes(instruction, wave, Operand(instruction.definition()), result_type(instruction));
}

void make_results_undefined(const Instruction& instruction, Wave& wave, LaneMask lanes) {
  for (const Definition result : instruction.definitions()) {
    const Operand value(result);
    if (result.is_vgpr()) {
      for (unsigned dword = 0; dword < result.dwords(); ++dword)
        for (const unsigned lane : LanesIn(lanes))
          wave.vector(result, dword)[lane].undefined = ~0U;
    } else {
      const bool is_scc = result.has_reg() && result.reg() == reg::scc;
      const Qword old = Qword::of(wave.read(value, 0), result.dwords() > 1 ? wave.read(value, 0, 1) : Dword());
      const bool is_mask =
          instruction.format() == Format::Vopc || result.reg_class() != instruction.definition().reg_class();
      wave.write_mask(result, {old.bits, old.undefined | (is_scc ? 1 : is_mask ? lanes : ~uint64_t{0})});
    }
  }
}

}  // namespace aco::emulator
