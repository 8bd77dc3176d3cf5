// Float rewrites that the table of rules cannot say: output modifiers, packed math, and mixed precision.

#include <algorithm>

#include "compiler/ir/opcode_set.h"
#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/denormals.h"
#include "compiler/opt/peephole/sources.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {
namespace {

using enum Opcode;

bool is_precise(const Instruction& instruction) { return instruction.definition().has(DefinitionFlag::Precise); }

/// An instruction that does nothing to its source but what an output modifier could.
struct Modification {
  Operand source;
  OutputModifier omod = OutputModifier::None;
  bool clamp = false;
};

std::optional<Modification> as_saturation(const Facts& facts, const Expression& median) {
  const ValueType type = median.type_of(0);
  const auto count = [&](uint64_t bits) {
    return std::ranges::count(median.sources(), bits,
                              [&](const Source& source) { return constant_of(facts, source, type); });
  };
  if (median.has_output_modifier() || count(0) != 1 || count(float_bits(type, 0)) != 1) return std::nullopt;
  const Source& value = *std::ranges::find_if(median.sources(), [&](const Source& source) {
    const std::optional<uint64_t> bits = constant_of(facts, source, type);
    return bits != 0 && bits != float_bits(type, 0);
  });
  return value.is_plain() ? std::optional(Modification{value.operand, OutputModifier::None, true}) : std::nullopt;
}

std::optional<Modification> as_scaling(const Facts& facts, const Expression& product) {
  constexpr std::pair<int, OutputModifier> scales[] = {
      {0, OutputModifier::None}, {1, OutputModifier::Times2}, {2, OutputModifier::Times4}, {-1, OutputModifier::Half}};
  const ValueType type = product.type_of(0);
  for (size_t i = 0; i < 2 && product.omod == OutputModifier::None; ++i) {
    const std::optional<uint64_t> factor = constant_of(facts, product[i], type);
    for (const auto& [exponent, omod] : scales)
      if (factor == float_bits(type, exponent) && product[1 - i].is_plain())
        return Modification{product[1 - i].operand, omod, product.clamp};
  }
  return std::nullopt;
}

std::optional<Modification> as_packed_saturation(const Expression& product) {
  for (size_t i = 0; i < 2 && product.clamp; ++i) {
    const Source factor = product[i];
    const Source value = product[1 - i];
    if (factor.operand.is_constant() && factor.operand.code() == Operand::constant(0x3c00, 2).code() &&
        factor.is_plain() && !factor.opsel_hi && value.is_plain() && value.opsel_hi)
      return Modification{value.operand, OutputModifier::None, true};
  }
  return std::nullopt;
}

// ---- Mixed precision ----

/// An f32 operation as a multiply-add that gives the same.
std::optional<Expression> as_mix(const Editor& editor, const Instruction& instruction) {
  static constexpr OpcodeSet mixable{v_add_f32, v_mul_f32, v_fma_f32, v_mad_f32, v_fma_mix_f32, v_fma_mixlo_f16};
  if (!mixable.contains(canonical_opcode(instruction.opcode()))) return std::nullopt;
  const std::optional<Expression> plain = canonical_expression(editor.facts(), instruction);
  if (!plain || plain->omod != OutputModifier::None) return std::nullopt;
  if (instruction.has(Trait::Mix)) return plain;
  const bool is_fused = editor.target().has(Feature::FusedMix);
  if (is_precise(instruction) && plain->opcode == (is_fused ? v_mad_f32 : v_fma_f32)) return std::nullopt;
  const Source one{Operand::constant(float_bits(ValueType::F32, 0))};
  const Source minus_zero{Operand::constant(0), true};
  Expression mix = plain->opcode == v_add_f32   ? Expression(v_fma_mix_f32, {one, (*plain)[0], (*plain)[1]})
                   : plain->opcode == v_mul_f32 ? Expression(v_fma_mix_f32, {(*plain)[0], (*plain)[1], minus_zero})
                                                : Expression(v_fma_mix_f32, {(*plain)[0], (*plain)[1], (*plain)[2]});
  mix.clamp = plain->clamp;
  return mix;
}

/// The unfused forms flush every denormal, and adding -0 gives the wrong zero when rounding down.
bool can_mix(const Editor& editor) {
  return is_available(v_fma_mix_f32, editor.target().chip()) && editor.float_mode().round32 != Rounding::Down &&
         (editor.target().has(Feature::FusedMix) ||
          (editor.flushes_denormals(ValueType::F16) && editor.flushes_denormals(ValueType::F32)));
}

void mix_result(Editor& editor) {
  const Facts& facts = editor.facts();
  const Instruction& conversion = editor.current();
  const std::optional<Expression> narrowing = canonical_expression(facts, conversion);
  if (!narrowing || !(*narrowing)[0].is_plain() || narrowing->omod != OutputModifier::None ||
      conversion.definition().bytes() != 2)
    return;
  const Operand wide = conversion.operand(0);
  const Instruction* definer = facts.look_through(wide);
  // The mixed form rounds once.
  if (!definer || !facts.is_only_reader(wide) || is_precise(*definer) || is_precise(conversion) ||
      definer->is(v_fma_mixlo_f16))
    return;
  std::optional<Expression> mix = as_mix(editor, *definer);
  if (!mix) return;
  mix->opcode = v_fma_mixlo_f16;
  mix->clamp |= narrowing->clamp;
  const Flags<DefinitionFlag> rules = definer->definition().flags();
  if (editor.replace("mixed-result", *mix)) editor.current().definition().set(rules);
}

void mix_sources(Editor& editor) {
  const Facts& facts = editor.facts();
  for (size_t i = 0; i < 3 && editor.reads(Origin::Widening); ++i) {
    std::optional<Expression> mix = as_mix(editor, editor.current());
    if (!mix) return;
    const Source source = (*mix)[i];
    if (!facts.is(source.operand, Origin::Widening) || source.opsel_hi || !facts.look_through(source.operand)) continue;
    if (facts.uses_of(source.operand) > 1 && facts[source.operand.temp()].readers.has(Reader::NotArithmetic)) continue;
    const std::optional<Expression> widening = canonical_expression(facts, *facts.definer_of(source.operand));
    if (!widening || widening->has_output_modifier() || !(*widening)[0].operand.is_temp()) continue;
    (*mix)[i] = source.around((*widening)[0]);
    (*mix)[i].opsel_hi = true;
    editor.replace("mixed-source", *mix);
  }
}

}  // namespace

