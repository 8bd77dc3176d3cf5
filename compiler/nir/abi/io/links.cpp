#include "compiler/nir/abi/io/stage_io.h"

namespace aco::nir {

VertexLink link_inputs(const Shader& reader, bool is_merged_with_writer, Diagnostics& diagnostics) {
  VertexLink link;
  const bool has_same_lanes = is_merged_with_writer && reader.stage == SoftwareStage::TessControl &&
                              !reader.field("tcs_vertices_out").empty() &&
                              (reader.field("patch_control_points").empty() ||
                               reader.number_field("patch_control_points") == reader.number_field("tcs_vertices_out"));
  for (const Instruction* instruction : reader.body) {
    if (!instruction->is(Op::load_per_vertex_input)) continue;
    const IoAccess load(*instruction);
    const bool is_own = has_same_lanes && !load.offset && origin_of(*load.vertex)->is(Op::load_invocation_id);
    (is_own ? link.in_registers : link.in_memory).add(load.first_location(), load.extent);
    if (is_own) link.register_loads.push_back(instruction);
  }
  if (!is_merged_with_writer) link.in_memory = listed_locations(reader, "inputs_read", link.in_memory, diagnostics);
  return link;
}

bool check_linked(IoBuilder& builder, const IoAccess& load, const Locations& linked, std::string_view key) {
  if (linked.count(load.first_location(), load.extent) == load.extent) return true;
  builder.error("this '{}' reaches a location that '{}' lacks", load.instruction.name(), key);
  return false;
}

}  // namespace aco::nir
