// nir-dce: removes the values that nothing with an effect needs, by marking and sweeping, so cycles of phis go too.
//
// Control flow counts as an effect here. nir-dead-flow removes the ifs and loops that have none.
#include <algorithm>
#include <utility>

#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void remove_dead_code(Transform& transform) {
  std::vector<Instruction*>& body = transform.shader.body;
  IdTable<ValueId, bool> is_needed(transform.scratch(), transform.shader.id_count());
  ArenaVector<const Instruction*> pending(transform.scratch());
  const auto need = [&](const Instruction& instruction) {
    if (!std::exchange(is_needed[instruction.id], true)) pending.push_back(&instruction);
  };
  for (const Instruction* instruction : body) {
    if (has_effect(*instruction)) need(*instruction);
    while (!pending.empty()) {
      const Instruction& reader = *pending.back();
      pending.pop_back();
      for (const Source& source : reader.sources)
        need(*source);
    }
  }

  // Dead values read each other, so they go together or not at all.
  const auto is_dead = [&](const Instruction* instruction) { return !is_needed[instruction->id]; };
  const auto first = std::ranges::find_if(body, is_dead);
  if (first != body.end() && transform.may_apply("dce/sweep", **first)) std::erase_if(body, is_dead);
}

}  // namespace aco::nir
