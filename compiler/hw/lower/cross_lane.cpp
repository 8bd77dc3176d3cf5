#include "compiler/hw/lower/cross_lane.h"

#include "compiler/hw/lower/lanes/permute.h"
#include "compiler/hw/lower/lanes/quads.h"
#include "compiler/hw/lower/lanes/reduction.h"

namespace aco {

void lower_cross_lane(Builder& builder, const Instruction& instruction, Diagnostics& diagnostics) {
  LaneBuilder lanes(builder);
  Provisions provisions(instruction, builder.target(), diagnostics);
  builder.set_origin(instruction);
  switch (instruction.opcode()) {
  case Opcode::p_bpermute_readlane: return lower_permute_by_readlane(lanes, provisions, instruction);
  case Opcode::p_bpermute_shared_vgpr:
    return lower_permute_by_shared_vgprs(lanes, provisions, instruction, builder.program());
  case Opcode::p_bpermute_permlane: return lower_permute_by_permlane(lanes, provisions, instruction);
  case Opcode::p_interp_gfx11: return lower_interpolation(lanes, provisions, instruction);
  case Opcode::p_dual_src_export_gfx11: return lower_dual_source_export(lanes, provisions, instruction);
  default: return lower_reduction(lanes, provisions, instruction);
  }
}

}  // namespace aco
