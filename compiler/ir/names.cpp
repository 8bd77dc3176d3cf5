#include "compiler/ir/names.h"

#include <charconv>

namespace aco {
namespace {

constexpr NamedRegister registers[] = {
    {"vcc", reg::vcc, 8},   {"vcc_lo", reg::vcc, 4},   {"vcc_hi", reg::vcc_hi, 4},
    {"exec", reg::exec, 8}, {"exec_lo", reg::exec, 4}, {"exec_hi", reg::exec_hi, 4},
    {"m0", reg::m0, 4},     {"null", reg::null, 0},    {"scc", reg::scc, 4},
};

}  // namespace

std::span<const NamedRegister> named_registers() { return registers; }

void append_number(std::string& text, int64_t number) {
  char digits[24];
  text.append(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
}

void append_name(std::string& text, RegClass reg_class) {
  if (reg_class.is_linear_vgpr()) text += 'l';
  text += reg_class.is_sgpr() ? 's' : 'v';
  append_number(text, reg_class.is_subdword() ? reg_class.bytes() : reg_class.dwords());
  if (reg_class.is_subdword()) text += 'b';
}

void append_name(std::string& text, RegRange range) {
  const PhysReg first = range.first;
  if (first >= reg::vcc && !first.is_vgpr()) {
    for (const NamedRegister& named : registers) {
      if (named.reg != first || (named.bytes && named.bytes != range.bytes)) continue;
      text += named.name;
      return;
    }
  }
  // The numbers count the value's dwords, wherever in the first it starts.
  const unsigned dwords = divide_rounding_up(range.bytes, 4);
  text += first.is_vgpr() ? "v[" : "s[";
  append_number(text, first.number());
  if (dwords > 1) {
    text += '-';
    append_number(text, first.number() + dwords - 1);
  }
  text += ']';
  if (first.byte() || range.bytes % 4) {
    text += '[';
    append_number(text, int64_t{8} * first.byte());
    text += ':';
    append_number(text, int64_t{8} * (first.byte() + range.bytes));
    text += ']';
  }
}

void append_name(std::string& text, const Program& program, TempId temp) {
  text += '%';
  if (const std::string_view name = program.name_of(temp); !name.empty())
    text += name;
  else
    append_number(text, temp ? temp.index() : 0);
}

void append_name(std::string& text, const Block& block) {
  if (!block.name.empty()) {
    text += block.name;
    return;
  }
  text += "BB";
  append_number(text, block.number);
}

}  // namespace aco
