// Folds into an ALU instruction what makes its operands: constants, sign changes, copies from SGPRs, moves across
// lanes.
#include "compiler/opt/peephole/sources.h"

#include <algorithm>
#include <utility>

#include "compiler/analysis/lane_moves.h"
#include "compiler/ir/constraints.h"
#include "compiler/opt/peephole/denormals.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {
namespace {

using enum Opcode;

/// With more readers than this, a literal costs more bytes than the move that it saves is worth.
constexpr unsigned most_literal_readers = 8;

bool is_packed(ValueType type) { return type == ValueType::F16x2 || type == ValueType::I16x2; }
bool is_free(Operand operand) { return operand.is_temp() && !operand.has_reg(); }

/// The source as a constant, with its modifiers applied where that is possible.
std::optional<Source> as_constant(const Editor& editor, const Expression& expression, size_t index) {
  const Source source = expression[index];
  const Facts& facts = editor.facts();
  if (!is_free(source.operand) || !facts[source.operand.temp()].is_constant()) return std::nullopt;
  ValueType type = expression.type_of(index);
  const bool is_vop3p = expression.info().format == Format::Vop3p;
  if (is_vop3p && expression.info().has(Trait::Mix)) {
    if (source.opsel_hi) return std::nullopt;
  } else if (is_vop3p && is_packed(type) && is_packed(expression.info().definitions()[0].type)) {
    // An inline constant fills only the low half, so both lanes must want the same.
    const uint64_t bits = facts[source.operand.temp()].constant;
    const uint64_t low = bits >> (source.opsel ? 16 : 0) & 0xffff;
    const uint64_t high = bits >> (source.opsel_hi ? 16 : 0) & 0xffff;
    const std::optional<Operand> half =
        constant_for(low, type == ValueType::F16x2 ? ValueType::F16 : ValueType::I16, editor.target());
    if (low == high && half && !half->is_literal()) return Source{*half, source.neg, source.abs};
    return Source{Operand::literal(high << 16 | low), source.neg, source.abs, false, true};
  } else if (is_packed(type)) {
    const uint64_t bits = facts[source.operand.temp()].constant;
    return Source{bits ? Operand::literal(bits) : Operand::constant(0), source.neg, source.abs, source.opsel,
                  source.opsel_hi};
  } else if (is_vop3p) {
    const std::optional<Operand> constant = constant_for(facts[source.operand.temp()].constant, type, editor.target());
    return constant ? std::optional(Source{*constant, source.neg, source.abs, source.opsel, source.opsel_hi})
                    : std::nullopt;
  }
  // The bytes above a narrow value may be anything.
  Source whole = source;
  if (source.operand.bytes() < bytes_of(type, editor.target()) && source.is_plain())
    whole.operand = Operand::constant(facts[source.operand.temp()].constant, bytes_of(type, editor.target()));
  const std::optional<uint64_t> bits = constant_of(facts, whole, type);
  const std::optional<Operand> constant = bits ? constant_for(*bits, type, editor.target()) : std::nullopt;
  return constant ? std::optional(Source{*constant}) : std::nullopt;
}

bool try_source(Editor& editor, std::string_view rule, Expression& expression, size_t index, Source source) {
  Expression candidate = expression;
  candidate[index] = source;
  if (!editor.replace(rule, candidate)) return false;
  expression = *expression_of(editor.current());
  return true;
}

// ---- Signs ----

/// The source of which a float of that type is the same, the negation or the absolute value.
std::optional<Source> sign_change_behind(const Editor& editor, Operand operand, ValueType type, Opcode reader) {
  const Facts& facts = editor.facts();
  const Instruction* definer = facts.definer_of(operand);
  const bool is_product = !definer->is(v_xor_b32) && !definer->is(v_and_b32);
  const std::optional<Expression> inner = expression_of(*definer);
  if (!inner || inner->has_output_modifier() || inner->type_of(0) != (is_product ? type : ValueType::I32))
    return std::nullopt;

  for (size_t i = 0; i < 2; ++i) {
    const std::optional<uint64_t> bits = constant_of(facts, (*inner)[i], inner->type_of(0));
    const Source other = (*inner)[1 - i];
    if (!bits || !is_free(other.operand)) continue;
    if (!is_product) {
      const bool negates = definer->is(v_xor_b32);
      if (type != ValueType::F32 || *bits != (negates ? 0x80000000 : 0x7fffffff)) continue;
      return facts.look_through(operand) ? std::optional(Source{other.operand, negates, !negates}) : std::nullopt;
    }
    if (*bits != float_bits(type, 0) && *bits != float_bits(type, 0, true)) continue;
    const bool is_exact = flushes_sources(editor, reader, type) || is_canonical(editor, other, type);
    if (is_exact && facts.look_through(operand)) return Source{{}, *bits != float_bits(type, 0)}.around(other);
  }
  return std::nullopt;
}

/// Whether a half of a packed source is -1 rather than 1, if it is either.
std::optional<bool> is_negative_one(const Facts& facts, Operand operand, bool is_upper) {
  constexpr uint64_t one = 0x3c00;
  constexpr uint64_t minus_one = 0xbc00;
  for (const uint64_t half : {one, minus_one}) {
    const bool is_inline = !is_upper && operand.is_constant() && operand.code() == Operand::constant(half, 2).code();
    const bool is_held = is_free(operand) && facts[operand.temp()].is_constant() &&
                         (facts[operand.temp()].constant >> (is_upper ? 16 : 0) & 0xffff) == half;
    if (is_inline || is_held) return half == minus_one;
  }
  return std::nullopt;
}

/// In packed math `abs` negates the upper lane.
std::optional<Source> packed_sign_change_behind(const Editor& editor, Source source, Opcode reader) {
  const Facts& facts = editor.facts();
  const Instruction* definer = facts.look_through(source.operand);
  const std::optional<Expression> inner = definer && definer->is(v_pk_mul_f16) ? expression_of(*definer) : std::nullopt;
  if (!inner || inner->clamp) return std::nullopt;
  for (size_t i = 0; i < 2; ++i) {
    const Source factor = (*inner)[i];
    Source other = (*inner)[1 - i];
    const std::optional<bool> negates_low = is_negative_one(facts, factor.operand, factor.opsel);
    const std::optional<bool> negates_high = is_negative_one(facts, factor.operand, factor.opsel_hi);
    if (!negates_low || !negates_high || !is_free(other.operand)) continue;
    if (!flushes_sources(editor, reader, ValueType::F16x2) && !is_canonical(editor, other, ValueType::F16x2)) continue;
    other.neg ^= factor.neg != *negates_low;
    other.abs ^= factor.abs != *negates_high;
    return through_lanes(source, other);
  }
  return std::nullopt;
}

std::optional<Source> signs_folded(const Editor& editor, const Expression& expression, size_t index) {
  const Source source = expression[index];
  if (!editor.facts().is(source.operand, Origin::SignChange)) return std::nullopt;
  const ValueType type = expression.opcode == v_cndmask_b32 && index < 2 ? ValueType::F32 : expression.type_of(index);
  if (!is_float(type) || !is_free(source.operand) || !editor.facts().has_one_float_mode()) return std::nullopt;
  if (expression.info().format == Format::Vop3p) {
    const bool is_packed_math = expression.info().definitions()[0].type == ValueType::F16x2;
    return is_packed_math ? packed_sign_change_behind(editor, source, expression.opcode) : std::nullopt;
  }
  if (source.opsel || type == ValueType::F16x2) return std::nullopt;
  const std::optional<Source> inner = sign_change_behind(editor, source.operand, type, expression.opcode);
  return inner ? std::optional(source.around(*inner)) : std::nullopt;
}

// ---- Literals ----

/// Forms of a multiply-add that hold a literal in a short encoding: as the addend, and as a factor.
struct LiteralForms {
  Opcode plain;
  Opcode addend;
  Opcode factor;
};
constexpr LiteralForms literal_forms[] = {
    {v_mad_f32, v_madak_f32, v_madmk_f32},        {v_mad_f16, v_madak_f16, v_madmk_f16},
    {v_mad_legacy_f16, v_madak_f16, v_madmk_f16}, {v_fma_f32, v_fmaak_f32, v_fmamk_f32},
    {v_fma_f16, v_fmaak_f16, v_fmamk_f16},        {s_fmac_f32, s_fmaak_f32, s_fmamk_f32},
};

bool try_literal_form(Editor& editor, Expression& expression, size_t index, Source literal) {
  const auto* row = std::ranges::find(literal_forms, expression.opcode, &LiteralForms::plain);
  if (row == std::end(literal_forms) || expression.has_output_modifier()) return false;
  Source first = expression[index == 0 ? 1 : 0];
  // The sign of a factor can go to the literal.
  if (index < 2 && std::exchange(first.neg, false))
    literal.operand =
        Operand::literal(literal.operand.bits() ^ 1U << (8 * literal.operand.bytes() - 1), literal.operand.bytes());
  const Expression candidate = index == 2 ? Expression(row->addend, {first, expression[1], literal})
                                          : Expression(row->factor, {first, expression[2], literal});
  if (!editor.replace("literal", candidate)) return false;
  expression = *expression_of(editor.current());
  return true;
}

/// Tries the first of these ways to do without the source's definer: a literal, an SGPR.
bool fold_scalar(Editor& editor, Expression& expression, size_t index) {
  const Facts& facts = editor.facts();
  const Source source = expression[index];
  if (const std::optional<Source> constant = as_constant(editor, expression, index)) {
    if (constant->operand.is_literal() && facts.uses_of(source.operand) > most_literal_readers) return false;
    return (constant->operand.is_literal() && try_literal_form(editor, expression, index, *constant)) ||
           try_source(editor, "literal", expression, index, *constant);
  }
  const std::optional<Operand> scalar = source.operand.is_vgpr() ? scalar_behind(facts, source.operand) : std::nullopt;
  if (!scalar) return false;
  Source folded = source;
  folded.operand = *scalar;
  return try_source(editor, "scalar-source", expression, index, folded);
}

// ---- Lanes ----

/// A lane mask in a short encoding must be in vcc, so that is left until registers are known.
bool can_encode_with_dpp(Expression expression, Variant variant, const Target& target) {
  const OpcodeInfo& info = expression.info();
  const auto sources = expression.sources();
  if (!can_take_lane_move(expression.opcode) || info.format == Format::Vop3p ||
      info.definitions().back().type == ValueType::LaneMask || (sources.size() > 1 && !sources[1].operand.is_vgpr()) ||
      std::ranges::any_of(sources, [](const Source& each) { return each.operand.is_literal(); }))
    return false;
  if (target.has(Feature::Vop3Dpp)) return true;
  // DPP16 has signs of its own for two sources.
  for (Source& source : sources.first(variant == Variant::Dpp16 ? std::min<size_t>(sources.size(), 2) : 0))
    source.neg = source.abs = false;
  return is_short(expression) && info.operands().back().type != ValueType::LaneMask;
}

}  // namespace

