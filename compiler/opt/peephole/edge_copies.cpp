#include "compiler/opt/peephole/edge_copies.h"

#include <algorithm>

#include "compiler/ir/edges.h"

namespace aco::opt {
namespace {

/// The block before the arm that an edge comes from, if the arm is empty.
Block* fork_before(Program& program, const EdgeCopy& copy) {
  const Cfg cfg = cfg_of(*copy.phi);
  const BlockList& preds = predecessors(program.blocks[copy.block], cfg);
  const Block& arm = program.blocks[preds[copy.edge]];
  if (preds.size() != 2 || arm.id >= copy.block || predecessors(arm, cfg).size() != 1 || !is_empty(arm)) return nullptr;
  // With both arms empty, one must still do the choosing.
  if (copy.edge == 0 && is_empty(program.blocks[preds[1]])) return nullptr;
  Block& fork = program.blocks[predecessors(arm, cfg)[0]];
  return successors(fork, cfg).size() == 2 && pseudo_branch_of(fork) ? &fork : nullptr;
}

}  // namespace

void hoist_edge_copies(Editor& editor, std::span<const EdgeCopy> copies) {
  Facts& facts = editor.facts();
  for (const EdgeCopy& copy : copies) {
    Block* fork = fork_before(facts.program(), copy);
    Operand& source = copy.phi->operand(copy.edge);
    const RegClass reg_class = copy.phi->definition().reg_class();
    if (!fork || source.bytes() != reg_class.bytes() || reg_class.is_linear_vgpr()) continue;
    if (source.is_temp() && facts[source.temp()].block > fork->id) continue;
    InstructionList& list = fork->instructions;
    // A scalar may be made after the logical end.
    const auto place = reg_class.is_sgpr()
                           ? list.rbegin()
                           : std::ranges::find(list.rbegin(), list.rend(), Opcode::p_logical_end, &Instruction::opcode);
    editor.move_to(*copy.phi);
    if (place == list.rend() || !editor.allow("copy-before-branch")) continue;
    const Definition early = facts.add_temp(reg_class);
    list.insert(place.base() - 1, &editor.make(Opcode::p_parallelcopy, {early}, {&source, 1}));
    source = Operand(early);
  }
}

}  // namespace aco::opt
