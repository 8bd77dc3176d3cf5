// The immediates of SOPP and SOPK instructions. Any of them can be written `imm:N`, and is printed so wherever
// the symbolic form would lose bits.
#include <algorithm>

#include "compiler/ir/names.h"
#include "compiler/ir/wait_counts.h"
#include "compiler/syntax/notation.h"

namespace aco::notation {
namespace {

using enum Level;

void print_call(std::string& text, std::string_view name, unsigned argument) {
  text.append(" ").append(name).append("(");
  append_number(text, argument);
  text += ')';
}

unsigned parse_argument(Cursor& cursor, std::string_view name, unsigned max) {
  cursor.expect("(");
  const int64_t argument = cursor.number(0, max, name);
  cursor.expect(")");
  cursor.skip_spaces();
  return static_cast<unsigned>(argument);
}

// ---- lgkmcnt(0) vmcnt(1) ----

struct CounterName {
  Opcode opcode;
  Counter counter;
  std::string_view name;
};

constexpr CounterName counter_names[] = {
    {Opcode::s_waitcnt, Counter::Exp, "expcnt"},
    {Opcode::s_waitcnt, Counter::Lgkm, "lgkmcnt"},
    {Opcode::s_waitcnt, Counter::Vm, "vmcnt"},
    {Opcode::s_wait_loadcnt_dscnt, Counter::Lgkm, "dscnt"},
    {Opcode::s_wait_loadcnt_dscnt, Counter::Vm, "loadcnt"},
    {Opcode::s_wait_storecnt_dscnt, Counter::Lgkm, "dscnt"},
    {Opcode::s_wait_storecnt_dscnt, Counter::Vs, "storecnt"},
};

bool print_counts(std::string& text, Opcode opcode, uint16_t immediate, Level level) {
  const WaitCounts counts = WaitCounts::decode(opcode, immediate, level);
  if (counts.empty() || counts.encode(opcode, level) != immediate) return false;
  for (const CounterName& row : counter_names)
    if (row.opcode == opcode && counts[row.counter] != WaitCounts::no_wait)
      print_call(text, row.name, counts[row.counter]);
  return true;
}

std::optional<unsigned> parse_counts(Cursor& cursor, Opcode opcode, Level level) {
  const auto next_counter = [&] {
    return std::ranges::find_if(
        counter_names, [&](const CounterName& row) { return row.opcode == opcode && cursor.accept_word(row.name); });
  };
  std::optional<WaitCounts> counts;
  for (const CounterName* row = next_counter(); row != std::end(counter_names); row = next_counter()) {
    if (!counts) counts.emplace();
    counts->require(row->counter, parse_argument(cursor, row->name, counter_limit(row->counter, level)));
  }
  if (!counts) return std::nullopt;
  return counts->encode(opcode, level);
}

// ---- va_vdst(0) sa_sdst(0) ----

/// `holt_cnt` is Mesa's spelling.
constexpr std::string_view depctr_names[] = {"va_vdst", "va_sdst", "va_ssrc", "holt_cnt",
                                             "vm_vsrc", "va_vcc",  "sa_sdst", "hold_cnt"};
constexpr DepctrField depctr_fields[] = {depctr::va_vdst, depctr::va_sdst, depctr::va_ssrc, depctr::hold_cnt,
                                         depctr::vm_vsrc, depctr::va_vcc,  depctr::sa_sdst, depctr::hold_cnt};

bool print_depctr(std::string& text, Opcode /*opcode*/, uint16_t immediate, Level /*level*/) {
  constexpr uint16_t unnamed_bits = 0x60;
  if (immediate == depctr::no_wait || (immediate & unnamed_bits) != unnamed_bits) return false;
  for (size_t i = 0; i + 1 < std::size(depctr_fields); ++i) {
    const unsigned count = depctr_fields[i].read(immediate);
    if (count != depctr_fields[i].limit()) print_call(text, depctr_names[i], count);
  }
  return true;
}

std::optional<unsigned> parse_depctr(Cursor& cursor, Opcode /*opcode*/, Level /*level*/) {
  std::optional<unsigned> immediate;
  while (const std::optional<unsigned> i = cursor.accept_one_of(depctr_names)) {
    const DepctrField field = depctr_fields[*i];
    immediate =
        immediate.value_or(depctr::no_wait) & field.wait_for(parse_argument(cursor, depctr_names[*i], field.limit()));
  }
  return immediate;
}

// ---- valu_dep_1 skip_2 salu_cycle_1 ----

constexpr std::string_view dependences[] = {
    "no_dep",        "valu_dep_1",    "valu_dep_2",        "valu_dep_3",   "valu_dep_4",   "trans32_dep_1",
    "trans32_dep_2", "trans32_dep_3", "fma_accum_cycle_1", "salu_cycle_1", "salu_cycle_2", "salu_cycle_3"};
constexpr std::string_view skips[] = {"same", "next", "skip_1", "skip_2", "skip_3", "skip_4"};

bool print_delay(std::string& text, Opcode /*opcode*/, uint16_t immediate, Level /*level*/) {
  const unsigned first = immediate & 0xf;
  const unsigned skip = immediate >> 4 & 7;
  const unsigned second = immediate >> 7;
  if (!first || std::max(first, second) >= std::size(dependences) || skip >= std::size(skips)) return false;
  text.append(" ").append(dependences[first]);
  if (skip) text.append(" ").append(skips[skip]);
  if (second) text.append(" ").append(dependences[second]);
  return true;
}

std::optional<unsigned> parse_delay(Cursor& cursor, Opcode /*opcode*/, Level /*level*/) {
  const std::optional<unsigned> first = cursor.accept_one_of(dependences);
  if (!first) return std::nullopt;
  cursor.skip_spaces();
  const unsigned skip = cursor.accept_one_of(skips).value_or(0);
  cursor.skip_spaces();
  return *first | skip << 4 | cursor.accept_one_of(dependences).value_or(0) << 7;
}

// ---- sendmsg(gs, emit, 0) ----

struct Message {
  std::string_view name;
  uint8_t id;
  LevelRange levels = {};
  bool has_stream = false;
};

constexpr Message messages[] = {
    {"MSG_NONE", 0},
    {"interrupt", 1},
    {"gs", 2, {Gfx6, Gfx10_3}, true},
    {"gs_done", 3, {Gfx6, Gfx10_3}, true},
    {"hs_tessfactor", 2, {Gfx11, Gfx12}},
    {"dealloc_vgprs", 3, {Gfx11, Gfx12}},
    {"save_wave", 4},
    {"stall_wave_gen", 5},
    {"halt_waves", 6},
    {"ordered_ps_done", 7},
    {"early_prim_dealloc", 8},
    {"gs_alloc_req", 9},
    {"get_doorbell", 10},
    {"get_ddid", 11},
};
constexpr unsigned cut_bit = 0x10;
constexpr unsigned emit_bit = 0x20;
constexpr unsigned stream_shift = 8;

bool print_message(std::string& text, Opcode /*opcode*/, uint16_t immediate, Level level) {
  for (const Message& message : messages) {
    const unsigned details = message.has_stream ? cut_bit | emit_bit | 3 << stream_shift : 0;
    if ((immediate & ~details) != message.id || !message.levels.contains(level)) continue;
    text.append(" sendmsg(").append(message.name);
    if (immediate & cut_bit) text += ", cut";
    if (immediate & emit_bit) text += ", emit";
    if (message.has_stream) append_number(text += ", ", immediate >> stream_shift);
    text += ')';
    return true;
  }
  return false;
}

std::optional<unsigned> parse_message(Cursor& cursor, Opcode /*opcode*/, Level level) {
  if (!cursor.accept("sendmsg(")) return std::nullopt;
  const Location place = cursor.location();
  std::string_view names[std::size(messages)];
  std::ranges::transform(messages, names, &Message::name);
  const Message& message = messages[cursor.one_of(names, "message")];
  if (!message.levels.contains(level)) cursor.fail_at(place, "{} has no message '{}'", name_of(level), message.name);
  unsigned immediate = message.id;
  while (message.has_stream && cursor.accept_comma()) {
    if (cursor.accept_word("cut"))
      immediate |= cut_bit;
    else if (cursor.accept_word("emit"))
      immediate |= emit_bit;
    else
      immediate |= cursor.number(0, 3, "a stream") << stream_shift;
  }
  cursor.expect(")");
  return immediate;
}

// ---- wait_export_ready ----

/// gfx11 has a bit to skip the wait, gfx12 one to ask for it.
unsigned export_ready_immediate(Level level) { return level >= Gfx12 ? 2 : 0; }

bool print_event(std::string& text, Opcode /*opcode*/, uint16_t immediate, Level level) {
  if (immediate != export_ready_immediate(level)) return false;
  text += " wait_export_ready";
  return true;
}

std::optional<unsigned> parse_event(Cursor& cursor, Opcode /*opcode*/, Level level) {
  if (!cursor.accept_word("wait_export_ready")) return std::nullopt;
  return export_ready_immediate(level);
}

// ---- Choosing among them ----

struct SymbolicForm {
  /// False, with nothing appended, if the form cannot show this immediate.
  bool (*print)(std::string&, Opcode, uint16_t, Level);
  std::optional<unsigned> (*parse)(Cursor&, Opcode, Level);
};

std::optional<SymbolicForm> symbolic_form_of(Opcode opcode) {
  switch (opcode) {
  case Opcode::s_waitcnt:
  case Opcode::s_wait_loadcnt_dscnt:
  case Opcode::s_wait_storecnt_dscnt: return SymbolicForm{print_counts, parse_counts};
  case Opcode::s_waitcnt_depctr: return SymbolicForm{print_depctr, parse_depctr};
  case Opcode::s_delay_alu: return SymbolicForm{print_delay, parse_delay};
  case Opcode::s_sendmsg:
  case Opcode::s_sendmsghalt: return SymbolicForm{print_message, parse_message};
  case Opcode::s_wait_event: return SymbolicForm{print_event, parse_event};
  default: return std::nullopt;
  }
}

/// Mesa shows no `imm:0` on these.
constexpr Opcode silent_at_zero[] = {
    Opcode::s_nop,
    Opcode::s_endpgm,
    Opcode::s_endpgm_saved,
    Opcode::s_endpgm_ordered_ps_done,
    Opcode::s_wakeup,
    Opcode::s_barrier,
    Opcode::s_icache_inv,
    Opcode::s_ttracedata,
    Opcode::s_set_gpr_idx_off,
    Opcode::s_code_end,
};

void print_immediate(std::string& text, const Instruction& instruction, const Target& target) {
  if (instruction.is_branch()) return;
  const uint16_t immediate = instruction.salu().immediate;
  const std::optional<SymbolicForm> form = symbolic_form_of(instruction.opcode());
  if (form && form->print(text, instruction.opcode(), immediate, target.level())) return;
  if (!immediate && std::ranges::find(silent_at_zero, instruction.opcode()) != std::end(silent_at_zero)) return;
  append_number(text += " imm:", instruction.format() == Format::Sopk ? sign_extend(immediate, 16) : immediate);
}

bool parse_immediate(Cursor& cursor, Instruction& instruction, const Target& target) {
  if (instruction.is_branch()) return false;
  std::optional<unsigned> immediate;
  if (cursor.accept("imm:") || is_digit(cursor.peek()) || cursor.peek() == '-')
    immediate = cursor.number(INT16_MIN, UINT16_MAX, "the immediate");
  else if (const std::optional<SymbolicForm> form = symbolic_form_of(instruction.opcode()))
    immediate = form->parse(cursor, instruction.opcode(), target.level());
  if (immediate) instruction.salu().immediate = static_cast<uint16_t>(*immediate);
  return immediate.has_value();
}

constexpr std::string_view immediate_words[] = {
    "imm",      "vmcnt",   "lgkmcnt",    "expcnt",        "dscnt",        "loadcnt",
    "storecnt", "va_vdst", "va_sdst",    "va_ssrc",       "vm_vsrc",      "va_vcc",
    "sa_sdst",  "sendmsg", "valu_dep_1", "trans32_dep_1", "salu_cycle_1", "wait_export_ready",
};

// ---- sendmsg(rtn_get_realtime) ----
// The message is the operand. Mesa adds its name.

/// By the operand, an inline constant whose code is the message's number.
constexpr std::string_view returning_messages[] = {"rtn_get_doorbell", "rtn_get_ddid",  "rtn_get_tma",
                                                   "rtn_get_realtime", "rtn_save_wave", "rtn_get_tba"};

std::optional<unsigned> returning_message_of(const Instruction& instruction) {
  if (!instruction.is(Opcode::s_sendmsg_rtn_b32) && !instruction.is(Opcode::s_sendmsg_rtn_b64)) return std::nullopt;
  if (instruction.operands().empty() || !instruction.operand(0).is_constant()) return std::nullopt;
  const unsigned index = instruction.operand(0).bits();
  return index < std::size(returning_messages) ? std::optional(index) : std::nullopt;
}

void print_returning_message(std::string& text, const Instruction& instruction, const Target& /*target*/) {
  if (const std::optional<unsigned> index = returning_message_of(instruction))
    text.append(" sendmsg(").append(returning_messages[*index]).append(")");
}

bool parse_returning_message(Cursor& cursor, Instruction& instruction, const Target& /*target*/) {
  if (!cursor.accept("sendmsg(")) return false;
  const Location place = cursor.location();
  const unsigned index = cursor.one_of(returning_messages, "message");
  if (returning_message_of(instruction) != index)
    cursor.fail_at(place, "'{}' needs an s_sendmsg_rtn with the operand {}", returning_messages[index], index);
  cursor.expect(")");
  return true;
}

}  // namespace

constexpr Notation immediate{print_immediate, parse_immediate, immediate_words};
constexpr Notation returning_message{print_returning_message, parse_returning_message, {}};

}  // namespace aco::notation
