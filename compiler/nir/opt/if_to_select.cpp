// nir-if-to-select: runs both arms of a small if, and picks the results with selects.
//
// The arms may hold only what is safe for any lane to run, and discards, which take the condition as their own. An if
// that holds little but another if, neither with a second arm, becomes one if on both conditions.
//
// A first sweep prices the ifs from the inside out, so a nest of them goes at once.
#include <algorithm>

#include "compiler/nir/arms.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/opt/accesses.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {
namespace {

/// About what the branches and the changes of exec cost, in instructions.
constexpr uint64_t budget = 8;
/// Only a `flatten` hint pays for this.
constexpr uint64_t costly = budget + 1;
constexpr uint64_t unsafe = uint64_t{1} << 32;

/// An element of an array need not be bound, unless it is used.
bool is_bound(const Instruction& descriptor) {
  return descriptor.is(Op::load_descriptor) && descriptor.get(Index::range) == 0;
}

uint64_t cost_of_arithmetic(const Instruction& operation) {
  switch (operation.op) {
  case Op::fneg:
  case Op::fabs:
  case Op::fsat: return 0;
  case Op::udiv:
  case Op::umod:
  case Op::idiv:
  case Op::imod:
  case Op::irem: return constant_of(operation.sources[1]) ? 3 : costly;
  default: return operation.components;
  }
}

uint64_t cost_of_texture(const Instruction& texture) {
  for (const TextureRole role : {TextureRole::TextureHandle, TextureRole::SamplerHandle})
    if (const Source* handle = texture.source_for(role); handle && !is_bound(**handle)) return unsafe;
  return costly;
}

/// Of running it for the lanes that did not ask.
uint64_t cost_of(const Instruction& instruction) {
  if (is_free(instruction) || is_discard(instruction)) return 0;
  if (instruction.is(Op::phi)) return 1;
  if (has_effect(instruction) || reads_changing_state(instruction) || instruction.has(Property::SeesLanes))
    return unsafe;
  if (access_of(instruction).has(Access::Speculatable)) return 1;
  switch (instruction.op) {
  case Op::load_descriptor: return is_bound(instruction) ? 0 : unsafe;
  case Op::load_ubo:
  case Op::load_ssbo: return is_bound(*instruction.sources[0]) && has_safe_offset(instruction) ? 1 : unsafe;
  case Op::load_push_constant: return has_safe_offset(instruction) ? 1 : unsafe;
  case Op::load_input:
  case Op::load_interpolated_input: return constant_of(instruction.sources.back()) ? instruction.components : unsafe;
  default: break;
  }
  if (instruction.family() == Family::Alu) return cost_of_arithmetic(instruction);
  if (instruction.family() == Family::Texture) return cost_of_texture(instruction);
  return instruction.sources.empty() ? 0 : unsafe;
}

class IfFlattening {
public:
  explicit IfFlattening(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        ifs_(transform.scratch(), structure_.block_count()),
        rewriter_(transform.shader) {}

  void run() {
    const size_t changes = transform_.changes();
    for (const Instruction* instruction : transform_.shader.body)
      price(*instruction);
    if (transform_.changes() == changes) return;
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      rewrite(*instruction);
    }
    rewriter_.commit();
  }

private:
  enum class Fate : uint8_t { Stays, Flattened, Outer, Inner };
  /// For the first block of an if.
  struct If {
    uint64_t cost = 0;
    Fate fate = Fate::Stays;
    /// Of a flattened if, for each arm: whether a lane is in it and in the flattened arms around it. Made when needed.
    Instruction* predicates[2] = {};
  };

  Fate fate_of(BlockId arm) const { return arm ? ifs_[first_arm(structure_, arm)].fate : Fate::Stays; }
  Source condition_of(BlockId arm) const { return structure_[first_arm(structure_, arm)].marker->sources[0]; }
  BlockId arm_around(BlockId arm) const { return structure_[structure_[arm].after].arm; }
  IfControl control_of(BlockId then_arm) const { return structure_[then_arm].marker->get<IfControl>(Index::control); }

  // ---- Decisions ----

  void price(const Instruction& instruction) {
    const Structure::Block& block = structure_[structure_.block_of(instruction)];
    if (instruction.is(Op::begin_if) || instruction.is(Op::begin_else)) return;
    uint64_t cost = cost_of(instruction);
    if (instruction.is(Op::end_if)) {
      decide(block.partner);
      if (fate_of(block.partner) == Fate::Flattened) cost = ifs_[block.partner].cost;
    }
    if (!block.arm) return;
    uint64_t& sum = ifs_[first_arm(structure_, block.arm)].cost;
    sum = std::min(sum + cost, unsafe);
  }

