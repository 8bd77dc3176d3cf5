// nir-uniform-atomics: lets one lane do an atomic operation for its wave, if all have the same place and operand.
//
// Memory would else serve the lanes one after the other. Each lane's result is what it would have got in the order of
// the lanes. It runs after `nir-lower-interface`, where non-uniform descriptors no longer hide from the analysis of
// divergence.
#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/setup/divergence.h"

namespace aco::nir {
namespace {

constexpr std::pair<AtomicOp, Op> combinations[] = {
    {AtomicOp::IAdd, Op::iadd}, {AtomicOp::IMin, Op::imin}, {AtomicOp::UMin, Op::umin}, {AtomicOp::IMax, Op::imax},
    {AtomicOp::UMax, Op::umax}, {AtomicOp::IAnd, Op::iand}, {AtomicOp::IOr, Op::ior},
};

/// What the atomic computes, if the lanes' shares can be combined.
std::optional<Op> combination_of(const Instruction& atomic) {
  if (!atomic.is(Op::ssbo_atomic) && !atomic.is(Op::shared_atomic) && !atomic.is(Op::global_atomic_amd))
    return std::nullopt;
  const auto* row =
      std::ranges::find(combinations, atomic.get<AtomicOp>(Index::atomic_op), &std::pair<AtomicOp, Op>::first);
  if (row == std::end(combinations) || access_of(atomic).has(Access::Volatile)) return std::nullopt;
  return row->second;
}

/// Whether an addition is of 1 or -1, at a place in LDS that `ds_append` can name.
bool steps_counter(const Instruction& add) {
  if (!add.is(Op::shared_atomic) || add.bits != 32) return false;
  const std::optional<uint64_t> offset = constant_of(add.sources[0]);
  const uint64_t step = constant_of(add.sources[1]).value_or(0);
  if (!offset || (step != 1 && step != UINT32_MAX)) return false;
  const uint64_t place = *offset + add.get(Index::base);
  return place <= UINT16_MAX && place % 4 == 0;
}

/// A guess, as for `if (index == 0)`. If it is wrong, an atomic merely stays as it is.
bool picks_one_lane(Source condition, unsigned depth = 3) {
  const Instruction& test = *origin_of(condition);
  if (test.is(Op::iand) && depth != 0)
    return picks_one_lane(test.sources[0], depth - 1) || picks_one_lane(test.sources[1], depth - 1);
  if (!test.is(Op::ieq)) return test.is(Op::elect);
  // A value from memory or a remainder may well be the same in many lanes.
  const auto counts_lanes = [](Source side) {
    const Instruction& value = *origin_of(side);
    return value.is_divergent() && value.family() != Family::Memory && !value.is(Op::iand);
  };
  return test.sources[0]->is_divergent() != test.sources[1]->is_divergent() &&
         std::ranges::any_of(test.sources, counts_lanes);
}

class AtomicMerging {
public:
  explicit AtomicMerging(Transform& transform)
      : transform_(transform), make_(transform.shader), is_read_(transform.scratch(), transform.shader.id_count()) {}

  void run() {
    const ArenaVector<bool> is_chosen = choose();
    for (size_t position = 0; position < is_chosen.size(); ++position) {
      Instruction& instruction = *transform_.shader.body[position];
      instruction.marks.set(Mark::Divergent, false);
      instruction.marks.set(Mark::DivergentBlock, false);
      make_.visit(instruction);
      const std::optional<Op> op = is_chosen[position] ? combination_of(instruction) : std::nullopt;
      if (op == Op::iadd && steps_counter(instruction) && transform_.may_apply("uniform-atomics/counter", instruction))
        count_lanes(instruction);
      else if (op && transform_.may_apply("uniform-atomics/one-lane", instruction))
        merge(instruction, *op);
      else
        make_.append(instruction);
    }
    make_.commit();
    transform_.shader.has_divergence = false;
  }

private:
  /// For each instruction, whether its sources are uniform and several lanes may run it.
  ArenaVector<bool> choose() {
    ArenaVector<bool> is_chosen(transform_.scratch());
    // How many of the open ifs lie within an arm that one lane takes, with that arm's own.
    unsigned in_single_lane = 0;
    for (const Instruction* instruction : transform_.shader.body) {
      if (instruction->is(Op::begin_if) && (in_single_lane != 0 || picks_one_lane(instruction->sources[0])))
        ++in_single_lane;
      else if ((instruction->is(Op::begin_else) && in_single_lane == 1) ||
               (instruction->is(Op::end_if) && in_single_lane != 0))
        --in_single_lane;
      bool is_uniform = true;
      for (const Source source : instruction->sources) {
        is_read_[source->id] = true;
        is_uniform &= !source->is_divergent();
      }
      is_chosen.push_back(is_uniform && in_single_lane == 0);
    }
    return is_chosen;
  }

