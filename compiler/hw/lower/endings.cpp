#include "compiler/hw/lower/endings.h"

#include <algorithm>

namespace aco {
namespace {

constexpr unsigned message_ordered_ps_done = 7;

void emit_ordered_section_done(Builder& builder) {
  builder.emit(Opcode::p_pops_gfx9_ordered_section_done);  // For the waits that must come first.
  builder.emit_immediate(Opcode::s_sendmsg, message_ordered_ps_done);
}

constexpr bool is_position(unsigned target) {
  return target >= export_target::pos0 && target < export_target::primitive;
}
constexpr bool is_dual_source(unsigned target) {
  return target == export_target::dual_source0 || target == export_target::dual_source0 + 1U;
}

/// Whether `rest` does no more than an exit block would.
bool is_bare_ending(std::span<Instruction* const> rest, bool needs_export) {
  for (const Instruction* instruction : rest) {
    if (instruction->is(Opcode::exp) && instruction->exported().enabled == 0)
      needs_export = false;
    else if (!instruction->is(Opcode::p_logical_end))
      return instruction->is(Opcode::s_endpgm) && !needs_export;
  }
  return false;
}

}  // namespace

void Endings::enter_block(const Block& block) {
  block_ = &block;
  block_export_ = nullptr;
  if (is_section_done_ && block.is(BlockKind::TopLevel)) {
    builder_.set_line(block.line);
    leave_ordered_section();
  }
}

void Endings::leave_block(const Block& block) {
  if (block_export_ && (block.is(BlockKind::ExportEnd) || block.linear_succs.empty()))
    final_exports_.push_back(block_export_);
}

void Endings::exit_early(const Instruction& exit, std::span<Instruction* const> rest) {
  const bool tests_exec = exit.operand(0).reg() == reg::exec;
  if (tests_exec && is_bare_ending(rest, is_pixel_shader())) return;
  Instruction& branch = builder_.emit(tests_exec ? Opcode::s_cbranch_execz : Opcode::s_cbranch_scc0);
  exits_.push_back({&branch, block_->id, is_in_ordered_section_});
}

void Endings::note_export(Instruction& exported) {
  const unsigned target = exported.exported().target;
  const bool is_colour = target < export_target::mrtz || is_dual_source(target);
  exports_colour_ |= is_colour;
  exports_depth_ |= target == export_target::mrtz;
  const bool needs_done = is_pixel_shader()
                              ? is_colour || target <= export_target::null
                              : is_position(target) && program_.info.hardware_stage != HardwareStage::Compute;
  if (needs_done) block_export_ = last_export_ = &exported;
}

void Endings::end_program() {
  if (is_in_ordered_section_) emit_ordered_section_done(builder_);
  if (is_pixel_shader()) closing_blocks_.push_back(block_->id);
}

void Endings::jump_to_next_part() {
  if (is_in_ordered_section_) emit_ordered_section_done(builder_);
  has_next_part_ = true;
}

void Endings::fall_into_next_part() {
  jump_to_next_part();
  const Instruction& last = *block_->instructions.back();
  const bool is_open_ended = !last.is_branch() && !last.has(Trait::Terminator);
  if (is_open_ended && (handing_blocks_.empty() || handing_blocks_.back() != block_->id))
    handing_blocks_.push_back(block_->id);
}

/// The whole wave sends the message once, so it waits for a block that every path goes through.
void Endings::end_ordered_section() {
  is_in_ordered_section_ = is_section_done_ = true;
  if (block_->is(BlockKind::TopLevel)) leave_ordered_section();
}

void Endings::leave_ordered_section() {
  emit_ordered_section_done(builder_);
  is_in_ordered_section_ = is_section_done_ = false;
}

void Endings::finish() {
  complete_exports();
  for (const bool ends_ordered_section : {false, true})
    add_exit_block(ends_ordered_section);
  lead_to_end_of_code();
}

void Endings::complete_exports() {
  if (is_pixel_shader() && has_next_part_) return;  // The epilog has the last word.
  if (final_exports_.empty() && last_export_) final_exports_.push_back(last_export_);
  for (Instruction* exported : final_exports_)
    mark_done(*exported);

  const bool must_export = program_.target.has(Feature::PixelWaveMustExport) || !exits_.empty();
  if (last_export_ || !must_export) return;
  for (BlockId id : closing_blocks_) {
    InstructionList& instructions = program_.blocks[id].instructions;
    Instruction* end = instructions.back();
    instructions.pop_back();
    Builder builder(program_, instructions);
    builder.set_origin(*end);
    emit_null_export(builder);
    builder.append(*end);
  }
}

void Endings::mark_done(Instruction& exported) const {
  exported.exported().done = true;
  // The valid-mask bit left the encoding together with the null target.
  if (is_pixel_shader() && program_.target.has(Feature::NullExportTarget)) exported.exported().valid_mask = true;
}

void Endings::emit_null_export(Builder& builder) const {
  const Operand nothing = Operand::undefined(rc::v1);
  Instruction& exported = builder.emit(Opcode::exp, {}, {nothing, nothing, nothing, nothing});
  const bool has_depth_alone = exports_depth_ && !exports_colour_ && !has_next_part_;
  exported.exported().enabled = 0;
  exported.exported().target = program_.target.has(Feature::NullExportTarget) ? export_target::null
                               : has_depth_alone                              ? export_target::mrtz
                                                                              : export_target::mrt0;
  mark_done(exported);
}

void Endings::add_exit_block(bool ends_ordered_section) {
  const auto first = std::ranges::find(exits_, ends_ordered_section, &Exit::is_in_ordered_section);
  if (first == exits_.end()) return;
  Block& block = program_.add_block();
  block.kind = BlockKind::DiscardEarlyExit;
  block.line = first->branch->line();
  Builder builder(program_, block.instructions);
  builder.set_line(block.line);
  if (ends_ordered_section) emit_ordered_section_done(builder);
  if (is_pixel_shader()) {
    // The export's valid mask is exec, and a wave that leaves on scc may still have active lanes.
    const auto tests_scc = [](const Exit& exit) { return exit.branch->is(Opcode::s_cbranch_scc0); };
    if (std::ranges::any_of(exits_, tests_scc)) {
      builder.emit(for_lane_mask(program_.target, Opcode::s_mov_b64, Opcode::s_mov_b32),
                   {{reg::exec, program_.lane_mask()}}, {Operand::constant(0, program_.target.lane_mask_bytes())});
    }
    emit_null_export(builder);
  }
  builder.emit(Opcode::s_endpgm);

  for (const Exit& exit : exits_) {
    if (exit.is_in_ordered_section != ends_ordered_section) continue;
    exit.branch->branch().targets[0] = block.id;
    link(exit.block, block);
  }
}

/// The next part follows the last block, so any other block that hands over must branch there.
void Endings::lead_to_end_of_code() {
  if (handing_blocks_.empty()) return;
  if (handing_blocks_.front() == program_.blocks.back().id) {
    program_.blocks.back().kind.set(BlockKind::EndWithRegs);
    return;
  }
  Block& end = program_.add_block();
  end.kind = {BlockKind::TopLevel, BlockKind::EndWithRegs};
  for (BlockId id : handing_blocks_) {
    Block& block = program_.blocks[id];
    block.kind.set(BlockKind::EndWithRegs, false);
    Builder builder(program_, block.instructions);
    builder.set_line(block.line);
    builder.emit_branch(Opcode::p_branch, end.id);
    link(id, end);
  }
}

void Endings::link(BlockId from, Block& to) {
  if (!to.linear_preds.empty() && to.linear_preds.back() == from) return;
  to.linear_preds.push_back(from);
  program_.blocks[from].linear_succs.push_back(to.id);
}

}  // namespace aco
