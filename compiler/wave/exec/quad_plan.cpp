// Helpers are needed up to the last instruction through which a live lane can notice them. That is one that reads other
// lanes, or one that looks at a lane mask as a whole, such as a ballot's count or a vote.
#include "compiler/wave/exec/quad_plan.h"

#include <algorithm>

#include "compiler/analysis/wqm.h"
#include "compiler/ir/opcode_set.h"
#include "compiler/wave/exec/branch_targets.h"

namespace aco {
namespace {

using enum Opcode;

// clang-format off
/// The next part may take derivatives of what p_end_with_regs hands over.
constexpr OpcodeSet lane_readers{
    p_end_wqm, p_end_with_regs, p_elect, p_interp_gfx11, lds_param_load,
    p_bpermute_readlane, p_bpermute_shared_vgpr, p_bpermute_permlane,
    ds_swizzle_b32, ds_permute_b32, ds_bpermute_b32, ds_bpermute_fi_b32,
    v_readfirstlane_b32, v_readlane_b32, v_readlane_b32_e64,
    v_permlane16_b32, v_permlanex16_b32, v_permlane16_var_b32, v_permlanex16_var_b32, v_permlane64_b32};

/// Each bit of the first result depends on the same bit of the operands alone.
constexpr OpcodeSet bitwise{
    p_parallelcopy, p_phi, p_linear_phi, p_boolean_phi, p_is_helper,
    s_mov_b32, s_not_b32, s_and_b32, s_or_b32, s_xor_b32, s_andn2_b32, s_orn2_b32, s_nand_b32, s_nor_b32, s_xnor_b32,
    s_mov_b64, s_not_b64, s_and_b64, s_or_b64, s_xor_b64, s_andn2_b64, s_orn2_b64, s_nand_b64, s_nor_b64, s_xnor_b64};
// clang-format on

bool reads_other_lanes(const Instruction& instruction) {
  return lane_readers.contains(instruction.opcode()) || has_implicit_derivatives(instruction.opcode()) ||
         instruction.format() == Format::PseudoReduction || instruction.format() == Format::Vinterp ||
         instruction.has(Trait::Wmma) || (instruction.is_valu() && instruction.valu().is_dpp());
}

bool is_discard(const Instruction& instruction) {
  return instruction.is(p_discard_if) || instruction.is(p_demote_to_helper);
}

/// Follows the scalars whose bits for helpers depend on whether those run.
class MaskTracker {
public:
  MaskTracker(const Program& program, Arena& scratch)
      : lane_mask_(program.lane_mask()), is_mask_(scratch, program.temp_count()) {}

  /// Instructions must come in program order.
  bool shows_helpers(const Instruction& instruction) {
    const bool reads_mask = reads_mask_as_data(instruction);
    const bool is_bitwise = bitwise.contains(instruction.opcode());
    for (const Definition result : instruction.definitions()) {
      if (!result.is_temp() || !result.is_sgpr()) continue;
      // A phi's operands may be yet to come.
      const bool may_merge_masks = instruction.is_phi() && result.reg_class() == lane_mask_;
      is_mask_[result.temp()] =
          instruction.is_valu() || instruction.is(p_is_helper) || may_merge_masks || (is_bitwise && reads_mask);
    }
    if (!reads_mask || is_discard(instruction)) return false;
    if (instruction.is_branch()) return !is_divergent_branch(instruction) && instruction.operand(0).is_temp();
    return !is_bitwise || std::ranges::any_of(instruction.definitions(), &Definition::is_vgpr);
  }

private:
  bool reads_mask_as_data(const Instruction& instruction) const {
    const std::span<const Slot> slots = instruction.info().operands();
    for (size_t index = 0; index < instruction.operands().size(); ++index) {
      const Operand operand = instruction.operand(index);
      const bool is_mask = operand.is_temp() ? is_mask_[operand.temp()] : operand.is_sgpr();
      const bool takes_own_bit =
          instruction.is_valu() && index < slots.size() && slots[index].type == ValueType::LaneMask;
      if (is_mask && !takes_own_bit) return true;
    }
    return false;
  }

  RegClass lane_mask_;
  IdTable<TempId, bool> is_mask_;
};

/// Helpers cost nothing in ALU instructions, and stopping them at a discard costs no instruction of its own.
bool is_worth_stopping_for(const Instruction* instruction) {
  return (instruction->is_memory() && instruction->format() != Format::Smem) || needs_exact_mask(*instruction) ||
         is_discard(*instruction) || instruction->is(p_logical_end) || instruction->is_branch() ||
         writes_exec_itself(*instruction);
}

/// Exports, and an epilog, which does nothing else, need the exact mask only to tell which pixels were discarded.
bool has_effect_in_helpers(const Instruction* instruction) {
  return needs_exact_mask(*instruction) && instruction->format() != Format::Export &&
         !instruction->is(p_dual_src_export_gfx11) && !instruction->is(p_jump_to_epilog) &&
         !instruction->is(p_unit_test);
}

void place_end(const Program& program, const DivergentStructure& structure, Arena& scratch, QuadPlan& plan) {
  MaskTracker masks(program, scratch);
  BlockId last_block(0);
  size_t last_index = 0;
  for (const Block& block : program.blocks) {
    for (size_t index = 0; index < block.instructions.size(); ++index) {
      const Instruction& instruction = *block.instructions[index];
      // Mesa puts its marker after the discard at which helpers can stop.
      if (instruction.is(p_end_wqm) && index >= 2 && is_discard(*block.instructions[index - 1])) {
        last_index = last_block == block.id ? std::max(last_index, index - 2) : index - 2;
        last_block = block.id;
      } else if (masks.shows_helpers(instruction) || reads_other_lanes(instruction) || instruction.is(p_startpgm)) {
        last_block = block.id;
        last_index = index;
      }
    }
  }

  const InstructionList& list = program.blocks[last_block].instructions;
  if (structure.is_top_level[last_block] && !list.empty()) {
    const auto end =
        std::find_if(list.begin() + static_cast<ptrdiff_t>(last_index) + 1, list.end(), is_worth_stopping_for);
    if (end != list.end()) {
      plan.end_block = last_block;
      plan.end_index = static_cast<uint32_t>(end - list.begin());
      return;
    }
  }
  for (size_t index = last_block.index() + 1; index < program.blocks.size() && !plan.end_block; ++index)
    if (structure.is_top_level[BlockId(index)]) plan.end_block = BlockId(index);
}

}  // namespace

QuadPlan plan_quads(const Program& program, const LaneSurvey& survey, const DivergentStructure& structure,
                    Arena& scratch) {
  QuadPlan plan;
  plan.runs_helpers = needs_wqm(program);
  if (!plan.runs_helpers) return plan;
  // An earlier part may have demoted pixels, which only exec remembers.
  const bool may_lose_pixels = survey.discards || program.info.is_later_part;
  plan.needs_exact =
      may_lose_pixels || survey.exec_write || std::ranges::any_of(program.blocks, [](const Block& block) {
        return std::ranges::any_of(block.instructions, has_effect_in_helpers);
      });
  if (plan.needs_exact) place_end(program, structure, scratch, plan);
  return plan;
}

}  // namespace aco
