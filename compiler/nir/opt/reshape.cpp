// The old body is copied through a FlowWriter, in which each old value is a register, so that code can be dropped,
// moved and repeated with no thought for phis. An old phi has a second register, which its edges assign.
//
// A jump that the plan removes parks its lanes: it sets a flag of its loop. Where one arm of an if parks them all,
// the other arm stays open to take the code that follows. Where only some may be parked, that code goes into a new if
// on the flag. Both kinds close with the arm or the body around them.
#include "compiler/nir/opt/reshape.h"

#include <algorithm>
#include <ranges>

#include "compiler/nir/arms.h"
#include "compiler/nir/opt/flow_writer.h"

namespace aco::nir {
namespace {

Register register_of(const Instruction& value) { return Register(2 * size_t{value.id.index()}); }
Register arrival_of(const Instruction& phi) { return Register(2 * size_t{phi.id.index()} + 1); }

/// The position of the marker that closes an if or a loop.
uint32_t end_time(const Structure& structure, BlockId first) { return structure[structure[first].after].begin - 1; }

IdTable<Register, uint32_t> find_lifetimes(const Shader& shader, const Structure& structure, Arena& scratch) {
  const IdTable<ValueId, uint32_t> last_reads = find_last_reads(shader, structure, scratch);
  IdTable<Register, uint32_t> lifetimes(scratch, 2 * shader.id_count());
  for (uint32_t position = 0; position < shader.body.size(); ++position) {
    const Instruction& instruction = *shader.body[position];
    const BlockId block = structure.block_of(instruction);
    lifetimes[register_of(instruction)] =
        instruction.is(Op::begin_loop) ? end_time(structure, block) - 1 : last_reads[instruction.id];
    if (instruction.is(Op::phi))
      lifetimes[arrival_of(instruction)] = structure[block].loop == block ? end_time(structure, block) : position;
  }
  return lifetimes;
}

class Reshaper {
public:
  Reshaper(Shader& shader, const Structure& structure, FlowPlan plan, Arena& scratch)
      : shader_(shader),
        structure_(structure),
        plan_(plan),
        scratch_(scratch),
        writer_(shader, find_lifetimes(shader, structure, scratch), scratch),
        tasks_(scratch) {}

  void run() {
    schedule({{Step::Sequence, BlockId(0)}});
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      is_repeated_ = task.is_repeated;
      perform(task);
    }
    writer_.commit();
  }

private:
  enum class Step : uint8_t {
    Sequence,  ///< From a block to the end of its arm or body.
    FusedIf,   ///< The block after an if, and the next if in the shape `number`.
    Else,      ///< These three first close the ifs beyond the depth `number`.
    OpenElse,  ///< An else that takes the code after its if too.
    EndIf,
    Break,
    Iteration,  ///< The copy `number` of a body.
    EndLoop,    ///< It first closes the ifs beyond the depth `number`.
  };
  struct Task {
    Step step;
    BlockId block;
    size_t number = 0;
    /// Its instructions may be copied again, so they cannot be reused.
    bool is_repeated = false;
  };

  /// These run in order, before all that was scheduled earlier.
  void schedule(std::initializer_list<Task> tasks) {
    for (Task task : std::views::reverse(tasks)) {
      task.is_repeated = is_repeated_;
      tasks_.push_back(task);
    }
  }

  void perform(const Task& task) {
    switch (task.step) {
    case Step::Sequence: return copy_sequence(task.block);
    case Step::FusedIf: return copy_fused_if(task.block, static_cast<Shape>(task.number));
    case Step::Else: close_ifs(task.number, task.block); return writer_.begin_else();
    case Step::OpenElse: return open_else(task.block, task.number);
    case Step::EndIf: return close_ifs(task.number - 1, task.block);
    case Step::Break:
      if (resume(task.block)) writer_.jump(Op::jump_break);
      return;
    case Step::Iteration: return copy_iteration(task.block, task.number);
    case Step::EndLoop:
      close_ifs(task.number, task.block);
      if (plan_[task.block].shape != Shape::Unrolled) writer_.end_loop();
    }
  }

  // ---- Parked lanes ----

  Register flag_of(BlockId header) const { return register_of(*structure_[header].marker); }
  /// Whether a lane is parked. Null if the loop around the block parks none.
  Instruction* parking_at(BlockId block) const {
    return structure_[block].loop ? writer_.read(flag_of(structure_[block].loop)) : nullptr;
  }