  Instruction& active_lanes() {
    return make_.emit(Op::ballot, {make_.constant(1, 1)}, transform_.target().wave_size(), 1);
  }

  Instruction& count_before(Instruction& lanes) { return make_.emit(Op::mbcnt_amd, {lanes, make_.constant(0)}, 32, 1); }

  void count_lanes(const Instruction& add) {
    const bool goes_up = constant_of(add.sources[1]) == 1;
    const auto offset = static_cast<uint32_t>(constant_of(add.sources[0]).value_or(0));
    Instruction& old = make_.emit(goes_up ? Op::shared_append_amd : Op::shared_consume_amd, {}, 32, 1)
                           .set(Index::base, offset + add.get(Index::base));
    if (is_read_[add.id])
      make_.replace(add, make_.compute(goes_up ? Op::iadd : Op::isub, {old, count_before(active_lanes())}));
  }

  /// Closes an if that has no second arm, and returns what `value` is after it.
  Instruction* end_if(Instruction* value) {
    make_.emit(Op::begin_else);
    Instruction* nothing = value ? &make_.undefined(value->bits) : nullptr;
    make_.emit(Op::end_if);
    return value ? &make_.emit(Op::phi, {*value, *nothing}, value->bits, 1) : nullptr;
  }

  void merge(const Instruction& atomic, Op op) {
    // A helper lane must neither count nor be the one, as its atomics do nothing.
    const bool has_helpers = transform_.shader.stage == SoftwareStage::Fragment;
    if (has_helpers) make_.emit(Op::begin_if, {make_.alu(Op::inot, {make_.emit(Op::is_helper_invocation, {}, 1, 1)})});
    Instruction* result = emit_for_wave(atomic, op);
    if (has_helpers) result = end_if(result);
    if (result) make_.replace(atomic, *result);
  }

  Instruction& times(Instruction& operand, Instruction& count) {
    Instruction& factor = operand.bits == 64 ? make_.compute(Op::u2u64, {count}) : count;
    return constant_of(operand) == 1 ? factor : make_.compute(Op::imul, {operand, factor});
  }

  /// Returns each lane's result, unless nothing reads it.
  Instruction* emit_for_wave(const Instruction& atomic, Op op) {
    Instruction& single = transform_.shader.copy(atomic);
    Source& data = single.sources[atomic.is(Op::ssbo_atomic) ? 2 : 1];
    Instruction& operand = *data;
    Instruction* lanes = nullptr;
    if (op == Op::iadd) {
      lanes = &active_lanes();
      data = times(operand, make_.compute(Op::bit_count, {*lanes}));
    }
    Instruction& is_first = make_.emit(Op::elect, {}, 1, 1);
    make_.emit(Op::begin_if, {is_first}).set(Index::control, IfControl::DivergentAlwaysTaken);
    make_.append(single);
    Instruction* in_first_lane = end_if(is_read_[atomic.id] ? &single : nullptr);
    if (!in_first_lane) return nullptr;

    Instruction& old = make_.emit(Op::read_first_invocation, {*in_first_lane}, atomic.bits, 1);
    if (!lanes) return &make_.compute(Op::bcsel, {is_first, old, make_.compute(op, {old, operand})});
    return &make_.compute(Op::iadd, {old, times(operand, count_before(*lanes))});
  }

  Transform& transform_;
  Rewriter make_;
  IdTable<ValueId, bool> is_read_;
};

}  // namespace

void merge_uniform_atomics(Transform& transform) {
  const Shader& shader = transform.shader;
  const bool is_alone = shader.stage == SoftwareStage::Compute && transform.program.info.workgroup_size() == 1;
  const auto is_candidate = [](const Instruction* each) { return combination_of(*each).has_value(); };
  if (shader.is_portable() || is_alone || std::ranges::none_of(shader.body, is_candidate)) return;
  mark_divergence(transform.program, transform.context);
  AtomicMerging(transform).run();
}

}  // namespace aco::nir
