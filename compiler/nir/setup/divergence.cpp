// nir-divergence: marks the values that may differ between lanes, and the blocks and loops in which lanes may part.
//
// Needs any NIR, and replaces its marks. The rules for phis are those of Coutinho and others, "Divergence Analysis and
// Optimizations", which structured control flow makes local.
//
// One sweep gives each value and block a fact, "it diverges", in terms of earlier facts. Outside loops that is a plain
// yes or no. A loop's phis and jumps get open facts, which later code may make true, along with all that they imply.
#include "compiler/nir/setup/divergence.h"

#include <optional>

#include "compiler/nir/setup/implications.h"
#include "compiler/nir/setup/variance.h"

namespace aco::nir {
namespace {

using Fact = Implications::Fact;
constexpr Fact never = Implications::never;
constexpr Fact always = Implications::always;

/// Whether combining a value with itself gives that value, however many lanes take part.
bool is_idempotent(Op op) {
  switch (op) {
  case Op::iand:
  case Op::ior:
  case Op::imin:
  case Op::imax:
  case Op::umin:
  case Op::umax:
  case Op::fmin:
  case Op::fmax: return true;
  default: return false;
  }
}

class DivergenceAnalysis {
public:
  DivergenceAnalysis(Shader& shader, const Target& target, Arena& scratch)
      : shader_(shader),
        wave_size_(target.wave_size()),
        structure_(shader, scratch),
        facts_(scratch),
        diverges_(scratch, shader.id_count(), never),
        enclosing_(scratch) {
    if (!has_loop(shader)) return;
    variance_.emplace(shader, structure_, scratch);
    loops_ = {scratch, structure_.block_count()};
  }

  void run() {
    for (size_t index = 0; index < structure_.block_count(); ++index) {
      block_ = BlockId(index);
      if (index != 0) enter_block();
      for (const Instruction* instruction : structure_.instructions(block_))
        if (instruction->has_result() && !instruction->is(Op::phi))
          diverges_[instruction->id] = of_result(*instruction);
      if (structure_[block_].is_reachable) leave_block();
    }
    for (Instruction* instruction : shader_.body)
      mark(*instruction);
    shader_.has_divergence = true;
  }

private:
  /// Why some of the lanes that began this iteration of the innermost loop, or the shader, may be elsewhere for now.
  struct Absence {
    Fact in_other_arm = never;
    Fact continued = never;
  };
  struct Construct {
    Absence before;
    Absence after_then;
    Fact condition = never;
  };
  struct Loop {
    Fact breaks_apart = never;
    Fact continues_apart = never;
    /// Lanes leave this loop apart, or one of those around it that lie within `outer`.
    Fact leaves_apart = never;
    BlockId outer;
  };

  // ---- Values ----

  Fact read(Source source) {
    const Fact own = diverges_[source->id];
    if (!variance_) return own;
    const BlockId loop = variance_->loop_of(*source);
    const Fact fact = has_ended(loop) ? facts_.either(own, left_apart(loop)) : own;
    // Once all loops have ended, what is not true never will be.
    return structure_[block_].loop || facts_.holds(fact) ? fact : never;
  }

  bool has_ended(BlockId loop) const { return loop && structure_[loop].after <= block_; }

  /// Whether lanes have left `loop`, or a loop around it, in different iterations. It halves the path that it walks.
  Fact left_apart(BlockId loop) {
    Fact result = never;
    for (; has_ended(loop); loop = loops_[loop].outer) {
      Loop& inner = loops_[loop];
      if (has_ended(inner.outer)) {
        inner.leaves_apart = facts_.either(inner.leaves_apart, loops_[inner.outer].leaves_apart);
        inner.outer = loops_[inner.outer].outer;
      }
      result = facts_.either(result, inner.leaves_apart);
    }
    return result;
  }

  Fact of_result(const Instruction& value) {
    if (value.has(Property::Uniform)) return never;
    if (value.has(Property::Divergent)) return always;
    switch (value.op) {
    case Op::reduce: {
      const uint32_t cluster = value.get(Index::cluster_size);
      if (cluster == 0 || cluster >= wave_size_) return never;
      [[fallthrough]];
    }
    case Op::inclusive_scan: return is_idempotent(value.get<Op>(Index::reduction_op)) ? read(value.sources[0]) : always;
    case Op::exclusive_scan: return always;
    case Op::shuffle: return facts_.both(read(value.sources[0]), read(value.sources[1]));
    case Op::rotate:
    case Op::quad_broadcast: return read(value.sources[0]);
    default: break;
    }
    const bool is_alu = value.family() == Family::Alu;
    // The descriptor of a swizzled buffer may add the lane's number to the index.
    if (!is_alu && value.get<AccessFlags>(Index::access).has(Access::Swizzled)) return always;
    Fact result = never;
    for (size_t i = 0; i < value.sources.size(); ++i)
      if (is_alu || !is_promised_uniform(value, i)) result = facts_.either(result, read(value.sources[i]));
    return result;
  }

  // ---- Phis ----

