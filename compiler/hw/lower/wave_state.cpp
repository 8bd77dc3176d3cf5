#include "compiler/hw/lower/wave_state.h"

#include "compiler/hw/lower/moves.h"
#include "compiler/ir/symbols.h"

namespace aco {
namespace {

enum class HardwareRegister : uint8_t {
  Mode = 1,
  FlatScratchLow = 20,
  FlatScratchHigh = 21,
  ShaderCyclesLow = 29,
  ShaderCyclesHigh = 30,
};

/// The immediate of s_getreg and s_setreg for the lowest `bits` bits of a register.
constexpr unsigned hardware_field(HardwareRegister id, unsigned bits = 32) {
  return (bits - 1) << 11 | static_cast<unsigned>(id);
}

constexpr PhysReg gfx9_flat_scratch{102};

/// Adds a dword to the high half of an address, with the carry from the low half.
void add_carry(Builder& builder, PhysReg to, Operand high, uint32_t addend) {
  builder.emit(Opcode::s_addc_u32, {write_whole(to), write_whole(reg::scc)},
               {high, Operand::constant(addend), read_whole(reg::scc)});
}

/// Returns the pair of SGPRs that holds the first two dwords of the scratch ring's descriptor.
PhysReg fetch_scratch_base(Builder& builder, const Instruction& instruction) {
  const Operand source = instruction.operand(0);
  const PhysReg temporary = instruction.definition().reg();
  if (source.is_undefined()) {
    for (int i = 0; i < 2; ++i)
      builder.emit(Opcode::p_load_symbol, {write_whole(temporary.plus_dwords(i))},
                   {Operand::constant(scratch_address_symbols[i])});
  } else if (source.is_constant()) {
    builder.emit(Opcode::s_mov_b64, {write_whole(temporary, 2)}, {source});
  } else if (builder.program().info.hardware_stage == HardwareStage::Compute) {
    return source.reg();
  }
  // A graphics stage gets a pointer to the descriptor.
  if (!source.is_undefined() && builder.program().info.hardware_stage != HardwareStage::Compute)
    builder.emit(Opcode::s_load_dwordx2, {write_whole(temporary, 2)},
                 {source.is_value() ? source : read_whole(temporary, 2), Operand::constant(0)});
  return temporary;
}

/// Emits the getpc, and returns the register of its low half.
PhysReg take_program_counter(Builder& builder, Opcode opcode, Definition result) {
  builder.emit(opcode, {result});
  if (builder.target().has(Feature::NarrowProgramCounter)) {
    const PhysReg high = result.reg().plus_dwords(1);
    builder.emit(Opcode::s_sext_i32_i16, {write_whole(high)}, {read_whole(high)});
  }
  return result.reg();
}

}  // namespace

void lower_barrier(Builder& builder, Instruction& barrier) {
  builder.append(barrier);
  const unsigned invocations = builder.program().info.workgroup_size();
  const bool is_one_wave = invocations != 0 && invocations <= builder.target().wave_size();
  if (barrier.barrier().exec_scope < Scope::Workgroup || is_one_wave) return;
  if (is_available(Opcode::s_barrier, builder.target().chip())) {
    builder.emit(Opcode::s_barrier);
    return;
  }
  constexpr uint32_t workgroup_barrier = UINT32_MAX;
  builder.emit(Opcode::s_barrier_signal, {}, {Operand::constant(workgroup_barrier)});
  builder.emit_immediate(Opcode::s_barrier_wait, workgroup_barrier);
}

void lower_init_scratch(Builder& builder, const Instruction& instruction) {
  const Target& target = builder.target();
  if (target.has(Feature::PresetFlatScratch) || !is_available(Opcode::scratch_load_dword, target.chip())) return;

  const PhysReg base = fetch_scratch_base(builder, instruction);
  const bool is_hardware_register = target.has(Feature::FlatScratchBySetreg);
  const PhysReg low = is_hardware_register ? instruction.definition().reg() : gfx9_flat_scratch;
  const PhysReg high = low.plus_dwords(1);
  // Above its 48-bit address the descriptor has the swizzle bit, 31, which the addition clears. In its place come the
  // ones that extend the sign of an address in the upper half.
  constexpr uint32_t swizzle_bit = 0x80000000;
  constexpr uint32_t sign_bits = 0xffff0000;
  builder.emit(Opcode::s_add_u32, {write_whole(low), write_whole(reg::scc)},
               {read_whole(base), instruction.operand(1)});
  add_carry(builder, high, read_whole(base.plus_dwords(1)), sign_bits - swizzle_bit);
  if (!is_hardware_register) return;
  builder.emit_immediate(Opcode::s_setreg_b32, hardware_field(HardwareRegister::FlatScratchLow), {}, {read_whole(low)});
  builder.emit_immediate(Opcode::s_setreg_b32, hardware_field(HardwareRegister::FlatScratchHigh), {},
                         {read_whole(high)});
}

void lower_constant_address(Builder& builder, const Instruction& instruction) {
  // `emit` recognises a plain addition only if it points into the data. Shaders lie within 4 GiB, so none carries.
  const uint32_t offset = instruction.operand(0).bits();
  const bool is_inside = offset < builder.program().constant_data.size();
  const PhysReg low = take_program_counter(builder, is_inside ? Opcode::s_getpc_b64 : Opcode::p_constaddr_getpc,
                                           instruction.definition());
  builder.emit(is_inside ? Opcode::s_add_u32 : Opcode::p_constaddr_addlo, {write_whole(low), instruction.definition(1)},
               {read_whole(low), Operand::literal(offset)});
}

void lower_resume_address(Builder& builder, const Instruction& instruction, const Block& destination) {
  // The block may come before this one, so a carry from the 32-bit distance would be wrong.
  const PhysReg low = take_program_counter(builder, Opcode::p_resumeaddr_getpc, instruction.definition());
  builder.emit(Opcode::p_resumeaddr_addlo, {write_whole(low), instruction.definition(1)},
               {read_whole(low), Operand::constant(destination.number)});
}

void lower_shader_cycles(Builder& builder, const Instruction& instruction) {
  for (size_t i = 0; i < 3; ++i) {
    const HardwareRegister half = i == 1 ? HardwareRegister::ShaderCyclesLow : HardwareRegister::ShaderCyclesHigh;
    builder.emit_immediate(Opcode::s_getreg_b32, hardware_field(half), {instruction.definition(i)});
  }
}

void RoundedConversions::lower(Instruction& conversion) {
  const FloatMode usual = builder_.program().info.float_mode;
  FloatMode needed = usual;
  // The pseudo-instruction truncates. Unlike other conversions to integers, v_cvt_pk_u8_f32 rounds to nearest even in
  // the default mode.
  if (conversion.is(Opcode::p_v_cvt_pk_u8_f32))
    needed.round32 = Rounding::TowardZero;
  else
    needed.round16_64 = Rounding::NearestEven;
  if (needed == usual) return emit_conversion(conversion);

  InstructionList& list = builder_.list();
  if (!list.empty() && list.back() == last_restore_ && last_bits_ == needed.round_bits())
    list.pop_back();
  else
    set_rounding(needed.round_bits());
  emit_conversion(conversion);
  last_restore_ = &set_rounding(usual.round_bits());
  last_bits_ = needed.round_bits();
}

void RoundedConversions::emit_conversion(Instruction& conversion) {
  if (conversion.is(Opcode::p_v_cvt_pk_u8_f32)) {
    const PhysReg byte = conversion.definition().reg();
    Instruction& packing = builder_.emit(Opcode::v_cvt_pk_u8_f32, {write_whole(byte)},
                                         {conversion.operand(0), Operand::constant(byte.byte()), read_whole(byte)});
    packing.valu() = conversion.valu();
    return;
  }
  conversion.set_opcode(conversion.is_valu() ? Opcode::v_cvt_f16_f32 : Opcode::s_cvt_f16_f32);
  builder_.append(conversion);
}

Instruction& RoundedConversions::set_rounding(unsigned bits) {
  if (is_available(Opcode::s_round_mode, builder_.target().chip()))
    return builder_.emit_immediate(Opcode::s_round_mode, bits);
  return builder_.emit_immediate(Opcode::s_setreg_imm32_b32, hardware_field(HardwareRegister::Mode, 4), {},
                                 {Operand::literal(bits)});
}

}  // namespace aco
