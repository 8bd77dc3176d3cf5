#include "compiler/verify/reporter.h"

namespace aco::verify {

std::string Reporter::name(Operand value) const {
  if (value.is_undefined()) return "undef";
  if (value.is_literal()) return fmt::format("{:#x}", value.bits());
  if (value.is_constant()) {
    constexpr std::string_view floats[] = {"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "1/(2*PI)"};
    if (value.code() >= constant_code::first_float)
      return std::string(floats[value.code() - constant_code::first_float]);
    return std::to_string(sign_extend(inline_constant_bits(value.code(), 8), 64));
  }
  // Out of SSA, a temporary is only a comment.
  const bool by_register = value.has_reg() && (!value.is_temp() || program_.form > Form::Allocated);
  return by_register ? spell(value.range()) : spell(program_, value.temp());
}

bool Reporter::report(Location location, std::string anchor, fmt::string_view text, fmt::format_args args) {
  if (is_full()) return false;
  if (diagnostics_.error_count() - earlier_errors_ == error_limit)
    diagnostics_.error(location, "too many errors; the rest are not shown");
  else
    diagnostics_.report(Severity::Error, location, text, args).at(std::move(anchor));
  return false;
}

std::string Reporter::anchor_of(const Instruction& instruction, Operand value) const {
  // A small number is likely to occur earlier in the line, as part of something else.
  return value.is_constant() && !value.is_literal() ? std::string(instruction.name()) : name(value);
}

Location Reporter::location_of(const Block& block) {
  return block.line != 0 || block.instructions.empty() ? Location{block.line} : block.instructions[0]->location();
}

}  // namespace aco::verify
