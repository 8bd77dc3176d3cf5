#include "compiler/opt/peephole/editor.h"

#include <algorithm>

namespace aco::opt {

Instruction& Editor::make(Opcode opcode, std::initializer_list<Definition> results, std::span<const Operand> operands) {
  Instruction& instruction =
      Instruction::create(facts_.program().arena(), opcode, results.size(), operands.size(), current_->line());
  std::ranges::copy(results, instruction.definitions().begin());
  std::ranges::copy(operands, instruction.operands().begin());
  return instruction;
}

void Editor::add_prelude(Instruction& instruction) {
  facts_.trade_reads({}, instruction.operands());
  preludes_.push_back(&instruction);
  has_changed_ = true;
}

void Editor::set_current(Instruction& replacement) {
  facts_.trade_reads(current_->operands(), replacement.operands());
  current_ = &replacement;
  note_change();
}

void Editor::set_operand(size_t index, Operand operand) {
  facts_.trade_reads({&current_->operand(index), 1}, {&operand, 1});
  current_->operand(index) = operand;
  sources_ |= facts_.origins_of(operand);
  has_changed_ = true;
}

bool Editor::replace_operand(std::string_view rule, size_t index, Operand operand) {
  if (!allow(rule)) return false;
  set_operand(index, operand);
  return true;
}

bool Editor::replace_with_copy(std::string_view rule, Operand source) {
  if (!allow(rule)) return false;
  if (source.is_temp()) source = {source.temp(), source.reg_class()};
  set_current(make(Opcode::p_parallelcopy, {current_->definition()}, {&source, 1}));
  return true;
}

bool Editor::replace(std::string_view rule, Expression expression) {
  if (!make_encodable(expression, target()) || !allow(rule)) return false;
  const std::span<const Slot> slots = expression.info().definitions();
  const auto results = current_->definitions();
  const bool keeps_results = expression.opcode == current_->opcode() || expression.opcode == current_->info().commuted;
  if (keeps_results && expression.count == current_->operands().size()) {
    std::array<Operand, 4> old_operands;
    std::ranges::copy(current_->operands(), old_operands.begin());
    write_into(*current_, expression);
    facts_.trade_reads(std::span(old_operands).first(expression.count), current_->operands());
    note_change();
    return true;
  }

  Instruction& replacement = Instruction::create(facts_.program().arena(), expression.opcode, slots.size(),
                                                 expression.count, current_->line());
  write_into(replacement, expression);
  replacement.definition() = results[0];
  if (slots.size() > 1) {
    const bool is_flag = slots[1].place == Place::Scc;
    const bool has_one = results.size() > 1 && (results[1].reg() == reg::scc) == is_flag;
    replacement.definition(1) = has_one   ? results[1]
                                : is_flag ? facts_.add_temp(rc::s1, reg::scc)
                                          : facts_.add_temp(facts_.program().lane_mask());
  }
  set_current(replacement);
  return true;
}

std::optional<uint64_t> constant_of(const Facts& facts, const Source& source, ValueType type) {
  std::optional<uint64_t> bits = facts.constant_of(source.operand, type);
  const unsigned width = 8 * bytes_of(type, facts.target());
  if (!bits || width == 0 || width > 64) return std::nullopt;
  if (source.operand.is_constant() && source.opsel) return std::nullopt;
  if (!source.operand.is_constant() && 8 * source.operand.bytes() < width + (source.opsel ? 16 : 0))
    return std::nullopt;
  const bool is_misread = type == ValueType::I16 && source.operand.is_constant() && !source.operand.is_literal() &&
                          source.operand.code() >= constant_code::first_float;
  if (is_misread) return std::nullopt;
  const uint64_t sign = uint64_t{1} << (width - 1);
  *bits = *bits >> (source.opsel ? 16 : 0) & low_bits(width);
  return (*bits & ~(source.abs ? sign : 0)) ^ (source.neg ? sign : 0);
}

}  // namespace aco::opt
