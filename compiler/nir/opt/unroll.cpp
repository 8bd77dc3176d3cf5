// nir-unroll: replaces a short loop with a copy of its body for each iteration.
//
// The count comes from an if that stands directly in the body and has an arm that breaks. Other breaks become ifs
// around the remaining copies. A loop that has a continue waits for nir-dead-flow to remove it, and a loop around one
// that is unrolled waits for the next run, when its size is known.
#include <algorithm>

#include "compiler/nir/arms.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/opt/reshape.h"
#include "compiler/nir/opt/trip_count.h"

namespace aco::nir {
namespace {

struct Budget {
  uint32_t repeats;
  /// In all copies together.
  uint32_t instructions;
};

constexpr Budget plain_budget = {32, 832};
/// A loop around another spends little of its time on its own branches.
constexpr Budget outer_budget = {32, 128};
/// For a loop whose counter indexes a variable, which may then live in registers.
constexpr Budget indexing_budget = {128, 8192};
/// For one whose counter gives the addresses of loads, which may then be in flight together.
constexpr Budget loading_budget = {128, 2048};
constexpr Budget hinted_budget = {1024, 32768};

bool is_slow_load(const Instruction& instruction) {
  return instruction.is(Op::load_ubo) || instruction.is(Op::load_ssbo) || instruction.is(Op::load_global);
}

class Unrolling {
public:
  explicit Unrolling(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        loops_(transform.scratch(), structure_.block_count()),
        counted_by_(transform.scratch(), transform.shader.id_count()),
        follows_counter_(transform.scratch(), transform.shader.id_count()),
        plan_(transform.scratch(), structure_.block_count()) {}

  void run() {
    const size_t changes = transform_.changes();
    for (const Instruction* instruction : transform_.shader.body) {
      const Structure::Block& block = structure_[structure_.block_of(*instruction)];
      if (instruction->is(Op::end_loop)) finish_loop(block.partner, block.loop);
      if (block.loop) measure(*instruction, block.loop);
    }
    if (transform_.changes() != changes) reshape(transform_.shader, structure_, plan_, transform_.scratch());
  }

private:
  struct Loop {
    uint64_t size = 0;
    bool indexes_variable = false;
    bool indexes_buffer = false;
    /// One without the hint `unroll`.
    bool holds_loop = false;
    bool must_wait = false;
  };

  void measure(const Instruction& instruction, BlockId header) {
    Loop& loop = loops_[header];
    loop.size += !is_free(instruction) && instruction.family() != Family::Structure;
    loop.must_wait |= instruction.is(Op::jump_continue);
    counted_by_[instruction.id] = find_counting_loop(instruction, header);
    if (instruction.is(Op::load_local) || instruction.is(Op::store_local))
      if (const BlockId counting = counted_by_[instruction.sources.back()->id])
        loops_[counting].indexes_variable = true;
    if (instruction.is(Op::phi) && counted_by_[instruction.id]) follows_counter_[instruction.id] = header;
    if (instruction.family() != Family::Alu && !is_slow_load(instruction)) return;
    for (const Source& source : instruction.sources) {
      if (follows_counter_[source->id] != header) continue;
      if (is_slow_load(instruction))
        loop.indexes_buffer = true;
      else
        follows_counter_[instruction.id] = header;
    }
  }

  Budget budget_of(BlockId header) const {
    const Loop& loop = loops_[header];
    if (hint_of(header) == LoopControl::Unroll && !loop.holds_loop) return hinted_budget;
    if (loop.indexes_variable) return indexing_budget;
    if (loop.holds_loop) return outer_budget;
    return loop.indexes_buffer ? loading_budget : plain_budget;
  }
  LoopControl hint_of(BlockId header) const { return structure_[header].marker->get<LoopControl>(Index::control); }

  /// The innermost loop from whose counters a value is computed, if it comes from nothing but counters and constants.
  BlockId find_counting_loop(const Instruction& value, BlockId header) const {
    if (value.is(Op::phi) && structure_.block_of(value) == header)
      return constant_of(value.sources[0]) || counted_by_[value.sources[0]->id] ? header : BlockId();
    if (value.family() != Family::Alu) return {};
    BlockId innermost;
    for (const Source& source : value.sources) {
      if (!counted_by_[source->id] && !source->is(Op::load_const)) return {};
      innermost = std::max(innermost, counted_by_[source->id]);
    }
    return innermost;
  }

  void finish_loop(BlockId header, BlockId outer) {
    const Loop& loop = loops_[header];
    const bool is_unrolled = !loop.must_wait && plan(header);
    if (!outer) return;
    loops_[outer].holds_loop |= loop.holds_loop || hint_of(header) != LoopControl::Unroll;
    loops_[outer].size += loop.size;
    loops_[outer].indexes_variable |= loop.indexes_variable;
    loops_[outer].must_wait |= loop.must_wait || is_unrolled;
  }

  bool plan(BlockId header) {
    if (!structure_[header].is_reachable || structure_[header].preds.size() != 2) return false;
    if (hint_of(header) == LoopControl::DontUnroll) return false;
    const Loop& loop = loops_[header];
    const Budget budget = budget_of(header);
    const Reshaping unrolled = find_first_exit(header, budget.repeats);
    const Instruction& marker = *structure_[header].marker;
    if (!unrolled.exit_arm) {
      if (hint_of(header) == LoopControl::Unroll)
        transform_.context.remark(marker.location(), "not unrolled: no constant count of at most {}", budget.repeats);
      return false;
    }
    if (unrolled.repeats * loop.size > budget.instructions) {
      transform_.context.remark(marker.location(), "not unrolled: {} iterations of {} instructions are more than {}",
                                unrolled.repeats, loop.size, budget.instructions);
      return false;
    }
    if (!transform_.may_apply("unroll/known-count", marker)) return false;
    plan_[header] = unrolled;
    return true;
  }

  Reshaping find_first_exit(BlockId header, uint32_t limit) const {
    Reshaping best = {.shape = Shape::Unrolled};
    const BlockId end = structure_[header].after;
    for (BlockId first(header.index() + 1); first != end; first = BlockId(structure_[first].after.index() + 1)) {
      if (!structure_[first].starts_with(Op::begin_if)) continue;
      for (const BlockId arm : {first, structure_[first].partner}) {
        if (!ends_with(structure_, arm, Op::jump_break)) continue;
        const std::optional<TripCount> trips =
            count_iterations(structure_, header, *structure_[first].marker->sources[0], arm == first, limit,
                             transform_.program.info.float_mode);
        if (!trips || (best.exit_arm && trips->count == limit)) continue;
        best.repeats = limit = trips->count;
        best.may_leave_early = !trips->is_exact;
        best.exit_arm = arm;
      }
    }
    return best;
  }

  Transform& transform_;
  Structure structure_;
  /// For the first block of each.
  IdTable<BlockId, Loop> loops_;
  IdTable<ValueId, BlockId> counted_by_;
  /// The loop that holds a value, if one of its counters goes into the value.
  IdTable<ValueId, BlockId> follows_counter_;
  FlowPlan plan_;
};

}  // namespace

void unroll_loops(Transform& transform) {
  if (std::ranges::any_of(transform.shader.body, &Instruction::is_marker)) Unrolling(transform).run();
}

}  // namespace aco::nir
