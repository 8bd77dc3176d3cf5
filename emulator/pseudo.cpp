// Pseudo-instructions mean what they say, whatever they are later lowered to.
#include <algorithm>

#include "emulator/parallel_copy.h"
#include "emulator/step.h"

namespace aco::emulator {
namespace {

/// Results beyond the first `kept` are registers that the lowering may destroy.
void poison_results(Step& step, size_t kept) {
  for (const Definition result : step.instruction.definitions().subspan(kept))
    step.wave.poison(result, result.reg_class().is_linear_vgpr() ? step.wave.all_lanes() : step.exec);
}

void copy_values(Step& step) {
  const Instruction& instruction = step.instruction;
  ParallelCopy copy(step.wave, step.exec);
  unsigned offset = 0;
  switch (instruction.opcode()) {
  case Opcode::p_start_linear_vgpr:
  case Opcode::p_create_vector:
    for (const Operand part : instruction.operands()) {
      // A linear VGPR that is made from ordinary values has only the active lanes.
      const Definition whole = step.result();
      const bool is_partial = whole.is_vgpr() && !(part.is_value() && part.reg_class().is_linear_vgpr());
      const Definition active{whole.temp(), RegClass::vgpr_bytes(whole.bytes()), whole.reg()};
      copy.add(is_partial ? active : whole, offset, part, 0, part.bytes());
      offset += part.bytes();
    }
    break;
  case Opcode::p_split_vector:
    for (const Definition part : instruction.definitions()) {
      copy.add(part, 0, step.operand(0), offset, part.bytes());
      offset += part.bytes();
    }
    break;
  case Opcode::p_extract_vector:
    copy.add(step.result(), 0, step.operand(0), step.operand(1).bits() * step.result().bytes(), step.result().bytes());
    break;
  default:
    for (size_t index = 0; index < instruction.operands().size(); ++index)
      copy.add(step.result(index), 0, step.operand(index), 0,
               std::min(step.result(index).bytes(), step.operand(index).bytes()));
  }
  // A scalar result, or one without registers, starts afresh, so what the copy leaves out is undefined.
  if (instruction.is(Opcode::p_start_linear_vgpr) || instruction.is(Opcode::p_as_uniform)) {
    const Definition result = step.result();
    if (step.wave.layout().is_virtual(result) || instruction.operands().empty() || result.is_sgpr())
      step.wave.poison(result, step.wave.all_lanes());
  }
  copy.commit();
}

/// Arguments are in real registers. Those that are not declared hold nothing that the program may use.
void take_arguments(Step& step) {
  Wave& wave = step.wave;
  ParallelCopy copy(wave, wave.all_lanes());
  RegSet declared;
  for (const Definition argument : step.instruction.definitions()) {
    if (!argument.has_reg()) continue;
    declared.add(argument.range());
    copy.add(argument, Operand(argument.reg(), argument.reg_class()));
  }
  copy.commit();
  for (unsigned number = 0; number < reg::exec.index(); ++number)
    if (!declared.contains(PhysReg::sgpr(number))) wave.sgpr(number).undefined = ~0U;
  for (unsigned number = 0; number < wave.vgpr_count(); ++number) {
    if (declared.contains(PhysReg::vgpr(number))) continue;
    for (Dword& lane : wave.vgpr(number))
      lane.undefined = ~0U;
  }
}

/// `p_extract source, index, bits, is_signed` and `p_insert source, index, bits`
void move_field(Step& step) {
  const Operand source = step.operand(0);
  const Definition result = step.result();
  const unsigned bits = step.operand(2).bits();
  const unsigned first = step.operand(1).bits() * bits;
  for (const unsigned lane : LanesIn(result.is_vgpr() ? step.exec : 1)) {
    Dword value;
    if (step.instruction.is(Opcode::p_insert)) {
      value = value.with_field(first, bits, step.wave.read_bytes(source, lane, 0, bits / 8));
    } else {
      value = step.wave.read_bytes(source, lane, first / 8, bits / 8);
      if (step.operand(3).bits()) {
        value.bits = static_cast<uint32_t>(sign_extend(value.bits, bits));
        value.undefined = static_cast<uint32_t>(sign_extend(value.undefined, bits));
      }
    }
    step.wave.write_bytes(result, lane, 0, std::min(result.bytes(), 4U), value);
  }
  poison_results(step, 1);
}

/// `p_spill linear_vgpr, first_lane, value` and `value = p_reload linear_vgpr, first_lane`
void spill_or_reload(Step& step) {
  const Operand slots = step.operand(0);
  Lanes& lanes = step.wave.vector({slots.temp(), slots.reg_class(), slots.reg()});
  const bool is_spill = step.instruction.is(Opcode::p_spill);
  for (unsigned dword = 0; dword < (is_spill ? step.operand(2).dwords() : step.result().dwords()); ++dword) {
    Dword& slot = lanes[(step.operand(1).bits() + dword) % step.wave.size()];
    if (is_spill)
      slot = step.wave.read(step.operand(2), 0, dword);
    else
      step.wave.write_scalar(step.result(), slot, dword);
  }
}

/// Observes the bytes of a value that lie in its dword `dword`.
void observe_dword(Step& step, OutputKind kind, uint64_t place, Operand value, unsigned lane, unsigned dword) {
  const unsigned bytes = std::min(value.bytes() - 4 * dword, 4U);
  const Dword part = step.wave.read_bytes(value, lane == OutputKey::no_lane ? 0 : lane, 4 * dword, bytes);
  step.observe(kind, place, lane, part, static_cast<uint32_t>(low_bits(8 * bytes)));
}

/// Each lane counts the tests that it reaches. Machine code may run a block with no lane at all, which counts for none.
void unit_test(Step& step) {
  const LaneMask lanes = step.exec & step.wave.invocations & step.acting_lanes();
  const std::span<const Operand> operands = step.instruction.operands();
  for (unsigned index = 0; index < operands.size() && lanes; ++index) {
    for (unsigned dword = 0; dword < operands[index].dwords(); ++dword) {
      // Constants and scalars count in every lane, since a pass may turn one kind into another.
      for (const unsigned lane : LanesIn(lanes))
        observe_dword(step, OutputKind::Test, test_place(step.counts.tests[lane], index, dword), operands[index], lane,
                      dword);
    }
  }
  unsigned origin = 0;
  for (const Definition result : step.instruction.definitions()) {
    const LaneMask written = !result.is_vgpr()                     ? 1
                             : result.reg_class().is_linear_vgpr() ? step.wave.all_lanes()
                                                                   : step.exec;
    for (unsigned offset = 0; offset < result.bytes(); offset += 4, ++origin) {
      for (const unsigned lane : LanesIn(written)) {
        const uint64_t key = mix(step.wave.id, step.counts.scalar_tests, origin, result.is_vgpr() ? lane : max_lanes);
        Dword value = step.sample(key, origin);
        if (result.has_reg() && result.reg() == reg::scc) value.bits &= 1;
        step.wave.write_bytes(result, lane, offset, std::min(result.bytes() - offset, 4U), value);
      }
    }
    // Like an atomic, a test that observes something gives nothing to helpers.
    if (result.is_vgpr() && !operands.empty()) step.wave.poison(result, step.exec & ~step.acting_lanes());
  }
  step.counts.scalar_tests += lanes != 0;
  for (const unsigned lane : LanesIn(lanes))
    ++step.counts.tests[lane];
}

/// The operands of p_jump_to_epilog, p_return and p_end_with_regs are fixed to the registers of the next part.
void hand_over(Step& step) {
  std::span<const Operand> operands = step.instruction.operands();
  if (step.instruction.is(Opcode::p_jump_to_epilog) && step.acting_lanes() & step.wave.invocations) {
    for (unsigned dword = 0; dword < 2; ++dword)
      observe_dword(step, OutputKind::Jump, dword, operands[0], OutputKey::no_lane, dword);
    operands = operands.subspan(1);
  }
  for (const Operand value : operands) {
    if (!value.has_reg()) continue;
    for (unsigned dword = 0; dword < value.dwords(); ++dword) {
      const uint64_t place = value.reg().index() + dword;
      if (!value.is_vgpr()) observe_dword(step, OutputKind::Handover, place, value, OutputKey::no_lane, dword);
      for (const unsigned lane : LanesIn(value.is_vgpr() ? step.acting_lanes() & step.wave.invocations : 0))
        observe_dword(step, OutputKind::Handover, place, value, lane, dword);
    }
  }
}

void write_pair(Step& step, uint64_t bits) {
  step.wave.write_mask(step.result(), {bits});
  poison_results(step, 1);
}

void add_exiting_wave_id(Step& step) {
  const Dword id = step.wave.read(Operand(reg::pops_exiting_wave_id, rc::s1), 0);
  const Dword offset = step.wave.read(step.operand(0), 0);
  step.wave.write_scalar(step.result(), Dword::computed(id.bits + offset.bits, offset.undefined != 0));
  poison_results(step, 1);
}

void read_shader_cycles(Step& step) {
  constexpr unsigned low_register = 29;
  constexpr unsigned high_register = 30;
  for (unsigned index = 0; index < 3; ++index)
    step.wave.write_scalar(step.result(index),
                           step.sample_hardware_register(index == 1 ? low_register : high_register, index));
}

}  // namespace

bool execute_pseudo(Step& step) {
  switch (step.instruction.opcode()) {
  case Opcode::p_parallelcopy:
  case Opcode::p_as_uniform:
  case Opcode::p_create_vector:
  case Opcode::p_split_vector:
  case Opcode::p_extract_vector:
  case Opcode::p_start_linear_vgpr: copy_values(step); break;
  case Opcode::p_startpgm: take_arguments(step); break;
  case Opcode::p_extract:
  case Opcode::p_insert: move_field(step); break;
  case Opcode::p_spill:
  case Opcode::p_reload: spill_or_reload(step); break;
  case Opcode::p_unit_test: unit_test(step); break;
  case Opcode::p_jump_to_epilog:
  case Opcode::p_return:
  case Opcode::p_end_with_regs: hand_over(step); break;
  case Opcode::p_elect: write_pair(step, step.exec & -step.exec); break;
  case Opcode::p_is_helper: write_pair(step, step.exec & ~step.wave.live); break;
  case Opcode::p_constaddr: write_pair(step, constant_data_address + step.operand(0).bits()); break;
  case Opcode::p_resume_shader_address:
    write_pair(step, first_resume_address + uint64_t{step.operand(0).bits()} * resume_block_distance);
    break;
  case Opcode::p_pops_gfx9_add_exiting_wave_id: add_exiting_wave_id(step); break;
  case Opcode::p_shader_cycles_hi_lo_hi: read_shader_cycles(step); break;
  case Opcode::p_init_scratch: poison_results(step, 0); break;
  case Opcode::p_logical_start:
  case Opcode::p_logical_end:
  case Opcode::p_end_linear_vgpr:
  case Opcode::p_end_wqm:
  case Opcode::p_debug_info:
  case Opcode::p_pops_gfx9_overlapped_wave_wait_done:
  case Opcode::p_pops_gfx9_ordered_section_done: break;
  default: return false;
  }
  return true;
}

}  // namespace aco::emulator
