#include "printer/ir_printer.h"

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "compiler/ir/names.h"
#include "compiler/nir/module.h"
#include "compiler/syntax/constant_width.h"
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/modifiers.h"
#include "printer/directives.h"
#include "printer/nir_printer.h"
#include "printer/part_printer.h"

namespace aco {
namespace {

void append_hex(std::string& text, uint32_t value, size_t least_digits) {
  char digits[8];
  const size_t count = std::to_chars(digits, std::end(digits), value, 16).ptr - digits;
  if (count < least_digits) text.append(least_digits - count, '0');
  text.append(digits, count);
}

class InstructionPrinter {
public:
  InstructionPrinter(std::string& text, const Program& program, const Instruction& instruction)
      : text_(text), program_(program), instruction_(instruction) {}

  void print() {
    const std::span<const Definition> results = instruction_.definitions();
    const size_t operand_count = instruction_.operands().size();
    if (instruction_.format() == Format::Vopd && results.size() == 2) {
      const size_t x_count = std::min(instruction_.info().operands().size(), operand_count);
      print_operation(results.first(1), instruction_.opcode(), 0, x_count);
      text_ += " ::";
      print_operation(results.last(1), instruction_.valu().opcode_y, x_count, operand_count);
      return;
    }
    print_operation(results, instruction_.opcode(), 0, operand_count);
    if (instruction_.is_branch()) print_targets();
    if (gathers_vector(instruction_)) print_part_sizes();
    print_modifiers(text_, instruction_, program_.target);
  }

private:
  void print_operation(std::span<const Definition> results, Opcode opcode, size_t first_operand, size_t end_operand) {
    for (const Definition& result : results) {
      print_definition(result);
      text_ += &result == &results.back() ? " = " : ", ";
    }
    text_ += name_of(opcode);
    for (size_t index = first_operand; index < end_operand; ++index) {
      text_ += index == first_operand ? " " : ", ";
      if (instruction_.is_valu() && index < 3)
        print_modified_operand(index);
      else
        print_operand(instruction_.operand(index));
    }
  }

  void print_class(RegClass reg_class) {
    append_name(text_ += ' ', reg_class);
    text_ += ": ";
  }

  void print_flag(std::string_view name) { text_.append("(").append(name).append(")"); }

  template <typename Value>
  void print_value(Value value) {
    append_name(text_, program_, value.temp());
    if (value.has_reg()) append_name(text_ += ':', value.range());
  }

  void print_definition(Definition result) {
    print_class(result.reg_class());
    if (!result.flags().empty()) print_definition_flags(result.flags());
    print_value(result);
  }

  void print_definition_flags(Flags<DefinitionFlag> flags) {
    using enum DefinitionFlag;
    const auto name = [&](DefinitionFlag flag) {
      return flags.has(flag) ? keywords::definition_flags[static_cast<unsigned>(flag)] : "";
    };
    if (flags.has(Precise)) print_flag(name(Precise));
    if (flags.has_any({PreserveSignedZero, PreserveInfinity, PreserveNan})) {
      text_.append("(").append(name(PreserveSignedZero)).append(name(PreserveInfinity)).append(name(PreserveNan));
      text_.append(keywords::preserve_suffix).append(")");
    }
    for (const DefinitionFlag flag : {NoUnsignedWrap, NoCse, Kill})
      if (flags.has(flag)) print_flag(name(flag));
  }

  void print_constant(Operand constant) {
    if (constant.is_literal() || constant.bytes() == 1)
      append_hex(text_ += "0x", constant.bits(), constant.bytes() < 4 ? 2 * constant.bytes() : 1);
    else if (constant.code() >= constant_code::first_float)
      text_ += keywords::inline_floats[constant.code() - constant_code::first_float];
    else
      append_number(text_, sign_extend(inline_constant_bits(constant.code(), 4), 32));
  }

  void print_operand(Operand operand) {
    if (operand.is_constant()) return print_constant(operand);
    if (operand.is_undefined() || needs_class(operand)) print_class(operand.reg_class());
    if (operand.is_undefined()) {
      text_ += "undef";
      return;
    }
    using enum OperandFlag;
    if (!operand.flags().empty())
      for (const OperandFlag flag : {LateKill, Is16Bit, Is24Bit, Kill})
        if (operand.has(flag)) print_flag(keywords::operand_flags[static_cast<unsigned>(flag)]);
    print_value(operand);
  }

  /// A bare register does not show that it is linear, which matters until copies are lowered. Nor does a temporary
  /// once its phi is gone.
  bool needs_class(Operand operand) const {
    const bool has_definition = operand.is_temp() && program_.form != Form::OutOfSsa;
    return operand.reg_class().is_linear_vgpr() && !has_definition && program_.form != Form::Hardware;
  }

