#pragma once

#include <bit>

#include "compiler/opt/peephole/denormals.h"
#include "compiler/opt/peephole/editor.h"
#include "compiler/opt/peephole/rules.h"

namespace aco::opt {

/// Matches one pattern after another against the current instruction. The protected part is the vocabulary of the
/// rules' conditions.
class Match {
public:
  Match(const Editor& editor, const Expression& root) : editor_(editor), facts_(editor.facts()), root_(root) {}

  bool matches(const RuleNode* pattern);
  /// The source that a node of a result stands for, as a `type`.
  std::optional<Source> source_for(const RuleNode& node, ValueType type) const;
  /// What the root and the inner operations ask of float arithmetic, and what they all promise.
  Flags<DefinitionFlag> flags() const { return flags_; }

  /// The moves that the matched operations need, in all.
  unsigned needed_moves() const;

protected:
  const Source& variable(size_t index) const { return variables_[index]; }
  uint32_t number(size_t index) const { return static_cast<uint32_t>(numbers_[index]); }
  Operand inner(size_t index) const { return inners_[index]; }
  void set_number(size_t index, uint64_t value) { numbers_[index] = value; }

  bool has(Feature feature) const { return editor_.target().has(feature); }
  bool has(Opcode opcode) const { return is_available(opcode, editor_.target().chip()); }
  bool flushes(ValueType type) const { return editor_.flushes_denormals(type); }
  /// A product with 1 would not flush it.
  bool is_canonical(const Source& value, ValueType type) const { return opt::is_canonical(editor_, value, type); }
  bool is_canonical(Operand value, ValueType type) const { return is_canonical(Source{value}, type); }
  bool is_imprecise() const { return !flags_.has(DefinitionFlag::Precise); }
  bool ignores_nan() const { return is_imprecise() && !flags_.has(DefinitionFlag::PreserveNan); }
  /// NaN, infinity and the sign of zero do not matter.
  bool ignores_special_values() const {
    return ignores_nan() && !flags_.has_any({DefinitionFlag::PreserveInfinity, DefinitionFlag::PreserveSignedZero});
  }
  /// Once every reader has taken it in, the inner operation is gone.
  bool is_only_added(Operand value) const {
    return facts_.uses_of(value) == 1 || !facts_[value.temp()].readers.has(Reader::NotAddition);
  }
  bool fits(const Source& source, unsigned bits) const;
  bool is_uniform(const Source& mask) const {
    return mask.operand.is_temp() && facts_[mask.operand.temp()].is_uniform_mask;
  }
  bool is_literal(const Source& source) const;
  /// Whether the condition is a comparison, which can be repeated wherever scc is wanted.
  bool is_comparison(const Source& flag) const;
  /// Whether nothing looks at the root's bits for inactive lanes.
  bool is_per_lane() const;
  bool is_clear_when_inactive(const Source& mask) const { return is_clear_when_inactive(mask.operand, 3); }

  static bool is_low_mask(uint32_t bits) { return bits != 0 && std::has_single_bit(bits + 1); }
  static bool is_inline(int64_t value) { return -16 <= value && value <= 64; }
  static bool is_ordered(ValueType type, uint32_t low, uint32_t high);

private:
  bool matches_sources(const RuleNode*& node, const Expression& expression);
  bool matches_source(const RuleNode*& node, const Source& source, ValueType type);
  bool matches_operation(const RuleNode*& node, const Source& source);
  bool is_clear_when_inactive(Operand mask, unsigned depth) const;

  static constexpr size_t most = 6;

  const Editor& editor_;
  const Facts& facts_;
  const Expression& root_;
  std::array<Source, most> variables_;
  std::array<uint64_t, most> numbers_{};
  std::array<Operand, most> inners_;
  std::array<const Instruction*, most> operations_{};
  size_t operation_count_ = 0;
  unsigned bound_variables_ = 0;
  unsigned bound_numbers_ = 0;
  Flags<DefinitionFlag> flags_;
};

}  // namespace aco::opt
