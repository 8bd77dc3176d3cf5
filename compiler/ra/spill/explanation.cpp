#include "compiler/ra/spill/explanation.h"

#include "compiler/ir/names.h"

namespace aco::spill {

void explain(const Plan& plan, const Liveness& liveness, int32_t limit, Diagnostics& remarks) {
  const Program& program = plan.program;
  const std::string_view registers = plan.bank.is_vector() ? "VGPRs" : "SGPRs";
  const std::string_view storage = plan.bank.is_vector() ? "scratch" : "a VGPR's lanes";
  remarks.note({}, "the program needs {} {}, but may have {}", plan.bank.share_of(liveness.max_demand()), registers,
               limit);

  for (const Block& block : program.blocks) {
    if (block.instructions.empty()) continue;
    const BlockPlan& events = plan.blocks[block.id];
    const auto clamp = [&](uint32_t position) { return std::min<size_t>(position, block.instructions.size() - 1); };
    const auto place = [&](uint32_t position) { return block.instructions[clamp(position)]->location(); };
    const auto bring_back = [&](uint32_t position, TempId value, std::string_view user) {
      if (plan.values[value].recipe)
        remarks.note(place(position), "recomputes {} for {}", spell(program, value), user);
      else
        remarks.note(place(position), "reloads {} from {} for {}", spell(program, value), storage, user);
    };

    for (const Event& event : events.evictions)
      remarks.note(place(event.position), "evicts {}: {} {} would be live here", spell(program, event.value),
                   plan.bank.share_of(liveness.demands(block.id)[clamp(event.position)]), registers);
    for (const Event& event : events.stores)
      remarks.note(place(event.position), "stores {} to {}", spell(program, event.value), storage);
    for (const SlotCopy& copy : events.edge_copies)
      remarks.note(place(events.tail), "passes the phi {} in {}", spell(program, copy.result), storage);
    for (const Event& event : events.reloads)
      bring_back(event.position, event.value, block.instructions[clamp(event.position)]->name());
    for (const TempId value : events.edge_reloads)
      bring_back(events.tail, value, "the next block");
  }
}

}  // namespace aco::spill
