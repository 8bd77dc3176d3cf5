#include "compiler/analysis/wqm.h"

#include <algorithm>

#include "compiler/ir/opcode_set.h"

namespace aco {
namespace {

using enum Opcode;

/// Every other sampling instruction is given its level of detail, or the derivatives to compute it from.
// clang-format off
constexpr OpcodeSet implicit_derivatives{
    image_sample,       image_sample_cl,       image_sample_b,       image_sample_b_cl,
    image_sample_c,     image_sample_c_cl,     image_sample_c_b,     image_sample_c_b_cl,
    image_sample_o,     image_sample_cl_o,     image_sample_b_o,     image_sample_b_cl_o,
    image_sample_c_o,   image_sample_c_cl_o,   image_sample_c_b_o,   image_sample_c_b_cl_o,
    image_gather4,      image_gather4_cl,      image_gather4_b,      image_gather4_b_cl,
    image_gather4_c,    image_gather4_c_cl,    image_gather4_c_b,    image_gather4_c_b_cl,
    image_gather4_o,    image_gather4_cl_o,    image_gather4_b_o,    image_gather4_b_cl_o,
    image_gather4_c_o,  image_gather4_c_cl_o,  image_gather4_c_b_o,  image_gather4_c_b_cl_o,
    image_gather4h,     image_get_lod};
// clang-format on

constexpr OpcodeSet quad_readers =
    implicit_derivatives | OpcodeSet{lds_param_load, p_interp_gfx11, p_end_wqm, p_dual_src_export_gfx11};

bool reads_quad(const Instruction* instruction) { return quad_readers.contains(instruction->opcode()); }

}  // namespace

bool has_implicit_derivatives(Opcode opcode) { return implicit_derivatives.contains(opcode); }

bool needs_exact_mask(const Instruction& instruction) {
  if (!instruction.is_memory()) {
    return instruction.format() == Format::Export || instruction.is(p_dual_src_export_gfx11) ||
           hands_over(instruction) || (instruction.is(p_unit_test) && !instruction.operands().empty());
  }
  const MemoryFields& memory = instruction.memory();
  if (memory.has(MemoryFlag::DisableWqm)) return true;
  const bool is_scratch =
      instruction.format() == Format::Scratch || memory.sync.storage.has_any({Storage::Scratch, Storage::VgprSpill});
  return (instruction.has(Trait::Store) || instruction.has(Trait::Atomic)) && !is_scratch &&
         instruction.format() != Format::Smem;
}

bool needs_wqm(const Program& program) {
  if (program.info.needs_wqm) return true;
  return program.info.hardware_stage == HardwareStage::Pixel &&
         std::ranges::any_of(program.blocks,
                             [](const Block& block) { return std::ranges::any_of(block.instructions, reads_quad); });
}

}  // namespace aco
