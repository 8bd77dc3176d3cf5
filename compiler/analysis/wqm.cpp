#include "compiler/analysis/wqm.h"

#include <algorithm>

namespace aco {
namespace {

bool reads_quad(const Instruction* instruction) {
  if (instruction->format() == Format::Mimg) return has_implicit_derivatives(instruction->opcode());
  return instruction->is(Opcode::lds_param_load) || instruction->is(Opcode::p_interp_gfx11) ||
         instruction->is(Opcode::p_end_wqm) || instruction->is(Opcode::p_dual_src_export_gfx11);
}

}  // namespace

bool has_implicit_derivatives(Opcode opcode) {
  if (!info_of(opcode).has(Trait::Sample)) return false;
  // The parts of the name say which addresses there are. These give the level of detail outright.
  const std::string name = std::string(name_of(opcode)) + '_';
  return std::ranges::none_of(std::array{"_l_", "_lz_", "_d_", "_cd_"},
                              [&](const char* part) { return name.find(part) != std::string::npos; });
}

bool needs_wqm(const Program& program) {
  if (program.info.needs_wqm) return true;
  return program.info.hardware_stage == HardwareStage::Pixel &&
         std::ranges::any_of(program.blocks,
                             [](const Block& block) { return std::ranges::any_of(block.instructions, reads_quad); });
}

}  // namespace aco
