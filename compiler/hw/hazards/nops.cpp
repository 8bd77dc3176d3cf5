// Cures the hazards that the hardware does not interlock.
//
// It needs machine instructions with their counter waits, which end some hazards. It leaves no hazard on any path,
// none open where execution passes to separately compiled code, and no `p_barrier`. Run on its own output, it changes
// nothing.
//
// A forward walk over all paths (curer.h) carries the causes that are still open. Before each instruction, the rules
// of the chip's family say what must come first, and the cheapest form of that is written (cure_writer.h).
#include "compiler/hw/hazards/nops.h"

#include "compiler/hw/hazards/families.h"

namespace aco {

void cure_hazards(Program& program, PassContext& context) {
  // Their waits are in place and verified. From here on they would only part neighbours that could share a cure, a
  // clause or a delay.
  for (Block& block : program.blocks)
    erase_if(block.instructions, [](const Instruction* instruction) { return instruction->is(Opcode::p_barrier); });

  const Target& target = program.target;
  if (target.has(Feature::ExportPriorityBug) && is_exporting(program.info.hardware_stage))
    hazards::set_export_priorities(program, context.scratch);

  if (target.level() <= Level::Gfx9)
    hazards::cure_gcn(program, context);
  else if (target.level() <= Level::Gfx10_3)
    hazards::cure_rdna1(program, context);
  else
    hazards::cure_rdna3(program, context);
}

}  // namespace aco
