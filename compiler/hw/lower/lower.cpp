// Replaces pseudo-instructions with machine instructions.
//
// Needs: a program out of SSA form, with a register for every value.
// Leaves: machine code. Of the pseudo-instructions, p_barrier and p_pops_gfx9_ordered_section_done stay for `waitcnt`,
// the steps of addresses and symbols for `emit`, and p_unit_test and p_debug_info for people.
//
// One sweep rewrites each block. This file only sends each instruction to the part that knows it: move_lowering.h for
// copies and vectors, cross_lane.h, wave_state.h and endings.h. No lowering writes a register that its instruction does
// not name, unless free_registers.h finds it dead. Branches come last, when it is known what they would skip.
#include "compiler/hw/lower/lower.h"

#include "compiler/hw/lower/branches.h"
#include "compiler/hw/lower/cross_lane.h"
#include "compiler/hw/lower/endings.h"
#include "compiler/hw/lower/move_lowering.h"
#include "compiler/hw/lower/moves.h"
#include "compiler/hw/lower/wave_state.h"

namespace aco {
namespace {

class Lowering {
public:
  Lowering(Program& program, PassContext& context)
      : program_(program),
        diagnostics_(context.diagnostics),
        rewriter_(program, context.scratch),
        free_(program, context),
        moves_(rewriter_, free_, context),
        conversions_(rewriter_),
        endings_(rewriter_, context.scratch),
        provisional_(context.scratch),
        resume_blocks_(context.scratch),
        uses_scratch_(program.info.scratch_bytes != 0) {}

  void run() {
    for (Block& block : program_.blocks)
      lower_block(block);
    remove_provisional();
    endings_.finish();
  }

private:
  /// Instructions that the sweep leaves in a block, and that may go at its end.
  struct Provisional {
    BlockId block;
    uint32_t first;
    uint32_t end;
    bool sets_up_scratch;
  };

  void lower_block(Block& block) {
    endings_.enter_block(block);
    for (size_t index = 0; index < block.instructions.size(); ++index) {
      Instruction& instruction = *block.instructions[index];
      if (is_final(instruction)) {
        rewriter_.append(instruction);
        continue;
      }
      rewriter_.set_origin(instruction);
      free_.move_to(block, index);
      if (!lower_move(instruction)) lower_other(instruction, block, index);
    }
    endings_.leave_block(block);
    rewriter_.commit(block);
  }

  /// A quick test that passes most machine instructions.
  static bool is_final(const Instruction& instruction) {
    switch (instruction.format()) {
    case Format::Pseudo:
    case Format::PseudoBarrier:
    case Format::PseudoReduction:
    case Format::Export:
    case Format::Scratch: return false;
    case Format::Mimg: return !has_linear_address(instruction);
    default:
      return !instruction.is(Opcode::s_endpgm) && !instruction.is(Opcode::p_v_cvt_f16_f32_rtne) &&
             !instruction.is(Opcode::p_s_cvt_f16_f32_rtne) && !instruction.is(Opcode::p_v_cvt_pk_u8_f32);
    }
  }

  static bool has_linear_address(const Instruction& image) {
    return image.operands().size() > 3 && image.operand(3).is_value() && image.operand(3).reg_class().is_linear_vgpr();
  }

  bool lower_move(const Instruction& instruction) {
    switch (instruction.opcode()) {
    case Opcode::p_logical_start:
    case Opcode::p_logical_end:
    case Opcode::p_startpgm:
    case Opcode::p_end_wqm:
    case Opcode::p_end_linear_vgpr: break;
    case Opcode::p_parallelcopy: moves_.parallel_copy(instruction); break;
    case Opcode::p_create_vector:
    case Opcode::p_start_linear_vgpr: moves_.create_vector(instruction); break;
    case Opcode::p_split_vector: moves_.split_vector(instruction); break;
    case Opcode::p_extract_vector: moves_.extract_vector(instruction); break;
    case Opcode::p_as_uniform: moves_.as_uniform(instruction); break;
    case Opcode::p_extract: moves_.extract(instruction); break;
    case Opcode::p_insert: moves_.insert(instruction); break;
    case Opcode::p_spill: moves_.spill(instruction); break;
    case Opcode::p_reload: moves_.reload(instruction); break;
    default: return false;
    }
    return true;
  }

