// A condition is known in the arms of its if, and after the if where only one arm gets there. So are the sources of a
// negation, of an `iand` that is true and of an `ior` that is false.
#include "compiler/nir/opt/known_conditions.h"

#include "compiler/nir/arms.h"
#include "compiler/nir/builder.h"

namespace aco::nir {
namespace {

/// How many booleans one condition may decide.
constexpr size_t max_facts = 8;

class ConditionPropagation {
public:
  explicit ConditionPropagation(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        known_(transform.scratch(), transform.shader.id_count()),
        facts_(transform.scratch()),
        scopes_(transform.scratch()) {}

  void run() {
    for (size_t index = 0; index < structure_.block_count(); ++index) {
      const BlockId block(index);
      if (index != 0) enter(block);
      for (Instruction* reader : structure_.instructions(block))
        if (!reader->is(Op::phi) && !reader->has(Property::SeesLanes))
          for (Source& source : reader->sources)
            substitute(*reader, source);
      const auto& [first, second] = structure_[block].succs;
      if (second)
        substitute(*structure_[first].marker, structure_[first].marker->sources[0]);
      else if (first)
        for (Instruction* phi : structure_.phis(first))
          substitute(*phi, phi->sources[structure_.position_among_preds(block)]);
    }
    transform_.shader.body.insert(transform_.shader.body.begin(), constants_.begin(), constants_.end());
  }

private:
  void enter(BlockId block) {
    const Structure::Block& place = structure_[block];
    if (!place.starts_with(Op::begin_if) && !place.starts_with(Op::begin_loop)) {
      for (; facts_.size() > scopes_.back(); facts_.pop_back())
        known_[facts_.back()->id].reset();
      scopes_.pop_back();
    }
    if (place.arm == block) scopes_.push_back(facts_.size());

    if (place.starts_with(Op::begin_if) || place.starts_with(Op::begin_else)) {
      learn(first_arm(structure_, block), place.starts_with(Op::begin_if));
    } else if (place.starts_with(Op::end_if)) {
      const bool from_then = reaches_end(structure_, place.partner);
      if (from_then != reaches_end(structure_, structure_[place.partner].partner)) learn(place.partner, from_then);
    }
  }

  void learn(BlockId then_arm, bool outcome) {
    const size_t first = facts_.size();
    add_fact(*structure_[then_arm].marker->sources[0], outcome);
    for (size_t i = first; i < facts_.size() && i < first + max_facts; ++i) {
      const Instruction& fact = *facts_[i];
      const bool value = known_[fact.id].value_or(false);
      if (fact.is(Op::inot) || fact.is(value ? Op::iand : Op::ior))
        for (const Source& source : fact.sources)
          add_fact(*source, value != fact.is(Op::inot));
    }
  }

  void add_fact(const Instruction& boolean, bool value) {
    if (boolean.components != 1 || boolean.is(Op::load_const) || is_known(boolean)) return;
    known_[boolean.id] = value;
    facts_.push_back(&boolean);
  }

  bool is_known(const Instruction& value) const {
    return value.bits == 1 && !value.is(Op::load_const) && known_[value.id].has_value();
  }

  void substitute(const Instruction& reader, Source& source) {
    if (!is_known(*source) || !transform_.may_apply("dead-flow/known-condition", reader)) return;
    const bool value = known_[source->id].value_or(false);
    if (!truths_[value]) truths_[value] = &Builder(transform_.shader, constants_).constant(value, 1);
    source.value = truths_[value];
  }

  Transform& transform_;
  Structure structure_;
  IdTable<ValueId, std::optional<bool>> known_;
  /// What is known, and how much of that was known outside each open arm or body.
  ArenaVector<const Instruction*> facts_;
  ArenaVector<size_t> scopes_;
  std::vector<Instruction*> constants_;
  Instruction* truths_[2] = {};
};

}  // namespace

void propagate_conditions(Transform& transform) { ConditionPropagation(transform).run(); }

}  // namespace aco::nir