Source through_lanes(Source outer, Source inner) {
  const auto half_in = [&](bool is_upper) { return is_upper ? inner.opsel_hi : inner.opsel; };
  const auto sign_in = [&](bool is_upper) { return is_upper ? inner.abs : inner.neg; };
  return {inner.operand, outer.neg != sign_in(outer.opsel), outer.abs != sign_in(outer.opsel_hi), half_in(outer.opsel),
          half_in(outer.opsel_hi)};
}

unsigned count_needed_moves(const Facts& facts, const Expression& expression) {
  if (!is_valu(expression.info().format)) return 0;
  std::array<Operand, 4> scalars;
  unsigned moves = 0;
  for (size_t i = 0; i < expression.count; ++i) {
    const Operand operand = expression[i].operand;
    const std::optional<Operand> copied =
        operand.is_vgpr() && facts.uses_of(operand) == 1 ? scalar_behind(facts, operand) : std::nullopt;
    scalars[i] = copied.value_or(operand);
    if (copied) moves = operand.dwords();
  }
  if (moves == 0) return 0;
  const unsigned reads = constant_bus_reads(expression.opcode, std::span(scalars).first(expression.count));
  return moves * (reads - std::min(reads, constant_bus_limit(expression.opcode, facts.target())));
}

std::optional<Operand> scalar_behind(const Facts& facts, Operand operand) {
  if (!facts.is(operand, Origin::Scalar)) return std::nullopt;
  const Instruction* definer = facts.definer_of(operand);
  const Operand source = definer->operand(0);
  const bool is_copy = (definer->is(p_parallelcopy) && definer->operands().size() == 1) ||
                       (definer->is(p_extract_vector) && definer->operand(1).is_constant(0) && source.dwords() == 1);
  if (!is_copy || !facts.look_through(operand)) return std::nullopt;
  return Operand(source.temp(), source.reg_class());
}