  void decide(BlockId then_arm) {
    const Instruction& marker = *structure_[then_arm].marker;
    const IfControl control = control_of(then_arm);
    if (control == IfControl::DontFlatten) return;
    if (ifs_[then_arm].cost <= (control == IfControl::Flatten ? unsafe - 1 : budget)) {
      if (transform_.may_apply("if-to-select/flatten", marker)) ifs_[then_arm].fate = Fate::Flattened;
    } else if (is_nest(then_arm) && transform_.may_apply("if-to-select/nested", marker)) {
      ifs_[then_arm].fate = Fate::Outer;
      ifs_[BlockId(then_arm.index() + 1)].fate = Fate::Inner;
    }
  }

  bool is_nest(BlockId outer) const {
    const BlockId inner(outer.index() + 1);
    const BlockId tail = last_block(structure_, outer);
    if (!structure_[inner].starts_with(Op::begin_if) || structure_[inner].after != tail) return false;
    for (const BlockId arm : {outer, inner})
      if (fate_of(arm) != Fate::Stays || control_of(arm) != IfControl::None ||
          !is_empty(structure_, structure_[arm].partner))
        return false;
    uint64_t cost = 0;
    for (const Instruction* instruction : structure_.instructions(outer))
      cost += is_discard(*instruction) ? unsafe : cost_of(*instruction);
    if (cost > budget || structure_.instructions(tail).size() != structure_.phis(tail).size()) return false;
    // The lanes that skip either if must bring the same values.
    return std::ranges::all_of(structure_.phis(structure_[outer].after), [&](const Instruction* phi) {
      const Instruction& inside = *phi->sources[0];
      return inside.is(Op::phi) && structure_.block_of(inside) == tail &&
             inside.sources.back().value == phi->sources[1].value;
    });
  }

  // ---- Changes ----

  void rewrite(Instruction& instruction) {
    const Structure::Block& block = structure_[structure_.block_of(instruction)];
    const bool follows_if = block.starts_with(Op::end_if) && (instruction.is_marker() || instruction.is(Op::phi));
    const Fate fate = fate_of(follows_if ? block.partner : block.arm);
    if (fate == Fate::Flattened || fate == Fate::Outer) {
      if (instruction.is_marker()) return;
      if (instruction.is(Op::phi))
        return rewriter_.replace(instruction,
                                 fate == Fate::Outer ? *instruction.sources[0] : select(instruction, block.partner));
      if (is_discard(instruction)) return predicate_discard(instruction, block.arm);
    }
    if (fate == Fate::Inner && instruction.is(Op::begin_if))
      instruction.sources[0] = rewriter_.alu(Op::iand, {condition_of(arm_around(block.arm)), instruction.sources[0]});
    rewriter_.append(instruction);
  }

  Instruction& select(const Instruction& phi, BlockId then_arm) {
    return rewriter_.compute(Op::bcsel, {*condition_of(then_arm), *phi.sources[0], *phi.sources[1]});
  }

  void predicate_discard(const Instruction& discard, BlockId arm) {
    Instruction* condition = &predicate_of(arm);
    if (!discard.sources.empty()) condition = &rewriter_.alu(Op::iand, {*condition, discard.sources[0]});
    rewriter_.emit(is_termination(discard) ? Op::terminate_if : Op::demote_if, {*condition});
  }

  Instruction& predicate_of(BlockId innermost) {
    const auto slot = [&](BlockId arm) -> Instruction*& {
      return ifs_[first_arm(structure_, arm)].predicates[structure_[arm].starts_with(Op::begin_else)];
    };
    ArenaVector<BlockId> arms(transform_.scratch());
    BlockId arm = innermost;
    for (; fate_of(arm) == Fate::Flattened && !slot(arm); arm = arm_around(arm))
      arms.push_back(arm);
    Instruction* outer = fate_of(arm) == Fate::Flattened ? slot(arm) : nullptr;
    for (; !arms.empty(); arms.pop_back()) {
      Instruction* own = condition_of(arms.back()).value;
      if (structure_[arms.back()].starts_with(Op::begin_else)) own = &rewriter_.alu(Op::inot, {*own});
      outer = slot(arms.back()) = outer ? &rewriter_.alu(Op::iand, {*outer, *own}) : own;
    }
    return *slot(innermost);
  }

  Transform& transform_;
  Structure structure_;
  IdTable<BlockId, If> ifs_;
  Rewriter rewriter_;
};

}  // namespace

void flatten_ifs(Transform& transform) {
  if (std::ranges::any_of(transform.shader.body, &Instruction::is_marker)) IfFlattening(transform).run();
}

}  // namespace aco::nir