  void lower_other(Instruction& instruction, const Block& block, size_t index) {
    switch (instruction.opcode()) {
    case Opcode::p_reduce:
    case Opcode::p_inclusive_scan:
    case Opcode::p_exclusive_scan:
    case Opcode::p_bpermute_readlane:
    case Opcode::p_bpermute_shared_vgpr:
    case Opcode::p_bpermute_permlane:
    case Opcode::p_interp_gfx11:
    case Opcode::p_dual_src_export_gfx11: return lower_across_lanes(instruction);

    case Opcode::p_barrier: return lower_barrier(rewriter_, instruction);
    case Opcode::p_init_scratch: return init_scratch(instruction, block);
    case Opcode::p_constaddr: return constant_address(instruction);
    case Opcode::p_resume_shader_address: return resume_address(instruction);
    case Opcode::p_shader_cycles_hi_lo_hi: return lower_shader_cycles(rewriter_, instruction);
    case Opcode::p_v_cvt_f16_f32_rtne:
    case Opcode::p_s_cvt_f16_f32_rtne:
    case Opcode::p_v_cvt_pk_u8_f32: return conversions_.lower(instruction);

    case Opcode::p_pops_gfx9_add_exiting_wave_id: return add_exiting_wave_id(instruction);
    case Opcode::p_pops_gfx9_overlapped_wave_wait_done: return endings_.begin_ordered_section();
    case Opcode::p_pops_gfx9_ordered_section_done: return endings_.end_ordered_section();
    case Opcode::p_exit_early_if_not:
      return endings_.exit_early(instruction, std::span(block.instructions).subspan(index + 1));
    case Opcode::p_jump_to_epilog:
    case Opcode::p_end_with_regs:
    case Opcode::p_return: return hand_over(instruction, block);

    case Opcode::s_endpgm: endings_.end_program(); break;
    case Opcode::exp: endings_.note_export(instruction); break;
    case Opcode::p_unit_test:
    case Opcode::p_debug_info: break;
    default:
      if (instruction.format() == Format::Mimg) return moves_.image_with_linear_address(instruction);
      uses_scratch_ |= instruction.format() == Format::Scratch;
      if (instruction.is_pseudo())
        diagnostics_.error(instruction.location(), "{} has no machine code: an earlier pass must remove it",
                           instruction.name());
    }
    rewriter_.append(instruction);
  }

  uint32_t position() const { return static_cast<uint32_t>(rewriter_.list().size()); }

  void lower_across_lanes(const Instruction& instruction) {
    const uint32_t first = position();
    lower_cross_lane(rewriter_, instruction, diagnostics_);
    for (Instruction* lowered : std::span(rewriter_.list()).subspan(first))
      if (lowered->is(Opcode::exp)) endings_.note_export(*lowered);
  }

  /// Selection emits it before it is known whether anything will be spilled.
  void init_scratch(const Instruction& instruction, const Block& block) {
    const Operand offset = instruction.operand(1);
    if (offset.has_reg() && instruction.writes(offset.range()))
      diagnostics_.error(instruction.location(), "p_init_scratch writes its results before it reads the wave's offset");
    const uint32_t first = position();
    lower_init_scratch(rewriter_, instruction);
    provisional_.push_back({block.id, first, position(), true});
  }

  /// The instruction stays for now, since its operands keep alive the registers that the next part receives.
  void hand_over(Instruction& instruction, const Block& block) {
    if (instruction.is(Opcode::p_end_with_regs)) endings_.fall_into_next_part();
    if (instruction.is(Opcode::p_jump_to_epilog)) endings_.jump_to_next_part();
    // Ray-tracing shaders, which a compute shader starts, rely on its scratch.
    uses_scratch_ |= program_.info.software_stages.has(SoftwareStage::Compute);
    provisional_.push_back({block.id, position(), position() + 1, false});
    rewriter_.append(instruction);
    if (instruction.is(Opcode::p_jump_to_epilog)) rewriter_.emit(Opcode::s_setpc_b64, {}, {instruction.operand(0)});
  }

  void remove_provisional() {
    // From the last to the first, so that the positions of the others stay right.
    for (; !provisional_.empty(); provisional_.pop_back()) {
      const Provisional& span = provisional_.back();
      if (span.sets_up_scratch && uses_scratch_) continue;
      InstructionList& instructions = program_.blocks[span.block].instructions;
      instructions.erase(instructions.begin() + span.first, instructions.begin() + span.end);
    }
  }

  /// A dump ends with its constant data, so nothing else shows that it was cut off just before.
  void constant_address(const Instruction& instruction) {
    if (program_.constant_data.empty())
      diagnostics_.warning(instruction.location(),
                           "p_constaddr points to constant data, but the program has none; is the dump cut off?");
    lower_constant_address(rewriter_, instruction);
  }

  /// The operand counts the resume blocks.
  void resume_address(const Instruction& instruction) {
    if (resume_blocks_.empty() && !diagnostics_.has_errors())
      for (const Block& block : program_.blocks)
        if (block.is(BlockKind::Resume)) resume_blocks_.push_back(block.id);
    const uint32_t index = instruction.operand(0).bits();
    if (index < resume_blocks_.size())
      lower_resume_address(rewriter_, instruction, program_.blocks[resume_blocks_[index]]);
    else
      diagnostics_.error(instruction.location(), "there is no resume block {}: the program has {}, counted from 0",
                         index, resume_blocks_.size());
  }

  void add_exiting_wave_id(const Instruction& instruction) {
    rewriter_.emit(Opcode::s_add_i32, {instruction.definition(0), instruction.definition(1)},
                   {read_whole(reg::pops_exiting_wave_id), instruction.operand(0)});
  }

  Program& program_;
  Diagnostics& diagnostics_;
  BlockRewriter rewriter_;
  FreeRegisters free_;
  MoveLowering moves_;
  RoundedConversions conversions_;
  Endings endings_;
  ArenaVector<Provisional> provisional_;
  BlockList resume_blocks_;
  bool uses_scratch_;
};

}  // namespace

void lower_to_hardware(Program& program, PassContext& context) {
  Lowering(program, context).run();
  if (!context.diagnostics.has_errors()) lower_branches(program, context);
}

}  // namespace aco