  bool has_lanes(BlockId block) {
    return writer_.is_reached() && (!parking_at(block) || parking_at(block) != &writer_.truth(true));
  }

  /// Shuts out the parked lanes, and returns whether others remain.
  bool resume(BlockId block) {
    if (!has_lanes(block)) return false;
    Instruction* is_parked = parking_at(block);
    if (!is_parked || is_parked == &writer_.truth(false)) return true;
    const Register flag = flag_of(structure_[block].loop);
    writer_.begin_if(*is_parked);
    writer_.assign(flag, &writer_.truth(true));
    writer_.begin_else();
    writer_.assign(flag, &writer_.truth(false));
    return true;
  }

  void close_ifs(size_t depth, BlockId construct) {
    while (writer_.depth() > depth)
      writer_.end_if(end_time(structure_, construct));
  }

  void open_else(BlockId then_arm, size_t depth) {
    close_ifs(depth, then_arm);
    const bool has_parked = writer_.is_reached();
    writer_.begin_else();
    if (!has_parked) close_ifs(depth - 1, then_arm);
  }

  // ---- Blocks ----

  Instruction& value_of(const Instruction& old) const { return *writer_.read(register_of(old)); }

  void inherit_name(const Instruction& old, const Instruction& value) {
    if (!shader_.name_of(old).empty() && shader_.name_of(value).empty()) shader_.set_name(value, shader_.name_of(old));
  }

  void copy_code(BlockId block) {
    for (Instruction* old : structure_.instructions(block)) {
      writer_.set_line(old->line);
      if (old->is(Op::phi)) {
        writer_.assign(register_of(*old), writer_.read(arrival_of(*old)));
        writer_.assign(arrival_of(*old), nullptr);
        if (value_of(*old).is(Op::phi)) inherit_name(*old, value_of(*old));
      } else if (!old->is_jump()) {
        resume(block);
        Instruction& copy = writer_.append(is_repeated_ ? shader_.copy(*old) : *old);
        for (Source& source : copy.sources)
          source.value = &value_of(*source);
        if (copy.has_result()) writer_.assign(register_of(*old), &copy);
      }
    }
  }

  void take_edge(BlockId block) {
    for (const Instruction* phi : structure_.phis(structure_[block].succs[0]))
      writer_.assign(arrival_of(*phi), &value_of(*phi->sources[structure_.position_among_preds(block)]));
  }

  void copy_sequence(BlockId block) {
    if (!has_lanes(block)) return;
    copy_code(block);
    if (const Instruction* jump = structure_.jump_of(block)) return copy_jump(block, jump->op);
    const BlockId next(block.index() + 1);
    if (next.index() == structure_.block_count()) return;
    const Instruction& marker = *structure_[next].marker;
    writer_.set_line(marker.line);
    // Parked lanes may ignore what arrives after an if, but not what arrives in their loop's header.
    if (!marker.is(Op::begin_else) && !marker.is(Op::end_if)) resume(block);
    if (!marker.is(Op::begin_if)) take_edge(block);
    if (!marker.is(Op::begin_if) && !marker.is(Op::begin_loop)) return;

    const Shape shape = plan_[next].shape;
    schedule({{Step::Sequence, structure_[shape == Shape::FusedWithNext ? if_after(next) : next].after}});
    if (shape == Shape::Nothing) return;
    if (marker.is(Op::begin_if))
      copy_if(next, shape);
    else
      copy_loop(next);
  }

  void copy_jump(BlockId block, Op op) {
    resume(block);
    take_edge(block);
    const BlockId header = structure_[block].loop;
    if (plan_[header].shape == (op == Op::jump_break ? Shape::Unrolled : Shape::NoContinues))
      return writer_.assign(flag_of(header), &writer_.truth(true));
    if (plan_[first_arm(structure_, structure_[block].arm)].shape != Shape::JoinedBreaks) writer_.jump(op);
  }

  // ---- Ifs ----

  BlockId if_after(BlockId then_arm) const { return BlockId(structure_[then_arm].after.index() + 1); }

  void begin_if(BlockId then_arm, bool is_negated) {
    const Instruction& marker = *structure_[then_arm].marker;
    Instruction* condition = &value_of(*marker.sources[0]);
    if (is_negated)
      condition =
          condition->is(Op::inot) ? &writer_.value(condition->sources[0]) : &writer_.alu(Op::inot, {*condition});
    const auto control = marker.get<IfControl>(Index::control);
    writer_.begin_if(*condition, is_negated && control == IfControl::DivergentAlwaysTaken ? IfControl::None : control);
  }

