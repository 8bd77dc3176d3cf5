// nir-dead-flow: removes the ifs, loops and jumps that decide nothing, and the code that nothing reaches.
//
// This file picks a shape for each if and loop, and reshape.h gives it that shape. What remains has no continue, no
// loop that never repeats, and its breaks in first arms with nothing in the second. A loop that has an exit but no
// effect is taken to end, unless it reads memory that may change.
#include <algorithm>

#include "compiler/nir/arms.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/known_conditions.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/opt/reshape.h"

namespace aco::nir {
namespace {

/// What an if or a loop holds.
struct Contents {
  bool acts = false;
  bool reads_memory = false;
  /// Of the loop around it, or of itself.
  bool has_break = false;
  bool has_continue = false;
  /// The last position that reads one of its values.
  uint32_t last_read = 0;

  void add(const Contents& inner, bool with_jumps) {
    acts |= inner.acts;
    reads_memory |= inner.reads_memory;
    has_break |= with_jumps && inner.has_break;
    has_continue |= with_jumps && inner.has_continue;
    last_read = std::max(last_read, inner.last_read);
  }
};

/// A condition without its negation.
struct Test {
  const Instruction* value;
  bool is_negated;
};

Test test_of(const Instruction& opening) {
  const Instruction& condition = *opening.sources[0];
  if (condition.is(Op::inot) && condition.sources[0]->components == 1) return {condition.sources[0].value, true};
  return {&condition, false};
}

class FlowPlanner {
public:
  explicit FlowPlanner(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        contents_(transform.scratch(), structure_.block_count()),
        plan_(transform.scratch(), structure_.block_count()),
        is_fused_(transform.scratch(), structure_.block_count()) {}

  void run() {
    const size_t changes = transform_.changes();
    find_contents();
    for (size_t index = 1; index < structure_.block_count(); ++index) {
      const BlockId block(index);
      const Structure::Block& place = structure_[block];
      if (!place.is_reachable) {
        if (place.arm == block || !structure_.instructions(block).empty())
          transform_.may_apply("dead-flow/unreachable", *place.marker);
      } else if (place.starts_with(Op::begin_loop)) {
        plan_[block].shape = shape_of_loop(block);
      } else if (place.starts_with(Op::begin_if) && !is_fused_[block]) {
        plan_[block].shape = shape_of_if(block);
      }
      if (plan_[block].shape == Shape::Nothing) index = place.after.index() - 1;
    }
    if (transform_.changes() != changes) reshape(transform_.shader, structure_, plan_, transform_.scratch());
  }

private:
  void find_contents() {
    const IdTable<ValueId, uint32_t> last_reads = find_last_reads(transform_.shader, structure_, transform_.scratch());
    for (const Instruction* instruction : transform_.shader.body) {
      const Structure::Block& block = structure_[structure_.block_of(*instruction)];
      if (instruction->is(Op::end_loop) && !block.is_reachable) contents_[block.partner].acts = true;
      if (!block.arm) continue;
      Contents& contents = contents_[first_arm(structure_, block.arm)];
      if (instruction->is(Op::end_if) || instruction->is(Op::end_loop)) {
        const Contents& inner = contents_[block.partner];
        contents.add(inner, instruction->is(Op::end_if));
        contents.acts |= instruction->is(Op::end_loop) && inner.reads_memory;
      }
      contents.acts |= instruction->family() != Family::Structure && has_effect(*instruction);
      contents.reads_memory |= reads_changing_state(*instruction);
      contents.has_break |= instruction->is(Op::jump_break);
      contents.has_continue |= instruction->is(Op::jump_continue);
      contents.last_read = std::max(contents.last_read, last_reads[instruction->id]);
    }
  }

  bool is_idle(BlockId first) const {
    const BlockId after = structure_[first].after;
    return !contents_[first].acts && contents_[first].last_read < structure_[after].begin - 1 &&
           structure_.phis(after).empty();
  }

  Shape shape_of_loop(BlockId header) {
    const Instruction& marker = *structure_[header].marker;
    const auto is_reachable = [&](BlockId block) { return structure_[block].is_reachable; };
    if (is_idle(header) && !contents_[header].reads_memory && transform_.may_apply("dead-flow/idle-loop", marker))
      return Shape::Nothing;
    if (std::ranges::none_of(structure_[header].preds.subspan(1), is_reachable) &&
        transform_.may_apply("dead-flow/loop-runs-once", marker))
      return Shape::Unrolled;
    if (contents_[header].has_continue && transform_.may_apply("dead-flow/continue", marker)) return Shape::NoContinues;
    return Shape::Same;
  }

  Shape shape_of_if(BlockId then_arm) {
    const Instruction& marker = *structure_[then_arm].marker;
    const BlockId else_arm = structure_[then_arm].partner;
    const BlockId loop = structure_[then_arm].loop;
    if (const std::optional<uint64_t> constant = constant_of(marker.sources[0]))
      if (transform_.may_apply("dead-flow/constant-condition", marker)) return *constant ? Shape::Then : Shape::Else;
    if (is_idle(then_arm) && !contents_[then_arm].has_break && !contents_[then_arm].has_continue &&
        transform_.may_apply("dead-flow/idle-if", marker))
      return Shape::Nothing;
    // While jumps turn into ifs, the arms around them have no settled form.
    if (loop && plan_[loop].shape != Shape::Same) return Shape::Same;

    if (ends_with(structure_, then_arm, Op::jump_break) && ends_with(structure_, else_arm, Op::jump_break) &&
        transform_.may_apply("dead-flow/common-break", marker))
      return Shape::JoinedBreaks;
    const bool then_goes_on = reaches_end(structure_, then_arm);
    const bool else_goes_on = reaches_end(structure_, else_arm);
    if (then_goes_on != else_goes_on && !is_empty(structure_, then_goes_on ? then_arm : else_arm) &&
        transform_.may_apply("dead-flow/unnest", marker))
      return Shape::Unnested;
    if (then_goes_on && else_goes_on && plan_fusion(then_arm)) return Shape::FusedWithNext;
    return is_better_swapped(then_arm) && transform_.may_apply("dead-flow/negation", marker) ? Shape::Swapped
                                                                                             : Shape::Same;
  }

  /// An empty second arm costs no branch, which is worth more than a negation.
  bool is_better_swapped(BlockId then_arm) const {
    const Instruction& marker = *structure_[then_arm].marker;
    if (marker.get<IfControl>(Index::control) == IfControl::DivergentAlwaysTaken) return false;
    if (is_empty(structure_, structure_[then_arm].partner)) return false;
    return is_empty(structure_, then_arm) || test_of(marker).is_negated;
  }

  // ---- An if whose arms decide the next if ----

  bool plan_fusion(BlockId then_arm) {
    const BlockId between = structure_[then_arm].after;
    const BlockId next = structure_[between].succs[0];
    if (!structure_[between].succs[1] || !is_cheap_to_repeat(between)) return false;
    const Shape shapes[] = {next_shape(then_arm, 0), next_shape(then_arm, 1)};
    if (shapes[0] == shapes[1]) return false;
    if (shapes[0] == Shape::Same || shapes[1] == Shape::Same) {
      // One arm of the next if will be there twice. And a first if that only computes is better off as selects.
      const BlockId twice = shapes[0] == Shape::Then || shapes[1] == Shape::Then ? next : structure_[next].partner;
      if (last_block(structure_, twice) != twice || !is_cheap_to_repeat(twice)) return false;
      if (!contents_[then_arm].acts && !contents_[then_arm].reads_memory) return false;
    }
    if (!transform_.may_apply("dead-flow/fuse-ifs", *structure_[next].marker)) return false;
    std::ranges::copy(shapes, plan_[then_arm].next);
    is_fused_[next] = true;
    return true;
  }

  bool is_cheap_to_repeat(BlockId block) const {
    return std::ranges::all_of(structure_.instructions(block), [](const Instruction* each) {
      return is_free(*each) || each->is(Op::phi) || each->is_jump() || (each->is(Op::inot) && each->bits == 1);
    });
  }

  /// What the next if comes to for the lanes that take one arm of this one.
  Shape next_shape(BlockId then_arm, size_t arm) const {
    const BlockId between = structure_[then_arm].after;
    const Test first = test_of(*structure_[then_arm].marker);
    const Test second = test_of(*structure_[structure_[between].succs[0]].marker);
    std::optional<uint64_t> value;
    if (second.value == first.value)
      value = (arm == 0) != first.is_negated;
    else if (second.value->is(Op::phi) && structure_.block_of(*second.value) == between)
      value = constant_of(second.value->sources[arm]);
    if (!value) return Shape::Same;
    return (*value != 0) != second.is_negated ? Shape::Then : Shape::Else;
  }

  Transform& transform_;
  Structure structure_;
  /// These three are for the first block of each if and loop.
  IdTable<BlockId, Contents> contents_;
  FlowPlan plan_;
  IdTable<BlockId, bool> is_fused_;
};

}  // namespace

void remove_dead_flow(Transform& transform) {
  if (std::ranges::none_of(transform.shader.body, &Instruction::is_marker)) return;
  propagate_conditions(transform);
  FlowPlanner(transform).run();
}

}  // namespace aco::nir
