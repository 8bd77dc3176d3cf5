// The scalar ALU formats. An immediate is symbolic wherever LLVM reads that back with the same meaning.

#include <algorithm>

#include "compiler/codec/addresses.h"
#include "compiler/codec/valu_operands.h"
#include "compiler/ir/wait_counts.h"
#include "printer/asm_line.h"

namespace aco {
namespace {

using enum Level;

struct Name {
  uint8_t id;
  std::string_view name;
  LevelRange levels = {};
};

constexpr unsigned message_gs = 2;
constexpr unsigned message_gs_done = 3;

constexpr Name messages[] = {
    {1, "MSG_INTERRUPT"},
    {message_gs, "MSG_GS", {Gfx6, Gfx10_3}},
    {message_gs_done, "MSG_GS_DONE", {Gfx6, Gfx10_3}},
    {2, "MSG_HS_TESSFACTOR", {Gfx11, Gfx12}},
    {3, "MSG_DEALLOC_VGPRS", {Gfx11, Gfx12}},
    {4, "MSG_SAVEWAVE", {Gfx8, Gfx10_3}},
    {5, "MSG_STALL_WAVE_GEN", {Gfx9, Gfx11_5}},
    {6, "MSG_HALT_WAVES", {Gfx9, Gfx11_5}},
    {7, "MSG_ORDERED_PS_DONE", {Gfx9, Gfx10_3}},
    {8, "MSG_EARLY_PRIM_DEALLOC", {Gfx9, Gfx10_3}},
    {9, "MSG_GS_ALLOC_REQ", {Gfx9, Gfx12}},
    {10, "MSG_GET_DOORBELL", {Gfx9, Gfx10_3}},
    {11, "MSG_GET_DDID", {Gfx10, Gfx10_3}},
    {128, "MSG_RTN_GET_DOORBELL", {Gfx11, Gfx12}},
    {129, "MSG_RTN_GET_DDID", {Gfx11, Gfx12}},
    {130, "MSG_RTN_GET_TMA", {Gfx11, Gfx12}},
    {131, "MSG_RTN_GET_REALTIME", {Gfx11, Gfx12}},
    {132, "MSG_RTN_SAVE_WAVE", {Gfx11, Gfx12}},
    {133, "MSG_RTN_GET_TBA", {Gfx11, Gfx12}},
};

constexpr Name hardware_registers[] = {
    {1, "HW_REG_MODE"},
    {2, "HW_REG_STATUS"},
    {3, "HW_REG_TRAPSTS", {Gfx6, Gfx11_5}},
    {4, "HW_REG_HW_ID", {Gfx6, Gfx9}},
    {4, "HW_REG_STATE_PRIV", {Gfx12, Gfx12}},
    {5, "HW_REG_GPR_ALLOC"},
    {6, "HW_REG_LDS_ALLOC"},
    {7, "HW_REG_IB_STS"},
    {15, "HW_REG_SH_MEM_BASES", {Gfx9, Gfx11_5}},
    {16, "HW_REG_TBA_LO", {Gfx9, Gfx10_3}},
    {17, "HW_REG_TBA_HI", {Gfx9, Gfx10_3}},
    {18, "HW_REG_TMA_LO", {Gfx9, Gfx10_3}},
    {19, "HW_REG_TMA_HI", {Gfx9, Gfx10_3}},
    {17, "HW_REG_EXCP_FLAG_PRIV", {Gfx12, Gfx12}},
    {18, "HW_REG_EXCP_FLAG_USER", {Gfx12, Gfx12}},
    {19, "HW_REG_TRAP_CTRL", {Gfx12, Gfx12}},
    {20, "HW_REG_FLAT_SCR_LO", {Gfx10, Gfx11_5}},
    {21, "HW_REG_FLAT_SCR_HI", {Gfx10, Gfx11_5}},
    {20, "HW_REG_SCRATCH_BASE_LO", {Gfx12, Gfx12}},
    {21, "HW_REG_SCRATCH_BASE_HI", {Gfx12, Gfx12}},
    {22, "HW_REG_XNACK_MASK", {Gfx10, Gfx10}},
    {23, "HW_REG_HW_ID1", {Gfx10, Gfx12}},
    {24, "HW_REG_HW_ID2", {Gfx10, Gfx12}},
    {25, "HW_REG_POPS_PACKER", {Gfx10, Gfx10_3}},
    {29, "HW_REG_SHADER_CYCLES", {Gfx10_3, Gfx11_5}},
    {29, "HW_REG_SHADER_CYCLES_LO", {Gfx12, Gfx12}},
    {30, "HW_REG_SHADER_CYCLES_HI", {Gfx12, Gfx12}},
};

std::string_view find_name(std::span<const Name> names, unsigned id, Level level) {
  const auto found =
      std::ranges::find_if(names, [&](const Name& row) { return row.id == id && row.levels.contains(level); });
  return found == names.end() ? "" : found->name;
}

void print_message(AsmLine& line, unsigned immediate) {
  constexpr std::string_view operations[] = {"GS_OP_NOP", "GS_OP_CUT", "GS_OP_EMIT", "GS_OP_EMIT_CUT"};
  constexpr unsigned operation_and_stream = 0x330;
  const unsigned id = immediate & ~operation_and_stream;
  const unsigned operation = immediate >> 4 & 3;
  const bool is_geometry = line.level() <= Gfx10_3 && (id == message_gs || id == message_gs_done);
  const std::string_view name = find_name(messages, id, line.level());
  const bool is_valid = is_geometry ? operation != 0 || immediate == message_gs_done : immediate == id;
  if (name.empty() || !is_valid) {
    line.hex(immediate);
    return;
  }
  line.text("sendmsg(").text(name);
  if (is_geometry) line.text(", ").text(operations[operation]);
  if (operation) line.text(", ").number(immediate >> 8);
  line.text(")");
}

void print_hardware_register(AsmLine& line, unsigned immediate) {
  const unsigned id = immediate & 0x3f;
  const unsigned offset = immediate >> 6 & 0x1f;
  const unsigned bits = (immediate >> 11) + 1;
  const std::string_view name = find_name(hardware_registers, id, line.level());
  line.text("hwreg(").text(name);
  if (name.empty()) line.number(id);
  if (offset != 0 || bits != 32) line.text(", ").number(offset).text(", ").number(bits);
  line.text(")");
}

void print_wait_counts(AsmLine& line, unsigned immediate) {
  constexpr std::pair<Counter, std::string_view> names[] = {
      {Counter::Vm, "vmcnt("}, {Counter::Exp, "expcnt("}, {Counter::Lgkm, "lgkmcnt("}};
  const WaitCounts counts = WaitCounts::decode(Opcode::s_waitcnt, immediate, line.level());
  for (const auto& [counter, name] : names) {
    if (counts[counter] == WaitCounts::no_wait && !counts.empty()) continue;
    line.text(" ")
        .text(name)
        .number(std::min<unsigned>(counts[counter], counter_limit(counter, line.level())))
        .text(")");
  }
}

/// LLVM has no names for the halves of these, so they go in a comment.
void print_paired_counts(AsmLine& line, Opcode opcode, unsigned immediate) {
  const WaitCounts counts = WaitCounts::decode(opcode, immediate, line.level());
  constexpr std::pair<Counter, std::string_view> names[] = {
      {Counter::Vm, " loadcnt("}, {Counter::Vs, " storecnt("}, {Counter::Lgkm, " dscnt("}};
  line.next().hex(immediate).text(counts.empty() ? "" : " ;");
  for (const auto& [counter, name] : names)
    if (counts[counter] != WaitCounts::no_wait) line.text(name).number(counts[counter]).text(")");
}

/// LLVM's names clear the bits that belong to no field, so an immediate that sets those has its names in a comment.
void print_dependence_counts(AsmLine& line, uint16_t immediate) {
  constexpr std::pair<DepctrField, std::string_view> fields[] = {
      {depctr::hold_cnt, "hold_cnt"}, {depctr::sa_sdst, "sa_sdst"}, {depctr::va_vdst, "va_vdst"},
      {depctr::va_sdst, "va_sdst"},   {depctr::va_ssrc, "va_ssrc"}, {depctr::va_vcc, "va_vcc"},
      {depctr::vm_vsrc, "vm_vsrc"}};
  constexpr uint16_t unused_bits = 0x60;
  const bool waits = (immediate | unused_bits) != depctr::no_wait;
  const bool is_symbolic = waits && (immediate & unused_bits) == 0 && line.level() >= Gfx10_3;
  if (!is_symbolic) line.next().hex(immediate).text(waits ? " ;" : "");
  for (const auto& [field, name] : fields)
    if (field.read(immediate) != field.limit())
      line.text(" depctr_").text(name).text("(").number(field.read(immediate)).text(")");
}

void print_delay(AsmLine& line, unsigned immediate) {
  constexpr std::string_view dependences[] = {
      "NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",        "VALU_DEP_3",   "VALU_DEP_4",   "TRANS32_DEP_1",
      "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"};
  constexpr std::string_view skips[] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};
  const unsigned first = immediate & 0xf;
  const unsigned skip = immediate >> 4 & 7;
  const unsigned second = immediate >> 7;
  if (std::max(first, second) >= std::size(dependences) || skip >= std::size(skips)) {
    line.hex(immediate);
    return;
  }
  line.text("instid0(").text(dependences[first]).text(")");
  if (skip) line.text(" | instskip(").text(skips[skip]).text(")");
  if (second) line.text(" | instid1(").text(dependences[second]).text(")");
}

void print_sopp_immediate(AsmLine& line, Opcode opcode, uint16_t immediate) {
  switch (opcode) {
  case Opcode::s_waitcnt: return print_wait_counts(line, immediate);
  case Opcode::s_wait_loadcnt_dscnt:
  case Opcode::s_wait_storecnt_dscnt: return print_paired_counts(line, opcode, immediate);
  case Opcode::s_waitcnt_depctr: return print_dependence_counts(line, immediate);
  case Opcode::s_delay_alu: return print_delay(line.next(), immediate);
  case Opcode::s_sendmsg:
  case Opcode::s_sendmsghalt: return print_message(line.next(), immediate);
  case Opcode::s_barrier:
  case Opcode::s_barrier_leave:
  case Opcode::s_code_end:
  case Opcode::s_endpgm_ordered_ps_done:
  case Opcode::s_endpgm_saved:
  case Opcode::s_icache_inv:
  case Opcode::s_set_gpr_idx_off:
  case Opcode::s_ttracedata:
  case Opcode::s_wait_idle:
  case Opcode::s_wakeup:
    if (immediate) line.give_up();
    break;
  case Opcode::s_endpgm:
    if (immediate) line.next().number(immediate);
    break;
  case Opcode::s_barrier_wait: line.next().number(static_cast<int16_t>(immediate)); break;
  case Opcode::s_nop:
  case Opcode::s_setprio:
  case Opcode::s_sleep:
  case Opcode::s_trap: line.next().number(immediate); break;
  default: line.next().hex(immediate);
  }
}

/// SOPK has one register field, for its result or else its source.
void print_sopk(AsmLine& line, const Instruction& instruction) {
  const auto results = instruction.definitions();
  const auto operands = instruction.operands();
  const bool sets_register = instruction.is(Opcode::s_setreg_b32) || instruction.is(Opcode::s_setreg_imm32_b32);
  if (sets_register) print_hardware_register(line.next(), instruction.salu().immediate);
  if (instruction.is(Opcode::s_setreg_imm32_b32))
    line.next().hex(operands[0].bits());
  else if (!results.empty() && results[0].reg() != reg::scc)
    line.next().value(results[0], instruction.info().definitions()[0].type);
  else if (!operands.empty())
    line.next().value(operands[0], instruction.info().operands()[0].type);

  const bool waits = WaitCounts::is_wait(instruction.opcode());
  if (waits && line.level() >= Gfx11 && !operands.empty() && operands[0].reg() != reg::null) line.give_up();

  if (instruction.is(Opcode::s_getreg_b32))
    print_hardware_register(line.next(), instruction.salu().immediate);
  else if (!sets_register && !instruction.is_branch())
    line.next().hex(instruction.salu().immediate);
}

void print_sources(AsmLine& line, const Instruction& instruction) {
  const auto operands = instruction.operands();
  const auto slots = instruction.info().operands();
  if (instruction.is(Opcode::s_sendmsg_rtn_b32) || instruction.is(Opcode::s_sendmsg_rtn_b64)) {
    if (!operands[0].is_constant() || operands[0].is_literal()) line.give_up();
    return print_message(line.next(), operands[0].code());
  }
  const size_t count = named_source_count(instruction);
  for (size_t i = 0; i < count; ++i) {
    line.next().value(operands[i], slots[i].type);
    if (i == literal_position(instruction.opcode())) line.next().hex(operands.back().bits());
  }
}

}  // namespace

void print_salu(AsmLine& line, const Instruction& instruction) {
  line.mnemonic(instruction.opcode());
  if (instruction.format() == Format::Sopk) return print_sopk(line, instruction);
  if (instruction.format() == Format::Sopp) {
    if (!instruction.is_branch()) print_sopp_immediate(line, instruction.opcode(), instruction.salu().immediate);
    return;
  }
  const auto result_slots = instruction.info().definitions();
  if (!result_slots.empty() && result_slots[0].place < Place::Scc)
    line.next().value(instruction.definition(), result_slots[0].type);
  if (!is_address_step(instruction.opcode())) print_sources(line, instruction);
}

}  // namespace aco