  void copy_if(BlockId then_arm, Shape shape) {
    const BlockId else_arm = structure_[then_arm].partner;
    if (shape == Shape::Then || shape == Shape::Else)
      return schedule({{Step::Sequence, shape == Shape::Then ? then_arm : else_arm}});
    if (parking_at(then_arm) && reaches_end(structure_, then_arm) != reaches_end(structure_, else_arm))
      shape = Shape::Unnested;

    const bool is_swapped = shape == Shape::Swapped || (shape == Shape::Unnested && reaches_end(structure_, then_arm));
    begin_if(then_arm, is_swapped);
    const size_t depth = writer_.depth();
    const Task first = {Step::Sequence, is_swapped ? else_arm : then_arm};
    const Task second = {Step::Sequence, is_swapped ? then_arm : else_arm};
    if (shape == Shape::Unnested) return schedule({first, {Step::OpenElse, then_arm, depth}, second});
    if (shape == Shape::FusedWithNext) {
      const BlockId next = if_after(then_arm);
      const auto fused = [&](size_t arm) {
        return Task{Step::FusedIf, structure_[then_arm].after, static_cast<size_t>(plan_[then_arm].next[arm])};
      };
      return schedule({first, fused(0), {Step::Else, next, depth}, second, fused(1), {Step::EndIf, next, depth}});
    }
    if (shape == Shape::JoinedBreaks) schedule({{Step::Break, then_arm}});
    schedule({first, {Step::Else, then_arm, depth}, second, {Step::EndIf, then_arm, depth}});
  }

  void copy_fused_if(BlockId between, Shape shape) {
    if (!resume(between)) return;
    is_repeated_ = true;
    copy_code(between);
    copy_if(BlockId(between.index() + 1), shape);
  }

  // ---- Loops ----

  void copy_loop(BlockId header) {
    const Shape shape = plan_[header].shape;
    if (shape != Shape::Unrolled) {
      const std::span<Instruction* const> phis = structure_.phis(header);
      const std::span<Register> carried = scratch_.make_array<Register>(phis.size());
      std::ranges::transform(phis, carried.begin(), [](const Instruction* phi) { return arrival_of(*phi); });
      writer_.begin_loop(carried, end_time(structure_, header),
                         structure_[header].marker->get<LoopControl>(Index::control));
    }
    if (shape != Shape::Same) writer_.assign(flag_of(header), &writer_.truth(false));
    schedule({{shape == Shape::Unrolled ? Step::Iteration : Step::Sequence, header},
              {Step::EndLoop, header, writer_.depth()}});
  }

  void copy_iteration(BlockId header, size_t iteration) {
    const Reshaping& loop = plan_[header];
    const bool is_last = iteration == loop.repeats;
    if (!is_last) schedule({{Step::Iteration, header, iteration + 1}});
    if (loop.exit_arm && (is_last || !loop.may_leave_early)) {
      const BlockId test = first_arm(structure_, loop.exit_arm);
      plan_[test].shape = is_last == (test == loop.exit_arm) ? Shape::Then : Shape::Else;
    }
    is_repeated_ |= !is_last;
    copy_sequence(header);
  }

  Shader& shader_;
  const Structure& structure_;
  FlowPlan plan_;
  Arena& scratch_;
  FlowWriter writer_;
  ArenaVector<Task> tasks_;
  bool is_repeated_ = false;
};

}  // namespace

void reshape(Shader& shader, const Structure& structure, FlowPlan plan, Arena& scratch) {
  Reshaper(shader, structure, plan, scratch).run();
}

IdTable<ValueId, uint32_t> find_last_reads(const Shader& shader, const Structure& structure, Arena& scratch) {
  IdTable<ValueId, uint32_t> last_reads(scratch, shader.id_count());
  for (uint32_t position = 0; position < shader.body.size(); ++position) {
    const Instruction& reader = *shader.body[position];
    for (size_t i = 0; i < reader.sources.size(); ++i) {
      const uint32_t time =
          reader.is(Op::phi) ? structure[structure[structure.block_of(reader)].preds[i]].end - 1 : position;
      uint32_t& last = last_reads[reader.sources[i]->id];
      last = std::max(last, time);
    }
  }
  return last_reads;
}

}  // namespace aco::nir