std::optional<Operand> vector_behind(const Facts& facts, Operand operand) {
  if (!facts.is(operand, Origin::Uniform)) return std::nullopt;
  const Operand source = facts.definer_of(operand)->operand(0);
  const bool is_usable = source.is_temp() && source.is_vgpr() && source.bytes() == operand.bytes() &&
                         !source.reg_class().is_linear_vgpr() && facts.look_through(operand);
  return is_usable ? std::optional(Operand(source.temp(), source.reg_class())) : std::nullopt;
}

void fold_free_sources(Editor& editor) {
  constexpr Origins promising{Origin::Constant, Origin::SignChange, Origin::Uniform};
  if (!editor.reads(promising)) return;
  const Facts& facts = editor.facts();
  std::optional<Expression> expression = expression_of(editor.current());
  if (!expression) return;

  // A fold may commute the sources, so each one starts the search again.
  const auto fold = [&](size_t i) {
    Source source = (*expression)[i];
    if (!facts.is(source.operand, promising) || source.operand.has_reg()) return false;
    if (const std::optional<Source> constant = as_constant(editor, *expression, i))
      return !constant->operand.is_literal() && try_source(editor, "inline-constant", *expression, i, *constant);
    if (const std::optional<Source> signs = signs_folded(editor, *expression, i))
      return try_source(editor, "sign-modifier", *expression, i, *signs);
    const std::optional<Operand> vector =
        editor.current().is_valu() ? vector_behind(facts, source.operand) : std::nullopt;
    if (!vector || expression->type_of(i) == ValueType::LaneMask) return false;
    source.operand = *vector;
    return try_source(editor, "other-bank", *expression, i, source);
  };
  for (size_t i = 0; i < expression->count;)
    i = fold(i) ? 0 : i + 1;
}

