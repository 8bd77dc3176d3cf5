#pragma once

#include "compiler/nir/abi/op_set.h"

namespace aco::nir {

/// The header's word on whether inputs and outputs are already the hardware's. `nir-lower-io` sets it.
inline constexpr std::string_view hardware_io_field = "hardware_io";

/// Whether `nir-lower-io` has to give the shader the code that its stage needs for inputs and outputs. If the header
/// does not say, its operations do. A shader with exports of its own keeps them, and one with Mesa's marks is lowered.
inline bool needs_io_lowering(const Shader& shader, const OpSet& ops) {
  if (!shader.field(hardware_io_field).empty()) return !shader.number_field(hardware_io_field);
  if (ops.has_export() || ops.has(Op::sendmsg_amd)) return false;
  if (ops.has_any({Op::load_output, Op::load_per_vertex_output, Op::store_per_vertex_output, Op::emit_vertex}))
    return true;
  if (shader.has_divergence) return false;
  return ops.has_any({Op::store_output, Op::load_per_vertex_input}) ||
         (ops.has(Op::load_input) && shader.stage != SoftwareStage::Fragment);
}

}  // namespace aco::nir
