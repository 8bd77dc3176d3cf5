// Booleans. Selection makes every one a lane mask, and a uniform one is better kept in scc.

#include <algorithm>

#include "compiler/ir/opcode_set.h"
#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/masks.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {
namespace {

using enum Opcode;

/// A value that is read as scc, and whether it says the opposite of what was asked.
struct Condition {
  TempId flag;
  bool is_inverted = false;
};

bool is_defined_in_scc(const Facts& facts, TempId flag) {
  const Instruction* definer = facts[flag].definer;
  const auto is_in_scc = [&](Definition result) { return result.temp() == flag && result.reg() == reg::scc; };
  return definer && std::ranges::any_of(definer->definitions(), is_in_scc);
}

/// Any SGPR can be read as scc, but only one that is 0 or 1 can stand for the value that scc then has.
bool is_boolean(const Facts& facts, TempId flag) {
  return is_defined_in_scc(facts, flag) || leading_zeros(facts, {flag, rc::s1}) >= 31;
}

/// For a value that a select makes 0 on one side, and not 0 on the other.
std::optional<Condition> selector_of(const Facts& facts, const Instruction& select) {
  const std::optional<uint64_t> chosen = facts.constant_of(select.operand(0));
  const std::optional<uint64_t> other = facts.constant_of(select.operand(1));
  if (!chosen || !other || (*chosen == 0) == (*other == 0) || !select.operand(2).is_temp()) return std::nullopt;
  return Condition{select.operand(2).temp(), *chosen == 0};
}

/// The condition under which a uniform mask is set.
std::optional<Condition> condition_of(const Facts& facts, Operand mask) {
  const Instruction* definer = facts.look_through(mask);
  if (!definer || !facts[mask.temp()].is_uniform_mask) return std::nullopt;
  if (is_scalar_select(*definer)) return selector_of(facts, *definer);
  if (definer->operands().size() == 1) {
    const Instruction* inner = facts.look_through(definer->operand(0));
    if (inner && inner->operands().size() > 1) {
      if (const std::optional<Condition> negated = condition_of(facts, definer->operand(0)))
        return Condition{negated->flag, !negated->is_inverted};
    }
  }
  return definer->definition(1).is_temp() ? std::optional(Condition{definer->definition(1).temp()}) : std::nullopt;
}

/// An earlier condition that a value of scc only repeats.
std::optional<Condition> origin_of(const Facts& facts, Operand flag) {
  const Instruction* definer = facts.look_through(flag);
  if (!definer) return std::nullopt;
  if (const TempId last = definer->definitions().back().temp(); last != flag.temp()) {
    // Logic sets scc if its result is not zero.
    static constexpr OpcodeSet logic{s_and_b32, s_or_b32, s_xor_b32, s_andn2_b32};
    return last && logic.contains(definer->opcode()) ? std::optional(Condition{last}) : std::nullopt;
  }
  // With no lane active the two differ, but then no lane sees which way the wave goes.
  if (const Operand* mask = anded_with_exec(*definer, facts.target())) return condition_of(facts, *mask);
  const Opcode opcode = canonical_opcode(definer->opcode());
  if (opcode == s_not_b32 || opcode == s_not_b64) {
    const std::optional<Condition> negated = condition_of(facts, definer->operand(0));
    return negated ? std::optional(Condition{negated->flag, !negated->is_inverted}) : std::nullopt;
  }
  if (opcode != s_cmp_lg_u32 && opcode != s_cmp_eq_u32) return std::nullopt;
  for (size_t i = 0; i < 2; ++i) {
    const Instruction* select = facts.look_through(definer->operand(i));
    if (facts.constant_of(definer->operand(1 - i)) != 0) continue;
    if (const TempId tested = definer->operand(i).temp(); tested && is_boolean(facts, tested))
      return Condition{tested, opcode == s_cmp_eq_u32};
    if (!select || !select->is(s_cselect_b32)) continue;
    if (const std::optional<Condition> selector = selector_of(facts, *select))
      return Condition{selector->flag, selector->is_inverted != (opcode == s_cmp_eq_u32)};
  }
  return std::nullopt;
}

/// A product with a condition is a select, which can then follow the condition to its origin.
void select_for_product(Editor& editor) {
  const Instruction& product = editor.current();
  for (size_t i = 0; i < 2; ++i) {
    const Operand flag = product.operand(i);
    const Instruction* definer = editor.facts().definer_of(flag);
    if (!definer || !definer->is_salu() || definer->definitions().back().temp() != flag.temp() ||
        definer->definitions().back().reg() != reg::scc)
      continue;
    const Source factor{product.operand(1 - i)};
    if (editor.replace("times-condition",
                       {s_cselect_b32, {factor, {Operand::constant(0)}, {{flag.temp(), rc::s1, reg::scc}}}}))
      return;
  }
}

/// A branch with no targets goes to the first successor if its condition is set, whatever its opcode.
void invert_branch(Instruction& branch, const Block& block) {
  auto& targets = branch.branch().targets;
  if (!targets[0]) {
    targets[0] = block.linear_succs[branch.is(p_cbranch_z) ? 1 : 0];
    targets[1] = block.linear_succs[branch.is(p_cbranch_z) ? 0 : 1];
  }
  branch.set_opcode(branch.is(p_cbranch_z) ? p_cbranch_nz : p_cbranch_z);
}

struct ShortComparison {
  Opcode plain;
  Opcode with_signed;
  Opcode with_unsigned;
};
constexpr ShortComparison short_comparisons[] = {
    {s_cmp_eq_u32, s_cmpk_eq_i32, s_cmpk_eq_u32}, {s_cmp_lg_u32, s_cmpk_lg_i32, s_cmpk_lg_u32},
    {s_cmp_gt_i32, s_cmpk_gt_i32, none},          {s_cmp_ge_i32, s_cmpk_ge_i32, none},
    {s_cmp_lt_i32, s_cmpk_lt_i32, none},          {s_cmp_le_i32, s_cmpk_le_i32, none},
    {s_cmp_gt_u32, none, s_cmpk_gt_u32},          {s_cmp_ge_u32, none, s_cmpk_ge_u32},
    {s_cmp_lt_u32, none, s_cmpk_lt_u32},          {s_cmp_le_u32, none, s_cmpk_le_u32},
};

}  // namespace

