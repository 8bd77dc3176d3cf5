#pragma once

#include "compiler/nir/rules/facts.h"
#include "compiler/nir/rules/rule.h"
#include "compiler/nir/transform.h"

namespace aco::nir {

/// What the patterns of one shader are matched against.
struct MatchContext {
  const Target& target;
  const ValueFacts& facts;
  FloatMode float_mode;
  /// The header's `float_controls_execution_mode`.
  uint32_t float_controls = 0;
};

/// Finds the first rule that fits the first component of an ALU operation, and holds the values that it names.
class Match {
public:
  Match(const MatchContext& context, Instruction& root) : context(context), root_(root) {}

  /// Null if none fits.
  const Rule* find(std::span<const Pattern> patterns);

  /// Whether any operation of the pattern is.
  bool is_exact() const { return is_exact_; }
  Source slot(unsigned index) const { return {*slots_[index].value, Swizzle::from(slots_[index].component)}; }
  void set_slot(unsigned index, Source source) { slots_[index] = {source.value, source.swizzle[0]}; }
  /// What a `Computed` step holds.
  uint64_t& number(unsigned index) { return numbers_[index]; }
  unsigned bits_of(const RuleNode& node) const { return node.bits ? node.bits : slots_[node.model].value->bits; }

  const MatchContext& context;

private:
  struct Component {
    Instruction* value;
    unsigned component;
  };

  bool fits(const Pattern& pattern);
  bool fits_sources(const RuleNode*& next, const Instruction& alu);
  bool fits_node(const RuleNode*& next, Source read);
  bool allows(Flags<Liberty> liberties) const;

  Instruction& root_;
  bool is_exact_ = false;
  /// 1, 2 and 4 for the floats of 16, 32 and 64 bits that the pattern has.
  uint8_t float_sizes_ = 0;
  uint32_t filled_slots_ = 0;
  std::array<Component, max_slots> slots_;
  std::array<uint64_t, max_slots> numbers_;
};

}  // namespace aco::nir