void fold_scalar_sources(Editor& editor) {
  if (!editor.reads({Origin::Constant, Origin::Scalar})) return;
  const Facts& facts = editor.facts();
  const auto is_promising = [&](Operand operand) {
    return is_free(operand) && (facts[operand.temp()].is_constant() || scalar_behind(facts, operand));
  };
  std::optional<Expression> expression = expression_of(editor.current());
  if (!expression) return;

  // The bus may not take them all. The fewer readers a value has, the likelier it is to go away.
  std::array<Operand, 4> candidates;
  const auto end = std::ranges::copy_if(editor.current().operands(), candidates.begin(), is_promising).out;
  const auto uses = [&](Operand operand) { return facts.uses_of(operand); };
  for (auto* next = candidates.begin(); next != end; ++next)
    std::rotate(std::ranges::upper_bound(candidates.begin(), next, uses(*next), {}, uses), next, next + 1);
  for (const Operand candidate : std::span(candidates.begin(), end)) {
    const auto sources = expression->sources();
    const auto source = std::ranges::find_if(
        sources, [&](const Source& each) { return is_free(each.operand) && each.operand.temp() == candidate.temp(); });
    if (source != sources.end()) fold_scalar(editor, *expression, source - sources.begin());
  }
}

bool fold_lane_move(Editor& editor) {
  if (!editor.reads(Origin::LaneMove) || editor.current().writes_exec()) return false;
  const Facts& facts = editor.facts();
  for (size_t i = 0; i < std::min<size_t>(editor.current().operands().size(), 2); ++i) {
    const Operand moved = editor.current().operand(i);
    const Instruction* move = facts.look_through(moved, v_mov_b32);
    if (!move || !is_lane_move(*move) || facts.uses_of(moved) > 2 || !facts.is_from_this_region(moved.temp())) continue;
    std::optional<Expression> expression = expression_of(editor.current());
    if (!expression) return false;
    if (i == 1) {
      if (expression->info().commuted == none) continue;
      std::swap((*expression)[0], (*expression)[1]);
      expression->opcode = expression->info().commuted;
    }
    (*expression)[0].operand = move->operand(0);
    if (!can_encode_with_dpp(*expression, move->valu().variant, editor.target()) || !editor.allow("dpp")) continue;
    editor.set_operand(i, move->operand(0));
    write_into(editor.current(), *expression);
    take_lanes(editor.current(), *move);
    return true;
  }
  return false;
}

}  // namespace aco::opt
