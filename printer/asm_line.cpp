#include "printer/asm_line.h"

#include <algorithm>
#include <charconv>

#include "compiler/ir/names.h"

namespace aco {
namespace {

using enum Level;

/// A pair's halves add `_lo` and `_hi` to its name.
struct SpecialRegister {
  std::string_view name;
  uint8_t index;
  bool is_pair;
  LevelRange levels = {};
};

constexpr SpecialRegister special_registers[] = {
    {"vcc", 106, true},
    {"exec", 126, true},
    {"m0", 124, false},
    {"null", 125, false},
    {"flat_scratch", 104, true, {Gfx7, Gfx7}},
    {"flat_scratch", 102, true, {Gfx8, Gfx9}},
    {"xnack_mask", 104, true, {Gfx8, Gfx9}},
    {"tba", 108, true, {Gfx6, Gfx8}},
    {"tma", 110, true, {Gfx6, Gfx8}},
    {"src_shared_base", 235, false},
    {"src_shared_limit", 236, false},
    {"src_private_base", 237, false},
    {"src_private_limit", 238, false},
    {"src_pops_exiting_wave_id", 239, false},
    {"src_vccz", 251, false},
    {"src_execz", 252, false},
    {"src_scc", 253, false},
    {"src_lds_direct", 254, false},
};

constexpr unsigned first_special_register = 102;
constexpr unsigned first_trap_temporary(Level level) { return level >= Gfx9 ? 108 : 112; }

constexpr std::string_view inline_floats[] = {"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"};

}  // namespace

void append_hex(std::string& text, uint32_t number, unsigned digits) {
  char buffer[8];
  const auto length = static_cast<unsigned>(std::to_chars(buffer, std::end(buffer), number, 16).ptr - buffer);
  text.append("0x").append(std::max(digits, length) - length, '0').append(buffer, length);
}

bool is_register_name(std::string_view word) {
  const std::string_view stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
  if (stem == "v" || stem == "s" || stem == "a" || stem == "acc" || stem == "ttmp" || word == "off") return true;
  if (word.ends_with("_lo") || word.ends_with("_hi")) word.remove_suffix(3);
  return word == "pc" || std::ranges::any_of(special_registers, [&](const SpecialRegister& special) {
           return special.name == word || (special.name.starts_with("src_") && special.name.substr(4) == word);
         });
}

void AsmLine::mnemonic(Opcode opcode, std::string_view suffix) {
  text_.append(llvm_name_of(opcode, target_.chip())).append(suffix);
  has_operands_ = false;
}

AsmLine& AsmLine::next() {
  text_ += has_operands_ ? ", " : " ";
  has_operands_ = true;
  return *this;
}

AsmLine& AsmLine::text(std::string_view piece) {
  text_ += piece;
  return *this;
}

AsmLine& AsmLine::number(int64_t number) {
  append_number(text_, number);
  return *this;
}

AsmLine& AsmLine::hex(uint32_t number) {
  append_hex(text_, number);
  return *this;
}

AsmLine& AsmLine::registers(PhysReg first, unsigned dwords) {
  std::string_view bank = first.is_vgpr() ? "v" : "s";
  unsigned start = first.number();
  if (!first.is_vgpr() && start >= first_special_register) {
    for (const SpecialRegister& special : special_registers) {
      const bool is_high = special.is_pair && start == special.index + 1U;
      if ((start != special.index && !is_high) || !special.levels.contains(level())) continue;
      if (special.is_pair && dwords > 2) give_up();
      return text(special.name).text(is_high ? "_hi" : special.is_pair && dwords == 1 ? "_lo" : "");
    }
    if (start >= first_trap_temporary(level())) {
      bank = "ttmp";
      start -= first_trap_temporary(level());
    }
  }
  text(bank);
  return dwords == 1 ? number(start) : text("[").number(start).text(":").number(start + dwords - 1).text("]");
}

bool AsmLine::looks_inline(Operand operand, ValueType type) const {
  if (!operand.is_literal()) return false;
  const auto is_inline = [&](uint64_t bits, unsigned bytes) {
    return code_of_constant(bits, bytes, target_.has(Feature::InlineInverseTwoPi)) != constant_code::literal;
  };
  const uint32_t bits = operand.bits();
  switch (type) {
  case ValueType::F64: return is_inline(bits, 8) || is_inline(uint64_t{bits} << 32, 8);
  case ValueType::I64: return is_inline(bits, 8);
  case ValueType::I16:
  case ValueType::F16:
  case ValueType::I16x2:
  case ValueType::F16x2: return is_inline(bits, 4) || (bits <= UINT16_MAX && is_inline(bits, 2));
  default: return is_inline(bits, 4);
  }
}

void AsmLine::constant(Operand operand, ValueType type) {
  const unsigned code = operand.code();
  if (operand.is_literal()) {
    if ((type == ValueType::I16 || type == ValueType::F16) && operand.bits() > UINT16_MAX) give_up();
    if (looks_inline(operand, type))
      text("lit(").hex(operand.bits()).text(")");
    else
      hex(operand.bits());
  } else if (code < constant_code::first_float) {
    number(static_cast<int64_t>(inline_constant_bits(code, 8)));
  } else {
    text(inline_floats[code - constant_code::first_float]);
    if (code == constant_code::inverse_two_pi && bytes_of(type, target_) == 8) text("309189532");
  }
}

AsmLine& AsmLine::value(Operand operand, ValueType type) {
  if (operand.is_undefined()) return text("0");
  if (operand.is_constant()) {
    constant(operand, type);
    return *this;
  }
  return registers(operand.reg(),
                   type == ValueType::Any ? operand.dwords() : divide_rounding_up(bytes_of(type, target_), 4));
}

AsmLine& AsmLine::vgprs(Operand operand, unsigned dwords) {
  return registers(operand.is_undefined() ? PhysReg::vgpr(0) : operand.reg(), dwords);
}

AsmLine& AsmLine::value_or_off(Operand operand) { return operand.is_undefined() ? text("off") : value(operand); }

void AsmLine::flag(std::string_view name, bool is_set) {
  if (is_set) text(" ").text(name);
}

void AsmLine::setting(std::string_view name, int64_t value, int64_t assumed) {
  if (value != assumed) text(" ").text(name).text(":").number(value);
}

void AsmLine::list(std::string_view name, uint32_t bits, unsigned count, unsigned width) {
  text(" ").text(name).text(":");
  for (unsigned i = 0; i < count; ++i)
    text(i ? "," : "[").number(static_cast<int64_t>(bits >> (i * width) & low_bits(width)));
  text("]");
}

}  // namespace aco