  /// Whether the edges from `first` on bring different values. Lanes that bring an undefined one may as well take that
  /// of the others.
  bool has_choice(const Instruction& phi, size_t first) const {
    const Instruction* seen = nullptr;
    for (size_t i = first; i < phi.sources.size(); ++i) {
      const Instruction* source = phi.sources[i].value;
      if (source->is(Op::undefined) || !structure_[structure_[block_].preds[i]].is_reachable) continue;
      if (seen && seen != source) return true;
      seen = source;
    }
    return false;
  }

  void feed_phis(BlockId successor, size_t position) {
    const bool is_header = structure_[successor].starts_with(Op::begin_loop);
    for (const Instruction* phi : structure_.phis(successor)) {
      Fact& fact = diverges_[phi->id];
      const Fact source = read(phi->sources[position]);
      if (is_header && position == 0) fact = facts_.add();
      if (is_header)
        facts_.imply(source, fact);
      else
        fact = facts_.either(fact, source);
    }
  }

  // ---- Control flow ----

  Fact absent() { return facts_.either(absence_.in_other_arm, absence_.continued); }

  void leave_block() {
    const auto& [first, second] = structure_[block_].succs;
    if (first) feed_phis(first, structure_.position_among_preds(block_));
    if (second) feed_phis(second, 0);
    const Instruction* jump = structure_.jump_of(block_);
    if (!jump) return;
    const Loop& loop = loops_[structure_[block_].loop];
    if (jump->is(Op::jump_continue)) {
      facts_.imply(absence_.in_other_arm, loop.continues_apart);
      absence_.continued = facts_.either(absence_.continued, absence_.in_other_arm);
    } else {
      // Lanes that have continued are still in the loop, so even a uniform condition does not speak for them.
      facts_.imply(absent(), loop.breaks_apart);
    }
  }

  void enter_block() {
    const Instruction& marker = *structure_[block_].marker;
    switch (marker.op) {
    case Op::begin_if:
      enclosing_.push_back({absence_, {}, read(marker.sources[0])});
      begin_arm();
      break;
    case Op::begin_else:
      enclosing_.back().after_then = absence_;
      begin_arm();
      break;
    case Op::end_if: end_if(); break;
    case Op::begin_loop: begin_loop(); break;
    default: end_loop();
    }
    const BlockId loop = structure_[block_].loop;
    diverges_[marker.id] = facts_.either(absent(), loop ? loops_[loop].breaks_apart : never);
  }

  void begin_arm() {
    absence_ = enclosing_.back().before;
    absence_.in_other_arm = facts_.either(absence_.in_other_arm, enclosing_.back().condition);
  }

  void end_if() {
    const Construct& ended = enclosing_.back();
    absence_ = {ended.before.in_other_arm, facts_.either(absence_.continued, ended.after_then.continued)};
    for (const Instruction* phi : structure_.phis(block_))
      if (has_choice(*phi, 0)) diverges_[phi->id] = facts_.either(diverges_[phi->id], ended.condition);
    enclosing_.pop_back();
  }

  void begin_loop() {
    enclosing_.push_back({absence_, {}, never});
    absence_ = {};
    Loop& loop = loops_[block_];
    loop.leaves_apart = loop.breaks_apart = facts_.add();
    loop.continues_apart = facts_.add();
    loop.outer = structure_[structure_[block_].after].loop;
    if (!structure_[block_].is_reachable) return;
    for (const Instruction* phi : structure_.phis(block_))
      if (has_choice(*phi, 1)) facts_.imply(loop.continues_apart, diverges_[phi->id]);
  }

  void end_loop() {
    absence_ = enclosing_.back().before;
    enclosing_.pop_back();
    const BlockId header = structure_[block_].partner;
    for (const Instruction* phi : structure_.phis(block_))
      diverges_[phi->id] = facts_.either(diverges_[phi->id], loops_[header].breaks_apart);
  }

  void mark(Instruction& instruction) const {
    const bool diverges = facts_.holds(diverges_[instruction.id]);
    instruction.marks.set(instruction.is_marker() ? Mark::DivergentBlock : Mark::Divergent, diverges);
    if (instruction.is(Op::begin_loop)) {
      const Loop& loop = loops_[structure_.block_of(instruction)];
      instruction.marks.set(Mark::Divergent, facts_.holds(loop.breaks_apart) || facts_.holds(loop.continues_apart));
    } else if (diverges && instruction.family() == Family::Memory && instruction.has(Index::access)) {
      instruction.set(Index::access, instruction.get<AccessFlags>(Index::access).without(Access::Smem));
    }
  }

  Shader& shader_;
  unsigned wave_size_;
  Structure structure_;
  std::optional<Variance> variance_;
  Implications facts_;
  /// For a marker, this is about the block that it starts.
  IdTable<ValueId, Fact> diverges_;
  IdTable<BlockId, Loop> loops_;
  ArenaVector<Construct> enclosing_;
  Absence absence_;
  BlockId block_;
};

}  // namespace

void mark_divergence(Program& program, PassContext& context) {
  for (Shader& shader : shaders_of(program))
    DivergenceAnalysis(shader, program.target, context.scratch).run();
}

}  // namespace aco::nir
