#include "compiler/nir/abi/io_state.h"

#include "compiler/nir/abi/op_set.h"

namespace aco::nir {

bool needs_io_lowering(const Module& module) {
  for (const Shader& shader : module.shaders)
    if (!shader.field(hardware_io_field).empty()) return !shader.number_field(hardware_io_field);
  bool has_io = false;
  for (const Shader& shader : module.shaders) {
    if (shader.has_divergence && !shader.field("divergence_analysis_run").empty()) return false;
    const OpSet ops(shader);
    if (ops.has_export() || ops.has(Op::sendmsg_amd)) return false;
    has_io |= ops.has_any({Op::store_output, Op::store_per_vertex_output, Op::load_output, Op::load_per_vertex_output,
                           Op::load_per_vertex_input, Op::emit_vertex}) ||
              (ops.has(Op::load_input) && shader.stage != SoftwareStage::Fragment);
  }
  return has_io;
}

}  // namespace aco::nir