  void print_modified_operand(size_t index) {
    const ValuFields& valu = instruction_.valu();
    const Operand operand = instruction_.operand(index);
    const auto bit = [&](uint8_t mask) { return (mask >> index & 1) != 0; };
    const bool is_mix = instruction_.has(Trait::Mix);
    const bool is_packed = instruction_.format() == Format::Vop3p && !is_mix;
    const bool neg = bit(valu.neg) && (!is_packed || bit(valu.abs));
    const bool abs = bit(valu.abs) && !is_packed;
    const bool half =
        is_mix ? bit(valu.opsel_hi) : bit(valu.opsel) && !is_packed && !has_lane_flags_in_opsel(instruction_);

    if (neg) text_ += operand.is_constant() ? "neg(" : "-";
    if (abs) text_ += '|';
    if (half) text_ += bit(valu.opsel) ? "hi(" : "lo(";
    print_operand(operand);
    if (half) text_ += ')';
    if (abs) text_ += '|';
    if (is_packed && (bit(valu.opsel) || !bit(valu.opsel_hi)))
      text_.append(bit(valu.opsel) ? ".y" : ".x").append(bit(valu.opsel_hi) ? "y" : "x");
    if (is_packed && bit(valu.neg) != bit(valu.abs)) text_ += bit(valu.neg) ? "*[-1,1]" : "*[1,-1]";
    if (neg && operand.is_constant()) text_ += ')';
  }

  void print_targets() {
    const char* separator = instruction_.is_pseudo() ? " " : " block:";
    for (const BlockId destination : instruction_.branch().targets) {
      if (destination) append_name(text_ += separator, program_.blocks[destination]);
      separator = ", ";
    }
  }

  void print_part_sizes() {
    std::vector<uint8_t> sizes;
    for (const Operand operand : instruction_.operands())
      if (operand.is_constant()) sizes.push_back(static_cast<uint8_t>(operand.bytes()));
    if (sizes.empty() || sizes == implied_part_bytes(instruction_)) return;
    for (size_t i = 0; i < sizes.size(); ++i)
      append_number(text_ += i ? "," : " constant_bytes:", sizes[i]);
  }

  std::string& text_;
  const Program& program_;
  const Instruction& instruction_;
};

void print_block(std::string& text, const Program& program, const Block& block, const Commentator* commentator) {
  const auto print_list = [&](std::string_view title, const BlockList& list) {
    text += title;
    for (const BlockId pred : list) {
      append_name(text, program.blocks[pred]);
      text += ", ";
    }
  };
  append_name(text, block);
  text += block.name.empty() ? "\n" : ":\n";
  print_list("/* logical preds: ", block.logical_preds);
  print_list("/ linear preds: ", block.linear_preds);
  text += "/ kind: ";
  for (unsigned kind = 0; kind < std::size(keywords::block_kinds); ++kind)
    if (block.is(static_cast<BlockKind>(kind))) text.append(keywords::block_kinds[kind]).append(", ");
  text += "*/\n";
  if (commentator) commentator->comment_on_block(text, block);
  for (size_t i = 0; i < block.instructions.size(); ++i) {
    const size_t line_start = text.size();
    print_instruction(text += '\t', program, *block.instructions[i]);
    if (commentator) {
      constexpr size_t comment_column = 72;
      text.resize(std::max(text.size(), line_start + comment_column), ' ');
      text.append(" ; ").append(commentator->comment_on_instruction(block, i));
    }
    text += '\n';
  }
}

/// Merged shaders and joined parts may each bring the same name. Only its first value can keep it in a text.
std::optional<Program> with_unique_names(const Program& program) {
  std::optional<Program> renamed;
  std::unordered_set<std::string_view> taken;
  for (size_t index = 0; index < program.temp_count(); ++index) {
    const std::string_view name = program.name_of(TempId(index));
    if (name.empty() || taken.insert(name).second) continue;
    if (!renamed) renamed = program.clone();
    renamed->set_name(TempId(index), {});
  }
  return renamed;
}

}  // namespace

void print_instruction(std::string& text, const Program& program, const Instruction& instruction) {
  InstructionPrinter(text, program, instruction).print();
}

void print_program(std::string& text, const Program& program, const Commentator* commentator) {
  if (nir::module_of(program)) return print_nir(text, program);
  print_directives(text, program);
  if (const part::Description* description = part::description_of(program)) return print_part(text, *description);
  if (commentator) commentator->comment_on_program(text);
  const std::optional<Program> renamed = with_unique_names(program);
  for (const Block& block : program.blocks)
    print_block(text, renamed ? *renamed : program, block, commentator);
  print_constant_data(text, program.constant_data);
}

}  // namespace aco