bool fold_output_modifier(Editor& editor) {
  static constexpr OpcodeSet medians{v_med3_f32, v_med3_f16};
  static constexpr OpcodeSet products{v_mul_f32, v_mul_f16, v_mul_f64, v_mul_f64_e64, v_pk_mul_f16};
  const Facts& facts = editor.facts();
  const Instruction& outer = editor.current();
  const bool is_median = medians.contains(outer.opcode());
  if (!is_median && !products.contains(outer.opcode())) return false;
  // Most products are with literals, or with no constant at all.
  const auto is_inline = [](Operand source) { return source.is_constant() && !source.is_literal(); };
  if (!editor.reads(Origin::Immediate) || std::ranges::none_of(outer.operands(), is_inline)) return false;
  const std::optional<Expression> expression = canonical_expression(facts, outer);
  if (!expression) return false;
  const std::optional<Modification> change = is_median                ? as_saturation(facts, *expression)
                                             : outer.is(v_pk_mul_f16) ? as_packed_saturation(*expression)
                                                                      : as_scaling(facts, *expression);
  Instruction* inner = change ? facts.definer_of(change->source) : nullptr;
  const ValueType type = expression->type_of(0);
  if (!inner || !inner->is_valu() || inner->definition().temp() != change->source.temp() ||
      !facts.is_only_reader(change->source) || inner->info().definitions()[0].type != type ||
      change->source.reg_class() != outer.definition().reg_class())
    return false;

  const bool both_pass_denormals =
      passes_denormals(outer.opcode(), editor.target()) && passes_denormals(inner->opcode(), editor.target());
  if (!both_pass_denormals && !is_canonical(editor, {change->source}, type)) return false;

  ValuFields& valu = inner->valu();
  const bool needs_short_encoding =
      std::ranges::any_of(inner->operands(), &Operand::is_literal) && !editor.target().has(Feature::Vop3Literal);
  if (valu.variant != Variant::Plain || needs_short_encoding || !inner->has(Trait::Clamp)) return false;
  if (change->omod != OutputModifier::None) {
    // The multiplier works only while denormals are flushed, comes before the clamp, and makes every zero positive.
    const Flags<DefinitionFlag> rules = outer.definition().flags() | inner->definition().flags();
    if (!inner->has(Trait::Omod) || valu.clamp || valu.omod != OutputModifier::None ||
        !editor.flushes_denormals(type) || rules.has_any({DefinitionFlag::Precise, DefinitionFlag::PreserveSignedZero}))
      return false;
  } else if (!change->clamp) {
    return false;
  }
  const Flags<DefinitionFlag> rules = outer.definition().flags();
  if (!editor.replace_with_copy(change->clamp ? "clamp" : "output-multiplier", change->source)) return false;
  valu.clamp |= change->clamp;
  if (change->omod != OutputModifier::None) valu.omod = change->omod;
  inner->definition().set(rules);
  return true;
}

bool fuse_packed(Editor& editor) {
  const Facts& facts = editor.facts();
  const Instruction& outer = editor.current();
  const bool is_float_sum = outer.is(v_pk_add_f16);
  if (!is_float_sum && !outer.is(v_pk_add_u16)) return false;
  const std::optional<Expression> sum = canonical_expression(facts, outer);
  if (!sum || (is_float_sum ? is_precise(outer) : sum->clamp)) return false;
  for (size_t i = 0; i < 2; ++i) {
    const Source term = (*sum)[i];
    const Instruction* definer = facts.look_through(term.operand);
    if (!definer || !definer->is(is_float_sum ? v_pk_mul_f16 : v_pk_mul_lo_u16) || is_precise(*definer)) continue;
    if (facts.uses_of(term.operand) > 1 && facts[term.operand.temp()].readers.has(Reader::NotAddition)) continue;
    const std::optional<Expression> product = expression_of(*definer);
    if (!product || product->clamp) continue;
    const Source unsigned_term{{}, false, false, term.opsel, term.opsel_hi};
    Expression fused(is_float_sum ? v_pk_fma_f16 : v_pk_mad_u16,
                     {through_lanes(term, (*product)[0]), through_lanes(unsigned_term, (*product)[1]), (*sum)[1 - i]});
    fused.clamp = sum->clamp;
    if (!editor.replace("packed-multiply-add", fused)) continue;
    editor.current().definition().set(definer->definition().flags());
    return true;
  }
  return false;
}

void mix_precisions(Editor& editor) {
  const bool is_narrowing = editor.current().is(v_cvt_f16_f32);
  if ((!is_narrowing && !editor.reads(Origin::Widening)) || !can_mix(editor)) return;
  if (is_narrowing) mix_result(editor);
  mix_sources(editor);
}

}  // namespace aco::opt
