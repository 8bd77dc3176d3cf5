// Applies the first row of the table that matches the current instruction.
#include "compiler/opt/peephole/rules.h"

#include <algorithm>

#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/masks.h"
#include "compiler/opt/peephole/match.h"
#include "compiler/opt/peephole/sources.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {

using enum Opcode;
using enum ValueType;
using enum Feature;

// `class Conditions : public Match`, and `constexpr Rule rules[]`.
#include "compiler/opt/rule_tables.inc"

namespace {

Opcode maker_of(const Facts& facts, Operand operand) {
  if (!operand.is_temp()) return operand.is_constant() ? constant_maker : none;
  const Fact& fact = facts[operand.temp()];
  return fact.is_constant() ? constant_maker : fact.maker;
}

/// The rows for one opcode.
struct Root {
  uint16_t first = 0;
  uint16_t count = 0;
  /// Each row wants a source that one of these makes, unless `takes_any`.
  OpcodeSet makers{};
  bool takes_any = false;
};

constexpr size_t root_count = [] {
  size_t count = 1;
  for (size_t i = 1; i < std::size(rules); ++i)
    count += rules[i].pattern->opcode != rules[i - 1].pattern->opcode;
  return count;
}();

struct RuleIndex {
  std::array<uint8_t, opcode_count> root_numbers{};  ///< By any opcode; 0 for one with no rows.
  std::array<Root, root_count + 1> roots;
};
static_assert(root_count <= UINT8_MAX);

constexpr RuleIndex rule_index = [] {
  RuleIndex index;
  uint8_t last = 0;
  for (size_t row = 0; row < std::size(rules); ++row) {
    uint8_t& number = index.root_numbers[static_cast<unsigned>(rules[row].pattern->opcode)];
    if (number == 0) index.roots[number = ++last].first = static_cast<uint16_t>(row);
    Root& root = index.roots[number];
    ++root.count;
    // An operation is rarer than a constant, so it tells more.
    Opcode telling = none;
    for (const Opcode maker : rules[row].makers)
      if (maker != none && (telling == none || telling == constant_maker)) telling = maker;
    if (telling == none)
      root.takes_any = true;
    else
      root.makers = root.makers | OpcodeSet{telling};
  }
  for (unsigned opcode = 0; opcode < opcode_count; ++opcode)
    index.root_numbers[opcode] =
        index.root_numbers[static_cast<unsigned>(canonical_opcode(static_cast<Opcode>(opcode)))];
  return index;
}();

/// Whether scc says that the result is not zero.
bool tests_result(Opcode opcode) {
  static constexpr OpcodeSet shifts{s_lshl_b32, s_lshr_b32, s_ashr_i32, s_bfe_u32, s_bfe_i32, s_abs_i32, s_absdiff_i32};
  return is_bitwise(opcode) || shifts.contains(opcode);
}

bool rewrite_as_copy(Editor& editor, const Rule& rule, const Match& match, const Expression& root) {
  const Definition result = editor.current().definition();
  const std::optional<Source> source = match.source_for(*rule.result, root.info().definitions()[0].type);
  if (!source || !source->is_plain() || root.has_output_modifier() || source->operand.bytes() != result.bytes())
    return false;
  // Only an instruction with f64 operands takes a literal as the upper half.
  if (source->operand.is_literal() && result.bytes() == 8) return false;
  return (result.is_vgpr() || !source->operand.is_vgpr()) && editor.replace_with_copy(rule.name, source->operand);
}

bool rewrite(Editor& editor, const Rule& rule, const Match& match, const Expression& root) {
  const Opcode opcode = rule.result->opcode;
  const auto results = editor.current().definitions();
  const bool keeps_flag = tests_result(editor.current().opcode()) && opcode != none && tests_result(opcode);
  if (results.size() > 1 && !editor.facts().is_unused(results[1]) && !keeps_flag) return false;
  if (rule.result->kind != RuleNode::Kind::Operation) return rewrite_as_copy(editor, rule, match, root);
  // Saturating integer arithmetic does not regroup.
  if (root.has_output_modifier() && !is_float(root.info().definitions()[0].type)) return false;

  Expression expression = root;
  expression.opcode = opcode;
  expression.count = expression.info().operand_count;
  for (size_t i = 0; i < expression.count; ++i) {
    const std::optional<Source> source = match.source_for(rule.result[1 + i], expression.type_of(i));
    if (!source) return false;
    expression[i] = *source;
    if (source->operand.is_temp())
      expression[i].operand.set_reg(expression.info().operands()[i].place == Place::Scc ? reg::scc : PhysReg());
  }
  if (const unsigned moves = count_needed_moves(editor.facts(), expression); moves && moves > match.needed_moves())
    return false;
  if (!editor.replace(rule.name, expression)) return false;
  Definition& result = editor.current().definition();
  result.set(DefinitionFlag::NoUnsignedWrap, false);
  result.set(match.flags());
  return true;
}

}  // namespace

std::span<const Rule> all_rules() { return rules; }

bool apply_rules(Editor& editor) {
  const Facts& facts = editor.facts();
  const Instruction& instruction = editor.current();
  const Opcode opcode = is_field(instruction) ? canonical_opcode(instruction) : instruction.opcode();
  const Root& rows = rule_index.roots[rule_index.root_numbers[static_cast<unsigned>(opcode)]];
  const auto is_wanted = [&](Operand operand) {
    const Opcode maker = maker_of(facts, operand);
    return maker != none && rows.makers.contains(maker);
  };
  if (rows.count == 0 || (!rows.takes_any && std::ranges::none_of(instruction.operands(), is_wanted))) return false;
  std::optional<Expression> root = canonical_expression(facts, instruction);
  if (!root || !instruction.definition().is_temp() || instruction.writes_exec()) return false;

  // Rules try the first source first, and an operation with one reader is sure to go away.
  if (root->info().commuted == root->opcode && facts.uses_of((*root)[0].operand) > 1 &&
      facts.uses_of((*root)[1].operand) == 1)
    std::swap((*root)[0], (*root)[1]);

  const Chip& chip = editor.target().chip();
  Makers makers{none, none, none};
  for (size_t i = 0; i < std::min<size_t>(root->count, makers.size()); ++i)
    makers[i] = maker_of(facts, (*root)[i].operand);

  for (const Rule& rule : all_rules().subspan(rows.first, rows.count)) {
    const auto fits = [&](size_t i) { return rule.makers[i] == makers[i] || rule.makers[i] == none; };
    if (!fits(0) || !fits(1) || !fits(2)) continue;
    if (rule.result->opcode != none && !is_available(spelling_on(chip, rule.result->opcode), chip)) continue;
    Conditions match(editor, *root);
    if (match.matches(rule.pattern) && (!rule.check || (match.*rule.check)()) && rewrite(editor, rule, match, *root))
      return true;
  }
  return false;
}

}  // namespace aco::opt