void forward_condition(Editor& editor) {
  if (editor.current().is(s_mul_i32)) select_for_product(editor);
  Instruction& reader = editor.current();
  if (anded_with_exec(reader, editor.target()) && reader.definition(1).is_temp()) {
    const std::optional<Condition> same = condition_of(editor.facts(), *anded_with_exec(reader, editor.target()));
    if (same && !same->is_inverted && is_boolean(editor.facts(), same->flag) && editor.allow("uniform-condition"))
      editor.facts()[reader.definition(1).temp()].set_twin(same->flag);
  }
  const bool is_branch = reader.is(p_cbranch_z) || reader.is(p_cbranch_nz);
  if ((!is_branch && !is_scalar_select(reader)) || reader.operands().back().reg() != reg::scc) return;
  const size_t index = reader.operands().size() - 1;
  while (const std::optional<Condition> origin = origin_of(editor.facts(), reader.operand(index))) {
    if (!editor.replace_operand("uniform-condition", index, {origin->flag, rc::s1, reg::scc})) return;
    if (!origin->is_inverted) continue;
    if (is_branch)
      invert_branch(reader, editor.facts().program().blocks[editor.facts().block()]);
    else
      std::swap(reader.operand(0), reader.operand(1));
  }
}

bool invert_comparison(Editor& editor) {
  const Facts& facts = editor.facts();
  const Target& target = editor.target();
  const Instruction& negation = editor.current();
  const bool is_not = negation.is(for_lane_mask(target, s_not_b64, s_not_b32));
  const bool is_masked_not =
      negation.is(for_lane_mask(target, s_andn2_b64, s_andn2_b32)) && is_exec(negation.operand(0), target);
  if ((!is_not && !is_masked_not) || !negation.definition().is_temp() || negation.definition().has_reg() ||
      !facts.is_unused(negation.definition(1)))
    return false;

  const Operand mask = negation.operands().back();
  const Instruction* comparison = facts.look_through(mask);
  if (!comparison || comparison->format() != Format::Vopc || comparison->info().inverted == none ||
      comparison->writes_exec() || !facts.is_only_reader(mask) || !facts.has_one_float_mode())
    return false;
  // A comparison gives 0 to inactive lanes.
  if (is_not && facts[negation.definition().temp()].readers.has(Reader::AllLanes)) return false;
  std::optional<Expression> inverse = expression_of(*comparison);
  if (!inverse) return false;
  inverse->opcode = comparison->info().inverted;
  if (!editor.replace("inverted-comparison", *inverse)) return false;
  editor.current().definition().set(comparison->definition().flags());
  return true;
}

bool narrow_logic(Editor& editor) {
  const Facts& facts = editor.facts();
  Instruction& logic = editor.current();
  const Opcode narrow = narrow_form(logic.opcode());
  if (narrow == none || !facts.is_unused(logic.definition())) return false;
  Operand flags[2];
  for (size_t i = 0; i < 2; ++i) {
    const Operand mask = logic.operand(i);
    const std::optional<Condition> condition = condition_of(facts, mask);
    if (!condition || condition->is_inverted || !is_boolean(facts, condition->flag)) return false;
    if (facts.uses_of(mask) > 1 && facts[mask.temp()].readers.has(Reader::NotUniformLogic)) return false;
    const Instruction& definer = *facts.definer_of(mask);
    if (!is_scalar_select(definer) && narrow_form(definer.opcode()) == none) return false;
    flags[i] = {condition->flag, rc::s1};
  }
  if (!editor.allow("uniform-logic")) return false;
  editor.set_current(editor.make(narrow, {editor.facts().add_temp(rc::s1), logic.definition(1)}, flags));
  return true;
}

bool shorten_comparison(Editor& editor) {
  const Instruction& comparison = editor.current();
  if (comparison.format() != Format::Sopc || comparison.operands().size() != 2) return false;
  const bool is_swapped = comparison.operand(0).is_literal();
  const Operand value = comparison.operand(is_swapped ? 1 : 0);
  const Operand literal = comparison.operand(is_swapped ? 0 : 1);
  if (!literal.is_literal() || !value.is_temp()) return false;
  const Opcode opcode = canonical_opcode(is_swapped ? comparison.info().commuted : comparison.opcode());
  const auto* row = std::ranges::find(short_comparisons, opcode, &ShortComparison::plain);
  if (row == std::end(short_comparisons)) return false;

  const bool fits_signed = sign_extend(literal.bits(), 16) == sign_extend(literal.bits(), 32);
  const Opcode form = fits_signed && row->with_signed != none ? row->with_signed
                      : literal.bits() >> 16                  ? none
                                                              : row->with_unsigned;
  if (form == none || !is_available(form, editor.target().chip()) || !editor.allow("short-comparison")) return false;
  Instruction& shorter = editor.make(form, {comparison.definition()}, {&value, 1});
  shorter.salu().immediate = static_cast<uint16_t>(literal.bits());
  editor.set_current(shorter);
  return true;
}

}  // namespace aco::opt
