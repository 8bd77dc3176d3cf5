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

struct RuleRange {
  uint16_t first = 0;
  uint16_t count = 0;
};

constexpr auto rules_by_root = [] {
  std::array<RuleRange, opcode_count> ranges;
  for (size_t i = std::size(rules); i-- > 0;) {
    RuleRange& range = ranges[static_cast<unsigned>(rules[i].pattern->opcode)];
    range = {static_cast<uint16_t>(i), static_cast<uint16_t>(range.count + 1)};
  }
  return ranges;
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
  const bool is_field = instruction.is(p_extract) || instruction.is(p_insert);
  if (!is_field && rules_by_root[static_cast<unsigned>(canonical_opcode(instruction.opcode()))].count == 0)
    return false;
  std::optional<Expression> root = canonical_expression(facts, instruction);
  if (!root || !instruction.definition().is_temp() || instruction.writes_exec()) return false;

  // Rules try the first source first, and an operation with one reader is sure to go away.
  if (root->info().commuted == root->opcode && facts.uses_of((*root)[0].operand) > 1 &&
      facts.uses_of((*root)[1].operand) == 1)
    std::swap((*root)[0], (*root)[1]);

  std::array<Opcode, 4> makers{};
  for (size_t i = 0; i < root->count; ++i) {
    const Instruction* definer = facts.definer_of((*root)[i].operand);
    const bool is_shift = definer && (definer->is(p_extract) || definer->is(p_insert));
    const std::optional<Expression> shift = is_shift ? canonical_expression(facts, *definer) : std::nullopt;
    makers[i] = shift ? shift->opcode : definer ? canonical_opcode(definer->opcode()) : none;
  }

  Conditions match(editor, *root);
  const RuleRange range = rules_by_root[static_cast<unsigned>(root->opcode)];
  return std::ranges::any_of(all_rules().subspan(range.first, range.count), [&](const Rule& rule) {
    return (rule.inner_opcode == none || rule.inner_opcode == makers[rule.inner_source]) &&
           match.matches(rule.pattern) && (!rule.check || (match.*rule.check)()) && rewrite(editor, rule, match, *root);
  });
}

}  // namespace aco::opt
