// Scalar instructions: operations on their way to and from SGPRs, messages, and the wave's mode.
#include "compiler/codec/addresses.h"
#include "compiler/ir/messages.h"
#include "emulator/alu/operation.h"
#include "emulator/alu/sources.h"

namespace aco::emulator {
namespace {

[[gnu::flatten]] bool compute(Step& step) {
  std::optional<Evaluator> evaluator = Evaluator::of(step.instruction.opcode(), step.wave.float_mode, step.is_exact);
  if (!evaluator) return false;
  const Instruction& instruction = step.instruction;
  const std::span<const Slot> slots = instruction.info().operands();
  std::array<Qword, 3> sources{};
  Dword condition;
  unsigned count = 0;
  for (size_t i = 0; i < slots.size(); ++i) {
    const AluSource source(step.wave, step.operand(i), slots[i].type, evaluator->is_signed());
    if (slots[i].place == Place::Scc)
      condition = {source.low(0).bits != 0, source.low(0).undefined != 0};
    else
      sources[count++] = source[0];
  }
  if (instruction.format() == Format::Sopk) {
    const uint16_t immediate = instruction.salu().immediate;
    sources[count] = {evaluator->is_signed() ? static_cast<uint64_t>(sign_extend(immediate, 16)) : immediate};
    evaluator->add_source();
  }
  const Evaluator::Result result = evaluator->apply(sources, condition, 0);

  const std::span<const Slot> result_slots = instruction.info().definitions();
  const bool saves_exec =
      result_slots.back().place == Place::Exec && instruction.name().find("saveexec") != std::string_view::npos;
  for (size_t i = 0; i < instruction.definitions().size(); ++i) {
    if (result_slots[i].place == Place::Scc)
      step.wave.write_scalar(step.result(i), result.flag);
    else
      step.wave.write_mask(step.result(i), i == 0 && saves_exec ? sources[1] : result.value);
  }
  return true;
}

/// Unlike other operations, these keep a value's origin.
void move(Step& step, Operand source) {
  const ValueType type = step.result().dwords() == 2 ? ValueType::I64 : ValueType::I32;
  if (source.is_constant()) return step.wave.write_mask(step.result(), AluSource(step.wave, source, type)[0]);
  const Dword dwords[] = {step.wave.read(source, 0, 0), step.wave.read(source, 0, 1)};
  for (unsigned dword = 0; dword < step.result().dwords(); ++dword)
    step.wave.write_scalar(step.result(), dwords[dword], dword);
}

bool move_relative(Step& step, bool indexes_source) {
  if (step.wave.layout().is_virtual(step.result())) return false;
  const uint64_t distance = step.wave.read(step.operand(1), 0).bits;
  const uint64_t indexed = (indexes_source ? step.operand(0).reg() : step.result().reg()).index() + distance;
  if (indexed + step.result().dwords() > reg::vcc.index()) return false;
  const RegClass size = step.result().reg_class();
  const ValueType type = size == rc::s2 ? ValueType::I64 : ValueType::I32;
  const Qword value = AluSource(step.wave, indexes_source ? Operand(PhysReg(indexed), size) : step.operand(0), type)[0];
  step.wave.write_mask(indexes_source ? step.result() : Definition(PhysReg(indexed), size), value);
  return true;
}

/// m0 holds the distance by which VGPRs are indexed, and which operands it applies to.
void set_vgpr_index(Step& step, std::optional<Dword> distance, std::optional<Dword> roles) {
  Dword& m0 = step.wave.sgpr(reg::m0.index());
  if (distance && distance->field(0, 8).undefined) step.choose_by_undefined();
  if (distance) m0 = m0.with_field(0, 8, *distance);
  if (roles) m0 = m0.with_field(12, 4, *roles);
}

/// The literal is the number of a resume block.
bool add_resume_offset(Step& step) {
  uint32_t low = step.wave.sgpr(added_register(step.instruction).index()).bits;
  for (const Block& block : step.program.blocks) {
    if (block.number == step.instruction.operands().back().bits()) {
      step.wave.write_scalar(step.result(0), {low});
      step.wave.write_scalar(step.result(1), {});
      return true;
    }
    if (block.is(BlockKind::Resume)) low += resume_block_distance;
  }
  return false;
}

// ---- Hardware registers ----

constexpr unsigned mode_register = 1;

/// The immediate of s_getreg and s_setreg names some bits of a hardware register.
struct RegisterField {
  explicit RegisterField(uint16_t immediate)
      : id(immediate & 63), first(immediate >> 6 & 31), count((immediate >> 11) + 1) {}
  unsigned id;
  unsigned first;
  unsigned count;
};

Dword mode_bits(FloatMode mode) { return {mode.round_bits() | mode.denormal_bits() << 4}; }

void set_mode_bits(Wave& wave, unsigned first, unsigned count, Dword value) {
  const uint32_t bits = mode_bits(wave.float_mode).with_field(first, count, value).bits;
  wave.float_mode = {static_cast<Rounding>(bits & 3), static_cast<Rounding>(bits >> 2 & 3),
                     static_cast<Denormals>(bits >> 4 & 3), static_cast<Denormals>(bits >> 6 & 3)};
}

/// From gfx9 on, the hardware holds the address of the trap handler's memory without its low byte.
std::optional<Qword> stated_trap_memory(const Step& step) {
  const std::optional<uint64_t> address = step.inputs().trap_memory_address();
  return address ? std::optional(Qword{(*address & low_bits(48)) >> 8}) : std::nullopt;
}

/// The value of a symbol, or the answer to a message.
void ask_outside(Step& step) {
  constexpr uint32_t get_trap_memory = 0x82;
  const bool is_symbol = step.instruction.is(Opcode::p_load_symbol);
  const uint32_t question = step.operand(0).bits();
  const std::optional<Qword> stated =
      !is_symbol && question == get_trap_memory ? stated_trap_memory(step) : std::nullopt;
  for (unsigned dword = 0; dword < step.result().dwords(); ++dword)
    step.wave.write_scalar(step.result(),
                           stated ? stated->dword(dword) : step.sample(mix(is_symbol, question, dword), dword), dword);
}

void get_register(Step& step) {
  constexpr unsigned trap_memory_low = 18;
  const RegisterField field(step.instruction.salu().immediate);
  Dword whole =
      field.id == mode_register ? mode_bits(step.wave.float_mode) : step.sample_hardware_register(field.id, 0);
  if (const std::optional<Qword> address = stated_trap_memory(step);
      address && field.id / 2 == trap_memory_low / 2 && !is_available(Opcode::s_sendmsg_rtn_b64, step.target.chip()))
    whole = address->dword(field.id - trap_memory_low);
  step.wave.write_scalar(step.result(), whole.field(field.first, field.count));
}

/// Other registers, such as scratch's base, change nothing that the emulator models.
void set_register(Step& step) {
  const RegisterField field(step.instruction.salu().immediate);
  if (field.id == mode_register) set_mode_bits(step.wave, field.first, field.count, step.wave.read(step.operand(0), 0));
}

void send_message(Step& step) {
  const uint16_t message = step.instruction.salu().immediate;
  // These only give back what the wave holds, and late passes place them.
  if (frees_vgprs(step.instruction, step.target) || message == message::ordered_ps_done) return;
  const uint64_t place = 2 * uint64_t{step.counts.messages++};
  step.observe(OutputKind::Message, place, OutputKey::no_lane, {message});
  // Machine code does not show whether the message reads m0.
  const bool names_m0 = !step.instruction.operands().empty();
  const Dword m0 = names_m0 ? step.wave.read(step.operand(0), 0) : Dword{step.wave.sgpr(reg::m0.index()).bits, ~0U};
  step.observe(OutputKind::Message, place + 1, OutputKey::no_lane, m0);
}

}  // namespace

bool has_no_effect(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::s_nop:
  case Opcode::s_sleep:
  case Opcode::s_sleep_var:
  case Opcode::s_wakeup:
  case Opcode::s_setprio:
  case Opcode::s_clause:
  case Opcode::s_delay_alu:
  case Opcode::s_inst_prefetch:
  case Opcode::s_icache_inv:
  case Opcode::s_incperflevel:
  case Opcode::s_decperflevel:
  case Opcode::s_ttracedata:
  case Opcode::s_ttracedata_imm:
  case Opcode::s_version:
  case Opcode::s_barrier_signal: return true;
  default:
    return (instruction.format() == Format::Sopp || instruction.format() == Format::Sopk) &&
           instruction.name().starts_with("s_wait");
  }
}

