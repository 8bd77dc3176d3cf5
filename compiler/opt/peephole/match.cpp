#include "compiler/opt/peephole/match.h"

#include <utility>

#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/masks.h"
#include "compiler/opt/peephole/sources.h"

namespace aco::opt {
namespace {

bool is_same(const Source& a, const Source& b) {
  return a.operand.is_temp() && a.operand.temp() == b.operand.temp() && a.neg == b.neg && a.abs == b.abs &&
         a.opsel == b.opsel;
}

/// Sets a bit, and returns whether it was set.
bool was_bound(unsigned& bound, unsigned index) {
  return (std::exchange(bound, bound | 1U << index) >> index & 1) != 0;
}

}  // namespace

bool Match::matches(const RuleNode* pattern) {
  bound_variables_ = 0;
  bound_numbers_ = 0;
  operation_count_ = 0;
  flags_ = editor_.current().definition().flags();
  return matches_sources(++pattern, root_);
}

bool Match::matches_sources(const RuleNode*& node, const Expression& expression) {
  for (size_t i = 0; i < expression.count; ++i)
    if (!matches_source(node, expression[i], expression.type_of(i))) return false;
  return true;
}

bool Match::matches_source(const RuleNode*& node, const Source& source, ValueType type) {
  if (node->kind == RuleNode::Kind::Operation) return matches_operation(node, source);
  const RuleNode& leaf = *node++;
  if (leaf.kind == RuleNode::Kind::Exec) return is_exec(source.operand, editor_.target());
  if (leaf.kind == RuleNode::Kind::Variable) {
    // A bare register may have been written since an inner operation read it.
    if (!source.operand.is_temp() && !source.operand.is_constant()) return false;
    if (was_bound(bound_variables_, leaf.index)) return is_same(variables_[leaf.index], source);
    variables_[leaf.index] = source;
    return true;
  }
  const std::optional<uint64_t> bits = constant_of(facts_, source, type);
  if (!bits || leaf.kind == RuleNode::Kind::Constant) return bits == leaf.bits;
  if (was_bound(bound_numbers_, leaf.index)) return numbers_[leaf.index] == *bits;
  numbers_[leaf.index] = *bits;
  variables_[most - 1 - leaf.index] = source;
  return true;
}

bool Match::matches_operation(const RuleNode*& node, const Source& source) {
  const RuleNode& operation = *node++;
  const Instruction* definer = facts_.look_through(source.operand, operation.opcode);
  if (!definer || source.neg != operation.neg || source.abs != operation.abs || source.opsel) return false;
  if (definer->definition().temp() != source.operand.temp() || definer->definition().has(DefinitionFlag::NoCse))
    return false;
  if (!operation.may_be_shared && !facts_.is_only_reader(source.operand)) return false;
  const std::optional<Expression> expression = canonical_expression(facts_, *definer);
  if (!expression || expression->has_output_modifier()) return false;

  const Flags<DefinitionFlag> own = definer->definition().flags();
  flags_ |= own.without(DefinitionFlag::NoUnsignedWrap);
  if (!own.has(DefinitionFlag::NoUnsignedWrap)) flags_.set(DefinitionFlag::NoUnsignedWrap, false);
  inners_[operation.index] = source.operand;
  operations_[operation_count_++] = definer;
  return matches_sources(node, *expression);
}

std::optional<Source> Match::source_for(const RuleNode& node, ValueType type) const {
  const Target& target = editor_.target();
  if (node.kind == RuleNode::Kind::Exec) return Source{{reg::exec, lane_mask_class(target)}};
  if (node.kind == RuleNode::Kind::Variable) return Source{{}, node.neg, node.abs}.around(variables_[node.index]);
  const uint64_t bits = node.kind == RuleNode::Kind::Constant ? node.bits : numbers_[node.index];
  const std::optional<Operand> constant = constant_for(bits, type, target);
  // Whether a constant that is in a register becomes a literal is decided later.
  const bool is_matched = node.kind == RuleNode::Kind::Number && (bound_numbers_ >> node.index & 1) != 0;
  if (is_matched && (!constant || constant->is_literal())) return variables_[most - 1 - node.index];
  return constant ? std::optional(Source{*constant}) : std::nullopt;
}

unsigned Match::needed_moves() const {
  unsigned moves = count_needed_moves(facts_, root_);
  for (const Instruction* operation : std::span(operations_).first(operation_count_))
    moves += count_needed_moves(facts_, *canonical_expression(facts_, *operation));
  return moves;
}

bool Match::fits(const Source& source, unsigned bits) const {
  return source.is_plain() && leading_zeros(facts_, source.operand) >= 32 - bits;
}

bool Match::is_literal(const Source& source) const {
  const std::optional<uint64_t> bits = facts_.constant_of(source.operand);
  return bits && Operand::constant(editor_.target(), *bits, source.operand.bytes()).is_literal();
}

bool Match::is_comparison(const Source& flag) const {
  const Instruction* definer = facts_.look_through(flag.operand);
  return definer && definer->format() == Format::Sopc;
}

bool Match::is_per_lane() const {
  const Definition result = editor_.current().definition();
  return !facts_[result.temp()].readers.has(Reader::AllLanes);
}

bool Match::is_clear_when_inactive(Operand mask, unsigned depth) const {
  using enum Opcode;
  const Instruction* definer = facts_.definer_of(mask);
  if (!definer || facts_.has_helper_lanes() || !facts_.is_from_this_region(mask.temp()) ||
      !facts_.is_from_outside_loop(mask.temp()))
    return false;
  if (definer->format() == Format::Vopc) return true;
  if (depth == 0 || !is_bitwise(*definer) || definer->definition().temp() != mask.temp()) return false;
  const auto is_clear = [&](size_t i) {
    return is_exec(definer->operand(i), editor_.target()) || is_clear_when_inactive(definer->operand(i), depth - 1);
  };
  switch (definer->opcode()) {
  case s_and_b32:
  case s_and_b64: return is_clear(0) || is_clear(1);
  case s_andn2_b32:
  case s_andn2_b64: return is_clear(0);
  case s_or_b32:
  case s_or_b64:
  case s_xor_b32:
  case s_xor_b64: return is_clear(0) && is_clear(1);
  default: return false;
  }
}

/// For floats of that type, neither of which may be a NaN.
bool Match::is_ordered(ValueType type, uint32_t low, uint32_t high) {
  const uint32_t sign = type == ValueType::F32 ? 1U << 31 : 1U << 15;
  const uint32_t infinity = type == ValueType::F32 ? 0x7f800000 : 0x7c00;
  const auto rank = [&](uint32_t bits) { return bits & sign ? -int64_t{bits & ~sign} : int64_t{bits}; };
  return (low & ~sign) <= infinity && (high & ~sign) <= infinity && rank(low) < rank(high);
}

}  // namespace aco::opt
