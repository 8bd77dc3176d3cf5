#include "parser/instruction_parser.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/names.h"
#include "compiler/support/plural.h"
#include "compiler/support/spelling.h"
#include "compiler/syntax/constant_width.h"
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/modifiers.h"
#include "parser/versions/dialect.h"

namespace aco {
namespace {

inline bool at_result(const Cursor& cursor) {
  if (cursor.peek() == '%' || cursor.peek() == '(' || at_short_class(cursor)) return true;
  if (cursor.peek(1) == '_' || !is_letter(cursor.peek())) return false;  // Most opcodes, and the end of the line.
  return is_class_name(cursor.peek_word()) || at_register(cursor);
}

bool at_operand(const Cursor& cursor) {
  if (at_result(cursor) || at_constant(cursor) || cursor.peek() == '-' || cursor.peek() == '|') return true;
  const std::string_view word = cursor.peek_word();
  return word == "undef" || ((word == "neg" || word == "hi" || word == "lo") && cursor.peek(word.size()) == '(');
}

/// ACO_DEBUG=liveinfo opens each line with the register demand: "(  2 vgpr,   4 sgpr)".
void skip_demand(Cursor& cursor) {
  if (cursor.peek() != '(' || is_letter(cursor.peek(1))) return;
  constexpr std::string_view end = "sgpr)";
  if (const size_t at = cursor.rest().find(end); at != std::string_view::npos) cursor.advance(at + end.size());
  cursor.skip_spaces();
}

uint8_t read_definition_flag(Cursor& cursor) {
  if (!cursor.peek_word().ends_with(keywords::preserve_suffix))
    return 1 << cursor.one_of(keywords::definition_flags, "flag");
  Flags<DefinitionFlag> flags;
  for (const DefinitionFlag flag :
       {DefinitionFlag::PreserveSignedZero, DefinitionFlag::PreserveInfinity, DefinitionFlag::PreserveNan})
    flags.set(flag, cursor.accept(keywords::definition_flags[static_cast<unsigned>(flag)]));
  cursor.expect(keywords::preserve_suffix);
  return flags.bits();
}

/// ".yx"
uint8_t read_swizzle(Cursor& cursor) {
  constexpr std::string_view swizzles[] = {"xx", "yx", "xy", "yy"};
  return static_cast<uint8_t>(cursor.one_of(swizzles, "swizzle"));
}

/// A name that ends in `_lm` stands for the opcode of the wave's size. Any other is an error.
[[gnu::cold]] Opcode find_unlisted_opcode(Cursor& cursor, std::string_view name, Location place, const Target& target) {
  if (name.ends_with("_lm")) {
    const std::string sized = fmt::format("{}b{}", name.substr(0, name.size() - 2), target.wave_size());
    if (const std::optional<Opcode> opcode = find_opcode(sized)) return *opcode;
  }
  if (cursor.failed()) return Opcode::none;

  if (const std::optional<Opcode> opcode = find_llvm_opcode(name, target.chip())) {
    cursor.fail_at(place, "'{}' is LLVM's name; in this IR it is '{}'", name, name_of(*opcode));
    return Opcode::none;
  }
  if (is_former_opcode(name)) {
    cursor.fail_at(place, "'{}' is from another Mesa version than 25.0; keep the dump's 'ACO shader stage:' line",
                   name);
    return Opcode::none;
  }
  NearestName nearest(name);
  for (size_t opcode = 0; opcode < opcode_count; ++opcode)
    if (static_cast<Opcode>(opcode) != Opcode::none) nearest.consider(name_of(static_cast<Opcode>(opcode)));
  cursor.fail_at(place, "unknown opcode '{}'{}", name, nearest.suggestion());
  return Opcode::none;
}

RegClass class_of_registers(PhysReg first, unsigned bytes) {
  if (first.byte() || bytes % 4) return RegClass::subdword(bytes);
  return first.is_vgpr() ? RegClass::vgpr(bytes / 4) : RegClass::sgpr(bytes / 4);
}

Slot slot_at(std::span<const Slot> slots, size_t index) { return index < slots.size() ? slots[index] : Slot(); }

/// The class of a result that has neither a class nor a register in the text.
std::optional<RegClass> implied_class(Format format, Slot slot, const Target& target) {
  const unsigned bytes = bytes_of(slot.type, target);
  if (!bytes || is_pseudo(format)) return std::nullopt;
  const bool is_scalar = is_salu(format) || format == Format::Smem || slot.type == ValueType::LaneMask ||
                         (slot.place != Place::Any && slot.place != Place::Vgpr);
  return is_scalar ? rc::s1.resized(bytes) : RegClass::vgpr_bytes(bytes);
}

}  // namespace

Instruction* InstructionParser::parse(Cursor& cursor) {
  const uint32_t line = cursor.location().line;
  results_.clear();
  operands_.clear();
  skip_demand(cursor);
  const Opcode opcode = read_operation(cursor);
  const bool is_dual = !cursor.failed() && info_of(opcode).format == Format::Vopd;
  const Opcode opcode_y = is_dual ? read_second_half(cursor, opcode) : Opcode::none;
  if (std::max(results_.size(), operands_.size()) > Instruction::max_slots)
    cursor.fail_at({line, 1}, "an instruction has at most {} results and as many operands", Instruction::max_slots);
  if (cursor.failed()) {
    // Later uses of its results are no further errors.
    for (const WrittenValue& result : results_)
      temps_.define({result.temp, result.written_class ? result.written_class->reg_class : rc::v1}, false);
    return nullptr;
  }

  Instruction& instruction = Instruction::create(program_.arena(), opcode, results_.size(), operands_.size(), line);
  if (is_dual) instruction.valu().opcode_y = opcode_y;
  for (size_t index = 0; index < results_.size(); ++index)
    instruction.definition(index) = make_definition(cursor, results_[index], instruction.info(), is_dual ? 0 : index);
  set_operands(cursor, instruction);
  for (size_t index = 0; index < results_.size(); ++index)
    temps_.define(instruction.definition(index),
                  results_[index].written_class && results_[index].written_class->is_lane_mask);

  if (instruction.is_branch()) read_targets(cursor, instruction);
  parse_modifiers(cursor, instruction, program_.target);
  if (!cursor.at_end()) cursor.fail("only v_dual_* instructions are joined with '::'");
  return cursor.failed() ? nullptr : &instruction;
}

Operand InstructionParser::parse_condition(Cursor& cursor) {
  WrittenValue value;
  if (cursor.peek() != '%') cursor.fail_expecting("a condition, such as '%c'");
  read_temp_or_register(cursor, value);
  if (cursor.failed()) return {};
  if (!temps_.is_defined(value.temp)) {
    cursor.fail_at(value.place, "{} is not defined before this 'if'{}", spell(program_, value.temp),
                   temps_.suggest(value.temp));
    return {};
  }
  const RegClass reg_class = program_.class_of(value.temp);
  const bool is_uniform = (value.range.first ? value.range.first : temps_.reg_of(value.temp)) == reg::scc;
  if (reg_class != (is_uniform ? rc::s1 : program_.lane_mask()))
    cursor.fail_at(value.place, "a condition is a lane mask or a value in scc, but {} has the class {}",
                   spell(program_, value.temp), spell(reg_class));
  return {value.temp, reg_class, is_uniform ? reg::scc : PhysReg()};
}

void InstructionParser::finish(Diagnostics& diagnostics) {
  constexpr unsigned max_suggestions = 20;
  for (const ForwardUse& use : forward_uses_) {
    const TempId temp = use.value.temp;
    // An undefined number is left to the verifier, so that a faulty dump can still be printed.
    if (!temps_.is_defined(temp) && !use.value.range.first && !program_.name_of(temp).empty()) {
      const std::string suggestion = diagnostics.error_count() < max_suggestions ? temps_.suggest(temp) : "";
      diagnostics.error(use.value.place, "{} is never defined{}", spell(program_, temp), suggestion);
    }
    *use.operand = make_operand(use.value, use.type);
  }
}

// ---- Reading ----

Opcode InstructionParser::read_operation(Cursor& cursor) {
  if (at_result(cursor)) {
    do {
      read_result(cursor);
    } while (cursor.accept_comma());
    cursor.expect("=");
    cursor.skip_spaces();
  }
  const Opcode opcode = read_opcode(cursor);
  if (cursor.failed()) return opcode;

  const OpcodeInfo& info = info_of(opcode);
  cursor.skip_spaces();
  // In `s_nop 3` the number is the immediate.
  if ((info.format == Format::Sopp || info.format == Format::Sopk) && info.operands().empty() && at_constant(cursor))
    return opcode;
  if (cursor.at_end() || (cursor.peek() != '%' && !at_operand(cursor))) return opcode;
  const bool has_targets = info.format == Format::PseudoBranch || info.has(Trait::Branch);
  do {
    read_operand(cursor);
  } while (cursor.accept_comma() && (!has_targets || at_operand(cursor)));
  if (!cursor.at_end() && at_result(cursor) && cursor.peek_word() != "null")
    cursor.fail("expected ',' before this operand");
  return opcode;
}

Opcode InstructionParser::read_opcode(Cursor& cursor) {
  const Location place = cursor.location();
  if (!is_letter(cursor.peek())) cursor.fail_expecting("an instruction");
  const std::string_view name = cursor.word();
  const std::optional<Opcode> opcode = find_opcode(name);
  return opcode ? *opcode : find_unlisted_opcode(cursor, name, place, program_.target);
}

Opcode InstructionParser::read_second_half(Cursor& cursor, Opcode first) {
  const size_t wanted = info_of(first).operands().size();
  if (operands_.size() != wanted)
    cursor.fail("{} takes {}, not {}", name_of(first), counted(wanted, "operand"), operands_.size());
  cursor.expect("::");
  cursor.skip_spaces();
  const Location place = cursor.location();
  const size_t first_results = results_.size();
  const Opcode second = read_operation(cursor);
  if (!cursor.failed() && (info_of(second).format != Format::Vopd || first_results != 1 || results_.size() != 2))
    cursor.fail_at(place, "'::' joins two v_dual_* instructions with one result each");
  return second;
}

void InstructionParser::read_result(Cursor& cursor) {
  WrittenValue& value = results_.emplace_back();
  value.written_class = accept_class(cursor, program_.target);
  while (cursor.accept('(')) {
    value.flags |= read_definition_flag(cursor);
    cursor.expect(")");
  }
  read_temp_or_register(cursor, value);
}

void InstructionParser::read_operand(Cursor& cursor) {
  WrittenOperand& operand = operands_.emplace_back();
  const bool has_no_prefix = cursor.peek() == '%' || is_digit(cursor.peek());
  const bool is_enclosed = !has_no_prefix && read_prefixes(cursor, operand);
  read_plain_operand(cursor, operand);
  if (!has_no_prefix || cursor.peek() == '.' || cursor.peek() == '*') read_suffixes(cursor, operand, is_enclosed);
}

bool InstructionParser::read_prefixes(Cursor& cursor, WrittenOperand& operand) {
  const bool is_enclosed = cursor.accept("neg(");
  operand.neg = is_enclosed || (!at_constant(cursor) && cursor.accept('-'));
  operand.abs = cursor.accept('|');
  if (cursor.accept("hi("))
    operand.high_half = true;
  else if (cursor.accept("lo("))
    operand.high_half = false;
  cursor.skip_spaces();
  return is_enclosed;
}

void InstructionParser::read_suffixes(Cursor& cursor, WrittenOperand& operand, bool is_enclosed) {
  if (operand.high_half) cursor.expect(")");
  if (operand.abs) cursor.expect("|");
  if (cursor.accept('.')) operand.swizzle = read_swizzle(cursor);
  if (cursor.accept("*[-1,1]"))
    operand.negated_half = false;
  else if (cursor.accept("*[1,-1]"))
    operand.negated_half = true;
  if (is_enclosed) cursor.expect(")");
}

void InstructionParser::read_plain_operand(Cursor& cursor, WrittenOperand& operand) {
  WrittenValue& value = operand.value;
  if (cursor.peek() == '%') return read_temp_or_register(cursor, value);
  value.place = cursor.location();
  if (at_constant(cursor)) {
    operand.constant = read_constant(cursor);
    return;
  }
  value.written_class = accept_class(cursor, program_.target);
  operand.is_undefined = cursor.accept_word("undef");
  if (operand.is_undefined) return;
  while (cursor.accept('(')) {
    value.flags |= 1 << cursor.one_of(keywords::operand_flags, "flag");
    cursor.expect(")");
  }
  read_temp_or_register(cursor, value);
}

void InstructionParser::read_temp_or_register(Cursor& cursor, WrittenValue& value) {
  value.place = cursor.location();
  value.is_bare_register = !cursor.accept('%');
  if (value.is_bare_register && !at_register(cursor))
    return cursor.fail_expecting("a temporary, a register or a constant");
  if (!value.is_bare_register) value.temp = temps_.read(cursor);
  if (value.is_bare_register || cursor.accept(':'))
    value.range = read_register(cursor);
  else if (!value.temp)
    cursor.fail_at(value.place, "%0 means no temporary, so it needs a register; number temporaries from %1");
}

void InstructionParser::read_targets(Cursor& cursor, Instruction& instruction) {
  BlockId* targets = instruction.branch().targets;
  const bool is_absent = cursor.at_end() || cursor.peek_word().ends_with("_taken");
  if (is_absent && instruction.is_pseudo()) return;
  cursor.accept("block:");
  targets[0] = labels_.read(cursor);
  if (instruction.is_pseudo() && cursor.accept_comma()) targets[1] = labels_.read(cursor);
}

// ---- Giving meaning ----

/// The size of the registers that the text names. `null` has any, and in wave32 a lane mask only takes the first.
unsigned InstructionParser::register_bytes(const WrittenValue& value, ValueType type) const {
  const Target& target = program_.target;
  const RegRange range = value.range;
  const bool is_known = temps_.is_defined(value.temp);
  const unsigned own_bytes = value.written_class ? value.written_class->reg_class.bytes()
                             : is_known          ? program_.class_of(value.temp).bytes()
                                                 : 0;
  if (!range.bytes) return own_bytes ? own_bytes : std::max(bytes_of(type, target), 4U);

  const bool is_lane_mask =
      value.written_class ? value.written_class->is_lane_mask : is_known && temps_.is_lane_mask(value.temp);
  if (is_lane_mask && range.bytes <= 8) return target.lane_mask_bytes();
  const bool names_lane_mask = range.bytes == 8 && (range.first == reg::vcc || range.first == reg::exec);
  // Other versions call the first register alone `vcc` or `exec` too.
  if (names_lane_mask && version_ != MesaVersion::Current) {
    const unsigned bytes = own_bytes ? own_bytes : bytes_of(type, target);
    return bytes ? std::max(bytes, 4U) : target.lane_mask_bytes();
  }
  if (!names_lane_mask || target.is_wave64()) return range.bytes;
  if (own_bytes) return own_bytes == 4 ? 4 : 8;
  return type == ValueType::LaneMask || (value.is_bare_register && bytes_of(type, target) != 8) ? 4 : 8;
}

Definition InstructionParser::make_definition(Cursor& cursor, const WrittenValue& value, const OpcodeInfo& info,
                                              size_t index) const {
  const Slot slot = slot_at(info.definitions(), index);
  const PhysReg reg = value.range.first;
  std::optional<RegClass> reg_class;
  if (value.written_class) reg_class = value.written_class->reg_class;
  if (reg) {
    const unsigned bytes = register_bytes(value, slot.type);
    if (!reg_class) reg_class = class_of_registers(reg, bytes);
    if (reg_class->bytes() != bytes || reg_class->is_vgpr() != reg.is_vgpr() ||
        reg.address() + bytes > 4 * PhysReg::count)
      cursor.fail_at(value.place, "a value of class {} does not fit {}", spell(*reg_class), spell(value.range));
  }
  if (!reg_class) reg_class = implied_class(info.format, slot, program_.target);
  if (!reg_class)
    cursor.fail_at(value.place, "this result needs a register class, as in 'v1: {}'", spell(program_, value.temp));

  Definition definition(value.temp, reg_class.value_or(rc::v1), reg);
  definition.set(Flags<DefinitionFlag>::from_bits(value.flags));
  return definition;
}

Operand InstructionParser::make_operand(const WrittenValue& value, ValueType type) const {
  std::optional<RegClass> reg_class;
  if (temps_.is_defined(value.temp)) reg_class = program_.class_of(value.temp);
  if (value.written_class) reg_class = value.written_class->reg_class;

  PhysReg reg = value.range.first;
  if (reg) {
    // The registers decide: machine code reads parts of values, and for SSA the verifier reports the mismatch.
    const unsigned bytes = register_bytes(value, type);
    if (!reg_class || reg_class->bytes() != bytes || reg_class->is_vgpr() != reg.is_vgpr())
      reg_class = class_of_registers(reg, bytes);
  } else if (program_.has_registers() && temps_.is_defined(value.temp)) {
    reg = temps_.reg_of(value.temp);
    reg_class = program_.class_of(value.temp);
  }
  Operand operand(value.temp, reg_class.value_or(rc::v1), reg);
  operand.set(Flags<OperandFlag>::from_bits(value.flags));
  return operand;
}

void InstructionParser::set_operands(Cursor& cursor, Instruction& instruction) {
  const Target& target = program_.target;
  const bool is_vector = gathers_vector(instruction);
  for (size_t index = 0; index < operands_.size(); ++index) {
    const WrittenOperand& written = operands_[index];
    Operand& operand = instruction.operand(index);
    const ValueType type = operand_type(instruction, index);
    if (written.has_modifiers()) set_source_modifiers(cursor, instruction, index);

    if (written.is_undefined) {
      const RegClass implied =
          instruction.is_phi() && !results_.empty() ? instruction.definition().reg_class() : rc::v1;
      operand = Operand::undefined(written.value.written_class ? written.value.written_class->reg_class : implied);
    } else if (!written.constant) {
      operand = make_operand(written.value, type);
      if (written.value.temp && !temps_.is_defined(written.value.temp))
        forward_uses_.push_back({&operand, written.value, type});
    } else if (!is_vector) {
      unsigned bytes = implied_constant_bytes(instruction, index, target);
      // A machine instruction's literal is a dword, however little of it is read. Mesa's spelling shows which it kept.
      if (bytes < 4 && !instruction.is_pseudo())
        bytes = written.constant->kind == WrittenConstant::Kind::Hex && written.constant->hex_digits != 4 ? 4 : 2;
      operand = make_constant(cursor, *written.constant, bytes, type, target);
    }
  }
  if (is_vector) size_vector_constants(cursor, instruction);
}

void InstructionParser::set_source_modifiers(Cursor& cursor, Instruction& instruction, size_t index) const {
  const WrittenOperand& written = operands_[index];
  const Location place = written.value.place;
  if (!instruction.is_valu() || instruction.format() == Format::Vopd || index >= 3)
    return cursor.fail_at(place, "this operand of {} takes no modifiers", instruction.name());
  const bool is_mix = instruction.has(Trait::Mix);
  const bool is_packed = instruction.format() == Format::Vop3p && !is_mix;
  if (is_packed && (written.abs || written.high_half))
    return cursor.fail_at(place, "packed math has no abs, and chooses halves with '.xx', '.yx' or '.yy'");
  if (!is_packed && (written.swizzle || written.negated_half))
    return cursor.fail_at(place, "only packed math treats two halves separately; use hi() to read the upper one");

  ValuFields& valu = instruction.valu();
  const auto set = [&](uint8_t& mask, bool value) { mask = (mask & ~(1 << index)) | value << index; };
  if (is_packed) {
    const uint8_t swizzle = written.swizzle.value_or(0b10);
    set(valu.opsel, swizzle & 1);
    set(valu.opsel_hi, swizzle & 2);
    set(valu.neg, written.neg != (written.negated_half == false));
    set(valu.abs, written.neg != (written.negated_half == true));
    return;
  }
  set(valu.neg, written.neg);
  set(valu.abs, written.abs);
  set(valu.opsel, written.high_half == true);
  if (is_mix) set(valu.opsel_hi, written.high_half.has_value());
}

void InstructionParser::size_vector_constants(Cursor& cursor, Instruction& instruction) const {
  const auto make_all = [&](auto bytes_of_next) {
    for (size_t index = 0; index < operands_.size(); ++index)
      if (const std::optional<WrittenConstant>& written = operands_[index].constant)
        instruction.operand(index) =
            make_constant(cursor, *written, bytes_of_next(*written), ValueType::Any, program_.target);
  };
  if (cursor.accept("constant_bytes")) {
    return make_all([&, separator = ":"](const WrittenConstant&) mutable {
      cursor.expect(std::exchange(separator, ","));
      constexpr std::string_view sizes[] = {"1", "2", "4", "8"};
      return 1U << cursor.one_of(sizes, "size");
    });
  }
  make_all([](const WrittenConstant& written) { return written.spelt_bytes(); });
  const std::vector<uint8_t> sizes = implied_part_bytes(instruction);
  make_all([next = sizes.begin()](const WrittenConstant&) mutable { return *next++; });
}

}  // namespace aco
