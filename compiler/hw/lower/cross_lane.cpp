#include "compiler/hw/lower/cross_lane.h"

#include "compiler/hw/lower/lanes/permute.h"
#include "compiler/hw/lower/lanes/quads.h"
#include "compiler/hw/lower/lanes/reduction.h"

namespace aco {

void lower_cross_lane(Builder& builder, const Instruction& instruction, Diagnostics& diagnostics) {
  LaneBuilder lanes(builder);
  Signature signature(instruction, builder.target(), diagnostics);
  builder.set_origin(instruction);
  switch (instruction.opcode()) {
  case Opcode::p_bpermute_readlane: return lower_permute_by_readlane(lanes, signature, instruction);
  case Opcode::p_bpermute_shared_vgpr:
    return lower_permute_by_shared_vgprs(lanes, signature, instruction, builder.program());
  case Opcode::p_bpermute_permlane: return lower_permute_by_permlane(lanes, signature, instruction);
  case Opcode::p_interp_gfx11: return lower_interpolation(lanes, signature, instruction);
  case Opcode::p_dual_src_export_gfx11: return lower_dual_source_export(lanes, signature, instruction);
  default: return lower_reduction(lanes, signature, instruction);
  }
}

}  // namespace aco
