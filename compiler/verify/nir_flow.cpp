// The rules of NIR's control flow and of SSA.

#include "compiler/nir/structure.h"
#include "compiler/verify/nir_layers.h"
#include "compiler/verify/reporter.h"

namespace aco::nir {
namespace {

void check_nesting(Faults& faults, Arena& scratch) {
  ArenaVector<const Instruction*> open(scratch);
  size_t loop_depth = 0;
  for (const Instruction* instruction : faults.shader().body) {
    if (instruction->is_jump() && !loop_depth)
      faults.fail(*instruction, "'{}' is not inside a loop", Faults::keyword_of(*instruction));
    if (!instruction->is_marker()) continue;
    const Op op = instruction->op;
    if (op != Op::begin_if && op != Op::begin_loop) {
      const Op opener = op == Op::begin_else ? Op::begin_if : op == Op::end_if ? Op::begin_else : Op::begin_loop;
      if (open.empty() || !open.back()->is(opener)) {
        faults.fail(*instruction, "{} has no {} to close", instruction->name(), info_of(opener).name);
        return;
      }
      open.pop_back();
    }
    if (op != Op::end_if && op != Op::end_loop) open.push_back(instruction);
    loop_depth += (op == Op::begin_loop) - (op == Op::end_loop);
  }
  if (!open.empty()) faults.fail(*open.back(), "{} is never closed", open.back()->name());
}

void check_neighbours(Faults& faults, const Instruction* previous, const Instruction& instruction) {
  const bool closes = instruction.is(Op::begin_else) || instruction.is(Op::end_if) || instruction.is(Op::end_loop);
  if (previous && previous->is_jump() && !closes)
    faults.fail(*previous, "nothing may follow '{}' in its braces", Faults::keyword_of(*previous));
  if (instruction.is(Op::phi) && !(previous && (previous->is_marker() || previous->is(Op::phi))))
    faults.fail(instruction, "a phi must stand first in a loop, or directly after an if or a loop");
}

void check_sources_exist(Faults& faults, Arena& scratch) {
  const Shader& shader = faults.shader();
  IdTable<ValueId, const Instruction*> members(scratch, shader.id_count());
  for (const Instruction* instruction : shader.body) {
    if (instruction->id.index() >= members.size() || members[instruction->id])
      faults.fail(*instruction, "{} is in the body twice, or belongs to another", instruction->name());
    else
      members[instruction->id] = instruction;
  }
  for (const Instruction* instruction : shader.body) {
    for (const Source& source : instruction->sources) {
      if (!source.value || !source->has_result())
        faults.fail(*instruction, "a source of {} is no value", instruction->name());
      else if (source->id.index() >= members.size() || members[source->id] != source.value)
        faults.fail(*instruction, *source, "{} is not defined", faults.label(*source));
    }
  }
}

/// The dominator tree of the blocks that can be reached. Only forward edges matter, since loops have one entry.
class Dominance {
public:
  Dominance(const Structure& structure, Arena& scratch) : nodes_(scratch, structure.block_count()) {
    for (size_t index = 1; index < nodes_.size(); ++index) {
      const BlockId block(index);
      BlockId& parent = nodes_[block].parent;
      for (const BlockId pred : structure[block].preds)
        if (pred < block && structure[pred].is_reachable) parent = parent ? widen(parent, pred, block) : pred;
    }
    for (size_t index = nodes_.size() - 1; index > 0; --index)
      if (const Node& node = nodes_[BlockId(index)]; node.parent) nodes_[node.parent].size += node.size;
    for (Node& node : nodes_) {
      if (!node.parent) continue;
      Node& parent = nodes_[node.parent];
      node.first = parent.first + parent.numbered;
      parent.numbered += node.size;
    }
  }

  bool dominates(BlockId upper, BlockId lower) const {
    return nodes_[lower].first - nodes_[upper].first < nodes_[upper].size;
  }

private:
  /// A subtree has the `size` numbers from `first` on.
  struct Node {
    BlockId parent;
    uint32_t first = 0;
    uint32_t size = 1;
    uint32_t numbered = 1;
    /// The last block among whose predecessors it has been climbed past.
    BlockId climbed_for;
  };

  /// The common ancestor of the earlier predecessors of `join` and one more. No stretch of the tree is climbed twice.
  BlockId widen(BlockId ancestor, BlockId pred, BlockId join) {
    while (ancestor != pred && nodes_[pred].climbed_for != join) {
      BlockId& later = ancestor > pred ? ancestor : pred;
      nodes_[later].climbed_for = join;
      later = nodes_[later].parent;
    }
    return ancestor;
  }

  IdTable<BlockId, Node> nodes_;
};

class FlowChecker {
public:
  FlowChecker(Faults& faults, Arena& scratch)
      : faults_(faults),
        structure_(faults.shader(), scratch),
        dominance_(structure_, scratch),
        is_above_(scratch, faults.shader().id_count()) {}

  void check() {
    for (const Instruction* instruction : faults_.shader().body) {
      const BlockId block = structure_.block_of(*instruction);
      if (instruction->is(Op::phi))
        check_phi(*instruction, block);
      else
        check_uses(*instruction, instruction->is_marker() ? BlockId(block.index() - 1) : block);
      is_above_[instruction->id] = true;
    }
  }

private:
  /// Where nothing leads, any value will do.
  bool is_available(const Instruction& value, BlockId block) const {
    const BlockId home = structure_.block_of(value);
    return !structure_[block].is_reachable || (structure_[home].is_reachable && dominance_.dominates(home, block));
  }

  void check_uses(const Instruction& instruction, BlockId block) {
    for (const Source& source : instruction.sources) {
      if (is_above_[source->id] && is_available(*source, block)) continue;
      faults_.fail(instruction, *source, "{} is not defined on every path to this use", faults_.label(*source));
      return faults_.note_definition(*source);
    }
  }

  void check_phi(const Instruction& phi, BlockId block) {
    const std::span<const BlockId> preds = structure_[block].preds;
    if (structure_[block].starts_with(Op::begin_if) || structure_[block].starts_with(Op::begin_else)) {
      faults_.fail(phi, "a phi must stand first in a loop, or directly after an if or a loop");
      return;
    }
    if (phi.sources.size() != preds.size()) {
      faults_.fail(phi, "the phi has {}, but its block has {}", counted(phi.sources.size(), "source"),
                   counted(preds.size(), "predecessor"));
      return;
    }
    for (size_t position = 0; position < preds.size(); ++position) {
      const Instruction& value = *phi.sources[position];
      if (structure_.block_of(value) <= preds[position] && is_available(value, preds[position])) continue;
      faults_.fail(phi, value, "{} is not defined on every path to the end of b{}, from where the phi takes it",
                   faults_.label(value), preds[position].index());
      return faults_.note_definition(value);
    }
  }

  Faults& faults_;
  Structure structure_;
  Dominance dominance_;
  IdTable<ValueId, bool> is_above_;
};

}  // namespace

void check_layout(Faults& faults, Arena& scratch) {
  check_nesting(faults, scratch);
  const Instruction* previous = nullptr;
  for (const Instruction* instruction : faults.shader().body) {
    check_neighbours(faults, previous, *instruction);
    previous = instruction;
  }
  check_sources_exist(faults, scratch);
}

void check_flow(Faults& faults, Arena& scratch) { FlowChecker(faults, scratch).check(); }

}  // namespace aco::nir
