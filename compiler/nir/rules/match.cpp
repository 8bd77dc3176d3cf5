#include "compiler/nir/rules/match.h"

#include "compiler/nir/evaluate.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using Kind = RuleNode::Kind;

/// The float controls have three bits, one for each size, that keep zeros, infinity and NaN, or flush denormals.
constexpr std::pair<Liberty, unsigned> controls[] = {
    {Liberty::SignedZeros, 0}, {Liberty::Nan, 3}, {Liberty::Nan, 6}, {Liberty::Flushing, 12}};

bool is_literal(const RuleNode& node, uint64_t value, unsigned bits) {
  if (node.kind == Kind::Integer) return value == (node.value & low_bits(bits));
  return bits >= 16 && decode_float(value, bits) == std::bit_cast<double>(node.value);
}

}  // namespace

const Rule* Match::find(std::span<const Pattern> patterns) {
  std::array ops{any_op, any_op, any_op};
  for (size_t i = 0; i < std::min(ops.size(), root_.sources.size()); ++i)
    ops[i] = with_result_size(origin_of(root_.sources[i])->op, 32);
  for (const Pattern& pattern : patterns) {
    const auto may_fit = [&](size_t i) { return pattern.source_ops[i] == ops[i] || pattern.source_ops[i] == any_op; };
    if (may_fit(0) && may_fit(1) && may_fit(2) && fits(pattern)) return pattern.rule;
  }
  return nullptr;
}

bool Match::fits(const Pattern& pattern) {
  const RuleNode* next = pattern.nodes.data();
  if (next->bits != 0 && next->bits != root_.bits) return false;
  is_exact_ = false;
  float_sizes_ = 0;
  filled_slots_ = 1;
  set_slot(0, root_);
  if (!fits_sources(++next, root_)) return false;
  for (const RuleNode& node : pattern.nodes)
    if (node.slot != no_slot && node.model != no_slot && slots_[node.slot].value->bits != bits_of(node)) return false;
  return allows(pattern.rule->liberties) && (!pattern.rule->check || pattern.rule->check(*this));
}

bool Match::fits_sources(const RuleNode*& next, const Instruction& alu) {
  is_exact_ |= alu.has(Mark::Exact);
  if (alu.info().result.base == BaseType::Float) float_sizes_ |= alu.bits / 16;
  if (alu.info().source(0).base == BaseType::Float) float_sizes_ |= alu.sources[0]->bits / 16;
  return std::ranges::all_of(alu.sources, [&](Source source) { return fits_node(next, source); });
}

bool Match::fits_node(const RuleNode*& next, Source read) {
  const RuleNode& node = *next++;
  const Source source = origin_of(read);
  const Instruction& value = *source;
  if (node.bits != 0 && node.bits != value.bits) return false;
  if (node.kind != Kind::Variable && with_result_size(value.op, 32) != node.op) return false;
  if (node.kind == Kind::Integer || node.kind == Kind::Float)
    return is_literal(node, value.data[source.swizzle[0]], value.bits);

  if (node.slot != no_slot && filled_slots_ >> node.slot & 1) {
    const Source earlier = slot(node.slot);
    if (value.is(Op::load_const)) return earlier->bits == value.bits && constant_of(earlier) == constant_of(source);
    return earlier.value == &value && earlier.swizzle[0] == source.swizzle[0];
  }
  if (node.slot != no_slot) {
    set_slot(node.slot, source);
    filled_slots_ |= 1U << node.slot;
  }
  if (node.kind != Kind::Operation) return true;
  if (node.is_exclusive && (read.value != &value || !context.facts.is_read_once(value))) return false;
  return value.components == 1 && fits_sources(next, value);
}

bool Match::allows(Flags<Liberty> liberties) const {
  if (liberties.empty()) return true;
  if (is_exact_ && !liberties.without(Liberty::Flushing).empty()) return false;
  if (liberties.has(Liberty::Rounding)) {
    const FloatMode mode = context.float_mode;
    if (mode.round32 != Rounding::NearestEven && float_sizes_ & 32 / 16) return false;
    if (mode.round16_64 != Rounding::NearestEven && float_sizes_ & (16 + 64) / 16) return false;
    liberties |= {Liberty::SignedZeros, Liberty::Nan};
  }
  return std::ranges::none_of(controls, [&](const auto& control) {
    return liberties.has(control.first) && (context.float_controls >> control.second & float_sizes_) != 0;
  });
}

}  // namespace aco::nir
