// nir-hoist: loads uniforms and push constants at constant offsets before their outermost loop, not in every turn.
//
// Each turn would else wait for the scalar cache. The loop's first block always runs, so anything may leave it. From
// other blocks a load leaves only if it cannot fault: its descriptor is in use before the loop, and bounds it.
#include <algorithm>

#include "compiler/nir/opt/accesses.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

/// The SGPRs that one loop may hold for this, without descriptors.
constexpr unsigned max_dwords = 16;

class Hoisting {
public:
  explicit Hoisting(Transform& transform)
      : transform_(transform), rewriter_(transform.shader), facts_(transform.scratch(), transform.shader.id_count()) {}

  void run() {
    const std::span<Instruction* const> body = transform_.shader.body;
    unsigned depth = 0;
    for (size_t position = 0; position < body.size(); ++position) {
      Instruction& instruction = *body[position];
      if (instruction.is(Op::begin_loop) && depth++ == 0) hoist_from(body.subspan(position + 1));
      if (instruction.is(Op::end_loop)) --depth;
      if (!facts_[instruction.id].is_placed) place(instruction);
    }
    rewriter_.commit();
  }

private:
  struct Facts {
    bool is_placed = false;
    /// Of a descriptor: a load through it is placed.
    bool is_in_use = false;
  };

  void place(Instruction& instruction) {
    facts_[instruction.id].is_placed = true;
    if (instruction.is(Op::load_ubo)) facts_[instruction.sources[0]->id].is_in_use = true;
    rewriter_.append(instruction);
  }

  /// Its last source is a constant, which may be in the loop.
  void lift(Instruction& load) {
    if (Instruction& constant = *load.sources.back(); !facts_[constant.id].is_placed) place(constant);
    place(load);
  }

  static bool is_at_constant(const Instruction& load) { return load.sources.back()->is(Op::load_const); }

  bool can_leave(const Instruction& load, bool always_runs) const {
    if (!load.is(Op::load_push_constant) && !load.is(Op::load_ubo)) return false;
    if (!is_at_constant(load) || !has_safe_offset(load) || access_of(load).has(Access::Volatile)) return false;
    if (load.is(Op::load_push_constant)) return true;
    const Instruction& descriptor = *load.sources[0];
    return descriptor.is(Op::load_descriptor) && is_at_constant(descriptor) &&
           (always_runs || facts_[descriptor.id].is_in_use);
  }

  /// `rest` starts inside the loop.
  void hoist_from(std::span<Instruction* const> rest) {
    unsigned room = max_dwords;
    bool always_runs = true;
    for (size_t position = 0, depth = 1; depth != 0; ++position) {
      Instruction& load = *rest[position];
      depth += load.is(Op::begin_loop);
      depth -= load.is(Op::end_loop);
      always_runs &= !load.is_marker() && !is_discard(load);
      const unsigned dwords = divide_rounding_up(load.bytes(), 4);
      if (dwords > room || !can_leave(load, always_runs) || !transform_.may_apply("hoist/load", load)) continue;
      room -= dwords;
      if (load.is(Op::load_ubo) && !facts_[load.sources[0]->id].is_placed) lift(*load.sources[0]);
      lift(load);
    }
  }

  Transform& transform_;
  Rewriter rewriter_;
  IdTable<ValueId, Facts> facts_;
};

}  // namespace

void hoist_loads(Transform& transform) {
  if (std::ranges::count(transform.shader.body, Op::begin_loop, &Instruction::op) != 0) Hoisting(transform).run();
}

}  // namespace aco::nir