bool execute_salu(Step& step) {
  const Instruction& instruction = step.instruction;
  switch (instruction.opcode()) {
  case Opcode::s_mov_b32:
  case Opcode::s_mov_b64: move(step, step.operand(0)); break;
  case Opcode::s_movrels_b32:
  case Opcode::s_movrels_b64: return move_relative(step, true);
  case Opcode::s_movreld_b32:
  case Opcode::s_movreld_b64: return move_relative(step, false);
  // In the IR, the literal that is added to the program counter is an offset into the constant data.
  case Opcode::s_getpc_b64:
  case Opcode::p_constaddr_getpc: step.wave.write_mask(step.result(), {constant_data_address}); break;
  case Opcode::p_constaddr_addlo:
    step.wave.write_scalar(step.result(0), {step.wave.sgpr(added_register(instruction).index()).bits +
                                            instruction.operands().back().bits()});
    step.wave.write_scalar(step.result(1), {});
    break;
  case Opcode::p_resumeaddr_getpc: step.wave.write_mask(step.result(), {first_resume_address}); break;
  case Opcode::p_resumeaddr_addlo: return add_resume_offset(step);
  case Opcode::p_load_symbol:
  case Opcode::s_sendmsg_rtn_b32:
  case Opcode::s_sendmsg_rtn_b64: ask_outside(step); break;
  case Opcode::s_set_gpr_idx_on:
    set_vgpr_index(step, step.wave.read(step.operand(0), 0), step.wave.read(step.operand(1), 0));
    step.wave.indexes_vgprs = true;
    break;
  case Opcode::s_set_gpr_idx_idx: set_vgpr_index(step, step.wave.read(step.operand(0), 0), std::nullopt); break;
  case Opcode::s_set_gpr_idx_mode: set_vgpr_index(step, std::nullopt, Dword{instruction.salu().immediate}); break;
  case Opcode::s_set_gpr_idx_off: step.wave.indexes_vgprs = false; break;
  case Opcode::s_getreg_b32: get_register(step); break;
  case Opcode::s_setreg_b32:
  case Opcode::s_setreg_imm32_b32: set_register(step); break;
  case Opcode::s_round_mode: set_mode_bits(step.wave, 0, 4, {instruction.salu().immediate}); break;
  case Opcode::s_denorm_mode: set_mode_bits(step.wave, 4, 4, {instruction.salu().immediate}); break;
  case Opcode::s_sendmsg: send_message(step); break;
  default: return has_no_effect(instruction) || compute(step);
  }
  return true;
}

}  // namespace aco::emulator
