// The sweep counts the readers of every value as it goes, so a rule can ask whether an operation has other readers, and
// what a rule leaves unread is gone before the next one asks.
#include "compiler/nir/rules/apply.h"

#include "compiler/nir/builder.h"
#include "compiler/nir/fold.h"
#include "compiler/nir/rules/match.h"

namespace aco::nir {
namespace {

/// How deeply optional rules are applied to the results of others. The next sweep does the rest.
constexpr unsigned max_depth = 8;

class RuleSweep {
public:
  RuleSweep(Transform& transform, RuleSet set, const Pattern* only_pattern = nullptr)
      : transform_(transform),
        set_(set),
        only_pattern_(only_pattern),
        is_required_(set == RuleSet::LowerFlrp || set == RuleSet::LowerAlu),
        facts_(transform.program, transform.shader, transform.scratch(), !is_required_),
        context_{transform.target(), facts_, transform.program.info.float_mode,
                 static_cast<uint32_t>(transform.shader.number_field("float_controls_execution_mode"))},
        rewriter_(transform.shader),
        unread_(transform.scratch()) {}

  void run() {
    const size_t changes = transform_.changes();
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      rewriter_.append(*instruction);
      if (instruction->family() != Family::Alu || (!is_required_ && facts_.readers(*instruction) == 0)) continue;
      Instruction& result = instruction->components == 1 ? rewrite(*instruction, 0) : lower_vector(*instruction);
      if (&result != instruction) rewriter_.replace(*instruction, result);
    }
    if (transform_.changes() == changes) return;
    rewriter_.commit();
    std::erase_if(transform_.shader.body, [&](const Instruction* value) { return facts_.is_dropped(*value); });
  }

private:
  std::span<const Pattern> patterns(Op op, unsigned depth) const {
    if (!only_pattern_) return depth < max_depth ? patterns_for(set_, op) : std::span<const Pattern>();
    return {only_pattern_, depth == 0 && only_pattern_->nodes[0].op == with_result_size(op, 32) ? 1U : 0U};
  }

  /// What takes the place of a scalar operation, and its readers. That may be itself.
  Instruction& rewrite(Instruction& alu, unsigned depth) {
    if (depth > 0 || (set_ == RuleSet::Algebraic && !only_pattern_)) {
      const std::optional<uint64_t> value = evaluate_constant(alu, context_.float_mode);
      if (value && (depth > 0 || transform_.may_apply("fold-constants/alu", alu)))
        return hand_over(alu, rewriter_.constant(*value, alu.bits));
    }
    const std::span<const Pattern> candidates = patterns(alu.op, depth);
    if (candidates.empty()) return alu;
    Match match(context_, alu);
    const Rule* rule = match.find(candidates);
    if (!rule) return alu;
    if (is_required_)
      transform_.apply(rule->name, alu);
    else if (!transform_.may_apply(rule->name, alu))
      return alu;
    return build(*rule, match, depth);
  }

  Instruction& build(const Rule& rule, Match& match, unsigned depth) {
    // Readers are counted before they exist, so that nothing is dropped that a later step needs.
    std::array<uint8_t, max_slots> readers = {};
    ++readers[rule.result];
    for (const RuleNode& step : rule.steps)
      for (const uint8_t source : step.sources)
        if (source != no_slot) ++readers[source];
    for (unsigned slot = 1; slot < rule.first_step; ++slot)
      facts_.readers(*match.slot(slot)) += readers[slot];
    Instruction& root = *match.slot(0);
    drop(root);

    unsigned slot = rule.first_step;
    for (const RuleNode& step : rule.steps) {
      Instruction& value = emit(step, match, slot);
      facts_.readers(value) = readers[slot];
      if (slot == rule.result) facts_.inherit(value, root);
      match.set_slot(slot++, value.is(Op::load_const) ? value : rewrite(value, depth + 1));
    }

    const Source result = match.slot(rule.result);
    const bool is_whole = result->components == 1;
    rewriter_.set_exact(false);
    Instruction& value = is_whole ? *result : rewriter_.alu(Op::mov, {result});
    const uint32_t inherited = facts_.readers(root);
    facts_.readers(value) += inherited - is_whole;
    return value;
  }

  Instruction& emit(const RuleNode& step, Match& match, unsigned slot) {
    const unsigned bits = match.bits_of(step);
    if (step.kind == RuleNode::Kind::Float) return rewriter_.value(std::bit_cast<double>(step.value), bits);
    if (step.kind != RuleNode::Kind::Operation)
      return rewriter_.constant(step.kind == RuleNode::Kind::Computed ? match.number(slot) : step.value, bits);
    std::array<Source, 3> sources;
    const size_t count = info_of(step.op).source_count;
    for (size_t i = 0; i < count; ++i)
      sources[i] = match.slot(step.sources[i]);
    rewriter_.set_exact(match.is_exact());
    return rewriter_.emit(with_result_size(step.op, bits), std::span(sources).first(count), bits, 1);
  }

  Instruction& lower_vector(Instruction& alu) {
    if (!is_required_ || !Match(context_, alu).find(patterns(alu.op, 0))) return alu;
    std::array<Source, max_components> components;
    for (unsigned i = 0; i < alu.components; ++i) {
      Instruction& scalar = rewriter_.append(transform_.shader.copy(alu));
      scalar.components = 1;
      for (Source& source : scalar.sources) {
        source = source.component(i);
        ++facts_.readers(*source);
      }
      facts_.readers(scalar) = 1;
      components[i] = rewrite(scalar, 0);
    }
    rewriter_.set_exact(false);
    return hand_over(alu, rewriter_.vector(std::span(components).first(alu.components)));
  }

  Instruction& hand_over(Instruction& old, Instruction& value) {
    const uint32_t readers = facts_.readers(old);
    facts_.readers(value) = readers;
    drop(old);
    return value;
  }

  /// With it go the constants and ALU operations that only it read.
  void drop(const Instruction& value) {
    unread_.push_back(&value);
    while (!unread_.empty()) {
      const Instruction& next = *unread_.back();
      unread_.pop_back();
      facts_.is_dropped(next) = true;
      for (const Source source : next.sources)
        if (--facts_.readers(*source) == 0 && (source->family() == Family::Alu || source->is(Op::load_const)))
          unread_.push_back(source.value);
    }
  }

  Transform& transform_;
  RuleSet set_;
  const Pattern* only_pattern_;
  bool is_required_;
  ValueFacts facts_;
  MatchContext context_;
  Rewriter rewriter_;
  ArenaVector<const Instruction*> unread_;
};

}  // namespace

void apply_rules(Transform& transform, RuleSet set) {
  const auto has_rules = [&](const Instruction* instruction) { return !patterns_for(set, instruction->op).empty(); };
  if (std::ranges::any_of(transform.shader.body, has_rules)) RuleSweep(transform, set).run();
}

void apply_pattern(Transform& transform, const Pattern& pattern) {
  RuleSweep(transform, RuleSet::Algebraic, &pattern).run();
}

}  // namespace aco::nir
