#include "compiler/hw/lower/lanes/permute.h"

#include <algorithm>

namespace aco {
namespace {

/// What all three permutes have. They move the data's whole register, and then shift a sub-dword value into place.
struct Permute {
  Permute(Provisions& provisions, const Instruction& instruction, size_t first_operand)
      : result(provisions.vgpr_result(0, 1, "its value")),
        saved_exec(instruction.definition(1).reg()),
        index(provisions.vgpr_operand(first_operand, 4, "the lane to read")),
        data(provisions.vgpr_operand(first_operand + 1, 1, "its data")) {
    provisions.require(instruction.definition().bytes() == 4, "a whole VGPR as its result");
    for (size_t operand = first_operand; operand < instruction.operands().size(); ++operand) {
      provisions.require_apart(0, operand);
      provisions.require_apart(1, operand);
    }
  }

  void align_result(LaneBuilder& lanes) const {
    if (data.byte() != 0)
      lanes.emit(Opcode::v_lshrrev_b32, {result_at(result)}, {Operand::constant(8 * data.byte()), operand_at(result)});
  }

  PhysReg result;
  PhysReg saved_exec;
  PhysReg index;
  PhysReg data;
};

/// Shared VGPRs are numbered from the end of the wave's own, which it gets in whole granules.
unsigned first_vgpr_after_allocation(const Program& program) {
  unsigned end = PhysReg::first_vgpr;
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      for (const Operand operand : instruction->operands())
        if (operand.has_reg()) end = std::max(end, operand.reg().index() + operand.range().dwords());
      for (const Definition result : instruction->definitions())
        end = std::max(end, result.reg().index() + result.range().dwords());
    }
  }
  return round_up(end - PhysReg::first_vgpr, program.target.vgprs().granule);
}

}  // namespace

/// Lane 0's value goes to every lane, then lane 1's to those that want lane 1 or a later one, and so on. Exec only
/// shrinks, so it needs no restoring between the steps.
void lower_permute_by_readlane(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction) {
  const Permute permute(provisions, instruction, 0);

  lanes.save_exec(permute.saved_exec);
  for (unsigned lane = 0; lane < lanes.target().wave_size(); ++lane) {
    if (lane != 0) {
      const std::initializer_list<Operand> sources = {Operand::constant(lane), operand_at(permute.index)};
      if (lanes.target().has(Feature::CmpxWritesExecOnly))
        lanes.emit(Opcode::v_cmpx_le_u32, {lanes.mask_result(reg::exec)}, sources);
      else
        lanes.emit(Opcode::v_cmpx_le_u32, {lanes.mask_result(reg::vcc), lanes.mask_result(reg::exec)}, sources);
    }
    lanes.read_lane(reg::vcc, permute.data.whole(), lane);
    lanes.move(permute.result, operand_at(reg::vcc));
  }
  lanes.restore_exec();
  permute.align_result(lanes);
}

/// Lanes n and n + 32 of a shared VGPR are the same storage. Each half leaves its data in one, where the other half
/// permutes it.
void lower_permute_by_shared_vgprs(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction,
                                   Program& program) {
  const Permute permute(provisions, instruction, 0);
  const Operand same_half = instruction.operand(2);

  const unsigned first =
      program.info.first_shared_vgpr ? program.info.first_shared_vgpr : first_vgpr_after_allocation(program);
  if (!provisions.require(first + ShaderInfo::shared_vgpr_count <= PhysReg::count - PhysReg::first_vgpr,
                          "8 shared VGPRs, but the shader's own leave no room for them"))
    return;
  program.info.first_shared_vgpr = static_cast<uint8_t>(first);
  const PhysReg lower_data = PhysReg::vgpr(first);
  const PhysReg upper_data = PhysReg::vgpr(first + 1);

  lanes.permute(permute.result, permute.index, permute.data.whole());
  lanes.save_exec_and_enable_all(permute.saved_exec);
  lanes.move(lower_data, permute.data.whole(), only_rows(rows::lower));
  lanes.move(upper_data, permute.data.whole(), only_rows(rows::upper));
  lanes.set_exec(lower_half);
  lanes.permute(upper_data, permute.index, upper_data);
  lanes.set_exec(upper_half);
  lanes.permute(lower_data, permute.index, lower_data);
  lanes.emit(Opcode::s_andn2_b64, {lanes.mask_result(reg::exec), result_at(reg::scc)},
             {lanes.mask_operand(permute.saved_exec), same_half});
  lanes.move(permute.result, upper_data, only_rows(rows::lower));
  lanes.move(permute.result, lower_data, only_rows(rows::upper));
  lanes.restore_exec();
  permute.align_result(lanes);
}

/// Permutes both the data and a copy with its halves swapped. A lane that reads the copy reads through its own half's
/// counterpart of the lane that it names, which may be inactive.
void lower_permute_by_permlane(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction) {
  const PhysReg swapped = provisions.linear_vgprs(0, 1, "the other half's data");
  const Permute permute(provisions, instruction, 1);
  const Operand same_half = instruction.operand(3);

  lanes.permute(permute.result, permute.index, permute.data.whole());
  lanes.save_exec_and_enable_all(permute.saved_exec);
  lanes.read_other_half(swapped, permute.data.whole());
  lanes.permute(swapped, permute.index, swapped);
  lanes.restore_exec();
  lanes.select(permute.result, operand_at(swapped), operand_at(permute.result), same_half);
  permute.align_result(lanes);
}

}  // namespace aco
