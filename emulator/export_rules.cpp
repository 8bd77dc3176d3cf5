#include "emulator/export_rules.h"

#include "emulator/search.h"

namespace aco::emulator {
namespace {

bool is_pixel_shader(const Program& program) { return program.info.hardware_stage == HardwareStage::Pixel; }

bool exports_or_discards(const Instruction& instruction) {
  return instruction.format() == Format::Export || instruction.is(Opcode::p_exit_early_if_not);
}

/// An epilog has the last word.
bool has_next_part(const Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    return instruction.is(Opcode::p_jump_to_epilog) || instruction.is(Opcode::p_end_with_regs) ||
           instruction.is(Opcode::s_setpc_b64);
  });
}

}  // namespace

ExportRules::ExportRules(const Program& first, const Program& second)
    : has_valid_mask_(is_pixel_shader(second) && second.target.has(Feature::NullExportTarget)),
      must_export_(is_pixel_shader(second) &&
                   (second.target.has(Feature::PixelWaveMustExport) || any_instruction(first, exports_or_discards))),
      is_second_lowered_(second.form == Form::Hardware),
      awaits_lowering_(first.form != Form::Hardware && !has_next_part(first)) {}

std::optional<uint32_t> ExportRules::line_of(ExportFault fault, const Outputs& outputs, unsigned wave) const {
  const ExportHistory history = outputs.exports_of(wave);
  const auto line_if = [](bool is_broken, uint32_t line) { return is_broken ? std::optional(line) : std::nullopt; };
  switch (fault) {
  case ExportFault::Missing: return line_if(must_export_ && !history.last_line, 0);
  case ExportFault::NotDone: return history.is_done ? std::nullopt : history.last_line;
  case ExportFault::NoValidMask: return has_valid_mask_ && !history.has_valid_mask ? history.last_line : std::nullopt;
  case ExportFault::AfterDone: return history.line_after_done;
  case ExportFault::PrimitiveNotDone: break;
  }
  return history.unfinished_primitive_line;
}

std::optional<BrokenExportRule> ExportRules::newly_broken(const Outputs& first, const Outputs& second,
                                                          unsigned waves) const {
  using enum ExportFault;
  for (unsigned wave = 0; wave < waves && is_second_lowered_; ++wave) {
    for (const ExportFault fault : {Missing, AfterDone, NotDone, NoValidMask, PrimitiveNotDone}) {
      const std::optional<uint32_t> line = line_of(fault, second, wave);
      const bool is_cured_by_lowering = awaits_lowering_ && fault != AfterDone && fault != PrimitiveNotDone;
      if (line && (is_cured_by_lowering || !line_of(fault, first, wave))) return BrokenExportRule{fault, wave, *line};
    }
  }
  return std::nullopt;
}

}  // namespace aco::emulator
